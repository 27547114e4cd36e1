//! The four directions, and the eight ways to lay a grid down.

use super::{Grid, Size};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    Up,
    Right,
    Down,
    Left,
}
use Direction::*;

impl Direction {
    pub const ALL: [Direction; 4] = [Up, Right, Down, Left];

    pub fn clockwise(self, quarter_turns: usize) -> Direction {
        Direction::ALL[(self as usize + quarter_turns) % 4]
    }

    pub fn opposite(self) -> Direction {
        self.clockwise(2)
    }

    /// The next cell this way, unless it is off the grid.
    #[inline]
    pub fn step(self, (row, col): (usize, usize), size: Size) -> Option<(usize, usize)> {
        let (down, right) = [(-1, 0), (0, 1), (1, 0), (0, -1)][self as usize];
        let (row, col) = (row.wrapping_add_signed(down), col.wrapping_add_signed(right));
        (row < size.rows && col < size.cols).then_some((row, col))
    }
}

/// Bit 0 mirrors left and right, bit 1 top and bottom, and then bit 2 transposes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Orientation(u8);

impl Orientation {
    pub const TRANSPOSED: Orientation = Orientation(4);

    pub fn nth(number: u64) -> Orientation {
        Orientation((number % 8) as u8)
    }

    fn mirrors(self) -> bool {
        self.0 & 1 != 0
    }

    fn flips(self) -> bool {
        self.0 & 2 != 0
    }

    pub fn transposes(self) -> bool {
        self.0 & 4 != 0
    }

    pub fn move_cells(self, mut grid: Grid) -> Grid {
        let cols = grid.cols();
        // Reversing all the cells flips and mirrors at once.
        if self.flips() {
            grid.cells_mut().reverse();
        }
        if self.mirrors() != self.flips() {
            grid.cells_mut().chunks_mut(cols).for_each(<[u8]>::reverse);
        }
        if self.transposes() { transposed(&grid) } else { grid }
    }

    pub fn turn(self, direction: Direction) -> Direction {
        let reversed =
            if matches!(direction, Left | Right) { self.mirrors() } else { self.flips() };
        let direction = if reversed { direction.opposite() } else { direction };
        if self.transposes() { [Left, Down, Right, Up][direction as usize] } else { direction }
    }
}

/// Half of all recipes end in this, so it moves eight by eight cells at a time where it can.
fn transposed(grid: &Grid) -> Grid {
    let (Size { rows, cols }, from) = (grid.size(), grid.cells());
    if rows < 8 || cols < 8 {
        return Grid::from_fn(cols, rows, |row, col| from[col * cols + row]);
    }
    // The last block of a side overlaps the one before it.
    let starts = |side: usize| (0..side).step_by(8).map(move |start| start.min(side - 8));
    let mut to = vec![b' '; from.len()];
    for top in starts(rows) {
        for left in starts(cols) {
            let mut words: [u64; 8] = std::array::from_fn(|nth| {
                u64::from_le_bytes(
                    *from[(top + nth) * cols + left..].first_chunk().expect("a block"),
                )
            });
            // Swaps the two off-diagonal quarters of each square of 8, then of 4, then of 2 cells.
            for (half, mask) in [(4, 0xffff_ffff), (2, 0xffff_0000_ffff), (1, 0xff_00ff_00ff_00ff)]
            {
                for upper in (0..8).filter(|nth| nth & half == 0) {
                    let swapped = (words[upper] >> (8 * half) ^ words[upper + half]) & mask;
                    words[upper] ^= swapped << (8 * half);
                    words[upper + half] ^= swapped;
                }
            }
            for (nth, word) in words.iter().enumerate() {
                to[(left + nth) * rows + top..][..8].copy_from_slice(&word.to_le_bytes());
            }
        }
    }
    Grid::from_cells(grid.size().transposed(), to)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn transposing_moves_every_cell_whatever_the_blocks_leave_over() {
        for (rows, cols) in (1..20).flat_map(|rows| (1..20).map(move |cols| (rows, cols))) {
            let grid = Grid::from_fn(rows, cols, |row, col| (row * cols + col) as u8);
            let expected = Grid::from_fn(cols, rows, |row, col| grid[(col, row)]);
            assert!(transposed(&grid).cells() == expected.cells(), "{rows}x{cols}");
        }
    }
}
