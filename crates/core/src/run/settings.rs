//! What a user asks of a campaign.

use std::path::PathBuf;
use std::time::Duration;

use gridfuzz_input::error::{Error, Result};
use gridfuzz_input::{Bounds, Size};

use crate::evaluator::Evaluator;
use crate::exec::ExecutorKind;

#[derive(Clone, Debug)]
pub struct Settings {
    pub seed: u64,
    pub cases: Option<u64>,
    pub time: Option<Duration>,
    pub max_size: Option<Size>,
    pub jobs: usize,
    pub shard: Shard,
    pub store: Option<PathBuf>,
    /// A second store, from which only the thresholds are read.
    pub more_thresholds: Option<PathBuf>,
    /// Runs every input of up to this many values, and no family.
    pub exhaustive: Option<usize>,
    pub executor: ExecutorKind,
    /// False where it only matters whether something fails.
    pub shrinks: bool,
    /// How long all shrinking may take together.
    pub shrink_time: Option<Duration>,
    /// Whether to go on past a failure, and report each distinct one.
    pub keeps_going: bool,
}

/// Every `of`-th case, from the one at `first`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shard {
    pub first: u64,
    pub of: u64,
}

impl Shard {
    pub const WHOLE: Shard = Shard { first: 0, of: 1 };

    /// How many of the first `cases` are this shard's.
    pub(crate) fn share(self, cases: u64) -> u64 {
        cases.saturating_sub(self.first).div_ceil(self.of)
    }

    /// The same shard, numbering from 0 again after this many cases.
    pub(super) fn after(self, cases: u64) -> Shard {
        Shard { first: (self.first + self.of - cases % self.of) % self.of, ..self }
    }
}

impl Settings {
    pub fn new(seed: u64, jobs: usize) -> Settings {
        Settings {
            seed,
            cases: None,
            time: None,
            max_size: None,
            jobs,
            shard: Shard::WHOLE,
            store: None,
            more_thresholds: None,
            exhaustive: None,
            executor: ExecutorKind::SAFEST,
            shrinks: true,
            shrink_time: None,
            keeps_going: false,
        }
    }

    /// The sizes of the inputs that the campaign makes.
    pub(super) fn bounds(&self, Evaluator { puzzle, tuning, .. }: &Evaluator) -> Result<Bounds> {
        let Some(asked) = self.max_size else { return Ok(tuning.bounds.clone()) };
        let smallest = tuning.bounds.smallest();
        if asked.rows < smallest.rows || asked.cols < smallest.cols {
            let name = &puzzle.name;
            return Err(Error::Input(format!(
                "no {name} grid fits {asked}: the least is {smallest}"
            )));
        }
        let largest = if tuning.may_grow { asked } else { tuning.bounds.clamp(asked) };
        let largest = puzzle.domain.fit(largest, &Bounds::between(smallest, largest));
        puzzle.has_inputs_of(largest)?;
        Ok(Bounds::between(smallest, largest))
    }
}
