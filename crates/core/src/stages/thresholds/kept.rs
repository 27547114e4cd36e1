//! The thresholds in a corpus. Each is an empty file that is named after it, so corpora merge by copying.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use gridfuzz_input::files::write_new;

use crate::run::Run;

/// No more thresholds than this are read from the corpus.
const MOST_KEPT: usize = 512;
const EXTENSION: &str = "threshold";

fn folder(store: &Path, run: &Run) -> PathBuf {
    store.join(&run.evaluator.puzzle.name).join("corpus")
}

/// The thresholds that earlier runs have kept.
pub(in crate::stages) fn load(run: &Run) -> Vec<usize> {
    let stores = run.settings.store.iter().chain(&run.settings.more_thresholds);
    let listings = stores.flat_map(|store| std::fs::read_dir(folder(store, run)));
    let paths = listings.flatten().flatten().map(|it| it.path());
    let paths = paths.filter(|path| path.extension().is_some_and(|it| it == EXTENSION));
    let numbers: BTreeSet<usize> =
        paths.filter_map(|path| path.file_stem()?.to_str()?.parse().ok()).collect();
    numbers.into_iter().filter(|&number| number > 1).take(MOST_KEPT).collect()
}

pub(super) fn save(found: &BTreeSet<usize>, run: &mut Run) {
    let Some(store) = run.settings.store.as_ref().filter(|_| !found.is_empty()) else { return };
    let folder = folder(store, run);
    let room = MOST_KEPT.saturating_sub(load(run).len());
    let mut files =
        found.iter().take(room).map(|number| folder.join(format!("{number}.{EXTENSION}")));
    let written = std::fs::create_dir_all(&folder)
        .and_then(|()| files.try_for_each(|path| write_new(&path, "").map(drop)));
    run.notes.warnings.extend(
        written
            .err()
            .map(|cause| format!("cannot keep the thresholds in {}: {cause}", folder.display())),
    );
}
