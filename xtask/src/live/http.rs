//! Asks the servers directly, so that what they report does not pass through willfit.

use anyhow::{Result, ensure};
use serde_json::Value;
use xshell::{Shell, cmd};

/// The answer to a GET or, with a body, to a POST. An error status is an error.
pub(super) fn ask(shell: &Shell, url: &str, body: Option<&Value>) -> Result<Value> {
    let flags = "--disable --silent --show-error --fail-with-body --max-time 120 --noproxy *";
    let (flags, post) = (flags.split(' '), body.iter().flat_map(|_| ["--json", "@-"]));
    let curl = cmd!(shell, "curl {flags...} {post...} {url}");
    let output =
        curl.stdin(body.map(ToString::to_string).unwrap_or_default()).ignore_status().output()?;
    let [answer, fault] = [&output.stdout, &output.stderr].map(|it| String::from_utf8_lossy(it));
    ensure!(output.status.success(), "{url}: {fault}{answer}");
    Ok(serde_json::from_str(&answer)?)
}
