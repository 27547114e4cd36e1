//! The floor as bits: every row, and every column.
//!
//! Each cell thus has two *spots*, one in its row and one in its column, and every run of floor is a
//! run of bits.

use std::hint::select_unpredictable;

use super::stops::Axis;
use crate::Grid;
use crate::bits::{BitSet, Lanes, WORD, transpose};

/// The spots of the floor whose runs are yet to be taken.
pub(super) trait Lines {
    /// A cell's spot in its row or in its column.
    fn spot(&self, row: usize, col: usize, axis: Axis) -> usize;

    /// The row and the column of a spot.
    fn cell(&self, spot: usize) -> (usize, usize);

    fn contains(&self, spot: usize) -> bool;

    /// Adds 64 spots of one line.
    fn insert_word(&mut self, from: usize, word: u64);

    /// Removes the run through `spot`, if it is still there, and returns its ends' crossing spots.
    fn take_run(&mut self, spot: usize) -> Option<[usize; 2]>;
}

/// Adds the spots of all cells that are not obstacles.
#[inline(always)]
pub(super) fn pack_floor(lanes: impl Lanes, floor: &mut impl Lines, grid: &Grid) {
    let (cells, rows, cols) = (grid.cells(), grid.rows(), grid.cols());
    for top in (0..rows.div_ceil(WORD)).map(|band| band * WORD) {
        for left in (0..cols.div_ceil(WORD)).map(|band| band * WORD) {
            let on_board = u64::MAX >> (left + WORD).saturating_sub(cols);
            let mut square = [0; WORD];
            for (row, word) in (top..rows).zip(&mut square) {
                *word = !lanes.matches(cells, row * cols + left, b'D') & on_board;
                floor.insert_word(floor.spot(row, left, Axis::Row), *word);
            }
            transpose(&mut square);
            for (col, &word) in (left..cols).zip(&square) {
                floor.insert_word(floor.spot(top, col, Axis::Column), word);
            }
        }
    }
}

/// A spot is two bytes, its line and its place in that line, so swapping them gives the cell's other
/// spot. A slide then needs no division or check of bounds.
pub(super) struct ShortLines(BitSet<[u64; (1 << u16::BITS) / WORD]>);

impl ShortLines {
    /// The longest side that fits.
    pub(super) const SIDE: usize = 2 * WORD - 2;
    /// The rows and the columns share the values of a byte, with a clear bit round each line.
    const FIRST_ROW: usize = 1;
    const FIRST_COLUMN: usize = 2 * WORD + 1;
    pub(super) const EMPTY: Self = Self(BitSet([0; _]));
}

impl Lines for ShortLines {
    #[inline(always)]
    fn spot(&self, row: usize, col: usize, axis: Axis) -> usize {
        let (row, col) = (Self::FIRST_ROW + row, Self::FIRST_COLUMN + col);
        match axis {
            Axis::Row => (row << u8::BITS) + col,
            Axis::Column => (col << u8::BITS) + row,
        }
    }

    #[inline(always)]
    fn cell(&self, spot: usize) -> (usize, usize) {
        let [place, line] = (spot as u16).to_le_bytes().map(usize::from);
        (line.min(place) - Self::FIRST_ROW, line.max(place) - Self::FIRST_COLUMN)
    }

    #[inline(always)]
    fn contains(&self, spot: usize) -> bool {
        self.0.contains(usize::from(spot as u16))
    }

    #[inline(always)]
    fn insert_word(&mut self, from: usize, word: u64) {
        self.0.insert_word(from, word);
    }

    #[inline(always)]
    fn take_run(&mut self, spot: usize) -> Option<[usize; 2]> {
        let ends = self.0.take_run(usize::from(spot as u16))?;
        Some(ends.map(|end| usize::from((end as u16).swap_bytes())))
    }
}

/// Lines of any length, with one clear bit before each to stop the slides.
pub(super) struct LongLines {
    floor: BitSet,
    row_stride: usize,
    column_stride: usize,
    first_column: usize,
}

impl LongLines {
    const FIRST_ROW: usize = 1;

    pub(super) fn empty(grid: &Grid) -> Self {
        let (row_stride, column_stride) = (grid.cols() + 1, grid.rows() + 1);
        let first_column = Self::FIRST_ROW + grid.rows() * row_stride;
        let floor = BitSet::new(first_column + grid.cols() * column_stride);
        Self { floor, row_stride, column_stride, first_column }
    }
}

impl Lines for LongLines {
    #[inline(always)]
    fn spot(&self, row: usize, col: usize, axis: Axis) -> usize {
        match axis {
            Axis::Row => Self::FIRST_ROW + row * self.row_stride + col,
            Axis::Column => self.first_column + col * self.column_stride + row,
        }
    }

    #[inline(always)]
    fn cell(&self, spot: usize) -> (usize, usize) {
        match spot.checked_sub(self.first_column) {
            Some(at) => (at % self.column_stride, at / self.column_stride),
            None => {
                let at = spot - Self::FIRST_ROW;
                (at / self.row_stride, at % self.row_stride)
            }
        }
    }

    #[inline(always)]
    fn contains(&self, spot: usize) -> bool {
        self.floor.contains(spot)
    }

    #[inline(always)]
    fn insert_word(&mut self, from: usize, word: u64) {
        self.floor.insert_word(from, word);
    }

    #[inline(always)]
    fn take_run(&mut self, spot: usize) -> Option<[usize; 2]> {
        let ends = self.floor.take_run(spot)?;
        let rows = (Self::FIRST_ROW, self.row_stride);
        let columns = (self.first_column, self.column_stride);
        let ((first, stride), (crossing_first, crossing_stride)) =
            select_unpredictable(spot >= self.first_column, (columns, rows), (rows, columns));
        let line = ((spot - first) as u32 / stride as u32) as usize;
        let line_start = first + line * stride;
        Some(ends.map(|end| crossing_first + (end - line_start) * crossing_stride + line))
    }
}
