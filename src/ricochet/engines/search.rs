//! The breadth-first search over packed lines.

use std::ops::Range;

use super::lines::{Lines, pack_floor};
use super::scout::Level;
use super::stops::{Axis, Reached, Stop};
use crate::Grid;
use crate::bits::Lanes;

/// The search stops to tidy its queue once that is full. Its spare room doubles between these bounds.
const LEAST_ROOM: usize = 8;
const MOST_ROOM: usize = 256;
/// A level of up to so many spots has too little work to do while each waits for the one before.
const NARROW: usize = 3;

/// The goal, and the axes along which a slide can end on it.
#[derive(Clone, Copy)]
pub(super) struct Goal {
    row: usize,
    col: usize,
    /// If there is one axis, it is here twice.
    axes: [Axis; 2],
}

impl Goal {
    /// The goal at `cell`, unless it has no obstacle or edge next to it to stop the robot.
    pub(super) fn of(grid: &Grid, cell: usize) -> Option<Self> {
        let (row, col) = (cell / grid.cols(), cell % grid.cols());
        let is_wall = |row: usize, col: usize| {
            row >= grid.rows() || col >= grid.cols() || grid.row(row)[col] == b'D'
        };
        let across = is_wall(row, col.wrapping_sub(1)) || is_wall(row, col + 1);
        let along = is_wall(row.wrapping_sub(1), col) || is_wall(row + 1, col);
        let (across, along) = (across.then_some(Axis::Row), along.then_some(Axis::Column));
        Some(Self { row, col, axes: [across.or(along)?, along.or(across)?] })
    }
}

/// Goes on from the scout's last `level`.
#[inline(always)]
pub(super) fn finish(
    lanes: impl Lanes,
    floor: &mut impl Lines,
    grid: &Grid,
    Level { stops, mut moves }: Level,
    goal: Goal,
    scouted: &Reached,
) -> Option<usize> {
    pack_floor(lanes, floor, grid);
    let goals = goal.axes.map(|axis| floor.spot(goal.row, goal.col, axis));
    let mut queue = Vec::with_capacity(3 * stops.len() + MOST_ROOM);
    for Stop { row_start, col, axis } in stops {
        let row = row_start / grid.cols() as u32;
        queue.push(floor.spot(row as usize, col as usize, axis) as u32);
    }

    let mut spare_room = 0;
    loop {
        let mut level = 0..queue.len();
        queue.resize(3 * level.end + spare_room, 0);
        let room = queue.as_mut_slice();
        while level.end + 2 * (level.end - level.start) <= room.len() {
            level = match level.end - level.start {
                0 => return None,
                1..=NARROW => slide::<true>(floor, room, level),
                _ => slide::<false>(floor, room, level),
            };
            moves += 1;
            // The goal is an end of each of these runs, so to take one is to arrive.
            if goals.iter().any(|&spot| !floor.contains(spot)) {
                return Some(moves);
            }
        }
        queue.truncate(level.end);
        queue.drain(..level.start);
        // The runs that the scout has passed are still there, and to take them again costs only time.
        // So it is enough to drop its stops now and then, and more often while they turn up.
        queue.retain(|&spot| {
            let (row, col) = floor.cell(spot as usize);
            !scouted.contains(row * grid.cols() + col)
        });
        let met_the_scout = queue.len() < level.len();
        spare_room = if met_the_scout { 0 } else { (2 * spare_room + LEAST_ROOM).min(MOST_ROOM) };
    }
}

/// Takes the runs through the spots of a level, and returns the next level, which lies after it.
#[inline(always)]
fn slide<const IS_NARROW: bool>(
    floor: &mut impl Lines,
    queue: &mut [u32],
    level: Range<usize>,
) -> Range<usize> {
    let mut next = level.end..level.end;
    for at in level {
        let Some(ends) = floor.take_run(queue[at] as usize) else { continue };
        for end in ends {
            let is_open = floor.contains(end);
            // A branch lets a narrow level run ahead. In a wide one it cannot be predicted.
            if is_open || !IS_NARROW {
                queue[next.end] = end as u32;
                next.end += usize::from(is_open);
            }
        }
    }
    next
}
