//! Stores what a campaign found, and turns its state into a report.

use std::path::PathBuf;

use gridfuzz_input::Input;
use gridfuzz_input::error::Result;
use gridfuzz_input::words::{count, excerpt};

use super::agreement;
use crate::answer::Answer;
use crate::case::Origin;
use crate::exec::is_interrupted;
use crate::puzzle::Judging;
use crate::report::{Counterexample, Report, Tried};
use crate::run::{Finding, Run};
use crate::store;
use crate::verdict::Verdict;

/// An input with more values is stored for a warning, since it is too long to quote.
const QUOTED_VALUES: usize = 150;
/// The reference's seconds for the answer that is stored beside an input.
pub(super) const SECONDS_FOR_AN_ANSWER: f64 = 10.0;

pub(super) fn report(mut run: Run, findings: Vec<Finding>) -> Result<Report> {
    let (evaluator, interrupted) = (run.evaluator, is_interrupted());
    if let Some((folder, input)) = run.notes.keep.take() {
        let answer = evaluator.oracle.answer(&input, SECONDS_FOR_AN_ANSWER).ok().flatten();
        let path = save(&run, folder, &[], &input, answer.as_ref())?;
        match &mut run.notes.worst {
            Some(worst) => worst.path = path,
            None => run.notes.lines.extend(path.map(|path| ("saved", path.display().to_string()))),
        }
    }
    let mut inconclusive = None;
    if findings.is_empty() {
        evaluator.oracle.checker.iter().try_for_each(|checker| checker.require_a_refusal())?;
        inconclusive = agreement::why_inconclusive(&run).filter(|_| !interrupted);
        run.notes.warnings.extend(agreement::warnings(&run));
    }
    let verdict = match (findings.first(), &inconclusive) {
        (Some(finding), _) => finding.failure.verdict,
        (None, Some(_)) => Verdict::Inconclusive,
        (None, None) => Verdict::Agree,
    };
    let mut failures = findings.into_iter().map(|finding| counterexample(&mut run, finding));
    let (counterexample, others) = (failures.next(), failures.collect());
    let names: Vec<&str> = evaluator.subjects.iter().map(|subject| subject.name()).collect();
    Ok(Report {
        puzzle: evaluator.puzzle.name.clone(),
        verdict,
        seed: run.settings.seed,
        cases: run.counts.cases(),
        seconds: run.elapsed().as_micros() as f64 / 1e6,
        tried: tried(&run),
        usage: run.notes.usage.filter(|_| counterexample.is_none()),
        counterexample,
        others,
        inconclusive,
        tested: names.join(", "),
        warnings: run.notes.warnings,
        notes: run.notes.lines,
        interrupted,
        worst: run.notes.worst,
    })
}

/// Reports a finding as a warning.
pub(super) fn warn(run: &mut Run, Finding { input, failure, warning, .. }: &Finding) -> Result<()> {
    let heading = warning.unwrap_or_default();
    let is_long = input.values() > QUOTED_VALUES;
    let path = if is_long { save(run, "overflow", &[], input, None)? } else { None };
    let shown = path.map_or_else(
        || format!("{:?}", run.domain.text(input)),
        |it| format!("in {}", it.display()),
    );
    let cause = failure.cause.as_deref().unwrap_or_default();
    run.notes.warnings.push(format!("{heading}: {cause}; on the input {shown}"));
    Ok(())
}

/// Saves a case in a folder within the puzzle's own, if there is a store.
fn save(
    run: &Run,
    folder: &str,
    earlier: &[Input],
    input: &Input,
    answer: Option<&Answer>,
) -> Result<Option<PathBuf>> {
    let folder = |store: &PathBuf| store.join(&run.evaluator.puzzle.name).join(folder);
    let save = |store| store::save(&folder(store), run.domain, earlier, input, answer);
    run.settings.store.as_ref().map(save).transpose()
}

/// An answer is stored only if a later run can be held to its text.
fn answer_to_store<'a>(
    run: &Run,
    Finding { input, failure, .. }: &'a Finding,
) -> Option<&'a Answer> {
    let (oracle, expected) = (&run.evaluator.oracle, failure.expected.as_ref());
    match oracle.judging {
        Judging::AsAnswers => expected,
        Judging::ByEquality => expected.filter(|&it| {
            oracle.answer(input, SECONDS_FOR_AN_ANSWER).ok().flatten().as_ref() == Some(it)
        }),
        Judging::ByChecker => None,
    }
}

fn counterexample(run: &mut Run, finding: Finding) -> Counterexample {
    let Finding { input, failure, case, .. } = &finding;
    let is_stored =
        |path: &PathBuf| run.settings.store.as_ref().is_some_and(|it| path.starts_with(it));
    let path = match &case.origin {
        Origin::File(path) if is_stored(path) && finding.is_unchanged() => Some(path.clone()),
        _ => save(run, "", &failure.earlier, input, answer_to_store(run, &finding)).unwrap_or_else(
            |error| {
                run.notes.warnings.push(error.to_string());
                None
            },
        ),
    };
    let (oracle, domain) = (&run.evaluator.oracle, run.domain);
    let (expected, actual) = (failure.expected.as_ref(), failure.actual.as_ref());
    let shown = |answer: &Answer| {
        Some(excerpt(&answer.to_string()))
            .filter(|text| !text.is_empty())
            .unwrap_or("(nothing)".into())
    };
    let both = expected.zip(actual);
    // Under a checker the two may well differ and both be right.
    let difference = both
        .filter(|_| oracle.checker.is_none() && oracle.judging != Judging::ByChecker)
        .and_then(|(a, b)| oracle.matching.difference(a, b));
    let prints_alike = both.filter(|(a, b)| oracle.judging == Judging::ByEquality && a == b);
    let alike =
        prints_alike.map(|_| "the two answers print alike, but `==` says that they differ".into());
    let causes: Vec<String> = failure
        .cause
        .clone()
        .into_iter()
        .chain(alike)
        .chain(failure.subject.executor.hint())
        .collect();
    let may_have_other_answers = both.is_some_and(|(a, b)| is_another_witness(a, b))
        && oracle.checker.is_none()
        && oracle.doubts_silence;
    if may_have_other_answers {
        run.notes
            .lines
            .push(("note", "if several answers can be right, name a `checker` in the spec".into()));
    }
    Counterexample {
        verdict: failure.verdict,
        rows: input.rows(),
        input: domain.text(input),
        earlier: failure.earlier.iter().map(|earlier| domain.text(earlier)).collect(),
        flaky: failure.flaky,
        expected: expected.map(Answer::to_string),
        actual: actual.map(Answer::to_string),
        path,
        culprit: failure.subject.name().into(),
        cause: Some(causes.join("; ")).filter(|cause| !cause.is_empty()),
        smallest: finding.smallest,
        repeat: None,
        found_after_seconds: finding.found_after.as_secs_f64(),
        found_in: source(run, &finding),
        shrunk: shrinking(run, &finding),
        difference,
        excerpts: match both {
            Some((expected, actual)) => oracle.matching.excerpts(expected, actual).map(Some),
            None => [expected, actual].map(|answer| answer.map(shown)),
        },
        paste: None,
        grid: input.first_grid(),
        case: crate::case::Case {
            input: input.clone(),
            earlier: failure.earlier.clone(),
            origin: case.origin.clone(),
        },
    }
}

/// Whether two answers could be two paths, orders or grids that are both right. One number cannot.
fn is_another_witness(expected: &Answer, actual: &Answer) -> bool {
    [expected, actual].iter().all(|answer| {
        let text = answer.to_string();
        text.split_whitespace().nth(1).is_some() || text.trim().parse::<f64>().is_err()
    })
}

fn source(run: &Run, Finding { case, .. }: &Finding) -> Option<String> {
    let (noun, summary) = (run.domain.nouns().input, case.input.summary());
    Some(match &case.origin {
        Origin::File(path) => path.display().to_string(),
        Origin::Sample => format!("a {} sample", case.input.size()),
        Origin::Tiny => format!("the enumeration of tiny {noun}s"),
        Origin::Recipe(recipe) => format!("the {noun} of {recipe}"),
        Origin::Generator(seed) => format!("the input of --family generator --seed {seed}"),
        Origin::Threshold(number) => format!("{summary} that was built around the number {number}"),
        Origin::Guided => format!("{summary} from the coverage-guided search"),
        Origin::Maximized => format!("{summary} from the search for the worst case"),
        Origin::Given => return None,
    })
}

fn shrinking(run: &Run, finding: &Finding) -> String {
    let (nouns, has_numbers) = (run.domain.nouns(), run.domain.magnitude(&finding.input) > 0);
    let fails = if finding.failure.verdict == Verdict::Crash {
        "crashes in this way"
    } else {
        "gets this verdict"
    };
    let fewer = format!("no {} with fewer {}s {fails}", nouns.input, nouns.value);
    let claim = match (finding.smallest, has_numbers) {
        (true, false) => format!("it is the smallest: {fewer}"),
        (true, true) => format!("it is the shortest: {fewer}, though one with smaller numbers may"),
        (false, _) => "a smaller one may exist".into(),
    };
    format!("to {} in {}; {claim}", finding.input.extent(), count(finding.shrink_runs, "run"))
}

fn tried(run: &Run) -> Tried {
    let (counts, nouns) = (&run.counts, run.domain.nouns());
    let all = counts.made() + counts.replayed();
    let proof = run
        .notes
        .enumerated
        .filter(|it| counts.tiny.uncompared == 0 && !counts.has_failed && it.values > 0);
    Tried {
        stored: counts.stored.cases,
        skipped: run.notes.skipped,
        samples: counts.samples.cases,
        tiny: counts.tiny.cases,
        proved_cells: proof.filter(|_| nouns.value == "cell").map(|it| it.values),
        proved_values: proof.map(|it| it.values),
        proved_inputs: proof
            .filter(|it| it.is_exact)
            .map(|_| counts.tiny.cases - counts.tiny.rejected),
        generated: counts.generated.cases,
        families: counts.families.len(),
        largest: counts.largest,
        unreached: run
            .notes
            .aimed_at
            .filter(|aim| counts.largest.is_none_or(|it| it.cells() < aim.cells())),
        learned: counts.guided.cases,
        corpus: run.corpus.len(),
        climbed: counts.maximized,
        sanitized: run.notes.sanitized,
        unrun_lines: run.notes.unrun_lines.clone(),
        unreached_lines: run
            .evaluator
            .recorder
            .as_ref()
            .and_then(|it| it.unreached())
            .filter(|_| !counts.has_failed)
            .map(FromIterator::from_iter),
        uncompared: all.uncompared,
        rejected: all.rejected,
        answers: run.evaluator.stats.distinct_answers(),
        nouns,
    }
}
