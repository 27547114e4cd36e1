//! Naive solvers, written to be read beside the rules.
//!
//! They share nothing with gridfuzz's engines, not even a parser or a direction table. Each takes
//! the rows of a legal grid.

#![forbid(unsafe_code)]
#![warn(missing_docs)]

mod light;
mod piper;
mod ricochet;

pub use light::light;
pub use piper::piper;
pub use ricochet::ricochet;
