//! The languages. Each is one file here and a harness in `../harness`.

mod c;
mod cpp;
mod java;
mod javascript;
mod native;
mod python;
mod rust;

use std::path::Path;

use super::build::{Build, Executable};
use super::limits::Runtime;
use crate::error::{Error, Result};

static LANGUAGES: [Language; 6] =
    [java::JAVA, python::PYTHON, cpp::CPP, c::C, javascript::JAVASCRIPT, rust::RUST];

pub(super) struct Language {
    pub name: &'static str,
    pub extensions: &'static [&'static str],
    pub runtime: Runtime,
    pub build: fn(&Build) -> Result<Executable>,
}

impl Language {
    pub fn of(path: &Path) -> Result<&'static Language> {
        let extension = path.extension().unwrap_or_default();
        let claims_it = |language: &&Language| {
            language.extensions.iter().any(|known| extension.eq_ignore_ascii_case(known))
        };
        LANGUAGES.iter().find(claims_it).ok_or_else(|| {
            let known: Vec<_> =
                LANGUAGES.iter().flat_map(|each| each.extensions).copied().collect();
            Error::Input(format!(
                "{}: unknown language; the file name must end in .{}. Use --cmd for anything else",
                path.display(),
                known.join(", .")
            ))
        })
    }
}
