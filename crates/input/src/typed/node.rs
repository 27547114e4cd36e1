//! One typed input, or a part of one.

use std::sync::Arc;

use super::{GridShape, Shape};
use crate::{Grid, Size};

#[derive(Clone, PartialEq, Eq)]
pub enum Node {
    Scalar(u128),
    Grid(Arc<Cells>),
    /// A row and a column of the main grid.
    Place(usize, usize),
    /// The parts of a tuple or a list; or which alternative was chosen, and its parts.
    Parts(usize, Vec<Node>),
}

/// The codes of a grid's cells, each in as few bytes as its range allows.
#[derive(Clone, PartialEq, Eq)]
pub struct Cells {
    pub size: Size,
    pub(super) width: usize,
    pub(super) bytes: Vec<u8>,
}

/// The indices of the parts that lead from the whole input to one node.
pub(super) type Path = Vec<usize>;

impl Cells {
    pub fn new(size: Size, width: usize, codes: impl Iterator<Item = u128>) -> Cells {
        let mut bytes = Vec::with_capacity(size.cells() * width + size_of::<u128>());
        match width {
            1 => bytes.extend(codes.map(|code| code as u8)),
            // To append all the bytes and drop the spare ones is quicker than a copy of any length.
            _ => codes.for_each(|code| {
                bytes.extend_from_slice(&code.to_le_bytes());
                bytes.truncate(bytes.len() - size_of::<u128>() + width);
            }),
        }
        Cells { size, width, bytes }
    }

    /// Row after row.
    #[inline]
    pub fn codes(&self) -> impl ExactSizeIterator<Item = u128> {
        (0..self.size.cells()).map(|at| self.get(at))
    }

    /// The value of each code. Every solver's input is made so, and the loop for bytes is vectorized.
    pub fn decoded<T>(&self, value: impl Fn(u128) -> T) -> Vec<T> {
        match self.width {
            1 => self.bytes.iter().map(|&code| value(code.into())).collect(),
            _ => self.codes().map(value).collect(),
        }
    }

    #[inline]
    pub(super) fn get(&self, at: usize) -> u128 {
        // With a length that is known here, each copy is one load.
        fn padded<const WIDTH: usize>(bytes: &[u8], at: usize) -> u128 {
            let mut code = [0; 16];
            code[..WIDTH].copy_from_slice(&bytes[at * WIDTH..][..WIDTH]);
            u128::from_le_bytes(code)
        }
        match self.width {
            1 => self.bytes[at].into(),
            2 => padded::<2>(&self.bytes, at),
            4 => padded::<4>(&self.bytes, at),
            8 => padded::<8>(&self.bytes, at),
            _ => padded::<16>(&self.bytes, at),
        }
    }

    pub(super) fn set(&mut self, at: usize, code: u128) {
        self.bytes[at * self.width..][..self.width]
            .copy_from_slice(&code.to_le_bytes()[..self.width]);
    }

    /// The grid that is made of these rows and columns of this one.
    pub(super) fn select(&self, [rows, cols]: &[Vec<usize>; 2]) -> Cells {
        let row = |&row: &usize| cols.iter().map(move |col| self.get(row * self.size.cols + col));
        Cells::new(Size::new(rows.len(), cols.len()), self.width, rows.iter().flat_map(row))
    }

    /// Restores the number of each marker, if the grid has markers and room for them.
    pub(super) fn repair(&mut self, shape: &GridShape) {
        let Some(rules) = shape.rules.as_ref().filter(|rules| rules.allows(self.size)) else {
            return;
        };
        let letters = self.bytes.iter().map(|&code| rules.alphabet()[usize::from(code)]);
        let grid = rules.repaired(Grid::from_cells(self.size, letters.collect()), 0);
        let code = |&letter: &u8| memchr::memchr(letter, rules.alphabet()).unwrap_or(0) as u8;
        self.bytes = grid.cells().iter().map(code).collect();
    }
}

impl Node {
    pub fn parts(&self) -> &[Node] {
        if let Node::Parts(_, parts) = self { parts } else { &[] }
    }

    pub(super) fn at(&self, path: &[usize]) -> Option<&Node> {
        path.iter().try_fold(self, |node, &nth| node.parts().get(nth))
    }

    pub(super) fn main_size(&self, shape: &Shape) -> Option<Size> {
        match (self, shape) {
            (Node::Grid(cells), _) => Some(cells.size),
            (Node::Parts(_, parts), Shape::Tuple(shapes)) => {
                parts.iter().zip(shapes).find_map(|(part, shape)| part.main_size(shape))
            }
            _ => None,
        }
    }

    /// A copy with the node at `path` changed.
    pub(super) fn with(&self, path: &[usize], change: impl FnOnce(&mut Node)) -> Node {
        let mut copy = self.clone();
        change(path.iter().fold(&mut copy, |node, &nth| match node {
            Node::Parts(_, parts) => &mut parts[nth],
            leaf => leaf,
        }));
        copy
    }

    /// Shows `see` this node and every node within it, outer ones first.
    pub(super) fn visit<'a>(
        &'a self,
        shape: &'a Shape,
        path: &mut Path,
        see: &mut impl FnMut(&Path, &'a Shape, &'a Node),
    ) {
        see(path, shape, self);
        let Node::Parts(alternative, parts) = self else { return };
        for (nth, part) in parts.iter().enumerate() {
            path.push(nth);
            part.visit(shape.part(*alternative, nth), path, see);
            path.pop();
        }
    }

    /// Lets `change` edit this node and then every node within it.
    pub(super) fn edit(&mut self, shape: &Shape, change: &mut impl FnMut(&Shape, &mut Node)) {
        change(shape, self);
        let Node::Parts(alternative, parts) = self else { return };
        for (nth, part) in parts.iter_mut().enumerate() {
            part.edit(shape.part(*alternative, nth), change);
        }
    }

    /// How many values it holds. An item of a list, or a choice, counts as at least one.
    pub(super) fn values(&self, shape: &Shape) -> usize {
        match self {
            Node::Scalar(_) | Node::Place(..) => 1,
            Node::Grid(cells) => cells.size.cells(),
            Node::Parts(alternative, parts) => {
                let values =
                    |(nth, part): (usize, &Node)| part.values(shape.part(*alternative, nth));
                let each = parts.iter().enumerate().map(values);
                match shape {
                    Shape::List(..) => each.map(|values| values.max(1)).sum(),
                    Shape::OneOf(_) => each.sum::<usize>().max(1),
                    _ => each.sum(),
                }
            }
        }
    }

    /// Appends its bytes. They name stored cases, so they never change.
    pub(super) fn pack(&self, out: &mut Vec<u8>) {
        let mut put = |numbers: [usize; 2]| {
            out.extend(numbers.iter().flat_map(|&it| (it as u32).to_le_bytes()))
        };
        match self {
            Node::Scalar(code) => out.extend(code.to_le_bytes()),
            Node::Place(row, col) => put([*row, *col]),
            Node::Grid(cells) => {
                put([cells.size.rows, cells.size.cols]);
                out.extend(&cells.bytes);
            }
            Node::Parts(alternative, parts) => {
                put([*alternative, parts.len()]);
                parts.iter().for_each(|part| part.pack(out));
            }
        }
    }

    pub(super) fn unpack(shape: &Shape, rest: &mut &[u8]) -> Option<Node> {
        if let Shape::Scalar(_) = shape {
            return Some(Node::Scalar(u128::from_le_bytes(rest.split_off(..16)?.try_into().ok()?)));
        }
        let mut number =
            || Some(u32::from_le_bytes(rest.split_off(..4)?.try_into().ok()?) as usize);
        let (first, second) = (number()?, number()?);
        Some(match shape {
            Shape::Place => Node::Place(first, second),
            Shape::Grid(grid) => {
                let (size, width) = (Size::new(first, second), grid.cell.width());
                let bytes = rest.split_off(..size.cells() * width)?.to_vec();
                Node::Grid(Cells { size, width, bytes }.into())
            }
            _ => {
                let parts = (0..second).map(|nth| Node::unpack(shape.part(first, nth), rest));
                Node::Parts(first, parts.collect::<Option<_>>()?)
            }
        })
    }
}
