//! Each way to get the binary gives one that prints the README's example.

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use xshell::{Cmd, Shell, cmd};

use crate::manual;

pub(super) fn run(shell: &Shell, packaged: &Path, settings: &[String]) -> Result<()> {
    let session = manual::block("README.md", "console", "$ willfit ")?;
    let (line, shown) = session.split_once('\n').context("the README's example has no output")?;
    let example = Example { shell, args: line.split(' ').skip(2).collect(), shown };

    for line in manual::block("README.md", "sh", "cargo install")?.lines() {
        let words: Vec<_> = line.split_whitespace().take_while(|&word| word != "#").collect();
        match words[..] {
            ["cargo", "install", ..] => example.install(shell.cmd("cargo").args(&words[1..]))?,
            ["cargo", "run", ..] => {
                let unconfigured = shell.create_temp_dir()?;
                let folders = ["XDG_CONFIG_HOME", "WILLFIT_DATA_DIR"];
                let run = shell.cmd("cargo").args(&words[1..]).env_remove("WILLFIT_CONFIG");
                example.is_printed_by(run.envs(folders.map(|it| (it, unconfigured.path()))))?;
            }
            // A step of CI.
            ["cargo", "test", "--workspace"] => {}
            _ => bail!("nothing checks the README's `{line}`"),
        }
    }
    example.install(cmd!(shell, "cargo install --quiet --path {packaged} {settings...}"))?;
    let url = format!("file://{}", crate::root().display());
    example.install(cmd!(shell, "cargo install --quiet --git {url} --locked willfit-cli"))
}

struct Example<'a> {
    shell: &'a Shell,
    args: Vec<&'a str>,
    shown: &'a str,
}

impl Example<'_> {
    /// Installs into an empty home folder, and runs the example from there.
    fn install(&self, install: Cmd) -> Result<()> {
        let home = self.shell.create_temp_dir()?;
        let install = install.env("CARGO_TARGET_DIR", crate::root().join("target"));
        install.env("CARGO_INSTALL_ROOT", home.path()).quiet().run()?;
        let willfit = self.shell.cmd(home.path().join("bin/willfit")).args(&self.args);
        self.is_printed_by(willfit.env_clear().env("HOME", home.path()))
    }

    fn is_printed_by(&self, command: Cmd) -> Result<()> {
        let printed = command.read()?;
        ensure!(printed == self.shown.trim_end(), "`{command}` printed:\n{printed}");
        Ok(())
    }
}
