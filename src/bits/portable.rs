//! The back end for every processor: eight bytes at a time in an ordinary word.

use super::{Lanes, WORD};

/// Needs nothing but 64-bit arithmetic.
#[derive(Clone, Copy)]
pub(crate) struct Portable;

const LOW_SEVEN: u64 = u64::from_le_bytes([0x7f; 8]);
/// Multiplying by this lines up the top bits of all eight bytes in the highest byte.
const GATHER: u64 = 0x0002_0408_1020_4081;

impl Lanes for Portable {
    fn detect() -> Option<Self> {
        Some(Self)
    }

    #[inline(always)]
    fn accelerate<T>(self, work: impl FnOnce() -> T) -> T {
        work()
    }

    #[inline(always)]
    fn block_matches(self, block: &[u8; WORD], wanted: u8) -> u64 {
        let mut found = 0;
        for (index, &eight) in block.as_chunks().0.iter().enumerate() {
            let difference = u64::from_le_bytes(eight) ^ u64::from_le_bytes([wanted; 8]);
            // The sum carries into a byte's top bit unless its other seven are all zero.
            let equal = !(((difference & LOW_SEVEN) + LOW_SEVEN) | difference | LOW_SEVEN);
            found += (equal.wrapping_mul(GATHER) >> 56) << (8 * index);
        }
        found
    }
}
