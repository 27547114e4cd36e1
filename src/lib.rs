//! Fuzzing and differential testing for grid puzzles.

mod error;
mod judge;
#[cfg(feature = "cli")]
mod program;
mod verdict;

pub use error::Error;
pub use verdict::Verdict;
