use std::fs::File;
use std::io::Read;
use std::path::PathBuf;

use crate::campaign::report::line;
use crate::campaign::{Campaign, Origin, store};
use crate::cli::{Outcome, output, reporting};
use crate::error::{Error, Result};
use crate::puzzle::Puzzle;

/// Twice the text of the largest grid that a fuzz target takes.
const MOST_BYTES: u64 = 2 << 20;

#[derive(clap::Args)]
pub(in crate::cli) struct Args {
    /// The fuzz target: light, ricochet or piper
    puzzle: String,
    /// A file from fuzz/artifacts
    artifact: PathBuf,
    /// The engine or planted bug that GRIDFUZZ_ENGINE named [default: every engine]
    #[arg(long, value_name = "NAME")]
    engine: Option<String>,
    /// Where the case is saved; `cargo test` replays the default
    #[arg(long, value_name = "DIR", default_value = "tests/regressions")]
    store: PathBuf,
}

pub(in crate::cli) fn run(args: Args) -> Result<Outcome> {
    let mut puzzle = Puzzle::built_in(&args.puzzle)?;
    if let Some(engine) = &args.engine {
        puzzle = puzzle.only(engine)?;
    }
    let refuse = |cause: String| Error::Input(format!("{}: {cause}", args.artifact.display()));
    let mut bytes = Vec::new();
    File::open(&args.artifact)
        .and_then(|file| file.take(MOST_BYTES + 1).read_to_end(&mut bytes))
        .map_err(|cause| refuse(cause.to_string()))?;
    if bytes.len() as u64 > MOST_BYTES {
        return Err(refuse("an artifact has at most 2 MB".into()));
    }
    let grid = crate::fuzz::decode(&puzzle, &bytes);
    let answer = puzzle.reference_answer(&grid)?;
    // As the one case of a campaign it is watched for hangs and shrunk like any other.
    puzzle.samples = vec![(grid.clone(), answer.clone())];
    let campaign = Campaign::new().seed(0).cases(1);
    let mut report = campaign.run(&puzzle)?;
    let Some(found) = &mut report.counterexample else {
        output::tell("warning", "no engine fails on this grid, so it is saved as it is");
        let path = store::save(&args.store, &puzzle, &grid, Some(&answer))?;
        return output::print(line("saved", path.display())).map(|()| Outcome::Done);
    };
    found.origin = Origin::File(args.artifact);
    campaign.store(args.store).keep(&puzzle, &mut report);
    output::print(&report)?;
    reporting::outcome_of(&report).map(|_| Outcome::Done)
}
