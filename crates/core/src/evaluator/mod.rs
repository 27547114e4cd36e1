//! The one place where an input is run and judged.
//!
//! A subject is an engine or a program, and the oracle says what is right. The first run of a case
//! is in a warm worker and beside other runs, so it only raises a suspicion. `confirm` turns that
//! into a failure or drops it.

mod confirm;
mod engines;
mod expect;
mod failure;
mod laws;
mod reproduce;
mod screen;
mod stats;
mod stored;
mod subject;

use std::slice;
use std::sync::{Arc, PoisonError, RwLock};
use std::time::Duration;

use confirm::Suspicion;
use expect::Source;
pub use failure::{Evaluation, Failure, Observed, Outcome};
use gridfuzz_input::Input;
use gridfuzz_input::error::Result;
pub use reproduce::Reproducer;
pub use screen::Screen;
pub use stats::Stats;
pub use subject::{Observer, Purpose, Subject};

use crate::answer::Answer;
use crate::case::{Case, Origin};
use crate::exec::{Executor, Isolation, Limits, Mode, Observation, Recorder, deadline};
use crate::puzzle::{AnyPuzzle, Oracle, Ruling};
use crate::tuning::Tuning;
use crate::verdict::Verdict;

pub struct Evaluator {
    pub puzzle: AnyPuzzle,
    pub oracle: Arc<Oracle>,
    pub subjects: Vec<Arc<Subject>>,
    pub tuning: Tuning,
    /// The stand-in answers first on every case, and not only where the reference cannot.
    pub prefers_stand_in: bool,
    /// The puzzle's laws applied to the reference. With none, no law is checked.
    pub laws_on_reference: Option<Arc<dyn Executor>>,
    pub screen: Option<Screen>,
    /// What the engines have reached, if the build is instrumented.
    pub recorder: Option<Recorder>,
    pub stats: Stats,
    /// A run that must have the machine to itself holds this for writing.
    machine: RwLock<()>,
}

/// Cases that agree in this go to an executor in one batch.
#[derive(Clone, Copy, PartialEq)]
struct Way {
    mode: Mode,
    is_screened: bool,
}

/// The evaluations of the inputs before the first suspicion, and that suspicion.
type FirstRun = (Vec<Evaluation>, Option<(Suspicion, Option<Box<Observed>>)>);

/// An input that is too much for the reference may well take a subject this long.
const TIME_OF_A_COSTLY_INPUT: Duration = Duration::from_secs(1);

/// Whether a run that the deadline cut short had gone on for so long that it may never have ended.
fn is_suspiciously_slow(input: &Input, time: Duration) -> bool {
    time.as_secs_f64() > 0.15 + 2e-6 * input.values() as f64
}

impl Evaluator {
    pub fn new(
        puzzle: &AnyPuzzle,
        oracle: Arc<Oracle>,
        subjects: Vec<Subject>,
        tuning: Tuning,
    ) -> Self {
        Evaluator {
            puzzle: puzzle.clone(),
            oracle,
            subjects: subjects.into_iter().map(Arc::new).collect(),
            tuning,
            prefers_stand_in: false,
            laws_on_reference: None,
            screen: None,
            recorder: None,
            stats: Stats::default(),
            machine: RwLock::default(),
        }
    }

    /// An evaluation for each case, up to the first that fails. With an `observer` that steers a
    /// search, it stops at the first suspicion, whatever comes of that.
    ///
    /// Calls that run at the same time must have different values of `job`.
    pub fn evaluate(
        &self,
        cases: &[Case],
        observer: Option<&Observer>,
        job: usize,
    ) -> Result<Vec<Evaluation>> {
        let is_valid = |case: &Case| Ok(self.oracle.objection_to(&case.input)?.is_none());
        let valid: Vec<bool> = cases.iter().map(is_valid).collect::<Result<_>>()?;
        let is_stored = |case: &Case| observer.is_none() && matches!(case.origin, Origin::File(_));
        let mut done: Vec<Evaluation> = Vec::with_capacity(cases.len());
        while let rest @ [first, ..] = &cases[done.len()..] {
            if !valid[done.len()] {
                done.push(Outcome::Rejected.into());
                continue;
            }
            if is_stored(first)
                && let Some(failure) = self.replay(first, job)?
            {
                done.push(Outcome::Failed(failure.into()).into());
                break;
            }
            let way = self.way(first, observer, job);
            let others = rest.iter().zip(&valid[done.len()..]).skip(1);
            let alike = others.take_while(|&(case, &is_valid)| {
                is_valid && !is_stored(case) && self.way(case, observer, job) == way
            });
            let batch = &rest[..1 + alike.count()];
            let was_suspect = self.evaluate_batch(batch, observer, way, job, &mut done)?;
            let has_failed = matches!(done.last().map(|it| &it.outcome), Some(Outcome::Failed(_)));
            if has_failed || (was_suspect && observer.is_some_and(Observer::steers)) {
                break;
            }
        }
        Ok(done)
    }

    /// The failure of one case, if it fails.
    pub fn failure_on(&self, case: &Case, job: usize) -> Result<Option<Failure>> {
        Ok(self.evaluate(slice::from_ref(case), None, job)?.remove(0).outcome.into_failure())
    }

    fn way(&self, case: &Case, observer: Option<&Observer>, job: usize) -> Way {
        let mode = match observer.map(|observer| &observer.purpose) {
            None | Some(Purpose::Sanitize) => self.mode_for(&case.input, job),
            Some(Purpose::Measure { is_fresh: true }) => Mode::Fresh,
            _ if self.tuning.is_always_fresh() => Mode::Fresh,
            _ => Mode::Warm(job),
        };
        let may_screen =
            observer.is_none_or(|it| self.is_screen(&it.build)) && !self.prefers_stand_in;
        Way { mode, is_screened: may_screen && self.can_screen(&case.input) }
    }

    /// Large inputs run fresh: that is where the limits are near, and where starting up costs least.
    fn mode_for(&self, input: &Input, job: usize) -> Mode {
        let Tuning { warm_values, bounds, .. } = &self.tuning;
        let is_large = input.values() > *warm_values
            || (input.values() > warm_values / 8 && input.size() == bounds.largest());
        if is_large || self.stats.distrusts_warm_workers() { Mode::Fresh } else { Mode::Warm(job) }
    }

    /// Adds the evaluations up to and including the first suspicion, and says if there was one.
    fn evaluate_batch(
        &self,
        cases: &[Case],
        observer: Option<&Observer>,
        way: Way,
        job: usize,
        done: &mut Vec<Evaluation>,
    ) -> Result<bool> {
        let inputs: Vec<Input> = cases.iter().map(|case| case.input.clone()).collect();
        let screen = self.screen.as_ref().filter(|_| way.is_screened);
        // The screen is the only build of the engines that counts.
        let (counts, observer) =
            (observer.is_some(), observer.filter(|it| !self.is_screen(&it.build)));
        let (mut passed, suspicion) = match screen {
            Some(screen) => self.screen(screen, &inputs, counts, way.mode)?,
            None => self.first_run(&inputs, observer, way, job)?,
        };
        let was_suspect = suspicion.is_some() || passed.len() < cases.len();
        let breach =
            observer.map_or_else(|| self.first_breach(cases, &passed, way.mode), |_| Ok(None))?;
        if let Some((index, failure)) = breach {
            passed.truncate(index);
            passed.push(Outcome::Failed(failure.into()).into());
            done.extend(passed);
            return Ok(true);
        }
        let confirm = |(suspicion, observed): (Suspicion, _)| -> Result<Evaluation> {
            let outcome = match self.stats.is_known(&suspicion.failure, &inputs[passed.len()]) {
                true => Outcome::Repeated,
                false => {
                    deadline::under(None, || self.confirm(&inputs[..=passed.len()], suspicion))?
                }
            };
            Ok(Evaluation { outcome, observed })
        };
        let last = suspicion.map(confirm).transpose()?;
        let next = cases.get(passed.len()).filter(|_| screen.is_some());
        self.remember(&inputs[..passed.len() + usize::from(last.is_some())], way.mode);
        done.extend(passed);
        match (last, next) {
            (Some(last @ Evaluation { outcome: Outcome::Failed(_), .. }), _)
            | (Some(last), None) => done.push(last),
            // The screen has not shown what the other solvers make of this case.
            (_, Some(case)) => {
                self.evaluate_batch(
                    slice::from_ref(case),
                    None,
                    Way { is_screened: false, ..way },
                    job,
                    done,
                )?;
            }
            (None, None) => {}
        }
        Ok(was_suspect)
    }

    /// Runs every subject, or the observer's build, and evaluates the inputs before the first
    /// suspicion.
    fn first_run(
        &self,
        inputs: &[Input],
        observer: Option<&Observer>,
        way: Way,
        job: usize,
    ) -> Result<FirstRun> {
        let _shared = self.machine.read().unwrap_or_else(PoisonError::into_inner);
        let mut expected = self.expect_for(inputs, observer, job)?;
        let outcome = |it: &expect::Expected| self.outcome_of(it.source).into();
        let (mut passed, mut suspicion): (Vec<Evaluation>, _) =
            (expected.iter().map(outcome).collect(), None);
        let subjects = observer.map_or(&self.subjects[..], |it| slice::from_ref(&it.subject));
        for (nth, subject) in subjects.iter().enumerate() {
            let build = observer.map_or(&subject.executor, |observer| &observer.build);
            let is_stand_in =
                self.oracle.stand_in.as_ref().is_some_and(|it| Arc::ptr_eq(it, build));
            let has_answered =
                is_stand_in && expected.iter().all(|it| it.source == Source::StandIn);
            if passed.is_empty() || (has_answered && observer.is_none()) {
                continue;
            }
            let limits = self.first_limits(&**build, observer, inputs, way.mode);
            let observations = build.run(&inputs[..passed.len()], way.mode, limits)?;
            if nth == 0 {
                self.stats.record(inputs, &observations, observer, way.mode);
            }
            for (index, seen) in observations.into_iter().enumerate() {
                let expected = &mut expected[index];
                let compares = observer.is_none_or(Observer::compares);
                let answer = compares.then_some(expected.answer.as_ref());
                let failure = self.judge(subject, &inputs[index], &seen, answer)?;
                let is_a_time_out =
                    failure.as_ref().is_some_and(|it| it.verdict == Verdict::TimeLimit);
                let is_cut = is_a_time_out && deadline::has_passed();
                let is_costly =
                    expected.source == Source::Nobody && self.oracle.reference.is_some();
                let excused = if is_costly { TIME_OF_A_COSTLY_INPUT } else { Duration::ZERO };
                if is_cut && !is_suspiciously_slow(&inputs[index], seen.cpu.saturating_sub(excused))
                {
                    return Err(deadline::cut_short());
                }
                let observed = observer.map(|_| {
                    let reference_counts = std::mem::take(&mut expected.counts);
                    Box::new(Observed { seen, reference_counts, was_suspect: failure.is_some() })
                });
                let Some(failure) = failure else {
                    passed[index].observed = observed;
                    continue;
                };
                if self.stats.is_known(&failure, &inputs[index]) {
                    // The other subjects may yet fail on it in a new way.
                    (passed[index], suspicion) =
                        (Evaluation { outcome: Outcome::Repeated, observed }, None);
                    passed.truncate(index + 1);
                    break;
                }
                let first = Suspicion {
                    had_less_time: is_cut || (is_a_time_out && limits != build.limits()),
                    failure,
                    build: build.clone(),
                    mode: way.mode,
                    source: expected.source,
                };
                suspicion = Some((first, observed));
                passed.truncate(index);
                break;
            }
        }
        Ok((passed, suspicion))
    }

    fn outcome_of(&self, source: Source) -> Outcome {
        match source {
            Source::Oracle => Outcome::Agreed,
            Source::StandIn if self.prefers_stand_in => Outcome::Agreed,
            _ => Outcome::Uncompared,
        }
    }

    pub(super) fn first_limits(
        &self,
        build: &dyn Executor,
        observer: Option<&Observer>,
        inputs: &[Input],
        mode: Mode,
    ) -> Limits {
        let may_shorten = match observer.map(|observer| &observer.purpose) {
            Some(Purpose::Coverage { .. }) => true,
            Some(Purpose::Measure { .. }) => false,
            _ => mode != Mode::Fresh && !self.stats.distrusts_short_limits(),
        };
        match may_shorten && build.isolation() != Isolation::None {
            true => build.limits().shortened_for(inputs),
            false => build.limits(),
        }
    }

    /// The failure in one run, if there is one. `expected` is `None` where only faults count, and
    /// `Some(None)` where answers count but no right one is known.
    fn judge(
        &self,
        subject: &Arc<Subject>,
        input: &Input,
        seen: &Observation,
        expected: Option<Option<&Answer>>,
    ) -> Result<Option<Failure>> {
        let failure = |verdict| Failure::new(verdict, subject, expected.flatten());
        Ok(match (&seen.answer, expected.filter(|_| subject.is_compared)) {
            (Err(fault), _) => Some(Failure::of(fault, subject, expected.flatten())),
            (Ok(_), None) => None,
            (Ok(actual), Some(expected)) => match self.oracle.rule(input, expected, actual)? {
                Ruling::Wrong(cause) => {
                    let actual = Some(actual.clone());
                    Some(Failure { actual, cause, ..failure(Verdict::WrongAnswer) })
                }
                ruling => {
                    self.stats.note_pass(input, expected, ruling);
                    None
                }
            },
        })
    }

    /// Runs one subject in a new process: the `earlier` inputs, which it must survive, and then `input`.
    pub fn run_fresh(
        &self,
        subject: &Arc<Subject>,
        earlier: &[Input],
        input: &Input,
        expected: Option<&Answer>,
        limits: Limits,
    ) -> Result<Option<Failure>> {
        let inputs = [earlier, slice::from_ref(input)].concat();
        let observations = subject.executor.run(&inputs, Mode::Fresh, limits)?;
        let Some(seen) = observations.get(earlier.len()) else { return Ok(None) };
        if seen.answer.is_err() && deadline::has_passed() {
            return Err(deadline::cut_short());
        }
        if subject.is_compared {
            self.stats.measure(input, seen, Mode::Fresh);
        }
        let failure = self.judge(subject, input, seen, Some(expected))?;
        Ok(failure.map(|failure| Failure { earlier: earlier.to_vec(), ..failure }))
    }

    /// The failure of the first subject that fails in a new process, under its own limits.
    fn run_all_fresh(
        &self,
        earlier: &[Input],
        input: &Input,
        expected: Option<&Answer>,
    ) -> Result<Option<Failure>> {
        let run = |it: &Arc<Subject>| self.run_fresh(it, earlier, input, expected, it.limits());
        self.subjects.iter().find_map(|subject| run(subject).transpose()).transpose()
    }
}
