//! Runs a solver on inputs under limits, and says what was seen.

mod coverage;
pub mod deadline;
mod engine;
mod executor;
pub mod interrupt;
pub mod keeper;
mod kind;
mod lineup;
pub mod meters;
#[cfg(unix)]
pub mod shared;
#[cfg(unix)]
pub(crate) mod statm;
mod threads;
#[cfg(unix)]
mod worker;

use std::sync::{Mutex, MutexGuard, PoisonError};

pub use coverage::{Coverage, Recorder};
pub use engine::{Engine, Returned, catching};
pub use executor::{
    Counts, Executor, Instrument, Instrumented, Isolation, Limits, Mode, Observation,
};
use gridfuzz_input::error::Error;
pub use interrupt::is_interrupted;
pub use kind::ExecutorKind;
pub use lineup::{Lineup, Referee, Venue};
pub use threads::Threads;
#[cfg(unix)]
pub use worker::Workers;

/// The signature of a time-out in which the solver did nothing.
pub const ASLEEP: &str = "asleep";

/// No panic can leave the data behind these locks half changed, so poison means nothing.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

pub fn cannot(action: &str) -> impl Fn(std::io::Error) -> Error {
    move |error| Error::Workbench(format!("cannot {action}: {error}"))
}
