"""A real server on loopback, in either set-up, and clients of it."""

import http.client
import json
import os
import re
import secrets
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import psutil

from benchmarks.services import Postgres, Redis, free_port, until

SET_UPS = ("embedded", "cluster")
OPEN = ("queued", "running")
COMMAND = (sys.executable, "-m", "refactorgpt")
USERS = 60


@dataclass
class Client:
    """It behaves as the page does: it waits when it is told to, and tries again when the server is away."""

    port: int
    token: str
    answers: Counter[str] = field(default_factory=Counter)
    """By status. A 429 or 503 without Retry-After counts as `unexplained`."""

    def run(self, code: str) -> dict[str, Any]:
        return self.ended(self.submit(code))

    def submit(self, code: str, backend: str = "rules") -> str:
        return str(json.loads(self.insist("/api/v1/runs", {"code": code, "backend": backend}))["id"])

    def ended(self, run_id: str) -> dict[str, Any]:
        while True:
            stream = self.insist(f"/api/v1/runs/{run_id}/events")
            events, retry = re.findall("data: (.*)", stream), re.search(r"retry: (\d+)", stream)
            if events and json.loads(events[-1])["status"] not in OPEN:
                return self.read(run_id)
            time.sleep(int(retry[1]) / 1000 if retry else 1)

    def read(self, run_id: str) -> dict[str, Any]:
        run: dict[str, Any] = json.loads(self.insist(f"/api/v1/runs/{run_id}"))
        return run

    def insist(self, path: str, body: object = None) -> str:
        while True:
            try:
                status, wait, text = self.ask(path, body)
            except (OSError, http.client.HTTPException):
                status, wait, text = 0, "0.2", ""
            self.answers["unexplained" if status in (429, 503) and not wait else str(status)] += 1
            if 200 <= status < 300:
                return text
            if not wait:
                raise RuntimeError(f"{path} answered {status}: {text[:200]}")
            time.sleep(float(wait))

    def ask(self, path: str, body: object = None) -> tuple[int, str | None, str]:
        """The status, Retry-After and the text."""
        headers = {"Authorization": f"Bearer {self.token}", "Content-Type": "application/json"}
        with closing(http.client.HTTPConnection("127.0.0.1", self.port, timeout=120)) as connection:
            connection.request(
                "GET" if body is None else "POST", path, None if body is None else json.dumps(body), headers
            )
            reply = connection.getresponse()
            return reply.status, reply.getheader("Retry-After"), reply.read().decode()


class Server:
    """In a cluster, the server itself carries out nothing, and two `refactorgpt worker` take one run each."""

    def __init__(self, disk: Path, log: Path, settings: Mapping[str, str]) -> None:
        self.port = free_port()
        self.scratch = disk / "scratch"
        self.log = log
        self.postgres: Postgres | None = None
        self.redis: Redis | None = None
        self.processes: dict[str, subprocess.Popen[bytes]] = {}
        self.ever: set[psutil.Process] = set()
        """Those that were seen to belong to it at some time."""
        self.users = [Client(self.port, secrets.token_hex(16)) for _ in range(USERS)]
        self.scratch.mkdir()
        self.settings = {
            "REFACTORGPT_DATA_DIR": str(disk / "data"),
            "REFACTORGPT_API_TOKEN": ",".join(user.token for user in self.users),
            "TMPDIR": str(self.scratch),
            **settings,
        }

    def start(self) -> None:
        """Starts whatever is not running."""
        commands: dict[str, tuple[str, ...]] = {"server": ("serve", "--port", str(self.port))}
        commands |= {f"worker {number}": ("worker",) for number in (1, 2) if self.postgres}
        for service in filter(None, (self.postgres, self.redis)):
            service.start()
        for name, arguments in commands.items():
            if name not in self.processes or self.processes[name].poll() is not None:
                workers = {"REFACTORGPT_WORKERS": "0" if name == "server" else "1"} if self.postgres else {}
                with self.log.open("ab") as log:
                    environment = {**os.environ, **self.settings, **workers}
                    self.processes[name] = subprocess.Popen(
                        [*COMMAND, *arguments], stdout=log, stderr=log, env=environment
                    )
        until(self._answers)

    def stop(self) -> None:
        for process in self.processes.values():
            process.terminate()
        for process in self.processes.values():
            process.wait(60)

    def family(self) -> list[psutil.Process]:
        """Our own processes, without PostgreSQL and Redis."""
        found = []
        for process in self.processes.values():
            with suppress(psutil.Error):
                found += [parent := psutil.Process(process.pid), *parent.children(recursive=True)]
        return found

    def memory_mib(self) -> float:
        """Resident. Pages that processes share count once for each."""
        total = 0
        for process in self.family():
            with suppress(psutil.Error):
                total += process.memory_info().rss
        return total / (1 << 20)

    def _answers(self) -> bool:
        with suppress(OSError):
            return self.users[0].ask("/healthz")[0] == 200
        return False


@contextmanager
def serving(set_up: str = "embedded", disk: Path | None = None, **settings: str) -> Iterator[Server]:
    """`disk` is where everything is stored, if not in a temporary folder."""
    with ExitStack() as cleanup:
        folder = Path(cleanup.enter_context(tempfile.TemporaryDirectory()))
        folder.chmod(0o711)
        server = Server(disk or folder, folder / "log", settings)
        if set_up == "cluster":
            server.postgres, server.redis = Postgres((disk or folder) / "postgres"), Redis()
            for service in (server.postgres, server.redis):
                cleanup.callback(service.kill)
                service.start()
            server.settings["REFACTORGPT_DATABASE_URL"] = server.postgres.new_database("runs")
            server.settings["REFACTORGPT_BROKER_URL"] = server.redis.url
        cleanup.callback(server.stop)
        server.start()
        yield server
