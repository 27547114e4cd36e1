//! Fuzzing and differential testing for grid puzzles.
//!
#![doc = include_str!("../docs/guides/library.md")]
#![warn(missing_docs)]

mod bits;
mod built_in;
#[doc(hidden)]
pub mod harness;
pub mod inputs;
mod light;
mod piper;
mod planting;
mod property;
mod puzzle;
mod ricochet;

pub use gridfuzz_core::answer::Answer;
pub use gridfuzz_core::bench::Benchmark;
pub use gridfuzz_core::campaign::Campaign;
pub use gridfuzz_core::report::{Counterexample, Report};
pub use gridfuzz_core::verdict::Verdict;
pub use gridfuzz_input::error::Error;
pub use gridfuzz_input::{Direction, FromValue, Grid, Input, Orientation, Pointing, Rules, Size};
pub use puzzle::{Judgement, Planted, Puzzle, Trial};

/// What it takes to write a family of grids of one's own, for [`Puzzle::family`] and [`Puzzle::families`].
pub mod families {
    pub use gridfuzz_input::generate::{
        Choices, Family, Recipe, Sketch, Terrain, VARIANTS, flow, pattern,
    };
}

/// What it takes to draw a puzzle's grids, for [`Puzzle::picture`].
pub mod picture {
    pub use gridfuzz_input::words::count;
    pub use gridfuzz_picture::{
        Drawing, Flow, Ink, Key, Loop, Loops, Overview, Picture, Pin, Ranking, Route, Stages, Stop,
    };
}
