//! Hands cases to a program, in a new process or in batches to a warm worker.

use std::ffi::{OsStr, OsString};
use std::sync::Arc;

use gridfuzz_core::answer::Answer;
use gridfuzz_core::exec::{
    Executor, Instrumented, Limits, Mode, Observation, deadline, interrupt, lock,
};
use gridfuzz_core::judge::Style;
use gridfuzz_input::Input;
use gridfuzz_input::error::{Error, Result};

use super::cache::hash;
use super::hint::FreshRun;
use super::limits::{MB, ProcessLimits};
use super::{Instrument, Program, ToolRun, seeds};
use crate::process::{self, Budget, Ending, Launch, Transcript, Worker};

/// A batch is closed once it holds this much.
const BATCH_BYTES: usize = 48 << 10;
const BATCH_CASES: usize = 512;
const SIGSEGV: i32 = 11;
/// The exit codes with which testlib's tools and Kattis's tools accept.
pub const ACCEPTING_CODES: [i32; 2] = [0, 42];

/// Whether this crash is a failed assertion, by which a tool may refuse too.
pub fn is_an_assertion(cause: &str) -> bool {
    cause.to_lowercase().contains("assertion")
}

/// Workers that wait for a batch, each with the command that started it.
pub(super) type IdleWorkers = Vec<(Launch, Worker)>;

impl Executor for Program {
    fn name(&self) -> &str {
        &self.description
    }

    fn limits(&self) -> Limits {
        self.limits
    }

    fn run(&self, inputs: &[Input], mode: Mode, limits: Limits) -> Result<Vec<Observation>> {
        let limits = self.with_room_for_instruments(limits);
        let launch = self.launch(&limits);
        if !self.varies_hash_seed() {
            return self.run_inputs(&inputs.iter().collect::<Vec<_>>(), &launch, mode, limits);
        }
        seeds::run_by_seed(inputs, |inputs, seed| {
            self.run_inputs(inputs, &seeds::with_seed(launch.clone(), seed), mode, limits)
        })
    }

    fn build_with(&self, instrument: Instrument) -> Result<Instrumented<Arc<dyn Executor>>> {
        Ok(match self.instrumented(instrument)? {
            Instrumented::Built(program) => Instrumented::Built(Arc::new(program)),
            Instrumented::Needless => Instrumented::Needless,
            Instrumented::Unavailable(why) => Instrumented::Unavailable(why),
        })
    }

    fn hint(&self) -> Option<String> {
        Program::hint(self).map(Into::into)
    }

    fn lines(&self) -> Vec<(u32, u32)> {
        self.built.executable.lines.clone()
    }
}

impl Program {
    #[cfg(test)]
    pub(super) fn run_cases(
        &self,
        cases: impl IntoIterator<Item = Vec<u8>>,
        mode: Mode,
        limits: Limits,
    ) -> Result<Vec<Observation>> {
        let limits = self.with_room_for_instruments(limits);
        self.run_beside(cases, |_| Vec::new(), &self.launch(&limits), mode, limits)
    }

    fn run_inputs(
        &self,
        inputs: &[&Input],
        launch: &Launch,
        mode: Mode,
        limits: Limits,
    ) -> Result<Vec<Observation>> {
        let cases = inputs.iter().map(|input| match (&self.setting.call, self.style()) {
            (Some(call), Style::Function) => call.arguments(input),
            _ => self.setting.format.text(input).into_bytes(),
        });
        // A file with both a function and a program may read standard input as it loads.
        let text = |place: usize| self.setting.format.text(inputs[place]).into_bytes();
        self.run_beside(cases, text, launch, mode, limits)
    }

    /// Each case is a program's text, or a function's arguments; a function in a new process finds
    /// `text` of the case's place on standard input. It stops after the first fault.
    fn run_beside(
        &self,
        cases: impl IntoIterator<Item = Vec<u8>>,
        text: impl Fn(usize) -> Vec<u8>,
        launch: &Launch,
        mode: Mode,
        limits: Limits,
    ) -> Result<Vec<Observation>> {
        let is_warm = mode != Mode::Fresh && self.can_stay_warm();
        let most_cases = if is_warm { BATCH_CASES } else { 1 };
        let mut cases = cases.into_iter();
        let (mut batch, mut observations) = (Vec::<Vec<u8>>::new(), Vec::new());
        loop {
            let mut bytes: usize = batch.iter().map(Vec::len).sum();
            while batch.len() < most_cases && bytes < BATCH_BYTES {
                let Some(case) = cases.next() else { break };
                bytes += case.len();
                batch.push(case);
            }
            if batch.is_empty() {
                return Ok(observations);
            }
            let transcripts = if is_warm {
                self.run_warm(launch, &batch, &limits)?
            } else if self.variant.instrument == Some(Instrument::Counts) {
                Worker::start(launch)?.run(&batch, &self.budget(&limits))?
            } else {
                let text = (self.style() == Style::Function).then(|| text(observations.len()));
                let case = text.into_iter().chain(batch.pop()).collect();
                observations.push(self.run_fresh(launch, case, limits)?);
                Vec::new()
            };
            batch.drain(..transcripts.len());
            // A worker ends its batch at a crash, but it does not know the limits. The cases after
            // one that passed a limit are dropped here.
            let mut transcripts = transcripts.into_iter();
            loop {
                if observations.last().is_some_and(|last: &Observation| last.answer.is_err()) {
                    return Ok(observations);
                }
                let Some(transcript) = transcripts.next() else { break };
                observations.push(self.observe(transcript, launch, &limits)?);
            }
        }
    }

    /// `case` holds its standard input, and then a function's arguments.
    fn run_fresh(
        &self,
        launch: &Launch,
        case: Vec<Vec<u8>>,
        limits: Limits,
    ) -> Result<Observation> {
        let files: Vec<_> = case.iter().map(Vec::as_slice).collect();
        let seen = self.observe(
            process::run_fresh(launch, &files, &self.budget(&limits))?,
            launch,
            &limits,
        )?;
        if self.may_have_a_hint() {
            let run = FreshRun { launch: launch.clone(), limits, case, seen: seen.clone() };
            *lock(&self.latest_fresh_run) = Some(run);
        }
        Ok(seen)
    }

    /// Runs it once with arguments, as a testlib-style checker or validator. It stays warm for the
    /// next call with the same arguments, so use the same file names again.
    pub fn run_tool(&self, args: &[&OsStr], stdin: &[u8]) -> Result<ToolRun> {
        // A tool that was cut short would seem to have failed.
        deadline::under(None, || self.run_tool_to_its_end(args, stdin))
    }

    fn run_tool_to_its_end(&self, args: &[&OsStr], stdin: &[u8]) -> Result<ToolRun> {
        let mut launch = self.launch(&self.limits);
        launch.args.extend(args.iter().map(OsString::from));
        let mut warm = None;
        if self.can_stay_warm() && self.recur(args) {
            let accepts = |code: i32| ACCEPTING_CODES.contains(&code);
            warm = self.run_warm(&launch, &[stdin.into()], &self.limits)?.pop().filter(|run| {
                let forks = self.built.executable.forks;
                match self.diagnosis.fault(run, &self.limits) {
                    Some(fault) => forks && is_an_assertion(&fault.cause),
                    None => run.ending.code().is_some_and(|code| forks || accepts(code)),
                }
            });
        }
        let run = warm.map_or_else(
            || process::run_fresh(&launch, &[stdin], &self.budget(&self.limits)),
            Ok,
        )?;
        self.rule_out_the_machine(&run, &launch, &self.limits)?;
        Ok(ToolRun {
            code: run.ending.code(),
            fault: self.diagnosis.fault(&run, &self.limits),
            stdout: run.output,
            stderr: run.stderr,
        })
    }

    /// Whether the tool was recently given the same arguments. If they never come again, starting a
    /// worker for them would only add to the cost.
    fn recur(&self, args: &[&OsStr]) -> bool {
        let (mut recent, these) = (lock(&self.recent_arguments), hash(args));
        if recent.contains(&these) {
            return true;
        }
        recent.insert(0, these);
        recent.truncate(self.most_idle);
        false
    }

    fn run_warm(
        &self,
        launch: &Launch,
        batch: &[Vec<u8>],
        limits: &Limits,
    ) -> Result<Vec<Transcript>> {
        interrupt::check()?;
        let (idle, _outdated) = {
            let mut idle = lock(&self.idle_workers);
            let fitting = idle.iter().rposition(|(started_as, _)| started_as == launch);
            let is_crowded = idle.len() > self.most_idle;
            let outdated = (fitting.is_none() && is_crowded).then(|| idle.remove(0));
            (fitting.map(|place| idle.remove(place)), outdated)
        };
        let (launch, mut worker) =
            idle.map_or_else(|| Worker::start(launch).map(|new| (launch.clone(), new)), Ok)?;
        let transcripts = worker.run(batch, &self.budget(limits))?;
        // A worker that does not fork carries its peak into every later case.
        let fits = |run: &Transcript| run.peak_bytes <= limits.memory_mb * MB;
        let is_sound = self.built.executable.forks || transcripts.iter().all(fits);
        if is_sound && worker.is_reusable() {
            lock(&self.idle_workers).push((launch, worker));
        }
        Ok(transcripts)
    }

    pub(super) fn observe(
        &self,
        mut run: Transcript,
        launch: &Launch,
        limits: &Limits,
    ) -> Result<Observation> {
        let (ending, counts) = (run.ending, std::mem::take(&mut run.counts));
        let (cpu, peak_bytes, stack_bytes) = (run.cpu, run.peak_bytes, run.stack_bytes);
        self.rule_out_the_machine(&run, launch, limits)?;
        let answer = self.diagnosis.answer(run, self.style(), limits);
        if let (Err(fault), Ending::Signalled(signal)) = (&answer, ending) {
            let may_be_the_stack = fault.cause.starts_with("stack overflow")
                || signal == SIGSEGV
                    && !self.language.instruments.contains(&Instrument::Sanitizers);
            let had = process::stack_to_be_had(launch.stack_bytes);
            if may_be_the_stack && had < launch.stack_bytes {
                return Err(Error::Workbench(format!(
                    "a stack of {} MB cannot be had, and the solution crashed on the {} MB that the \
                     hard limit allows. Run it from a shell where `ulimit -Hs` is higher",
                    limits.stack_mb().unwrap_or(launch.stack_bytes / MB),
                    had / MB
                )));
            }
        }
        let answer = answer.map(match self.style() {
            Style::Stdin => Answer::printed,
            Style::Function => Answer::returned,
        });
        Ok(Observation { answer, cpu, peak_bytes, stack_bytes, counts })
    }

    /// Raises the limits of an instrumented build, which needs more memory and has larger frames.
    pub(super) fn with_room_for_instruments(&self, limits: Limits) -> Limits {
        if self.variant.instrument.is_none() {
            return limits;
        }
        let stack_kb = limits.stack_kb.unwrap_or(0).max(self.language.large_stack_mb << 10);
        Limits { memory_mb: 4 * limits.memory_mb + 1024, stack_kb: Some(stack_kb), ..limits }
    }

    pub(super) fn budget(&self, limits: &Limits) -> Budget {
        Budget {
            seconds: limits.seconds,
            // Endless recursion may fill its stack, so that it is reported as a stack overflow.
            memory_bytes: (limits.memory_mb + limits.stack_mb().unwrap_or(0)) * MB,
            output_bytes: self.diagnosis.output_mb * MB,
        }
    }

    pub(super) fn launch(&self, limits: &Limits) -> Launch {
        let executable = &self.built.executable;
        // A command runs in the user's folder, unless files must be laid out for it.
        let is_moved_command = self.source.is_none() && !self.setting.files.is_empty();
        let mut launch = Launch {
            program: executable.program.clone(),
            args: executable.args.clone(),
            env: executable.env.clone(),
            worker_env: Vec::new(),
            inherits_env: self.source.is_none(),
            directory: self.working_directory.clone(),
            gets_own_folder: self.source.is_some() || is_moved_command,
            named_files: self.setting.files.clone(),
            mirrored_folder: is_moved_command.then(|| std::env::current_dir().ok()).flatten(),
            style: executable.style,
            stack_bytes: limits.process_stack_bytes(self.language),
            file_bytes: self.budget(limits).output_bytes + 1,
        };
        (self.language.launch)(&mut launch, limits, &self.variant);
        launch
    }
}
