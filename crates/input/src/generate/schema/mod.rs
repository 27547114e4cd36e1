//! The inputs of a statement.
//!
//! One builder makes them all. It goes through the input in order, asks for a target for each
//! value, and takes the nearest value that the constraints still allow. A recipe draws its targets
//! at random, the enumeration of tiny inputs counts through them, and shrinking and mutation read
//! them from a draft, which is an edited input that may break the constraints.

mod bias;
mod build;
mod cells;
mod choose;
mod counts;
mod dependencies;
mod edit;
mod families;
mod lists;
mod lower;
mod mutate;
mod order;
mod paint;
mod plan;
mod rearrange;
mod rounds;
mod routes;
mod simplify;
mod sizes;
#[cfg(test)]
mod tests;
mod tiny;

use std::collections::HashMap;
use std::io::Read;
use std::sync::{Arc, Mutex};

use build::{BlockLayout, Builder, Source};
use families::Style;
use plan::Plan;

use super::{Choices, Domain, Enumeration, Family, Gate, Growth, Recipe};
use crate::error::Result;
use crate::schema::{Round, TOP, Values, Var, VarId};
use crate::{Bounds, Call, Format, Input, Schema, SchemaMistake, Size};

pub struct Statement {
    schema: Arc<Schema>,
    /// The same schema with one implied constraint corrected. See `build::with_any_sum`.
    with_any_sum: Schema,
    call: Option<Call>,
    /// The layout of each block, by its id.
    layouts: Vec<BlockLayout>,
    /// For each variable, the bare size that bounds it. See the module `sizes`.
    bare_sizes: Vec<Option<VarId>>,
    limits: Bounds,
    /// How many cells the largest first grid has.
    most_cells: usize,
    /// Remembers, for each small size that was tried, whether an input of that size could be built.
    tried: Mutex<HashMap<Size, bool>>,
}

impl Statement {
    pub fn new(schema: Schema) -> Result<Statement, SchemaMistake> {
        sizes::refuse_too_large(&schema)?;
        let mut statement = Statement {
            layouts: (0..schema.blocks.len())
                .map(|block| BlockLayout::new(&schema, block))
                .collect(),
            limits: sizes::widest(&schema),
            bare_sizes: sizes::bare_sizes(&schema),
            with_any_sum: build::with_any_sum(&schema),
            most_cells: 1,
            call: None,
            schema: schema.into(),
            tried: Mutex::default(),
        };
        statement.find_limits()?;
        Ok(statement)
    }

    /// Lets the statement also read that call's arguments, as pasted from a problem page.
    pub fn with_call(self, call: Option<Call>) -> Statement {
        Statement { call, ..self }
    }

    fn input(&self, top: Round) -> Input {
        Values::new(self.schema.clone(), top).into()
    }

    /// The input of a recipe. The error is the constraint that could not be met, if that is known.
    fn drawn(&self, recipe: Recipe, has_short_lists: bool) -> Result<Input, Option<usize>> {
        let attempts = if recipe.size.cells() > 100_000 { 4 } else { 8 };
        let mut conflict = None;
        for attempt in 0..attempts {
            let mut choices = Choices::stream(recipe.seed, attempt);
            let plan = Plan::new(self, recipe, attempt, has_short_lists, &mut choices);
            let sizes = Bounds::between(recipe.size, recipe.size);
            let mut builder = Builder::new(self, Source::Random(plan), choices).sized(&sizes);
            match builder.build(None) {
                Some(top) => return Ok(self.input(top)),
                None => conflict = builder.known.conflict.or(conflict),
            }
        }
        Err(conflict)
    }

    /// The legal input nearest to a draft, which is the draft itself if that is legal.
    fn repair(&self, draft: &Round, sizes: Option<&Bounds>, seed: u64) -> Option<Input> {
        let builder = Builder::new(self, Source::Plainest, Choices::new(seed));
        let mut builder = if let Some(sizes) = sizes { builder.sized(sizes) } else { builder };
        builder.build(Some(draft)).map(|top| self.input(top))
    }

    /// Does what `repair` does, but sooner, for a draft in which no length has changed.
    fn repair_values(&self, draft: Round, seed: u64) -> Option<Input> {
        match self.schema.check(&draft).is_ok() && !self.ends_early(TOP, &draft) {
            true => Some(self.input(draft)),
            false => self.repair(&draft, None, seed),
        }
    }

    /// Adds up the ranks of an input's values, each times a factor for its position in the text.
    fn sum_of_ranks(&self, input: &Input, factor: impl Fn(usize) -> u128) -> u128 {
        let (mut sum, mut position) = (0, 0);
        if let Some(values) = input.as_values() {
            self.schema.each_written(TOP, &values.top, &mut |var, values| {
                for &value in values {
                    sum += u128::from(self.schema.vars[var].rank(value)) * factor(position);
                    position += 1;
                }
            });
        }
        sum
    }

    fn ends_early(&self, block: usize, round: &Round) -> bool {
        let mut repeats = self.schema.blocks[block].children.iter().zip(&round.repeats);
        self.schema.looks_like_the_end(block, round)
            || repeats
                .any(|(&child, rounds)| rounds.iter().any(|round| self.ends_early(child, round)))
    }
}

/// Whether a variable takes numbers from a range, rather than text or values from a list.
fn is_number(var: &Var) -> bool {
    !var.is_text && var.listed.is_empty()
}

impl Format for Statement {
    fn read(&self, text: &mut dyn Read, name: &str, _warnings: &mut Vec<String>) -> Result<Input> {
        self.schema.read_text_or_arguments(text, name, self.call.as_ref()).map(Input::from)
    }

    fn text(&self, input: &Input) -> String {
        input.to_string()
    }
}

impl Domain for Statement {
    /// The range of each side on its own. Under `H*W <= 10^6` both sides cannot be at their largest
    /// at once, so pass a size through `fit` before using it.
    fn limits(&self) -> &Bounds {
        &self.limits
    }

    fn fit(&self, size: Size, bounds: &Bounds) -> Size {
        self.nearest_size(size, bounds).unwrap_or_else(|| bounds.clamp(size))
    }

    fn lacks(&self, size: Size) -> Option<String> {
        let nearest = self.fit(size, &self.limits);
        let (least, most) = (self.limits.smallest(), self.limits.largest());
        (nearest != size).then(|| {
            format!("the sizes from {least} to {most} that its constraints allow; the nearest is {nearest}")
        })
    }

    fn warnings(&self) -> Vec<String> {
        let noted =
            self.schema.readings.iter().filter_map(|it| Some((&it.written, it.note.as_ref()?)));
        noted
            .map(|(written, note)| format!("in `{}`, {note}", crate::words::excerpt(written)))
            .collect()
    }

    fn families(&self) -> &'static [Family] {
        families::of(&self.schema)
    }

    fn make(&self, recipe: Recipe) -> Option<Input> {
        let input = self.drawn(recipe, false).ok()?;
        let rearranged = rearrange::of_style(Style::of(recipe.family)).and_then(|rearrange| {
            let mut draft = input.as_values()?.top.clone();
            rearrange(&self.schema, &mut draft, &mut Choices::new(!recipe.seed));
            self.repair_values(draft, recipe.seed).filter(|it| it.size() == input.size())
        });
        rearranged.or(Some(input))
    }

    fn tiny(&self, bounds: &Bounds, most_values: usize, most_inputs: u64) -> Box<dyn Enumeration> {
        Box::new(tiny::TinyInputs::new(self, bounds, most_values, most_inputs))
    }

    /// An early value weighs slightly more than a late one. So of two inputs with the same values,
    /// the simpler has its plainer values first, and shrinking has one result to settle on.
    fn weight(&self, input: &Input) -> u128 {
        self.sum_of_ranks(input, |position| (1 << 20) + 512_usize.saturating_sub(position) as u128)
    }

    fn magnitude(&self, input: &Input) -> u128 {
        self.sum_of_ranks(input, |_| 1)
    }

    fn has_bare_sizes(&self) -> bool {
        self.bare_sizes.iter().any(Option::is_some)
    }

    fn bare_size(&self, input: &Input) -> usize {
        let mut most = 0;
        if let Some(values) = input.as_values() {
            self.schema.each_written(TOP, &values.top, &mut |var, values| {
                if self.is_bare_size(var) {
                    most = most.max(values[0]);
                }
            });
        }
        most as usize
    }

    fn simplify(&self, gate: &mut dyn Gate) -> Result<()> {
        simplify::Passes { statement: self, gate }.all()
    }

    fn mutate(
        &self,
        parent: &Input,
        donor: &Input,
        bounds: &Bounds,
        choices: &mut Choices,
    ) -> Option<Input> {
        let mutant = self.mutant(parent.as_values()?, donor.as_values()?, bounds, choices)?;
        (mutant != *parent && bounds.contains(mutant.size())).then_some(mutant)
    }

    fn resize(&self, input: &Input, size: Size, growth: Growth) -> Option<Input> {
        let draft = edit::resized(input.as_values()?, size, growth);
        self.repair(&draft, Some(&Bounds::between(size, size)), 0)
    }
}
