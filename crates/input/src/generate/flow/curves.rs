//! Flows that follow one continuous curve.

use super::{Cell, Flow};
use crate::Direction::*;
use crate::generate::Sketch;

struct Pen {
    flow: Flow,
    at: Option<Cell>,
    reversed: bool,
}

impl Pen {
    fn new(sketch: &Sketch) -> Pen {
        Pen { flow: Flow::empty(sketch.size), at: None, reversed: sketch.reversed }
    }

    /// Extends the curve to a cell. If that is not a neighbour, the last cell becomes an end.
    #[inline(always)]
    fn visit(&mut self, cell: Cell) {
        let Some(last) = self.at.replace(cell) else { return };
        let (from, to) = if self.reversed { (cell, last) } else { (last, cell) };
        match (to.0 as isize - from.0 as isize, to.1 as isize - from.1 as isize) {
            (-1, 0) => self.flow.set(from, Up),
            (0, 1) => self.flow.set(from, Right),
            (1, 0) => self.flow.set(from, Down),
            (0, -1) => self.flow.set(from, Left),
            _ => {}
        }
    }

    /// Goes once round the rectangle that lies `depth` cells in from the border.
    fn lap(&mut self, depth: usize) {
        let (bottom, right) = (self.flow.size.rows - 1 - depth, self.flow.size.cols - 1 - depth);
        (depth..=right).for_each(|col| self.visit((depth, col)));
        (depth + 1..=bottom).for_each(|row| self.visit((row, right)));
        if bottom > depth && right > depth {
            (depth..right).rev().for_each(|col| self.visit((bottom, col)));
            (depth + 1..bottom).rev().for_each(|row| self.visit((row, depth)));
        }
    }

    fn laps(&self) -> usize {
        self.flow.size.rows.min(self.flow.size.cols).div_ceil(2)
    }
}

/// Along each row and back along the next.
pub fn snake(sketch: &mut Sketch) -> Flow {
    let (mut pen, cols) = (Pen::new(sketch), sketch.size.cols);
    for row in 0..sketch.size.rows {
        (0..cols).for_each(|nth| pen.visit((row, if row % 2 == 0 { nth } else { cols - 1 - nth })));
    }
    pen.flow
}

pub fn spiral(sketch: &mut Sketch) -> Flow {
    let mut pen = Pen::new(sketch);
    (0..pen.laps()).for_each(|depth| pen.lap(depth));
    pen.flow
}

/// Closed loops, one inside the other.
pub fn rings(sketch: &mut Sketch) -> Flow {
    let mut pen = Pen::new(sketch);
    for depth in 0..pen.laps() {
        pen.lap(depth);
        pen.visit((depth, depth));
        pen.at = None;
    }
    pen.flow
}

/// A rectangle that the curve enters at `corner` and leaves at the far end of its length.
#[derive(Clone, Copy)]
struct Block {
    corner: (isize, isize),
    along: (isize, isize),
    across: (isize, isize),
    length: isize,
    width: isize,
}

impl Block {
    fn cell(&self, along: isize, across: isize) -> (isize, isize) {
        (
            self.corner.0 + along * self.along.0 + across * self.across.0,
            self.corner.1 + along * self.along.1 + across * self.across.1,
        )
    }
}

/// Hilbert's curve, stretched to any rectangle. Odd sides can force a break in it.
pub fn hilbert(sketch: &mut Sketch) -> Flow {
    let mut pen = Pen::new(sketch);
    let (length, width) = (sketch.size.cols as isize, sketch.size.rows as isize);
    let mut blocks = vec![Block { corner: (0, 0), along: (0, 1), across: (1, 0), length, width }];
    // A part with an even side can be crossed without a diagonal step.
    let even_half = |side: isize| side / 2 + isize::from(side / 2 % 2 == 1 && side > 2);
    while let Some(block) = blocks.pop() {
        let Block { along, across, length, width, .. } = block;
        if length == 1 || width == 1 {
            for nth in 0..length * width {
                let (row, col) = if width == 1 { block.cell(nth, 0) } else { block.cell(0, nth) };
                pen.visit((row as usize, col as usize));
            }
        } else if 2 * length > 3 * width {
            let half = even_half(length);
            blocks.push(Block { corner: block.cell(half, 0), length: length - half, ..block });
            blocks.push(Block { length: half, ..block });
        } else {
            let (half, rise) = (length / 2, even_half(width));
            blocks.push(Block {
                corner: block.cell(length - 1, rise - 1),
                along: (-across.0, -across.1),
                across: (-along.0, -along.1),
                length: rise,
                width: length - half,
            });
            blocks.push(Block { corner: block.cell(0, rise), width: width - rise, ..block });
            blocks.push(Block { along: across, across: along, length: rise, width: half, ..block });
        }
    }
    pen.flow
}
