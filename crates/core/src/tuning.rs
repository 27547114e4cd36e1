//! How much a campaign asks of its subjects. Engines answer in microseconds and programs in
//! fractions of a millisecond or more, so each has its own figures.

use std::time::Duration;

use gridfuzz_input::Bounds;
use gridfuzz_input::generate::Family;

use crate::puzzle::AnyPuzzle;

/// A case in a process of its own costs about as much as this many in a warm worker.
const COST_OF_A_PROCESS: u64 = 40;

#[derive(Clone)]
pub struct Tuning {
    /// The sizes to try unless the user says otherwise.
    pub bounds: Bounds,
    /// Whether the user may ask for larger ones, and the campaign may go beyond them.
    pub may_grow: bool,
    pub families: &'static [Family],
    /// The most tiny inputs to enumerate.
    pub tiny_inputs: u64,
    /// A family's share of one class of sizes: at most this many cases, and about this many cells.
    pub family_cases: u64,
    pub family_cells: usize,
    /// How often the fixed plan goes from small sizes to the largest.
    pub rounds: u64,
    /// A job takes at most this many cases at once, and about this many values.
    pub batch: u64,
    pub batch_values: usize,
    /// An input with more values gets a new process.
    pub warm_values: usize,
    /// What the coverage-guided search gets when the user sets no budget.
    pub guided: SearchBudget,
    /// That search then tries no input with more values.
    pub guided_values: usize,
    /// What the brief search for a slow input gets when the user sets no budget.
    pub maximize: SearchBudget,
    pub shrink: ShrinkBudget,
}

/// A search ends when it has used up either. Work is counted in steps of the solver.
#[derive(Clone, Copy)]
pub struct SearchBudget {
    pub cases: u64,
    pub work: u64,
}

#[derive(Clone, Copy)]
pub struct ShrinkBudget {
    pub runs: u64,
    /// The values of all candidates together.
    pub values: usize,
    pub time: Duration,
    /// If the best input has no more values than this, the last pass tries every smaller one, within
    /// the limits below.
    pub tiny_from_values: usize,
    pub tiny_values: usize,
    pub tiny_inputs: u64,
    pub tiny_time: Duration,
}

impl Tuning {
    pub fn for_engines(puzzle: &AnyPuzzle) -> Tuning {
        Tuning {
            bounds: puzzle.engine_bounds(),
            may_grow: puzzle.engine_bounds.is_some(),
            families: puzzle.domain.families(),
            tiny_inputs: 120_000,
            family_cases: 256,
            family_cells: 400_000,
            rounds: 3,
            batch: 1024,
            batch_values: 150_000,
            warm_values: usize::MAX,
            guided: SearchBudget { cases: 400_000, work: 1_000_000_000 },
            guided_values: 15_000,
            maximize: SearchBudget { cases: 0, work: 0 },
            shrink: ShrinkBudget {
                runs: 20_000,
                values: 200_000_000,
                time: Duration::from_secs(6),
                tiny_from_values: usize::MAX,
                tiny_values: 12,
                tiny_inputs: 4_000_000,
                tiny_time: Duration::from_secs(120),
            },
        }
    }

    /// A program `is_quick` if it can stay warm and no tool has to run beside each case. It
    /// `is_warm` if it does stay warm.
    pub fn for_a_program(puzzle: &AnyPuzzle, is_quick: bool, is_warm: bool) -> Tuning {
        let cost = if is_warm { 1 } else { COST_OF_A_PROCESS };
        Tuning {
            bounds: puzzle.domain.limits().clone(),
            may_grow: false,
            families: puzzle.domain.families(),
            tiny_inputs: if is_quick { 10_000 } else { 250 },
            family_cases: if is_quick { 32 } else { 8 },
            family_cells: 60_000,
            rounds: 1,
            batch: if is_quick && is_warm { 128 } else { 1 },
            batch_values: 4096,
            warm_values: if is_warm { 20_000 } else { 0 },
            guided: SearchBudget { cases: 8000 / cost, work: 60_000_000 },
            guided_values: 30_000,
            maximize: SearchBudget { cases: 3000 / cost, work: 40_000_000 },
            shrink: ShrinkBudget {
                runs: 3000,
                values: 50_000_000,
                time: Duration::from_secs(20),
                tiny_from_values: 64,
                tiny_values: 16,
                tiny_inputs: if is_quick { 25_000 } else { 2500 },
                tiny_time: Duration::from_secs(60),
            },
        }
    }

    /// For a reference in another process, which could not answer millions of tiny inputs.
    pub fn briefly_shrinking(self) -> Tuning {
        Tuning { shrink: ShrinkBudget { tiny_inputs: 50_000, ..self.shrink }, ..self }
    }

    /// A sanitized build is several times slower, and gets a few cases of each kind.
    pub(crate) fn for_sanitizers(&self) -> Tuning {
        let shrink =
            ShrinkBudget { tiny_inputs: 1500, time: Duration::from_secs(8), ..self.shrink };
        Tuning { tiny_inputs: self.tiny_inputs.min(600), family_cases: 3, shrink, ..self.clone() }
    }

    /// Whether every case gets a new process.
    pub(crate) fn is_always_fresh(&self) -> bool {
        self.warm_values == 0
    }
}
