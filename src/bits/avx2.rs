//! The AVX2 back end, chosen at run time.

#![allow(unsafe_code)]

use std::arch::x86_64::{
    _mm256_cmpeq_epi8, _mm256_loadu_si256, _mm256_movemask_epi8, _mm256_set1_epi8,
};

use super::{Lanes, WORD};

/// 32 bytes at a time, with the scalar bit instructions of the same generation.
#[derive(Clone, Copy)]
pub(crate) struct Avx2(());

impl Lanes for Avx2 {
    #[inline]
    fn detect() -> Option<Self> {
        let found = [
            is_x86_feature_detected!("avx2"),
            is_x86_feature_detected!("bmi1"),
            is_x86_feature_detected!("bmi2"),
            is_x86_feature_detected!("lzcnt"),
            is_x86_feature_detected!("popcnt"),
        ];
        found.iter().all(|&found| found).then_some(Self(()))
    }

    #[inline(always)]
    fn accelerate<T>(self, work: impl FnOnce() -> T) -> T {
        #[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
        fn enabled<T>(work: impl FnOnce() -> T) -> T {
            work()
        }
        // SAFETY: `self` comes only from `detect`, which found every one of these features.
        unsafe { enabled(work) }
    }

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
