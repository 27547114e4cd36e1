//! Every cell sends a walker one step on. How few safe zones catch them all?

mod engines;
mod families;
mod laws;
#[cfg(feature = "cli")]
mod picture;
mod planted;
mod trace;

use super::BuiltIn;
use crate::judge::{Judge, Style};
use crate::rules::{Bounds, Rules};

pub(super) const PIPER: BuiltIn = BuiltIn {
    name: "piper",
    source: "Baekjoon 16724",
    judge: Judge { style: Style::Stdin, seconds: 1.0, memory_mb: Some(256), generous: true },
    rules: || Rules::arrows(Bounds { rows: 1..=1000, cols: 1..=1000 }),
    samples: &[("DLLL DRLU RRRU", "2")],
    reference: |rows| gridfuzz_reference::piper(rows).into(),
    engines: engines::all,
    planted: planted::all,
    families: families::ALL,
    laws: laws::ALL,
    #[cfg(feature = "cli")]
    picture: picture::picture,
};
