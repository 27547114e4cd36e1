//! The simple engine: one visited bit a cell.
//!
//! Arrows that face each other are counted first. Any other cycle bends at its first cell, so walks
//! start only from such bends, and stop at the first visited cell. One bit cannot say who visited
//! it, so a walk has found a new cycle if that cell lies on its trail. The start of the trail is
//! remembered as a list, and the rest is what has been visited since a copy of the bits was taken.
//!
//! ```text
//! R R D      a → b → c → f → e → b      b is on the trail: a cycle
//! U U L      b                          b is visited already
//! ```

use super::walk::follow;
use crate::Grid;
use crate::bits::{BitSet, Lanes, Portable, WORD, ones};

/// The list has room for this part of the cells, so no more walks than this need a copy of the bits.
const MOST_COPIES: usize = 32;
const LEAST_ROOM: usize = 64;

pub(super) fn solve(grid: &Grid) -> usize {
    let (cells, cols) = (grid.cells(), grid.cols());
    let follow = |at| follow(cells, cols, at);
    let mut visited = BitSet::new(cells.len());
    let (mut trail, mut cycles) = (vec![0_u32; LEAST_ROOM + cells.len() / MOST_COPIES], 0);
    for base in (0..cells.len()).step_by(WORD) {
        let arrows = |distance: usize, arrow: u8| Portable.matches(cells, base + distance, arrow);
        let (right, down) = (arrows(0, b'R'), arrows(0, b'D'));
        let (from_right, from_below) = (arrows(1, b'L'), arrows(cols, b'U'));
        cycles += ((right & from_right) | (down & from_below)).count_ones() as usize;
        for start in ones((right & from_below) | (down & from_right)).map(|bit| base + bit) {
            let (mut end, mut steps) = (start, 0);
            while steps < trail.len() && visited.insert(end) {
                trail[steps] = end as u32;
                end = follow(end);
                steps += 1;
            }
            // Any cycle but a facing pair has four cells or more.
            if steps < 4 {
                continue;
            }
            let mut is_late = false;
            if steps == trail.len() {
                let copy = visited.clone();
                while visited.insert(end) {
                    end = follow(end);
                }
                is_late = !copy.contains(end);
            }
            if follow(follow(end)) != end {
                cycles += usize::from(is_late || trail[..steps].contains(&(end as u32)));
            }
        }
    }
    cycles
}
