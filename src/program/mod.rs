//! Runs someone's solution the way its judge would.
//!
//! A [`languages`] entry turns a source file into a command. A [`runner`] hands that command one
//! case at a time through files, [`process`] holds it to its [`limits`], and [`diagnosis`] says
//! what the way it ended means.

mod build;
mod diagnosis;
pub(crate) mod interrupt;
mod languages;
mod limits;
mod process;
mod runner;
mod source;
#[cfg(all(test, target_os = "linux"))]
mod tests;

use std::ffi::{OsStr, OsString};
use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use crate::error::{Error, Result};
use crate::grid::{Grid, Layout};
use crate::judge::{Judge, Style};
use crate::verdict::Fault;
use build::{Build, Executable};
use interrupt::Scratch;
use languages::Language;
use limits::Runtime;
pub(crate) use limits::{Limits, Overrides};
use process::Launch;
use runner::Runner;
use source::Source;

/// One case, in the forms that the two styles take.
pub(crate) struct Input<'a> {
    /// The argument of a `solution` function.
    pub rows: &'a [&'a [u8]],
    /// What a program reads from standard input.
    pub text: &'a [u8],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Mode {
    /// In a worker that outlives the case. Fast, but a failure is only a suspicion.
    Warm,
    /// Alone in a new process, as on the judge.
    Fresh,
    /// Like `Fresh`, on the stack that the runtime has when nobody asks for more.
    FreshOnDefaultStack,
}

#[derive(Debug)]
pub(crate) struct Run {
    /// The answer as whitespace-separated tokens, or why there is none.
    pub output: Result<String, Fault>,
    pub cpu: Duration,
    pub peak_bytes: u64,
}

/// How a checker or validator ended.
#[derive(Debug)]
pub(crate) struct ToolRun {
    /// `None` if a signal ended it.
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
    /// A crash or a limit passed. An exit code alone is a tool's way to speak, and no fault.
    pub fault: Option<Fault>,
}

/// A solution that is ready to run.
pub(crate) struct Program {
    executable: Executable,
    description: String,
    runtime: &'static Runtime,
    limits: Limits,
    working_directory: PathBuf,
    // Declared before `_scratch`, so that the workers end before their files go.
    idle_workers: Mutex<Vec<Runner>>,
    _scratch: Option<Scratch>,
}

impl Program {
    /// Compiles a copy of the file at `path`.
    pub fn from_source(path: &Path, judge: &Judge, overrides: &Overrides) -> Result<Program> {
        process::check_support()?;
        let language = Language::of(path)?;
        let limits = Limits::resolve(judge, &language.runtime, overrides)?;
        let source = Source::read(path)?;
        let scratch = Scratch::new()?;
        let executable = (language.build)(&Build::new(&source, judge, scratch.path()))?;
        let working_directory = scratch.path().join("run");
        std::fs::create_dir(&working_directory).map_err(cannot("make a temporary folder"))?;
        let description = match executable.style {
            Style::Function => format!("{}, function {}", language.name, executable.function),
            Style::Stdin => format!("{}, program on standard input", language.name),
        };
        Ok(Program {
            executable,
            description,
            runtime: &language.runtime,
            limits,
            working_directory,
            idle_workers: Mutex::default(),
            _scratch: Some(scratch),
        })
    }

    /// A command that reads standard input. It is split into words as a shell would, and runs in
    /// the current folder, where its relative paths make sense.
    pub fn from_command(command: &str, judge: &Judge, overrides: &Overrides) -> Result<Program> {
        process::check_support()?;
        let words = shlex::split(command)
            .ok_or_else(|| Error::Input(format!("the command has an unclosed quote: {command}")))?;
        let (name, args) =
            words.split_first().ok_or_else(|| Error::Input("the command is empty".into()))?;
        let program = which::which(name).map_err(|_| {
            Error::Input(format!("cannot run `{name}`: no such program, or it is not executable"))
        })?;
        Ok(Program {
            executable: Executable {
                args: args.iter().map(OsString::from).collect(),
                can_stay_warm: false,
                ..Executable::new(program, Style::Stdin)
            },
            description: format!("command `{command}`"),
            runtime: &Runtime::NATIVE,
            limits: Limits::resolve(judge, &Runtime::NATIVE, overrides)?,
            working_directory: PathBuf::from("."),
            idle_workers: Mutex::default(),
            _scratch: None,
        })
    }

    pub fn limits(&self) -> &Limits {
        &self.limits
    }

    pub fn style(&self) -> Style {
        self.executable.style
    }

    pub fn can_stay_warm(&self) -> bool {
        self.executable.can_stay_warm
    }

    /// Runs it on one grid, with `seconds` as the time limit.
    pub fn solve(&self, layout: &Layout, grid: &Grid, mode: Mode, seconds: f64) -> Result<Run> {
        self.run_within(
            &Input { rows: &grid.lines(), text: layout.text(grid).as_bytes() },
            mode,
            seconds,
        )
    }

    fn run_within(&self, input: &Input, mode: Mode, seconds: f64) -> Result<Run> {
        let mut limits = Limits { seconds, ..self.limits };
        if mode == Mode::FreshOnDefaultStack {
            limits.stack_mb = None;
        }
        let launch = self.launch(&limits);
        let report = if mode == Mode::Warm && self.executable.can_stay_warm {
            let idle = lock(&self.idle_workers).pop();
            let mut worker = idle.map_or_else(|| Runner::new(self.style()), Ok)?;
            let report = worker.run_warm(&launch, input, &limits.budget())?;
            lock(&self.idle_workers).push(worker);
            report
        } else {
            Runner::new(self.style())?.run_fresh(&launch, input, &limits.budget())?
        };
        let (cpu, peak_bytes) = (report.outcome.cpu, report.outcome.peak_bytes);
        Ok(Run { output: diagnosis::answer(report, self.style(), &limits), cpu, peak_bytes })
    }

    /// Runs it once with arguments, as a testlib-style checker or validator.
    pub fn run_tool(&self, args: &[&OsStr], stdin: &[u8]) -> Result<ToolRun> {
        let mut launch = self.launch(&self.limits);
        launch.args.extend(args.iter().map(OsString::from));
        let input = Input { rows: &[], text: stdin };
        let report =
            Runner::new(self.style())?.run_fresh(&launch, &input, &self.limits.budget())?;
        Ok(ToolRun {
            code: report.outcome.ending.code(),
            fault: diagnosis::fault(&report, &self.limits),
            stdout: report.output,
            stderr: report.outcome.stderr,
        })
    }

    fn launch(&self, limits: &Limits) -> Launch {
        let flags = (self.runtime.flags)(limits).into_iter().map(OsString::from);
        Launch {
            program: self.executable.program.clone(),
            args: flags.chain(self.executable.args.iter().cloned()).collect(),
            env: self.executable.env.clone(),
            directory: self.working_directory.clone(),
            stack_bytes: self.runtime.process_stack_bytes(limits),
            file_bytes: limits.budget().output_bytes + 1,
        }
    }
}

impl fmt::Display for Program {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(&self.description)
    }
}

/// No panic can leave the data behind these locks half changed, so poison means nothing.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

fn cannot(action: &str) -> impl Fn(std::io::Error) -> Error {
    move |error| Error::Workbench(format!("cannot {action}: {error}"))
}
