//! Fuzzing and differential testing for grid puzzles.

mod answer;
mod error;
mod grid;
mod judge;
mod rules;
#[cfg(feature = "cli")]
mod program;
mod verdict;
mod words;

pub use answer::Answer;
pub use error::Error;
pub use grid::Grid;
pub use verdict::Verdict;
