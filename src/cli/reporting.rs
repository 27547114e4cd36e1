//! Runs campaigns one after another and tells each one's outcome, in every form asked for.

use super::campaign_args::CampaignArgs;
use super::{Outcome, json, junit, output};
use crate::campaign::Report;
use crate::campaign::report::line;
use crate::error::{Error, Result};
use crate::judge::Style;
use crate::problem::Problem;

/// `words_of` gives the words after `gridfuzz COMMAND` that repeat a run, less the campaign's.
pub(super) fn run_each(
    command: &str,
    args: &CampaignArgs,
    problems: &[Problem],
    words_of: impl Fn(&Problem) -> Vec<String>,
    run: impl Fn(&Problem) -> Result<Report>,
) -> Result<Outcome> {
    let mut cases = Vec::new();
    let outcome = problems.iter().try_fold(Outcome::Done, |outcome, problem| {
        let name = &problem.puzzle.name;
        let report = run(problem).inspect_err(|error| cases.push(junit::error(name, error)))?;
        let start = vec!["gridfuzz".to_owned(), command.to_owned()];
        let words = [start, words_of(problem), args.to_repeat(report.seed)].concat();
        let repeat = shlex::try_join(words.iter().map(String::as_str)).unwrap_or_default();
        let text = describe(problem, &report, &repeat);
        cases.push(junit::case(&report, &text));
        match args.json {
            true => output::print(format_args!("{}\n", json::report(&report, &repeat)))?,
            false => output::print_coloured(text + &picture(problem, &report))?,
        }
        Ok(outcome.max(outcome_of(&report)?))
    });
    if let Some(path) = &args.junit {
        junit::write(path, command, cases)?;
    }
    outcome
}

pub(super) fn outcome_of(report: &Report) -> Result<Outcome> {
    match &report.counterexample {
        None => Ok(Outcome::Done),
        Some(found) if found.path.is_some() => Ok(Outcome::FaultFound),
        Some(_) => Err(Error::Workbench("a counterexample was found, but not saved".into())),
    }
}

fn describe(problem: &Problem, report: &Report, repeat: &str) -> String {
    let mut text = report.to_string();
    if let Some(found) = &report.counterexample {
        // A judge that feeds standard input takes the grid as it is printed above.
        if found.is_small() && problem.judge.style == Style::Function {
            text += &line("paste", serde_json::Value::from(found.grid.strings()));
        }
        text += &line("repeat", repeat);
    }
    text
}

fn picture(problem: &Problem, report: &Report) -> String {
    let small = report.counterexample.as_ref().filter(|found| found.is_small());
    small.map_or_else(String::new, |found| format!("\n{}", problem.picture(&found.grid).terminal()))
}
