//! Counts cycles in reading order with a union-find, skipping every straight stretch.
//!
//! A group number travels along each line for free. Only the cells where a line begins, bends or
//! branches are looked at, and a cycle closes where the left and the upper line are of one group.
//!
//! ```text
//! 1───────1        a new group, and a bend that hands it down
//! │   2───1        another, which joins the first
//! 1───1            both lines are in group 1 already: a cycle
//! ```

use std::hint::select_unpredictable;

use super::edges::Edges;
use crate::bits::{WORD, ones};
use crate::grid::Grid;

/// Walking is faster where more than one cell in this many is a junction.
const CELLS_PER_JUNCTION: usize = 4;
/// A group number for each column is too much memory for maps that are flatter and wider than this.
const FEWEST_ROWS: usize = 32;
const MOST_COLS: usize = 1 << 20;

/// The number of cycles, unless the map is one that a sweep does not suit.
#[inline(always)]
pub(super) fn count_cycles(edges: &mut Edges, grid: &Grid) -> Option<usize> {
    let cols = grid.cols();
    if grid.rows() < FEWEST_ROWS && cols > MOST_COLS {
        return None;
    }
    edges.mark(|left, right, up, down| {
        ((left | right) & (up | down)) | ((right | down) & !(left | up))
    });
    let mut junctions = 0;
    for word in edges.scratch.words() {
        junctions += word.count_ones() as usize;
    }
    if junctions > grid.cells().len() / CELLS_PER_JUNCTION {
        return None;
    }

    let mut groups = Groups { parents: Vec::with_capacity(junctions) };
    let mut column_groups = vec![0; cols];
    let (mut row_group, mut cycles) = (0, 0);
    let incoming = edges.right.behind(1).zip(edges.down.behind(cols));
    for (index, (&junctions, (left, up))) in edges.scratch.words().iter().zip(incoming).enumerate()
    {
        for bit in ones(junctions) {
            let col = (index * WORD + bit) as u32 % cols as u32;
            let column_group = &mut column_groups[col as usize];
            let (from_left, from_above) = ((left >> bit) & 1 == 1, (up >> bit) & 1 == 1);
            if from_left != from_above {
                row_group = select_unpredictable(from_left, row_group, *column_group);
            } else if from_left {
                let (first, second) = (groups.root(row_group), groups.root(*column_group));
                cycles += usize::from(first == second);
                row_group = groups.unite(first, second);
            } else {
                row_group = groups.add();
            }
            *column_group = row_group;
        }
    }
    Some(cycles)
}

/// A union-find with path halving, in which the older root stays.
struct Groups {
    parents: Vec<u32>,
}

impl Groups {
    #[inline(always)]
    fn add(&mut self) -> u32 {
        let group = self.parents.len() as u32;
        self.parents.push(group);
        group
    }

    #[inline(always)]
    fn root(&mut self, mut group: u32) -> u32 {
        loop {
            let parent = self.parents[group as usize];
            let grandparent = self.parents[parent as usize];
            if parent == grandparent {
                return parent;
            }
            self.parents[group as usize] = grandparent;
            group = grandparent;
        }
    }

    #[inline(always)]
    fn unite(&mut self, first_root: u32, second_root: u32) -> u32 {
        let older = first_root.min(second_root);
        self.parents[first_root.max(second_root) as usize] = older;
        older
    }
}
