//! Finds the sizes and counts at which the engines change their method, and tests both sides.
//!
//! It runs one pattern at growing steps along an axis, such as the number of rows. Where some code
//! runs at one step and not at the next, it bisects to the edge. An edge that a second pattern
//! shows too is a threshold. Those are kept in the corpus, where runs without coverage find them.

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
/// Beyond the bounds, a walk along a side ends at this many cells.
const LONGEST_STRIP: usize = 2_000_000;
/// A walk along one side has the other about this long.
const OTHER_SIDE: usize = 20;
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
    /// For a walk across a threshold of the other side, that threshold.
    across: Option<usize>,
    /// The points that have run, in ascending order, and the code that each reached.
    points: Vec<(usize, Sites)>,
    /// The points to run next, each with its pattern.
    queue: VecDeque<(usize, u64)>,
    /// The edge on which other patterns are being tried.
    edge: Option<Edge>,
}

struct Edge {
    above: usize,
    /// The code that runs on only one side of it.
    changed: Sites,
    /// What the latest pattern reached below it.
    reached_below: Option<Sites>,
}

pub(super) struct Thresholds {
    observer: Observer,
    walks: u64,
    walk: Walk,
    /// The code whose edge has been found, so that each is sought once for each axis.
    explained: [Sites; 4],
    found: BTreeSet<usize>,
    /// A method may depend on both sides, so a threshold of one is followed by a walk along the other.
    crossings: VecDeque<(Axis, usize)>,
}

impl Thresholds {
    pub fn new(observer: Observer, run: &Run) -> Thresholds {
        Thresholds {
            observer,
            walks: 0,
            walk: Walk::new(AXES[0], 0, None, run),
            explained: Default::default(),
            found: BTreeSet::new(),
            crossings: VecDeque::new(),
        }
    }

    /// Queues the middle of the lowest gap across which the code changes, or tests an edge.
    fn plan_ahead(&mut self, run: &Run) {
        let explained = &mut self.explained[self.walk.axis as usize];
        let walk = &mut self.walk;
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
                let changed: Sites = changed
                    .filter(|site| !explained.contains(site) && flips(site) == 1)
                    .copied()
                    .collect();
                (!changed.is_empty()).then_some((pair[0].0, pair[1].0, changed))
            });
            let Some((below, above, changed)) = edge else {
                return self.walk = self.next_walk(run);
            };
            match walk.point_between(below, above, &run.bounds) {
                Some(middle) => walk.queue.push_back((middle, walk.pattern)),
                None => {
                    explained.extend(&changed);
                    let patterns =
                        (1..=PATTERNS_AT_AN_EDGE).filter(|_| !self.found.contains(&above));
                    let sides = |nth| [below, above].map(|point| (point, walk.pattern + nth));
                    walk.queue.extend(patterns.flat_map(sides));
                    walk.edge = Some(Edge { above, changed, reached_below: None });
                }
            }
        }
    }

    fn next_walk(&mut self, run: &Run) -> Walk {
        let crossing = self.crossings.pop_front();
        self.walks += u64::from(crossing.is_none());
        let axis = crossing.map_or(AXES[self.walks as usize % AXES.len()], |it| it.0);
        Walk::new(axis, self.walks / AXES.len() as u64, crossing.map(|it| it.1), run)
    }

    /// Notes what another pattern reached on one side of the edge.
    fn try_the_edge(&mut self, point: usize, sites: Option<Sites>) {
        let Some(edge) = &mut self.walk.edge else { return };
        if point < edge.above {
            return edge.reached_below = sites;
        }
        let Some((below, above)) = edge.reached_below.take().zip(sites) else { return };
        let differs = |site| below.contains(site) != above.contains(site);
        let is_shown =
            2 * edge.changed.iter().filter(|site| differs(site)).count() > edge.changed.len();
        if is_shown && self.found.insert(point) && self.walk.across.is_none() {
            self.crossings.extend(match self.walk.axis {
                Axis::Rows => Some((Axis::Cols, point)),
                Axis::Cols => Some((Axis::Rows, point)),
                Axis::Cells | Axis::Count => None,
            });
        }
    }
}

impl Walk {
    fn new(axis: Axis, pattern: u64, across: Option<usize>, run: &Run) -> Walk {
        let (most, widest) = (run.bounds.largest(), run.widest().largest());
        let strip =
            run.cells_beyond().unwrap_or(0).min(LONGEST_STRIP) / across.unwrap_or(OTHER_SIDE);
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
        Walk { axis, pattern, across, points: Vec::new(), queue, edge: None }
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
                self.across.unwrap_or(OTHER_SIDE)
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
                Size::new(side, side)
            }
        };
        let is_a_side = matches!(self.axis, Axis::Rows | Axis::Cols);
        let bounds = if is_a_side { run.widest() } else { run.bounds.clone() };
        let recipe = Recipe { family, size: run.domain.fit(size, &bounds), seed };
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
        match sites {
            _ if pattern != self.walk.pattern => self.try_the_edge(point, sites),
            Some(sites) => self.walk.points.insert(at, (point, sites)),
            // A gap whose middle shows nothing cannot be bisected.
            None => self.walk.points.truncate(at),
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
pub(super) fn load(run: &Run) -> Vec<usize> {
    let paths =
        folder(run).into_iter().flat_map(std::fs::read_dir).flatten().flatten().map(|it| it.path());
    let paths = paths.filter(|path| path.extension().is_some_and(|it| it == EXTENSION));
    let numbers: BTreeSet<usize> =
        paths.filter_map(|path| path.file_stem()?.to_str()?.parse().ok()).collect();
    numbers.into_iter().filter(|&number| number > 1).take(MOST_KEPT).collect()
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
    let sizes =
        shapes.flat_map(|size| [size, size.transposed()]).map(|it| bounds.clamp(it).cells());
    let next = sizes.filter(|&other| other >= cells).min();
    next.map_or(bounds.largest(), |cells| choices.pick(&sizes_with(cells, bounds)))
}
