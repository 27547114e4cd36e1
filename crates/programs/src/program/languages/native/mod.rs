//! What the compiled languages share: a server, linked in, that makes any binary a worker.

pub(super) mod dependencies;
pub(super) mod gcc;
mod lacks;
pub(super) mod signature;
pub(super) mod sites;
#[cfg(all(test, target_os = "linux"))]
mod tests;

use std::path::{Path, PathBuf};

use gridfuzz_core::exec::Limits;
use gridfuzz_core::judge::Style;
use gridfuzz_input::error::Result;

use crate::process::Launch;
use crate::program::Instrument;
use crate::program::build::{Build, args};
use crate::program::language::{Language, Variant};

/// The defaults for a language that is linked with the server.
pub(super) const NATIVE: Language = Language {
    instruments: &[Instrument::Counts, Instrument::Sanitizers],
    launch,
    default_stack_mb: Some(8),
    ..Language::PLAIN
};

const SERVER: [(&str, &str); 5] = [
    ("server.c", include_str!("server.c")),
    ("batch.h", include_str!("batch.h")),
    ("counting.h", include_str!("counting.h")),
    ("rerun.h", include_str!("rerun.h")),
    ("stack_guard.h", include_str!("stack_guard.h")),
];

fn launch(launch: &mut Launch, _: &Limits, _: &Variant) {
    // Otherwise each case would look up every library function again.
    launch.worker_env.push(("LD_BIND_NOW", "1".into()));
    if launch.style == Style::Function {
        launch.worker_env.push(("GRIDFUZZ_FUNCTION", "1".into()));
    }
}

/// The server as an object file, with the given `GRIDFUZZ_` macros defined.
pub(super) fn server(build: &Build, compiler: &Path, macros: &[&str]) -> Result<PathBuf> {
    let folder = build.tool_folder("server", (SERVER, compiler, macros), |build| {
        for (name, text) in SERVER {
            build.write(name, text)?;
        }
        let mut options = args!["-x", "c", "-O2", "-fPIC", "-fno-stack-clash-protection"];
        options.extend(macros.iter().map(|name| format!("-DGRIDFUZZ_{name}").into()));
        options.extend(args!["-c", "server.c", "-o", "server.o"]);
        build.prepare(compiler, options).map(drop)
    })?;
    Ok(folder.join("server.o"))
}

/// Where the copy of the source goes. It keeps its name, which reports of a crash show.
pub(super) fn copy_name(build: &Build) -> String {
    let name = build.source.path.file_name().unwrap_or_default().to_string_lossy();
    format!("source/{}", name.replace(|c: char| c.is_control() || "=\"\\".contains(c), "_"))
}

/// Puts the source's neighbours beside its copy, where `#include`, `mod` and `include!` look for them.
pub(super) fn link_neighbours(build: &Build, copy: &Path) {
    #[cfg(unix)]
    for entry in std::fs::read_dir(build.source.folder()).into_iter().flatten().flatten() {
        // This fails for the copy's own name, as it should.
        let _ = std::os::unix::fs::symlink(entry.path(), copy.with_file_name(entry.file_name()));
    }
}
