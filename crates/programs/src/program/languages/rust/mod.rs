//! Rust.

mod crates;

use std::ffi::OsString;
use std::fmt::Write;
use std::path::{Path, PathBuf};

use crates::Crates;
use gridfuzz_core::judge::Style;
use gridfuzz_input::error::{Error, Result};
use gridfuzz_input::{Call, Element};

use super::native::signature::{self, Misfit, Signature};
use super::native::sites::{self, Marks};
use super::native::{self, NATIVE};
use crate::program::Instrument;
use crate::program::build::{Build, Executable, Shapes, args, find_tool};
use crate::program::language::{Language, LastWords};
use crate::program::source::{C_LIKE_PROSE, has, pattern, rewrite, top_level};

pub(super) const RUST: Language = Language {
    name: "Rust",
    extensions: &["rs"],
    dialects: &["rust2018", "rust2021", "rust2024"],
    toolchain: |build| build.version(&compiler()?, args!["--version"]),
    build,
    last_words: LastWords {
        crashes: &[
            r"(?m)^thread .* (panicked at) (?:.*/)?(.+)\n(?P<message>.+)",
            r"(?m)^fatal runtime error: (stack overflow)",
            r"(?m)^(memory allocation of \d+ bytes failed)",
        ],
        out_of_memory: &["memory allocation of"],
        ..LastWords::NONE
    },
    ..NATIVE
};

const SHAPES: Shapes = Shapes {
    function: r"\bfn\s+solution\s*(<[^>]*>)?\s*\(\s*(mut\s+)?\w+\s*:\s*(&\s*('\w+\s*)?)?(Vec\s*<|\[)\s*(String|&\s*('\w+\s+)?str|Vec\s*<\s*char\s*>)\s*[>\]]\s*,?\s*\)",
    reads_input: r"\b(stdin|from_raw_fd|args|args_os)\s*\(|\b(proconio|text_io|argio)\b",
    signature: "fn solution(rows: Vec<String>)",
};
const EDITIONS: [&str; 3] = ["rust2021", "rust2024", "rust2018"];
/// The minor version of the Rust that AtCoder runs. What an older rustc calls unstable may be sound.
const JUDGES_RUST: u32 = 89;

fn compiler() -> Result<PathBuf> {
    find_tool("rustc", "Rust (rustup, or Debian: rustc)")
}

fn build(build: &Build) -> Result<Executable> {
    let rustc = compiler()?;
    let code = build.source.code(C_LIKE_PROSE);
    let mut executable =
        Executable::new(build.folder.join("solution"), build.style(&code, &SHAPES));
    let (mut text, mut declared) = (build.source.with_readable_comments(C_LIKE_PROSE), Vec::new());
    if let (Style::Function, Some(call)) = (executable.style, build.call) {
        build.write("source/gridfuzz_harness.rs", include_str!("function.rs"))?;
        let (function, signature) = find_function(build, call, &code)?;
        text = rewrite(&text, &top_level(&code), r"\bfn +main\b", |_| "fn leftover_main".into());
        text += &caller(call, &code, &function, &signature);
        (executable.function, declared) = (function, signature.parameters);
    }
    let copy = build.write(&native::copy_name(build), &reaching_upwards(&text, build))?;
    if has(&code, r"\bmod\s+\w+\s*;|\binclude\w*!") {
        native::link_neighbours(build, &copy);
    }

    let options = options(build, &copy, &executable.program)?;
    let edition = match first_edition_that_compiles(build, &rustc, &options, &code)? {
        Ok(edition) => edition,
        Err(words) => return Err(refusal(build, &words, &copy, &declared)),
    };
    native::dependencies::note_modules(build)?;
    if build.variant.instrument == Some(Instrument::Counts) {
        executable.lines = sites::lines(build, &executable.program, &copy, Marks::Table)?;
    }
    Ok(Executable { forks: true, dialect: Some(edition.into()), ..executable })
}

/// If none does, the inner result holds rustc's words about the first.
fn first_edition_that_compiles(
    build: &Build,
    rustc: &Path,
    options: &[OsString],
    code: &str,
) -> Result<Result<&'static str, String>> {
    let defines = build.variant.terms.defines.iter().map(|&name| (name, "1".into()));
    let with_defines = build.with_env(defines.collect());
    let (mut crates, mut linked, mut first_words) = (Crates::of(build), Vec::new(), None);
    for edition in build.variant.dialect.map_or(EDITIONS.to_vec(), |asked| vec![asked]) {
        let flag = args![edition.replace("rust", "--edition=")];
        let words = loop {
            match with_defines.invoke(rustc, [&flag, options, &linked].concat())? {
                Ok(_) => return Ok(Ok(edition)),
                Err(words) if crates.add_missing(&words, code) => {
                    linked = crates.options(build, rustc)?;
                }
                Err(words) => break words,
            }
        };
        if words.contains("gridfuzz: misfit") {
            return Ok(Err(words));
        }
        first_words.get_or_insert(words);
    }
    let words = first_words.unwrap_or_default();
    Ok(Err(crates.refusal(build, &words).map_or(words.clone(), |why| format!("{why}\n{words}"))))
}

fn options(build: &Build, copy: &Path, binary: &Path) -> Result<Vec<OsString>> {
    let linker = find_tool("cc", "a C compiler, which rustc links with (Debian: gcc)")?;
    let counts = build.variant.instrument == Some(Instrument::Counts);
    let macros: &[_] = if counts { &["RUST", "COUNTS"] } else { &["RUST"] };
    let mut link_server = OsString::from("-Clink-arg=");
    link_server.push(native::server(build, &linker, macros)?);
    // The server comes after the standard library on the linker's line, and needs libc again.
    let mut options =
        args!["--crate-name=solution", "--cap-lints=allow", link_server, "-Clink-arg=-lc"];
    if cfg!(target_os = "linux") {
        options.push("-Clink-arg=-Wl,--wrap=pthread_getattr_np".into());
    }
    options.extend(match build.variant.instrument {
        None => args!["-O"],
        Some(Instrument::Sanitizers) => args!["-Copt-level=1", "-Cdebug-assertions=on"],
        Some(Instrument::Counts) => args![
            "-Copt-level=1",
            "-Cdebuginfo=1",
            "-Ccodegen-units=1",
            "-Cpasses=sancov-module",
            "-Cllvm-args=-sanitizer-coverage-level=3",
            "-Cllvm-args=-sanitizer-coverage-prune-blocks=0",
            "-Cllvm-args=-sanitizer-coverage-trace-pc-guard",
            "-Cllvm-args=-sanitizer-coverage-pc-table",
        ],
    });
    options.extend(build.variant.terms.compiler_flags.iter().map(OsString::from));
    if build.variant.judge.is_none() {
        options.push("--cfg=ONLINE_JUDGE".into());
    }
    options.extend(args!["--emit=link,dep-info=rule", copy, "-o", binary]);
    Ok(options)
}

/// The function's path and head. LeetCode names a method `minPath` as `min_path` in Rust.
fn find_function(build: &Build, call: &Call, code: &str) -> Result<(String, Signature)> {
    let snake_case = pattern("([a-z0-9])([A-Z])").replace_all(&call.function, "${1}_$2");
    let names = [&call.function, &snake_case.to_lowercase()].map(|name| regex::escape(name));
    let mut candidates = Signature::all(code, &names.join("|"), r"(?:->[^{}]*|where\b[^{}]*)?");
    candidates.retain(|each| each.before.ends_with("fn"));
    for each in &mut candidates {
        if each.parameters.first().is_some_and(|first| first.ends_with("self")) {
            each.before = each.parameters.remove(0);
        }
    }
    let signature = signature::of_fitting_arity(build, candidates, |it| it.parameters.len())?
        .ok_or_else(|| build.nothing_to_run(&SHAPES))?;
    let class = call.class.as_deref().unwrap_or("Solution");
    let is_free = has(&top_level(code), &format!(r"\bfn\s+{}\b", signature.name));
    let path =
        if is_free { signature.name.clone() } else { format!("{class}::{}", signature.name) };
    Ok((path, signature))
}

fn caller(call: &Call, code: &str, function: &str, signature: &Signature) -> String {
    let mut text = String::from("\nmod gridfuzz_harness;\n");
    let class = function.split_once("::").map(|(class, _)| class);
    if let Some(class) = class.filter(|it| !has(code, &format!(r"\b(struct|enum)\s+{it}\b"))) {
        let _ = writeln!(text, "pub struct {class};");
    }
    text += "fn main() {\n    let mut gridfuzz_tokens = gridfuzz_harness::Tokens::read();\n";
    let mut passed = Vec::new();
    for (place, argument) in call.parameters.iter().enumerate() {
        let (is_text, range) =
            (argument.element == Element::Character, signature::bounds(argument));
        let _ = writeln!(
            text,
            "    struct Given{place};
    impl gridfuzz_harness::Given for Given{place} {{
        const DEPTH: usize = {};
        const IS_TEXT: bool = {is_text};
        const RANGE: (i128, i128) = {range:?};
        const WIDTH: usize = {};
    }}
    let gridfuzz_{place} = gridfuzz_tokens.argument::<_, Given{place}>();",
            argument.depth,
            signature::width(argument)
        );
        passed.push(format!("gridfuzz_{place}"));
    }
    // A function that returns nothing works in place, on its first argument.
    let first = signature.parameters.first().and_then(|first| first.split_once(':'));
    let in_place =
        first.filter(|(_, kind)| kind.contains("&mut") && !signature.after.contains("->"));
    if let Some((_, kind)) = in_place {
        let _ = writeln!(text, "    let gridfuzz_0: {kind} = gridfuzz_0;");
    }
    if let (Some(class), Some(borrow)) = (class, signature.before.strip_suffix("self")) {
        passed.insert(0, format!("{}{class} {{}}", if borrow.contains('&') { borrow } else { "" }));
    }
    let printed = if in_place.is_some() { "*gridfuzz_0" } else { "gridfuzz_answer" };
    format!(
        "{text}    drop(gridfuzz_tokens);
    let gridfuzz_answer = {function}({});
    gridfuzz_harness::answer(&{printed});
}}
",
        passed.join(", ")
    )
}

fn refusal(build: &Build, words: &str, copy: &Path, declared: &[String]) -> Error {
    let misfit =
        pattern(r"(?s)(?:gridfuzz: misfit (\w+)|: Argument` is not satisfied).*?Given(\d+)");
    let misfit = misfit.captures(words).and_then(|found| {
        let place: usize = found[2].parse().ok()?;
        let is_range = found.get(1).is_some_and(|kind| kind.as_str() == "range");
        let kind = if is_range { Misfit::Range } else { Misfit::Type };
        Some(kind.error(build, build.call?.parameters.get(place)?, declared.get(place)?))
    });
    let unprintable = pattern(r"`(.+): Answer` is not satisfied").captures(words);
    match (misfit, unprintable) {
        (Some(misfit), _) => misfit,
        (_, Some(found)) => {
            build.misfit(&format!("it returns `{}`, which cannot be printed", &found[1]))
        }
        _ if words.contains("`main` function not found") => build.nothing_to_run(&SHAPES),
        _ if has(words, r"argument for `--edition`|edition \d+ is unstable")
            || words.contains("[E0658]") && build.version_part(1) < JUDGES_RUST =>
        {
            build.too_old(words, copy)
        }
        _ => build.does_not_compile(words, copy),
    }
}

/// The copy finds the source's neighbours through links, but no link can stand for `..`. Paths that
/// start with it are therefore made absolute.
fn reaching_upwards(text: &str, build: &Build) -> String {
    let folder = format!("{:?}", build.source.folder().to_string_lossy());
    let folder = &folder[1..folder.len() - 1];
    rewrite(text, text, r#"(#\[path\s*=|\binclude\w*!\s*\()\s*"\.\./"#, |found| {
        found.replace("../", &format!("{folder}/../"))
    })
}
