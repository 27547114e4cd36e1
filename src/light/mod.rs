//! A beam goes straight on `S`, turns on `L` and `R`, and wraps round. How long are its cycles?

mod engines;
mod families;
mod laws;
mod picture;
mod planted;
mod trace;

use std::time::Duration;

use crate::{Grid, Puzzle, built_in};

pub(crate) fn puzzle() -> Puzzle {
    let reference = |grid: &Grid| gridfuzz_reference::light(&grid.lines());
    let puzzle = Puzzle::new("light", "SLR", reference)
        .rows(1..=500)
        .cols(1..=500)
        .source("Programmers 86052")
        .judge("programmers", Duration::from_secs(10), None)
        .solved_by_a_function()
        .sample("SL\nLR", "16")
        .sample("S", "1 1 1 1")
        .sample("R\nR", "4 4")
        .families(families::ALL)
        .plant(planted::all())
        .picture(picture::picture);
    built_in::with_engines::<engines::Fastest>(laws::added_to(puzzle), engines::SIMPLE)
}
