//! Pieces of beam, each known only by its two loose ends.
//!
//! While the sweep carries an end right or down, the wire grows by one for each cell, and so does
//! the end's *depth*, its row plus its column. A wire therefore stores its length less the depths
//! of both ends, which does not change on the way.

use super::tally::Tally;

/// One loose end of a wire.
#[derive(Clone, Copy, Default)]
#[repr(align(8))]
struct End {
    /// The wire's other end.
    mate: u32,
    /// The wire's length less the depths of its ends, modulo 2³².
    slack: u32,
}

/// The open wires, and the lengths of those that have closed into cycles.
pub(super) struct Wires<'a> {
    ends: Vec<End>,
    cycles: &'a mut Tally,
}

impl<'a> Wires<'a> {
    #[inline(always)]
    pub(super) fn new(ends: usize, cycles: &'a mut Tally) -> Self {
        Self { ends: vec![End::default(); ends], cycles }
    }

    /// Makes two unused ends into a wire of length zero. `depths` is the sum of their depths.
    #[inline(always)]
    pub(super) fn open(&mut self, first: u32, second: u32, depths: u32) {
        self.link(first, second, depths.wrapping_neg());
    }

    /// Ties together two ends that meet, which frees both. `depths` is the sum of their depths.
    #[inline(always)]
    pub(super) fn tie(&mut self, first: u32, second: u32, depths: u32) {
        let (one, other) = (self.ends[first as usize], self.ends[second as usize]);
        let length = one.slack.wrapping_add(depths);
        if one.mate == second {
            self.cycles.add(length);
        } else {
            self.link(one.mate, other.mate, length.wrapping_add(other.slack));
        }
    }

    #[inline(always)]
    fn link(&mut self, first: u32, second: u32, slack: u32) {
        self.ends[first as usize] = End { mate: second, slack };
        self.ends[second as usize] = End { mate: first, slack };
    }
}
