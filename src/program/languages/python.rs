//! Python. A warm worker forks for each case.

use super::Language;
use crate::error::Result;
use crate::judge::Style;
use crate::program::build::{Build, Executable, Shapes, args, find_tool, style_argument};
use crate::program::limits::Runtime;

pub(super) const PYTHON: Language = Language {
    name: "Python",
    extensions: &["py"],
    runtime: Runtime {
        generous_seconds: |seconds| 3.0 * seconds + 2.0,
        generous_memory_mb: |mb| 2 * mb + 32,
        ..Runtime::NATIVE
    },
    build,
};

const PROSE: &str = r#"#.*|"""(?s:.*?)"""|'''(?s:.*?)'''|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'"#;
const SHAPES: Shapes = Shapes {
    // One parameter; any others have defaults.
    function: r"(?m)^def\s+solution\s*\(\s*\w+[^,()]*(,\s*\w+[^,()=]*=|,?\s*\))|^solution\s*=\s*lambda\s+\w+\s*:",
    reads_input: r"\b(input|stdin|fileinput|argv)\b|\b(open|read)\s*\(",
    signature: "def solution(rows)",
};

fn build(build: &Build) -> Result<Executable> {
    let python = find_tool("python3", "Python 3 (Debian: python3)")?;
    let code = build.source.code(PROSE);
    let style = build.style(&code, &SHAPES);
    let copy = build.write("solution.txt", &build.source.text)?;
    let compiler = build.write("gridfuzz_compile.py", include_str!("../harness/compile.py"))?;
    let harness = build.write("gridfuzz_harness.py", include_str!("../harness/harness.py"))?;
    let compiled = build.folder.join("solution.marshal");

    // It prints the real interpreter: `python3` may be a version manager's slow shell script.
    let source = &build.source;
    let options = args![compiler, style_argument(style), copy, source.path, compiled];
    let interpreter = build.compile(&python, &options, &[], &copy)?;
    build.check_script(&code, &SHAPES)?;
    if style == Style::Stdin && only_defines(&code) {
        return Err(build.nothing_to_run(&SHAPES));
    }
    Ok(Executable {
        args: args![harness, style_argument(style), compiled, source.absolute_path],
        // A fixed hash seed makes a failure that depends on the order of a set repeat.
        env: vec![
            ("PYTHONHASHSEED", "0".into()),
            ("PYTHONUTF8", "1".into()),
            ("PYTHONUNBUFFERED", "".into()),
        ],
        ..Executable::new(interpreter.lines().last().map_or(python, Into::into), style)
    })
}

/// Whether nothing at the top level does any work, as when the function has another name.
fn only_defines(code: &str) -> bool {
    let is_idle = |line: &str| {
        let starts = [" ", "\t", "def ", "import ", "from "];
        line.is_empty() || (starts.iter().any(|it| line.starts_with(it)) && !line.contains(';'))
    };
    code.lines().all(is_idle)
}
