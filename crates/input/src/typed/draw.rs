//! Draws the input that a recipe names.
//!
//! The families of a grid of characters serve for any type of cell. A few values are chosen as a
//! palette, the family draws a grid in as many letters, and each letter becomes its value.

use std::sync::LazyLock;

use super::{Cells, GridShape, Node, Scalar, Shape};
use crate::generate::{ANY_ALPHABET, Choices, Family, Recipe, pattern};
use crate::{Bounds, Rules, Size};

const RANDOM: &str = "random";
const UNIFORM: &str = "uniform";
const GREATEST: &str = "greatest";
const LEAST: &str = "least";
const NEAR: &str = "near-values";
const EMPTY: &str = "empty";

/// With no more values than this, all of them may be the palette.
const MOST_LETTERS: usize = 16;

static FAMILIES: LazyLock<Vec<Family>> = LazyLock::new(|| {
    let own = [
        Family::new(
            GREATEST,
            "the greatest values, longest lists and farthest places: overflow",
            pattern::constant,
        )
        .extreme(),
        Family::new(LEAST, "every value at its least: zeros, negative answers", pattern::constant),
        Family::new(
            NEAR,
            "values close to each other: ties, weak hashes, rounding",
            pattern::uniform,
        ),
        Family::new(
            EMPTY,
            "no rows, or no columns: a first row that is not there",
            pattern::constant,
        ),
    ];
    let is_new = |family: &&Family| own.iter().all(|it| it.name != family.name);
    ANY_ALPHABET.iter().filter(is_new).copied().chain(own).collect()
});

/// The last is left out unless the main grid may be empty.
pub(super) fn families(shape: &Shape) -> &'static [Family] {
    let may_be_empty = shape.main_grid().is_some_and(|grid| grid.sizes.smallest().cells() == 0);
    &FAMILIES[..FAMILIES.len() - usize::from(!may_be_empty)]
}

pub(super) struct Drawer {
    recipe: Recipe,
    /// The size of the main grid.
    main: Size,
    /// What has been drawn so far. Some of it is drawn again, so that updates meet each other.
    places: Vec<(usize, usize)>,
    numbers: Vec<i128>,
    pub choices: Choices,
}

impl Drawer {
    pub fn new(recipe: Recipe, main: Size, choices: Choices) -> Drawer {
        Drawer { recipe, main, places: Vec::new(), numbers: Vec::new(), choices }
    }

    /// Each `attempt` at a recipe gives another input.
    pub fn whole(shape: &Shape, recipe: Recipe, attempt: u64) -> Node {
        let (mut main, mut choices) = (recipe.size, Choices::stream(recipe.seed, attempt));
        if let Some(grid) = shape.main_grid().filter(|_| recipe.family.name == EMPTY) {
            let least = grid.sizes.smallest();
            let sizes =
                [Size { rows: least.rows, ..main }, Size { cols: least.cols, ..main }, least];
            main = choices.pick(&sizes);
        }
        let seed = recipe.seed.wrapping_add(attempt / 4 * crate::generate::VARIANTS);
        Drawer::new(Recipe { seed, ..recipe }, main, choices).node(shape, shape.main_grid())
    }

    /// `main` is the main grid, if that lies within.
    pub fn node(&mut self, shape: &Shape, main: Option<&GridShape>) -> Node {
        match shape {
            Shape::Scalar(scalar) => Node::Scalar(self.scalar(scalar)),
            Shape::Grid(grid) => {
                let is_main = main.is_some_and(|main| std::ptr::eq(main, grid));
                Node::Grid(self.grid(grid, is_main).into())
            }
            Shape::Place => self.place(),
            Shape::Tuple(parts) => {
                Node::Parts(0, parts.iter().map(|part| self.node(part, main)).collect())
            }
            Shape::List(lengths, item) => {
                let length = self.length(*lengths.start(), *lengths.end(), item);
                Node::Parts(0, (0..length).map(|_| self.node(item, None)).collect())
            }
            Shape::OneOf(alternatives) => {
                let chosen = self.choices.below(alternatives.len());
                Node::Parts(
                    chosen,
                    alternatives[chosen].1.iter().map(|it| self.node(it, None)).collect(),
                )
            }
        }
    }

    /// Lists are mostly in proportion to the grid.
    fn length(&mut self, least: usize, most: usize, item: &Shape) -> usize {
        let has_places = item.contains(&|shape| matches!(shape, Shape::Place));
        let usual = most.min(least + 16 + 2 * self.main.cells());
        match self.choices.below(8) {
            _ if has_places && self.main.cells() == 0 => least,
            _ if self.recipe.family.name == GREATEST && self.recipe.seed.is_multiple_of(2) => most,
            0 => self.choices.between(least, most.min(64 * usual)),
            1 | 2 => self.choices.between(least, most.min(least + 4)),
            _ => self.choices.between(least, usual),
        }
    }

    fn scalar(&mut self, scalar: &Scalar) -> u128 {
        let (name, choices) = (self.recipe.family.name, &mut self.choices);
        let earlier = (!self.numbers.is_empty()).then(|| choices.pick(&self.numbers));
        let code = match (name, earlier.and_then(|number| scalar.of_number(number))) {
            (UNIFORM, _) => scalar.uniform(choices),
            (LEAST, _) => scalar.ends()[0],
            (GREATEST, _) => scalar.ends()[1],
            (NEAR, Some(earlier)) => scalar.near(earlier, choices),
            (_, Some(earlier)) if choices.one_in(4) => earlier,
            _ => scalar.biased(choices),
        };
        self.numbers.push(scalar.number(code));
        code
    }

    fn place(&mut self) -> Node {
        let (Size { rows, cols }, choices) = (self.main, &mut self.choices);
        let last = (rows.saturating_sub(1), cols.saturating_sub(1));
        let any = (choices.below(rows), choices.below(cols));
        let corner = (choices.pick(&[0, last.0]), choices.pick(&[0, last.1]));
        let place = match (self.recipe.family.name, choices.below(12)) {
            (UNIFORM, _) => any,
            (GREATEST, _) => [(0, 0), last][self.places.len() % 2],
            (_, 0 | 1) => corner,
            (_, 2) => choices.pick(&[(corner.0, any.1), (any.0, corner.1)]),
            // Two places alone are mostly a start and a goal, which are of little use if they are equal.
            (_, 3..=5) if self.places.len() >= 2 => choices.pick(&self.places),
            _ => any,
        };
        self.places.push(place);
        Node::Place(place.0, place.1)
    }

    fn grid(&mut self, grid: &GridShape, is_main: bool) -> Cells {
        let mut recipe = Recipe { size: self.main, ..self.recipe };
        if !is_main {
            recipe.seed = self.choices.bits() >> 32;
        }
        if !is_main && !grid.is_same_size {
            let is_greatest = recipe.family.name == GREATEST;
            let mut side =
                |main: usize| if is_greatest { main } else { self.choices.between(0, main.max(4)) };
            recipe.size = grid.sizes.clamp(Size::new(side(self.main.rows), side(self.main.cols)));
        }
        let (size, cell) = (recipe.size, &grid.cell);
        if size.cells() == 0 || (recipe.family.name == UNIFORM && grid.rules.is_none()) {
            return Cells::new(
                size,
                cell.width(),
                (0..size.cells()).map(|_| cell.uniform(&mut self.choices)),
            );
        }
        let (rules, palette) = match grid.rules.clone().filter(|rules| rules.allows(size)) {
            Some(rules) => (rules, (0..=cell.ends()[1]).collect()),
            None => {
                let palette = self.palette(cell);
                let letters: Vec<u8> = (b'a'..).take(palette.len()).collect();
                (Rules::new(&letters, Bounds::between(size, size)), palette)
            }
        };
        let mut ranks = [0; 256];
        (0..=u8::MAX).zip(rules.alphabet()).for_each(|(nth, &it)| ranks[usize::from(it)] = nth);
        self.numbers.extend(palette.iter().map(|&code| cell.number(code)));
        let code = |&letter: &u8| palette[usize::from(ranks[usize::from(letter)])];
        Cells::new(size, cell.width(), recipe.grid(&rules).cells().iter().map(code))
    }

    /// The first value is the background of most families.
    fn palette(&mut self, cell: &Scalar) -> Vec<u128> {
        let (choices, [least, most]) = (&mut self.choices, cell.ends());
        let (plainest, length) = (cell.plainest(), choices.pick(&[2, 2, 3, 5, 8]));
        let few = cell.last().filter(|&last| last < MOST_LETTERS as u128);
        let mut palette = match (self.recipe.family.name, few, choices.below(4)) {
            (LEAST, ..) => vec![least],
            (GREATEST, ..) => vec![most],
            (NEAR, ..) => {
                let centre = cell.biased(choices);
                (0..length).map(|_| cell.near(centre, choices)).chain([centre]).collect()
            }
            (_, Some(last), style) if style == 0 || last < 4 => (0..=last).collect(),
            (_, _, 1) => (0..length).filter_map(|steps| cell.shifted(plainest, steps)).collect(),
            (_, _, 2) => (1..length).map(|_| cell.biased(choices)).chain([plainest]).collect(),
            _ => (0..length).map(|_| cell.biased(choices)).collect(),
        };
        palette.sort_by_cached_key(|&code| cell.rank(code));
        // Nothing says whether the plainest value is the floor or the wall. `random` picks its
        // background itself.
        if choices.one_in(3) && self.recipe.family.name != RANDOM {
            palette.reverse();
        }
        palette
    }
}
