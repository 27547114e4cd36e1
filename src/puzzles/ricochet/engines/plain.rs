//! What a careful contestant writes, and the yardstick of the benchmark.
//!
//! A breadth-first search over the cells where the robot can rest, sliding all four ways from each,
//! one cell at a time.
//!
//! ```text
//! . . . D        1 . 2 D
//! R . . .        0 . . 1        the fewest moves to each stop
//! D . . G        D . . 2
//! ```

use std::collections::VecDeque;

use crate::grid::Grid;

pub(super) fn solve(grid: &Grid) -> Option<usize> {
    let (cells, rows, cols) = (grid.cells(), grid.rows(), grid.cols());
    let start = cells.iter().position(|&cell| cell == b'R')?;
    let mut reached = vec![false; cells.len()];
    reached[start] = true;
    let mut queue = VecDeque::with_capacity(64);
    queue.push_back(((start / cols) as u32, (start % cols) as u32, 0_u32));

    while let Some((row, col, moves)) = queue.pop_front() {
        let (row, col) = (row as usize, col as usize);
        if cells[row * cols + col] == b'G' {
            return Some(moves as usize);
        }
        let is_floor = |row: usize, col: usize| cells[row * cols + col] != b'D';
        let (mut top, mut bottom, mut left, mut right) = (row, row, col, col);
        while top > 0 && is_floor(top - 1, col) {
            top -= 1;
        }
        while right + 1 < cols && is_floor(row, right + 1) {
            right += 1;
        }
        while bottom + 1 < rows && is_floor(bottom + 1, col) {
            bottom += 1;
        }
        while left > 0 && is_floor(row, left - 1) {
            left -= 1;
        }
        for (row, col) in [(top, col), (row, right), (bottom, col), (row, left)] {
            if !reached[row * cols + col] {
                reached[row * cols + col] = true;
                queue.push_back((row as u32, col as u32, moves + 1));
            }
        }
    }
    None
}
