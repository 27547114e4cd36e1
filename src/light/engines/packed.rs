//! The simple engine: one visited bit for each cell and heading.
//!
//! Every state lies on exactly one cycle, so a beam from an unvisited state meets nothing visited
//! until it is back where it began.
//!
//! ```text
//! cell      0         1         2
//! bits   E S W N   E S W N   E S W N   …
//! ```

use super::tally::Tally;
use crate::Grid;
use crate::bits::BitSet;

const HEADINGS: usize = 4;

/// How far each letter turns a beam clockwise.
static QUARTER_TURNS: [u8; 256] = {
    let mut turns = [0; 256];
    (turns[b'L' as usize], turns[b'R' as usize]) = (3, 1);
    turns
};

pub(super) fn solve(grid: &Grid) -> Vec<u32> {
    let (cells, cols) = (grid.cells(), grid.cols());
    let mut visited = BitSet::new(cells.len() * HEADINGS);
    let mut tally = Tally::new(cells.len());
    let (mut state, mut first_row) = (0, 0);
    while state < cells.len() * HEADINGS {
        let (mut at, mut heading) = (state / HEADINGS, state % HEADINGS);
        // The starts only move on, so their row needs no division.
        while at >= first_row + cols {
            first_row += cols;
        }
        let (mut row_start, mut col, mut length) = (first_row, at - first_row, 0);
        while visited.insert(at * HEADINGS + heading) {
            heading = (heading + usize::from(QUARTER_TURNS[usize::from(cells[at])])) % HEADINGS;
            let is_forward = heading < HEADINGS / 2;
            if heading % 2 == 0 {
                col = round_the_ring(col, 1, cols, is_forward);
            } else {
                row_start = round_the_ring(row_start, cols, cells.len(), is_forward);
            }
            at = row_start + col;
            length += 1;
        }
        tally.add(length);
        state = visited.first_missing_from(state);
    }
    tally.into_ascending()
}

fn round_the_ring(at: usize, step: usize, size: usize, is_forward: bool) -> usize {
    match is_forward {
        true if at + step == size => 0,
        true => at + step,
        false if at == 0 => size - step,
        false => at - step,
    }
}
