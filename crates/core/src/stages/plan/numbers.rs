//! Inputs that are built around one number at a time: as a side, as the count of all cells or of
//! one kind of cell, as a value, or as the bits of a packed row.
//!
//! The numbers are those at which 8, 16 and 24 bits run out, those that the engines' code compares
//! with, and the thresholds that earlier runs have found.

use std::collections::BTreeSet;
use std::sync::Arc;

use gridfuzz_input::Size;
use gridfuzz_input::error::Result;
use gridfuzz_input::generate::{Choices, Domain, Family, Recipe, short_side};

use super::Planned;
use crate::case::{Case, Origin};
use crate::run::{Room, Run, Sequence};
use crate::stages::thresholds;

const WIDTHS: [i128; 3] = [1 << 8, 1 << 16, 1 << 24];
/// Other inputs meet smaller numbers than this all the time.
const LEAST: i128 = 9;
/// Numbers are divided among streams by the cells that their inputs need, and each has this share.
const CLASSES: [usize; 4] = [2000, 20_000, 200_000, usize::MAX];
const SHARE: f64 = 10.0;
/// Each number gets about this many cases in the first class, and half as many in each further one.
const CASES_OF_A_NUMBER: u64 = 96;
/// The other side of a strip is at most this long.
const LONGEST_SHORT_SIDE: usize = 64;
/// Beyond the bounds, two thresholds are tried together only if that takes no more cells.
const LARGEST_PAIR_BEYOND: usize = 1_000_000;
const DELAY: u64 = 300;

/// How a number goes into an input.
#[derive(Clone, Copy)]
enum Role {
    Rows,
    Cols,
    Cells,
    /// Both sides, or one side with this other threshold as the other.
    Across(usize),
    /// The domain works it into an input with about so many cells.
    Content(usize),
}

struct Around {
    domain: Arc<dyn Domain>,
    families: &'static [Family],
    room: Room,
    uses: Vec<(i128, Role)>,
    cells: usize,
    seed: u64,
}

pub(super) fn streams(run: &mut Run) -> Vec<Planned> {
    let constants = run.evaluator.recorder.iter().flat_map(|it| it.coverage.constants()).copied();
    let kept = thresholds::load(run);
    let mut numbers: BTreeSet<i128> = constants.chain(kept.iter().map(|&it| it as i128)).collect();
    let is_told = !numbers.is_empty();
    numbers.extend(WIDTHS);
    let room = run.room();
    let (most, widest) = (run.bounds.largest(), room.widest().largest());
    let most_cells = most.cells().max(room.cells_beyond);
    let most_of_a_pair = most.cells().max(most_cells.min(LARGEST_PAIR_BEYOND));
    let mut classes = CLASSES.map(|_| Vec::new());
    for number in numbers.into_iter().filter(|number| number.abs() >= LEAST) {
        let size = usize::try_from(number).unwrap_or(usize::MAX);
        let is_a_side = |longest: usize, usual: usize| {
            size <= usual + 1 || size <= longest.min(most_cells / LONGEST_SHORT_SIDE)
        };
        let uses = [
            (Role::Rows, is_a_side(widest.rows, most.rows), size.saturating_mul(16)),
            (Role::Cols, is_a_side(widest.cols, most.cols), size.saturating_mul(16)),
            (Role::Cells, size <= most.cells() + 1, size),
            (
                Role::Content(size.saturating_mul(2)),
                is_told && size < most.cells(),
                size.saturating_mul(2),
            ),
            (Role::Content(200), is_told, 200),
        ];
        // Of the many pairs, each threshold has the one with itself and those with short sides.
        let others = kept.iter().filter(|_| kept.contains(&size));
        let pairs = others.filter(|&&other| other == size || other < size.min(LONGEST_SHORT_SIDE));
        let pairs = pairs.map(|&other| {
            let cells = size.saturating_mul(other);
            (
                Role::Across(other),
                size <= widest.rows.max(widest.cols) && cells <= most_of_a_pair,
                cells,
            )
        });
        for (role, _, cells) in uses.into_iter().chain(pairs).filter(|(_, fits, _)| *fits) {
            let class = CLASSES.partition_point(|&most| most < cells);
            classes[class].push((number, role, cells.min(most_cells)));
        }
    }
    let stream = |(class, uses): (usize, Vec<(i128, Role, usize)>)| {
        let cells = uses.iter().map(|it| it.2).sum::<usize>().checked_div(uses.len())?;
        let each = (CASES_OF_A_NUMBER.min(run.tuning.family_cases / 2) >> class).max(1);
        let (length, share) = (each * uses.len() as u64, if is_told { SHARE } else { SHARE / 8.0 });
        let around = Around {
            domain: run.evaluator.puzzle.domain.clone(),
            families: run.tuning.families,
            room: room.clone(),
            uses: uses.into_iter().map(|(number, role, _)| (number, role)).collect(),
            cells,
            seed: Choices::stream(run.settings.seed.rotate_left(8), class as u64).bits(),
        };
        Some(Planned { delay: DELAY, ..Planned::new(around, length, share) })
    };
    classes.into_iter().enumerate().filter_map(stream).collect()
}

impl Sequence for Around {
    fn case(&self, index: u64) -> Result<Option<Case>> {
        let ((number, role), turn) =
            (self.uses[index as usize % self.uses.len()], index as usize / self.uses.len());
        let mut choices = Choices::stream(self.seed, index);
        let near = || (number + [0, 1, -1][turn % 3]) as usize;
        let size = match role {
            Role::Rows => Size::new(near(), short_side(&mut choices)),
            Role::Cols => Size::new(short_side(&mut choices), near()),
            Role::Across(other) => {
                // A threshold is the first size past the edge.
                let size = Size::new(other - choices.below(2), number as usize - turn % 2);
                if choices.one_in(2) { size } else { size.transposed() }
            }
            Role::Cells => thresholds::size_with(near(), &self.room.bounds, &mut choices),
            Role::Content(cells) => {
                let cols = (cells.isqrt() + 1)
                    .max(choices.pick(&[1, 64, 128]))
                    .min(self.room.bounds.largest().cols);
                self.room.bounds.clamp(Size::new(cells.div_ceil(cols), cols))
            }
        };
        let among = if turn < 6 || choices.one_in(2) { 2 } else { usize::MAX };
        let family = &self.families[choices.below(among.min(self.families.len()))];
        let recipe =
            Recipe { family, size: self.room.fit(&*self.domain, size), seed: choices.bits() >> 32 };
        let Some(input) = self.domain.make(recipe) else { return Ok(None) };
        let edited = matches!(role, Role::Content(_))
            .then(|| self.domain.with_number(&input, number, &mut choices));
        Ok(Some(match edited.flatten() {
            Some(edited) => Case::new(edited, Origin::Threshold(number)),
            None => Case::new(input, Origin::Recipe(recipe)),
        }))
    }

    fn cells(&self) -> usize {
        self.cells
    }
}
