//! Grids, and places in them.

use std::ops::RangeInclusive;

use gridfuzz_input::Bounds;
use gridfuzz_input::typed::{Cells, GridShape, Node, Scalar, Shape};

use super::{Inputs, Matrix, Values};
use crate::puzzle::Source;
use crate::{Grid, Rules};

const USUAL_SIZES: Bounds = Bounds { rows: 1..=100, cols: 1..=100 };

fn cells_of(node: &Node) -> &Cells {
    let Node::Grid(cells) = node else { unreachable!("a node has its shape") };
    cells
}

/// See [`chars`].
#[derive(Clone)]
pub struct Chars(Rules);

/// A [`Grid`] whose cells are the characters of `alphabet`, with 1 to 100 rows and columns. Put the
/// plainest first, since inputs are shrunk towards it. For a grid that may be empty, use [`grid`].
pub fn chars(alphabet: &str) -> Chars {
    Chars(Rules::new(alphabet.as_bytes(), USUAL_SIZES))
}

impl Chars {
    /// Sets how many rows it may have.
    #[must_use]
    pub fn rows(mut self, rows: RangeInclusive<usize>) -> Chars {
        self.0.limits.rows = rows;
        self
    }

    /// Sets how many columns it may have.
    #[must_use]
    pub fn cols(mut self, cols: RangeInclusive<usize>) -> Chars {
        self.0.limits.cols = cols;
        self
    }

    /// Has it hold one letter of the alphabet exactly `times` times.
    #[must_use]
    pub fn exactly(self, letter: u8, times: usize) -> Chars {
        Chars(self.0.with_exactly(letter, times))
    }
}

impl Inputs for Chars {
    type Value = Grid;

    fn shape(&self) -> Shape {
        let cell =
            Scalar::Listed(self.0.alphabet().iter().map(|&it| char::from(it).into()).collect());
        Shape::Grid(GridShape {
            cell,
            sizes: self.0.limits.clone(),
            is_same_size: false,
            rules: Some(self.0.clone()),
        })
    }

    fn decode(&self, node: &Node) -> Grid {
        let cells = cells_of(node);
        Grid::from_cells(cells.size, cells.decoded(|code| self.0.alphabet()[code as usize]))
    }

    fn encode(&self, grid: &Grid) -> Option<Node> {
        let code = |&cell: &u8| memchr::memchr(cell, self.0.alphabet()).map(|code| code as u128);
        let codes: Vec<u128> = grid.cells().iter().map(code).collect::<Option<_>>()?;
        Some(Node::Grid(Cells::new(grid.size(), 1, codes.into_iter()).into()))
    }

    fn into_source(self) -> Source<Grid> {
        Source::grids(self.0)
    }
}

/// See [`grid`].
#[derive(Clone)]
pub struct GridOf<V> {
    cells: V,
    sizes: Bounds,
    is_same_size: bool,
}

/// A [`Matrix`] of these values, with 1 to 100 rows and columns.
pub fn grid<V: Values>(cells: V) -> GridOf<V> {
    GridOf { cells, sizes: USUAL_SIZES, is_same_size: false }
}

impl<V> GridOf<V> {
    /// Sets how many rows it may have. The range may start at 0.
    #[must_use]
    pub fn rows(mut self, rows: RangeInclusive<usize>) -> Self {
        self.sizes.rows = rows;
        self
    }

    /// Sets how many columns it may have. The range may start at 0.
    #[must_use]
    pub fn cols(mut self, cols: RangeInclusive<usize>) -> Self {
        self.sizes.cols = cols;
        self
    }

    /// Gives a further grid the size of the first, as for a mask or a second layer.
    #[must_use]
    pub fn same_size(self) -> Self {
        GridOf { is_same_size: true, ..self }
    }
}

impl<V: Values> Inputs for GridOf<V> {
    type Value = Matrix<V::Value>;

    fn shape(&self) -> Shape {
        let (cell, sizes) = (self.cells.scalar(), self.sizes.clone());
        Shape::Grid(GridShape { cell, sizes, is_same_size: self.is_same_size, rules: None })
    }

    fn decode(&self, node: &Node) -> Self::Value {
        let cells = cells_of(node);
        Matrix { size: cells.size, cells: cells.decoded(|code| self.cells.value(code)) }
    }

    fn encode(&self, matrix: &Self::Value) -> Option<Node> {
        let scalar = self.cells.scalar();
        let codes: Vec<u128> =
            matrix.cells.iter().map(|it| self.cells.code(&scalar, it)).collect::<Option<_>>()?;
        Some(Node::Grid(Cells::new(matrix.size, scalar.width(), codes.into_iter()).into()))
    }
}

/// See [`cell`].
#[derive(Clone, Copy)]
pub struct Place;

/// The `(row, col)` of a cell in the input's first grid. It moves with that cell as the grid shrinks.
pub fn cell() -> Place {
    Place
}

impl Inputs for Place {
    type Value = (usize, usize);

    fn shape(&self) -> Shape {
        Shape::Place
    }

    fn decode(&self, node: &Node) -> (usize, usize) {
        let Node::Place(row, col) = *node else { unreachable!("a node has its shape") };
        (row, col)
    }

    fn encode(&self, &(row, col): &(usize, usize)) -> Option<Node> {
        Some(Node::Place(row, col))
    }
}
