"""Prints a line of JSON with ctok's counts for each text of a set.

Usage: claude.py SET

SET is a number of seeded strings, or a file of lines whose second item is a text.
"""

import json
import random
import sys
import unicodedata
from collections.abc import Iterator
from multiprocessing import Pool
from pathlib import Path

from ctok import token_count

# For each vocabulary, ctok's version and what it adds for a message that opens with a digit.
GENERATIONS = {"claude-3": ("3.0", 8), "claude-4.7": ("4.7", 12)}

FRAGMENTS = [
    *"aAbBsStdm  ''\n\t\r.,(\"1=<-",
    *["ll", "re", "ve", "'s", "the", "The", "HELLO", "WiFi", "  ", "\r\n", "2027"],
    # What normalisation deletes, replaces or composes.
    *"\0\x01\x85\xa0\u2028\ue000\u0e4d\u0e32\u0e48\u2019\u201c\u0301\u0338\u2126\u212a",
    *"\u1100\u1161\u11a8\U0001d15e",
    # Cases and marks.
    *"İẞßΣϴǅℂªⅣⒶɐᾈʰЯ\u0345\u05b0\u093e\u094d\u0711\u0730\u0bcd",
    # Each kind of run between words.
    *"»—…（：。〄々〇中한²½१١©†😀\u3000\ufe0f\u200d\u0378\U0001d7ce\U000e0100",
]


def seeded(count: int) -> Iterator[str]:
    chance = random.Random(3)
    for _ in range(count):
        favourites = [
            *chance.sample(FRAGMENTS, chance.choice([3, 6, len(FRAGMENTS)])),
            " ",
            "'",
        ]
        yield "".join(chance.choices(favourites, k=chance.choice([2, 4, 8, 30])))


def recorded(path: Path) -> Iterator[str]:
    for line in path.read_bytes().splitlines():
        # ctok's class for a character that this Python does not know yet depends on the Python.
        yield "".join(
            it for it in json.loads(line)[1] if unicodedata.category(it) != "Cn"
        )


def case(text: str) -> str:
    # ctok counts whole messages, with special rules for their ends. Digits keep those away.
    text = f"1{text}1"
    counts = {
        name: token_count(text, it) - frame for name, (it, frame) in GENERATIONS.items()
    }
    return json.dumps([counts, text], separators=(",", ":"))


if __name__ == "__main__":
    texts = (
        seeded(int(sys.argv[1]))
        if sys.argv[1].isdigit()
        else recorded(Path(sys.argv[1]))
    )
    with Pool() as pool:
        print("\n".join(pool.map(case, texts)))
