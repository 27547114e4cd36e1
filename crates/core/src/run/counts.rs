//! Counts the cases that have run, by their origin and their outcome.

use std::ops::{Add, AddAssign};

use gridfuzz_input::Size;
use gridfuzz_input::generate::Family;

use crate::case::{Case, Origin};
use crate::evaluator::Outcome;

#[derive(Clone, Copy, Default)]
pub struct Group {
    pub cases: u64,
    pub uncompared: u64,
    pub rejected: u64,
}

impl Add for Group {
    type Output = Group;

    fn add(self, other: Group) -> Group {
        Group {
            cases: self.cases + other.cases,
            uncompared: self.uncompared + other.uncompared,
            rejected: self.rejected + other.rejected,
        }
    }
}

#[derive(Default)]
pub struct CaseCounts {
    pub stored: Group,
    pub samples: Group,
    pub tiny: Group,
    pub generated: Group,
    pub guided: Group,
    /// These are only measured, and never compared.
    pub maximized: u64,
    /// These were made and not run, so they are no cases.
    pub(super) left_out: u64,
    /// Whether any case has failed.
    pub has_failed: bool,
    pub families: Vec<&'static Family>,
    /// The size with the most cells that a family's input had.
    pub largest: Option<Size>,
}

impl CaseCounts {
    pub(crate) fn record(&mut self, case: &Case, outcome: &Outcome) {
        self.has_failed |= matches!(outcome, Outcome::Failed(_) | Outcome::Repeated);
        let group = match &case.origin {
            Origin::File(_) | Origin::Given => &mut self.stored,
            Origin::Sample => &mut self.samples,
            Origin::Tiny => &mut self.tiny,
            Origin::Recipe(_) | Origin::Generator(_) | Origin::Threshold(_) => &mut self.generated,
            Origin::Guided => &mut self.guided,
            Origin::Maximized => return self.maximized += 1,
        };
        let is_rejected = matches!(outcome, Outcome::Rejected);
        let uncompared = matches!(outcome, Outcome::Uncompared).into();
        *group = *group + Group { cases: 1, uncompared, rejected: is_rejected.into() };
        if let (Origin::Recipe(recipe), false) = (&case.origin, is_rejected) {
            self.note_family(recipe.family);
            self.note_size(Some(recipe.size));
        }
    }

    /// Counts a case for which no legal input could be made.
    pub(super) fn record_unmade(&mut self) {
        self.generated = self.generated + Group { cases: 1, uncompared: 0, rejected: 1 };
    }

    fn note_family(&mut self, family: &'static Family) {
        if !self.families.iter().any(|&known| std::ptr::eq(known, family)) {
            self.families.push(family);
        }
    }

    fn note_size(&mut self, size: Option<Size>) {
        self.largest = self.largest.into_iter().chain(size).max_by_key(|size| size.cells());
    }

    pub fn replayed(&self) -> Group {
        self.stored + self.samples
    }

    /// The cases that the campaign made itself, and whose answers were to be compared.
    pub fn made(&self) -> Group {
        self.tiny + self.generated + self.guided
    }

    pub fn cases(&self) -> u64 {
        self.replayed().cases + self.made().cases + self.maximized
    }

    /// How many places in their sequences have been gone through.
    pub(super) fn positions(&self) -> u64 {
        self.cases() + self.left_out
    }
}

impl AddAssign for CaseCounts {
    fn add_assign(&mut self, other: CaseCounts) {
        self.stored = self.stored + other.stored;
        self.samples = self.samples + other.samples;
        self.tiny = self.tiny + other.tiny;
        self.generated = self.generated + other.generated;
        self.guided = self.guided + other.guided;
        self.maximized += other.maximized;
        self.left_out += other.left_out;
        self.has_failed |= other.has_failed;
        other.families.into_iter().for_each(|family| self.note_family(family));
        self.note_size(other.largest);
    }
}
