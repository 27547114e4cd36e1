//! The state of one campaign, which its stages share: the budget, the counts and the notes.

pub(crate) mod budget;
mod counts;
mod finding;
mod room;
mod sequence;
mod settings;
mod sweep;

use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

pub use budget::Budget;
pub use counts::{CaseCounts, Group};
pub use finding::Finding;
use gridfuzz_input::error::Result;
use gridfuzz_input::generate::{Domain, Enumeration};
use gridfuzz_input::{Bounds, Input, Size};
pub(crate) use room::Room;
pub(crate) use sequence::Sequence;
pub use settings::{Settings, Shard};
pub(crate) use sweep::in_parallel;
pub use sweep::{Progress, Sweep};

use crate::case::Case;
use crate::evaluator::{Evaluator, Failure, Observer};
use crate::exec::deadline;
use crate::report::{Usage, Worst};
use crate::tuning::Tuning;

/// Against the clock, only so many tiny inputs are listed at first.
const FIRST_TINY_INPUTS: u64 = 160;

/// What the stages have to say, apart from their counts.
#[derive(Default)]
pub struct Notes {
    pub warnings: Vec<String>,
    /// Further lines for the report, each with its label.
    pub lines: Vec<(&'static str, String)>,
    /// The tiny cases were every legal input of up to this many values, and perhaps some more.
    pub enumerated: Option<Enumerated>,
    /// The largest size, if the families were meant to reach it.
    pub aimed_at: Option<Size>,
    pub unrun_lines: Option<Vec<u32>>,
    /// How many stored cases are no legal inputs.
    pub skipped: usize,
    /// How many cases ran under the sanitizers.
    pub sanitized: u64,
    pub usage: Option<Usage>,
    pub worst: Option<Worst>,
    /// An input for the campaign to store although it does not fail, and its folder within the
    /// puzzle's own.
    pub keep: Option<(&'static str, Input)>,
}

#[derive(Clone, Copy)]
pub struct Enumerated {
    pub values: usize,
    /// There were no others among them.
    pub is_exact: bool,
}

pub struct Run<'a> {
    pub settings: &'a Settings,
    pub evaluator: &'a Evaluator,
    pub domain: &'a dyn Domain,
    pub progress: &'a Progress,
    pub tuning: Tuning,
    /// If there is one, every sequence is run under it.
    pub observer: Option<Observer>,
    pub bounds: Bounds,
    pub counts: CaseCounts,
    pub notes: Notes,
    /// What the coverage-guided search has kept, the most telling first.
    pub corpus: Vec<Input>,
    /// A sequence's cases that the reference cannot answer are left out.
    pub(crate) needs_answers: bool,
    /// Even a plan with no budget ends by this time.
    pub(crate) latest_end: Option<Instant>,
    /// How many of the cases asked for went to stored cases and samples.
    spent_on_replay: u64,
    /// This shard's place among the cases that the plan has yet to make.
    next_shard: Shard,
    started: Instant,
    budget_started: Instant,
}

impl<'a> Run<'a> {
    pub(crate) fn new(
        settings: &'a Settings,
        evaluator: &'a Evaluator,
        progress: &'a Progress,
    ) -> Result<Run<'a>> {
        let now = Instant::now();
        Ok(Run {
            settings,
            evaluator,
            domain: &*evaluator.puzzle.domain,
            progress,
            tuning: evaluator.tuning.clone(),
            observer: None,
            bounds: settings.bounds(evaluator)?,
            counts: CaseCounts::default(),
            notes: Notes::default(),
            corpus: Vec::new(),
            needs_answers: false,
            latest_end: None,
            spent_on_replay: 0,
            next_shard: settings.shard,
            started: now,
            budget_started: now,
        })
    }

    /// Starts the clock, once the stored cases and the samples have all run. They count towards the
    /// cases asked for, unless they would take more than half of those.
    pub(crate) fn start_budget(&mut self, replayed: u64) {
        let fits = self.settings.cases.is_some_and(|cases| replayed <= cases / 2);
        (self.spent_on_replay, self.budget_started) =
            (if fits { replayed } else { 0 }, Instant::now());
    }

    /// Does something, such as compiling, that does not count against the budget.
    pub fn off_the_clock<T>(&mut self, task: impl FnOnce() -> T) -> T {
        let (start, result) = (Instant::now(), deadline::under(None, task));
        self.budget_started += start.elapsed();
        deadline::postpone(start.elapsed());
        result
    }

    pub(crate) fn elapsed(&self) -> Duration {
        self.started.elapsed()
    }

    /// How much of the time that was asked for is gone.
    pub(crate) fn budget_elapsed(&self) -> Duration {
        self.budget_started.elapsed()
    }

    pub(crate) fn deadline(&self) -> Option<Instant> {
        self.scheduled_part(1.0).deadline
    }

    /// The time that was asked for, if that is the only budget. Only then may the clock change
    /// which cases run.
    pub(crate) fn clock(&self) -> Option<Duration> {
        self.settings.time.filter(|_| self.settings.cases.is_none())
    }

    /// How many new cases were asked for, from all shards together.
    pub(crate) fn cases_to_make(&self) -> Option<u64> {
        self.settings.cases.map(|cases| cases.saturating_sub(self.spent_on_replay))
    }

    /// What is left of the cases and the time that were asked for. None if neither was.
    pub fn left(&self) -> Option<Budget> {
        let done = self.counts.made().cases + self.counts.maximized;
        let cases =
            self.cases_to_make().map(|cases| self.settings.shard.share(cases).saturating_sub(done));
        let is_asked = cases.is_some() || self.settings.time.is_some();
        is_asked.then(|| Budget { cases: cases.unwrap_or(u64::MAX), ..self.scheduled_part(1.0) })
    }

    /// How many cases the scheduler may have had, from all shards, and by when, once it has used this
    /// part of what was asked for.
    pub(crate) fn scheduled_part(&self, part: f64) -> Budget {
        let measured = self.counts.maximized * self.settings.shard.of;
        let cases = self
            .cases_to_make()
            .map(|cases| ((cases as f64 * part) as u64).saturating_sub(measured));
        let deadline =
            self.settings.time.and_then(|time| self.budget_started.checked_add(time.mul_f64(part)));
        Budget {
            cases: cases.unwrap_or(u64::MAX),
            work: u64::MAX,
            deadline: deadline.or(self.latest_end),
        }
    }

    /// Tells the progress bar of more cases to come, where no budget says how many there will be.
    pub(crate) fn announce(&self, cases: u64) {
        let length = match self.left() {
            Some(_) => self.settings.cases.map_or(u64::MAX, |it| self.settings.shard.share(it)),
            None => {
                self.progress.length.load(Relaxed).saturating_add(self.settings.shard.share(cases))
            }
        };
        self.progress.length.store(length, Relaxed);
    }

    /// The tiny inputs, or as many as can be listed in about this time. A statement's are all built
    /// at once, which takes seconds if it has many constraints.
    pub(crate) fn tiny_within(
        &self,
        time: Option<Duration>,
        bounds: &Bounds,
        values: usize,
        inputs: u64,
    ) -> Box<dyn Enumeration> {
        let (start, mut most) = (Instant::now(), time.map_or(inputs, |_| FIRST_TINY_INPUTS));
        loop {
            let tiny = self.domain.tiny(bounds, values, most.min(inputs));
            if most >= inputs || time.is_some_and(|time| 4 * start.elapsed() > time) {
                return tiny;
            }
            most *= 4;
        }
    }

    /// The fewest cells of a legal size that `--max-size` leaves out. Nothing can be claimed of all
    /// inputs with that many.
    pub(crate) fn fewest_cells_left_out(&self, bounds: &Bounds) -> usize {
        let (least, most, all) = (bounds.smallest(), bounds.largest(), &self.tuning.bounds);
        let beyond = [Size::new(most.rows + 1, least.cols), Size::new(least.rows, most.cols + 1)];
        beyond
            .into_iter()
            .filter(|&it| all.contains(it))
            .map(Size::cells)
            .min()
            .unwrap_or(usize::MAX)
    }

    pub fn finding(&self, case: Case, failure: Failure) -> Finding {
        Finding::new(case, failure, self.tuning.shrink, self.elapsed())
    }
}
