//! The recipes of one stream of the families, each from the seed and its own position.

use std::sync::Arc;

use gridfuzz_input::error::Result;
use gridfuzz_input::generate::{
    self, Choices, DENSITIES, Domain, Family, Recipe, Rung, VARIANTS, pattern,
};
use gridfuzz_input::{Bounds, Input, Size};

use crate::case::{Case, Origin};
use crate::run::{Room, Sequence};

/// Most everyday faults show on a random input with sides of up to this length.
const MIDDLING_SIDE: usize = 32;
/// The densities of those inputs, in cells per thousand. A grid that is nearly blank or nearly full
/// has few routes through it.
const MIDDLING_DENSITIES: std::ops::RangeInclusive<usize> = 150..=400;

/// How often an input is drawn anew because a bare size is too large.
const REDRAWS: usize = 12;
/// Until it has run, an input with large bare sizes is taken to cost as much as so many cells.
const CELLS_OF_A_BARE_SIZE: usize = 100_000;

/// How large the sizes that are only numbers may be.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum BareSizes {
    Any,
    UpTo(usize),
    /// No larger than the sides of the recipe, or than those of a middling input.
    InProportion,
    /// Any, in the stream that makes up for the others' being in proportion.
    Apart,
}

pub(super) struct Draws {
    pub bare_sizes: BareSizes,
    pub domain: Arc<dyn Domain>,
    pub families: &'static [Family],
    /// Those of the middling inputs, each as often as it is to be drawn.
    pub everyday: Vec<&'static Family>,
    /// The families that get every other case, if any do.
    pub extremes: Vec<&'static Family>,
    pub bounds: Bounds,
    /// For a stream that goes beyond the campaign's bounds, how far it may.
    pub beyond: Option<Room>,
    pub seed: u64,
    /// None for the random inputs of middling size.
    pub rung: Option<Rung>,
    /// After so many cases, other families become the favourites.
    pub round: u64,
}

impl Sequence for Draws {
    fn case(&self, index: u64) -> Result<Option<Case>> {
        let mut choices = Choices::stream(self.seed, 2 * index);
        let mut recipe = match self.rung {
            None => self.middling(&mut choices),
            Some(rung) => self.recipe(rung, index, &mut choices),
        };
        let mut input = self.domain.make(recipe);
        // A recipe names one input for ever, so to get smaller bare sizes takes another recipe.
        for _ in 0..REDRAWS {
            if !input.as_ref().is_some_and(|input| self.is_too_large(input, recipe.size)) {
                break;
            }
            let family = &self.families[choices.below(self.families.len())];
            recipe = Recipe { family, seed: choices.bits() >> 32, ..recipe };
            input = self.domain.make(recipe);
        }
        Ok(input.map(|input| Case::new(input, Origin::Recipe(recipe))))
    }

    fn cells(&self) -> usize {
        if self.bare_sizes == BareSizes::Apart {
            return CELLS_OF_A_BARE_SIZE;
        }
        self.rung.unwrap_or(Rung::UpTo(MIDDLING_SIDE * 3 / 4)).typical_cells(&self.bounds)
    }
}

impl Draws {
    fn is_too_large(&self, input: &Input, size: Size) -> bool {
        let most = match self.bare_sizes {
            BareSizes::Any | BareSizes::Apart => return false,
            BareSizes::UpTo(most) => most,
            BareSizes::InProportion => MIDDLING_SIDE.max(size.rows).max(size.cols),
        };
        self.domain.bare_size(input) > most
    }

    fn middling(&self, choices: &mut Choices) -> Recipe {
        let (least, most) = (self.bounds.smallest(), self.bounds.largest());
        let mut side =
            |least: usize, most: usize| choices.between(least, most.min(least + MIDDLING_SIDE - 1));
        let size = self
            .domain
            .fit(Size::new(side(least.rows, most.rows), side(least.cols, most.cols)), &self.bounds);
        let family = choices.pick(&self.everyday);
        // The plainest letter is more often the floor than the wall.
        let letters =
            if choices.one_in(3) { 1 } else { self.domain.alphabet().map_or(2, <[u8]>::len) };
        let seed = seed_with(choices, |seed| {
            pattern::has_the_first_background(seed, letters)
                && MIDDLING_DENSITIES.contains(&DENSITIES[generate::density_level(seed)])
        });
        Recipe { family, size, seed }
    }

    /// Every other case goes through the families in turn. Those between them go through the extreme
    /// families at the judge's largest size, and to the round's favourites at other sizes.
    fn recipe(&self, rung: Rung, index: u64, choices: &mut Choices) -> Recipe {
        let size = rung.size(&*self.domain, &self.bounds, choices);
        let size = self.beyond.as_ref().map_or(size, |room| room.fit(&*self.domain, size));
        let is_extreme = !self.extremes.is_empty() && index.is_multiple_of(2);
        let nth = match (self.extremes.is_empty(), index % 2) {
            (true, _) if self.round < 2 * self.families.len() as u64 => index,
            (true, 1) => return self.favourite(index / self.round, rung, size, choices),
            _ => index / 2,
        };
        let count = if is_extreme { self.extremes.len() } else { self.families.len() } as u64;
        let (slot, turn) = (nth % count, nth / count);
        // Successive turns differ first in direction, then in axis, then in mirroring.
        const ORDER: [u64; 16] = [0, 8, 4, 12, 3, 11, 7, 15, 1, 9, 5, 13, 2, 10, 6, 14];
        let start = if is_extreme { 0 } else { Choices::stream(!self.seed, slot).bits() };
        let variant = ORDER[(turn % VARIANTS) as usize] ^ (start % VARIANTS);
        Recipe {
            family: if is_extreme {
                self.extremes[slot as usize]
            } else {
                &self.families[slot as usize]
            },
            size,
            seed: (choices.bits() >> 32) / VARIANTS * VARIANTS + variant,
        }
    }

    /// Swarm testing: each round dwells on a few families, two densities and one shape of grid,
    /// and so tries them far harder than an even mix would.
    fn favourite(&self, round: u64, rung: Rung, size: Size, choices: &mut Choices) -> Recipe {
        let (mut mix, families) = (Choices::stream(self.seed, 2 * round + 1), self.families);
        let favourites: [&Family; 4] =
            std::array::from_fn(|_| &families[mix.below(families.len())]);
        let densities: [usize; 2] = std::array::from_fn(|_| mix.below(DENSITIES.len()));
        let (short, long) = (size.rows.min(size.cols), size.rows.max(size.cols));
        let shapes = [size, Size::new(short, long), Size::new(long, short), Size::new(long, long)];
        let size = match rung {
            Rung::UpTo(_) => self.domain.fit(mix.pick(&shapes), &self.bounds),
            _ => size,
        };
        let seed = seed_with(choices, |seed| densities.contains(&generate::density_level(seed)));
        Recipe { family: choices.pick(&favourites), size, seed }
    }
}

fn seed_with(choices: &mut Choices, test: impl Fn(u64) -> bool) -> u64 {
    (choices.bits() >> 32..).find(|&seed| test(seed)).unwrap_or_default()
}
