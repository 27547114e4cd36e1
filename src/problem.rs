//! What `PUZZLE` on the command line stands for: a puzzle with its judge and its pictures.

use std::path::Path;

use crate::error::{Error, Result};
use crate::grid::Grid;
use crate::judge::Judge;
use crate::puzzle::Puzzle;
use crate::puzzles::BuiltIn;
use crate::render::Picture;
use crate::spec::{self, Sources, Tools, Validator};

pub(crate) struct Problem {
    pub puzzle: Puzzle,
    pub judge: Judge,
    /// The judge and the problem's number, or the path of the spec.
    pub source: String,
    pub kind: Kind,
}

pub(crate) enum Kind {
    BuiltIn(&'static BuiltIn),
    Spec(Sources),
}

impl From<&'static BuiltIn> for Problem {
    fn from(built_in: &'static BuiltIn) -> Problem {
        let (puzzle, source) = (built_in.puzzle(), built_in.source.into());
        Problem { puzzle, judge: built_in.judge, source, kind: Kind::BuiltIn(built_in) }
    }
}

impl Problem {
    pub fn names_a_spec(name: &Path) -> bool {
        name.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("toml"))
    }

    pub fn open(name: &Path) -> Result<Problem> {
        if Problem::names_a_spec(name) {
            return spec::read(name);
        }
        let built_in = BuiltIn::find(&name.to_string_lossy());
        built_in
            .map(Problem::from)
            .map_err(|error| Error::Input(format!("{error}; a spec's name ends in .toml")))
    }

    /// How the command line names it.
    pub fn argument(&self) -> &str {
        match self.kind {
            Kind::BuiltIn(_) => &self.puzzle.name,
            Kind::Spec(_) => &self.source,
        }
    }

    pub fn picture<'a>(&self, grid: &'a Grid) -> Picture<'a> {
        match self.kind {
            Kind::BuiltIn(built_in) => (built_in.picture)(grid),
            Kind::Spec(_) => Picture::plain(grid, self.puzzle.rules.alphabet()),
        }
    }

    fn sources(&self) -> Option<&Sources> {
        if let Kind::Spec(sources) = &self.kind { Some(sources) } else { None }
    }

    /// Compiles a spec's reference and checker.
    pub fn tools(&self) -> Result<Option<Tools>> {
        self.sources().map(Tools::compile).transpose()
    }

    /// Compiles a spec's validator. Where there is none, every legal grid is accepted.
    pub fn validator(&self) -> Result<Validator> {
        Validator::compile(self.sources().and_then(|sources| sources.validator.as_deref()))
    }
}
