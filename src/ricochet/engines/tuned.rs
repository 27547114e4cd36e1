//! The tuned engine: a slide is a bit scan.
//!
//! A *run* is a stretch of floor between two obstacles. From anywhere in it, one move reaches both of
//! its ends, so the [`search`] takes each run once and then turns. The floor is held twice in
//! [`lines`](super::lines), by rows and by columns, and a run is wiped out as it is taken: one plane is both the
//! walls and the visited state.
//!
//! ```text
//! board      D . . R . . D . .
//! before     0 1 1 1 1 1 0 1 1
//! after      0 0 0 0 0 0 0 1 1
//!              ↑       ↑          the two ends go on, in their columns
//! ```
//!
//! Packing the lines means reading the whole board, and many searches end sooner than that. So a
//! [`scout`] sets out over the bytes first, and hands over only if the search grows. It
//! sends a lone stop down its [`corridor`](super::corridor).

use std::ops::ControlFlow::{Break, Continue};

use super::lines::{LongLines, ShortLines};
use super::{scout, search};
use crate::Grid;
use crate::bits::{BitSet, Lanes, WORD};

/// Marks that fit in this many words lie on the stack: an allocation outlasts a short search.
pub(super) const STACK_WORDS: usize = 160;

pub(super) fn solve<L: Lanes>(lanes: L, grid: &Grid) -> Option<usize> {
    let start = grid.find(b'R')?;
    let words = grid.cells().len().div_ceil(WORD);
    let marks: &mut [u64] =
        if words <= STACK_WORDS { &mut [0; STACK_WORDS] } else { &mut vec![0; words] };
    let mut reached = BitSet(marks);
    let level = match scout::explore(grid, start, &mut reached) {
        Break(moves) => return moves,
        Continue(level) => level,
    };
    let goal = search::Goal::of(grid, grid.find(b'G')?)?;
    if grid.rows().max(grid.cols()) <= ShortLines::SIDE {
        lanes.accelerate(
            #[inline(always)]
            || search::finish(lanes, &mut { ShortLines::EMPTY }, grid, level, goal, &reached),
        )
    } else {
        lanes.accelerate(
            #[inline(always)]
            || search::finish(lanes, &mut LongLines::empty(grid), grid, level, goal, &reached),
        )
    }
}
