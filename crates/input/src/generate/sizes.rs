//! Draws sizes, leaning on the limits and on word boundaries.

use super::{Choices, Domain};
use crate::{Bounds, Size};

/// A class of sizes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Rung {
    /// Neither side longer than this.
    UpTo(usize),
    /// One side at or next to a multiple of a word or a vector, the other short.
    Boundary,
    /// One side as short as it may be or nearly, the other long.
    Thin,
    Exactly(Size),
    /// One side short, and the other so long that there are up to this many cells.
    Strip(usize),
}

/// The powers of two below `length`, largest first. Even steps keep a tiling in phase, and
/// multiples of 64 keep cells at their place in a word.
pub fn steps(length: usize) -> impl Iterator<Item = usize> {
    (0..length.next_power_of_two().ilog2()).rev().map(|power| 1 << power)
}

const WORD_MULTIPLES: [usize; 9] = [16, 32, 64, 64, 128, 128, 192, 256, 512];

impl Rung {
    /// From small to the largest that `bounds` allow, by way of the judge's largest.
    pub fn ladder(domain: &dyn Domain, bounds: &Bounds) -> Vec<Rung> {
        let (largest, judged) = (bounds.largest(), bounds.clamp(domain.limits().largest()));
        let longest = |size: Size| size.rows.max(size.cols);
        let sides = [4, 8, 16, 32, 70, 140].into_iter().filter(|&side| side < longest(judged));
        let mut rungs: Vec<Rung> = sides.map(Rung::UpTo).collect();
        rungs.extend((longest(largest) > 16).then_some(Rung::Boundary));
        rungs.extend([Rung::Thin, Rung::UpTo(longest(judged).min(350)), Rung::Exactly(judged)]);
        rungs.extend((largest != judged).then_some(Rung::Exactly(largest)));
        rungs
    }

    /// About how many cells its grids have.
    pub fn typical_cells(self, bounds: &Bounds) -> usize {
        let Size { rows, cols } = bounds.largest();
        let typical = match self {
            Rung::UpTo(side) => Size::new(side * 2 / 3, side * 2 / 3),
            Rung::Boundary => Size::new(8, 150),
            Rung::Thin if rows > cols => Size::new(rows, 2),
            Rung::Thin => Size::new(2, cols),
            Rung::Exactly(size) => size,
            Rung::Strip(cells) => Size::new(1, cells / 2),
        };
        bounds.clamp(typical).cells()
    }

    pub fn size(self, domain: &dyn Domain, bounds: &Bounds, choices: &mut Choices) -> Size {
        let upright = choices.one_in(2);
        let (mut least, mut most) = (bounds.smallest(), bounds.largest());
        if !upright {
            (least, most) = (least.transposed(), most.transposed());
        }
        let size = match self {
            Rung::Exactly(size) => return domain.fit(size, bounds),
            Rung::UpTo(cap) => Size::new(
                side(choices, least.rows, most.rows.min(cap)),
                side(choices, least.cols, most.cols.min(cap)),
            ),
            Rung::Boundary => Size::new(choices.between(1, 14), near_a_word(choices, most.cols)),
            Rung::Strip(cells) => {
                let rows = short_side(choices).max(least.rows);
                Size::new(rows, choices.between(cells / 4, cells) / rows)
            }
            Rung::Thin => {
                let cols = if choices.one_in(2) { most.cols } else { side(choices, 1, most.cols) };
                Size::new(least.rows + choices.pick(&[0, 0, 1, 2]), cols)
            }
        };
        domain.fit(if upright { size } else { size.transposed() }, bounds)
    }
}

/// From 1 to 64, with each power of two as likely as the next.
pub fn short_side(choices: &mut Choices) -> usize {
    65_f64.powf(choices.fraction()) as usize
}

fn side(choices: &mut Choices, least: usize, most: usize) -> usize {
    match choices.below(6) {
        0 => most,
        1 if most > 32 => near_a_word(choices, most),
        _ => choices.between(least, most.max(least)),
    }
}

fn near_a_word(choices: &mut Choices, most: usize) -> usize {
    let within = WORD_MULTIPLES.partition_point(|&multiple| multiple <= most).max(1);
    choices.pick(&WORD_MULTIPLES[..within]) + choices.pick(&[0, 1, 1, 2, 2, 3]) - 1
}
