//! A puzzle's legal inputs, as a campaign sees them.

use std::any::Any;

use super::{Choices, Family, Recipe};
use crate::error::Result;
use crate::{Bounds, Call, Format, Input, Size};

/// The length of one of a fuzzer's edits.
pub const EDIT_BYTES: usize = 5;
/// An edit that goes through a mutator costs as much as making the input, so only so many count.
const MOST_EDITS: usize = 16;

/// Every input that comes out of a domain is legal. A size is that of an input's first grid.
pub trait Domain: Format + Any {
    /// The judge's sizes.
    fn limits(&self) -> &Bounds;

    /// The size nearest to `size` at which there are inputs. `bounds` must hold one.
    fn fit(&self, size: Size, bounds: &Bounds) -> Size;

    /// If there is no input of this size, the sizes that there are, in words.
    fn lacks(&self, size: Size) -> Option<String>;

    fn families(&self) -> &'static [Family];

    /// The input that a recipe names, for ever. None if it leads to no legal one.
    fn make(&self, recipe: Recipe) -> Option<Input>;

    /// The inputs of up to `most_values` values, or as many of the smallest as `most_inputs` allows.
    fn tiny(&self, bounds: &Bounds, most_values: usize, most_inputs: u64) -> Box<dyn Enumeration>;

    /// How far an input's values are from the plainest. Of two inputs with as many values, the
    /// lighter is the simpler.
    fn weight(&self, input: &Input) -> u128;

    /// Offers the gate simpler inputs: one round of every pass, large steps first.
    fn simplify(&self, gate: &mut dyn Gate) -> Result<()>;

    /// An input near `parent`, perhaps with a piece of `donor` in it. None if this draw led nowhere.
    fn mutate(
        &self,
        parent: &Input,
        donor: &Input,
        bounds: &Bounds,
        choices: &mut Choices,
    ) -> Option<Input>;

    /// The input with a number from the solver's code worked into it, as a value, as a count of
    /// cells or as the bits of a row. None if this draw led nowhere.
    fn with_number(&self, _input: &Input, _number: i128, _choices: &mut Choices) -> Option<Input> {
        None
    }

    /// The input with exactly so many cells that differ from its plainest. None if it has no room,
    /// or no such cells.
    fn with_count(&self, _input: &Input, _count: usize, _choices: &mut Choices) -> Option<Input> {
        None
    }

    /// The same pattern at another size.
    fn resize(&self, input: &Input, size: Size, growth: Growth) -> Option<Input>;

    /// The legal input nearest to this one, which is the input itself if that is legal.
    fn repaired(&self, input: &Input) -> Option<Input> {
        Some(input.clone())
    }

    /// Why there can be no input at all, if the rules that a user stated are impossible.
    fn mistake(&self) -> Option<String> {
        None
    }

    /// What was doubtful in the rules that a user stated, and how it was taken.
    fn warnings(&self) -> Vec<String> {
        Vec::new()
    }

    /// How large an input's numbers are. One large number may be all that makes a solver slow.
    fn magnitude(&self, input: &Input) -> u128 {
        self.weight(input)
    }

    /// Whether some sizes are only numbers, as `H` and `W` are before a list of points. A solver may
    /// take as long over those as over so many cells.
    fn has_bare_sizes(&self) -> bool {
        false
    }

    /// The greatest of those in an input.
    fn bare_size(&self, _input: &Input) -> usize {
        0
    }

    /// The input after a fuzzer's edits. Each few bytes make one change, and the result is legal.
    fn edited(&self, input: Input, edits: &[u8]) -> Input {
        edits.chunks(EDIT_BYTES).take(MOST_EDITS).fold(input, |input, edit| {
            let seed = edit.iter().fold(0, |seed, &byte| seed << 8 | u64::from(byte));
            self.mutate(&input, &input, self.limits(), &mut Choices::new(seed)).unwrap_or(input)
        })
    }

    /// False if a glance shows that these bytes are not the text of an input.
    fn may_be_text(&self, bytes: &[u8]) -> bool {
        bytes.ends_with(b"\n")
    }

    /// The characters that cells are drawn from, where one alphabet serves the whole input.
    fn alphabet(&self) -> Option<&[u8]> {
        None
    }

    /// How a solution that is a function is called when the puzzle does not say.
    fn usual_call(&self) -> Option<Call> {
        None
    }
}

/// Tiny inputs, fewest values first, each with its own index.
pub trait Enumeration: Sync {
    fn count(&self) -> u64;

    fn input(&self, index: u64) -> Input;

    /// Every legal input of up to this many values is here. None if some were passed over, as
    /// where numbers are drawn from a few telling ones.
    fn complete_up_to(&self) -> Option<usize>;
}

/// Takes a candidate in place of the best input if it is simpler, and fails in the same way.
pub trait Gate {
    fn best(&self) -> &Input;

    fn bounds(&self) -> &Bounds;

    /// Passes stop early once this is true.
    fn is_spent(&self) -> bool;

    fn attempt(&mut self, candidate: Input) -> Result<bool>;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Growth {
    /// Copies side by side.
    Tile,
    /// Copies side by side, every other one mirrored, so that what meets an edge goes on across it.
    Mirror,
    /// Each row and column repeated.
    Stretch,
}

impl Growth {
    /// Which of `old` lines is copied to this one of `new` lines.
    pub(crate) fn source(self, line: usize, old: usize, new: usize) -> usize {
        match self {
            Growth::Mirror if line / old % 2 == 1 => old - 1 - line % old,
            Growth::Tile | Growth::Mirror => line % old,
            Growth::Stretch => line * old / new,
        }
    }
}
