//! Finds the first hit in a numbered sequence, on many threads but as if on one.

use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::thread;
use std::time::Instant;

use crate::error::{Error, Result};

/// Room for a naive solver that recurses. Pages that are never touched cost nothing.
pub(super) const STACK_BYTES: usize = 256 << 20;

/// Shared with whoever watches a campaign.
#[derive(Default)]
pub(crate) struct Progress {
    pub done: AtomicU64,
    /// `u64::MAX` if only time ends the campaign.
    pub length: AtomicU64,
    pub shrinking: AtomicBool,
    pub cancelled: AtomicBool,
}

pub(crate) struct Search<'a> {
    pub length: u64,
    pub jobs: usize,
    pub deadline: Option<Instant>,
    /// How many positions a worker takes when it starts at this one.
    pub batch: &'a (dyn Fn(u64) -> u64 + Sync),
    pub progress: &'a Progress,
}

impl Search<'_> {
    /// The hit or error at the lowest position, and how many positions there are up to it.
    pub fn first<T: Send>(
        &self,
        visit: impl Fn(u64) -> Result<Option<T>> + Sync,
    ) -> Result<(u64, Option<T>)> {
        self.progress.length.store(self.length, Relaxed);
        let next = Mutex::new(0);
        let end = AtomicU64::new(self.length);
        // Batches go out in order and are always finished, so what was visited has no holes.
        let take = || {
            let mut next = next.lock().ok()?;
            let late = *next > 0 && self.deadline.is_some_and(|time| Instant::now() >= time);
            if late || *next >= end.load(Relaxed) || self.progress.cancelled.load(Relaxed) {
                return None;
            }
            let start = *next;
            *next = self.length.min(start + (self.batch)(start));
            Some(start..*next)
        };
        let work = || {
            while let Some(batch) = take() {
                for position in batch.clone().take_while(|&at| at < end.load(Relaxed)) {
                    if let Some(hit) = visit(position).transpose() {
                        end.fetch_min(position, Relaxed);
                        return Some((position, hit));
                    }
                }
                self.progress.done.fetch_add(batch.end - batch.start, Relaxed);
            }
            None
        };
        let first = thread::scope(|scope| {
            let spawn =
                |_| thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, work);
            let workers = (0..self.jobs).map(spawn).collect::<Result<Vec<_>, _>>();
            let workers = workers.inspect_err(|_| end.store(0, Relaxed)).map_err(cannot_spawn)?;
            let hits = workers.into_iter().filter_map(|worker| {
                worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
            });
            Ok(hits.min_by_key(|&(position, _)| position))
        })?;
        match first {
            Some((position, hit)) => Ok((position + 1, Some(hit?))),
            None => Ok((next.into_inner().unwrap_or_default(), None)),
        }
    }
}

pub(super) fn cannot_spawn(cause: std::io::Error) -> Error {
    Error::Workbench(format!("cannot start a thread: {cause}"))
}
