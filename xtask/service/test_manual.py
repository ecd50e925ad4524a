"""The snippets of docs/service.md, as they stand there but for the port.

`cargo xtask live` runs this, and names the binary in WILLFIT_BINARY.
"""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

import harness

ROOT = Path(__file__).resolve().parents[2]
BINARY = Path(os.environ["WILLFIT_BINARY"])
PATH = {"PATH": f"{BINARY.parent}:{os.defpath}"}
PORT = "8747"


def snippets(language: str) -> list[str]:
    page = (ROOT / "docs/service.md").read_text()
    return re.findall(rf"^```{language}\n(.*?)\n```", page, re.MULTILINE | re.DOTALL)


def printed(command: list[str], snippet: str, service: harness.Running) -> str:
    assert PORT in snippet
    code = snippet.replace(PORT, service.url.rsplit(":", 1)[1])
    return subprocess.check_output(
        [*command, code], cwd=ROOT, env=PATH, text=True, timeout=120
    )


def test_the_snippets_reach_the_service() -> None:
    [serve, curl], [script] = snippets("sh"), snippets("python")
    usage = subprocess.check_output([BINARY, "serve", "--help"], env={}, text=True)
    assert f"127.0.0.1:{PORT}" in usage

    with harness.stand_in() as provider:
        config = f"""
        providers.acme = {{ kind = "openai-compatible", base_url = "{provider.url}" }}
        profiles.support.model = "acme/m"
        """
        command = ["sh", "-c", f"exec env {serve} --listen 0 --config config.toml"]
        started = harness.process(command, PATH, {"config.toml": config})
        with harness.announced(started) as service:
            check = json.loads(printed(["sh", "-c"], curl, service))
            tokens, reply = printed(
                [sys.executable, "-c"], script, service
            ).splitlines()

    # The figure of the README's example.
    assert (check["verdict"], check["count"]["tokens"]) == ("fits", 792)
    assert 0 < int(tokens) < 20
    assert reply == "Hello there"
