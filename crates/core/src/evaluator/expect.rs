//! Finds the answers that a batch of inputs is held to.

use std::time::Instant;

use gridfuzz_input::Input;
use gridfuzz_input::error::Result;

use super::{Evaluator, Observer, Purpose};
use crate::answer::Answer;
use crate::exec::{Counts, Executor, Mode, deadline};

const REFERENCE_SHARE: f64 = 0.4;
const LEAST_REFERENCE_SECONDS: f64 = 0.6;

/// Whose word an answer is judged by.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Source {
    /// The reference, a written answer, or a checker that needs neither.
    Oracle,
    StandIn,
    Nobody,
}

pub(super) struct Expected {
    pub answer: Option<Answer>,
    pub source: Source,
    /// The reference's coverage, where it was counted.
    pub counts: Counts,
}

impl Expected {
    fn new(answer: Option<Answer>, source: Source) -> Expected {
        Expected { answer, source, counts: Counts::new() }
    }
}

impl Evaluator {
    /// One for each input; or with a build of the reference that counts, up to its first fault.
    pub(super) fn expect_for(
        &self,
        inputs: &[Input],
        observer: Option<&Observer>,
        job: usize,
    ) -> Result<Vec<Expected>> {
        match observer.map(|observer| &observer.purpose) {
            Some(Purpose::Measure { .. } | Purpose::Sanitize) => {
                Ok(inputs.iter().map(|_| Expected::new(None, Source::Nobody)).collect())
            }
            Some(Purpose::Coverage { reference: Some(build) }) => {
                self.expect_with_counts(inputs, &**build, Mode::Warm(job))
            }
            _ => self.expect(
                inputs,
                Mode::Warm(job),
                self.prefers_stand_in,
                self.reference_seconds(),
            ),
        }
    }

    /// Under a deadline the reference leaves most of the time that is left to the subjects.
    fn reference_seconds(&self) -> f64 {
        let left = deadline::current().map(|end| end.saturating_duration_since(Instant::now()));
        left.map_or(f64::MAX, |left| {
            (left.as_secs_f64() * REFERENCE_SHARE).max(LEAST_REFERENCE_SECONDS)
        })
    }

    /// The stand-in answers first if it is to be used, and otherwise where the reference cannot.
    pub(super) fn expect(
        &self,
        inputs: &[Input],
        mode: Mode,
        uses_stand_in: bool,
        seconds: f64,
    ) -> Result<Vec<Expected>> {
        let stand_in = self.oracle.stand_in.as_ref();
        if let Some(stand_in) = stand_in.filter(|_| uses_stand_in) {
            let seen = stand_in.run(inputs, mode, stand_in.limits())?;
            let answers = seen.into_iter().map_while(|seen| seen.answer.ok());
            let expected: Vec<_> =
                answers.map(|it| Expected::new(Some(it), Source::StandIn)).collect();
            if expected.len() == inputs.len() {
                return Ok(expected);
            }
        }
        let complete = |(input, answer): (&Input, Option<Answer>)| {
            if answer.is_some() || self.oracle.needs_no_answer() || self.oracle.has_only_laws {
                return Ok(Expected::new(answer, Source::Oracle));
            }
            let seen = stand_in.map(|it| it.run_one(input, mode, it.limits())).transpose()?;
            let answer = seen.and_then(|seen| seen.answer.ok());
            let source = if answer.is_some() { Source::StandIn } else { Source::Nobody };
            Ok(Expected::new(answer, source))
        };
        inputs.iter().zip(self.oracle.answers(inputs, mode, seconds)?).map(complete).collect()
    }

    fn expect_with_counts(
        &self,
        inputs: &[Input],
        build: &dyn Executor,
        mode: Mode,
    ) -> Result<Vec<Expected>> {
        let in_reach = self.oracle.reference.as_ref().map_or(0, |it| it.in_reach(inputs));
        let seen = build.run(&inputs[..in_reach], mode, build.limits().shortened_for(inputs))?;
        let is_slow = seen
            .last()
            .is_some_and(|it| it.answer.as_ref().is_err_and(|it| it.verdict.is_a_limit()));
        let counted = seen.into_iter().map_while(|seen| {
            Some(Expected {
                answer: Some(seen.answer.ok()?),
                source: Source::Oracle,
                counts: seen.counts,
            })
        });
        let mut expected: Vec<Expected> = counted.collect();
        // The reference itself answers the rest, and only it can be blamed for a fault.
        let rest = &inputs[expected.len()..];
        expected.extend(self.expect(
            if is_slow { &rest[..1] } else { rest },
            mode,
            false,
            self.reference_seconds(),
        )?);
        if let Some(last) = expected.last_mut().filter(|_| is_slow) {
            last.counts = vec![(0, u64::MAX)];
        }
        Ok(expected)
    }
}
