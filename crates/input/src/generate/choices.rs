//! The one source of randomness.

use rand::rngs::Xoshiro256PlusPlus;
use rand::{Rng, SeedableRng};

/// A named generator with its own range sampling, since `rand` may change both `StdRng` and its
/// sampling from one version to the next.
#[derive(Clone)]
pub struct Choices(Xoshiro256PlusPlus);

impl Choices {
    #[inline]
    pub fn new(seed: u64) -> Choices {
        Choices(Xoshiro256PlusPlus::seed_from_u64(seed))
    }

    /// 32 bits are short to type, and exact in any JSON reader.
    pub fn fresh_seed() -> u64 {
        rand::random::<u32>().into()
    }

    /// One of the many independent streams that a seed stands for.
    #[inline]
    pub fn stream(seed: u64, stream: u64) -> Choices {
        Choices::new(Choices::new(seed).bits() ^ Choices::new(!stream).bits())
    }

    #[inline]
    pub fn bits(&mut self) -> u64 {
        self.0.next_u64()
    }

    #[inline]
    pub fn below(&mut self, bound: usize) -> usize {
        ((u128::from(self.bits()) * bound as u128) >> 64) as usize
    }

    /// Both ends included.
    #[inline]
    pub fn between(&mut self, low: usize, high: usize) -> usize {
        low + self.below(high - low + 1)
    }

    /// From 0 up to 1.
    pub fn fraction(&mut self) -> f64 {
        (self.bits() >> 11) as f64 / (1_u64 << 53) as f64
    }

    #[inline]
    pub fn one_in(&mut self, cases: usize) -> bool {
        self.below(cases) == 0
    }

    /// So many different numbers below `bound`, in ascending order. None if there are fewer.
    pub(crate) fn sample(
        &mut self,
        count: usize,
        bound: usize,
    ) -> Option<impl Iterator<Item = usize>> {
        let mut left = Some(count).filter(|&count| count <= bound)?;
        Some((0..bound).filter(move |at| {
            let is_taken = self.below(bound - at) < left;
            left -= usize::from(is_taken);
            is_taken
        }))
    }

    /// So many results of `draw`. It works on a copy of the state, which can stay in registers.
    #[inline]
    pub(crate) fn bytes(&mut self, count: usize, draw: impl Fn(&mut Choices) -> u8) -> Vec<u8> {
        let mut local = self.clone();
        let mut bytes = vec![b' '; count];
        bytes.iter_mut().for_each(|byte| *byte = draw(&mut local));
        *self = local;
        bytes
    }

    pub fn pick<T: Copy>(&mut self, options: &[T]) -> T {
        options[self.below(options.len())]
    }
}
