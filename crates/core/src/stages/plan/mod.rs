//! The streams whose cases depend on nothing but the seed and their own position: random inputs of
//! middling size, the enumeration, every family at each class of sizes, and the user's generator.

mod draws;
mod enumerate;
mod families;
mod generator;
mod numbers;

use gridfuzz_input::error::Result;

use super::scheduler::Stream;
use crate::run::{Finding, Run, Sequence};

/// How many times its share a stream has during its head start.
const HEAD_START: f64 = 10.0;

/// The streams of the plan. Of two that are equally due, the earlier goes first.
pub(super) fn streams(run: &mut Run) -> Result<Vec<Box<dyn Stream>>> {
    let tiny = Box::new(enumerate::Enumerate::new(run)?);
    if run.settings.exhaustive.is_some() {
        return Ok(vec![tiny]);
    }
    run.notes.aimed_at = Some(run.domain.fit(run.bounds.largest(), &run.bounds));
    let others =
        [families::streams(run), Vec::from_iter(generator::stream(run)?), numbers::streams(run)];
    let others = others.into_iter().flatten().map(|stream| Box::new(stream) as Box<dyn Stream>);
    Ok([tiny as Box<dyn Stream>].into_iter().chain(others).collect())
}

/// A sequence of cases, and how far it has been run.
struct Planned {
    sequence: Box<dyn Sequence>,
    next: u64,
    /// Under a budget from the user the sequence goes on past this.
    length: u64,
    share: f64,
    /// For so many cases it has several times that share.
    head_start: u64,
    delay: u64,
    is_largest: bool,
}

impl Planned {
    fn new(sequence: impl Sequence + 'static, length: u64, share: f64) -> Planned {
        Planned {
            sequence: Box::new(sequence),
            next: 0,
            length,
            share,
            head_start: 0,
            delay: 0,
            is_largest: false,
        }
    }
}

impl Stream for Planned {
    fn share(&self) -> f64 {
        if self.next < self.head_start { HEAD_START * self.share } else { self.share }
    }

    fn next_values(&self, run: &Run) -> Option<usize> {
        (self.next < self.length || run.left().is_some()).then(|| self.sequence.cells())
    }

    fn take_turn(&mut self, run: &mut Run, cases: u64) -> Result<(u64, Option<Finding>)> {
        let end = if run.left().is_some() { u64::MAX } else { self.length };
        let (cases, finding) =
            run.run_planned(&*self.sequence, self.next..end.min(self.next + cases))?;
        // A case that the deadline cut short is not tried again.
        self.next += cases.max(1);
        Ok((cases, finding))
    }

    fn planned_cases(&self) -> u64 {
        self.length
    }

    fn delay(&self) -> u64 {
        self.delay
    }

    fn is_sure_of_a_turn(&self) -> bool {
        self.is_largest
    }
}
