//! Every tiny input, fewest values first.

use gridfuzz_input::error::{Error, Result};
use gridfuzz_input::generate::Enumeration;

use crate::case::{Case, Origin};
use crate::run::{Enumerated, Finding, Run, Sequence};
use crate::stages::scheduler::Stream;

const SHARE: f64 = 36.0;
/// By the clock a tiny case may cost as much as a middling one, and yet most faults show on one.
const SHARE_BY_THE_CLOCK: f64 = 100.0;
/// It gets no more than this part of the cases that were asked for.
const MOST_OF_THE_CASES: u64 = 5;
/// Under `--time` alone, listing them takes about this part of the time at most.
const MOST_OF_THE_TIME: u32 = 10;
/// The most inputs that `--exhaustive` takes on.
const MOST_EXHAUSTIVE: u64 = 10_u64.pow(12);

pub(super) struct Enumerate {
    inputs: Box<dyn Enumeration>,
    next: u64,
    share: f64,
}

impl Enumerate {
    pub fn new(run: &Run) -> Result<Enumerate> {
        let share = if run.clock().is_some() { SHARE_BY_THE_CLOCK } else { SHARE };
        let Some(values) = run.settings.exhaustive else {
            let most = run
                .tuning
                .tiny_inputs
                .min(run.cases_to_make().unwrap_or(u64::MAX) / MOST_OF_THE_CASES);
            let time = run.clock().map(|time| time / MOST_OF_THE_TIME);
            return Ok(Enumerate {
                inputs: run.tiny_within(time, &run.bounds, usize::MAX, most),
                next: 0,
                share,
            });
        };
        let inputs = run.domain.tiny(&run.bounds, values, MOST_EXHAUSTIVE);
        let reached = inputs.complete_up_to().unwrap_or(0);
        if reached < values.min(run.bounds.largest().cells()) {
            let (name, nouns) = (&run.evaluator.puzzle.name, run.domain.nouns());
            return Err(Error::Input(format!(
                "{name} has too many {}s to enumerate beyond {reached} {}s",
                nouns.input, nouns.value
            )));
        }
        Ok(Enumerate { inputs, next: 0, share })
    }
}

impl Sequence for Enumerate {
    fn case(&self, index: u64) -> Result<Option<Case>> {
        Ok(Some(Case::new(self.inputs.input(index), Origin::Tiny)))
    }

    fn cells(&self) -> usize {
        1
    }
}

impl Stream for Enumerate {
    fn share(&self) -> f64 {
        self.share
    }

    fn next_values(&self, _: &Run) -> Option<usize> {
        (self.next < self.inputs.count()).then_some(self.cells())
    }

    fn take_turn(&mut self, run: &mut Run, cases: u64) -> Result<(u64, Option<Finding>)> {
        let turn = run.run_planned(self, self.next..self.inputs.count().min(self.next + cases))?;
        self.next += turn.0;
        Ok(turn)
    }

    fn planned_cases(&self) -> u64 {
        self.inputs.count()
    }

    /// All inputs with fewer values than the next one have run, unless other shards had some.
    fn finish(&mut self, run: &mut Run) {
        let has_run_all = self.next > 0 && run.counts.tiny.cases == self.next;
        let Some(complete) = self.inputs.complete_up_to().filter(|_| has_run_all) else { return };
        let is_at_its_end = self.next == self.inputs.count();
        let next = if is_at_its_end { usize::MAX } else { self.inputs.input(self.next).values() };
        let values =
            complete.min(next.min(run.fewest_cells_left_out(&run.bounds)).saturating_sub(1));
        let has_no_others = is_at_its_end && self.inputs.input(self.next - 1).values() <= values;
        run.notes.enumerated = Some(Enumerated { values, is_exact: has_no_others });
    }
}
