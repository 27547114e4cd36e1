//! A bit plane that can be read shifted, so that 64 cells look at their neighbours at once.

use super::WORD;

/// One bit a cell, between two margins of zeros that spare shifted reads every edge case.
pub(crate) struct SlidingPlane {
    padded: Vec<u64>,
    margin: usize,
    len: usize,
}

impl SlidingPlane {
    /// A plane of `cells` zeros that can be read shifted by up to `reach` either way.
    #[inline(always)]
    pub(crate) fn new(cells: usize, reach: usize) -> Self {
        let (len, margin) = (cells.div_ceil(WORD), reach / WORD + 1);
        Self { padded: vec![0; len + 2 * margin], margin, len }
    }

    #[inline(always)]
    pub(crate) fn words(&self) -> &[u64] {
        &self.padded[self.margin..][..self.len]
    }

    #[inline(always)]
    pub(crate) fn words_mut(&mut self) -> &mut [u64] {
        &mut self.padded[self.margin..][..self.len]
    }

    /// How many bits are set.
    #[inline(always)]
    pub(crate) fn count(&self) -> usize {
        let mut count = 0;
        for word in self.words() {
            count += word.count_ones() as usize;
        }
        count
    }

    /// The words of a plane whose bit `i` is this one's bit `i + distance`.
    #[inline(always)]
    pub(crate) fn ahead(&self, distance: usize) -> impl Iterator<Item = u64> {
        self.words_from(self.margin * WORD + distance)
    }

    /// The words of a plane whose bit `i` is this one's bit `i - distance`.
    #[inline(always)]
    pub(crate) fn behind(&self, distance: usize) -> impl Iterator<Item = u64> {
        self.words_from(self.margin * WORD - distance)
    }

    #[inline(always)]
    fn words_from(&self, bit: usize) -> impl Iterator<Item = u64> {
        let (words, shift) = (&self.padded[bit / WORD..][..=self.len], bit % WORD);
        // Two shifts of the high word, since one by 64 would overflow.
        let join = move |(low, high): (&u64, &u64)| (low >> shift) | (high << 1 << (63 - shift));
        words.iter().zip(&words[1..]).map(join)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::bits::ones;

    fn members(words: impl Iterator<Item = u64>) -> Vec<usize> {
        words
            .enumerate()
            .flat_map(|(at, word)| ones(word).map(move |bit| at * WORD + bit))
            .collect()
    }

    #[test]
    fn shifted_reads_carry_between_words_and_bring_in_zeros() {
        for distance in 0..200 {
            let mut plane = SlidingPlane::new(192, distance);
            plane.words_mut().copy_from_slice(&[1 << 63 | 1, 0b110, 1 << 63]);
            let set = members(plane.words().iter().copied());
            let lowered: Vec<_> = set.iter().filter_map(|at| at.checked_sub(distance)).collect();
            let raised: Vec<_> =
                set.iter().map(|at| at + distance).filter(|&at| at < 192).collect();
            assert_eq!(members(plane.ahead(distance)), lowered);
            assert_eq!(members(plane.behind(distance)), raised);
        }
    }
}
