//! Makes grids: choices become shapes, shapes are painted in a puzzle's letters, and a family is a
//! name for one way of doing so.
//!
//! A recipe names the same grid in every release. So a change here that alters any grid is a new
//! family, and `tests/fixtures/recipe-hashes.txt` holds every existing one to its hash.

mod any_alphabet;
mod choices;
mod domain;
mod family;
pub mod flow;
mod grids;
pub mod pattern;
mod schema;
mod sizes;

pub use any_alphabet::FAMILIES as ANY_ALPHABET;
pub use choices::Choices;
pub use domain::{Domain, EDIT_BYTES, Enumeration, Gate, Growth};
pub use family::{DENSITIES, Family, Recipe, Sketch, Terrain, VARIANTS, density_level};
pub use grids::Grids;
pub use schema::Statement;
pub use sizes::{Rung, short_side, steps};
