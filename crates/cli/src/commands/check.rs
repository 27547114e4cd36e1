use gridfuzz_core::puzzle::AnyPuzzle;
use gridfuzz_input::error::Result;
use gridfuzz_programs::problem::Problem;

use crate::campaign_args::{CampaignArgs, flag, switch};
use crate::{Exit, progress, reporting};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The puzzles' names [default: all, or all that have the --engine]
    #[arg(value_name = "PUZZLE")]
    puzzles: Vec<String>,
    /// Check one engine, or a planted bug to see it caught
    #[arg(long, value_name = "NAME")]
    engine: Option<String>,
    /// Prove every legal grid of up to this many cells, in place of the families
    #[arg(long, value_name = "CELLS", value_parser = clap::value_parser!(u8).range(1..))]
    exhaustive: Option<u8>,
    /// Run the engines in this process, for a debugger or a coverage tool; a crash then ends it
    #[arg(long)]
    in_process: bool,
    #[command(flatten)]
    campaign: CampaignArgs,
}

pub(crate) fn run(args: Args, known: &[AnyPuzzle]) -> Result<Exit> {
    args.campaign.claim_outputs()?;
    let problems = super::with_engines(&args.puzzles, args.engine.as_ref(), known)?;
    gridfuzz_programs::cleanup::install();
    let exhaustive = args.exhaustive.map(usize::from);
    let mut campaign = args.campaign.campaign();
    campaign.0.exhaustive = exhaustive;
    // That is where `cargo gridfuzz check` keeps those that it finds.
    campaign.0.more_thresholds = Some("tests/regressions".into());
    let campaign = if args.in_process { campaign.in_process() } else { campaign };
    let words = |problem: &Problem| {
        let name = vec![problem.puzzle.name.clone()];
        [
            name,
            flag("--engine", args.engine.as_ref()),
            flag("--exhaustive", exhaustive),
            switch("--in-process", args.in_process),
        ]
        .concat()
    };
    reporting::run_each("check", &args.campaign, &problems, words, |Problem { puzzle, .. }| {
        progress::with_bar(&puzzle.name, campaign.0.time, |progress| {
            campaign.check(puzzle, progress)
        })
    })
}
