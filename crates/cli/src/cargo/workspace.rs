//! The user's workspace: which of its packages have puzzles, and how those are built.

use std::ffi::OsString;
use std::io::BufReader;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use cargo_metadata::{Dependency, Message, Metadata, MetadataCommand, Package};
use gridfuzz_core::exec::cannot;
use gridfuzz_input::error::{Error, Result};

use super::wrapper::Kind;
use crate::campaign_args::{flag, path_word};

/// The name of the test that holds the puzzles.
pub(super) const HARNESS: &str = "gridfuzz";

#[derive(clap::Args)]
#[command(next_help_heading = "Package")]
pub(crate) struct PackageArgs {
    /// The package whose puzzles are meant [default: this folder's, or all that have puzzles]
    #[arg(short, long, value_name = "NAME", global = true)]
    package: Option<String>,
    /// The manifest of the package or the workspace
    #[arg(long, value_name = "PATH", global = true)]
    manifest_path: Option<PathBuf>,
    /// Features of the package to switch on
    #[arg(short = 'F', long, value_name = "FEATURES", global = true)]
    pub features: Vec<String>,
    /// The profile to build with
    #[arg(long, value_name = "NAME", global = true, default_value = "release")]
    profile: String,
}

impl PackageArgs {
    /// The flags that name the same build again.
    pub fn to_repeat(&self) -> Vec<String> {
        let features = Some(self.features.join(",")).filter(|features| !features.is_empty());
        [
            flag("--package", self.package.as_ref()),
            flag("--manifest-path", self.manifest_path.as_deref().map(path_word)),
            flag("--features", features),
            flag("--profile", Some(&self.profile).filter(|it| *it != "release")),
        ]
        .concat()
    }
}

pub(super) struct Workspace<'a> {
    args: &'a PackageArgs,
    pub metadata: Metadata,
    /// Where all that gridfuzz builds goes, apart from the user's own builds.
    pub folder: PathBuf,
}

pub(super) fn cargo() -> Command {
    Command::new(std::env::var_os("CARGO").unwrap_or_else(|| OsString::from("cargo")))
}

pub(super) fn folder_of(package: &Package) -> &Path {
    package.manifest_path.parent().unwrap_or(&package.manifest_path).as_std_path()
}

/// The file that holds the package's puzzles.
pub(super) fn harness_of(package: &Package) -> Option<&Path> {
    package
        .targets
        .iter()
        .find(|target| target.is_test() && target.name == HARNESS)
        .map(|it| it.src_path.as_std_path())
}

pub(super) fn gridfuzz_in(package: &Package) -> Option<&Dependency> {
    package.dependencies.iter().find(|dependency| dependency.name == "gridfuzz")
}

pub(super) fn metadata(manifest: Option<&Path>) -> Result<Metadata> {
    let mut command = MetadataCommand::new();
    manifest.into_iter().for_each(|path| _ = command.manifest_path(path));
    command.no_deps().exec().map_err(|error| match error {
        cargo_metadata::Error::CargoMetadata { stderr } => {
            Error::Input(stderr.trim().trim_start_matches("error: ").into())
        }
        other => Error::Workbench(other.to_string()),
    })
}

impl<'a> Workspace<'a> {
    pub fn open(args: &'a PackageArgs) -> Result<Workspace<'a>> {
        let metadata = metadata(args.manifest_path.as_deref())?;
        Ok(Workspace { args, folder: metadata.target_directory.join("gridfuzz").into(), metadata })
    }

    /// The package that was named, or else the one around the manifest or the present folder.
    pub fn chosen(&self) -> Result<Option<&Package>> {
        let packages = self.metadata.packages.iter();
        if let Some(name) = &self.args.package {
            let unknown = || Error::Input(format!("the workspace has no package {name:?}"));
            return { packages }
                .find(|package| *package.name == *name)
                .ok_or_else(unknown)
                .map(Some);
        }
        let here = self
            .args
            .manifest_path
            .as_deref()
            .unwrap_or(".".as_ref())
            .canonicalize()
            .unwrap_or_default();
        let is_around = |package: &&Package| {
            folder_of(package).canonicalize().is_ok_and(|it| here.starts_with(it))
        };
        Ok(packages.filter(is_around).max_by_key(|package| package.manifest_path.as_str().len()))
    }

    /// The chosen package if it has puzzles. At the root of a workspace, every one that has.
    pub fn with_puzzles(&self) -> Result<Vec<&Package>> {
        let is_root = |package: &Package| {
            self.args.package.is_none() && folder_of(package) == self.metadata.workspace_root
        };
        let chosen = self.chosen()?.filter(|package| !is_root(package));
        let mut packages =
            chosen.map_or_else(|| self.metadata.packages.iter().collect(), |it| vec![it]);
        packages.retain(|package| harness_of(package).is_some());
        let place = chosen.map_or(self.metadata.workspace_root.as_std_path(), folder_of).display();
        match packages.is_empty() {
            true => Err(Error::Input(format!(
                "there are no puzzles in {place}. They go in tests/{HARNESS}.rs, which `cargo gridfuzz init` writes"
            ))),
            false => Ok(packages),
        }
    }

    /// Builds the package's puzzles as a program that has the commands. `what` is the package in a message.
    pub fn build(&self, package: &Package, kind: Kind, what: &str) -> Result<PathBuf> {
        let own = (*package.name == "gridfuzz").then_some("gridfuzz");
        let Some(gridfuzz) =
            gridfuzz_in(package).map(|it| it.rename.as_deref().unwrap_or(&it.name)).or(own)
        else {
            return Err(Error::Input(format!(
                "{what} does not depend on gridfuzz; `cargo gridfuzz init` adds that"
            )));
        };
        let source = harness_of(package)
            .and_then(|path| std::fs::read_to_string(path).ok())
            .unwrap_or_default();
        if !source.contains("puzzles!") {
            return Err(Error::Input(format!(
                "{what} has no puzzles: tests/{HARNESS}.rs must name them in `gridfuzz::puzzles!`"
            )));
        }
        let (profile, mut command) = (&self.args.profile, cargo());
        command.args([
            "build",
            "--test",
            HARNESS,
            "--profile",
            profile,
            "--message-format=json-render-diagnostics",
        ]);
        command
            .arg("--manifest-path")
            .arg(&package.manifest_path)
            .arg("--target-dir")
            .arg(&self.folder);
        command.args(["--features", &format!("{gridfuzz}/cli,{}", self.args.features.join(","))]);
        // These two only wait for other processes, and take long to optimize. Stripping would remove the coverage map.
        for setting in [
            "package.gridfuzz-cli.opt-level=0",
            "package.gridfuzz-programs.opt-level=0",
            "strip=false",
        ] {
            command.args(["--config", &format!("profile.{profile}.{setting}")]);
        }
        if kind == Kind::Checked {
            // Link-time optimization takes long, and the compiler then writes no code to read constants from.
            command.args(["--config", &format!("profile.{profile}.lto=false")]);
        }
        command.env(
            "RUSTC_WORKSPACE_WRAPPER",
            kind.install(&self.folder).map_err(cannot("set up the build"))?,
        );
        let mut cargo = without_profiles(&mut command)
            .stdout(Stdio::piped())
            .spawn()
            .map_err(cannot("run cargo"))?;
        let messages = cargo
            .stdout
            .take()
            .into_iter()
            .flat_map(|out| Message::parse_stream(BufReader::new(out)));
        let program = messages.flatten().filter_map(|message| match message {
            Message::CompilerArtifact(artifact) if artifact.target.is_test() => artifact.executable,
            _ => None,
        });
        let (program, status) = (program.last(), cargo.wait().map_err(cannot("run cargo"))?);
        let failed = || Error::Input(format!("{what} does not build; the errors are above"));
        program.filter(|_| status.success()).map(PathBuf::from).ok_or_else(failed)
    }
}

/// Instrumented code would otherwise leave a `.profraw` file in the user's folder.
pub(super) fn without_profiles(command: &mut Command) -> &mut Command {
    command.env("LLVM_PROFILE_FILE", "/dev/null")
}
