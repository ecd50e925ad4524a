"""Writes 2 MB each of real prose, code, JSON and multilingual text.

Usage: corpus.py OUT RUST_DOCS DJANGO BOTOCORE
"""

import gettext
import gzip
import html
import json
import re
import sys
from collections.abc import Iterable, Iterator
from itertools import zip_longest
from pathlib import Path

SIZE = 2 << 20


def prose(docs: Path) -> Iterator[str]:
    for book in ["book", "nomicon", "cargo", "reference", "edition-guide", "rustc"]:
        page = (docs / book / "print.html").read_text("utf-8")
        for paragraph in re.findall(r"<p>(.*?)</p>", page, re.DOTALL):
            yield html.unescape(re.sub(r"<[^>]*>", "", paragraph)) + "\n\n"


def code(django: Path) -> Iterator[str]:
    kinds = [sorted(django.rglob(f"*.{kind}")) for kind in ["py", "html", "js", "css"]]
    for paths in zip_longest(*kinds):
        yield from (path.read_text("utf-8")[:30_000] for path in paths if path)


def documents(botocore: Path) -> Iterator[str]:
    """API descriptions, every other one without white space."""
    for index, path in enumerate(sorted(botocore.rglob("service-2.json.gz"))):
        text = gzip.decompress(path.read_bytes()).decode()
        if index % 2:
            text = json.dumps(json.loads(text), separators=(",", ":"))
        yield text[:50_000] + "\n"


def multilingual(django: Path) -> Iterator[str]:
    """Translated messages, a catalog in every language before the next catalog."""
    paths = sorted(
        django.rglob("django.mo"), key=lambda path: ("conf" not in path.parts, path)
    )
    for path in paths:
        with path.open("rb") as file:
            messages = vars(gettext.GNUTranslations(file))["_catalog"]
        yield from (text + "\n" for key, text in messages.items() if key)


def write(path: Path, parts: Iterable[str]) -> None:
    text = bytearray()
    for part in parts:
        text += part.encode()
        if len(text) >= SIZE:
            path.write_bytes(text)
            return
    sys.exit(f"only {len(text)} bytes were found for {path.name}")


if __name__ == "__main__":
    out, docs, django, botocore = map(Path, sys.argv[1:])
    write(out / "prose.txt", prose(docs))
    write(out / "code.txt", code(django))
    write(out / "json.txt", documents(botocore))
    write(out / "multilingual.txt", multilingual(django))
