//! A solver that is a function of this program. Its panics are verdicts.

use std::any::Any;
use std::cell::Cell;
use std::fmt::Debug;
use std::panic::{self, AssertUnwindSafe};
use std::sync::{Arc, Once};
use std::time::{Duration, Instant};

use gridfuzz_input::Input;
use gridfuzz_input::error::Result;

use super::{Executor, Isolation, Limits, Mode, Observation};
use crate::answer::Answer;
use crate::verdict::{Fault, Verdict};

#[derive(Clone)]
pub struct Engine {
    pub name: String,
    pub limits: Limits,
    solver: Arc<Solver>,
}

/// It calls its second argument just before and just after the part that is to be timed.
type Solver = dyn Fn(&Input, &mut dyn FnMut()) -> Result<Box<dyn Returned>, Fault> + Send + Sync;

/// An [`Answer`], or an answer of the user's own type.
pub trait Returned: Any + Debug {}

impl<T: Any + Debug> Returned for T {}

thread_local! {
    static SOLVING: Cell<bool> = const { Cell::new(false) };
    static LAST_PANIC: Cell<Option<Fault>> = const { Cell::new(None) };
}

impl Limits {
    pub const ENGINE: Limits = Limits { seconds: 10.0, memory_mb: 2048, stack_kb: Some(8 << 10) };
    /// A naive solver may recurse, and be as slow as it likes.
    pub const REFERENCE: Limits =
        Limits { seconds: 86_400.0, memory_mb: 1 << 20, stack_kb: Some(256 << 10) };

    pub fn set_time(&mut self, time: Duration) {
        self.seconds = time.as_secs_f64().clamp(0.01, 86_400.0);
    }

    pub fn set_memory_mb(&mut self, mb: u64) {
        self.memory_mb = mb.clamp(1, 1 << 20);
    }

    /// The tighter of the two in each respect.
    pub(crate) fn min(self, other: Limits) -> Limits {
        let (seconds, memory_mb) =
            (self.seconds.min(other.seconds), self.memory_mb.min(other.memory_mb));
        Limits { seconds, memory_mb, stack_kb: self.stack_kb.min(other.stack_kb) }
    }

    /// An engine's time grows by a tenth for each million values.
    pub(crate) fn seconds_for(&self, input: &Input) -> f64 {
        self.seconds * (1.0 + (input.values() / 1_000_000) as f64 / 10.0)
    }

    /// A short time limit for the first run of small inputs, so that a hang shows soon. An input
    /// that takes longer is run again with the whole limit.
    pub fn shortened_for(self, inputs: &[Input]) -> Limits {
        const SECONDS: f64 = 1.0;
        const SMALL_VALUES: usize = 20_000;
        let are_small = inputs.iter().all(|input| input.values() <= SMALL_VALUES);
        Limits { seconds: self.seconds.min(if are_small { SECONDS } else { f64::MAX }), ..self }
    }

    pub fn stack_bytes(&self) -> usize {
        self.stack_kb.map_or(8 << 20, |kb| (kb as usize).saturating_mul(1024))
    }
}

impl Engine {
    pub fn new(
        name: &str,
        limits: Limits,
        solve: impl Fn(&Input) -> Answer + Send + Sync + 'static,
    ) -> Engine {
        Engine::staged(name, limits, move |input, _| Ok(Box::new(solve(input))))
    }

    /// `solve` marks the beginning and the end of its timed part by calling its second argument.
    pub fn staged(
        name: &str,
        limits: Limits,
        solve: impl Fn(&Input, &mut dyn FnMut()) -> Result<Box<dyn Returned>, Fault>
        + Send
        + Sync
        + 'static,
    ) -> Engine {
        Engine { name: name.into(), limits, solver: Arc::new(solve) }
    }

    pub fn is(&self, other: &Engine) -> bool {
        Arc::ptr_eq(&self.solver, &other.solver)
    }

    /// Calls it here, under no limit.
    pub fn call(&self, input: &Input, lap: &mut dyn FnMut()) -> Result<Box<dyn Returned>, Fault> {
        catching(|| (self.solver)(input, lap))?
    }

    /// The same, for a caller that is already [`catching`] panics.
    pub(super) fn call_bare(&self, input: &Input) -> Result<Box<dyn Returned>, Fault> {
        (self.solver)(input, &mut || {})
    }

    pub fn solve(&self, input: &Input) -> Result<Answer, Fault> {
        catching(|| self.call_bare(input).map(Answer::of))?
    }

    pub(super) fn observe(&self, input: &Input) -> Observation {
        let start = Instant::now();
        let seen = Observation::new(self.solve(input), start.elapsed());
        Observation { counts: super::coverage::LAST_COUNTS.take(), ..seen }
    }
}

/// On the caller's own thread, for proptest, which does its own watching.
impl Executor for Engine {
    fn name(&self) -> &str {
        &self.name
    }

    fn limits(&self) -> Limits {
        self.limits
    }

    fn isolation(&self) -> Isolation {
        Isolation::None
    }

    fn run(&self, inputs: &[Input], _: Mode, _: Limits) -> Result<Vec<Observation>> {
        Ok(inputs.iter().map(|input| self.observe(input)).collect())
    }
}

/// Runs some of the user's code, whose panic is a crash and is not printed.
#[inline]
pub fn catching<T>(task: impl FnOnce() -> T) -> Result<T, Fault> {
    record_panics_of_solvers();
    let was_solving = SOLVING.replace(true);
    let result = panic::catch_unwind(AssertUnwindSafe(task));
    SOLVING.set(was_solving);
    result.map_err(|_| LAST_PANIC.take().unwrap_or_else(|| Fault::new(Verdict::Crash, "panicked")))
}

/// Shrinking repeats a panic thousands of times, so a solver's are kept rather than printed.
#[inline]
pub(super) fn record_panics_of_solvers() {
    static HOOK: Once = Once::new();
    HOOK.call_once(|| {
        let usual = panic::take_hook();
        panic::set_hook(Box::new(move |info| {
            if !SOLVING.get() {
                return usual(info);
            }
            let place = info.location().map(ToString::to_string).unwrap_or_default();
            let cause = info.to_string().replace('\n', " ");
            LAST_PANIC.set(Some(Fault::new(Verdict::Crash, cause).signed(place)));
        }));
    });
}
