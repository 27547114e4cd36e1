//! The sizes that a campaign may use: those within its bounds, and for some engines any other shape
//! with few enough cells.

use gridfuzz_input::generate::Domain;
use gridfuzz_input::{Bounds, Size};

use super::Run;

/// With fewer cases asked for, grids beyond the bounds would take most of the time.
const FEWEST_CASES_BEYOND: u64 = 100_000;

#[derive(Clone)]
pub(crate) struct Room {
    pub bounds: Bounds,
    /// The most cells of a grid beyond the bounds. It is 0 if the campaign does not go there.
    pub cells_beyond: usize,
}

impl Run<'_> {
    pub(crate) fn room(&self) -> Room {
        let (settings, cells) = (self.settings, self.evaluator.puzzle.engine_cells);
        let goes_beyond = self.tuning.may_grow
            && settings.max_size.is_none()
            && settings.cases.is_none_or(|cases| cases >= FEWEST_CASES_BEYOND);
        Room {
            bounds: self.bounds.clone(),
            cells_beyond: cells.filter(|_| goes_beyond).unwrap_or(0),
        }
    }
}

impl Room {
    /// The bounds of each side by itself.
    pub fn widest(&self) -> Bounds {
        let (most, side) = (self.bounds.largest(), self.cells_beyond);
        Bounds::between(self.bounds.smallest(), Size::new(most.rows.max(side), most.cols.max(side)))
    }

    /// The nearest size at which there are inputs. Too many cells cost the longer side its length.
    pub fn fit(&self, domain: &dyn Domain, size: Size) -> Size {
        let (widest, cells) = (self.widest(), self.cells_beyond);
        let Size { rows, cols } = widest.clamp(size);
        let cut = match rows > cols {
            true => Size::new(rows.min(cells / cols), cols),
            false => Size::new(rows, cols.min(cells / rows)),
        };
        let is_beyond = !self.bounds.contains(Size { rows, cols }) && widest.contains(cut);
        if is_beyond { domain.fit(cut, &widest) } else { domain.fit(size, &self.bounds) }
    }
}
