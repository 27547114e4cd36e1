//! Runs someone's solution the way its judge would.
//!
//! A `language` turns a source file into a command, which the `cache` keeps. `running` hands
//! that command its cases under its `limits`, and `diagnosis` says what the way it ended means.
//! `harness.md` says how to add a language.

mod build;
mod built;
mod cache;
mod diagnosis;
mod hint;
#[cfg(all(test, target_os = "linux"))]
mod judge_tests;
mod language;
mod languages;
mod limits;
mod running;
mod sanitizers;
mod seeds;
mod source;
mod starting;
#[cfg(all(test, target_os = "linux"))]
mod testing;
#[cfg(all(test, target_os = "linux"))]
mod tests;
#[cfg(all(test, target_os = "linux"))]
mod verdict_tests;

use std::ffi::OsString;
use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock};

use build::Executable;
use built::Built;
use diagnosis::Diagnosis;
use gridfuzz_core::exec::{Instrument, Instrumented, Limits, cannot, interrupt};
use gridfuzz_core::judge::{Conditions, Judge, Stack, Style, Terms};
use gridfuzz_core::verdict::Fault;
use gridfuzz_input::error::{Error, Result};
use gridfuzz_input::{Call, Format};
use hint::FreshRun;
use language::{Language, Variant};
pub use limits::Overrides;
use running::IdleWorkers;
pub(crate) use running::{ACCEPTING_CODES, is_an_assertion};
use source::Source;

use crate::cleanup::Scratch;
use crate::process;
pub use crate::process::NamedFiles;

/// How many times as long an instrumented build may take.
const INSTRUMENT_SLOWDOWN: f64 = 5.0;

/// All that a program is built and run under, apart from its source.
#[derive(Clone)]
pub struct Setting {
    pub conditions: Conditions,
    pub overrides: Overrides,
    pub format: Arc<dyn Format>,
    pub files: NamedFiles,
    /// Whether the judge will see this program. A reference or a tool need not keep to the judge's
    /// libraries, its interpreter or its limit on output.
    pub is_submitted: bool,
    /// How a function is called. It is `None` if the source must be a whole program.
    pub call: Option<Call>,
    /// Whether the spec asks for the function, so that a whole program is refused.
    pub must_call: bool,
}

/// How a checker or validator ended.
#[derive(Debug)]
pub struct ToolRun {
    /// `None` if a signal ended it.
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
    /// A crash, or a limit that it passed. A tool gives its ruling as an exit code, so that alone
    /// is no fault.
    pub fault: Option<Fault>,
}

/// A solution that is ready to run.
pub struct Program {
    // Declared first, so that the workers end before their files go.
    idle_workers: Mutex<IdleWorkers>,
    most_idle: usize,
    /// Hashes of the arguments that it was recently given as a tool.
    recent_arguments: Mutex<Vec<u64>>,
    /// Kept only if it could lead to a hint.
    latest_fresh_run: Mutex<Option<FreshRun>>,
    hint: OnceLock<Option<String>>,
    language: &'static Language,
    /// None for a command.
    source: Option<Arc<Source>>,
    setting: Setting,
    variant: Variant,
    built: Built,
    description: String,
    limits: Limits,
    diagnosis: Diagnosis,
    working_directory: PathBuf,
    _scratch: Option<Scratch>,
}

impl Program {
    /// Compiles a copy of the file at `path`.
    pub fn from_source(path: &Path, setting: &Setting) -> Result<Program> {
        process::check_support()?;
        let (language, dialect) = languages::of(path, setting.overrides.language.as_deref())?;
        let variant = setting.variant(language, dialect);
        let limits = setting.limits(language, &variant)?;
        let source = Source::read(path)?;
        setting.refuse_embedded_input(&source)?;
        Program::build(language, source.into(), setting, variant, limits)
    }

    fn build(
        language: &'static Language,
        source: Arc<Source>,
        setting: &Setting,
        variant: Variant,
        limits: Limits,
    ) -> Result<Program> {
        let scratch = Scratch::new()?;
        let built = Built::new(language, &source, setting, variant, scratch.path())?;
        let working_directory = scratch.path().join("run");
        std::fs::create_dir(&working_directory).map_err(cannot("make a temporary folder"))?;
        let seeds = if built.executable.uses_hashes { seeds::SEEDS as usize } else { 1 };
        let description = match built.executable.style {
            Style::Function => format!("{}, function {}", language.name, built.executable.function),
            Style::Stdin => match &setting.files.input {
                Some(file) => format!("{}, program on {}", language.name, file.display()),
                None => format!("{}, program on standard input", language.name),
            },
        };
        Ok(Program {
            idle_workers: Mutex::default(),
            recent_arguments: Mutex::default(),
            latest_fresh_run: Mutex::default(),
            hint: OnceLock::new(),
            most_idle: 2 * seeds * std::thread::available_parallelism().map_or(1, usize::from),
            language,
            source: Some(source),
            setting: setting.clone(),
            variant,
            built,
            description,
            limits,
            diagnosis: Diagnosis::new([language], setting.output_mb()),
            working_directory,
            _scratch: Some(scratch),
        })
    }

    /// A command that reads standard input. It is split into words as a shell would, and runs in
    /// the current folder, where its relative paths make sense. If the problem names files, it runs
    /// in a temporary folder that mirrors the current one.
    pub fn from_command(command: &str, setting: &Setting) -> Result<Program> {
        process::check_support()?;
        if setting.overrides.language.is_some() {
            return Err(Error::Input("--language is for a source file, not a command".into()));
        }
        let words = shlex::split(command)
            .ok_or_else(|| Error::Input(format!("the command has an unclosed quote: {command}")))?;
        let (name, args) =
            words.split_first().ok_or_else(|| Error::Input("the command is empty".into()))?;
        let program = which::which(name).map_err(|_| {
            Error::Input(format!("cannot run `{name}`: no such program, or it is not executable"))
        })?;
        let language = &Language::PLAIN;
        let variant = setting.variant(language, None);
        let scratch = (!setting.files.is_empty()).then(Scratch::new).transpose()?;
        // A mirror of the current folder does not reach the folders above it.
        let argument = |word: &String| match std::path::absolute(word) {
            Ok(path) if scratch.is_some() && word.starts_with("../") => path.into(),
            _ => OsString::from(word),
        };
        Ok(Program {
            idle_workers: Mutex::default(),
            most_idle: 0,
            recent_arguments: Mutex::default(),
            latest_fresh_run: Mutex::default(),
            hint: OnceLock::new(),
            language,
            source: None,
            setting: setting.clone(),
            variant,
            built: Built::ready(Executable {
                args: args.iter().map(argument).collect(),
                can_stay_warm: false,
                ..Executable::new(program, Style::Stdin)
            }),
            description: format!("command `{command}`"),
            limits: setting.limits(language, &variant)?,
            diagnosis: Diagnosis::new(languages::all(), setting.output_mb()),
            working_directory: scratch.as_ref().map_or(".".as_ref(), Scratch::path).into(),
            _scratch: scratch,
        })
    }

    /// Builds the same source with an instrument. The result has a longer time limit, and always
    /// runs with more memory and stack than it is asked to.
    pub fn instrumented(&self, instrument: Instrument) -> Result<Instrumented<Program>> {
        let (language, name) = (self.language, self.language.name);
        let has_it = language.instruments.contains(&instrument);
        let (Some(source), true) = (&self.source, has_it) else {
            return Ok(Instrumented::Needless);
        };
        let compiled_as = self.built.executable.dialect.as_deref();
        let dialect = language.dialects.iter().copied().find(|&known| Some(known) == compiled_as);
        let dialect = self.variant.dialect.or(dialect);
        let variant = Variant { instrument: Some(instrument), dialect, ..self.variant };
        let limits = Limits { seconds: self.limits.seconds * INSTRUMENT_SLOWDOWN, ..self.limits };
        let built = Program::build(language, source.clone(), &self.setting, variant, limits);
        // Whether a sanitizer can start depends on the shell's limits, so a cached build is tried too.
        let built = built.and_then(|program| {
            if instrument == Instrument::Sanitizers {
                let limits = program.with_room_for_instruments(limits);
                program.try_starting(&program.launch(&limits), &limits)?;
            }
            Ok(program)
        });
        interrupt::check()?;
        let purpose = match instrument {
            Instrument::Counts => "count what it runs",
            Instrument::Sanitizers => "check for undefined behaviour",
        };
        Ok(match built {
            Ok(program) => Instrumented::Built(program),
            Err(why) => {
                let why = why.to_string().lines().take(3).collect::<Vec<_>>().join(" ");
                Instrumented::Unavailable(format!("{name} cannot be built to {purpose}: {why}"))
            }
        })
    }

    /// The stack is larger than the runtime's default, and the user did not ask for that.
    pub fn has_large_stack(&self) -> bool {
        let asked = self.setting.overrides.stack_mb.or(self.setting.conditions.stack_mb);
        self.variant.terms.stack != Stack::Default && asked.is_none()
    }

    /// The compiler or runtime with its version, for the report.
    pub fn toolchain(&self) -> Option<&str> {
        Some(&*self.built.toolchain).filter(|toolchain| !toolchain.is_empty())
    }

    /// A reference or a tool keeps one seed, so that it always gives the same answer.
    fn varies_hash_seed(&self) -> bool {
        self.built.executable.uses_hashes && self.setting.is_submitted
    }

    pub fn style(&self) -> Style {
        self.built.executable.style
    }

    pub fn can_stay_warm(&self) -> bool {
        self.built.executable.can_stay_warm
    }
}

impl Setting {
    fn variant(&self, language: &Language, dialect: Option<&'static str>) -> Variant {
        let judge = self.conditions.judge;
        let terms = judge.map(|judge| judge.terms(language.name, dialect));
        let (terms, is_submitted) = (terms.unwrap_or(&Terms::UNSTATED), self.is_submitted);
        Variant { dialect, instrument: None, judge, terms, is_submitted }
    }

    fn output_mb(&self) -> u64 {
        self.conditions.judge.filter(|_| self.is_submitted).unwrap_or(&Judge::UNNAMED).output_mb
    }

    /// A source that has the input file compiled into it would give one answer to every case.
    fn refuse_embedded_input(&self, source: &Source) -> Result<()> {
        let Some(name) = self.files.input.as_deref().and_then(Path::file_name) else {
            return Ok(());
        };
        let file = regex::escape(&name.to_string_lossy());
        let embeds = format!(
            r#"(?m)^[^/\n]*\binclude_(str|bytes)!\s*\(\s*"([^"]*/)?{file}"|^//go:embed (\S*/)?{file}\s*$"#
        );
        if !source::has(&source.text, &embeds) {
            return Ok(());
        }
        Err(Error::Input(format!(
            "{} embeds {name:?} when it is compiled, so it cannot be given another input: \
             open the file when the program runs",
            source.path.display()
        )))
    }

    fn limits(&self, language: &Language, variant: &Variant) -> Result<Limits> {
        limits::resolve(&self.conditions, variant.terms, language, &self.overrides)
    }
}

impl fmt::Display for Program {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(&self.description)
    }
}
