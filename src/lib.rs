//! Fuzzing and differential testing for grid puzzles.

mod answer;
mod bits;
mod campaign;
mod error;
#[doc(hidden)]
pub mod fuzz;
mod generate;
mod grid;
mod judge;
#[cfg(feature = "cli")]
mod program;
mod property;
mod puzzle;
mod puzzles;
#[cfg(feature = "cli")]
mod render;
mod rules;
mod verdict;
mod words;

pub use answer::Answer;
pub use campaign::{Campaign, Report};
pub use error::Error;
pub use grid::Grid;
pub use puzzle::Puzzle;
pub use verdict::Verdict;
