//! Flows that span the grid as one tree, and the loop that runs round such a tree.

use super::{Cell, Flow, snake};
use crate::Direction::{self, *};
use crate::Size;
use crate::generate::{Choices, Sketch};

/// Every column drains into the top row, which runs one way.
pub fn comb(sketch: &mut Sketch) -> Flow {
    let size = sketch.size;
    let mut flow = Flow { size, leads: vec![Some(Up); size.cells()] };
    let spine = if sketch.reversed { Left } else { Right };
    for col in 0..size.cols {
        flow.leads[col] = spine.step((0, col), size).map(|_| spine);
    }
    flow
}

/// A random spanning tree of long winding branches.
pub fn maze(sketch: &mut Sketch) -> Flow {
    grow(sketch, |_, tips| tips - 1)
}

/// A random spanning tree of short bushy branches.
pub fn tree(sketch: &mut Sketch) -> Flow {
    grow(sketch, Choices::below)
}

/// `next_tip` picks which of the cells that can still grow does so.
fn grow(sketch: &mut Sketch, next_tip: impl Fn(&mut Choices, usize) -> usize) -> Flow {
    // A margin of cells that count as grown spares the tests of bounds.
    let (size, width) = (sketch.size, sketch.size.cols + 1);
    let mut leads = vec![Some(Up); (size.rows + 2) * width];
    let inside = |row: usize| (row + 1) * width..(row + 1) * width + size.cols;
    (0..size.rows).for_each(|row| leads[inside(row)].fill(None));
    let root = if sketch.reversed { inside(0).start } else { inside(size.rows - 1).end - 1 };
    leads[root] = Some(Up);
    let (mut tips, mut choices) = (Vec::with_capacity(size.cells()), sketch.choices.clone());
    tips.push(root as u32);
    while !tips.is_empty() {
        let nth = next_tip(&mut choices, tips.len());
        let tip = tips[nth] as usize;
        let neighbours = [tip - width, tip + 1, tip + width, tip - 1];
        let (mut open, mut found) = ([Up; 4], 0);
        for (way, cell) in Direction::ALL.into_iter().zip(neighbours) {
            open[found % 4] = way;
            found += usize::from(leads[cell].is_none());
        }
        if found == 0 {
            tips.swap_remove(nth);
            continue;
        }
        let way = choices.pick(&open[..found]);
        leads[neighbours[way as usize]] = Some(way.opposite());
        tips.push(neighbours[way as usize] as u32);
    }
    (leads[root], sketch.choices) = (None, choices);
    (0..size.rows).for_each(|row| leads.copy_within(inside(row), row * size.cols));
    leads.truncate(size.cells());
    Flow { size, leads }
}

/// One random closed loop through every cell. An odd last row or column drains into it.
pub fn tour(sketch: &mut Sketch) -> Flow {
    let size = sketch.size;
    let blocks = Size::new(size.rows / 2, size.cols / 2);
    if blocks.cells() == 0 {
        return snake(sketch);
    }
    let tree = sketch.part(blocks, maze);
    let joined = |block: Cell, way: Direction| {
        let leads_here = |other| tree.lead(other) == Some(way.opposite());
        tree.lead(block) == Some(way) || way.step(block, blocks).is_some_and(leads_here)
    };
    let mut flow = Flow::empty(size);
    for row in 0..size.rows {
        for col in 0..size.cols {
            // Each 2×2 block is a small loop that opens wherever the tree joins two blocks.
            let clockwise = [[Right, Down], [Up, Left]][row % 2][col % 2];
            let (around, out) = match sketch.reversed {
                false => (clockwise, clockwise.clockwise(3)),
                true => (clockwise.clockwise(1), clockwise.clockwise(2)),
            };
            let lead = match (row / 2, col / 2) {
                (block_row, _) if block_row == blocks.rows => Up,
                (_, block_col) if block_col == blocks.cols => Left,
                block if joined(block, out) => out,
                _ => around,
            };
            flow.set((row, col), lead);
        }
    }
    flow
}
