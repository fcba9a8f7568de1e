import json
import os
import re
import subprocess
import sys
import time
import urllib.request
from contextlib import contextmanager
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
CASES = ROOT / "tests" / "cases"
SMELLY = "def area(width, height):\n    result = width * height\n    return result\n"
TIDY = "def area(width, height):\n    return width * height\n"
BROKEN = "def area(width, height):\n    return width + height\n"


def cases(kind):
    found = sorted((CASES / kind).rglob("case.json"))
    return [
        pytest.param(path.parent, json.loads(path.read_bytes()), id=f"{path.parent.parent.name}-{path.parent.name}")
        for path in found
    ]


def text_of(folder, pattern):
    return next((path.read_text(encoding="utf-8") for path in folder.glob(pattern)), "")


def need(present, what):
    """A laptop may lack a browser or a sandbox level. CI must not."""
    if not present:
        (pytest.fail if os.environ.get("REFACTORGPT_TEST_EVERYTHING") else pytest.skip)(f"needs {what}")


def eventually(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.05)
    return found


def command(*arguments, stdin=b"", **environment):
    argv = [sys.executable, "-m", "refactorgpt", *map(str, arguments)]
    return subprocess.run(
        argv, input=stdin, capture_output=True, cwd=ROOT, env={**os.environ, **environment}, timeout=400
    )


@contextmanager
def serving(data_dir, start=("-m", "refactorgpt"), port=0, **environment):
    """The real server, in a process of its own. Gives its address and the process."""
    argv = [sys.executable, *start, "serve", "--port", str(port)]
    environment = {**os.environ, "REFACTORGPT_DATA_DIR": str(data_dir), **environment}
    with subprocess.Popen(argv, stdout=subprocess.PIPE, text=True, cwd=ROOT, env=environment) as process:
        try:
            yield process.stdout.readline().split()[-1].rstrip("/"), process
        finally:
            process.terminate()


def finished(client, run_id, **options):
    return eventually(
        lambda: (
            (run := client.get(f"/api/v1/runs/{run_id}", **options).json)["status"] not in ("queued", "running") and run
        )
    )


def token(client, page="/"):
    return re.search(r'name="csrf" value="(\w+)"', client.get(page).text)[1]


def fetch(url, body=None):
    request = urllib.request.Request(url, body and json.dumps(body).encode(), {"Content-Type": "application/json"})
    with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request, timeout=60) as response:
        return json.load(response)
