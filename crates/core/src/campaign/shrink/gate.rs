//! The domain proposes inputs, and one gate takes an input only if it is simpler and fails in the
//! same way.

use std::collections::HashSet;
use std::slice;
use std::time::{Duration, Instant};

use gridfuzz_input::error::Result;
use gridfuzz_input::generate::{Gate, Recipe, VARIANTS, steps};
use gridfuzz_input::{Bounds, Input, Size};

use crate::case::Origin;
use crate::exec::{Limits, is_interrupted};
use crate::run::{Finding, Progress, Run, Sweep};
use crate::tuning::ShrinkBudget;
use crate::verdict::Verdict;

/// Each run of a time-out takes the whole limit, or nearly, so it gets only this many.
const RUNS_FOR_A_TIME_OUT: u64 = 150;
/// The side at which every family is tried on a subject that is too slow.
const SMALL_AND_SLOW: usize = 16;
/// How many of the smallest inputs are tried where there is no hope of trying all smaller ones.
const FEW_TINY_INPUTS: u64 = 2000;
/// With more earlier inputs than this, they matter by their number and not by their content.
const MOST_EARLIER_SHRUNK: usize = 4;

struct Shrinker<'a> {
    run: &'a Run<'a>,
    bounds: Bounds,
    limits: Limits,
    best: &'a mut Finding,
    /// Which of the earlier inputs is being shrunk, or none for the failing one.
    earlier: Option<usize>,
    /// What is left.
    budget: ShrinkBudget,
    deadline: Instant,
    tried: HashSet<u64>,
    /// A failure in a warm worker is enough to take a candidate.
    trusts_workers: bool,
    trend: Trend,
}

/// Tells a slow subject from one that hangs. A subject that hangs is quick wherever it ends at all.
#[derive(Default)]
struct Trend {
    quickest: Option<Duration>,
    slow_runs: usize,
    /// The next run then has to start a worker, and its time says nothing.
    has_just_failed: bool,
}

impl Trend {
    /// `time` is that of a run which ended within the limit.
    fn note(&mut self, time: Option<Duration>, limit: f64) {
        let is_a_restart = std::mem::replace(&mut self.has_just_failed, time.is_none());
        let Some(time) = time.filter(|_| !is_a_restart) else { return };
        let quickest = *self.quickest.insert(self.quickest.map_or(time, |it| it.min(time)));
        self.slow_runs += usize::from((time - quickest).as_secs_f64() > limit / 3.0);
    }

    fn is_rising(&self) -> bool {
        self.slow_runs >= 3
    }
}

/// The passes run under the first limits, and the search of all smaller inputs under the second.
/// It gives up, and says so, if a time limit below the real one shows that the subject is only slow.
pub(super) fn shrink_under(run: &Run, finding: &mut Finding, limits: [Limits; 2]) -> Result<bool> {
    let mut budget = finding.budget;
    if finding.failure.verdict == Verdict::TimeLimit {
        budget.runs = budget.runs.min(RUNS_FOR_A_TIME_OUT);
        budget.time = budget.time.min(Duration::from_secs_f64(4.0 + 4.0 * limits[0].seconds));
    }
    // A stored or imported input may be larger than any that the campaign would make.
    let (most, size) = (run.bounds.largest(), finding.input.size());
    let largest = Size::new(most.rows.max(size.rows), most.cols.max(size.cols));
    let mut shrinker = Shrinker {
        run,
        bounds: Bounds::between(run.bounds.smallest(), largest),
        limits: limits[0],
        deadline: finding.end_after(budget.time),
        best: finding,
        earlier: None,
        budget,
        tried: HashSet::new(),
        trusts_workers: false,
        trend: Trend::default(),
    };
    if !shrinker.run_in_workers()? {
        (shrinker.budget, shrinker.deadline) = (budget, shrinker.best.end_after(budget.time));
        shrinker.run_passes()?;
    }
    if shrinker.trend.is_rising() {
        return Ok(true);
    }
    let Finding { input, failure, .. } = &*shrinker.best;
    if input.values() <= budget.tiny_from_values
        && failure.earlier.is_empty()
        && !failure.is_breach()
    {
        shrinker.best.smallest = shrinker.try_every_smaller_input(limits[1])?;
    }
    Ok(false)
}

impl Gate for Shrinker<'_> {
    fn best(&self) -> &Input {
        self.earlier.map_or(&self.best.input, |nth| &self.best.failure.earlier[nth])
    }

    fn bounds(&self) -> &Bounds {
        &self.bounds
    }

    fn is_spent(&self) -> bool {
        self.budget.runs == 0
            || self.budget.values == 0
            || self.trend.is_rising()
            || Instant::now() >= self.deadline
            || is_interrupted()
    }

    fn attempt(&mut self, candidate: Input) -> Result<bool> {
        if self.is_spent() || !self.bounds.contains(candidate.size()) {
            return Ok(false);
        }
        self.budget.values = self.budget.values.saturating_sub(candidate.values());
        if !self.is_simpler(&candidate) || !self.tried.insert(candidate.fingerprint()) {
            return Ok(false);
        }
        self.budget.runs -= 1;
        self.best.shrink_runs += 1;
        let Finding { input, failure: like, .. } = &*self.best;
        let reproducer = self.run.evaluator.reproducer(like, self.limits);
        let start = Instant::now();
        let failure = match self.earlier {
            Some(nth) => {
                let mut earlier = like.earlier.clone();
                earlier[nth] = candidate.clone();
                reproducer.fresh(&earlier, input)?
            }
            None if like.is_breach() => {
                if self.run.evaluator.oracle.objection_to(&candidate)?.is_some() {
                    return Ok(false);
                }
                let failure = self.run.evaluator.breach(Some(&like.subject), &candidate)?;
                failure.filter(|failure| failure.is_breach() && failure.is_like(like))
            }
            None => reproducer
                .first_in(slice::from_ref(&candidate), 0, self.trusts_workers)?
                .map(|hit| hit.1),
        };
        if self.limits.seconds < like.subject.limits().seconds {
            self.trend.note(failure.is_none().then(|| start.elapsed()), self.limits.seconds);
        }
        let Some(failure) = failure else { return Ok(false) };
        self.best.failure = failure;
        if self.earlier.is_none() {
            self.best.input = candidate;
        }
        Ok(true)
    }
}

impl Shrinker<'_> {
    /// Fewer values, or as many and plainer.
    fn is_simpler(&self, candidate: &Input) -> bool {
        let by_weight =
            || self.run.domain.weight(candidate).cmp(&self.run.domain.weight(self.best()));
        candidate.values().cmp(&self.best().values()).then_with(by_weight).is_lt()
    }

    /// A new process costs as much as a hundred warm runs, so only the result gets one. Says whether
    /// it failed there too. If it did not, nothing has changed.
    fn run_in_workers(&mut self) -> Result<bool> {
        let Finding { input, failure, .. } = self.best.clone();
        if failure.passes_a_limit() || failure.is_breach() || !failure.earlier.is_empty() {
            return Ok(false);
        }
        self.trusts_workers = true;
        let confirmed = self.run_passes().and_then(|()| match self.best.input == input {
            true => Ok(Some(failure.clone())),
            false => {
                self.run.evaluator.reproducer(&failure, self.limits).fresh(&[], &self.best.input)
            }
        });
        self.trusts_workers = false;
        self.tried.clear();
        if let Ok(Some(confirmed)) = confirmed {
            self.best.failure = confirmed;
            return Ok(true);
        }
        (self.best.input, self.best.failure) = (input, failure);
        Ok(false)
    }

    fn run_passes(&mut self) -> Result<()> {
        if let Origin::Recipe(recipe) = self.best.case.origin {
            self.shrink_recipe(recipe)?;
        }
        let earlier = Some(self.best.failure.earlier.len()).filter(|&it| it <= MOST_EARLIER_SHRUNK);
        let targets: Vec<_> =
            [None].into_iter().chain((0..earlier.unwrap_or(0)).map(Some)).collect();
        loop {
            let before = (self.best.input.clone(), self.best.failure.earlier.clone());
            for &target in &targets {
                if targets.len() > 1 {
                    self.tried.clear();
                }
                self.earlier = target;
                { self.run.domain }.simplify(self)?;
            }
            self.earlier = None;
            if self.is_spent()
                || (&before.0, &before.1) == (&self.best.input, &self.best.failure.earlier)
            {
                return Ok(());
            }
        }
    }

    /// The same family at a smaller size keeps a structure that cropping would cut.
    fn shrink_recipe(&mut self, mut recipe: Recipe) -> Result<()> {
        // Where the time grows exponentially, some other shape may pass the limit while it is small.
        let is_slow = self.best.failure.verdict == Verdict::TimeLimit
            && self.limits.seconds >= self.best.failure.subject.limits().seconds;
        let size = self.run.domain.fit(Size::new(SMALL_AND_SLOW, SMALL_AND_SLOW), &self.bounds);
        for family in self.run.tuning.families.iter().filter(|_| is_slow) {
            if self.attempt_recipe(Recipe { family, size, ..recipe })? {
                recipe = Recipe { family, size, ..recipe };
                break;
            }
        }
        // Small sizes are cheap to try, so work upwards, with more seeds the smaller they are.
        let Size { rows, cols } = recipe.size;
        'growing: for side in std::iter::successors(Some(3), |side| Some(side * 3 / 2)) {
            let size = Size::new(rows.min(side), cols.min(side));
            if size == recipe.size {
                break;
            }
            for other in 0..=(64 / size.cells() as u64).min(3) {
                let smaller = Recipe { size, seed: recipe.seed ^ (other * VARIANTS), ..recipe };
                if self.attempt_recipe(smaller)? {
                    recipe = smaller;
                    break 'growing;
                }
            }
        }
        for step in steps(recipe.size.rows.max(recipe.size.cols)) {
            for (rows, cols) in [(step, step), (step, 0), (0, step)] {
                while let Size { rows: rows_now, cols: cols_now } = recipe.size
                    && let size =
                        Size::new(rows_now.saturating_sub(rows), cols_now.saturating_sub(cols))
                    && self.attempt_recipe(Recipe { size, ..recipe })?
                {
                    recipe.size = size;
                }
            }
        }
        Ok(())
    }

    fn attempt_recipe(&mut self, recipe: Recipe) -> Result<bool> {
        let is_worth_making = !self.is_spent()
            && recipe.size.cells() < self.best().size().cells()
            && recipe.size == self.run.domain.fit(recipe.size, &self.bounds);
        match is_worth_making.then(|| self.run.domain.make(recipe)).flatten() {
            Some(candidate) => self.attempt(candidate),
            None => Ok(false),
        }
    }

    /// Says whether the best input is now known to have the fewest values.
    fn try_every_smaller_input(&mut self, limits: Limits) -> Result<bool> {
        let fewer = self.best.input.values().saturating_sub(1);
        let ShrinkBudget { tiny_values, tiny_inputs, tiny_time, .. } = self.budget;
        // Far beyond the enumeration's reach it can prove nothing, and a stored case has been
        // through it before.
        let is_replay =
            matches!(self.best.case.origin, Origin::File(_)) && self.best.is_unchanged();
        let is_hopeless = fewer >= 2 * tiny_values || is_replay;
        let tiny_inputs = if is_hopeless { tiny_inputs.min(FEW_TINY_INPUTS) } else { tiny_inputs };
        let time = self.best.deadline.map(|end| end.saturating_duration_since(Instant::now()) / 2);
        let tiny = self.run.tiny_within(time, &self.bounds, fewer.min(tiny_values), tiny_inputs);
        // Where only a few values of a wide range are tried, nothing can be proved either.
        let count =
            tiny.complete_up_to().map_or(tiny.count().min(5 * FEW_TINY_INPUTS), |_| tiny.count());
        let may_prove = tiny.complete_up_to().is_some_and(|complete| complete >= fewer);
        let tiny_time = if may_prove { tiny_time } else { self.budget.time / 2 };
        let reproducer = self.run.evaluator.reproducer(&self.best.failure, limits);
        let most = self.run.tuning.batch;
        let sweep = Sweep {
            positions: 0..count,
            jobs: self.run.settings.jobs,
            deadline: Some(self.best.end_after(tiny_time)),
            batch: most,
            progress: &Progress::default(),
        };
        let (runs, hit) = sweep.first(|batch, job| {
            let inputs: Vec<Input> = batch.clone().map(|index| tiny.input(index)).collect();
            let hit = reproducer.first_in(&inputs, job, false)?;
            Ok(hit.map(|(at, failure)| (batch.start + at as u64, (inputs[at].clone(), failure))))
        })?;
        let has_tried_all = !reproducer.has_skipped() && (hit.is_some() || runs == tiny.count());
        self.best.shrink_runs += runs;
        if let Some(hit) = hit {
            (self.best.input, self.best.failure) = hit;
        }
        let values = self.best.input.values();
        Ok(has_tried_all
            && tiny.complete_up_to().is_some_and(|complete| complete + 1 >= values)
            && self.run.fewest_cells_left_out(&self.bounds) >= values)
    }
}
