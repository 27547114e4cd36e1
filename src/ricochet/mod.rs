//! A robot slides until it meets `D` or the edge. How few moves leave it at rest on `G`?

mod engines;
mod families;
mod goal;
mod laws;
mod picture;
mod planted;
mod trace;

use std::time::Duration;

use crate::{Grid, Puzzle, built_in};

const FIRST_SAMPLE: (&str, i32) = ("...D..R\n.D.G...\n....D.D\nD....D.\n..D....", 7);

pub(crate) fn puzzle() -> Puzzle {
    let reference = |grid: &Grid| gridfuzz_reference::ricochet(&grid.lines());
    let puzzle = Puzzle::new("ricochet", ".DRG", reference)
        .rows(3..=100)
        .cols(3..=100)
        .exactly(b'R', 1)
        .exactly(b'G', 1)
        .source("Programmers 169199")
        .judge("programmers", Duration::from_secs(10), None)
        .solved_by_a_function()
        .sample(FIRST_SAMPLE.0, FIRST_SAMPLE.1)
        .sample(".D.R\n....\n.G..\n...D", -1)
        .families(families::ALL)
        .plant(planted::all())
        .picture(picture::picture);
    built_in::with_engines::<engines::Fastest>(laws::added_to(puzzle), engines::SIMPLE)
}
