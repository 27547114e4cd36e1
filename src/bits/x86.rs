//! The AVX2 and AVX-512 back ends, chosen at run time.

#![allow(unsafe_code)]

use std::arch::x86_64::{
    _mm256_cmpeq_epi8, _mm256_loadu_si256, _mm256_movemask_epi8, _mm256_set1_epi8,
    _mm512_cmpeq_epi8_mask, _mm512_loadu_si512, _mm512_set1_epi8,
};

use super::{Lanes, WORD};

/// Writes `detect` and `accelerate` from one list, so that nothing is enabled without a check.
macro_rules! requires {
    ($($feature:tt),+) => {
        #[inline]
        fn detect() -> Option<Self> {
            ($(is_x86_feature_detected!($feature))&&+).then_some(Self(()))
        }

        #[inline(always)]
        fn accelerate<T>(self, work: impl FnOnce() -> T) -> T {
            $(#[target_feature(enable = $feature)])+
            fn enabled<T>(work: impl FnOnce() -> T) -> T {
                work()
            }
            // SAFETY: `self` comes only from `detect`, which found every one of these features.
            unsafe { enabled(work) }
        }
    };
}

/// 32 bytes at a time, with the scalar bit instructions of the same generation.
#[derive(Clone, Copy)]
pub(crate) struct Avx2(());

impl Lanes for Avx2 {
    requires!("avx2", "bmi1", "bmi2", "lzcnt", "popcnt");

    #[inline(always)]
    fn block_matches(self, block: &[u8; WORD], wanted: u8) -> u64 {
        let mut found = 0;
        for (index, half) in block.as_chunks::<32>().0.iter().enumerate() {
            // SAFETY: `self` proves AVX2, and the unaligned load reads the 32 bytes of `half`.
            let equal = unsafe {
                let bytes = _mm256_loadu_si256(half.as_ptr().cast());
                _mm256_movemask_epi8(_mm256_cmpeq_epi8(bytes, _mm256_set1_epi8(wanted as i8)))
            };
            found += u64::from(equal as u32) << (32 * index);
        }
        found
    }
}

/// 64 bytes at a time, and bit counts of whole vectors.
#[derive(Clone, Copy)]
pub(crate) struct Avx512(());

impl Lanes for Avx512 {
    requires!("avx512bw", "avx512vl", "avx512vpopcntdq", "bmi1", "bmi2", "lzcnt", "popcnt");

    #[inline(always)]
    fn block_matches(self, block: &[u8; WORD], wanted: u8) -> u64 {
        // SAFETY: `self` proves AVX-512BW, and the unaligned load reads the 64 bytes of `block`.
        unsafe {
            let bytes = _mm512_loadu_si512(block.as_ptr().cast());
            _mm512_cmpeq_epi8_mask(bytes, _mm512_set1_epi8(wanted as i8))
        }
    }
}
