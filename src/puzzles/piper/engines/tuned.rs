//! The tuned engine: settle nearly every cell 64 at a time, and finish the few that are left.
//!
//! Cycles of two and of four cells are patterns, counted in bit planes. Then dead ends are trimmed,
//! all at once, round after round. Every cycle has a top-left corner, so the work is over as soon as
//! no such corner is left. Otherwise a [`sweep`] finishes a map of few bends, and a [`walk`] any other.
//!
//! ```text
//! R R D L L      ┌───┬───╴      ┌───┐
//! U L L R L      └─┬─┘ · ·      └───┘
//! R R U L L      ╶─┴─────╴
//!   the map      one pair cut    trimmed: one corner, one more cycle
//! ```

use super::edges::Edges;
use super::{sweep, walk};
use crate::bits::Lanes;
use crate::grid::Grid;

/// A round of trimming costs about as much as finishing one corner in this many cells.
const CELLS_PER_CORNER: usize = 2048;
/// Keeps the trimming cheap beside the finish, however slowly the corners go.
const MOST_ROUNDS: usize = 24;

pub(super) fn solve<L: Lanes>(lanes: L, grid: &Grid) -> usize {
    lanes.accelerate(
        #[inline(always)]
        || {
            let (mut edges, pairs) = Edges::without_pairs(lanes, grid);
            let short_cycles = pairs + edges.cut_squares();
            edges.forget_steps();
            if trim(&mut edges, grid.cells().len() / CELLS_PER_CORNER) == 0 {
                return short_cycles;
            }
            let long_cycles = match sweep::count_cycles(&mut edges, grid) {
                Some(cycles) => cycles,
                None => walk::count_long_cycles(grid, edges.into_corners().words()),
            };
            short_cycles + long_cycles
        },
    )
}

/// Trims for as long as a round removes more than `worthwhile` corners. Returns how many are left.
#[inline(always)]
fn trim(edges: &mut Edges, worthwhile: usize) -> usize {
    let mut corners = edges.recount_corners();
    for _ in 0..MOST_ROUNDS {
        if corners <= worthwhile {
            break;
        }
        edges.trim_dead_ends();
        let before = std::mem::replace(&mut corners, edges.recount_corners());
        if before - corners <= worthwhile {
            break;
        }
    }
    corners
}
