//! Which grids a puzzle allows, and the ways to get from one of them to another.

mod direction;
mod tiny;

use std::ops::RangeInclusive;

pub(crate) use direction::{Direction, Orientation};
pub(crate) use tiny::Tiny;

use crate::grid::{Grid, Layout, Size};

#[derive(Clone, Debug)]
pub(crate) struct Rules {
    /// Simplest first: the shrinker moves cells towards the front.
    alphabet: Vec<u8>,
    /// The letters that may stand any number of times.
    free: Vec<u8>,
    /// The other letters, the markers, with how often each stands.
    exactly: Vec<(u8, usize)>,
    /// The cells are `Direction` letters, and none points off the map.
    arrows: bool,
    /// Every grid has as many rows as columns.
    pub square: bool,
    /// The judge's limits.
    pub limits: Bounds,
    pub layout: Layout,
}

/// A range of sizes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Bounds {
    pub rows: RangeInclusive<usize>,
    pub cols: RangeInclusive<usize>,
}

impl Bounds {
    pub fn between(smallest: Size, largest: Size) -> Bounds {
        Bounds { rows: smallest.rows..=largest.rows, cols: smallest.cols..=largest.cols }
    }

    pub fn smallest(&self) -> Size {
        Size::new(*self.rows.start(), *self.cols.start())
    }

    pub fn largest(&self) -> Size {
        Size::new(*self.rows.end(), *self.cols.end())
    }

    pub fn contains(&self, size: Size) -> bool {
        self.rows.contains(&size.rows) && self.cols.contains(&size.cols)
    }

    pub fn clamp(&self, size: Size) -> Size {
        let (low, high) = (self.smallest(), self.largest());
        Size::new(size.rows.min(high.rows).max(low.rows), size.cols.min(high.cols).max(low.cols))
    }
}

impl Rules {
    pub fn new(alphabet: &[u8], limits: Bounds) -> Rules {
        Rules {
            alphabet: alphabet.to_vec(),
            free: alphabet.to_vec(),
            exactly: Vec::new(),
            arrows: false,
            square: false,
            limits,
            layout: Layout::default(),
        }
    }

    pub fn arrows(limits: Bounds) -> Rules {
        Rules { arrows: true, ..Rules::new(b"RLDU", limits) }
    }

    pub fn with_exactly(mut self, letter: u8, times: usize) -> Rules {
        self.free.retain(|&other| other != letter);
        self.exactly.retain(|&(other, _)| other != letter);
        self.exactly.push((letter, times));
        // Recipes must not depend on the order in which the markers were stated.
        self.exactly.sort_by_key(|&(marker, _)| memchr::memchr(marker, &self.alphabet));
        self
    }

    pub fn alphabet(&self) -> &[u8] {
        &self.alphabet
    }

    pub fn free(&self) -> &[u8] {
        &self.free
    }

    pub fn exactly(&self) -> &[(u8, usize)] {
        &self.exactly
    }

    pub fn has_arrows(&self) -> bool {
        self.arrows
    }

    pub fn is_marker(&self, cell: u8) -> bool {
        self.exactly.iter().any(|&(marker, _)| marker == cell)
    }

    /// Whether there is a legal grid of this size, whatever the judge's limits.
    pub fn allows(&self, size: Size) -> bool {
        size.cells() >= self.fewest_cells() && (!self.square || size.rows == size.cols)
    }

    pub fn fewest_cells(&self) -> usize {
        let markers = self.exactly.iter().fold(0_usize, |sum, &(_, n)| sum.saturating_add(n));
        markers.max(if self.arrows { 2 } else { 1 })
    }

    /// What is wrong with rules that a user stated, and the field that it is in.
    pub fn mistake(&self) -> Option<(&'static str, String)> {
        let (alphabet, largest) = (&self.alphabet, self.limits.largest());
        let repeated = (1..alphabet.len()).find(|&nth| alphabet[..nth].contains(&alphabet[nth]));
        let stranger = self.exactly.iter().find(|(marker, _)| !alphabet.contains(marker));
        let bad_range = [("rows", &self.limits.rows), ("cols", &self.limits.cols)]
            .into_iter()
            .find(|(_, range)| *range.start() == 0 || range.is_empty());
        Some(if alphabet.is_empty() || !alphabet.iter().all(u8::is_ascii_graphic) {
            ("alphabet", "an alphabet is one or more visible ASCII characters".into())
        } else if let Some(nth) = repeated {
            ("alphabet", format!("{:?} stands twice in the alphabet", char::from(alphabet[nth])))
        } else if let Some(&(marker, _)) = stranger {
            ("exactly", format!("{:?} is not in the alphabet", char::from(marker)))
        } else if self.free.is_empty() {
            ("exactly", "at least one letter must be left free to fill the grid".into())
        } else if let Some((field, _)) = bad_range {
            (field, format!("{field} must run from a least of 1 or more up to a most"))
        } else if self.square && self.limits.rows != self.limits.cols {
            ("cols", "square grids need the same range for rows and cols".into())
        } else if let Err(cause) = Size::checked(largest.rows, largest.cols) {
            ("rows", cause)
        } else if largest.cells() < self.fewest_cells() {
            ("exactly", format!("these letters do not fit in the largest grid, {largest}"))
        } else if self.layout.separator.bytes().any(|byte| {
            alphabet.contains(&byte) || !(byte.is_ascii_punctuation() || b" \t".contains(&byte))
        }) {
            ("separator", "a separator is spaces or punctuation outside the alphabet".into())
        } else {
            return None;
        })
    }

    /// The legal size nearest to `size`. `bounds` must hold one.
    pub fn fit(&self, size: Size, bounds: &Bounds) -> Size {
        let (size, needed) = (bounds.clamp(size), self.fewest_cells());
        if self.square {
            let side = size.rows.min(size.cols).max((needed - 1).isqrt() + 1);
            return bounds.clamp(Size::new(side, side));
        }
        let size = bounds.clamp(Size::new(size.rows, size.cols.max(needed.div_ceil(size.rows))));
        bounds.clamp(Size::new(size.rows.max(needed.div_ceil(size.cols)), size.cols))
    }

    /// Makes any grid over the alphabet legal with few changes, and leaves a legal one as it is.
    /// Missing markers go on the first free cells from index `from` on.
    pub fn repaired(&self, mut grid: Grid, from: usize) -> Grid {
        debug_assert!(grid.cells().len() >= self.fewest_cells());
        if self.arrows {
            turn_arrows_inwards(&mut grid);
        }
        let cells = grid.cells_mut();
        for &(marker, wanted) in &self.exactly {
            let extra: Vec<usize> = memchr::memchr_iter(marker, cells).skip(wanted).collect();
            extra.into_iter().for_each(|at| cells[at] = self.free[0]);
        }
        let mut at = from % cells.len();
        for &(marker, wanted) in &self.exactly {
            for _ in memchr::memchr_iter(marker, cells).count()..wanted {
                while self.is_marker(cells[at]) {
                    at = (at + 1) % cells.len();
                }
                cells[at] = marker;
            }
        }
        grid
    }

    /// The grid turned or mirrored, with its arrows turned to match.
    pub fn oriented(&self, grid: Grid, orientation: Orientation) -> Grid {
        let mut grid = orientation.move_cells(grid);
        if self.arrows {
            let turned = Direction::ALL.map(|arrow| orientation.turn(arrow).letter());
            for cell in grid.cells_mut() {
                *cell = turned[Direction::of(*cell) as usize];
            }
        }
        grid
    }
}

fn turn_arrows_inwards(grid: &mut Grid) {
    let size = grid.size();
    let top_and_bottom = (0..size.cols).flat_map(|col| [(0, col), (size.rows - 1, col)]);
    let sides = (0..size.rows).flat_map(|row| [(row, 0), (row, size.cols - 1)]);
    for at in top_and_bottom.chain(sides) {
        let arrow = Direction::of(grid[at]);
        let inwards = [0, 2, 1, 3].map(|turns| arrow.clockwise(turns));
        if let Some(arrow) = inwards.into_iter().find(|arrow| arrow.step(at, size).is_some()) {
            grid[at] = arrow.letter();
        }
    }
}
