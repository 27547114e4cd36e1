//! The grid, its size and its text forms.

mod direction;
mod layout;
mod size;

use std::fmt;
use std::ops::{Index, IndexMut, Range};

pub use direction::{Direction, Orientation};
pub use layout::{Header, Layout};
pub use size::{Bounds, MAX_CELLS, Size, side};

use crate::error::{Error, Result};

/// A rectangle of cells, each one ASCII character. Index it with `(row, col)`.
///
/// It displays as a size line and then the rows, which is what `gridfuzz solve` reads.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Grid {
    size: Size,
    cells: Vec<u8>,
}

impl Grid {
    /// A grid from its rows, which must be equally long and hold visible ASCII characters.
    pub fn from_rows<R: AsRef<[u8]>>(rows: &[R]) -> Result<Grid> {
        let cols = rows.first().map_or(0, |row| row.as_ref().len());
        let size = Size::checked(rows.len(), cols).map_err(Error::Input)?;
        let mut cells = Vec::new();
        for (number, row) in (1..).zip(rows.iter().map(R::as_ref)) {
            if row.len() != cols || !row.iter().all(u8::is_ascii_graphic) {
                return Err(Error::Input(format!(
                    "row {number} is not {cols} visible ASCII characters"
                )));
            }
            cells.extend_from_slice(row);
        }
        Ok(Grid { size, cells })
    }

    pub fn from_cells(size: Size, cells: Vec<u8>) -> Grid {
        debug_assert_eq!(cells.len(), size.cells());
        Grid { size, cells }
    }

    pub(crate) fn refill(&mut self, size: Size, cells: &[u8]) {
        self.size = size;
        cells.clone_into(&mut self.cells);
    }

    pub fn from_fn(rows: usize, cols: usize, mut cell: impl FnMut(usize, usize) -> u8) -> Grid {
        let mut cells = vec![b' '; rows * cols];
        for (row, line) in cells.chunks_mut(cols.max(1)).enumerate() {
            line.iter_mut().enumerate().for_each(|(col, place)| *place = cell(row, col));
        }
        Grid { size: Size { rows, cols }, cells }
    }

    pub fn filled(size: Size, cell: u8) -> Grid {
        Grid { size, cells: vec![cell; size.cells()] }
    }

    /// The number of rows, at least 1.
    #[inline]
    pub fn rows(&self) -> usize {
        self.size.rows
    }

    /// The number of columns, at least 1.
    #[inline]
    pub fn cols(&self) -> usize {
        self.size.cols
    }

    /// Every cell, row after row.
    #[inline]
    pub fn cells(&self) -> &[u8] {
        &self.cells
    }

    /// The cells of one row.
    #[inline]
    pub fn row(&self, row: usize) -> &[u8] {
        &self.cells[row * self.cols()..][..self.cols()]
    }

    pub fn size(&self) -> Size {
        self.size
    }

    pub fn cells_mut(&mut self) -> &mut [u8] {
        &mut self.cells
    }

    pub fn lines(&self) -> Vec<&[u8]> {
        self.cells.chunks(self.cols()).collect()
    }

    /// A copy of the cells with a `Vec` for each row.
    pub fn to_vecs(&self) -> Vec<Vec<u8>> {
        self.cells.chunks(self.cols()).map(<[u8]>::to_vec).collect()
    }

    pub fn strings(&self) -> Vec<String> {
        self.cells.chunks(self.cols()).map(|row| String::from_utf8_lossy(row).into()).collect()
    }

    /// The index of the first cell that holds `letter`.
    pub fn find(&self, letter: u8) -> Option<usize> {
        memchr::memchr(letter, &self.cells)
    }

    pub fn crop(&self, rows: Range<usize>, cols: Range<usize>) -> Grid {
        Grid::from_fn(rows.len(), cols.len(), |row, col| self[(rows.start + row, cols.start + col)])
    }

    /// Copies `other` in with its corner at `(top, left)`, as far as it fits.
    pub fn paste(&mut self, other: &Grid, (top, left): (usize, usize)) {
        let (cols, width) = (self.cols(), other.cols().min(self.cols() - left));
        for row in 0..other.rows().min(self.rows() - top) {
            self.cells[(top + row) * cols + left..][..width]
                .copy_from_slice(&other.row(row)[..width]);
        }
    }

    /// Sets the cells of a rectangle with its corner at `(top, left)`, as far as it fits.
    pub(crate) fn fill(&mut self, size: Size, (top, left): (usize, usize), cell: u8) {
        let (cols, width) = (self.cols(), size.cols.min(self.cols() - left));
        for row in top..self.rows().min(top + size.rows) {
            self.cells[row * cols + left..][..width].fill(cell);
        }
    }

    /// FNV-1a of the size and cells. It names stored cases, so it never changes.
    pub fn fingerprint(&self) -> u64 {
        let mut hasher = fnv::FnvHasher::default();
        for bytes in [&(self.cols() as u64).to_le_bytes()[..], &self.cells] {
            std::hash::Hasher::write(&mut hasher, bytes);
        }
        std::hash::Hasher::finish(&hasher)
    }
}

impl Index<(usize, usize)> for Grid {
    type Output = u8;

    #[inline]
    fn index(&self, (row, col): (usize, usize)) -> &u8 {
        &self.row(row)[col]
    }
}

impl IndexMut<(usize, usize)> for Grid {
    #[inline]
    fn index_mut(&mut self, (row, col): (usize, usize)) -> &mut u8 {
        &mut self.cells[row * self.size.cols..][..self.size.cols][col]
    }
}

impl fmt::Display for Grid {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&Layout::default().text(self))
    }
}

/// proptest and `cargo fuzz` print failing inputs with `Debug`, so it too is a readable grid.
impl fmt::Debug for Grid {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "\n{self}")
    }
}
