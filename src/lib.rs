//! Fuzzing and differential testing for grid puzzles.

mod error;
mod judge;
mod verdict;

pub use error::Error;
pub use verdict::Verdict;
