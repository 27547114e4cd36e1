//! An input, with where it came from.

use std::path::PathBuf;

use gridfuzz_input::Input;
use gridfuzz_input::generate::Recipe;

#[derive(Clone)]
pub struct Case {
    pub input: Input,
    /// What an engine is given first, in the same process.
    pub earlier: Vec<Input>,
    pub origin: Origin,
}

#[derive(Clone)]
pub enum Origin {
    /// A stored case, or a fuzzer's artifact.
    File(PathBuf),
    Sample,
    /// The enumeration of the smallest inputs.
    Tiny,
    Recipe(Recipe),
    /// An input that was built around this number.
    Threshold(i128),
    /// The user's generator, with this seed.
    Generator(u64),
    /// The coverage-guided search.
    Guided,
    /// The search for the input that costs the most.
    Maximized,
    /// Handed in by the caller.
    Given,
}

impl Case {
    pub fn new(input: Input, origin: Origin) -> Case {
        Case { input, earlier: Vec::new(), origin }
    }

    /// A number that is the same for a case in every run, and cheaper than hashing a large input.
    pub(crate) fn salt(&self) -> u64 {
        match self.origin {
            Origin::Recipe(recipe) => recipe.seed,
            _ => self.input.fingerprint(),
        }
    }
}
