//! Shapes as flows: each cell leads to a neighbour, or is an end. One flow can be painted as
//! arrows, as the turns that steer a beam along it, or as passages between walls.

mod curves;
mod trees;

pub use curves::{hilbert, rings, snake, spiral};
pub use trees::{comb, maze, tour, tree};

use super::Sketch;
use crate::{Direction, Grid, Size};

/// `(row, col)`.
pub type Cell = (usize, usize);

pub type Shape = fn(&mut Sketch) -> Flow;

pub struct Flow {
    pub size: Size,
    leads: Vec<Option<Direction>>,
}

impl Flow {
    fn empty(size: Size) -> Flow {
        Flow { size, leads: vec![None; size.cells()] }
    }

    pub fn lead(&self, (row, col): Cell) -> Option<Direction> {
        self.leads[row * self.size.cols + col]
    }

    fn set(&mut self, (row, col): Cell, lead: Direction) {
        self.leads[row * self.size.cols + col] = Some(lead);
    }

    /// The way to a neighbour that leads to this cell.
    pub fn source(&self, cell: Cell) -> Option<Direction> {
        Direction::ALL.into_iter().find(|way| {
            way.step(cell, self.size).is_some_and(|other| self.lead(other) == Some(way.opposite()))
        })
    }
}

/// Paints a shape as passages one cell wide.
pub fn carve(sketch: &mut Sketch, shape: Shape, floor: u8, wall: u8) -> Grid {
    let size = sketch.size;
    let flow = sketch.part(Size::new(size.rows.div_ceil(2), size.cols.div_ceil(2)), shape);
    let mut grid = Grid::filled(size, wall);
    let (cells, cols) = (grid.cells_mut(), size.cols as isize);
    for (row, leads) in flow.leads.chunks(flow.size.cols).enumerate() {
        for (col, lead) in leads.iter().enumerate() {
            // A room with no lead is its own door. A branch here would be mispredicted in a maze.
            let door = [-cols, 1, cols, -1, 0][lead.map_or(4, |way| way as usize)];
            let room = 2 * (row * size.cols + col);
            (cells[room], cells[room.wrapping_add_signed(door)]) = (floor, floor);
        }
    }
    grid
}
