//! What a puzzle states: its inputs, its solvers, its laws, and what is right.

mod checker;
mod law;
mod matching;
mod oracle;
mod reach;
mod refereed;
mod reference;

use std::sync::Arc;

pub use checker::{Checker, TestedChecker};
use gridfuzz_input::error::{Error, Result};
use gridfuzz_input::generate::{Domain, Family, Recipe};
use gridfuzz_input::typed::Precondition;
use gridfuzz_input::{Bounds, Input, MAX_CELLS, Size};
use gridfuzz_picture::Drawing;
pub use law::{Breach, Law};
pub use matching::Matching;
pub use oracle::{Judging, Oracle, Ruling, Validator};
pub use refereed::Refereed;
pub use reference::{Reference, TimeLimit};

use crate::answer::Answer;
use crate::exec::{Coverage, Engine, Limits, Lineup, Referee};
use crate::judge::Conditions;
use crate::verdict::Verdict;

/// A puzzle whatever the type of its input. The library's `Puzzle` builds one, and so does a spec.
#[derive(Clone)]
pub struct AnyPuzzle {
    pub name: String,
    pub domain: Arc<dyn Domain>,
    pub samples: Vec<(Input, Answer)>,
    /// None where the reference is a program, or there is none.
    pub reference: Option<Engine>,
    /// The reference is not asked about inputs with more values.
    pub reference_up_to: usize,
    /// Slowest first.
    pub engines: Vec<Engine>,
    /// An engine simple enough to answer for the reference where that would take too long.
    pub stand_in: Option<Engine>,
    /// For the engines that the library's user adds.
    pub engine_limits: Limits,
    /// The sizes at which the engines are checked, where those are not the judge's limits.
    pub engine_bounds: Option<Bounds>,
    /// The engines also take a grid of any shape with up to so many cells.
    pub engine_cells: Option<usize>,
    pub planted: Vec<Planted>,
    pub laws: Vec<Law>,
    /// The laws are checked on one case in this many.
    pub cases_for_a_law: usize,
    /// What judges one engine's answer by the reference's, in the process that made both.
    pub referee: Referee,
    pub judging: Judging,
    /// How answers are compared once they have left that process.
    pub matching: Matching,
    pub preconditions: Vec<Precondition>,
    /// None unless the build is instrumented.
    pub coverage: Option<Arc<dyn Coverage>>,
    /// The user's own generator, which makes an input from a seed.
    pub generator: Option<Arc<Generator>>,
    /// The judge and the problem's number, or the path of the spec.
    pub source: String,
    /// What a contest solution runs under.
    pub conditions: Conditions,
    pub picture: Option<Arc<Painter>>,
}

pub type Painter = dyn Fn(&Input) -> Box<dyn Drawing + '_> + Send + Sync;
pub type Generator = dyn Fn(u64) -> Result<Input> + Send + Sync;

/// An engine that is wrong on purpose.
#[derive(Clone)]
pub struct Planted {
    pub engine: Engine,
    /// The verdict that it must get.
    pub verdict: Verdict,
    pub about: &'static str,
    /// For a needle, which only a search that coverage guides can find, an input that shows it.
    pub witness: Option<&'static str>,
}

impl AnyPuzzle {
    pub fn bare(name: &str, domain: Arc<dyn Domain>) -> Self {
        AnyPuzzle {
            name: name.into(),
            domain,
            samples: Vec::new(),
            reference: None,
            reference_up_to: MAX_CELLS,
            engines: Vec::new(),
            stand_in: None,
            engine_limits: Limits::ENGINE,
            engine_bounds: None,
            engine_cells: None,
            planted: Vec::new(),
            laws: Vec::new(),
            cases_for_a_law: 1,
            referee: Arc::new(|_, _, _| Err("there is no referee".into())),
            judging: Judging::AsAnswers,
            matching: Matching::default(),
            preconditions: Vec::new(),
            coverage: None,
            generator: None,
            source: String::new(),
            conditions: Conditions::UNSTATED,
            picture: None,
        }
    }

    /// The one of `known` that has this name.
    pub fn named(name: &str, known: &[AnyPuzzle]) -> Result<AnyPuzzle> {
        known.iter().find(|puzzle| puzzle.name == name).cloned().ok_or_else(|| {
            let names: Vec<&str> = known.iter().map(|puzzle| &*puzzle.name).collect();
            let names = names.join(", ");
            Error::Input(format!("there is no puzzle {name:?}; there are {names}"))
        })
    }

    /// The puzzle with just one engine under test, which may be one of its planted bugs.
    pub fn with_only(&self, engine: &str) -> Result<AnyPuzzle> {
        Ok(AnyPuzzle { engines: vec![self.find_engine(engine)?.clone()], ..self.clone() })
    }

    /// The puzzle with its engines checked at the judge's sizes only.
    pub fn within_its_limits(self) -> AnyPuzzle {
        AnyPuzzle { engine_bounds: None, engine_cells: None, ..self }
    }

    /// The reference and all the engines.
    pub fn lineup(&self) -> Lineup {
        let (reference, engines, referee) =
            (self.reference.clone(), self.engines.clone(), self.referee.clone());
        Lineup { reference, engines, referee, recorder: None, reports_counts: false }
    }

    pub fn sound_engines(&self) -> impl Iterator<Item = &Engine> {
        self.reference.iter().chain(&self.engines)
    }

    pub fn find_family(&self, name: &str) -> Result<&'static Family> {
        let families = self.domain.families();
        // The user's own come last, and one of those may have the name of a general family.
        families.iter().rfind(|family| family.name == name).ok_or_else(|| {
            self.lacks("family", name, families.iter().map(|family| family.name).collect())
        })
    }

    pub fn find_engine(&self, name: &str) -> Result<&Engine> {
        let all = || self.sound_engines().chain(self.planted.iter().map(|bug| &bug.engine));
        all().find(|engine| engine.name == name).ok_or_else(|| {
            self.lacks("engine", name, all().map(|engine| engine.name.as_str()).collect())
        })
    }

    fn lacks(&self, kind: &str, name: &str, names: Vec<&str>) -> Error {
        Error::Input(format!("{} has no {kind} {name:?}; it has {}", self.name, names.join(", ")))
    }

    pub fn engine_bounds(&self) -> Bounds {
        self.engine_bounds.clone().unwrap_or_else(|| self.domain.limits().clone())
    }

    /// Refuses a puzzle on which no campaign could fail.
    pub fn ready(&self) -> Result<()> {
        let mistake = self.domain.mistake().or_else(|| self.barren_family());
        match mistake.or(self.engines.is_empty().then(|| "there is no engine to check".into())) {
            Some(cause) => Err(Error::Input(format!("{}: {cause}", self.name))),
            None => Ok(()),
        }
    }

    /// A family of the user's own that makes no legal input would be left out in silence.
    fn barren_family(&self) -> Option<String> {
        let is_barren = |&family: &&'static Family| {
            let size = |side: u64| {
                self.domain.fit(Size::new(side as usize, side as usize), self.domain.limits())
            };
            (1..=24)
                .all(|seed| self.domain.make(Recipe { family, size: size(seed), seed }).is_none())
        };
        let family =
            self.domain.families().iter().filter(|family| family.is_own()).find(is_barren)?;
        Some(format!(
            "the family {:?} panics, or makes only inputs that the puzzle does not allow",
            family.name
        ))
    }

    /// Refuses a size at which the puzzle has no input.
    pub fn has_inputs_of(&self, size: Size) -> Result<()> {
        self.domain.lacks(size).map_or(Ok(()), |sizes| {
            Err(Error::Input(format!("{} has no {size} grid: {sizes}", self.name)))
        })
    }
}
