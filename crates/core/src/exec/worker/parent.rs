//! Forks a worker, hands it a batch, watches its time, and says what its death means.

use std::io::{self, PipeReader, Read, Write};
use std::os::unix::net::UnixStream;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use corosensei::stack::DefaultStack;
use gridfuzz_input::words::{excerpt, kilobytes, signal_name};
use gridfuzz_input::{Format, Input};
use rustix::event::{PollFd, PollFlags, Timespec};
use rustix::io::retry_on_intr;
use rustix::process::{self as system, Pid, Signal, WaitOptions, WaitStatus};

use super::child::{Child, SharedSlate};
use super::wire;
use crate::exec::{ASLEEP, Engine, Limits, Observation, deadline, engine, is_interrupted, keeper};
use crate::verdict::{Fault, STACK_OVERFLOW, Verdict};

const TICK: Duration = Duration::from_millis(10);
/// Even a solver with no time limit is not waited for longer than this while it does nothing.
const LONGEST_SLEEP: f64 = 10.0;
const FIRST_WRITE: usize = 4096;
const STDERR_KEPT: u64 = 64 << 10;

pub(super) struct Worker {
    /// None once it has been reaped.
    pid: Option<Pid>,
    limits: Limits,
    socket: UnixStream,
    stderr: PipeReader,
    stderr_tail: Vec<u8>,
    slate: SharedSlate,
}

/// How long the input now running has taken.
#[derive(Default)]
struct Stopwatch {
    input: Option<usize>,
    cpu_at_start: Duration,
    /// Summed from bounded steps, so that a suspended campaign is not taken for a hanging engine.
    wall: Duration,
}

impl Worker {
    #[allow(unsafe_code)]
    pub fn fork(engine: &Engine, format: &Arc<dyn Format>, limits: Limits) -> io::Result<Worker> {
        engine::record_panics_of_solvers();
        let (engine, format, parent) = (engine.clone(), format.clone(), system::getpid());
        // One thread makes all workers, so none inherits the worker's end of another's socket.
        keeper::on_lasting_thread(move || {
            let ((ours, socket), (our_stderr, stderr)) = (UnixStream::pair()?, io::pipe()?);
            let (slate, stack) = (SharedSlate::new()?, DefaultStack::new(limits.stack_bytes())?);
            rustix::io::ioctl_fionbio(&our_stderr, true)?;
            // SAFETY: the child never returns from `live`, which keeps to what a fork may do.
            let pid = match unsafe { libc::fork() } {
                ..0 => return Err(io::Error::last_os_error()),
                0 => {
                    drop((ours, our_stderr));
                    let (engine, format, slate) = (&engine, &*format, &slate);
                    Child { engine, format, limits, parent, socket, stderr, slate, stack }.live()
                }
                pid => Pid::from_raw(pid),
            };
            Ok(Worker { pid, limits, socket: ours, stderr: our_stderr, stderr_tail: vec![], slate })
        })
    }

    /// Whether its memory and stack are those of `limits`.
    pub fn has_room_as(&self, limits: Limits) -> bool {
        self.limits == Limits { seconds: self.limits.seconds, ..limits }
    }

    /// `batch` is the inputs as bytes. It stops after the first fault, and is then of no more use.
    pub fn run(
        &mut self,
        inputs: &[Input],
        batch: &[u8],
        limits: Limits,
    ) -> io::Result<Vec<Observation>> {
        self.slate.finished.store(0, Relaxed);
        // If it has died, the wait finds out how.
        let _ = self.send(batch);
        let (mut bytes, mut stopwatch) = (Vec::new(), Stopwatch::default());
        let fault = self.wait(inputs, limits, &mut stopwatch, &mut bytes)?;
        self.slate.empty_into(&mut bytes);

        let mut rest = &bytes[..];
        let mut seen = Vec::with_capacity(inputs.len());
        seen.extend(std::iter::from_fn(|| wire::observation(&mut rest)).take(inputs.len()));
        if seen.len() < inputs.len() && seen.last().is_none_or(|last| last.answer.is_ok()) {
            let fault = fault.unwrap_or_else(|| crash("wrote over memory that is not its own"));
            let engine = self.slate.running.load(Relaxed).checked_sub(1);
            seen.push(Observation::new(Err(Fault { engine, ..fault }), stopwatch.wall));
        }
        Ok(seen)
    }

    /// A small batch goes in one write with its length, so that the worker is woken once.
    fn send(&mut self, batch: &[u8]) -> io::Result<()> {
        let length = batch.len().to_ne_bytes();
        let (head, tail) = batch.split_at(batch.len().min(FIRST_WRITE));
        self.socket.write_all(&[&length, head].concat())?;
        self.socket.write_all(tail)
    }

    /// Gathers frames until the batch is done, or the worker dies or is stopped.
    fn wait(
        &mut self,
        inputs: &[Input],
        limits: Limits,
        stopwatch: &mut Stopwatch,
        frames: &mut Vec<u8>,
    ) -> io::Result<Option<Fault>> {
        let mut ticked = Instant::now();
        loop {
            let mut polled = [
                PollFd::new(&self.socket, PollFlags::IN),
                PollFd::new(&self.stderr, PollFlags::IN),
            ];
            let timeout = Timespec::try_from(TICK).map_err(io::Error::other)?;
            retry_on_intr(|| rustix::event::poll(&mut polled, Some(&timeout)))?;
            let [replied, complained] = polled.map(|pipe| !pipe.revents().is_empty());
            if complained {
                self.drain_stderr();
            }
            match replied.then(|| self.read_frame(frames)) {
                Some(Ok(0)) => {
                    self.pass_on_stderr();
                    return Ok(None);
                }
                Some(Err(_)) => return Ok(Some(self.diagnose())),
                _ if ticked.elapsed() < TICK => continue,
                _ if is_interrupted() => return Err(io::ErrorKind::Interrupted.into()),
                _ => {}
            }
            let step = std::mem::replace(&mut ticked, Instant::now()).elapsed().min(10 * TICK);
            let running = self.slate.finished.load(Relaxed);
            let seconds = inputs.get(running).map_or(f64::MAX, |it| limits.seconds_for(it));
            let is_cut = running < inputs.len() && deadline::has_passed();
            let cut = || is_cut.then(|| Fault::new(Verdict::TimeLimit, "cut short"));
            if let Some(fault) = stopwatch.tick(running, step, self.cpu(), seconds).or_else(cut) {
                self.end();
                self.forget_from(running, frames);
                return Ok(Some(fault));
            }
        }
    }

    /// It may have finished the slow input in its last instant, and the next is not to blame.
    fn forget_from(&self, slow: usize, frames: &mut Vec<u8>) {
        self.slate.empty_into(frames);
        let mut rest = &frames[..];
        std::iter::from_fn(|| wire::observation(&mut rest)).take(slow).for_each(drop);
        frames.truncate(frames.len() - rest.len());
    }

    fn read_frame(&mut self, frames: &mut Vec<u8>) -> io::Result<usize> {
        let mut length = [0; size_of::<usize>()];
        self.socket.read_exact(&mut length)?;
        let length = usize::from_ne_bytes(length);
        frames.try_reserve(length)?;
        (&self.socket).take(length as u64).read_to_end(frames).map(|_| length)
    }

    fn drain_stderr(&mut self) {
        let _ = (&self.stderr).take(STDERR_KEPT).read_to_end(&mut self.stderr_tail);
        if self.stderr_tail.len() as u64 > 2 * STDERR_KEPT {
            self.pass_on_stderr();
        }
    }

    /// What an engine prints is its author's to see. Only its last words are held back, since
    /// shrinking would repeat them.
    fn pass_on_stderr(&mut self) {
        if !self.stderr_tail.is_empty() {
            let _ = io::stderr().write_all(&std::mem::take(&mut self.stderr_tail));
        }
    }

    #[cfg(target_os = "linux")]
    #[allow(unsafe_code)]
    fn cpu(&self) -> Option<Duration> {
        let (pid, mut clock) = (self.pid?.as_raw_nonzero().get(), 0);
        // SAFETY: zeros are a valid `timespec`, and both pointers are to live locals.
        unsafe {
            let mut time: libc::timespec = std::mem::zeroed();
            (libc::clock_getcpuclockid(pid, &mut clock) == 0
                && libc::clock_gettime(clock, &mut time) == 0)
                .then(|| Duration::new(time.tv_sec as u64, time.tv_nsec as u32))
        }
    }

    #[cfg(not(target_os = "linux"))]
    fn cpu(&self) -> Option<Duration> {
        None
    }

    fn end(&mut self) -> Option<WaitStatus> {
        let pid = self.pid.take()?;
        let _ = system::kill_process(pid, Signal::KILL);
        let reaped = retry_on_intr(|| system::waitpid(Some(pid), WaitOptions::empty()));
        reaped.ok().flatten().map(|(_, status)| status)
    }

    fn diagnose(&mut self) -> Fault {
        let status = self.end();
        self.drain_stderr();
        let words = String::from_utf8_lossy(&self.stderr_tail);
        let refused = words.lines().find(|line| line.contains("memory allocation of"));
        match (status.and_then(WaitStatus::terminating_signal), refused) {
            _ if self.slate.overflowed.load(Relaxed) => {
                let stack = kilobytes(self.limits.stack_bytes() as u64 >> 10);
                crash(format!("stack overflow, on a stack of {stack}")).signed(STACK_OVERFLOW)
            }
            (Some(_), _) if words.contains("has overflowed its stack") => {
                crash("stack overflow, in a thread of its own").signed(STACK_OVERFLOW)
            }
            (Some(_), Some(refused)) => {
                let cause =
                    format!("wanted more than {} MB: {}", self.limits.memory_mb, excerpt(refused));
                Fault::new(Verdict::MemoryLimit, cause)
            }
            (Some(signal), None) => {
                let last = words.lines().rfind(|line| !line.trim().is_empty());
                let last = last.map(|line| format!(": {}", excerpt(line))).unwrap_or_default();
                let signal = signal_name(signal);
                crash(format!("killed by {signal}{last}")).signed(signal)
            }
            (None, _) => match status.and_then(WaitStatus::exit_status) {
                Some(code) => {
                    crash(format!("ended the process with exit code {code}")).signed("exit")
                }
                None => crash("ended the process").signed("exit"),
            },
        }
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        self.end();
    }
}

impl Stopwatch {
    /// Without a CPU clock, time on the wall counts.
    fn tick(
        &mut self,
        running: usize,
        step: Duration,
        cpu: Option<Duration>,
        seconds: f64,
    ) -> Option<Fault> {
        if self.input != Some(running) {
            let cpu_at_start = cpu.unwrap_or_default();
            *self = Stopwatch { input: Some(running), cpu_at_start, wall: Duration::ZERO };
            return None;
        }
        self.wall += step;
        let wall = self.wall.as_secs_f64();
        let busy = cpu.map_or(wall, |cpu| cpu.saturating_sub(self.cpu_at_start).as_secs_f64());
        let limit = (seconds * 1000.0).round() / 1000.0;
        if busy.min(wall) > seconds || wall > 20.0 * seconds + 10.0 {
            return Some(Fault::new(Verdict::TimeLimit, format!("still running after {limit} s")));
        }
        let is_asleep = wall > seconds.min(LONGEST_SLEEP) + 0.25 && busy < wall / 100.0;
        let cause = || format!("still asleep or waiting after {wall:.1} s");
        is_asleep.then(|| Fault::new(Verdict::TimeLimit, cause()).signed(ASLEEP))
    }
}

fn crash(cause: impl Into<String>) -> Fault {
    Fault::new(Verdict::Crash, cause)
}
