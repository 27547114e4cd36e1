//! Runs a numbered sequence of cases on many jobs, and finds and counts what one job alone would.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Mutex;

use gridfuzz_input::error::Result;

use super::{CaseCounts, Finding, Run, Shard, Sweep, in_parallel};
use crate::case::Case;
use crate::evaluator::{Evaluation, Observer, Outcome};
use crate::exec::lock;

/// A turn is divided into at least this many batches, so that several jobs can share it.
const BATCHES_OF_A_TURN: u64 = 8;

/// Cases that depend on their index and the seed alone. That is what makes a campaign repeatable
/// with any number of jobs, and lets shards divide it without speaking to each other.
pub(crate) trait Sequence: Sync {
    /// None where a recipe leads to no legal input.
    fn case(&self, index: u64) -> Result<Option<Case>>;

    /// About how many cells a case has.
    fn cells(&self) -> usize;

    /// The most cases that a job should take at once.
    fn most_in_a_batch(&self) -> u64 {
        u64::MAX
    }
}

impl Sequence for Vec<Case> {
    fn case(&self, index: u64) -> Result<Option<Case>> {
        Ok(Some(self[index as usize].clone()))
    }

    fn cells(&self) -> usize {
        1
    }

    fn most_in_a_batch(&self) -> u64 {
        1
    }
}

/// Adds up the counts of batches in their order, up to the first failure. Other jobs may have run
/// later cases by then, and those do not count.
#[derive(Default)]
struct Ledger {
    total: CaseCounts,
    has_ended: bool,
    /// Batches that ended before an earlier one, by their first position, and whether each failed.
    early: BTreeMap<u64, (CaseCounts, bool)>,
}

impl Ledger {
    fn enter(&mut self, start: u64, counts: CaseCounts, has_failed: bool) {
        self.early.insert(start, (counts, has_failed));
        while !self.has_ended
            && let Some((counts, has_failed)) = self.early.remove(&self.total.positions())
        {
            self.total += counts;
            self.has_ended = has_failed;
        }
    }
}

impl Run<'_> {
    /// Runs all of these cases, whatever the budget.
    pub fn run_all(&mut self, cases: Vec<Case>) -> Result<Option<Finding>> {
        self.run_sequence(&cases, 0..cases.len() as u64, Shard::WHOLE)
    }

    /// Runs this shard's part of these cases, and says how far all shards have got together. That
    /// is short of the end after a failure, and after the deadline.
    pub(crate) fn run_planned(
        &mut self,
        sequence: &dyn Sequence,
        indices: Range<u64>,
    ) -> Result<(u64, Option<Finding>)> {
        let (shard, cases, before) =
            (self.next_shard, indices.end - indices.start, self.counts.positions());
        let finding = self.run_sequence(sequence, indices, shard)?;
        let ran = self.counts.positions() - before;
        let cases = if ran == shard.share(cases) && finding.is_none() {
            cases
        } else {
            cases.min(ran * shard.of)
        };
        self.next_shard = shard.after(cases);
        Ok((cases, finding))
    }

    /// Runs and counts one case. None if the deadline cut it short.
    pub(crate) fn evaluate_one(
        &mut self,
        case: &Case,
        observer: Option<&Observer>,
    ) -> Result<Option<Evaluation>> {
        let evaluate =
            |case: &Case, job| self.evaluator.evaluate(std::slice::from_ref(case), observer, job);
        let evaluation = in_parallel(std::slice::from_ref(case), 1, None, evaluate)?
            .into_iter()
            .flatten()
            .next();
        evaluation.iter().for_each(|it| self.counts.record(case, &it.outcome));
        Ok(evaluation)
    }

    fn run_sequence(
        &mut self,
        sequence: &dyn Sequence,
        indices: Range<u64>,
        shard: Shard,
    ) -> Result<Option<Finding>> {
        let index = |position: u64| indices.start + shard.first + position * shard.of;
        let (cases, most) = (shard.share(indices.end - indices.start), self.tuning.batch);
        let by_size = (self.tuning.batch_values / sequence.cells()) as u64;
        let batch = by_size
            .min(cases.div_ceil(BATCHES_OF_A_TURN))
            .min(sequence.most_in_a_batch())
            .clamp(1, most);
        let ledger = Mutex::new(Ledger::default());
        let visit = |positions: Range<u64>, job| {
            let (counts, hit) = self.run_batch(sequence, positions.clone().map(index), job)?;
            let end = positions.start + counts.positions();
            lock(&ledger).enter(positions.start, counts, hit.is_some());
            Ok(hit.map(|hit| (end - 1, hit)))
        };
        let sweep = Sweep {
            positions: 0..cases,
            jobs: self.settings.jobs,
            deadline: None,
            batch,
            progress: self.progress,
        };
        let (_, hit) = sweep.first(visit)?;
        self.counts += std::mem::take(&mut lock(&ledger).total);
        Ok(hit)
    }

    /// Counts the cases up to and including the first that fails.
    fn run_batch(
        &self,
        sequence: &dyn Sequence,
        indices: impl Iterator<Item = u64>,
        job: usize,
    ) -> Result<(CaseCounts, Option<Finding>)> {
        let reference = self.evaluator.oracle.reference.as_ref().filter(|_| self.needs_answers);
        let (mut cases, mut skipped_before) =
            (Vec::with_capacity(indices.size_hint().0), vec![(0, 0)]);
        for index in indices {
            let (unmade, left_out) = &mut skipped_before[cases.len()];
            match sequence.case(index)? {
                Some(case) if reference.is_some_and(|it| !it.reaches(&case.input)) => {
                    *left_out += 1
                }
                Some(case) => (cases.push(case), skipped_before.push((0, 0))).0,
                None => *unmade += 1,
            }
        }
        let mut counts = CaseCounts::default();
        let mut evaluations =
            self.evaluator.evaluate(&cases, self.observer.as_ref(), job)?.into_iter();
        for (case, (unmade, left_out)) in
            cases.into_iter().map(Some).chain([None]).zip(skipped_before)
        {
            (0..unmade).for_each(|_| counts.record_unmade());
            counts.left_out += left_out;
            let Some((case, evaluation)) = case.zip(evaluations.next()) else { break };
            counts.record(&case, &evaluation.outcome);
            if let Outcome::Failed(failure) = evaluation.outcome {
                return Ok((counts, Some(self.finding(case, *failure))));
            }
        }
        Ok((counts, None))
    }
}
