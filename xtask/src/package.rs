//! Checks the crates as they would be published, and as users would get them.

mod install;
mod outside;

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use xshell::{Shell, TempDir, cmd};

use crate::workspace::{self, Package};

/// The registry's limit on a packaged crate.
const MAX_BYTES: u64 = 10 << 20;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Also install the binary as the README says, from the packages and from git, and run each
    #[arg(long)]
    install: bool,
}

pub(crate) fn run(shell: &Shell, args: Args) -> Result<()> {
    let unpacked = Unpacked::new(shell)?;
    // The binary depends on every other package.
    let (cli, settings) = (unpacked.project(shell, "willfit-cli")?, &unpacked.settings);
    let check = cmd!(shell, "cargo check --quiet --manifest-path {cli}/Cargo.toml {settings...}");
    check.quiet().run()?;
    outside::run(shell, &unpacked)?;
    if args.install {
        install::run(shell, &cli, settings)?;
    }
    Ok(())
}

/// The packages, outside the workspace, where a file that one leaves out cannot be found.
struct Unpacked {
    folder: TempDir,
    packages: Vec<Package>,
    /// The flags with which cargo takes them for the registry's.
    settings: Vec<String>,
}

impl Unpacked {
    fn new(shell: &Shell) -> Result<Self> {
        let packages = workspace::published(shell)?;
        let names = packages.iter().flat_map(|package| ["--package", &package.name]);
        cmd!(shell, "cargo package --quiet --allow-dirty --no-verify {names...}").run()?;

        // With the workspace's folder and profiles, what it has built is used again.
        let mut settings = vec![
            format!("build.target-dir={:?}", crate::root().join("target")),
            "profile.dev.debug=false".to_owned(),
            "profile.release.strip=true".to_owned(),
        ];
        let folder = shell.create_temp_dir()?;
        for package in &packages {
            let path = unpack(shell, package, folder.path())?;
            settings.push(format!("patch.crates-io.{}.path={path:?}", package.name));
        }
        let settings = settings.iter().map(|it| format!("--config={it}")).collect();
        Ok(Self { folder, packages, settings })
    }

    /// The folder `name` among the packages, with the workspace's lock file. A package's own
    /// would pin the checksums of those that are patched.
    fn project(&self, shell: &Shell, name: &str) -> Result<PathBuf> {
        let folder = shell.create_dir(self.folder.path().join(name))?;
        shell.copy_file("Cargo.lock", &folder)?;
        Ok(folder)
    }
}

/// Checks a package's archive, and unpacks it into a folder of the package's name.
fn unpack(shell: &Shell, package: &Package, into: &Path) -> Result<PathBuf> {
    let Package { name, version, .. } = package;
    let archive = crate::root().join(format!("target/package/{name}-{version}.crate"));
    ensure!(archive.metadata()?.len() <= MAX_BYTES, "{name} is too large to publish");
    ensure!(package.description.is_some() && package.readme.is_some(), "{name} is not described");
    let folder = shell.create_dir(into.join(name))?;
    // Archives give every file one old date, by which cargo would take a stale build for fresh.
    cmd!(shell, "tar -xmzf {archive} -C {folder} --strip-components=1").quiet().run()?;
    let has = |file: &str| folder.join(file).is_file();
    let is_licensed = has("LICENSE") || has("LICENSE-MIT") && has("LICENSE-APACHE");
    ensure!(has("README.md") && is_licensed, "{name} lacks its README or its licence");
    Ok(folder)
}
