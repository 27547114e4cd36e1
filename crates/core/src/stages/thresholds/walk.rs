//! One pattern at many points along one axis.

use std::collections::{BTreeSet, VecDeque};

use gridfuzz_input::generate::{Choices, Recipe};
use gridfuzz_input::{Bounds, Size};

use crate::case::{Case, Origin};
use crate::run::Run;

/// Below this, the other streams try every size anyway.
const LEAST: usize = 16;
/// Each step along an axis is this many times the one before.
const GROWTH: usize = 4;
/// Beyond the bounds, a walk along a side ends at this many cells.
const LONGEST_STRIP: usize = 2_000_000;
/// A walk along one side has the other about this long.
const OTHER_SIDE: usize = 20;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Axis {
    Cells,
    Cols,
    Rows,
    /// How many cells of a large grid differ from its background.
    Count,
}

pub(super) type Sites = BTreeSet<u32>;

/// The search along one axis, with one family and one seed.
pub(super) struct Walk {
    pub axis: Axis,
    pub pattern: u64,
    /// For a walk across a threshold of the other side, that threshold.
    pub across: Option<usize>,
    /// The points that have run, in ascending order, and the code that each reached.
    pub points: Vec<(usize, Sites)>,
    /// The points to run next, each with its pattern.
    pub queue: VecDeque<(usize, u64)>,
}

impl Walk {
    pub fn new(axis: Axis, pattern: u64, across: Option<usize>, run: &Run) -> Walk {
        let (most, widest) = (run.bounds.largest(), run.room().widest().largest());
        let strip = run.room().cells_beyond.min(LONGEST_STRIP) / across.unwrap_or(OTHER_SIDE);
        let side = |most: usize, widest: usize| match across {
            Some(other) if other > most => strip.min(widest),
            _ => strip.clamp(most, widest),
        };
        let end = match axis {
            Axis::Rows => side(most.rows, widest.rows),
            Axis::Cols => side(most.cols, widest.cols),
            Axis::Cells => most.cells(),
            Axis::Count => most.cells() / 2,
        };
        let steps = std::iter::successors(Some(LEAST), |step| step.checked_mul(GROWTH));
        let steps = steps.take_while(|&step| step < end).chain([end.max(1)]);
        let queue = steps.map(|point| (point, pattern)).collect();
        Walk { axis, pattern, across, points: Vec::new(), queue }
    }

    /// Not every number of cells is that of a grid within the bounds.
    pub fn point_between(&self, below: usize, above: usize, bounds: &Bounds) -> Option<usize> {
        let middle = below.midpoint(above);
        let is_a_point =
            |&point: &usize| self.axis != Axis::Cells || !sizes_with(point, bounds).is_empty();
        (middle.max(below + 1)..above).chain((below + 1..middle).rev()).find(is_a_point)
    }

    pub fn cells_at(&self, point: usize) -> usize {
        point
            * if matches!(self.axis, Axis::Rows | Axis::Cols) {
                self.across.unwrap_or(OTHER_SIDE)
            } else {
                1 + usize::from(self.axis == Axis::Count)
            }
    }

    pub fn case(&self, (point, pattern): (usize, u64), run: &Run) -> Option<Case> {
        let (mut choices, families) =
            (Choices::stream(run.settings.seed.rotate_left(24), pattern), run.tuning.families);
        let family = &families[if pattern < 2 {
            pattern as usize % families.len()
        } else {
            choices.below(families.len())
        }];
        let (seed, other) = (choices.bits() >> 32, choices.between(2, 2 * OTHER_SIDE));
        let other = self.across.unwrap_or(other);
        let size = match self.axis {
            Axis::Rows => Size::new(point, other),
            Axis::Cols => Size::new(other, point),
            Axis::Cells if pattern == self.pattern => *sizes_with(point, &run.bounds).last()?,
            Axis::Cells => size_with(point, &run.bounds, &mut choices),
            // The size changes only at the steps, so that between them only the count does.
            Axis::Count => {
                let side = (2
                    * LEAST
                    * GROWTH.pow(
                        (point.saturating_sub(1) / LEAST)
                            .checked_ilog(GROWTH)
                            .map_or(0, |it| it + 1),
                    ))
                .isqrt()
                    + 1;
                run.bounds.clamp(Size::new(side, side))
            }
        };
        let recipe = Recipe { family, size: run.room().fit(run.domain, size), seed };
        let input = run.domain.make(recipe)?;
        Some(match self.axis {
            Axis::Count => Case::new(
                run.domain.with_count(&input, point, &mut choices)?,
                Origin::Threshold(point as i128),
            ),
            _ => Case::new(input, Origin::Recipe(recipe)),
        })
    }
}

/// The sizes within the bounds that have exactly so many cells. The squarest is last.
fn sizes_with(cells: usize, bounds: &Bounds) -> Vec<Size> {
    let short = (1..=cells.isqrt()).filter(|&side| cells.is_multiple_of(side));
    let both =
        short.flat_map(|side| [Size::new(cells / side, side), Size::new(side, cells / side)]);
    both.filter(|&size| bounds.contains(size)).collect()
}

/// A size with exactly so many cells, or else with the next number of cells that a size has.
pub(in crate::stages) fn size_with(cells: usize, bounds: &Bounds, choices: &mut Choices) -> Size {
    let shapes = (1..=cells.isqrt() + 1).map(|side| Size::new(side, cells.div_ceil(side)));
    let sizes =
        shapes.flat_map(|size| [size, size.transposed()]).map(|it| bounds.clamp(it).cells());
    let next = sizes.filter(|&other| other >= cells).min();
    next.map_or(bounds.largest(), |cells| choices.pick(&sizes_with(cells, bounds)))
}
