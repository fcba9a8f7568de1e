"""A real server on loopback, and a client of it."""

import json
import os
import subprocess
import sys
import tempfile
import urllib.request
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import Any

import psutil


@dataclass
class Server:
    address: str
    process: psutil.Process

    def run(self, code: str) -> dict[str, Any]:
        """Waits as the page does, on the run's events."""
        run = self.ask("/api/v1/runs", {"code": code, "backend": "rules"})
        while run["status"] in ("queued", "running"):
            with urllib.request.urlopen(f"{self.address}/api/v1/runs/{run['id']}/events") as events:
                events.read()
            run = self.ask(f"/api/v1/runs/{run['id']}")
        if run["status"] != "done":
            raise RuntimeError(f"a run ended as {run['status']}: {run['error']}")
        return run

    def ask(self, path: str, body: object = None) -> dict[str, Any]:
        sent = None if body is None else json.dumps(body).encode()
        request = urllib.request.Request(self.address + path, sent, {"Content-Type": "application/json"})
        with urllib.request.urlopen(request) as reply:
            answer: dict[str, Any] = json.load(reply)
        return answer

    def memory_mib(self) -> float:
        """The resident memory of all its processes. Pages that they share count once for each."""
        total = 0
        for process in (self.process, *self.process.children(recursive=True)):
            with suppress(psutil.Error):
                total += process.memory_info().rss
        return total / (1 << 20)


@contextmanager
def serving() -> Iterator[Server]:
    argv = [sys.executable, "-m", "refactorgpt", "serve", "--port", "0"]
    with tempfile.TemporaryDirectory() as folder:
        environment = {**os.environ, "REFACTORGPT_DATA_DIR": folder}
        with subprocess.Popen(argv, stdout=subprocess.PIPE, text=True, env=environment) as process:
            assert process.stdout
            try:
                yield Server(process.stdout.readline().split()[-1].rstrip("/"), psutil.Process(process.pid))
            finally:
                process.terminate()
