//! Draws inputs from the families, with a stream for each class of sizes.

use std::sync::Arc;

use gridfuzz_input::error::Result;
use gridfuzz_input::generate::{
    self, Choices, DENSITIES, Domain, Family, Recipe, Rung, VARIANTS, pattern,
};
use gridfuzz_input::{Bounds, Size};

use super::Planned;
use crate::case::{Case, Origin};
use crate::run::{Room, Run, Sequence};

/// Most everyday faults show on a random input with sides of up to this length.
const MIDDLING_SIDE: usize = 32;
/// The densities of those inputs, in cells per thousand. A grid that is nearly blank or nearly full
/// has few routes through it.
const MIDDLING_DENSITIES: std::ops::RangeInclusive<usize> = 150..=400;

const MIDDLING_SHARE: f64 = 120.0;
/// Most faults that such inputs show at all, they show within this many cases.
const HEAD_START: u64 = 200;
const SHARE_OF_A_CLASS: f64 = 8.0;
const SHARE_OF_THE_LARGEST: f64 = 24.0;

/// The classes of strips beyond the bounds, by their most cells.
const STRIPS: [usize; 2] = [40_000, 2_000_000];
/// A strip of this size has the longest side for its cost, without being a mere line.
const RIBBON: Size = Size::new(2, 250_000);
/// Each class beyond the bounds has this share, and this many times a family's cells in its plan.
const SHARE_BEYOND: f64 = 4.0;
const FAMILIES_BEYOND: usize = 75;

pub(super) fn streams(run: &Run) -> Vec<Planned> {
    let (domain, tuning) = (&run.evaluator.puzzle.domain, &run.tuning);
    // The first two families have no shape. A family that the user wrote is worth trying early too.
    let shapeless = [0, 0, 0, 1].iter().filter_map(|&nth| tuning.families.get(nth));
    let everyday: Vec<_> =
        shapeless.chain(tuning.families.iter().filter(|it| it.is_own())).collect();
    let judged = Some(Rung::Exactly(run.bounds.clamp(domain.limits().largest())));
    // Under a bound on the product of the sides, a thin grid may be as large as any.
    let [full, thin] = [run.bounds.largest(), Size::new(1, run.bounds.largest().cols)]
        .map(|size| domain.fit(size, &run.bounds));
    let is_thin_and_full =
        |rung| rung == Some(Rung::Thin) && thin != full && 2 * thin.cells() > full.cells();
    let draws = |rung: Option<Rung>, stream: u64| Draws {
        everyday: everyday.clone(),
        extremes: tuning
            .families
            .iter()
            .filter(|it| it.extreme && (rung == judged || is_thin_and_full(rung)))
            .collect(),
        domain: domain.clone(),
        families: tuning.families,
        bounds: run.bounds.clone(),
        beyond: None,
        seed: Choices::stream(run.settings.seed, stream).bits(),
        rung,
        round: 1,
    };
    let middling =
        Planned::new(draws(None, 0), 4 * tuning.rounds * tuning.family_cases, MIDDLING_SHARE);
    // A short campaign must have room for the other streams too. By the clock, so many cases could take any time.
    let head_start = match run.cases_to_make() {
        Some(cases) => HEAD_START.min(cases / 8),
        None if run.settings.time.is_some() => 0,
        None => HEAD_START,
    };
    let mut streams = vec![Planned { head_start, ..middling }];
    let ladder = Rung::ladder(&**domain, &run.bounds);
    for (nth, &rung) in (1..).zip(&ladder) {
        let (draws, is_largest) = (
            draws(Some(rung), nth),
            matches!(rung, Rung::Exactly(_)) || is_thin_and_full(Some(rung)),
        );
        let each = ((tuning.family_cells / draws.cells()) as u64).clamp(1, tuning.family_cases);
        let round = (each * tuning.families.len() as u64).max(8 * draws.extremes.len() as u64);
        let share = if is_largest { SHARE_OF_THE_LARGEST } else { SHARE_OF_A_CLASS };
        streams.push(Planned {
            is_largest,
            ..Planned::new(Draws { round, ..draws }, tuning.rounds * round, share)
        });
    }
    let room = run.room();
    for (nth, rung) in (streams.len() as u64..).zip(rungs_beyond(&room, &**domain)) {
        let draws =
            Draws { bounds: room.widest(), beyond: Some(room.clone()), ..draws(Some(rung), nth) };
        let (length, families) = (
            (FAMILIES_BEYOND * tuning.family_cells).div_ceil(draws.cells().max(STRIPS[0] / 2)),
            tuning.families.iter(),
        );
        // With few cases, the extreme families make sure of half of them.
        let extremes =
            families.filter(|it| it.extreme && length < 2 * tuning.families.len()).collect();
        streams.push(Planned::new(Draws { extremes, ..draws }, length as u64, SHARE_BEYOND));
    }
    streams
}

/// Strips and one square, as large as the engines take.
fn rungs_beyond(room: &Room, domain: &dyn Domain) -> Vec<Rung> {
    let cells @ 2.. = room.cells_beyond else { return Vec::new() };
    // A puzzle of squares has no strips.
    let longest = room.fit(domain, Size::new(1, cells));
    let has_strips = longest.cols > longest.rows;
    let ribbon = Size::new(RIBBON.rows, RIBBON.cols.min(cells / RIBBON.rows));
    let strips = STRIPS.map(|most| Rung::Strip(most.min(cells))).into_iter();
    let strips = strips.chain([ribbon, ribbon.transposed()].map(Rung::Exactly));
    let square = Rung::Exactly(Size::new(cells.isqrt(), cells.isqrt()));
    strips.filter(|_| has_strips).chain([square]).collect()
}

struct Draws {
    domain: Arc<dyn Domain>,
    families: &'static [Family],
    /// Those of the middling inputs, each as often as it is to be drawn.
    everyday: Vec<&'static Family>,
    /// The families that get every other case, if any do.
    extremes: Vec<&'static Family>,
    bounds: Bounds,
    /// For a stream that goes beyond the campaign's bounds, how far it may.
    beyond: Option<Room>,
    seed: u64,
    /// None for the random inputs of middling size.
    rung: Option<Rung>,
    /// After so many cases, other families become the favourites.
    round: u64,
}

impl Sequence for Draws {
    fn case(&self, index: u64) -> Result<Option<Case>> {
        let mut choices = Choices::stream(self.seed, 2 * index);
        let recipe = match self.rung {
            None => self.middling(&mut choices),
            Some(rung) => self.recipe(rung, index, &mut choices),
        };
        Ok(self.domain.make(recipe).map(|input| Case::new(input, Origin::Recipe(recipe))))
    }

    fn cells(&self) -> usize {
        self.rung.unwrap_or(Rung::UpTo(MIDDLING_SIDE * 3 / 4)).typical_cells(&self.bounds)
    }
}

impl Draws {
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
