//! The tiny inputs, fewest values first.
//!
//! A *skeleton* fixes the sizes, the lengths and the choices of an input. Its inputs are numbered
//! like the readings of an odometer that has a wheel for each value.

use std::sync::Arc;

use super::{Cells, GridShape, Node, Shape, Tree};
use crate::generate::Enumeration;
use crate::{Bounds, Input, Size};

/// The search for skeletons stops after this many steps.
const MOST_STEPS: usize = 200_000;
/// Inputs with this many more values than the smallest are never reached.
const MOST_EXTRA_VALUES: usize = 40;
/// The other side of an empty grid is no longer than this.
const LONGEST_EMPTY_SIDE: usize = 2;

pub(super) struct Tiny {
    shape: Arc<Shape>,
    /// Each with the index of its first input, and the size of its main grid.
    skeletons: Vec<(u64, Size, Node)>,
    count: u64,
    complete_up_to: Option<usize>,
}

struct Search {
    main: Size,
    steps_left: usize,
}

impl Tiny {
    pub fn new(shape: &Arc<Shape>, bounds: &Bounds, most_values: usize, most_inputs: u64) -> Tiny {
        let mut tiny =
            Tiny { shape: shape.clone(), skeletons: Vec::new(), count: 0, complete_up_to: None };
        let (path, mut sizes) = match shape.main_path().zip(shape.main_grid()) {
            Some((path, grid)) => (Some(path), grid.sizes.clone()),
            None => (None, bounds.clone()),
        };
        sizes = Bounds::between(sizes.smallest(), sizes.clamp(bounds.largest()));
        let is_partial = |shape: &Shape| match shape {
            Shape::Scalar(scalar) => !scalar.telling().1,
            Shape::Grid(grid) => {
                let has_markers = grid.rules.as_ref().is_some_and(|it| !it.exactly().is_empty());
                !grid.cell.telling().1 || has_markers || grid.sizes.smallest().cells() == 0
            }
            _ => false,
        };
        let (is_complete, fewest) = (!shape.contains(&is_partial), shape.values(&sizes)[0]);
        let mut search = Search { main: sizes.smallest(), steps_left: MOST_STEPS };
        tiny.complete_up_to = is_complete.then(|| fewest.saturating_sub(1).min(most_values));
        for values in
            (fewest..=most_values.min(fewest + MOST_EXTRA_VALUES)).filter(|_| fewest <= 64)
        {
            for main in sizes_up_to(&sizes, values.max(usize::from(path.is_none()))) {
                search.main = main;
                for skeleton in search.skeletons(shape, path.as_deref(), values) {
                    let inputs = inputs_of(&skeleton, shape, main);
                    tiny.skeletons.extend((inputs > 0).then_some((tiny.count, main, skeleton)));
                    tiny.count = tiny.count.saturating_add(inputs);
                }
            }
            if tiny.count > most_inputs || search.steps_left == 0 {
                break;
            }
            tiny.complete_up_to = is_complete.then_some(values);
        }
        tiny.count = tiny.count.min(most_inputs);
        tiny
    }
}

fn sizes_up_to(sizes: &Bounds, cells: usize) -> Vec<Size> {
    let (least, most, longest) = (sizes.smallest(), sizes.largest(), cells.max(LONGEST_EMPTY_SIDE));
    let row = |rows| (least.cols..=most.cols.min(longest)).map(move |cols| Size::new(rows, cols));
    let is_tiny = |size: &Size| match size.cells() {
        0 => size.rows.max(size.cols) <= LONGEST_EMPTY_SIDE,
        own => own <= cells,
    };
    (least.rows..=most.rows.min(longest)).flat_map(row).filter(is_tiny).collect()
}

fn inputs_of(skeleton: &Node, shape: &Shape, main: Size) -> u64 {
    let mut inputs = 1_u64;
    skeleton.visit(shape, &mut Vec::new(), &mut |_, shape, node| {
        inputs = inputs.saturating_mul(match (shape, node) {
            (Shape::Scalar(scalar), _) => scalar.telling().0.len() as u64,
            (Shape::Place, _) => main.cells() as u64,
            (Shape::Grid(grid), Node::Grid(cells)) => match &grid.rules {
                Some(rules) if !rules.allows(cells.size) => 0,
                _ => (grid.cell.telling().0.len() as u64).saturating_pow(cells.size.cells() as u32),
            },
            _ => 1,
        });
    });
    inputs
}

impl Search {
    /// Those with exactly so many values. `to_main` is the way to the main grid, if it lies within.
    fn skeletons(&mut self, shape: &Shape, to_main: Option<&[usize]>, values: usize) -> Vec<Node> {
        let only = |node: Node| Vec::from_iter((values == 1).then_some(node));
        match shape {
            Shape::Scalar(_) => only(Node::Scalar(0)),
            Shape::Place => only(Node::Place(0, 0)),
            Shape::Grid(grid) => self.grids(grid, to_main.is_some(), values),
            Shape::Tuple(parts) => self.joined(0, &Vec::from_iter(parts), to_main, values, 0),
            Shape::List(lengths, item) => (*lengths.start()..=values.min(*lengths.end()))
                .flat_map(|length| self.joined(0, &vec![&**item; length], None, values, 1))
                .collect(),
            Shape::OneOf(alternatives) => (alternatives.iter().enumerate())
                .flat_map(|(nth, (_, parts))| {
                    let counts = counted_as(values, 1).into_iter();
                    let each =
                        counts.flat_map(|it| self.joined(nth, &Vec::from_iter(parts), None, it, 0));
                    each.collect::<Vec<_>>()
                })
                .collect(),
        }
    }

    fn grids(&self, grid: &GridShape, is_main: bool, values: usize) -> Vec<Node> {
        let sizes = if is_main || grid.is_same_size {
            vec![self.main]
        } else {
            sizes_up_to(&grid.sizes, values)
        };
        let blank =
            |size| Node::Grid(Cells::new(size, grid.cell.width(), (0..values).map(|_| 0)).into());
        sizes.into_iter().filter(|size| size.cells() == values).map(blank).collect()
    }

    /// Every way to divide the values among the parts, each of which counts as at least `least`.
    fn joined(
        &mut self,
        alternative: usize,
        parts: &[&Shape],
        to_main: Option<&[usize]>,
        values: usize,
        least: usize,
    ) -> Vec<Node> {
        let mut partial = vec![(Vec::new(), values)];
        for (nth, part) in parts.iter().enumerate() {
            let (within, later) =
                (to_main.and_then(|it| it.strip_prefix(&[nth])), parts.len() - nth - 1);
            for (before, left) in std::mem::take(&mut partial) {
                let spare = left.saturating_sub(least * later);
                for taken in if later == 0 { left } else { 0 }..=spare {
                    for own in counted_as(taken, least) {
                        for node in self.skeletons(part, within, own) {
                            let Some(steps) = self.steps_left.checked_sub(1) else {
                                return Vec::new();
                            };
                            self.steps_left = steps;
                            partial.push(([&before[..], &[node]].concat(), left - taken));
                        }
                    }
                }
            }
        }
        let whole = partial.into_iter().filter(|(_, left)| *left == 0);
        whole.map(|(parts, _)| Node::Parts(alternative, parts)).collect()
    }
}

/// The numbers of values that count as `counted`, where fewer than `least` count as `least`.
fn counted_as(counted: usize, least: usize) -> Vec<usize> {
    (0..=counted).filter(|&values| values.max(least) == counted).collect()
}

impl Enumeration for Tiny {
    fn count(&self) -> u64 {
        self.count
    }

    fn input(&self, index: u64) -> Input {
        let (first, main, skeleton) =
            &self.skeletons[self.skeletons.partition_point(|it| it.0 <= index) - 1];
        let (mut root, mut rest) = (skeleton.clone(), index - first);
        let mut wheel = |positions: usize| {
            let position = rest % positions as u64;
            rest /= positions as u64;
            position as usize
        };
        root.edit(&self.shape, &mut |shape, node| match (shape, node) {
            (Shape::Scalar(scalar), Node::Scalar(code)) => {
                let codes = scalar.telling().0;
                *code = codes[wheel(codes.len())];
            }
            (_, Node::Place(row, col)) => (*row, *col) = (wheel(main.rows), wheel(main.cols)),
            (Shape::Grid(grid), Node::Grid(cells)) => {
                let (codes, cells) = (grid.cell.telling().0, Arc::make_mut(cells));
                (0..cells.size.cells()).for_each(|at| cells.set(at, codes[wheel(codes.len())]));
                cells.repair(grid);
            }
            _ => {}
        });
        Tree::new(&self.shape, root).into()
    }

    fn complete_up_to(&self) -> Option<usize> {
        self.complete_up_to
    }
}
