//! Every cell sends a walker one step on. How few safe zones catch them all?

mod arrows;
mod engines;
mod families;
mod laws;
mod picture;
mod planted;
mod trace;

use std::time::Duration;

use crate::{Grid, Puzzle, built_in};

pub(crate) fn puzzle() -> Puzzle {
    let reference = |grid: &Grid| gridfuzz_reference::piper(&grid.lines());
    let puzzle = Puzzle::new("piper", "RLDU", reference)
        .rows(1..=1000)
        .cols(1..=1000)
        .pointing(&arrows::POINTING)
        .source("Baekjoon 16724")
        .judge("baekjoon", Duration::from_secs(1), Some(256))
        .sample("DLLL\nDRLU\nRRRU", 2)
        .families(families::ALL)
        .plant(planted::all())
        .picture(picture::picture);
    built_in::with_engines::<engines::Fastest>(laws::added_to(puzzle), engines::SIMPLE)
}
