//! C++.

use super::Language;
use super::native::{READS_INPUT, Toolchain};
use crate::error::Result;
use crate::program::build::{Build, Executable, Shapes, args, find_tool};
use crate::program::limits::Runtime;
use crate::program::source::C_LIKE_PROSE;

pub(super) const CPP: Language =
    Language { name: "C++", extensions: &["cpp", "cc", "cxx"], runtime: Runtime::NATIVE, build };

const SHAPES: Shapes = Shapes {
    // The second form is a type alias, such as `vs`.
    function: r"\bsolution\s*\(\s*(const\s+)?((std::)?vector\s*<\s*(std::)?string\s*>(\s*const\b)?[\s&]*\w*|(?i:vs|vstr|grid|board|rows)[\s&]+\w+)\s*\)",
    reads_input: READS_INPUT,
    signature: "solution(vector<string> rows)",
};

fn build(build: &Build) -> Result<Executable> {
    let toolchain = Toolchain {
        compiler: find_tool("g++", "a C++ compiler (Debian: g++)")?,
        extension: "cpp",
        function_harness: include_str!("../harness/function.cpp"),
        dialects: vec![args!["-std=gnu++17"], args!["-std=gnu++20"]],
    };
    toolchain.build(build, build.style(&build.source.code(C_LIKE_PROSE), &SHAPES), &SHAPES)
}
