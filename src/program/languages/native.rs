//! What the compiled languages share: a fork server, linked in, that makes any binary a worker.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use crate::error::{Error, Result};
use crate::judge::Style;
use crate::program::build::{Build, Executable, Shapes, args};
use crate::program::source::has;

pub(super) const READS_INPUT: &str = r"\b(cin|stdin|scanf|scanf_s|getchar|getchar_unlocked|gets|read|mmap|register(TestlibCmd|Validation))\b|\bargv\s*\[\s*\d";

/// A compiler of the GCC family, and how a language uses it.
pub(super) struct Toolchain {
    pub compiler: PathBuf,
    pub extension: &'static str,
    /// Includes the file named by the macro `GRIDFUZZ_SOLUTION`, and calls its function.
    pub function_harness: &'static str,
    pub dialects: Vec<Vec<OsString>>,
}

impl Toolchain {
    pub fn build(&self, build: &Build, style: Style, shapes: &Shapes) -> Result<Executable> {
        let name = format!("gridfuzz_solution.{}", self.extension);
        let copy = build.write(&name, &build.source.text)?;
        let root = match style {
            Style::Function => {
                build.write(&format!("harness.{}", self.extension), self.function_harness)?
            }
            Style::Stdin => copy.clone(),
        };
        let binary = build.folder.join("solution");
        let guard =
            object(build, &self.compiler, "stack_guard", include_str!("../harness/stack_guard.c"))?;
        let server = fork_server(build, &self.compiler)?;
        let mut options = args!["-O2", "-w", "-DONLINE_JUDGE", "-DBOJ", "-pthread", "-o", binary];
        options.extend(args![
            format!("-DGRIDFUZZ_SOLUTION=\"{name}\""),
            root,
            guard,
            server,
            "-lm"
        ]);
        options.push(build.rename_option("-fmacro-prefix-map", &copy).into());
        // After the system's folders, so that a stray file cannot hide a standard header.
        options.extend(args!["-idirafter", build.source.folder()]);
        match build.compile(&self.compiler, &options, &self.dialects, &copy) {
            Ok(_) => Ok(Executable::new(binary, style)),
            Err(Error::Input(words)) if words.contains("undefined reference to `main'") => {
                Err(build.nothing_to_run(shapes))
            }
            // An unclosed brace swallows the harness. Alone, the source is blamed at its own line.
            Err(Error::Input(words)) if has(&words, r"harness\.\w+:\d+:\d+: error") => {
                let alone = args!["-w", "-fsyntax-only", "-idirafter", build.source.folder(), copy];
                build.compile(&self.compiler, &alone, &self.dialects, &copy)?;
                Err(Error::Input(words))
            }
            Err(error) => Err(error),
        }
    }
}

pub(super) fn fork_server(build: &Build, compiler: &Path) -> Result<PathBuf> {
    object(build, compiler, "fork_server", include_str!("../harness/fork_server.c"))
}

fn object(build: &Build, compiler: &Path, name: &str, text: &str) -> Result<PathBuf> {
    let source = build.write(&format!("{name}.c"), text)?;
    let object = source.with_extension("o");
    build.prepare(compiler, args!["-x", "c", "-O1", "-fPIC", "-c", source, "-o", object])?;
    Ok(object)
}
