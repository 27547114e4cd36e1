//! Finds the sizes and counts at which the engines change their method, and tests both sides.
//!
//! It runs one pattern at growing steps along an axis, such as the number of rows. Where some code
//! runs at one step and not at the next, it bisects to the edge. An edge that a second pattern
//! shows too is a threshold. Those are kept in the corpus, where runs without coverage find them.

mod kept;
mod walk;

use std::collections::{BTreeSet, VecDeque};

use gridfuzz_input::error::Result;
pub(super) use kept::load;
pub(super) use walk::size_with;
use walk::{Axis, Sites, Walk};

use super::scheduler::Stream;
use crate::evaluator::{Observer, Outcome};
use crate::run::{Finding, Run};

/// Its share during its first walks, and after them.
const SHARES: [f64; 2] = [120.0, 5.0];
const DELAY: u64 = 500;
/// How many walks along an axis there are when the user sets no budget.
const WALKS: u64 = 16;
/// How many other patterns are tried on the two sides of an edge.
const PATTERNS_AT_AN_EDGE: u64 = 6;

/// The cheapest come first.
const AXES: [Axis; 4] = [Axis::Cols, Axis::Rows, Axis::Cells, Axis::Count];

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
    /// The edge on which other patterns are being tried.
    edge: Option<Edge>,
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
            edge: None,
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
                    self.edge = Some(Edge { above, changed, reached_below: None });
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
        let Some(edge) = &mut self.edge else { return };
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

    fn finish(&mut self, run: &mut Run) {
        kept::save(&self.found, run);
    }
}
