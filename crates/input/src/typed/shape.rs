//! Which typed inputs are legal.

use std::ops::RangeInclusive;

use super::{Node, Scalar};
use crate::schema::MAX_VALUES;
use crate::words::grouped;
use crate::{Bounds, Rules, Size};

#[derive(Clone, Debug)]
#[expect(clippy::large_enum_variant, reason = "a puzzle has only a few, and makes them once")]
pub enum Shape {
    Scalar(Scalar),
    Grid(GridShape),
    /// A place in the main grid, which is the first grid that is in no list or choice.
    Place,
    Tuple(Vec<Shape>),
    List(RangeInclusive<usize>, Box<Shape>),
    /// Each alternative has a name and its own parts.
    OneOf(Vec<(String, Vec<Shape>)>),
}

#[derive(Clone, Debug)]
pub struct GridShape {
    pub cell: Scalar,
    /// A side may be 0.
    pub sizes: Bounds,
    /// It always has the size of the main grid.
    pub is_same_size: bool,
    /// For a grid of characters, the rules that say how often some of them stand.
    pub rules: Option<Rules>,
}

impl Shape {
    /// The shape of one part of a tuple, a list or an alternative.
    pub(super) fn part(&self, alternative: usize, nth: usize) -> &Shape {
        match self {
            Shape::Tuple(parts) => &parts[nth],
            Shape::List(_, item) => item,
            Shape::OneOf(alternatives) => &alternatives[alternative].1[nth],
            _ => self,
        }
    }

    fn inner(&self) -> Vec<&Shape> {
        match self {
            Shape::Tuple(parts) => parts.iter().collect(),
            Shape::List(_, item) => vec![item],
            Shape::OneOf(alternatives) => alternatives.iter().flat_map(|it| &it.1).collect(),
            _ => Vec::new(),
        }
    }

    /// Whether it, or any shape within it, passes the test.
    pub(super) fn contains(&self, test: &impl Fn(&Shape) -> bool) -> bool {
        test(self) || self.inner().iter().any(|shape| shape.contains(test))
    }

    pub(super) fn main_grid(&self) -> Option<&GridShape> {
        match self {
            Shape::Grid(grid) => Some(grid),
            Shape::Tuple(parts) => parts.iter().find_map(Shape::main_grid),
            _ => None,
        }
    }

    /// The way to the main grid through the tuples.
    pub(super) fn main_path(&self) -> Option<Vec<usize>> {
        match self {
            Shape::Grid(_) => Some(Vec::new()),
            Shape::Tuple(parts) => parts
                .iter()
                .enumerate()
                .find_map(|(nth, part)| part.main_path().map(|path| [vec![nth], path].concat())),
            _ => None,
        }
    }

    /// The fewest and the most values of an input.
    pub(super) fn values(&self, main: &Bounds) -> [usize; 2] {
        let cells = |size: Size| size.rows.saturating_mul(size.cols);
        let sum = |parts: &[Shape]| {
            let add =
                |[a, b]: [usize; 2], [c, d]: [usize; 2]| [a.saturating_add(c), b.saturating_add(d)];
            parts.iter().map(|part| part.values(main)).fold([0, 0], add)
        };
        match self {
            Shape::Scalar(_) | Shape::Place => [1, 1],
            Shape::Grid(grid) => {
                let sizes = if grid.is_same_size { main } else { &grid.sizes };
                [cells(sizes.smallest()), cells(sizes.largest())]
            }
            Shape::Tuple(parts) => sum(parts),
            Shape::List(lengths, item) => {
                let [fewest, most] = item.values(main).map(|values| values.max(1));
                [fewest.saturating_mul(*lengths.start()), most.saturating_mul(*lengths.end())]
            }
            Shape::OneOf(alternatives) => {
                let each = || alternatives.iter().map(|it| sum(&it.1).map(|values| values.max(1)));
                [each().map(|it| it[0]).min(), each().map(|it| it[1]).max()]
                    .map(|it| it.unwrap_or(1))
            }
        }
    }

    /// Why there can be no input of this shape, or none that is small enough.
    pub(super) fn mistake(&self) -> Option<String> {
        let main = self.main_grid().map(|grid| grid.sizes.clone());
        let needs_a_grid = |shape: &Shape| {
            matches!(shape, Shape::Place | Shape::Grid(GridShape { is_same_size: true, .. }))
        };
        if main.is_none() && self.contains(&needs_a_grid) {
            return Some("`cell()` and `same_size()` need a grid that is in no list".into());
        }
        let one = Size::new(1, 1);
        let most = self.values(&main.unwrap_or(Bounds::between(one, one)))[1];
        let limit = grouped(MAX_VALUES as u64);
        self.own_mistake().or_else(|| {
            (most > MAX_VALUES).then(|| format!("the largest input has more than {limit} values"))
        })
    }

    fn own_mistake(&self) -> Option<String> {
        match self {
            Shape::Scalar(scalar) => scalar.mistake(),
            Shape::Grid(grid) if grid.sizes.rows.is_empty() || grid.sizes.cols.is_empty() => {
                Some("a grid's range of rows or of columns is empty".into())
            }
            Shape::Grid(GridShape { rules: Some(rules), .. }) => rules.mistake().map(|it| it.1),
            Shape::Grid(grid) => grid.cell.mistake(),
            Shape::List(lengths, _) if lengths.is_empty() => {
                Some("a list's range of lengths is empty".into())
            }
            _ => self.inner().into_iter().find_map(Shape::own_mistake),
        }
    }

    /// Whether a node has legal sizes and lengths, given the size of the main grid.
    pub(super) fn allows(&self, node: &Node, main: Size) -> bool {
        match (self, node) {
            (Shape::Grid(grid), Node::Grid(cells)) => {
                let has_its_markers = |rules: &Rules| {
                    rules.exactly().iter().all(|&(marker, times)| {
                        let is_marker = |code: &u128| rules.alphabet()[*code as usize] == marker;
                        cells.codes().filter(is_marker).count() == times
                    })
                };
                let fits = if grid.is_same_size {
                    cells.size == main
                } else {
                    grid.sizes.contains(cells.size)
                };
                fits && grid.rules.as_ref().is_none_or(has_its_markers)
            }
            (_, Node::Place(row, col)) => *row < main.rows && *col < main.cols,
            (Shape::List(lengths, _), _) if !lengths.contains(&node.parts().len()) => false,
            (_, Node::Parts(alternative, parts)) => {
                let mut parts = parts.iter().enumerate();
                parts.all(|(nth, part)| self.part(*alternative, nth).allows(part, main))
            }
            _ => true,
        }
    }
}
