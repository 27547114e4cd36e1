//! What a careful contestant writes, and the yardstick of the benchmark.
//!
//! Each cell has a byte with a flag for every heading. A beam starts from each state not yet
//! flagged, and is followed until it is back.
//!
//! ```text
//!        0             L takes one from the heading,
//!     3  +  1          R adds one,
//!        2             both modulo four
//! ```

use crate::grid::Grid;

pub(super) fn solve(grid: &Grid) -> Vec<u32> {
    let (cells, rows, cols) = (grid.cells(), grid.rows(), grid.cols());
    let mut quarter_turns = [0_u8; 256];
    quarter_turns[usize::from(b'L')] = 3;
    quarter_turns[usize::from(b'R')] = 1;

    let mut flags = vec![0_u8; cells.len()];
    let mut lengths = Vec::new();
    for start in 0..cells.len() {
        for mut heading in 0..4 {
            if flags[start] & (1 << heading) != 0 {
                continue;
            }
            let (mut row, mut col) = (start / cols, start % cols);
            let (mut at, mut length) = (start, 0);
            while flags[at] & (1 << heading) == 0 {
                flags[at] |= 1 << heading;
                heading = (heading + quarter_turns[usize::from(cells[at])]) % 4;
                match heading {
                    0 => row = row.checked_sub(1).unwrap_or(rows - 1),
                    1 => col = if col == cols - 1 { 0 } else { col + 1 },
                    2 => row = if row == rows - 1 { 0 } else { row + 1 },
                    _ => col = col.checked_sub(1).unwrap_or(cols - 1),
                }
                at = row * cols + col;
                length += 1;
            }
            lengths.push(length);
        }
    }
    lengths.sort_unstable();
    lengths
}
