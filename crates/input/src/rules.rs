//! Which grids a puzzle allows, and the ways to get from one of them to another.

use super::grid::{Bounds, Direction, Grid, Layout, Orientation, Size};

#[derive(Clone, Debug)]
pub struct Rules {
    /// Simplest first: the shrinker moves cells towards the front.
    alphabet: Vec<u8>,
    /// The letters that may stand any number of times.
    free: Vec<u8>,
    /// The other letters, the markers, with how often each stands.
    exactly: Vec<(u8, usize)>,
    pub pointing: Option<&'static Pointing>,
    /// Every grid has as many rows as columns.
    pub square: bool,
    /// The judge's limits.
    pub limits: Bounds,
    pub layout: Layout,
}

/// For letters that point somewhere: where they may not stand, and how they turn with the grid.
#[derive(Debug)]
pub struct Pointing {
    /// The letter that may not stand along each edge, in the order of `Direction::ALL`.
    pub barred: [u8; 4],
    /// What is wrong with a letter at the edge that bars it.
    pub complaint: fn(char) -> String,
    /// Replaces the letters that stand where they are barred.
    pub mend: fn(&mut Grid),
    /// Turns the letters of a grid whose cells have been moved.
    pub orient: fn(&mut Grid, Orientation),
}

impl Rules {
    pub fn new(alphabet: &[u8], limits: Bounds) -> Rules {
        Rules {
            alphabet: alphabet.to_vec(),
            free: alphabet.to_vec(),
            exactly: Vec::new(),
            pointing: None,
            square: false,
            limits,
            layout: Layout::default(),
        }
    }

    pub fn with_pointing(self, pointing: &'static Pointing) -> Rules {
        Rules { pointing: Some(pointing), ..self }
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

    /// The free letters that may stand in one cell of a grid.
    pub fn letters_at(&self, cell: (usize, usize), size: Size) -> impl Iterator<Item = u8> {
        let barred = Direction::ALL.map(|edge| {
            let pointing = self.pointing.filter(|_| edge.step(cell, size).is_none());
            pointing.map(|pointing| pointing.barred[edge as usize])
        });
        self.free.iter().copied().filter(move |&letter| !barred.contains(&Some(letter)))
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
        let stands_alone = |letter| self.pointing.is_none_or(|it| !it.barred.contains(letter));
        markers.max(if self.free.iter().any(stands_alone) { 1 } else { 2 })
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
        if size.cells() >= needed {
            return size;
        }
        let size = bounds.clamp(Size::new(size.rows, size.cols.max(needed.div_ceil(size.rows))));
        bounds.clamp(Size::new(size.rows.max(needed.div_ceil(size.cols)), size.cols))
    }

    /// Makes any grid over the alphabet legal with few changes, and leaves a legal one as it is.
    /// Missing markers go on the first free cells from index `from` on.
    pub fn repaired(&self, mut grid: Grid, from: usize) -> Grid {
        debug_assert!(grid.cells().len() >= self.fewest_cells());
        if let Some(pointing) = self.pointing {
            (pointing.mend)(&mut grid);
        }
        let cells = grid.cells_mut();
        for &(marker, wanted) in &self.exactly {
            let extra: Vec<usize> = memchr::memchr_iter(marker, cells).skip(wanted).collect();
            extra.into_iter().for_each(|at| cells[at] = self.free[0]);
        }
        let mut at = from;
        for &(marker, wanted) in &self.exactly {
            for _ in memchr::memchr_iter(marker, cells).count()..wanted {
                at %= cells.len();
                while self.is_marker(cells[at]) {
                    at = (at + 1) % cells.len();
                }
                cells[at] = marker;
            }
        }
        grid
    }

    /// The grid turned or mirrored, with letters that point turned to match.
    pub fn oriented(&self, grid: Grid, orientation: Orientation) -> Grid {
        let mut grid = orientation.move_cells(grid);
        if let Some(pointing) = self.pointing {
            (pointing.orient)(&mut grid, orientation);
        }
        grid
    }
}
