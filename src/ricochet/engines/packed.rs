//! The simple engine: one visited bit a cell.
//!
//! A *run* is a stretch of floor between two obstacles. From anywhere in it, one move reaches both of
//! its ends and nothing else. So the move after it turns, and half of the slides are spared.
//!
//! ```text
//! D a · · R · · b D      one move reaches a and b;
//!   ·           ·        the next needs only the runs that cross there
//! ```

use std::mem;

use crate::Grid;
use crate::bits::BitSet;

/// A longer run is marked from end to end, so that it is not slid along again from every side road.
pub(super) const LONG_RUN: usize = 128;

pub(super) fn solve(grid: &Grid) -> Option<usize> {
    let (cells, cols) = (grid.cells(), grid.cols());
    let start = grid.find(b'R')?;
    let mut reached = BitSet::new(cells.len());
    // The cells and columns of the stops that are to leave along their rows, and along their columns.
    let mut level = &mut [(); 2].map(|()| vec![(start as u32, (start % cols) as u32)]);
    let (mut next, mut moves) = (&mut [Vec::new(), Vec::new()], 0);

    while level.iter().any(|stops| !stops.is_empty()) {
        moves += 1;
        while let Some((at, col)) = level[0].pop() {
            let row_start = (at - col) as usize;
            let ends = run_ends(&cells[row_start..][..cols], col as usize, 1);
            for end in ends.into_iter().filter(|&end| end != col as usize) {
                if cells[row_start + end] == b'G' {
                    return Some(moves);
                } else if reached.insert(row_start + end) {
                    next[1].push(((row_start + end) as u32, end as u32));
                }
            }
            mark_if_long(&mut reached, ends.map(|end| row_start + end), 1);
        }
        while let Some((at, col)) = level[1].pop() {
            let ends = run_ends(cells, at as usize, cols);
            for end in ends.into_iter().filter(|&end| end != at as usize) {
                if cells[end] == b'G' {
                    return Some(moves);
                } else if reached.insert(end) {
                    next[0].push((end as u32, col));
                }
            }
            mark_if_long(&mut reached, ends, cols);
        }
        mem::swap(&mut level, &mut next);
    }
    None
}

/// Where the slides from `at` end, backwards and forwards by `step`.
#[inline(always)]
fn run_ends(cells: &[u8], at: usize, step: usize) -> [usize; 2] {
    let slide = |step: usize| {
        let mut end = at;
        while cells.get(end.wrapping_add(step)).is_some_and(|&cell| cell != b'D') {
            end = end.wrapping_add(step);
        }
        end
    };
    [slide(step.wrapping_neg()), slide(step)]
}

/// A stop inside a run could only leave along it again.
#[inline(always)]
fn mark_if_long(reached: &mut BitSet, [first, last]: [usize; 2], step: usize) {
    if last - first >= LONG_RUN * step {
        (first..last).step_by(step).for_each(|cell| _ = reached.insert(cell));
    }
}
