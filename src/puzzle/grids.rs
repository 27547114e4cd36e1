//! What can be said only of a puzzle whose input is one grid of characters.

use std::fmt::Debug;
use std::ops::RangeInclusive;
use std::sync::Arc;

use gridfuzz_input::Bounds;
use gridfuzz_input::generate::{Family, Grids};

use super::{Puzzle, Trial};
use crate::picture::Picture;
use crate::{Grid, Orientation, Pointing, Rules};

impl<A: PartialEq + Debug + 'static> Puzzle<Grid, A> {
    /// Sets how many rows a grid may have.
    #[must_use]
    pub fn rows(self, rows: RangeInclusive<usize>) -> Self {
        self.with_rules(|rules| rules.limits.rows = rows).within_its_limits()
    }

    /// Sets how many columns a grid may have.
    #[must_use]
    pub fn cols(self, cols: RangeInclusive<usize>) -> Self {
        self.with_rules(|rules| rules.limits.cols = cols).within_its_limits()
    }

    /// Has every grid hold one letter of the alphabet exactly `times` times.
    #[must_use]
    pub fn exactly(self, letter: u8, times: usize) -> Self {
        self.with_rules(|rules| *rules = rules.clone().with_exactly(letter, times))
    }

    /// Makes the cells arrows: they turn with the grid, and none may point off it.
    #[must_use]
    pub fn pointing(self, pointing: &'static Pointing) -> Self {
        self.with_rules(|rules| *rules = rules.clone().with_pointing(pointing))
    }

    /// Draws grids from these families in place of the general ones. The first two should have no
    /// shape, since they stand for random grids.
    ///
    /// # Panics
    ///
    /// If there are fewer than two.
    #[must_use]
    pub fn families(mut self, families: &'static [Family]) -> Self {
        assert!(families.len() >= 2, "a puzzle needs at least two families");
        self.change_domain(|grids: &mut Grids| grids.families = families);
        self
    }

    /// Adds the [law](Self::law) that turning or mirroring a grid keeps the answer. Call it after
    /// [`pointing`](Self::pointing).
    #[must_use]
    pub fn symmetric(self) -> Self {
        let rules = self.rules().clone();
        self.law("rotation and reflection", move |trial: &mut Trial<Grid, A>| {
            let orientation = Orientation::nth(trial.choices.between(1, 7) as u64);
            let turned = trial.solve(rules.oriented(trial.input.clone(), orientation));
            trial.same_as(&turned, "the grid turned or mirrored")
        })
    }

    /// Checks the engines at these sizes, where those differ from the puzzle's own limits. Call it
    /// after [`rows`](Self::rows) and [`cols`](Self::cols), which undo it.
    #[must_use]
    pub fn engine_sizes(
        mut self,
        rows: RangeInclusive<usize>,
        cols: RangeInclusive<usize>,
    ) -> Self {
        self.any.engine_bounds = Some(Bounds { rows, cols });
        self
    }

    /// Says that the engines take a grid of any shape with up to so many cells. They are then also
    /// checked on long strips and on a few very large grids, and their thresholds are sought there.
    /// Call it after [`rows`](Self::rows) and [`cols`](Self::cols), which undo it.
    #[must_use]
    pub fn any_shape_up_to(mut self, cells: usize) -> Self {
        self.any.engine_bounds = Some(self.engine_bounds());
        self.any.engine_cells = Some(cells.clamp(1, gridfuzz_input::MAX_CELLS));
        self
    }

    /// Sets how a grid is drawn by `show` and beside a counterexample.
    #[must_use]
    pub fn picture(mut self, picture: fn(&Grid) -> Picture<'_>) -> Self {
        self.any.picture = Some(Arc::new(move |input| {
            Box::new(picture(input.as_grid().expect("the input is one grid")))
        }));
        self
    }

    /// Which grids are legal.
    pub fn rules(&self) -> &Rules {
        &self.domain_as::<Grids>().expect("a puzzle of grids has no other domain").rules
    }

    fn with_rules(mut self, change: impl FnOnce(&mut Rules)) -> Self {
        self.change_domain(|grids: &mut Grids| change(&mut grids.rules));
        self
    }

    fn within_its_limits(self) -> Self {
        Puzzle { any: self.any.within_its_limits(), ..self }
    }
}
