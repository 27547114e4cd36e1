//! A lone stop in a corridor, followed in registers over the board's bytes.
//!
//! Each move there waits for the one before it. Predicted branches run ahead of that chain, where a
//! queue or a bit scan would add to it.

use super::stops::{Axis, Reached, Stop};

/// A slide of more steps is left to the caller.
const LONGEST_SLIDE: usize = 8;

/// Moves `stop` on while it has one short way out, to a cell that is neither `reached` nor the goal.
/// Returns the number of moves.
#[inline(never)]
pub(super) fn follow(cells: &[u8], cols: usize, reached: &mut Reached, stop: &mut Stop) -> usize {
    let (mut row_start, mut col, mut moves) = (stop.row_start as usize, stop.col as usize, 0);
    let axis = loop {
        if moves > 0 || stop.axis == Axis::Row {
            let row = &cells[row_start..row_start + cols];
            match only_end(row, col, 1) {
                Some(end) if row[end] != b'G' && reached.insert(row_start + end) => col = end,
                _ => break Axis::Row,
            }
            moves += 1;
        }
        match only_end(cells, row_start + col, cols) {
            Some(end) if cells[end] != b'G' && reached.insert(end) => row_start = end - col,
            _ => break Axis::Column,
        }
        moves += 1;
    };
    *stop = Stop::new(row_start, col, axis);
    moves
}

/// Where the slide from `at` ends, if it is short and can go only one way.
#[inline(always)]
fn only_end(cells: &[u8], at: usize, step: usize) -> Option<usize> {
    let is_wall = |at: usize| cells.get(at).is_none_or(|&cell| cell == b'D');
    let slide = |step: usize| {
        let mut end = at;
        for _ in 0..LONGEST_SLIDE {
            end = end.wrapping_add(step);
            if is_wall(end.wrapping_add(step)) {
                return Some(end);
            }
        }
        None
    };
    match (is_wall(at.wrapping_sub(step)), is_wall(at + step)) {
        (true, false) => slide(step),
        (false, true) => slide(step.wrapping_neg()),
        _ => None,
    }
}
