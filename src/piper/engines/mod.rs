//! The fast solvers of piper.

mod edges;
mod fold;
mod packed;
mod plain;
mod probe;

mod sweep;
mod table;
#[cfg(test)]
mod tests;
mod tiny;
mod tuned;
mod walk;

use crate::bits::Lanes;
use crate::built_in::{NamedEngine, Tuned};
use crate::{Answer, Grid};

/// The engines that come before the tuned one, slowest first.
pub(super) const SIMPLE: &[NamedEngine] = &[
    ("plain", |grid| plain::solve(grid).into()),
    ("packed", |grid| packed::solve(grid).into()),
    ("walk", |grid| tuned::solve_by_walking(grid).into()),
];

pub(super) struct Fastest;

impl Tuned for Fastest {
    fn solve<L: Lanes>(lanes: L, grid: &Grid) -> Answer {
        tuned::solve(lanes, grid).into()
    }
}
