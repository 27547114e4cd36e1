//! What a `cargo fuzz` target does with its bytes.
//!
//! In the fuzzer's own process the solvers only run side by side, where its coverage can see them.
//! A failure ends that process. The supervisor then gives the input to an ordinary campaign,
//! which confirms, shrinks and stores it.

pub mod decode;
mod mutate;
mod own_stack;
#[cfg(unix)]
mod supervisor;

use std::path::Path;

use gridfuzz_input::Input;
use gridfuzz_input::error::Result;
use gridfuzz_input::generate::Choices;
use own_stack::OwnStack;

use crate::campaign::Campaign;
use crate::case::{Case, Origin};
use crate::evaluator::Evaluator;
use crate::exec::{Engine, ExecutorKind, Limits, Lineup, Venue, cannot};
use crate::puzzle::{AnyPuzzle, Breach};
use crate::report::Report;
use crate::run::Progress;
use crate::stages;

/// Instrumented code is slower and has larger frames, so it gets this many times its limits.
const ROOM: u64 = 2;

/// The variable that names a file for a failure's report. On standard error, cargo-fuzz buries it.
pub const REPORT_FILE: &str = "GRIDFUZZ_REPORT_FILE";

pub struct Target {
    pub decoder: decode::Decoder,
    lineup: Lineup,
    /// The laws applied to each solver.
    laws: Vec<Engine>,
    /// The reference's stack, and then each engine's.
    stacks: Vec<OwnStack>,
    #[cfg(unix)]
    watched: Option<supervisor::Watched>,
}

/// Shrinks and stores the input that these bytes stand for, or stores it as it is if it passes.
pub fn import(
    puzzle: &AnyPuzzle,
    bytes: &[u8],
    origin: Origin,
    campaign: &Campaign,
) -> Result<Report> {
    let mut evaluator = Evaluator::for_engines(puzzle, ExecutorKind::SAFEST)?;
    evaluator.puzzle.cases_for_a_law = 1;
    let stages = stages::imported(Case::new(decode::input(puzzle, bytes), origin));
    campaign.run_stages(&evaluator, &stages, &Progress::default())
}

impl Target {
    /// # Panics
    ///
    /// If the puzzle cannot be checked.
    pub fn new(puzzle: &AnyPuzzle) -> Target {
        Target::checked(puzzle).unwrap_or_else(|error| panic!("{error}"))
    }

    fn checked(puzzle: &AnyPuzzle) -> Result<Target> {
        let mut puzzle = match std::env::var("GRIDFUZZ_ENGINE") {
            Ok(engine) if !engine.is_empty() => puzzle.with_only(&engine)?,
            _ => puzzle.clone(),
        };
        puzzle.ready()?;
        for Engine { limits, .. } in &mut puzzle.engines {
            (limits.seconds, limits.stack_kb) =
                (limits.seconds * ROOM as f64, limits.stack_kb.map(|kb| kb * ROOM));
            limits.memory_mb *= ROOM;
        }
        let limits =
            [Limits::REFERENCE].into_iter().chain(puzzle.engines.iter().map(|it| it.limits));
        Ok(Target {
            lineup: puzzle.lineup(),
            laws: puzzle.sound_engines().filter_map(|solver| puzzle.laws_on(solver)).collect(),
            stacks: limits
                .map(OwnStack::new)
                .collect::<Result<_, _>>()
                .map_err(cannot("make a stack"))?,
            decoder: decode::Decoder::new(puzzle),
            #[cfg(unix)]
            watched: None,
        })
    }

    /// The same, in a process that is watched. A failure is stored under the variable
    /// `GRIDFUZZ_STORE`, or else in `tests/regressions` beside the folder of the fuzz crate.
    pub fn supervised(puzzle: &AnyPuzzle, fuzz_crate: &str) -> Target {
        let target = Target::new(puzzle);
        let usual = Path::new(fuzz_crate).with_file_name("tests").join("regressions");
        let campaign = Campaign::new()
            .seed(0)
            .store(std::env::var_os("GRIDFUZZ_STORE").map_or(usual, Into::into));
        target.watched_for(campaign.shrink_time(std::time::Duration::from_secs(20)))
    }

    #[cfg(unix)]
    fn watched_for(self, campaign: Campaign) -> Target {
        let limits: Vec<Limits> = self.lineup.engines.iter().map(|engine| engine.limits).collect();
        let watched = supervisor::fork(&limits, |bytes| {
            eprintln!("\ngridfuzz: confirming and shrinking that input\n");
            let report = import(&self.decoder.puzzle, bytes, Origin::Given, &campaign);
            let text = report.map_or_else(|error| format!("error: {error}"), |it| it.to_string());
            if std::env::var_os(REPORT_FILE).is_none_or(|path| std::fs::write(path, &text).is_err())
            {
                eprintln!("{text}");
            }
        });
        Target { watched: Some(watched.expect("the fuzzer can be forked")), ..self }
    }

    #[cfg(not(unix))]
    fn watched_for(self, _: Campaign) -> Target {
        self
    }

    pub fn input(&self, bytes: &[u8]) -> Input {
        #[cfg(unix)]
        self.watched.iter().for_each(|watched| watched.hold(Some(bytes)));
        self.decoder.input(bytes)
    }

    pub fn text(&self, input: &Input) -> String {
        self.decoder.puzzle.domain.text(input)
    }

    /// # Panics
    ///
    /// If a solver fails on the input.
    pub fn check(&self, input: &Input) {
        let puzzle = &self.decoder.puzzle;
        if puzzle.preconditions.iter().all(|holds| holds(input))
            && let Some(failure) = self.failure_on(input)
        {
            let shown = if input.fits_a_screen() { self.text(input) } else { input.summary() };
            panic!("{}: {failure}\n\n{shown}", puzzle.name);
        }
        #[cfg(unix)]
        self.watched.iter().for_each(|watched| watched.hold(None));
    }

    fn failure_on(&self, input: &Input) -> Option<String> {
        let puzzle = &self.decoder.puzzle;
        if let Err(fault) = self.lineup.run(input, self) {
            let culprit =
                fault.engine.map_or("the reference", |nth| &self.lineup.engines[nth].name);
            return Some(
                format!("{} from {culprit} {}", fault.verdict, fault.cause).trim_end().into(),
            );
        }
        let mut choices =
            Choices::new(if self.laws.is_empty() { return None } else { input.fingerprint() });
        let drawn = choices.below(self.laws.len() * puzzle.cases_for_a_law);
        let (laws, mut how) = (self.laws.iter().enumerate(), None);
        for (_, laws) in laws.filter(|&(nth, _)| nth == drawn || puzzle.cases_for_a_law == 1) {
            self.host(None, || {
                let breach =
                    laws.solve(input).ok().and_then(|it| Breach::read(&it, &*puzzle.domain));
                how = how.take().or(breach.map(|breach| format!("{} {}", laws.name, breach.how)));
            });
        }
        how
    }

    /// Replaces the first `size` bytes of `data` with at most `most` others, and says how many.
    pub fn mutate(&self, data: &mut [u8], size: usize, most: usize, seed: u32) -> usize {
        let bytes =
            mutate::mutated(&self.decoder, &data[..size], most, &mut Choices::new(seed.into()));
        overwrite(data, &bytes, most)
    }

    pub fn splice(&self, one: &[u8], other: &[u8], out: &mut [u8], seed: u32) -> usize {
        let bytes =
            mutate::spliced(&self.decoder, [one, other], out.len(), &mut Choices::new(seed.into()));
        overwrite(out, &bytes, out.len())
    }
}

impl Venue for Target {
    fn host<T>(&self, engine: Option<usize>, solve: impl FnOnce() -> T) -> T {
        #[cfg(unix)]
        self.watched.iter().for_each(|watched| watched.note_running(engine));
        let answer = self.stacks[engine.map_or(0, |nth| nth + 1)].run(solve);
        #[cfg(unix)]
        self.watched.iter().for_each(|watched| watched.note_running(None));
        answer
    }
}

/// Reads any bytes as an input. What the reader accepts must be legal, and must read back the
/// same from its clean text and however the input is cut into pieces.
pub fn check_reader(AnyPuzzle { domain, .. }: &AnyPuzzle, bytes: &[u8]) {
    let read = |input: &mut dyn std::io::Read| {
        domain.read(input, "input", &mut Vec::new()).map_err(|error| error.to_string())
    };
    let whole = read(&mut &*bytes);
    let (front, back) = bytes.split_at(bytes.len() / 2);
    assert_eq!(read(&mut std::io::Read::chain(front, back)).ok(), whole.clone().ok());
    match whole {
        Ok(input) => {
            assert_eq!(domain.repaired(&input).as_ref(), Some(&input), "the input is not legal");
            assert_eq!(read(&mut domain.text(&input).as_bytes()), Ok(input));
        }
        Err(message) => assert!(message.starts_with("input:"), "no place in: {message}"),
    }
}

fn overwrite(data: &mut [u8], bytes: &[u8], most: usize) -> usize {
    let length = bytes.len().min(most).min(data.len());
    data[..length].copy_from_slice(&bytes[..length]);
    length
}
