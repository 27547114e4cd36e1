//! The cells where the robot rests.

use crate::bits::BitSet;

/// It is as wide as the other fields of a [`Stop`], so that a queue of those is zeroed in one go.
#[derive(Clone, Copy, Default, PartialEq)]
#[repr(u32)]
pub(super) enum Axis {
    #[default]
    Row,
    Column,
}

/// A cell where the robot can rest, and the axis along which it is yet to leave.
#[derive(Clone, Copy, Default)]
pub(super) struct Stop {
    pub(super) row_start: u32,
    pub(super) col: u32,
    pub(super) axis: Axis,
}

impl Stop {
    #[inline(always)]
    pub(super) fn new(row_start: usize, col: usize, axis: Axis) -> Self {
        Self { row_start: row_start as u32, col: col as u32, axis }
    }
}

/// The cells that have been stops. The words are borrowed, so they can lie on the stack.
pub(super) type Reached<'a> = BitSet<&'a mut [u64]>;
