//! Shrinks all lines towards the bottom right at once, which closes the small cycles and leaves few
//! bends in the large ones.
//!
//! In one step, every cell with no edge to its left or above drops out. If it was a bend, the line
//! goes round the other side of the unit square instead. Whatever else stood there had no such edge
//! either, so it has dropped out too. If the line went round both sides, a cycle has closed.
//!
//! ```text
//! ┌───────┐        ·   ┌───┐        ·   ·   ╷
//! └───────┘        ╶───┴───┘        ·   ╶───┘
//! ```
//!
//! For this the planes are *woven*: of `n` words, word `i` holds the cells `i`, `i + n`, `i + 2n`
//! and so on. The neighbours of all its cells are then in one other word, with no shift.

use std::cell::Cell;
use std::hint::black_box;

use super::edges::Edges;
use crate::Grid;
use crate::bits::{SlidingPlane, WORD, transpose};

/// A step reads this many words before it writes them, so that they can go in one vector.
const BLOCK: usize = 4;

/// With fewer rows, a margin would be longer than its plane.
pub(super) const FEWEST_ROWS: usize = 2 * WORD;
const STEPS_PER_ROUND: usize = 8;
/// Keeps the folding cheap beside a walk, however slowly the bends go.
const MOST_ROUNDS: usize = 4;
/// The first round pays for one top left bend in this many cells, the second for two, and so on.
const CELLS_PER_BEND: usize = 48;
/// Bends that are still denser than this after a round are long stairs, which only move.
const CELLS_PER_STAIR: usize = 6;

/// Folds for as long as that pays, and returns the number of cycles that closed.
///
/// The edges then no longer follow the arrows, so the corners must not be recounted afterwards.
#[inline(always)]
pub(super) fn close_small_cycles(edges: &mut Edges, grid: &Grid) -> usize {
    let cells = grid.cells().len();
    let worthwhile = cells / CELLS_PER_BEND;
    if grid.rows() < FEWEST_ROWS
        || count_bends(edges.right.words(), edges.down.words()) <= worthwhile
    {
        return 0;
    }
    let (mut woven, mut cycles) = (Woven::new([&edges.right, &edges.down], grid.cols()), 0);
    for round in 1..=MOST_ROUNDS {
        for _ in 0..STEPS_PER_ROUND {
            cycles += woven.step();
        }
        let [right, down] = woven.planes.each_ref().map(|plane| &plane[2 * woven.cols..]);
        if !((round + 1) * worthwhile..cells / CELLS_PER_STAIR).contains(&count_bends(right, down))
        {
            break;
        }
    }
    woven.unweave([&mut edges.right, &mut edges.down]);
    cycles
}

#[inline(always)]
fn count_bends(right: &[u64], down: &[u64]) -> usize {
    let mut bends = 0;
    for (right, down) in right.iter().zip(down) {
        bends += (right & down).count_ones() as usize;
    }
    bends
}

/// The edges to the right and downwards, each after a margin that repeats its last words.
struct Woven {
    planes: [Vec<u64>; 2],
    cols: usize,
}

impl Woven {
    #[inline(always)]
    fn new(planes: [&SlidingPlane; 2], cols: usize) -> Self {
        let squares = planes[0].words().len().div_ceil(WORD);
        let mut woven = [(); 2].map(|()| vec![0; 2 * cols + squares * WORD]);
        for (woven, plane) in woven.iter_mut().zip(planes) {
            for (index, square) in woven[2 * cols..].as_chunks_mut().0.iter_mut().enumerate() {
                let words = plane.words()[index..].iter().step_by(squares);
                square.iter_mut().zip(words).for_each(|(copy, &word)| *copy = word);
                transpose(square);
            }
        }
        Self { planes: woven, cols }
    }

    /// Writes the edges back in reading order.
    #[inline(always)]
    fn unweave(mut self, planes: [&mut SlidingPlane; 2]) {
        for (woven, plane) in self.planes.iter_mut().zip(planes) {
            let squares = woven[2 * self.cols..].as_chunks_mut().0;
            let count = squares.len();
            for (index, square) in squares.iter_mut().enumerate() {
                transpose(square);
                let words = plane.words_mut()[index..].iter_mut().step_by(count);
                words.zip(square).for_each(|(word, copy)| *word = *copy);
            }
        }
    }

    /// Takes one step, and returns the number of cycles that closed.
    #[inline(always)]
    fn step(&mut self) -> usize {
        let (cols, margin) = (self.cols, 2 * self.cols);
        let [right, down] = &mut self.planes;
        repeat_in_margin(right, margin);
        repeat_in_margin(down, margin);
        let [right, down] =
            [right, down].map(|plane| Cell::from_mut(&mut plane[..]).as_slice_of_cells());
        // If the compiler sees that two reads overlap, it shuffles vectors, which is slower than reading.
        let one = black_box(1);
        let blocks = (right.len() - margin) / BLOCK;
        let behind = |distance: usize| {
            [right, down].map(|plane| &plane[margin - distance..].as_chunks::<BLOCK>().0[..blocks])
        };
        let (here, west, north) = (behind(0), behind(one), behind(cols));
        let (far_west, far_north) = (behind(2 * one)[0], behind(2 * cols)[1]);
        let (north_west, north_east) = (behind(cols + one), behind(cols - one)[1]);
        let mut cycles = [0; BLOCK];
        // From the end, since a cell looks only at those before it.
        for block in (0..blocks).rev() {
            let mut stepped = [[0; BLOCK]; 2];
            for at in 0..BLOCK {
                let word = |plane: &[[Cell<u64>; BLOCK]]| plane[block][at].get();
                let stays = word(west[0]) | word(north[1]);
                let west_bend =
                    word(west[0]) & word(west[1]) & !(word(far_west) | word(north_west[1]));
                let north_bend =
                    word(north[0]) & word(north[1]) & !(word(north_west[0]) | word(far_north));
                stepped[0][at] = (word(here[0]) & stays) | north_bend;
                stepped[1][at] = (word(here[1]) & stays) | west_bend;
                cycles[at] +=
                    u64::from((north_bend & word(here[0]) & word(north_east)).count_ones());
            }
            for (plane, stepped) in here.iter().zip(stepped) {
                plane[block].iter().zip(stepped).for_each(|(word, new)| word.set(new));
            }
        }
        cycles.iter().sum::<u64>() as usize
    }
}

/// The cells just before a bit's first are the last ones of the bit below it.
#[inline(always)]
fn repeat_in_margin(plane: &mut [u64], margin: usize) {
    let (margin, words) = plane.split_at_mut(margin);
    let last = &words[words.len() - margin.len()..];
    margin.iter_mut().zip(last).for_each(|(copy, word)| *copy = word << 1);
}
