//! The families of a puzzle that brings only an alphabet.

use std::collections::VecDeque;

use super::flow::{self, Cell, Shape};
use super::{Family, Sketch, Terrain, pattern};
use crate::{Direction, Grid, Size};

pub const FAMILIES: &[Family] = &[
    family("random", "cells at a varied density: everyday slips", pattern::random),
    family("uniform", "every letter equally likely: everyday slips", pattern::uniform),
    family("constant", "one letter: empty answers, the largest region", pattern::constant)
        .extreme(),
    family("snake", "one long passage: recursion, small counters", snake).extreme(),
    family("spiral", "a passage that winds inwards: a fixed number of sweeps", spiral),
    family("hilbert", "a space-filling passage: routes that turn back", |s| {
        passages(s, flow::hilbert)
    }),
    family("maze", "a random maze: dead ends, long detours", maze),
    family("comb", "teeth on a spine: regions that merge late", |s| passages(s, flow::comb)),
    family("rings", "loops inside loops: holes and enclosed regions", |s| passages(s, flow::rings)),
    family("checkers", "two letters alternating: the most regions, diagonal contact", checkers),
    family("slope", "letters in order from a corner: long monotone paths", slope),
    family("tiling", "a small tile repeated: many equal routes", pattern::tiling),
    family("stripes", "each row one letter: rows and columns confused", pattern::stripes),
    family("patches", "overlapping rectangles: regions of odd shapes", pattern::patches),
    family("noisy", "a shape with cells changed: short cuts and near misses", |s| {
        pattern::noisy(s, PARTS)
    }),
    family("side-by-side", "shapes in strips: state carried from one to the next", |s| {
        pattern::side_by_side(s, PARTS)
    }),
    family("edges", "a few marks on edges and corners: bounds, wrapping round", edges),
    family("planted", "a word or a block that appears once: a match that is missed", planted),
    family("nearly-sorted", "a move or two from sorted: early exits", nearly_sorted),
    family("room", "a long passage that opens into a room: a late, wide search", room),
    Family::new("walled-in", "an open grid with a marker half walled in: detours", open_floor)
        .marked(wall_in_markers),
    family("nested", "one shape inside another: a change of method midway", |s| {
        let outer = s.choices.pick(PARTS)(s);
        pattern::inset(s, outer, PARTS)
    }),
];

const PARTS: &[Terrain] = &[snake, spiral, maze, pattern::constant, pattern::tiling];

const fn family(name: &'static str, about: &'static str, terrain: Terrain) -> Family {
    Family::new(name, about, terrain).marked(place_markers)
}

fn snake(sketch: &mut Sketch) -> Grid {
    passages(sketch, flow::snake)
}

fn spiral(sketch: &mut Sketch) -> Grid {
    passages(sketch, flow::spiral)
}

fn maze(sketch: &mut Sketch) -> Grid {
    passages(sketch, flow::maze)
}

/// A floor and a wall. The rules do not say which letter is which, so a reversed sketch swaps them.
fn two_letters(sketch: &mut Sketch) -> [u8; 2] {
    let letters = sketch.rules.free();
    let first =
        if sketch.upright || letters.len() == 2 { 0 } else { sketch.choices.below(letters.len()) };
    let apart =
        if sketch.upright { 1 } else { sketch.choices.between(1, letters.len().max(2) - 1) };
    let pair = [letters[first], letters[(first + apart) % letters.len()]];
    if sketch.reversed { [pair[1], pair[0]] } else { pair }
}

fn passages(sketch: &mut Sketch, shape: Shape) -> Grid {
    let [floor, wall] = two_letters(sketch);
    flow::carve(sketch, shape, floor, wall)
}

fn checkers(sketch: &mut Sketch) -> Grid {
    let [even, odd] = two_letters(sketch);
    pattern::tiled(sketch.size, &Grid::from_cells(Size::new(2, 2), vec![even, odd, odd, even]))
}

fn slope(sketch: &mut Sketch) -> Grid {
    let (size, letters) = (sketch.size, sketch.rules.free());
    let band = if sketch.reversed { 1 } else { (size.rows + size.cols).div_ceil(letters.len()) };
    let bands = letters.iter().cycle().flat_map(|&letter| std::iter::repeat_n(letter, band));
    let diagonals: Vec<u8> = bands.take(size.rows + size.cols - 1).collect();
    Grid::from_cells(size, diagonals.windows(size.cols).collect::<Vec<_>>().concat())
}

fn open_floor(sketch: &mut Sketch) -> Grid {
    Grid::filled(sketch.size, two_letters(sketch)[0])
}

/// Any free letter but this one, if there is another.
fn other_letter(sketch: &mut Sketch, letter: u8) -> u8 {
    let others: Vec<u8> = sketch.rules.free().iter().copied().filter(|&it| it != letter).collect();
    others.get(sketch.choices.below(others.len())).copied().unwrap_or(letter)
}

fn edges(sketch: &mut Sketch) -> Grid {
    let (size, mut grid) = (sketch.size, open_floor(sketch));
    let floor = grid[(0, 0)];
    for _ in 0..sketch.choices.between(1, 3) {
        let (row, col) = pattern::border_cell(size, &mut sketch.choices);
        let (far_row, far_col) = (size.rows - 1 - row, size.cols - 1 - col);
        let opposite = if row == 0 || far_row == 0 { (far_row, col) } else { (row, far_col) };
        let partner = sketch.choices.pick(&[(row, col), opposite, opposite, (far_row, far_col)]);
        let mark = other_letter(sketch, floor);
        (grid[(row, col)], grid[partner]) = (mark, mark);
    }
    grid
}

/// The pattern is the alphabet in order, along a row or a diagonal, or else a small random block.
/// It ends in a letter that the background lacks, so it cannot appear anywhere else.
fn planted(sketch: &mut Sketch) -> Grid {
    let (size, letters) = (sketch.size, sketch.rules.free());
    let kind = sketch.choices.below(4);
    let pieces: Vec<(Cell, u8)> = if kind == 0 {
        let cells =
            (0..size.rows.min(3)).flat_map(|row| (0..size.cols.min(3)).map(move |col| (row, col)));
        cells.map(|cell| (cell, sketch.choices.pick(letters))).collect()
    } else {
        let cells = (0..size.cols).map(|col| (if kind == 1 { col } else { 0 }, col));
        cells.take_while(|cell| cell.0 < size.rows).zip(letters.iter().copied()).collect()
    };
    let ((last_row, last_col), unique) = pieces[pieces.len() - 1];
    let mut grid = sketch.choices.pick::<Terrain>(&[pattern::uniform, pattern::constant])(sketch);
    let substitute = other_letter(sketch, unique);
    grid.cells_mut().iter_mut().for_each(|it| *it = if *it == unique { substitute } else { *it });
    let room = Size::new(size.rows - last_row, size.cols - last_col);
    let (top, left) = match sketch.choices.one_in(2) {
        true => pattern::border_cell(room, &mut sketch.choices),
        false => (sketch.choices.below(room.rows), sketch.choices.below(room.cols)),
    };
    for ((row, col), letter) in pieces {
        grid[(top + row, left + col)] = letter;
    }
    grid
}

fn nearly_sorted(sketch: &mut Sketch) -> Grid {
    let (cells, letters) = (sketch.size.cells(), sketch.rules.free());
    let band = cells.div_ceil(letters.len());
    let mut sorted = vec![b' '; cells];
    sorted.chunks_mut(band).zip(letters).for_each(|(run, &letter)| run.fill(letter));
    pattern::disturb(&mut sorted, &mut sketch.choices);
    Grid::from_cells(sketch.size, sorted)
}

fn room(sketch: &mut Sketch) -> Grid {
    let (size, mut grid) = (sketch.size, snake(sketch));
    let deepest = sketch.choices.pick(&[size.rows / 8, size.rows / 2]);
    // The passage runs along the even rows, so a room that starts on one has a single door.
    let top = size.rows.saturating_sub(sketch.choices.between(2, deepest.max(3))) / 2 * 2;
    grid.fill(size, (top, 0), grid[(0, 0)]);
    grid
}

/// Where there is no marker it walls in a corner, which is where a route usually starts or ends.
fn wall_in_markers(sketch: &mut Sketch, grid: &mut Grid) {
    let (rules, wall) = (sketch.rules, other_letter(sketch, grid[(0, 0)]));
    place_markers(sketch, grid);
    let mut places: Vec<usize> = rules.exactly().iter().filter_map(|it| grid.find(it.0)).collect();
    if places.is_empty() {
        places.extend([0, grid.cells().len() - 1]);
    }
    for _ in 0..sketch.choices.between(1, 2) {
        let at = sketch.choices.pick(&places);
        let centre = (at / grid.cols(), at % grid.cols());
        pattern::wall_in(grid, centre, wall, rules, &mut sketch.choices);
    }
}

/// Puts the markers at the two ends of the first cell's region, in opposite corners, or anywhere.
fn place_markers(sketch: &mut Sketch, grid: &mut Grid) {
    let rules = sketch.rules;
    if rules.exactly().is_empty() {
        return;
    }
    let (cells, style) = (grid.cells().len(), sketch.choices.below(4));
    let mut places = match style {
        _ if sketch.upright => vec![farthest_from_first_cell(grid), 0],
        0 => vec![0, farthest_from_first_cell(grid)],
        1 => vec![cells - 1, 0],
        _ => Vec::new(),
    };
    for &(marker, times) in rules.exactly() {
        for _ in 0..times {
            let at = places.pop().unwrap_or_else(|| sketch.choices.below(cells));
            grid.cells_mut()[at] = marker;
        }
    }
}

fn farthest_from_first_cell(grid: &Grid) -> usize {
    const SEEN: u8 = 0;
    let (mut unseen, floor) = (grid.clone(), grid[(0, 0)]);
    let (mut queue, mut last) = (VecDeque::from([(0, 0)]), (0, 0));
    unseen[last] = SEEN;
    while let Some(cell) = queue.pop_front() {
        last = cell;
        for next in Direction::ALL.into_iter().filter_map(|way| way.step(cell, grid.size())) {
            if unseen[next] == floor {
                unseen[next] = SEEN;
                queue.push_back(next);
            }
        }
    }
    last.0 * grid.cols() + last.1
}
