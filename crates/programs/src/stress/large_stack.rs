//! A stage that finds out whether a solution passes only because it is granted a large stack.

use gridfuzz_core::case::{Case, Origin};
use gridfuzz_core::exec::{Limits, Mode};
use gridfuzz_core::run::{Finding, Progress, Run, Sweep};
use gridfuzz_core::stages::Stage;
use gridfuzz_core::verdict::Verdict;
use gridfuzz_input::Size;
use gridfuzz_input::error::Result;
use gridfuzz_input::generate::{Recipe, VARIANTS};

/// It runs the extreme families on the default stack, at the largest size that the campaign reached.
pub(super) struct LargeStack {
    /// How the command line names the puzzle.
    pub puzzle: String,
}

impl Stage for LargeStack {
    fn run(&mut self, run: &mut Run) -> Result<Option<Finding>> {
        let Some(size) = run.counts.largest else { return Ok(None) };
        let extremes = run.domain.families().iter().filter(|family| family.extreme);
        let recipes: Vec<Recipe> = extremes
            .flat_map(|family| {
                (0..VARIANTS).step_by(4).map(move |seed| Recipe { family, size, seed })
            })
            .collect();
        let sweep = Sweep {
            positions: 0..recipes.len() as u64,
            jobs: run.settings.jobs,
            deadline: None,
            batch: 1,
            progress: &Progress::default(),
        };
        let (_, hit) = sweep.first(|batch, _| {
            let recipe = recipes[batch.start as usize];
            Ok(crashing_case(run, recipe)?.map(|case| (batch.start, (recipe, case))))
        })?;
        let Some((mut recipe, case)) = hit else { return Ok(None) };
        // A crash that the large stack does not prevent is a failure like any other.
        if let Some(failure) = run.evaluator.failure_on(&case, 0)? {
            return Ok(Some(run.finding(case, failure)));
        }
        while let half = Size::new(recipe.size.rows / 2, recipe.size.cols / 2)
            && let size = run.domain.fit(half, run.domain.limits())
            && size.cells() < recipe.size.cells()
            && crashing_case(run, Recipe { size, ..recipe })?.is_some()
        {
            recipe.size = size;
        }
        let thanks = match run.evaluator.puzzle.conditions.judge {
            Some(_) => "the judge's large stack",
            None => "the large stack that it gets when no judge is named (see --judge and --stack)",
        };
        run.notes.warnings.push(format!(
            "it passes only thanks to {thanks}: the default stack overflows on `gridfuzz gen {} {recipe}`",
            self.puzzle
        ));
        Ok(None)
    }
}

/// The recipe's case, if it is valid and the solution crashes on it with the default stack.
fn crashing_case(run: &Run, recipe: Recipe) -> Result<Option<Case>> {
    let Some(input) = run.domain.make(recipe) else { return Ok(None) };
    if run.evaluator.oracle.objection_to(&input)?.is_some() {
        return Ok(None);
    }
    let solution = &run.evaluator.subjects[0].executor;
    let seen =
        solution.run_one(&input, Mode::Fresh, Limits { stack_kb: None, ..solution.limits() })?;
    let crashes = seen.answer.is_err_and(|fault| fault.verdict == Verdict::Crash);
    Ok(crashes.then(|| Case::new(input, Origin::Recipe(recipe))))
}
