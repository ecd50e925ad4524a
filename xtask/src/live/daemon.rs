//! A server on a free loopback port, with a folder of its own. It is stopped when dropped.

use std::{
    fs::{self, File},
    net::{Ipv4Addr, SocketAddr, TcpListener},
    path::{Path, PathBuf},
    process::{Child, Command, Stdio},
    thread::sleep,
    time::{Duration, Instant},
};

use anyhow::{Context, Result, ensure};
use serde_json::json;
use xshell::{Shell, cmd};

use super::{http::ask, install::Installed};

const PATIENCE: Duration = Duration::from_secs(60);
const PAUSE: Duration = Duration::from_millis(100);

pub(super) struct Daemon {
    pub(super) url: String,
    program: PathBuf,
    home: PathBuf,
    child: Child,
}

impl Daemon {
    pub(super) fn ollama(shell: &Shell, program: &Path, scratch: &Path) -> Result<Self> {
        let (address, home) = (free_address()?, scratch.join("ollama"));
        let mut command = Command::new(program);
        command.arg("serve").env_clear().env("OLLAMA_HOST", address.to_string());
        command.env("OLLAMA_MODELS", home.join("models")).env("OLLAMA_NO_CLOUD", "1");
        Self::start(shell, command, home, address, "api/version")
    }

    pub(super) fn llamacpp(
        shell: &Shell,
        installed: &Installed,
        scratch: &Path,
        name: &str,
        window: u64,
    ) -> Result<Self> {
        let address = free_address()?;
        let (host, port) = (address.ip(), address.port());
        let flags = format!(
            "--host {host} --port {port} --alias {name} --ctx-size {window} \
             --offline --no-ui --jinja --parallel 1 --threads 1"
        );
        let mut command = Command::new(&installed.llama_server);
        command.env_clear().args(flags.split(' ')).arg("--model").arg(&installed.gguf);
        Self::start(shell, command, scratch.join("llamacpp"), address, "health")
    }

    /// Has Ollama make the model `name`.
    pub(super) fn create(&self, shell: &Shell, name: &str, modelfile: &str) -> Result<()> {
        let (program, file) = (&self.program, self.home.join("Modelfile"));
        shell.write_file(&file, modelfile)?;
        let create = cmd!(shell, "{program} create {name} --file {file}").env_clear();
        let output = create
            .env("HOME", &self.home)
            .env("OLLAMA_HOST", &self.url)
            .ignore_status()
            .output()?;
        ensure!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        Ok(())
    }

    /// The GGUF file of Ollama's model `name`.
    pub(super) fn weights(&self, shell: &Shell, name: &str) -> Result<PathBuf> {
        let shown = ask(shell, &format!("{}/api/show", self.url), Some(&json!({"model": name})))?;
        let mut lines = shown["modelfile"].as_str().unwrap_or_default().lines();
        Ok(lines
            .find_map(|line| line.strip_prefix("FROM "))
            .context("Ollama names no file")?
            .into())
    }

    fn start(
        shell: &Shell,
        mut command: Command,
        home: PathBuf,
        address: SocketAddr,
        health: &str,
    ) -> Result<Self> {
        let log = shell.create_dir(&home)?.join("log");
        let output = File::create(&log)?;
        command.env("HOME", &home).stdin(Stdio::null()).stdout(output.try_clone()?).stderr(output);
        let (url, program) = (format!("http://{address}"), command.get_program().into());
        let mut daemon = Self { url, program, home, child: command.spawn()? };
        let start = Instant::now();
        while ask(shell, &format!("{}/{health}", daemon.url), None).is_err() {
            let is_starting = daemon.child.try_wait()?.is_none() && start.elapsed() < PATIENCE;
            ensure!(is_starting, "{command:?} did not start:\n{}", fs::read_to_string(&log)?);
            sleep(PAUSE);
        }
        Ok(daemon)
    }
}

impl Drop for Daemon {
    fn drop(&mut self) {
        let is_running = |child: &mut Child| matches!(child.try_wait(), Ok(None));
        if is_running(&mut self.child) {
            // Killed outright, Ollama would leave its model's process behind.
            let _ = Command::new("sh").arg("-c").arg(format!("kill {}", self.child.id())).status();
        }
        let start = Instant::now();
        while is_running(&mut self.child) && start.elapsed() < PATIENCE {
            sleep(PAUSE);
        }
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}

fn free_address() -> Result<SocketAddr> {
    Ok(TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?.local_addr()?)
}
