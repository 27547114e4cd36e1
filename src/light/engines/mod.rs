//! The fast solvers of light.

mod narrow;
mod packed;
mod plain;
mod sweep;
mod tally;
mod tiny;
mod tuned;
mod turns;
mod wires;

use crate::bits::Lanes;
use crate::built_in::{NamedEngine, Tuned};
use crate::{Answer, Grid};

/// The engines that come before the tuned one, slowest first.
pub(super) const SIMPLE: &[NamedEngine] =
    &[("plain", |grid| plain::solve(grid).into()), ("packed", |grid| packed::solve(grid).into())];

pub(super) struct Fastest;

impl Tuned for Fastest {
    fn solve<L: Lanes>(lanes: L, grid: &Grid) -> Answer {
        tuned::solve(lanes, grid).into()
    }
}
