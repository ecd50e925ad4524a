"""Prints the CPU seconds that LiteLLM takes to count a log, once it has loaded its tokenizers."""

import contextlib
import json
import sys
import time
from pathlib import Path

import litellm

litellm.disable_hf_tokenizer_download = True
lines = Path(sys.argv[1]).read_text("utf-8").split("\n")
for model in {json.loads(line)["model"] for line in lines}:
    litellm.token_counter(model=model, text="Warm up")

start, tokens = time.thread_time(), 0
for line in lines:
    logged = json.loads(line)
    body = logged["request"]
    system = [{"role": "system", "content": body["system"]}] if "system" in body else []
    # A request that it cannot count costs it only the time up to the error.
    with contextlib.suppress(Exception), contextlib.redirect_stdout(sys.stderr):
        tokens += litellm.token_counter(
            model=logged["model"],
            messages=system + body["messages"],
            tools=body.get("tools"),
        )
print(json.dumps([time.thread_time() - start, tokens]))
