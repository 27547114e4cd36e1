//! A robot slides until it meets `D` or the edge. How few moves leave it at rest on `G`?

mod engines;
mod families;
mod goal;
mod laws;
#[cfg(feature = "cli")]
mod picture;
mod planted;
mod trace;

use super::BuiltIn;
use crate::judge::{Judge, Style};
use crate::rules::{Bounds, Rules};

pub(super) const RICOCHET: BuiltIn = BuiltIn {
    name: "ricochet",
    source: "Programmers 169199",
    judge: Judge { style: Style::Function, seconds: 10.0, memory_mb: None, generous: false },
    rules: || {
        let limits = Bounds { rows: 3..=100, cols: 3..=100 };
        Rules::new(b".DRG", limits).with_exactly(b'R', 1).with_exactly(b'G', 1)
    },
    samples: &[("...D..R .D.G... ....D.D D....D. ..D....", "7"), (".D.R .... .G.. ...D", "-1")],
    reference: |rows| gridfuzz_reference::ricochet(rows).into(),
    engines: engines::all,
    planted: planted::all,
    families: families::ALL,
    laws: laws::ALL,
    #[cfg(feature = "cli")]
    picture: picture::picture,
};
