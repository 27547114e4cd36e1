//! A report as text for a person.

use std::fmt::{self, Display, Formatter};

use gridfuzz_input::words::{count, excerpt_of, grouped, visible};

use super::{Counterexample, Growth, HotLine, MOST_ANSWERS, Report, Tried, Usage, Worst};
use crate::verdict::Verdict;

const MOST_EARLIER_SHOWN: usize = 3;

/// One indented line of a report.
pub fn line(label: &str, text: impl Display) -> String {
    format!("  {label:<9} {}\n", visible(&text.to_string()))
}

/// The line, if there is anything to say.
fn put(f: &mut Formatter, label: &str, text: Option<impl Display>) -> fmt::Result {
    text.map_or(Ok(()), |text| f.write_str(&line(label, text)))
}

impl Display for Report {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let Report { puzzle, seed, seconds, .. } = self;
        let verdict = match self.verdict {
            Verdict::Agree if self.interrupted => "interrupted, no failure so far".into(),
            verdict => verdict.to_string(),
        };
        writeln!(
            f,
            "{puzzle}: {verdict} ({}, {seconds:.2} s, seed {seed})",
            count(self.cases, "case")
        )?;
        match &self.counterexample {
            Some(found) => found.fmt(f)?,
            None => {
                put(f, "because", self.inconclusive.as_ref())?;
                write!(f, "{}{}", line("tested", &self.tested), self.tried)?;
            }
        }
        for other in &self.others {
            write!(f, "\n{puzzle}: {} as well\n{other}", other.verdict)?;
        }
        self.usage.iter().try_for_each(|usage| usage.fmt(f))?;
        self.worst.iter().try_for_each(|worst| worst.fmt(f))?;
        self.notes.iter().try_for_each(|(label, note)| put(f, label, Some(note)))?;
        self.warnings.iter().try_for_each(|warning| put(f, "warning", Some(warning)))?;
        let Some(found) = &self.counterexample else { return Ok(()) };
        put(f, "paste", found.paste.as_ref())?;
        put(f, "repeat", found.repeat.as_ref())
    }
}

impl fmt::Debug for Report {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        Display::fmt(self, f)
    }
}

impl Display for Counterexample {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        match self.case.input.fits_a_screen() || self.path.is_none() {
            true => write!(f, "\n{}\n", self.input)?,
            false => {
                put(f, "input", Some(format!("{}, too large to print", self.case.input.summary())))?
            }
        }
        put(f, "from", Some(&self.culprit))?;
        put(f, "expected", self.excerpts[0].as_ref())?;
        put(f, "actual", self.excerpts[1].as_ref())?;
        put(f, "cause", self.cause.as_ref().map(|cause| excerpt_of(cause, 400)))?;
        if !self.earlier.is_empty() {
            let calls = count(self.earlier.len(), "earlier call");
            put(
                f,
                "state",
                Some(format!("it passes alone, and fails after {calls} in the same process")),
            )?;
        }
        for (text, input) in self.earlier.iter().zip(&self.case.earlier) {
            let is_shown = self.earlier.len() <= MOST_EARLIER_SHOWN && input.fits_a_screen();
            put(f, "earlier", is_shown.then(|| format!("{text:?}")))?;
        }
        let chance = "it has also passed on this input: it depends on chance, timing or uninitialised memory";
        put(f, "flaky", self.flaky.then_some(chance))?;
        put(f, "found in", self.found_in.as_ref())?;
        put(f, "shrunk", Some(&self.shrunk))?;
        put(f, "saved", self.path.as_ref().map(|path| path.display()))?;
        self.difference.iter().try_for_each(|lines| write!(f, "\n{lines}\n"))
    }
}

impl Display for Tried {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let (input, value) = (self.nouns.input, self.nouns.value);
        let mut some =
            |label: &str, cases: u64, text: String| put(f, label, (cases > 0).then_some(text));
        // Of cases that were never compared, nothing is known to have passed.
        let passed = if self.rejected + self.uncompared == 0 { "passed" } else { "tried" };
        some(passed, self.stored, count(self.stored, "stored case"))?;
        some(passed, self.samples, count(self.samples, "sample"))?;
        if self.proved_inputs != Some(self.tiny) {
            some(passed, self.tiny, count(self.tiny, &format!("tiny {input}")))?;
        }
        if let Some(values) = self.proved_values {
            let all = self.proved_inputs.map_or(format!("{input}s"), |inputs| count(inputs, input));
            some("proved", 1, format!("all {all} of up to {}", count(values, value)))?;
        }
        let families = if self.families == 1 { "family" } else { "families" };
        let largest = self.largest.map(|size| format!(", up to {size}")).unwrap_or_default();
        let generated = count(self.generated, input);
        some(
            passed,
            self.generated,
            format!("{generated} from {} {families}{largest}", self.families),
        )?;
        let guided = count(self.learned, input);
        some(
            passed,
            self.learned,
            format!("{guided} from the coverage-guided search, which kept {}", self.corpus),
        )?;
        some(
            "measured",
            self.climbed,
            format!("{}, in search of the worst case", count(self.climbed, input)),
        )?;
        let more = if self.answers >= MOST_ANSWERS { " or more" } else { "" };
        some(
            "answers",
            self.answers as u64,
            format!("{}{more} distinct", grouped(self.answers as u64)),
        )?;
        some(
            "only ran",
            self.uncompared,
            format!("{} of these, with no reference answer", grouped(self.uncompared)),
        )?;
        let rejected = grouped(self.rejected);
        some(
            "skipped",
            self.rejected,
            format!(
                "{rejected} of these, which were turned down as not valid or could not be made"
            ),
        )?;
        some("sanitized", self.sanitized, count(self.sanitized, "further run"))?;
        put(f, "untried", self.unreached.map(|size| format!("{size}, the largest size")))?;
        for (nth, (file, lines)) in self.unreached_lines.iter().flatten().enumerate() {
            put(
                f,
                if nth == 0 { "never ran" } else { "" },
                Some(format!("{file}: {}", listed(lines))),
            )?;
        }
        let has_run_all = self.unreached_lines.as_ref().is_some_and(|files| files.is_empty());
        put(
            f,
            "never ran",
            has_run_all.then_some("no line, in the functions that the engines entered"),
        )?;
        put(f, "never ran", self.unrun_lines.as_deref().map(unrun))
    }
}

/// `lines 4, 9-12`.
fn listed(lines: &[u32]) -> String {
    let runs = lines.chunk_by(|one, next| one + 1 == *next).map(|run| match run {
        [first, .., last] => format!("{first}-{last}"),
        _ => run[0].to_string(),
    });
    let runs = excerpt_of(&runs.collect::<Vec<_>>().join(", "), 400);
    format!("{} {runs}", if lines.len() == 1 { "line" } else { "lines" })
}

fn unrun(lines: &[u32]) -> String {
    match lines {
        [] => "no line: all of the solution ran".into(),
        _ => format!("{} of the solution, in the runs that were counted", listed(lines)),
    }
}

impl Display for Usage {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let Usage { slowest_seconds, slowest_input, time_limit, memory_limit, .. } = self;
        let peak = match self.peak_mb {
            0 => "too brief to measure, against a limit".into(),
            mb => format!("{mb} MB"),
        };
        put(
            f,
            "slowest",
            Some(format!("{slowest_seconds:.3} s of {time_limit} s, on {slowest_input}")),
        )?;
        put(f, "memory", Some(format!("{peak} of {memory_limit} MB")))
    }
}

impl Display for Worst {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let Worst { by, unit, value, .. } = *self;
        put(f, "worst", Some(format!("by {by}: {}, on {}", unit.of(value), self.case.summary())))?;
        put(
            f,
            "random",
            self.random.map(|random| {
                let times =
                    (random > 0.0).then(|| format!("; the worst is {:.1}× that", value / random));
                format!("at most {}{}", unit.of(random), times.unwrap_or_default())
            }),
        )?;
        let share =
            |limit| format!("{}; the worst takes {:.0} %", unit.of(limit), 100.0 * value / limit);
        put(f, "limit", self.limit.map(share))?;
        let at =
            (self.counted_size != self.case.size()).then(|| format!(" at {}", self.counted_size));
        let at = at.unwrap_or_default();
        for (nth, HotLine { line, runs }) in self.hottest.iter().enumerate() {
            let label = if nth == 0 { "hottest" } else { "" };
            put(f, label, Some(format!("line {line}: {}{at}", count(*runs, "time"))))?;
        }
        for (nth, Growth { size, worst, random }) in self.growth.iter().enumerate() {
            let random = random.map(|it| format!(" (random: {})", self.growth_unit.of(it)));
            let (worst, random) = (self.growth_unit.of(*worst), random.unwrap_or_default());
            put(f, if nth == 0 { "growth" } else { "" }, Some(format!("{size}: {worst}{random}")))?;
        }
        put(f, "", self.exponent.map(|power| format!("about as cells^{power:.1}")))?;
        put(f, "kept", self.path.as_ref().map(|path| path.display()))
    }
}
