//! Terrains that need only letters, and ways to make one terrain out of others.

use std::hint::select_unpredictable;

use super::flow::Cell;
use super::{Choices, Sketch, Terrain};
use crate::{Direction, Grid, Rules, Size};

/// Picks one of the options, each as often as the weight in front of it says.
pub(super) fn weighted<T: Copy>(choices: &mut Choices, options: &[(usize, T)]) -> T {
    let mut each = options.iter().flat_map(|&(weight, option)| std::iter::repeat_n(option, weight));
    let nth = choices.below(options.iter().map(|(weight, _)| weight).sum());
    each.nth(nth).expect("some option has a weight")
}

pub fn uniform(sketch: &mut Sketch) -> Grid {
    let letters = sketch.rules.free();
    Grid::from_cells(sketch.size, sketch.choices.bytes(sketch.size.cells(), |it| it.pick(letters)))
}

/// Cells at random over a background, at the sketch's density.
pub fn scattered(sketch: &mut Sketch, background: u8) -> Grid {
    let (size, density, letters) = (sketch.size, sketch.density, sketch.rules.free());
    let skipped = letters.iter().position(|&letter| letter == background);
    let cells = match (letters.len() - usize::from(skipped.is_some()), skipped) {
        (0, _) => return Grid::filled(size, background),
        // One other letter is the usual case, and needs no division.
        (1, Some(skipped)) => {
            let other = letters[1 - skipped];
            let draw = |it: &mut Choices| {
                select_unpredictable(it.below(1000) < density, other, background)
            };
            sketch.choices.bytes(size.cells(), draw)
        }
        (others, _) => sketch.choices.bytes(size.cells(), |choices| {
            let draw = choices.below(1000 * others) as u32;
            let (nth, thousandths) = ((draw / 1000) as usize, (draw % 1000) as usize);
            let other = letters[nth + usize::from(nth >= skipped.unwrap_or(others))];
            select_unpredictable(thousandths < density, other, background)
        }),
    };
    Grid::from_cells(size, cells)
}

/// Cells at random over a background of any letter.
pub fn random(sketch: &mut Sketch) -> Grid {
    let background = sketch.choices.pick(sketch.rules.free());
    scattered(sketch, background)
}

/// Whether [`random`] has the first of so many letters as its background under this seed.
#[doc(hidden)]
pub fn has_the_first_background(seed: u64, letters: usize) -> bool {
    Choices::new(seed).below(letters) == 0
}

pub fn constant(sketch: &mut Sketch) -> Grid {
    let letters = sketch.rules.free();
    let letter = match (sketch.upright, sketch.reversed) {
        (true, false) => letters[0],
        (true, true) => letters[letters.len() - 1],
        (false, _) => sketch.choices.pick(letters),
    };
    Grid::filled(sketch.size, letter)
}

pub fn tiled(size: Size, tile: &Grid) -> Grid {
    // Fills the rest of `cells` from its first `period`, doubling what is filled with each copy.
    let repeat = |cells: &mut [u8], mut period: usize| {
        while period < cells.len() {
            cells.copy_within(..period.min(cells.len() - period), period);
            period *= 2;
        }
    };
    let (mut cells, width) = (vec![b' '; size.cells()], tile.cols().min(size.cols));
    for (line, row) in cells.chunks_mut(size.cols).zip(0..tile.rows()) {
        line[..width].copy_from_slice(&tile.row(row)[..width]);
        repeat(line, width);
    }
    repeat(&mut cells, tile.rows() * size.cols);
    Grid::from_cells(size, cells)
}

/// A tile given as its rows, repeated.
pub fn written(sketch: &mut Sketch, rows: &str) -> Grid {
    // A tile may be far larger than the grid.
    let rows = rows.split_ascii_whitespace().take(sketch.size.rows);
    let rows: Vec<_> = rows.map(|row| &row.as_bytes()[..row.len().min(sketch.size.cols)]).collect();
    tiled(sketch.size, &Grid::from_rows(&rows).expect("a tile is a rectangle"))
}

/// One small random tile, repeated.
pub fn tiling(sketch: &mut Sketch) -> Grid {
    let tile = Size::new(sketch.choices.between(2, 5), sketch.choices.between(2, 5));
    let terrain = sketch.choices.pick::<Terrain>(&[uniform, random]);
    tiled(sketch.size, &sketch.part(tile, terrain))
}

/// Each row in one letter.
pub fn stripes(sketch: &mut Sketch) -> Grid {
    tiled(sketch.size, &sketch.part(Size::new(sketch.size.rows, 1), uniform))
}

/// Diagonal bands: a short run of letters, moved on by a step in each row.
pub fn diagonals(sketch: &mut Sketch) -> Grid {
    let (period, slope) = (sketch.choices.between(2, 7), sketch.choices.between(1, 2));
    let run = sketch.part(Size::new(1, period), uniform);
    let tile = Grid::from_fn(period, period, |row, col| run[(0, (slope * row + col) % period)]);
    tiled(sketch.size, &tile)
}

/// Overlapping rectangles of one letter each.
pub fn patches(sketch: &mut Sketch) -> Grid {
    let (size, letters) = (sketch.size, sketch.rules.free());
    let mut grid = constant(sketch);
    let side = sketch.choices.between(2, 2 + size.rows.min(size.cols) / 2);
    for _ in 0..=2 * size.cells() / (side * side) {
        let patch = Size::new(sketch.choices.between(1, side), sketch.choices.between(1, side));
        let corner = (sketch.choices.below(size.rows), sketch.choices.below(size.cols));
        grid.fill(patch, corner, sketch.choices.pick(letters));
    }
    grid
}

/// One of `terrains` with some cells changed at random: from one to a few in a hundred.
pub fn noisy(sketch: &mut Sketch, terrains: &[Terrain]) -> Grid {
    let mut grid = sketch.choices.pick(terrains)(sketch);
    let cells = grid.cells_mut();
    let changes = match sketch.choices.one_in(2) {
        true => sketch.choices.between(1, 4),
        false => 1 + (cells.len() as u64 * sketch.density as u64 / 20_000) as usize,
    };
    for _ in 0..changes {
        let at = sketch.choices.below(cells.len());
        cells[at] = sketch.choices.pick(sketch.rules.free());
    }
    grid
}

/// Up to four of `terrains`, each in a strip of its own.
pub fn side_by_side(sketch: &mut Sketch, terrains: &[Terrain]) -> Grid {
    let size = sketch.size;
    let mut grid = Grid::filled(size, sketch.rules.free()[0]);
    let mut left = 0;
    for strips in (1..=sketch.choices.between(2, 4).min(size.cols)).rev() {
        let widest = size.cols - left - (strips - 1);
        let cols = if strips == 1 { widest } else { sketch.choices.between(1, widest) };
        sketch.reversed = sketch.choices.one_in(2);
        let terrain = sketch.choices.pick(terrains);
        grid.paste(&sketch.part(Size::new(size.rows, cols), terrain), (0, left));
        left += cols;
    }
    grid
}

/// One of `terrains` somewhere within a margin of one letter.
pub fn framed(sketch: &mut Sketch, terrains: &[Terrain]) -> Grid {
    let margin = constant(sketch);
    inset(sketch, margin, terrains)
}

/// Draws one of `terrains` over a rectangle somewhere inside a grid.
pub(super) fn inset(sketch: &mut Sketch, mut grid: Grid, terrains: &[Terrain]) -> Grid {
    let mut span = |side: usize| {
        let start = sketch.choices.between(side.min(3) / 3, side / 3);
        (start, sketch.choices.between(1, (side - start - 1).max(1)))
    };
    let ((top, rows), (left, cols)) = (span(grid.rows()), span(grid.cols()));
    let terrain = sketch.choices.pick(terrains);
    grid.paste(&sketch.part(Size::new(rows, cols), terrain), (top, left));
    grid
}

/// A cell on the border, which is often a corner.
pub(super) fn border_cell(size: Size, choices: &mut Choices) -> Cell {
    let free_axis = choices.below(3);
    let mut along = |axis: usize, side: usize| match axis == free_axis {
        true => choices.below(side),
        false => choices.pick(&[0, side - 1]),
    };
    (along(0, size.rows), along(1, size.cols))
}

/// Builds a square of walls round a cell, and leaves a way out on one side. Markers stay.
pub(super) fn wall_in(
    grid: &mut Grid,
    centre: Cell,
    wall: u8,
    rules: &Rules,
    choices: &mut Choices,
) {
    let (size, radius) = (grid.size(), choices.pick(&[1, 1, 2, 3]));
    let walk = |way: Direction| (0..radius).try_fold(centre, |cell, _| way.step(cell, size));
    let doors: Vec<Cell> = Direction::ALL.into_iter().filter_map(walk).collect();
    let Some(&door) = doors.get(choices.below(doors.len())) else { return };
    let distance = |one: Cell, other: Cell| one.0.abs_diff(other.0).max(one.1.abs_diff(other.1));
    // A gap as wide as the radius leaves half of the square open.
    let gap = choices.pick(&[0, radius]);
    let around =
        |line: usize, side: usize| line.saturating_sub(radius)..side.min(line + radius + 1);
    for row in around(centre.0, size.rows) {
        for cell in around(centre.1, size.cols).map(|col| (row, col)) {
            let is_wall = distance(cell, centre) == radius && distance(cell, door) > gap;
            if is_wall && !rules.is_marker(grid[cell]) {
                grid[cell] = wall;
            }
        }
    }
}

/// Makes one or two moves: each swaps two items, moves an item, or reverses a run.
pub(super) fn disturb<T>(items: &mut [T], choices: &mut Choices) {
    if items.len() < 2 {
        return;
    }
    for _ in 0..choices.between(1, 2) {
        let first = choices.below(items.len() - 1);
        let farthest = choices.pick(&[first + 1, items.len() - 1]);
        let run = &mut items[first..=choices.between(first + 1, farthest)];
        match choices.below(5) {
            0 => run.reverse(),
            1 => run.rotate_left(1),
            2 => run.rotate_right(1),
            _ => run.swap(0, run.len() - 1),
        }
    }
}
