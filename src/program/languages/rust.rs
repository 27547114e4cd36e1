//! Rust.

use std::ffi::OsString;

use super::{Language, native};
use crate::error::{Error, Result};
use crate::judge::Style;
use crate::program::build::{Build, Executable, Shapes, args, find_tool};
use crate::program::limits::Runtime;
use crate::program::source::{C_LIKE_PROSE, rewrite, top_level};

pub(super) const RUST: Language =
    Language { name: "Rust", extensions: &["rs"], runtime: Runtime::NATIVE, build };

const SHAPES: Shapes = Shapes {
    function: r"\bfn\s+solution\s*(<[^>]*>)?\s*\(\s*(mut\s+)?\w+\s*:\s*(&\s*('\w+\s*)?)?(Vec\s*<|\[)\s*(String|&\s*('\w+\s+)?str)\s*[>\]]\s*,?\s*\)",
    reads_input: r"\b(stdin|from_raw_fd|args|args_os)\s*\(",
    signature: "fn solution(rows: Vec<String>)",
};
const NEW_MAIN: &str = "\nmod gridfuzz_harness;\nfn main() { gridfuzz_harness::run(solution) }\n";

fn build(build: &Build) -> Result<Executable> {
    let rustc = find_tool("rustc", "Rust (rustup, or Debian: rustc)")?;
    let linker = find_tool("cc", "a C compiler, which rustc links with (Debian: gcc)")?;
    let code = build.source.code(C_LIKE_PROSE);
    let style = build.style(&code, &SHAPES);
    let mut text = build.source.text.clone();
    if style == Style::Function {
        build.write("gridfuzz_harness.rs", include_str!("../harness/function.rs"))?;
        text = rewrite(&text, &top_level(&code), r"\bfn +main\b", |_| "fn leftover_main".into())
            + NEW_MAIN;
    }
    let copy = build.write("solution.rs", &text)?;
    let binary = build.folder.join("solution");

    let mut link_server = OsString::from("-Clink-arg=");
    link_server.push(native::fork_server(build, &linker)?);
    let rename = build.rename_option("--remap-path-prefix", &copy);
    // The server comes after the standard library on the linker's line, and needs libc again.
    let options =
        args!["-O", "--cap-lints=allow", link_server, "-Clink-arg=-lc", rename, copy, "-o", binary];
    let editions = [args!["--edition=2021"], args!["--edition=2024"]];
    match build.compile(&rustc, &options, &editions, &copy) {
        Ok(_) => Ok(Executable::new(binary, style)),
        Err(Error::Input(words)) if words.contains("`main` function not found") => {
            Err(build.nothing_to_run(&SHAPES))
        }
        Err(error) => Err(error),
    }
}
