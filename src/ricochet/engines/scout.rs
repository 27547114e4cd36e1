//! The start of the search, over the board's own bytes.
//!
//! It needs no preparation, and is about twice as quick as a plain search because it always turns.
//! Packed lines are quicker still on long slides and wide levels. The scout counts what they would
//! have saved, and gives up once that is more than they would cost.

use std::ops::ControlFlow::{self, Break, Continue};

use memchr::{memchr, memrchr};

use super::corridor;
use super::stops::{Axis, Reached, Stop};
use crate::Grid;
use crate::bits::{BitSet, WORD};

// Costs and savings are in steps of a slide.
/// Packing a square of 64×64 cells.
const SQUARE_COST: usize = 700;
/// Each stop of a level saves a step for every so many stops in it: a wide search is likely to go on.
const STOPS_PER_STEP: usize = 3;
/// A slide takes this many single steps before it tries anything cleverer.
const SHORT_SLIDE: usize = 16;
/// The queue is a ring, in which no byte is out of bounds.
const RING: usize = 1 << u8::BITS;
/// The ring holds a level of this many stops, and the two ends of each.
const WIDEST: u8 = u8::MAX / 3;

/// An unfinished search.
pub(super) struct Level {
    /// All the stops that are `moves` moves away.
    pub(super) stops: Vec<Stop>,
    pub(super) moves: usize,
}

/// `Break` holds the answer.
#[inline(never)]
pub(super) fn explore(
    grid: &Grid,
    start: usize,
    reached: &mut Reached,
) -> ControlFlow<Option<usize>, Level> {
    let (cells, rows, cols) = (grid.cells(), grid.rows(), grid.cols());
    let cost = rows.div_ceil(WORD) * cols.div_ceil(WORD) * SQUARE_COST;
    let mut reached = BitSet(&mut *reached.0);
    reached.insert(start);
    let col = (start as u32 % cols as u32) as usize;
    let mut queue = [Stop::default(); RING];
    [queue[0], queue[1]] = [Axis::Row, Axis::Column].map(|axis| Stop::new(start - col, col, axis));

    let (mut head, mut tail, mut moves, mut saving) = (0_u8, 2_u8, 0, 0);
    loop {
        match tail.wrapping_sub(head) {
            0 => return Break(None),
            width if saving > cost || width > WIDEST => {
                let stops = (0..width).map(|nth| queue[usize::from(head.wrapping_add(nth))]);
                return Continue(Level { stops: stops.collect(), moves });
            }
            1 => {
                moves += corridor::follow(cells, cols, &mut reached, &mut queue[usize::from(head)])
            }
            width => saving += usize::from(width).pow(2) / STOPS_PER_STEP,
        }
        moves += 1;
        let level_end = tail;
        while head != level_end {
            let stop = queue[usize::from(head)];
            let (row_start, col) = (stop.row_start as usize, stop.col as usize);
            head = head.wrapping_add(1);
            let mut rest_at = |row_start: usize, col: usize, axis: Axis| {
                if !reached.insert(row_start + col) {
                    return false;
                }
                queue[usize::from(tail)] = Stop::new(row_start, col, axis);
                tail = tail.wrapping_add(1);
                cells[row_start + col] == b'G'
            };
            let found = match stop.axis {
                Axis::Row => {
                    let row = &cells[row_start..row_start + cols];
                    let mut rest_at = |end| rest_at(row_start, end, Axis::Column);
                    slide(row, col, usize::MAX, &mut saving).is_some_and(&mut rest_at)
                        || slide(row, col, 1, &mut saving).is_some_and(rest_at)
                }
                Axis::Column => {
                    let at = row_start + col;
                    let mut rest_at = |end| rest_at(end - col, col, Axis::Row);
                    slide(cells, at, cols.wrapping_neg(), &mut saving).is_some_and(&mut rest_at)
                        || slide(cells, at, cols, &mut saving).is_some_and(rest_at)
                }
            };
            if found {
                return Break(Some(moves));
            }
        }
    }
}

/// Where the slide from `at` ends, unless it cannot begin. Adds what packed lines would save.
#[inline(always)]
fn slide(cells: &[u8], at: usize, step: usize, saving: &mut usize) -> Option<usize> {
    let mut end = floor_after(cells, at, step)?;
    for _ in 0..SHORT_SLIDE {
        let Some(next) = floor_after(cells, end, step) else { return Some(end) };
        end = next;
    }
    let steps = long_slide(cells, end, step);
    *saving += SHORT_SLIDE + steps;
    Some(end.wrapping_add(steps.wrapping_mul(step)))
}

/// How many steps a slide takes.
#[cold]
fn long_slide(cells: &[u8], at: usize, step: usize) -> usize {
    let (before, after, cols) = (&cells[..at], &cells[at + 1..], (step as isize).unsigned_abs());
    // Four rows at a time need only one check of bounds.
    let are_open = |rows: &[u8], col: usize| (0..4).all(|row| rows[row * cols + col] != b'D');
    let mut steps = 4 * match step as isize {
        1 => return memchr(b'D', after).unwrap_or(after.len()),
        -1 => return at - memrchr(b'D', before).map_or(0, |wall| wall + 1),
        2.. => after.chunks_exact(4 * cols).take_while(|rows| are_open(rows, cols - 1)).count(),
        _ => before.rchunks_exact(4 * cols).take_while(|rows| are_open(rows, 0)).count(),
    };
    while floor_after(cells, at.wrapping_add(steps.wrapping_mul(step)), step).is_some() {
        steps += 1;
    }
    steps
}

#[inline(always)]
fn floor_after(cells: &[u8], at: usize, step: usize) -> Option<usize> {
    let next = at.wrapping_add(step);
    cells.get(next).is_some_and(|&cell| cell != b'D').then_some(next)
}
