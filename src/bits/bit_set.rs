//! A set of small numbers, one bit each.

use super::WORD;

/// A set of the numbers below a fixed bound. Its words may be an array, or borrowed.
#[derive(Clone)]
pub(crate) struct BitSet<Words = Vec<u64>>(pub(crate) Words);

impl BitSet {
    /// An empty set with room for `0..bound`.
    #[inline(always)]
    pub(crate) fn new(bound: usize) -> Self {
        // The spare word takes the upper half of an unaligned write at the very end.
        Self(vec![0; bound.div_ceil(WORD) + 1])
    }
}

impl<Words: AsRef<[u64]> + AsMut<[u64]>> BitSet<Words> {
    #[inline(always)]
    pub(crate) fn contains(&self, at: usize) -> bool {
        (self.0.as_ref()[at / WORD] >> (at % WORD)) & 1 == 1
    }

    /// Adds `at`, and tells whether it is new.
    #[inline(always)]
    pub(crate) fn insert(&mut self, at: usize) -> bool {
        let is_new = !self.contains(at);
        if is_new {
            self.0.as_mut()[at / WORD] |= 1 << (at % WORD);
        }
        is_new
    }

    /// The least number that is no member, given that all below `from` are. It may be the bound.
    #[inline(always)]
    pub(crate) fn first_missing_from(&self, from: usize) -> usize {
        let (words, mut index) = (self.0.as_ref(), from / WORD);
        while words[index] == u64::MAX {
            index += 1;
        }
        index * WORD + words[index].trailing_ones() as usize
    }

    /// Adds `from + i` for every set bit `i` of `word`.
    #[inline(always)]
    pub(crate) fn insert_word(&mut self, from: usize, word: u64) {
        let (words, spread) = (self.0.as_mut(), u128::from(word) << (from % WORD));
        words[from / WORD] |= spread as u64;
        words[from / WORD + 1] |= (spread >> WORD) as u64;
    }

    /// Removes the run of consecutive members around `at`, if that is one, and returns its first
    /// and its last. The run must not include 0.
    #[inline(always)]
    pub(crate) fn take_run(&mut self, at: usize) -> Option<[usize; 2]> {
        let words = self.0.as_mut();
        let word = words[at / WORD];
        // Now the run goes on from the lowest bit upwards, and from the highest downwards.
        let gaps = (!word).rotate_right(at as u32);
        if gaps & 1 == 1 {
            return None;
        }
        let first = at.wrapping_sub(gaps.leading_zeros() as usize);
        let past = at + gaps.trailing_zeros() as usize;
        if first.wrapping_sub(1) ^ past < WORD {
            // The carry clears the run, and stops in the gap after it.
            words[at / WORD] = word & (word + (1 << (first % WORD)));
            return Some([first, past - 1]);
        }

        let below = (1 << (at % WORD)) - 1;
        let (mut index, mut part) = (at / WORD, below);
        while !words[index] & part == 0 {
            words[index] &= !part;
            (index, part) = (index - 1, u64::MAX);
        }
        let kept = (!words[index] & part).ilog2() as usize;
        words[index] &= !(part & (u64::MAX << kept));
        let first = index * WORD + kept + 1;

        let (mut index, mut part) = (at / WORD, !below);
        while !words[index] & part == 0 {
            words[index] &= !part;
            (index, part) = (index + 1, u64::MAX);
        }
        let kept = (!words[index] & part).trailing_zeros() as usize;
        words[index] &= !part | (u64::MAX << kept);
        Some([first, index * WORD + kept - 1])
    }
}

#[cfg(test)]
mod tests {
    use std::ops::Range;

    use super::*;

    const BOUND: usize = 384;

    fn members(set: &BitSet) -> Vec<usize> {
        (0..BOUND).filter(|&at| set.contains(at)).collect()
    }

    /// Takes `run` from a set that also holds all but the two numbers next to it.
    fn assert_taken(run: Range<usize>) {
        let others: Vec<_> = (0..run.start - 1).chain(run.end + 1..BOUND).collect();
        for at in [run.start, run.start.midpoint(run.end), run.end - 1] {
            let mut set = BitSet::new(BOUND);
            assert!(others.iter().copied().chain(run.clone()).all(|member| set.insert(member)));
            assert!(!set.insert(at));
            assert_eq!(set.take_run(at), Some([run.start, run.end - 1]));
            assert_eq!(set.take_run(at), None);
            assert_eq!(members(&set), others);
        }
    }

    #[test]
    fn runs_are_taken_whole_across_word_boundaries() {
        let edges = [1, 2, 63, 64, 65, 127, 128, 129, 191, 192, 193, 255, 256, 257, BOUND];
        for (index, &start) in edges.iter().enumerate() {
            for &end in &edges[index + 1..] {
                assert_taken(start..end);
            }
        }
    }

    #[test]
    fn the_first_missing_number_is_found_up_to_the_bound() {
        let mut set = BitSet::new(BOUND);
        for member in 0..BOUND {
            set.insert(member);
            assert_eq!([0, member].map(|from| set.first_missing_from(from)), [member + 1; 2]);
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
