use std::path::PathBuf;

use super::{STANDARD_INPUT, name_of, read_grid};
use crate::cli::{Outcome, output};
use crate::error::{Error, Result};
use crate::problem::Problem;

#[derive(clap::Args)]
pub(in crate::cli) struct Args {
    /// light, ricochet, piper or a .toml spec
    puzzle: PathBuf,
    /// Grids; - is standard input
    #[arg(value_name = "FILE", default_value = STANDARD_INPUT)]
    files: Vec<PathBuf>,
    /// An engine or a planted bug from `gridfuzz list` [default: the fastest]
    #[arg(long, value_name = "NAME")]
    engine: Option<String>,
}

pub(in crate::cli) fn run(args: Args) -> Result<Outcome> {
    let problem = Problem::open(&args.puzzle)?;
    let engine = match &args.engine {
        Some(name) => problem.puzzle.find_engine(name)?,
        None => problem.puzzle.fastest(),
    };
    let (tools, validator) = (problem.tools()?, problem.validator()?);
    for file in &args.files {
        let grid = read_grid(file, &problem)?;
        if let Some(cause) = validator.objection(&problem.puzzle.rules, &grid)? {
            return Err(Error::Input(format!("{}:1:1: {cause}", name_of(file))));
        }
        let answer = match &tools {
            Some(tools) => Ok(tools.patient_answer(&problem.puzzle, &grid)?),
            None => engine.solve(&grid),
        };
        match answer {
            Ok(answer) => output::print(format_args!("{answer}\n"))?,
            Err(fault) => {
                let (verdict, file) = (fault.verdict.to_string(), name_of(file));
                output::tell(&verdict, format!("{} on {file}: {}", engine.name, fault.cause));
                return Ok(Outcome::FaultFound);
            }
        }
    }
    Ok(Outcome::Done)
}
