//! Finds the sizes and counts at which the engines change their method, and tests both sides.
//!
//! It runs one pattern at growing steps along an axis, such as the number of rows. Where some code
//! runs at one step and not at the next, it bisects to the edge. The edges are kept in the corpus,
//! where runs without coverage find them.

use std::collections::{BTreeSet, VecDeque};
use std::path::PathBuf;

use gridfuzz_input::error::Result;
use gridfuzz_input::files::write_new;
use gridfuzz_input::generate::{Choices, Recipe};
use gridfuzz_input::{Bounds, Size};

use super::scheduler::Stream;
use crate::case::{Case, Origin};
use crate::evaluator::{Observer, Outcome};
use crate::run::{Finding, Run};

/// Its share during its first walks, and after them.
const SHARES: [f64; 2] = [120.0, 5.0];
const DELAY: u64 = 500;
/// Below this, the other streams try every size anyway.
const LEAST: usize = 16;
/// Each step along an axis is this many times the one before.
const GROWTH: usize = 4;
/// How many walks along an axis there are when the user sets no budget.
const WALKS: u64 = 16;
/// How many other patterns are tried on the two sides of an edge.
const PATTERNS_AT_AN_EDGE: u64 = 6;
/// No more thresholds than this are read from the corpus.
const MOST_KEPT: usize = 512;
const EXTENSION: &str = "threshold";

#[derive(Clone, Copy, PartialEq)]
enum Axis {
    Cells,
    Cols,
    Rows,
    /// How many cells of a large grid differ from its background.
    Count,
}

/// The cheapest come first.
const AXES: [Axis; 4] = [Axis::Cols, Axis::Rows, Axis::Cells, Axis::Count];

type Sites = BTreeSet<u32>;

/// The search along one axis, with one family and one seed.
struct Walk {
    axis: Axis,
    pattern: u64,
    /// The points that have run, in ascending order, and the code that each reached.
    points: Vec<(usize, Sites)>,
    /// The points to run next, each with its pattern.
    queue: VecDeque<(usize, u64)>,
}

pub(super) struct Thresholds {
    observer: Observer,
    walks: u64,
    walk: Walk,
    /// The code whose edge has been found, so that each is sought once for each axis.
    explained: [Sites; 4],
    found: BTreeSet<usize>,
}

impl Thresholds {
    pub fn new(observer: Observer, run: &Run) -> Thresholds {
        Thresholds {
            observer,
            walks: 0,
            walk: Walk::new(0, run),
            explained: Default::default(),
            found: BTreeSet::new(),
        }
    }

    /// Queues the middle of the lowest gap across which the code changes, or tests an edge.
    fn plan_ahead(&mut self, run: &Run) {
        let (walk, explained) =
            (&mut self.walk, &mut self.explained[self.walks as usize % AXES.len()]);
        while walk.queue.is_empty() {
            // Code that comes and goes along the axis depends on the cells, and has no edge here.
            let flips = |site: &u32| {
                walk.points
                    .windows(2)
                    .filter(|it| it[0].1.contains(site) != it[1].1.contains(site))
                    .count()
            };
            let edge = walk.points.windows(2).find_map(|pair| {
                let changed = pair[0].1.symmetric_difference(&pair[1].1);
                let changed: Vec<u32> = changed
                    .filter(|site| !explained.contains(site) && flips(site) == 1)
                    .copied()
                    .collect();
                (!changed.is_empty()).then_some((pair[0].0, pair[1].0, changed))
            });
            let Some((below, above, changed)) = edge else {
                self.walks += 1;
                return self.walk = Walk::new(self.walks, run);
            };
            match walk.point_between(below, above, &run.bounds) {
                Some(middle) => walk.queue.push_back((middle, walk.pattern)),
                None => {
                    explained.extend(changed);
                    let patterns =
                        (1..=PATTERNS_AT_AN_EDGE).filter(|_| !self.found.contains(&above));
                    walk.queue.extend(
                        patterns.flat_map(|nth| {
                            [below, above].map(|point| (point, walk.pattern + nth))
                        }),
                    );
                    self.found.insert(above);
                }
            }
        }
    }
}

impl Walk {
    fn new(nth: u64, run: &Run) -> Walk {
        let (axis, most) = (AXES[nth as usize % AXES.len()], run.bounds.largest());
        let end = match axis {
            Axis::Rows => most.rows,
            Axis::Cols => most.cols,
            Axis::Cells => most.cells(),
            Axis::Count => most.cells() / 2,
        };
        let steps = std::iter::successors(Some(LEAST), |step| step.checked_mul(GROWTH));
        let steps = steps.take_while(|&step| step < end).chain([end.max(1)]);
        let pattern = nth / AXES.len() as u64;
        Walk {
            axis,
            pattern,
            points: Vec::new(),
            queue: steps.map(|point| (point, pattern)).collect(),
        }
    }

    /// Not every number of cells is that of a grid within the bounds.
    fn point_between(&self, below: usize, above: usize, bounds: &Bounds) -> Option<usize> {
        let middle = below.midpoint(above);
        let is_a_point =
            |&point: &usize| self.axis != Axis::Cells || !sizes_with(point, bounds).is_empty();
        (middle.max(below + 1)..above).chain((below + 1..middle).rev()).find(is_a_point)
    }

    fn cells_at(&self, point: usize) -> usize {
        point
            * if matches!(self.axis, Axis::Rows | Axis::Cols) {
                20
            } else {
                1 + usize::from(self.axis == Axis::Count)
            }
    }

    fn case(&self, (point, pattern): (usize, u64), run: &Run) -> Option<Case> {
        let (mut choices, families) =
            (Choices::stream(run.settings.seed.rotate_left(24), pattern), run.tuning.families);
        let family = &families[if pattern < 2 {
            pattern as usize % families.len()
        } else {
            choices.below(families.len())
        }];
        let (seed, other) = (choices.bits() >> 32, choices.between(2, 40));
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
                Size::new(side, side)
            }
        };
        let recipe = Recipe { family, size: run.domain.fit(size, &run.bounds), seed };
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

impl Stream for Thresholds {
    fn share(&self) -> f64 {
        SHARES[usize::from(self.walks >= WALKS)]
    }

    fn next_values(&self, run: &Run) -> Option<usize> {
        let (point, _) = self.walk.queue.front()?;
        (self.walks < WALKS || run.left().is_some()).then(|| self.walk.cells_at(*point))
    }

    /// Each case depends on the one before, so a turn is one case.
    fn take_turn(&mut self, run: &mut Run, _: u64) -> Result<(u64, Option<Finding>)> {
        let Some((point, pattern)) = self.walk.queue.pop_front() else { return Ok((0, None)) };
        let (case, mut sites, mut finding) = (self.walk.case((point, pattern), run), None, None);
        let cases = u64::from(case.is_some());
        if let Some(case) = case
            && let Some(evaluation) = run.evaluate_one(&case, Some(&self.observer))?
        {
            sites = evaluation
                .observed
                .map(|it| it.seen.counts.iter().map(|&(site, _)| site).collect());
            if let Outcome::Failed(failure) = evaluation.outcome {
                finding = Some(run.finding(case, *failure));
            }
        }
        let at = self.walk.points.partition_point(|other| other.0 < point);
        match sites.filter(|_| pattern == self.walk.pattern) {
            Some(sites) => self.walk.points.insert(at, (point, sites)),
            // A gap whose middle shows nothing cannot be bisected.
            None if pattern == self.walk.pattern => self.walk.points.truncate(at),
            None => {}
        }
        self.plan_ahead(run);
        Ok((cases, finding))
    }

    fn planned_cases(&self) -> u64 {
        40 * WALKS
    }

    fn delay(&self) -> u64 {
        DELAY
    }

    /// Each threshold is an empty file that is named after it, so corpora merge by copying.
    fn finish(&mut self, run: &mut Run) {
        let Some(folder) = folder(run).filter(|_| !self.found.is_empty()) else { return };
        let room = MOST_KEPT.saturating_sub(load(run).len());
        let mut files =
            self.found.iter().take(room).map(|number| folder.join(format!("{number}.{EXTENSION}")));
        let written = std::fs::create_dir_all(&folder)
            .and_then(|()| files.try_for_each(|path| write_new(&path, "").map(drop)));
        run.notes.warnings.extend(
            written.err().map(|cause| {
                format!("cannot keep the thresholds in {}: {cause}", folder.display())
            }),
        );
    }
}

fn folder(run: &Run) -> Option<PathBuf> {
    Some(run.settings.store.as_ref()?.join(&run.evaluator.puzzle.name).join("corpus"))
}

/// The thresholds that earlier runs have kept.
pub(super) fn load(run: &Run) -> Vec<i128> {
    let paths =
        folder(run).into_iter().flat_map(std::fs::read_dir).flatten().flatten().map(|it| it.path());
    let paths = paths.filter(|path| path.extension().is_some_and(|it| it == EXTENSION));
    let numbers: BTreeSet<i128> =
        paths.filter_map(|path| path.file_stem()?.to_str()?.parse().ok()).collect();
    numbers.into_iter().take(MOST_KEPT).collect()
}

/// The sizes within the bounds that have exactly so many cells. The squarest is last.
fn sizes_with(cells: usize, bounds: &Bounds) -> Vec<Size> {
    let short = (1..=cells.isqrt()).filter(|&side| cells.is_multiple_of(side));
    let both =
        short.flat_map(|side| [Size::new(cells / side, side), Size::new(side, cells / side)]);
    both.filter(|&size| bounds.contains(size)).collect()
}

/// A size with exactly so many cells, or else with the next number of cells that a size has.
pub(super) fn size_with(cells: usize, bounds: &Bounds, choices: &mut Choices) -> Size {
    let shapes = (1..=cells.isqrt() + 1).map(|side| Size::new(side, cells.div_ceil(side)));
    let sizes = shapes.flat_map(|size| [size, size.transposed()]).map(|it| bounds.clamp(it).cells());
    let next = sizes.filter(|&other| other >= cells).min();
    next.map_or(bounds.largest(), |cells| choices.pick(&sizes_with(cells, bounds)))
}
