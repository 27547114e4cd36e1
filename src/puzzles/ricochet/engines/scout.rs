//! The start of the search, over the board's own bytes.
//!
//! It needs no preparation, and in a narrow corridor its well-predicted branches beat bit scans. It
//! keeps count of the time that packed lines would have saved, and gives up once that would have paid
//! for packing them.

use std::collections::VecDeque;

use crate::bits::{BitSet, WORD};
use crate::grid::Grid;

// Costs are in steps of a slide.
/// Packing one square of 64×64 cells.
const PACKING_COST: usize = 256;
/// The length of slide at which a bit scan starts to win, in a corridor.
const SCAN_COST: usize = 8;
/// The mispredicted branches of one stop, once more than `CORRIDOR_WIDTH` others are waiting.
const CROWD_COST: usize = 32;
const CORRIDOR_WIDTH: usize = 4;

/// A cell where the robot can rest, and the axis along which it is yet to leave.
#[derive(Clone, Copy)]
pub(super) struct Stop {
    pub(super) row: u32,
    pub(super) col: u32,
    pub(super) moves: u32,
    pub(super) vertical: bool,
}

pub(super) enum Outcome {
    /// The answer.
    Settled(Option<usize>),
    /// The queue of the unfinished search, which is not empty.
    Growing(VecDeque<Stop>),
}

#[inline(always)]
pub(super) fn explore(grid: &Grid, start: usize) -> Outcome {
    let (cells, rows, cols) = (grid.cells(), grid.rows(), grid.cols());
    let patience = rows.div_ceil(WORD) * cols.div_ceil(WORD) * PACKING_COST;
    let mut reached = BitSet::new(cells.len());
    reached.insert(start);
    let (row, col) = ((start / cols) as u32, (start % cols) as u32);
    let mut queue = VecDeque::with_capacity(32);
    queue.extend([false, true].map(|vertical| Stop { row, col, moves: 0, vertical }));

    let mut lost = 0;
    while let Some(stop) = queue.pop_front() {
        if lost > patience {
            queue.push_front(stop);
            return Outcome::Growing(queue);
        }
        let (row, col) = (stop.row as usize, stop.col as usize);
        let at = row * cols + col;
        let (step, before, after) =
            if stop.vertical { (cols, row, rows - 1 - row) } else { (1, col, cols - 1 - col) };
        for (step, sign, room) in [(step, 1, after), (step.wrapping_neg(), -1, before)] {
            let (mut end, mut distance) = (at, 0);
            while distance < room && cells[end.wrapping_add(step)] != b'D' {
                end = end.wrapping_add(step);
                distance += 1;
            }
            if distance == 0 {
                continue;
            }
            lost += distance;
            if cells[end] == b'G' {
                return Outcome::Settled(Some(stop.moves as usize + 1));
            }
            if reached.insert(end) {
                let mut next = Stop { moves: stop.moves + 1, vertical: !stop.vertical, ..stop };
                let moved = if stop.vertical { &mut next.row } else { &mut next.col };
                *moved = moved.wrapping_add_signed(sign * distance as i32);
                queue.push_back(next);
            }
        }
        lost += if queue.len() > CORRIDOR_WIDTH { CROWD_COST } else { 0 };
        lost = lost.saturating_sub(SCAN_COST);
    }
    Outcome::Settled(None)
}
