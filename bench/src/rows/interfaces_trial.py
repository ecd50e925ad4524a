"""Prints the least seconds of each job, in the package or else at the service on PORT.

Usage: interfaces_trial.py JOBS_JSON [PORT]
"""

import json
import sys
import time
from http.client import HTTPConnection
from pathlib import Path
from typing import Any
from urllib.parse import urlencode

willfit = __import__("willfit")
jobs, *port = sys.argv[1:]
service = HTTPConnection("127.0.0.1", int(port[0])) if port else None


def seconds(call: str, options: dict[str, Any], path: str) -> float:
    data = Path(path).read_bytes()
    given = data.decode() if call in ("split", "cost") else json.loads(data)
    query = urlencode({name: str(value).lower() for name, value in options.items()})
    start = time.perf_counter()
    if service:
        headers = {"content-type": "application/json"}
        service.request("POST", f"/v1/{call}?{query}", data, headers)
        answer = service.getresponse()
        if not answer.read() or answer.status != 200:
            sys.exit(f"{call}: status {answer.status}")
    else:
        getattr(willfit, call)(given, **options)
    return time.perf_counter() - start


def least(job: dict[str, Any]) -> float:
    _, *warm = [seconds(job["call"], job["options"], path) for path in job["inputs"]]
    return min(warm)


print([least(job) for job in json.loads(jobs)])
