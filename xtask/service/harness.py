"""Starts programs on loopback, each with an environment that holds no key."""

import subprocess
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

TOKEN = "token-of-this-run"


@dataclass(frozen=True)
class Running:
    url: str
    pid: int


@contextmanager
def process(
    command: Sequence[str | Path],
    variables: Mapping[str, str],
    files: Mapping[str, str],
    output: int = subprocess.PIPE,
) -> Iterator[subprocess.Popen[str]]:
    """Runs `command` in a new home folder that holds `files`, and kills it afterwards."""
    with TemporaryDirectory() as home:
        for name, text in files.items():
            Path(home, name).write_text(text)
        environment = {"HOME": home, "PYTHONDONTWRITEBYTECODE": "1", **variables}
        with subprocess.Popen(
            command, cwd=home, env=environment, stdout=output, text=True
        ) as child:
            try:
                yield child
            finally:
                child.kill()


@contextmanager
def announced(
    started: AbstractContextManager[subprocess.Popen[str]],
) -> Iterator[Running]:
    with started as child:
        line = child.stdout.readline() if child.stdout else ""
        if not line.startswith("listening on "):
            raise RuntimeError(f"{child.args!r} did not start")
        yield Running(line.split()[-1], child.pid)


def willfit(binary: str, config: str) -> AbstractContextManager[Running]:
    command = [binary, "serve", "--listen", "127.0.0.1:0", "--config", "config.toml"]
    variables = {"WILLFIT_SERVER_TOKEN": TOKEN}
    return announced(process(command, variables, {"config.toml": config}))


def stand_in() -> AbstractContextManager[Running]:
    script = Path(__file__).resolve().with_name("stand_in.py")
    return announced(process([sys.executable, script], {}, {}))
