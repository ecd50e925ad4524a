"""Prints the CPU seconds that ctok takes to count a file in calls of 64 KiB, and its count."""

import json
import sys
import time
from pathlib import Path

from ctok import token_count

CHUNK = 64 << 10

version, text = sys.argv[1], Path(sys.argv[2]).read_bytes().decode()
token_count("Warm up", version)
start = time.thread_time()
tokens = sum(
    token_count(text[at : at + CHUNK], version) for at in range(0, len(text), CHUNK)
)
print(json.dumps([time.thread_time() - start, tokens]))
