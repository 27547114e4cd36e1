//! Runs the reference and the engines one after another in one process, and compares their answers
//! there. So an answer need not be sent anywhere, and its own `==` can judge it.

use std::cell::Cell;
use std::sync::Arc;

use gridfuzz_input::Input;

use super::coverage::LAST_COUNTS;
use super::engine::catching;
#[cfg(unix)]
use super::worker::note_running;
use super::{Counts, Engine, Limits, Recorder, Returned};
use crate::answer::Answer;
use crate::verdict::{Fault, Verdict};

/// Given an input, a right answer and another one, it says why the other is wrong, if it is. The
/// reason may be empty.
pub type Referee =
    Arc<dyn Fn(&Input, &dyn Returned, &dyn Returned) -> Result<(), String> + Send + Sync>;

#[derive(Clone)]
pub struct Lineup {
    pub reference: Option<Engine>,
    pub engines: Vec<Engine>,
    pub referee: Referee,
    pub recorder: Option<Recorder>,
    /// Whether its observations have the counts of each run.
    pub reports_counts: bool,
}

/// Where the solvers run. A solver is named by its place among the engines, or `None` for the
/// reference.
pub trait Venue {
    fn host<T>(&self, engine: Option<usize>, solve: impl FnOnce() -> T) -> T;
}

struct InAWorker;

impl Venue for InAWorker {
    fn host<T>(&self, engine: Option<usize>, solve: impl FnOnce() -> T) -> T {
        note_running(engine);
        let answer = solve();
        note_running(None);
        answer
    }
}

impl Lineup {
    /// The first solver's answer if all agree. A fault says which engine it is from.
    pub fn run(
        &self,
        input: &Input,
        venue: &impl Venue,
    ) -> Result<Option<Box<dyn Returned>>, Fault> {
        let running = Cell::new(None);
        let call = |solver: &Engine, engine: Option<usize>| {
            running.set(engine);
            venue
                .host(engine, || solver.call_bare(input))
                .map_err(|fault| Fault { engine, ..fault })
        };
        catching(|| self.compare(input, call))
            .unwrap_or_else(|panic| Err(Fault { engine: running.get(), ..panic }))
    }

    fn compare(
        &self,
        input: &Input,
        call: impl Fn(&Engine, Option<usize>) -> Result<Box<dyn Returned>, Fault>,
    ) -> Result<Option<Box<dyn Returned>>, Fault> {
        let (mut counts, mut reference_counts) = (Counts::new(), Counts::new());
        let note = |counts: &mut Counts, site: usize, count| {
            counts.extend(self.reports_counts.then_some((site as u32, count)));
        };
        self.recorder.iter().filter(|_| self.reports_counts).for_each(|it| it.drain(|_, _| {}));
        let mut first = self.reference.as_ref().map(|it| call(it, None)).transpose()?;
        if let Some(recorder) = &self.recorder {
            recorder
                .drain(|site, count| note(&mut reference_counts, recorder.sites() + site, count));
        }
        let mut answers = Vec::with_capacity(self.engines.len());
        for (nth, engine) in self.engines.iter().enumerate() {
            answers.push(call(engine, Some(nth))?);
        }
        // The referee is the user's code too, and what it reaches is not the engines' doing.
        self.recorder.iter().for_each(|it| it.record(|site, count| note(&mut counts, site, count)));
        for (nth, actual) in answers.into_iter().enumerate() {
            let (Some(reference), Some(expected)) = (&self.reference, &first) else {
                first.get_or_insert(actual);
                continue;
            };
            let Err(cause) = self.judge(input, &**expected, &*actual) else { continue };
            let twice = [call(reference, None)?, call(reference, None)?];
            return Err(match self.judge(input, &*twice[0], &*twice[1]) {
                Ok(()) => Fault::wrong(Some(nth), cause, [first.take(), Some(actual)]),
                Err(cause) => Fault::wrong(None, cause, twice.map(Some)),
            });
        }
        if self.reports_counts {
            counts.append(&mut reference_counts);
            LAST_COUNTS.set(counts);
        }
        Ok(first)
    }

    /// A failed assertion is a refusal like any other.
    fn judge(
        &self,
        input: &Input,
        expected: &dyn Returned,
        actual: &dyn Returned,
    ) -> Result<(), String> {
        catching(|| (self.referee)(input, expected, actual)).unwrap_or_else(|it| Err(it.cause))
    }

    /// As one engine, which a worker can run. Its answer only tells one case's from another's.
    pub fn into_engine(self, limits: Limits) -> Engine {
        Engine::staged("the solvers together", limits, move |input, _| {
            let first = self.run(input, &InAWorker)?;
            Ok(Box::new(first.map_or_else(|| "".into(), |first| Answer::digest(&*first))))
        })
    }
}

impl Fault {
    fn wrong(
        engine: Option<usize>,
        cause: String,
        answers: [Option<Box<dyn Returned>>; 2],
    ) -> Fault {
        let answers = answers.map(|answer| answer.map_or_else(|| "".into(), Answer::of));
        Fault { engine, answers: Some(answers.into()), ..Fault::new(Verdict::WrongAnswer, cause) }
    }
}

#[cfg(not(unix))]
fn note_running(_: Option<usize>) {}
