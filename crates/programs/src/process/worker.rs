//! A process that stays alive, and answers batches of cases.

use std::fs::File;
use std::io::{self, ErrorKind, PipeReader, PipeWriter, Read, Write};
use std::os::fd::AsFd;
use std::time::{Duration, Instant};

use gridfuzz_core::exec::{Counts, cannot, interrupt};
use gridfuzz_input::error::Result;
use rustix::event::PollFlags;

use super::spawn::ending_of;
use super::watch::{Event, Process, Watch};
use super::{Budget, Launch, Transcript, files, usage};

const REQUESTS: i32 = 5;
const REPLIES: i32 = 6;
const DONE: i32 = 7;
const GO_ON: u8 = b'.';
/// The replies to a whole batch share one file, so it may be larger than one case's output.
const LARGEST_FILE: u64 = 1 << 30;
/// Reading a worker's usage costs as much as many small cases, so it is done only this often.
const INSPECTION_GAP: Duration = Duration::from_millis(50);

pub struct Worker {
    process: Process,
    requests: PipeWriter,
    replies: File,
    done: PipeReader,
    inspected: Option<Instant>,
    /// The worker's peak memory when it was last read. It stands in if the harness cannot measure a
    /// case.
    peak_bytes: u64,
    is_spent: bool,
    /// A solution that uses files gets one case at a time, and its folder is emptied after each.
    uses_files: bool,
}

impl Worker {
    pub fn start(launch: &Launch) -> Result<Worker> {
        let open = || {
            let ((its_requests, requests), (done, its_done)) = (io::pipe()?, io::pipe()?);
            rustix::io::ioctl_fionbio(&requests, true)?;
            let replies = files::nameless()?;
            rustix::fs::fcntl_setfl(&replies, rustix::fs::OFlags::APPEND)?;
            let control = vec![
                (its_requests.into(), REQUESTS),
                (replies.try_clone()?.into(), REPLIES),
                (its_done.into(), DONE),
            ];
            Ok((control, requests, replies, done))
        };
        let (control, requests, replies, done) = open().map_err(cannot("make a temporary file"))?;
        let mut launch = Launch { file_bytes: LARGEST_FILE, ..launch.clone() };
        launch.env.append(&mut launch.worker_env);
        launch.env.push(("GRIDFUZZ_WARM", "1".into()));
        let process = Process::start(&launch, &[], control)?;
        Ok(Worker {
            process,
            requests,
            replies,
            done,
            inspected: None,
            peak_bytes: 0,
            is_spent: false,
            uses_files: !launch.named_files.is_empty(),
        })
    }

    pub fn is_reusable(&self) -> bool {
        !self.is_spent
    }

    /// Runs the cases in order. It may stop early, but returns at least one transcript.
    pub fn run(&mut self, cases: &[Vec<u8>], budget: &Budget) -> Result<Vec<Transcript>> {
        let cases = if self.uses_files { &cases[..1] } else { cases };
        let transcripts = self.exchange(cases, budget).and_then(|all| self.clean_up_after(all));
        interrupt::check()?;
        transcripts.map_err(cannot("watch the solution"))
    }

    /// Lets the worker end without giving it a case. A sound worker then exits with 0.
    pub fn dismiss(self, budget: &Budget) -> Result<Transcript> {
        drop(self.requests);
        let transcript = self.process.wait(budget);
        interrupt::check()?;
        transcript.map_err(cannot("watch the solution"))
    }

    /// If the batch made a file, only its first case is sure to have found the folder empty.
    fn clean_up_after(&mut self, mut batch: Vec<Transcript>) -> io::Result<Vec<Transcript>> {
        if let Some(folder) = &mut self.process.folder
            && folder.was_used()?
        {
            batch.truncate(1);
            self.uses_files = true;
            self.is_spent |= folder.empty().is_err();
        }
        Ok(batch)
    }

    fn exchange(&mut self, cases: &[Vec<u8>], budget: &Budget) -> io::Result<Vec<Transcript>> {
        let cases = cases.iter().map(|case| self.process.lay_out(case));
        let cases = cases.collect::<io::Result<Vec<_>>>()?;
        let lengths: Vec<_> = cases.iter().map(|case| case.len().to_string()).collect();
        let mut request = (lengths.join(" ") + "\n").into_bytes();
        cases.iter().for_each(|case| request.extend(*case));
        let unanswered = self.wait(&request, budget)?;
        if unanswered.is_none() {
            self.inspect();
        }

        let replies = files::contents(&self.replies)?;
        self.replies.set_len(0)?;
        let mut rest = &*replies;
        let mut transcripts: Vec<_> =
            std::iter::from_fn(|| self.parse(&mut rest, budget)).take(cases.len()).collect();
        match (unanswered, transcripts.last_mut()) {
            (Some(unanswered), _) => transcripts.push(unanswered),
            (None, Some(last)) => last.stderr = self.process.take_stderr(),
            // The solution has meddled with the descriptors.
            (None, None) => {
                self.is_spent = true;
                transcripts.push(self.process.finish(None, &Watch::warm(), budget)?);
            }
        }
        transcripts.truncate(cases.len());
        self.process.read_output_file(&mut transcripts[0], budget);
        Ok(transcripts)
    }

    /// Sends a batch and waits until it is done. If the worker ends first, this returns the transcript
    /// of the case that it was running.
    fn wait(&mut self, request: &[u8], budget: &Budget) -> io::Result<Option<Transcript>> {
        let mut unsent = self.send(request);
        let (mut watch, mut replied_bytes, mut may_signal) = (Watch::warm(), 0, true);
        let stop = loop {
            let own = match unsent {
                [] => may_signal.then(|| (self.done.as_fd(), PollFlags::IN)),
                _ => Some((self.requests.as_fd(), PollFlags::OUT)),
            };
            match self.process.next_event(own, watch.until_due())? {
                Event::Ready if unsent.is_empty() => {
                    let mut mark = [0];
                    // A worker that closed the pipe is most likely exiting, so keep waiting for
                    // that.
                    may_signal = self.done.read(&mut mark)? == 1;
                    if may_signal {
                        self.is_spent |= mark != [GO_ON];
                        return Ok(None);
                    }
                }
                Event::Ready => unsent = self.send(unsent),
                Event::Exited => break None,
                Event::Nothing => {}
            }
            let before = std::mem::replace(&mut replied_bytes, files::length(&self.replies)?);
            if replied_bytes != before {
                watch = Watch::warm();
            }
            if let Some(reason) = watch.reason_to_stop(&self.process, budget)? {
                break Some(reason);
            }
        };
        self.is_spent = true;
        self.process.finish(stop, &watch, budget).map(Some)
    }

    /// Returns what is left to send, which is nothing if the worker has died.
    fn send<'a>(&self, bytes: &'a [u8]) -> &'a [u8] {
        match (&self.requests).write(bytes) {
            Ok(sent) => &bytes[sent..],
            Err(error) if error.kind() == ErrorKind::WouldBlock => bytes,
            Err(_) => &[],
        }
    }

    fn inspect(&mut self) {
        if self.inspected.is_none_or(|then| then.elapsed() > INSPECTION_GAP) {
            let sample = usage::sample(self.process.group.leader);
            self.peak_bytes = sample.peak_bytes;
            self.is_spent |= sample.has_strays;
            self.inspected = Some(Instant::now());
        }
    }

    /// Takes one whole reply off the front of `rest`.
    fn parse(&self, rest: &mut &[u8], budget: &Budget) -> Option<Transcript> {
        let head = rest.split_off(..=memchr::memchr(b'\n', rest)?)?;
        let [status, microseconds, peak_bytes, stack_bytes, answer_length, counts_length] =
            numbers(head)?.try_into().ok()?;
        let answer = rest.split_off(..usize::try_from(answer_length).ok()?)?;
        let counts = rest.split_off(..usize::try_from(counts_length).ok()?)?;
        let flooded = answer_length > budget.output_bytes;
        Some(Transcript {
            ending: ending_of(status.try_into().ok()?),
            cpu: Duration::from_micros(microseconds),
            peak_bytes: if peak_bytes == 0 { self.peak_bytes } else { peak_bytes },
            stack_bytes,
            counts: tally(&numbers(counts)?),
            output: if flooded { String::new() } else { String::from_utf8_lossy(answer).into() },
            flooded,
            ..Transcript::default()
        })
    }
}

fn numbers(text: &[u8]) -> Option<Vec<u64>> {
    str::from_utf8(text).ok()?.split_ascii_whitespace().map(|token| token.parse().ok()).collect()
}

fn tally(pairs: &[u64]) -> Counts {
    let pairs = pairs.chunks_exact(2).map(|pair| (pair[0] as u32, pair[1]));
    let mut counts: Counts = pairs.filter(|&(_, count)| count > 0).collect();
    counts.sort_unstable();
    counts.dedup_by(|later, earlier| {
        let same_site = later.0 == earlier.0;
        if same_site {
            earlier.1 = earlier.1.saturating_add(later.1);
        }
        same_site
    });
    counts
}
