//! A set of small numbers, one bit each.

use std::ops::Range;

use super::WORD;

/// A set of the numbers below a fixed bound.
pub(crate) struct BitSet {
    words: Vec<u64>,
}

impl BitSet {
    /// An empty set with room for `0..bound`.
    #[inline(always)]
    pub(crate) fn new(bound: usize) -> Self {
        // The spare word takes the upper half of an unaligned write at the very end.
        Self { words: vec![0; bound.div_ceil(WORD) + 1] }
    }

    #[inline(always)]
    pub(crate) fn contains(&self, at: usize) -> bool {
        (self.words[at / WORD] >> (at % WORD)) & 1 == 1
    }

    /// Adds `at`, and tells whether it is new.
    #[inline(always)]
    pub(crate) fn insert(&mut self, at: usize) -> bool {
        let is_new = !self.contains(at);
        if is_new {
            self.words[at / WORD] |= 1 << (at % WORD);
        }
        is_new
    }

    /// Adds `from + i` for every set bit `i` of `word`.
    #[inline(always)]
    pub(crate) fn insert_word(&mut self, from: usize, word: u64) {
        let spread = u128::from(word) << (from % WORD);
        self.words[from / WORD] |= spread as u64;
        self.words[from / WORD + 1] |= (spread >> WORD) as u64;
    }

    /// Removes and returns the run of consecutive members around the member `at`.
    ///
    /// The run must not include 0.
    #[inline(always)]
    pub(crate) fn take_run(&mut self, at: usize) -> Range<usize> {
        let below = (1 << (at % WORD)) - 1;

        let (mut index, mut part) = (at / WORD, below);
        while !self.words[index] & part == 0 {
            self.words[index] &= !part;
            (index, part) = (index - 1, u64::MAX);
        }
        let kept = (!self.words[index] & part).ilog2() as usize;
        self.words[index] &= !(part & (u64::MAX << kept));
        let start = index * WORD + kept + 1;

        let (mut index, mut part) = (at / WORD, !below);
        while !self.words[index] & part == 0 {
            self.words[index] &= !part;
            (index, part) = (index + 1, u64::MAX);
        }
        let kept = (!self.words[index] & part).trailing_zeros() as usize;
        self.words[index] &= !part | (u64::MAX << kept);
        start..index * WORD + kept
    }

    /// Like [`Self::take_run`] with no branch, for a run inside one aligned group of 128 numbers.
    #[inline(always)]
    pub(crate) fn take_short_run(&mut self, at: usize) -> Range<usize> {
        let [low, high] = &mut self.words.as_chunks_mut().0[at / 128];
        let group = u128::from(*low) + (u128::from(*high) << WORD);
        let start = (128 - (!group & BELOW[at % 128]).leading_zeros()) as usize;
        let end = (!(group | BELOW[at % 128])).trailing_zeros() as usize;
        let rest = group ^ BELOW[start] ^ BELOW[end];
        (*low, *high) = (rest as u64, (rest >> WORD) as u64);
        let base = at / 128 * 128;
        base + start..base + end
    }
}

/// `BELOW[i]` has its lowest `i` bits set. A look-up is cheaper than a 128-bit shift.
static BELOW: [u128; 129] = {
    let mut masks = [u128::MAX; 129];
    let mut bits = 0;
    while bits < 128 {
        masks[bits] = (1 << bits) - 1;
        bits += 1;
    }
    masks
};

#[cfg(test)]
mod tests {
    use super::*;

    const BOUND: usize = 384;

    fn members(set: &BitSet) -> Vec<usize> {
        (0..BOUND).filter(|&at| set.contains(at)).collect()
    }

    /// Takes `run` from a set that also holds all but the two numbers next to it.
    fn assert_taken(run: Range<usize>, take: fn(&mut BitSet, usize) -> Range<usize>) {
        let others: Vec<_> = (0..run.start - 1).chain(run.end + 1..BOUND).collect();
        for at in [run.start, run.start.midpoint(run.end), run.end - 1] {
            let mut set = BitSet::new(BOUND);
            assert!(others.iter().copied().chain(run.clone()).all(|member| set.insert(member)));
            assert!(!set.insert(at));
            assert_eq!(take(&mut set, at), run);
            assert_eq!(members(&set), others);
        }
    }

    #[test]
    fn runs_are_taken_whole_across_word_boundaries() {
        let edges = [1, 2, 63, 64, 65, 127, 128, 129, 191, 192, 193, 255, 256, 257, BOUND];
        for (index, &start) in edges.iter().enumerate() {
            for &end in &edges[index + 1..] {
                assert_taken(start..end, BitSet::take_run);
                if start / 128 == (end - 1) / 128 {
                    assert_taken(start..end, BitSet::take_short_run);
                }
            }
        }
    }

    #[test]
    fn words_are_inserted_at_any_offset() {
        for from in 0..BOUND - 63 {
            let mut set = BitSet::new(BOUND);
            set.insert_word(from, 1 << 63 | 1);
            set.insert_word(from, 1 << 63 | 0b101);
            assert_eq!(members(&set), [from, from + 2, from + 63]);
        }
    }
}
