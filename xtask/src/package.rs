//! Checks the crates as they would be published, and as users would install them.

use std::path::Path;

use anyhow::{Result, ensure};
use xshell::{Shell, cmd};

use crate::workspace::{self, Package};

/// The registry's limit on a packaged crate.
const MAX_BYTES: u64 = 10 << 20;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Also install the binary from the packages and from git, and run the README's example
    #[arg(long)]
    install: bool,
}

pub(crate) fn run(shell: &Shell, args: Args) -> Result<()> {
    let packages = workspace::published(shell)?;
    let names = packages.iter().flat_map(|package| ["--package", &package.name]);
    cmd!(shell, "cargo package --quiet --allow-dirty --no-verify {names...}").run()?;

    // Outside the workspace, where a file that a package leaves out cannot be found.
    let unpacked = shell.create_temp_dir()?;
    // With the workspace's profiles, what it has built of the dependencies is used again.
    let profiles =
        ["dev.debug=false", "release.strip=true"].map(|it| format!("--config=profile.{it}"));
    let (unpacked, mut settings) = (unpacked.path(), profiles.to_vec());
    for package in &packages {
        let folder = unpack(shell, package, unpacked)?;
        settings.push(format!("--config=patch.crates-io.{}.path={folder:?}", package.name));
    }
    let cli = unpacked.join("willfit-cli");
    let target = crate::root().join("target");
    // Its lock file pins the checksums of the packages that are patched.
    shell.copy_file("Cargo.lock", &cli)?;
    if !args.install {
        // The binary depends on every other package.
        let (manifest, settings) = (cli.join("Cargo.toml"), &settings);
        return Ok(cmd!(
            shell,
            "cargo check --quiet --target-dir {target} --manifest-path {manifest} {settings...}"
        )
        .quiet()
        .run()?);
    }
    let url = format!("file://{}", crate::root().display());
    let from_packages =
        ["--path".to_owned(), cli.display().to_string()].into_iter().chain(settings);
    let from_git = ["--git", &url, "--locked", "willfit-cli"].map(str::to_owned);
    for source in [from_packages.collect(), from_git.to_vec()] {
        let home = shell.create_temp_dir()?;
        let home = home.path();
        cmd!(shell, "cargo install --quiet --target-dir {target} --root {home} {source...}")
            .quiet()
            .run()?;
        let example = cmd!(shell, "{home}/bin/willfit check examples/support-agent.json");
        example.env_clear().env("HOME", home).run()?;
    }
    Ok(())
}

/// Checks a package's archive, and unpacks it into a folder of the package's name.
fn unpack(shell: &Shell, package: &Package, into: &Path) -> Result<std::path::PathBuf> {
    let Package { name, version, .. } = package;
    let archive = crate::root().join(format!("target/package/{name}-{version}.crate"));
    ensure!(archive.metadata()?.len() <= MAX_BYTES, "{name} is too large to publish");
    ensure!(package.description.is_some() && package.readme.is_some(), "{name} is not described");
    let folder = shell.create_dir(into.join(name))?;
    cmd!(shell, "tar -xzf {archive} -C {folder} --strip-components=1").quiet().run()?;
    let has = |file: &str| folder.join(file).is_file();
    let is_licensed = has("LICENSE") || has("LICENSE-MIT") && has("LICENSE-APACHE");
    ensure!(has("README.md") && is_licensed, "{name} lacks its README or its licence");
    Ok(folder)
}
