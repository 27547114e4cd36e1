//! Holds the reference and the engines to the puzzle's laws.

use std::sync::Arc;

use gridfuzz_input::Input;
use gridfuzz_input::error::Result;
use gridfuzz_input::generate::Choices;

use super::{Evaluation, Evaluator, Failure, Outcome, Subject, failure};
use crate::case::{Case, Origin};
use crate::exec::{Executor, Mode, deadline};
use crate::puzzle::Breach;
use crate::verdict::Verdict;

impl Evaluator {
    /// The first broken law among cases that have passed. Where the reference gave no answer, the
    /// laws are always checked.
    pub(super) fn first_breach(
        &self,
        cases: &[Case],
        passed: &[Evaluation],
        mode: Mode,
    ) -> Result<Option<(usize, Failure)>> {
        if self.subjects[0].laws.is_none() {
            return Ok(None);
        }
        // The cases drawn for each subject, and last those for the reference.
        let mut drawn = vec![Vec::new(); self.subjects.len() + 1];
        for (index, (case, evaluation)) in cases.iter().zip(passed).enumerate() {
            let mut choices = Choices::new(case.input.size().cells() as u64 ^ case.salt());
            match (&evaluation.outcome, &case.origin) {
                (Outcome::Repeated, _) => {}
                _ if self.puzzle.cases_for_a_law == 1 => {
                    drawn.iter_mut().for_each(|it| it.push(index))
                }
                (Outcome::Uncompared, _) => drawn[self.subjects.len() - 1].push(index),
                _ if !choices.one_in(self.puzzle.cases_for_a_law) => {}
                // The mirror images of a tiny input are enumerated too, so all that a law can still
                // find there is a mistake that the reference shares.
                (_, origin) if matches!(origin, Origin::Tiny) || choices.one_in(2) => {
                    drawn[self.subjects.len()].push(index)
                }
                _ => drawn[choices.below(self.subjects.len())].push(index),
            }
        }
        let mut first: Option<(usize, Failure)> = None;
        for (nth, indices) in drawn.iter_mut().enumerate() {
            let subject = self.subjects.get(nth);
            let is_judged = |&index: &usize| matches!(passed[index].outcome, Outcome::Agreed);
            indices.retain(|index| subject.is_some() || is_judged(index));
            if indices.is_empty() {
                continue;
            }
            let Some(laws) = self.laws_on(subject) else { continue };
            let inputs: Vec<Input> = indices.iter().map(|&at| cases[at].input.clone()).collect();
            for (seen, &index) in laws.run(&inputs, mode, laws.limits())?.iter().zip(&*indices) {
                if !seen.answer.as_ref().is_ok_and(|answer| answer.is_silence())
                    && first.as_ref().is_none_or(|(earliest, _)| index < *earliest)
                    && let Some(failure) = self.breach(subject, &cases[index].input)?
                    && !self.stats.is_known(&failure, &cases[index].input)
                {
                    first = Some((index, failure));
                }
            }
        }
        Ok(first)
    }

    fn laws_on<'a>(&'a self, subject: Option<&'a Arc<Subject>>) -> Option<&'a dyn Executor> {
        subject.map_or(&self.laws_on_reference, |subject| &subject.laws).as_deref()
    }

    /// Checks the laws in a new process, on a subject or else on the reference. An input on which
    /// the subject plainly fails says more than a broken law, so that is looked for.
    pub fn breach(&self, subject: Option<&Arc<Subject>>, input: &Input) -> Result<Option<Failure>> {
        let Some(laws) = self.laws_on(subject) else { return Ok(None) };
        let (verdict, breach) = match laws.run_one(input, Mode::Fresh, laws.limits())?.answer {
            Ok(answer) => match Breach::read(&answer, &*self.puzzle.domain) {
                Some(breach) => (Verdict::WrongAnswer, breach),
                None => return Ok(None),
            },
            Err(fault) if fault.verdict == Verdict::TimeLimit && deadline::has_passed() => {
                return Err(deadline::cut_short());
            }
            Err(fault) => {
                let how = format!(
                    "under the laws, which solve inputs made from this one: {}",
                    fault.cause
                );
                (fault.verdict, Breach { how, asked: Vec::new() })
            }
        };
        let Some(subject) = subject else {
            let reference = self.oracle.reference.as_ref();
            return reference
                .map_or(Ok(None), |reference| Err(reference.failed(input, &breach.how)));
        };
        // A law that the reference breaks too says nothing against an engine.
        if self.oracle.reference.as_ref().is_some_and(|reference| reference.reaches(input)) {
            self.breach(None, input)?;
        }
        for other in breach.asked {
            let expected = self.oracle.answer(&other, f64::MAX)?;
            if let Some(failure) =
                self.run_fresh(subject, &[], &other, expected.as_ref(), subject.limits())?
            {
                return Ok(Some(Failure { instead: Some(other), ..failure }));
            }
        }
        let name = breach.how.split('"').nth(1).unwrap_or_default();
        let (signature, cause) = (format!("{} {name}", failure::LAW), Some(breach.how));
        Ok(Some(Failure { cause, signature, ..Failure::new(verdict, subject, None) }))
    }
}
