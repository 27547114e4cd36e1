//! C.

use super::Language;
use super::native::{READS_INPUT, Toolchain};
use crate::error::Result;
use crate::judge::Style;
use crate::program::build::{Build, Executable, Shapes, args, find_tool};
use crate::program::limits::Runtime;
use crate::program::source::{C_LIKE_PROSE, has};

pub(super) const C: Language =
    Language { name: "C", extensions: &["c"], runtime: Runtime::NATIVE, build };

const SHAPES: Shapes = Shapes {
    function: r"\bsolution\s*\(\s*(const\s+)?char\b[\w\s]*\*[\w\s]*(\*[\w\s]*|\[\s*\]\s*),[\w\s]+\)",
    reads_input: READS_INPUT,
    signature: "int solution(const char* rows[], size_t rows_len)",
};
const RETURNS_AN_ARRAY: &str =
    r"\b(int|long|short|unsigned|bool|\w+_t|char\s*\*)\s*\*\s*solution\s*\(";

fn build(build: &Build) -> Result<Executable> {
    let code = build.source.code(C_LIKE_PROSE);
    let mut style = build.style(&code, &SHAPES);
    if style == Style::Function && has(&code, RETURNS_AN_ARRAY) {
        if !has(&code, READS_INPUT) {
            return Err(build.bad_source(
                "`solution` returns a pointer with no length, so there is no telling where its \
                 answer ends. Keep the length in a global, and add a `main` that reads the grid \
                 from standard input, calls `solution` and prints the numbers",
            ));
        }
        style = Style::Stdin;
    }
    let toolchain = Toolchain {
        compiler: find_tool("gcc", "a C compiler (Debian: gcc)")?,
        extension: "c",
        function_harness: include_str!("../harness/function.c"),
        dialects: vec![args!["-std=gnu11"]],
    };
    toolchain.build(build, style, &SHAPES)
}
