//! The built-in puzzles. Each has a folder, and is stated through the public API like a user's own.

use crate::bits::{self, Lanes};
use crate::{Answer, Error, Grid, Puzzle, light, piper, ricochet};

pub(crate) type NamedEngine = (&'static str, fn(&Grid) -> Answer);

impl Puzzle {
    /// `light`, `ricochet` or `piper`, with every engine that runs on this CPU.
    pub fn built_in(name: &str) -> Result<Puzzle, Error> {
        let all = Puzzle::all_built_in();
        let unknown = || {
            Error::Input(format!("there is no puzzle {name:?}; there are light, ricochet, piper"))
        };
        all.into_iter().find(|puzzle| puzzle.name == name).ok_or_else(unknown)
    }

    /// The three built-in puzzles.
    pub fn all_built_in() -> [Puzzle; 3] {
        [light::puzzle(), ricochet::puzzle(), piper::puzzle()]
    }
}

/// A solver that is written once for every kind of lanes.
pub(crate) trait Tuned {
    fn solve<L: Lanes>(lanes: L, grid: &Grid) -> Answer;
}

fn tuned_on<T: Tuned, L: Lanes>(name: &'static str) -> Option<NamedEngine> {
    L::detect()?;
    Some((name, |grid| T::solve(L::detect().expect("detected when listed"), grid)))
}

/// Adds the simple engines, and then the tuned one for each kind of lanes that this processor has,
/// under the terms that all three puzzles share.
pub(crate) fn with_engines<T: Tuned>(puzzle: Puzzle, simple: &[NamedEngine]) -> Puzzle {
    let tuned = [
        tuned_on::<T, bits::Portable>("portable"),
        #[cfg(target_arch = "x86_64")]
        tuned_on::<T, bits::Avx2>("avx2"),
    ];
    let engines = simple.iter().copied().chain(tuned.into_iter().flatten());
    // A stack this small is the proof that no engine recurses.
    let puzzle = puzzle.stack_kib(256).reference_up_to(4_000_000).laws_on_one_case_in(32);
    let puzzle = engines.fold(puzzle, |puzzle, (name, solve)| puzzle.engine(name, solve));
    puzzle.stand_in("plain").engine_sizes(1..=1000, 1..=1000).any_shape_up_to(10_000_000)
}
