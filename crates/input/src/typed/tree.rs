//! A typed input together with its shape, as [`Input`](crate::Input) holds it.

use std::hash::Hasher;
use std::sync::Arc;

use super::node::Path;
use super::{Cells, GridShape, Node, Scalar, Shape};
use crate::schema::Mark;
use crate::{Size, Table};

pub struct Tree {
    pub shape: Arc<Shape>,
    pub root: Node,
    /// The size of the main grid. Its sides may be 0.
    pub(super) main: Size,
    values: usize,
}

impl PartialEq for Tree {
    fn eq(&self, other: &Tree) -> bool {
        self.root == other.root
    }
}

impl Eq for Tree {}

impl Tree {
    pub(super) fn new(shape: &Arc<Shape>, root: Node) -> Tree {
        let main = root.main_size(shape).unwrap_or(Size::new(1, 1));
        Tree { values: root.values(shape), shape: shape.clone(), root, main }
    }

    pub(crate) fn values(&self) -> usize {
        self.values
    }

    /// Campaigns divide by sizes, so an empty side counts as 1.
    pub(crate) fn size(&self) -> Size {
        Size::new(self.main.rows.max(1), self.main.cols.max(1))
    }

    pub(crate) fn fingerprint(&self) -> u64 {
        let (mut bytes, mut hasher) = (Vec::new(), fnv::FnvHasher::default());
        self.root.pack(&mut bytes);
        hasher.write(&bytes);
        hasher.finish()
    }

    /// Every node with its path and its shape, outer ones first.
    pub(super) fn nodes(&self) -> Vec<(Path, &Shape, &Node)> {
        let mut nodes = Vec::new();
        let mut add = |path: &Path, shape, node| nodes.push((path.clone(), shape, node));
        self.root.visit(&self.shape, &mut Path::new(), &mut add);
        nodes
    }

    /// The main grid comes first.
    fn grids(&self) -> Vec<(&GridShape, &Cells)> {
        let (mut nodes, main) = (self.nodes(), self.shape.main_path());
        nodes.sort_by_key(|(path, ..)| Some(path) != main.as_ref());
        let grids = nodes.into_iter().filter_map(|node| match node {
            (_, Shape::Grid(grid), Node::Grid(cells)) => Some((grid, &**cells)),
            _ => None,
        });
        grids.filter(|(_, cells)| cells.size.cells() > 0).collect()
    }

    /// The lines of the main grid.
    pub(crate) fn rows(&self) -> Vec<String> {
        self.grids()
            .first()
            .map(|(grid, cells)| super::write::rows(grid, cells))
            .unwrap_or_default()
    }

    /// A table for each grid that has cells. The first has the places as its marks.
    pub(crate) fn tables(&self) -> Vec<Table> {
        let table = |(nth, (grid, cells)): (usize, (&GridShape, &Cells))| {
            let is_characters = grid.cell.is_characters();
            let cell = |code: u128| match &grid.cell {
                Scalar::Listed(names) if is_characters => names[code as usize].as_bytes()[0].into(),
                scalar => scalar.number(code).clamp(i64::MIN.into(), i64::MAX.into()) as i64,
            };
            let (title, size) = (format!("grid {}", nth + 1), cells.size);
            let (cells, marks) = (cells.codes().map(cell).collect(), Vec::new());
            Table { title, size, cells, is_characters, marks }
        };
        let mut tables: Vec<Table> = self.grids().into_iter().enumerate().map(table).collect();
        for (_, _, node) in self.nodes() {
            if let (&Node::Place(row, col), Some(main)) = (node, tables.first_mut()) {
                main.marks.push(Mark {
                    row,
                    col,
                    label: format!("({row}, {col}), counted from 0,"),
                });
            }
        }
        tables
    }

    /// The cells of one of its tables, as its text has them.
    pub fn written_cells(&self, table: usize) -> Vec<String> {
        let (grid, cells) = self.grids()[table];
        cells.codes().map(|code| grid.cell.text(code)).collect()
    }

    /// The input with these rows and columns of the grid at `path`. If that is the main grid, the
    /// grids of its size change with it, and each place moves with its cell or next to where that was.
    pub(super) fn select(&self, path: &[usize], lines: &[Vec<usize>; 2]) -> Node {
        let select = |node: &mut Node| {
            if let Node::Grid(cells) = node {
                *cells = cells.select(lines).into();
            }
        };
        let mut root = self.root.with(path, select);
        if self.shape.main_path().is_none_or(|main| main != path) {
            return root;
        }
        let moved = |old: usize, lines: &[usize]| {
            lines.iter().position(|&line| line >= old).unwrap_or(lines.len().saturating_sub(1))
        };
        root.edit(&self.shape, &mut |shape, node| match (shape, node) {
            (Shape::Grid(GridShape { is_same_size: true, .. }), node) => select(node),
            (_, Node::Place(row, col)) => {
                (*row, *col) = (moved(*row, &lines[0]), moved(*col, &lines[1]))
            }
            _ => {}
        });
        root
    }
}
