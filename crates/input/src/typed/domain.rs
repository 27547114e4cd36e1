//! The domain of a puzzle whose input is typed.

use std::io::Read;
use std::sync::Arc;

use super::draw::{self, Drawer};
use super::enumerate::Tiny;
use super::{Cells, Node, Shape, Tree, mutate, read, simplify};
use crate::error::{Error, Result};
use crate::generate::{Choices, Domain, Enumeration, Family, Gate, Growth, Recipe};
use crate::{Bounds, Format, Input, Size};

/// How often a recipe is drawn anew for an input that meets the preconditions.
const ATTEMPTS: u64 = 16;
/// No legal input has a longer text, unless the names of its values are very long.
const MOST_BYTES: u64 = 1 << 30;

pub type Precondition = Arc<dyn Fn(&Input) -> bool + Send + Sync>;

#[derive(Clone)]
pub struct Trees {
    pub(super) shape: Arc<Shape>,
    limits: Bounds,
    pub families: &'static [Family],
    /// Recipes try to meet these. It is the puzzle's validator that holds every input to them.
    pub preconditions: Vec<Precondition>,
}

impl Trees {
    pub fn new(shape: Shape) -> Trees {
        let sizes = shape.main_grid().map(|grid| [grid.sizes.smallest(), grid.sizes.largest()]);
        let [least, most] = sizes
            .unwrap_or([Size::new(1, 1); 2])
            .map(|it| Size::new(it.rows.max(1), it.cols.max(1)));
        let (limits, families) = (Bounds::between(least, most), draw::families(&shape));
        Trees { shape: shape.into(), limits, families, preconditions: Vec::new() }
    }

    /// The input, if its sizes, lengths and places are legal.
    pub fn input(&self, root: Node) -> Option<Input> {
        let tree = Tree::new(&self.shape, root);
        self.shape.allows(&tree.root, tree.main).then(|| tree.into())
    }

    /// The same, after restoring the markers that an edit has lost.
    pub(super) fn repair(&self, mut root: Node) -> Option<Input> {
        root.edit(&self.shape, &mut |shape, node| match (shape, node) {
            (Shape::Grid(grid), Node::Grid(cells)) if grid.rules.is_some() => {
                Arc::make_mut(cells).repair(grid)
            }
            _ => {}
        });
        self.input(root)
    }
}

impl Format for Trees {
    fn read(&self, text: &mut dyn Read, name: &str, _: &mut Vec<String>) -> Result<Input> {
        let mut whole = String::new();
        let read = crate::decoded(text).take(MOST_BYTES).read_to_string(&mut whole);
        read.map_err(|cause| Error::Input(format!("{name}:1:1: {cause}")))?;
        let root = read::read(&self.shape, &whole).map_err(|(at, cause)| {
            let (line, column) =
                (whole[..at].matches('\n').count(), whole[..at].rsplit('\n').next());
            let column = column.unwrap_or_default().chars().count();
            Error::Input(format!("{name}:{}:{}: {cause}", line + 1, column + 1))
        })?;
        self.input(root).ok_or_else(|| {
            let cause = "a place lies outside the first grid, or a grid has the wrong size or the wrong number of a marker";
            Error::Input(format!("{name}:1:1: {cause}"))
        })
    }

    fn text(&self, input: &Input) -> String {
        input.to_string()
    }

    fn pack(&self, input: &Input, out: &mut Vec<u8>) {
        input.as_tree().into_iter().for_each(|tree| tree.root.pack(out));
    }

    fn unpack(&self, mut bytes: &[u8], _: Option<Input>) -> Option<Input> {
        Some(Tree::new(&self.shape, Node::unpack(&self.shape, &mut bytes)?).into())
    }
}

impl Domain for Trees {
    fn limits(&self) -> &Bounds {
        &self.limits
    }

    fn fit(&self, size: Size, bounds: &Bounds) -> Size {
        let size = self.limits.clamp(bounds.clamp(size));
        let rules = self.shape.main_grid().and_then(|grid| grid.rules.as_ref());
        rules.map_or(size, |rules| rules.fit(size, bounds))
    }

    fn lacks(&self, size: Size) -> Option<String> {
        let (least, most) = (self.limits.smallest(), self.limits.largest());
        (self.fit(size, &self.limits) != size).then(|| format!("its sizes are {least} to {most}"))
    }

    fn families(&self) -> &'static [Family] {
        self.families
    }

    fn make(&self, recipe: Recipe) -> Option<Input> {
        let attempt = |attempt: u64| match recipe.family.own {
            Some(draw) => draw(recipe.size, &mut Choices::stream(recipe.seed, attempt)),
            None => self.input(Drawer::whole(&self.shape, recipe, attempt)),
        };
        let attempts = if recipe.size.cells() > 100_000 { ATTEMPTS / 4 } else { ATTEMPTS };
        (0..attempts)
            .filter_map(attempt)
            .find(|it| self.preconditions.iter().all(|holds| holds(it)))
    }

    fn tiny(&self, bounds: &Bounds, most_values: usize, most_inputs: u64) -> Box<dyn Enumeration> {
        Box::new(Tiny::new(&self.shape, bounds, most_values, most_inputs))
    }

    fn weight(&self, input: &Input) -> u128 {
        let weight = |(_, shape, node): (_, &Shape, &Node)| match (shape, node) {
            (Shape::Scalar(scalar), Node::Scalar(code)) => scalar.rank(*code),
            (Shape::Grid(grid), Node::Grid(cells)) => {
                let sides = (cells.size.rows + cells.size.cols) as u128;
                let ranks: u128 = cells.codes().map(|code| grid.cell.rank(code)).sum();
                if cells.size.cells() == 0 { sides } else { ranks }
            }
            (_, Node::Place(row, col)) => (row + col) as u128,
            (_, Node::Parts(alternative, parts)) => (alternative + parts.len()) as u128,
            _ => 0,
        };
        input.as_tree().map_or(0, |tree| tree.nodes().into_iter().map(weight).sum())
    }

    /// Only parameters count, since one large number is what makes a naive solver slow.
    fn magnitude(&self, input: &Input) -> u128 {
        let magnitude = |(_, shape, node): (_, &Shape, &Node)| match (shape, node) {
            (Shape::Scalar(scalar), Node::Scalar(code)) => scalar.rank(*code),
            _ => 0,
        };
        input.as_tree().map_or(0, |tree| tree.nodes().into_iter().map(magnitude).sum())
    }

    fn simplify(&self, gate: &mut dyn Gate) -> Result<()> {
        simplify::round(self, gate)
    }

    fn mutate(
        &self,
        parent: &Input,
        donor: &Input,
        bounds: &Bounds,
        choices: &mut Choices,
    ) -> Option<Input> {
        let mutant = self.repair(mutate::mutated(parent.as_tree()?, donor.as_tree()?, choices))?;
        (mutant != *parent && bounds.contains(mutant.size())).then_some(mutant)
    }

    fn with_number(&self, input: &Input, number: i128, choices: &mut Choices) -> Option<Input> {
        let value =
            mutate::with_number(input.as_tree()?, number, choices).filter(|_| !choices.one_in(4));
        let count = usize::try_from(number + choices.pick(&[-1, 0, 0, 1])).ok();
        value.map_or_else(|| self.with_count(input, count?, choices), |root| self.repair(root))
    }

    fn with_count(&self, input: &Input, count: usize, choices: &mut Choices) -> Option<Input> {
        let (tree, path, grid) =
            (input.as_tree()?, self.shape.main_path()?, self.shape.main_grid()?);
        let (&[plainest, other, ..], size) = (&grid.cell.telling().0[..], tree.main) else {
            return None;
        };
        let mut cells = Cells::new(size, grid.cell.width(), (0..size.cells()).map(|_| plainest));
        choices.sample(count, size.cells())?.for_each(|at| cells.set(at, other));
        self.repair(tree.root.with(&path, |node| *node = Node::Grid(cells.into())))
    }

    fn resize(&self, input: &Input, size: Size, growth: Growth) -> Option<Input> {
        let tree = input.as_tree().filter(|tree| tree.main.cells() > 0)?;
        let lines =
            |old: usize, new: usize| (0..new).map(|line| growth.source(line, old, new)).collect();
        let lines = [lines(tree.main.rows, size.rows), lines(tree.main.cols, size.cols)];
        self.repair(tree.select(&self.shape.main_path()?, &lines))
    }

    fn mistake(&self) -> Option<String> {
        self.shape.mistake()
    }
}
