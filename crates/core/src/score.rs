//! Measures how soon each way of making grids catches a planted bug.

use std::ops::Range;
use std::time::Duration;

use gridfuzz_input::error::Result;

use crate::campaign::Campaign;
use crate::evaluator::Evaluator;
use crate::exec::ExecutorKind;
use crate::puzzle::{AnyPuzzle, Planted};
use crate::run::Progress;
use crate::stages;
use crate::tuning::SearchBudget;

/// Without coverage the search is guided by answers alone, which soon have no more to teach.
const GUIDED_BY_ANSWERS: SearchBudget = SearchBudget { cases: 4000, work: 30_000_000 };
/// Two more cells would make each miss take ten times as long.
const ENUMERATED_CELLS: usize = 10;

#[derive(Clone, Copy)]
pub enum Method {
    Samples,
    /// The campaign's sizes, with the `uniform` family alone.
    Uniform,
    Enumeration,
    Campaign,
    /// The coverage-guided search, with no plan before it.
    Guided,
}

pub const METHODS: [Method; 5] =
    [Method::Samples, Method::Uniform, Method::Enumeration, Method::Campaign, Method::Guided];

#[derive(Clone, Copy, Default)]
pub struct Catch {
    pub cases: u64,
    pub time: Duration,
}

impl Method {
    pub fn name(self) -> &'static str {
        ["samples", "uniform", "enumeration", "campaign", "learning"][self as usize]
    }

    /// The most cases and the longest time over the seeds; none if any seed misses the bug or
    /// gives it the wrong verdict. Only the campaign and the guided search run on more than the first.
    pub fn worst(
        self,
        puzzle: &AnyPuzzle,
        bug: &Planted,
        seeds: Range<u64>,
    ) -> Result<Option<Catch>> {
        let puzzle = AnyPuzzle { engine_cells: None, ..puzzle.with_only(&bug.engine.name)? };
        let mut evaluator = Evaluator::for_engines(&puzzle, ExecutorKind::SAFEST)?;
        let (mut campaign, tuning) = (Campaign::new(), &mut evaluator.tuning);
        campaign.0.shrinks = false;
        match self {
            Method::Uniform => {
                tuning.families = std::slice::from_ref(puzzle.find_family("uniform")?);
                tuning.tiny_inputs = 0;
            }
            Method::Enumeration => campaign = campaign.exhaustive(ENUMERATED_CELLS),
            Method::Guided if puzzle.coverage.is_none() => tuning.guided = GUIDED_BY_ANSWERS,
            _ => {}
        }
        let mut worst = Catch::default();
        for seed in
            seeds.take(if let Method::Campaign | Method::Guided = self { usize::MAX } else { 1 })
        {
            let stages = match self {
                Method::Samples => stages::replay(),
                Method::Uniform | Method::Enumeration => stages::plan(),
                Method::Campaign => stages::check(&evaluator),
                Method::Guided => stages::scheduled(stages::Streams::Guided),
            };
            let report = campaign.clone().seed(seed).run_stages(
                &evaluator,
                &stages,
                &Progress::default(),
            )?;
            if report.verdict() != bug.verdict {
                return Ok(None);
            }
            worst = Catch {
                cases: worst.cases.max(report.cases),
                time: worst.time.max(Duration::from_secs_f64(report.seconds)),
            };
        }
        Ok(Some(worst))
    }
}
