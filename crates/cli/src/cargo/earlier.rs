//! Builds the puzzles of an earlier revision, from a copy under the target folder.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use cargo_metadata::Package;
use gridfuzz_core::exec::cannot;
use gridfuzz_input::error::{Error, Result};
use toml::{Table, Value};

use super::workspace::{self, Workspace};
use super::wrapper::Kind;
use crate::diff::Revision;

pub(super) struct Earlier {
    revision: Revision,
    /// The copy of the workspace's root.
    root: PathBuf,
    /// Another `diff` would replace the copy, and the build.
    _lock: File,
}

impl Earlier {
    pub fn export(workspace: &Workspace, name: &str) -> Result<Earlier> {
        let (root, folder) = (workspace.metadata.workspace_root.as_std_path(), &workspace.folder);
        let revision = Revision::find(name, root)?;
        let (copy, record) = (folder.join("earlier"), folder.join("earlier.commit"));
        let open =
            || fs::create_dir_all(folder).and_then(|()| File::create(folder.join("earlier.lock")));
        let _lock = open()
            .and_then(|file| file.lock().map(|()| file))
            .map_err(cannot("lock the target folder"))?;
        let earlier = Earlier { root: copy.join(&revision.prefix), revision, _lock };
        // An unchanged copy keeps its dates, so that it is not built again.
        if fs::read_to_string(&record).ok().as_deref() != Some(earlier.commit()) {
            let _ = (fs::remove_file(&record), fs::remove_dir_all(&copy));
            earlier.revision.export(&copy)?;
            if !earlier.root.join("Cargo.toml").exists() {
                return Err(Error::Input(format!(
                    "{name} has no {}",
                    earlier.revision.prefix.join("Cargo.toml").display()
                )));
            }
            earlier
                .adapt(&copy, root)
                .and_then(|()| fs::write(record, earlier.commit()))
                .map_err(cannot("copy the revision"))?;
        }
        Ok(earlier)
    }

    pub fn commit(&self) -> &str {
        &self.revision.commit
    }

    /// Makes the copy build where it is. `original` is the workspace's real root.
    fn adapt(&self, copy: &Path, original: &Path) -> std::io::Result<()> {
        let lock = self.root.join("Cargo.lock");
        if !lock.exists() && original.join("Cargo.lock").exists() {
            fs::copy(original.join("Cargo.lock"), lock)?;
        }
        for manifest in self.revision.files_named("Cargo.toml") {
            let (path, folder) = (copy.join(&manifest), manifest.with_file_name(""));
            let Ok(mut table) = fs::read_to_string(&path)?.parse::<Table>() else { continue };
            // Cargo would otherwise take the copy for a part of the workspace that it lies in.
            if copy.join(&folder) == self.root.join("") {
                table.entry("workspace").or_insert_with(|| Table::new().into());
            }
            lead_back(&mut table, &|relative| {
                let real = self.revision.top.join(&folder).join(relative).canonicalize().ok()?;
                let own = copy
                    .join(&folder)
                    .join(relative)
                    .canonicalize()
                    .ok()
                    .zip(copy.canonicalize().ok());
                let is_copied = own.is_some_and(|(own, copy)| {
                    own.starts_with(copy) && own.join("Cargo.toml").exists()
                });
                (!is_copied && real.join("Cargo.toml").exists()).then(|| real.display().to_string())
            });
            fs::write(path, table.to_string())?;
        }
        Ok(())
    }

    pub fn build(&self, workspace: &Workspace, package: &Package) -> Result<PathBuf> {
        let what = format!("{} at {}", package.name, self.revision.name);
        let metadata = workspace::metadata(Some(&self.root.join("Cargo.toml")));
        let metadata =
            metadata.map_err(|error| Error::Input(format!("{what} does not build: {error}")))?;
        let earlier = metadata.packages.iter().find(|earlier| earlier.name == package.name);
        let Some(earlier) = earlier.filter(|earlier| workspace::harness_of(earlier).is_some())
        else {
            return Err(Error::Input(format!(
                "{what} has no puzzles. Commit tests/gridfuzz.rs before the change that it is to check"
            )));
        };
        crate::output::tell("note", format!("building {what}"));
        workspace.build(earlier, Kind::Earlier, &what)
    }
}

/// Gives each `path` of a dependency that is not in the copy, such as one outside the repository or
/// in a submodule, the place that `real` finds for it.
fn lead_back(table: &mut Table, real: &dyn Fn(&str) -> Option<String>) {
    for (key, value) in table {
        match value {
            Value::String(path) if key == "path" => *path = real(path).unwrap_or(path.clone()),
            Value::Table(inner) => lead_back(inner, real),
            _ => {}
        }
    }
}
