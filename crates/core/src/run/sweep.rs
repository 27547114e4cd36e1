//! Finds the first hit in a numbered sequence, on many threads but as if on one.

use std::ops::Range;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::sync::{Mutex, OnceLock};
use std::thread;
use std::time::Instant;

use gridfuzz_input::error::{Error, Result};

use crate::exec::{Limits, cannot, deadline, is_interrupted};

/// Shared with whoever watches a campaign.
#[derive(Default)]
pub struct Progress {
    pub done: AtomicU64,
    /// `u64::MAX` if only time ends the campaign.
    pub length: AtomicU64,
    pub shrinking: AtomicBool,
}

pub struct Sweep<'a> {
    pub positions: Range<u64>,
    pub jobs: usize,
    pub deadline: Option<Instant>,
    /// How many positions a job takes at once.
    pub batch: u64,
    pub progress: &'a Progress,
}

impl Sweep<'_> {
    /// The hit at the lowest position, and where the sweep ended: just after it, if there is one.
    /// `visit` gets a batch and its job's number, and gives the batch's first hit with its position.
    pub fn first<T: Send>(
        &self,
        visit: impl Fn(Range<u64>, usize) -> Result<Option<(u64, T)>> + Sync,
    ) -> Result<(u64, Option<T>)> {
        let Range { start: first, end: last } = self.positions;
        let (next, end) = (Mutex::new(first), AtomicU64::new(last));
        // Batches go out in order and are always finished, so what was visited has no holes.
        let take = || {
            let mut next = next.lock().ok()?;
            let late =
                self.deadline.is_some_and(|time| Instant::now() >= time) || deadline::has_passed();
            if late || *next >= end.load(Relaxed) || is_interrupted() {
                return None;
            }
            let start = *next;
            *next = last.min(start + self.batch);
            Some(start..*next)
        };
        let work = |job: usize| {
            while let Some(batch) = take() {
                let (position, hit) = match visit(batch.clone(), job) {
                    Ok(None) => {
                        self.progress.done.fetch_add(batch.end - batch.start, Relaxed);
                        continue;
                    }
                    Ok(Some((position, hit))) => (position, Ok(hit)),
                    Err(error) => (batch.start, Err(error)),
                };
                end.fetch_min(position, Relaxed);
                return Some((position, hit));
            }
            None
        };
        let mut hits = thread::scope(|scope| {
            // Where there are no workers, the reference runs on these threads.
            let builder = || thread::Builder::new().stack_size(Limits::REFERENCE.stack_bytes());
            let cut = deadline::current();
            let spawn =
                |job| builder().spawn_scoped(scope, move || deadline::under(cut, || work(job)));
            let threads = (0..self.jobs.min((last - first).try_into().unwrap_or(usize::MAX)))
                .map(spawn)
                .collect::<Result<Vec<_>, _>>();
            let threads =
                threads.inspect_err(|_| end.store(0, Relaxed)).map_err(cannot("start a thread"))?;
            let join = |thread: thread::ScopedJoinHandle<_>| {
                thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
            };
            Ok::<Vec<(u64, Result<T>)>, Error>(threads.into_iter().filter_map(join).collect())
        })?;
        // An interrupt or the deadline cuts batches short with errors, which must not hide a failure.
        let is_cut = |error: &Error| is_interrupted() || deadline::explains(error);
        hits.sort_by_key(|(position, hit)| (hit.as_ref().is_err_and(is_cut), *position));
        match hits.into_iter().next() {
            Some((position, Err(error))) if is_cut(&error) => Ok((position, None)),
            Some((position, hit)) => Ok((position + 1, Some(hit?))),
            None => Ok((next.into_inner().unwrap_or_default(), None)),
        }
    }
}

/// Does each task on some job's thread. The results are in order, and stop short only at the
/// deadline or an interrupt.
pub(crate) fn in_parallel<T: Sync, U: Send + Sync>(
    tasks: &[T],
    jobs: usize,
    deadline: Option<Instant>,
    work: impl Fn(&T, usize) -> Result<U> + Sync,
) -> Result<Vec<U>> {
    let results: Vec<OnceLock<U>> = tasks.iter().map(|_| OnceLock::new()).collect();
    let sweep = Sweep {
        positions: 0..tasks.len() as u64,
        jobs,
        deadline,
        batch: 1,
        progress: &Progress::default(),
    };
    sweep.first(|Range { start, .. }, job| {
        let _ = results[start as usize].set(work(&tasks[start as usize], job)?);
        Ok(None::<(u64, ())>)
    })?;
    Ok(results.into_iter().map_while(OnceLock::into_inner).collect())
}
