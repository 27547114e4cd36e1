//! An engine in worker processes, where its crash, hang or hunger is only a verdict.
//!
//! An engine is a closure, perhaps in a test, so no executable can be started to run it: a worker
//! is a fork of this process. The engine never runs here, so every worker starts with clean state.

mod child;
mod parent;
mod wire;

use std::collections::HashMap;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex};

pub(super) use child::note_running;
use gridfuzz_input::error::Result;
use gridfuzz_input::{Format, Input};
use parent::Worker;

use super::{
    ASLEEP, Engine, Executor, Isolation, Limits, Mode, Observation, Threads, cannot, lock,
};

/// A worker is replaced after so much, so that all it has been given can be kept for a replay. A
/// 16-bit counter of calls still has time to wrap.
const MOST_INPUTS: usize = 1 << 17;
const MOST_BYTES: usize = 32_000_000;

pub struct Workers {
    engine: Engine,
    format: Arc<dyn Format>,
    lanes: Mutex<HashMap<usize, Lane>>,
    /// For an engine that is taken to be right: where it runs if it does not survive a fork.
    refuge: Option<(Threads, AtomicBool)>,
}

/// One job's worker, and what it has been given.
#[derive(Default)]
struct Lane {
    worker: Option<Worker>,
    /// As it went over the wire. To keep the inputs themselves would make every allocation miss
    /// the cache.
    history: Vec<u8>,
    inputs: usize,
    /// How long the history was before the latest run.
    before_last_run: usize,
}

impl Workers {
    pub fn new(engine: Engine, format: Arc<dyn Format>) -> Workers {
        Workers { engine, format, lanes: Mutex::default(), refuge: None }
    }

    /// A fork has none of its parent's other threads, so a solver that hands work to a pool of them
    /// waits for ever. A trusted one that does so moves to threads of this process.
    pub fn trusted(engine: Engine, format: Arc<dyn Format>) -> Workers {
        let refuge = Some((Threads::new(engine.clone()), false.into()));
        Workers { refuge, ..Workers::new(engine, format) }
    }

    fn run_in(
        &self,
        lane: &mut Lane,
        inputs: &[Input],
        limits: Limits,
    ) -> Result<Vec<Observation>> {
        let is_worn = lane.inputs > MOST_INPUTS || lane.history.len() > MOST_BYTES;
        let mut worker = match lane.worker.take().filter(|it| !is_worn && it.has_room_as(limits)) {
            Some(worker) => worker,
            None => {
                *lane = Lane::default();
                Worker::fork(&self.engine, &self.format, limits)
                    .map_err(cannot("start a worker"))?
            }
        };
        if self.refuge.is_some() {
            lane.history.clear();
        }
        lane.before_last_run = lane.history.len();
        inputs.iter().for_each(|input| wire::put_input(&mut lane.history, input, &*self.format));
        let batch = &lane.history[lane.before_last_run..];
        let observations = worker.run(inputs, batch, limits).map_err(cannot("watch a worker"))?;
        if observations.len() < inputs.len() {
            lane.history
                .truncate(lane.before_last_run + wire::length_of(observations.len(), batch));
        }
        lane.inputs += if self.refuge.is_none() { observations.len() } else { 0 };
        let fault = observations.last().and_then(|last| last.answer.as_ref().err());
        lane.worker = fault.is_none_or(|fault| fault.answers.is_some()).then_some(worker);
        Ok(observations)
    }
}

impl Executor for Workers {
    fn name(&self) -> &str {
        &self.engine.name
    }

    fn limits(&self) -> Limits {
        self.engine.limits
    }

    fn isolation(&self) -> Isolation {
        Isolation::Worker
    }

    fn run(&self, inputs: &[Input], mode: Mode, limits: Limits) -> Result<Vec<Observation>> {
        if let Some((threads, moved)) = &self.refuge
            && moved.load(Relaxed)
        {
            return threads.run(inputs, mode, limits);
        }
        let observations = match mode {
            Mode::Fresh => self.run_in(&mut Lane::default(), inputs, limits)?,
            Mode::Warm(job) => {
                let mut lane = lock(&self.lanes).remove(&job).unwrap_or_default();
                let observations = self.run_in(&mut lane, inputs, limits)?;
                lock(&self.lanes).insert(job, lane);
                observations
            }
        };
        let fault = observations.last().and_then(|last| last.answer.as_ref().err());
        match &self.refuge {
            Some((_, moved)) if fault.is_some_and(|fault| fault.signature == ASLEEP) => {
                moved.store(true, Relaxed);
                self.run(inputs, mode, limits)
            }
            _ => Ok(observations),
        }
    }

    fn history(&self, job: usize) -> Vec<Input> {
        let lanes = lock(&self.lanes);
        let mut rest =
            lanes.get(&job).map_or(&[][..], |lane| &lane.history[..lane.before_last_run]);
        std::iter::from_fn(|| wire::input(&mut rest, &*self.format, None)).collect()
    }
}
