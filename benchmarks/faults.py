"""`python -m benchmarks.faults`: breaks a server at work, again and again, and follows every run that it accepted.

The full disk is a small file system of our own, which only root can mount.
"""

import argparse
import os
import re
import socket
import subprocess
import tempfile
import time
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from random import Random

import psutil

from benchmarks import snippets
from benchmarks.server import OPEN, SET_UPS, Server, serving
from benchmarks.services import is_alive, kill_all, until

AWAY_SECONDS = 1
DISK = "96m"


@dataclass
class Tally:
    endings: Counter[str] = field(default_factory=Counter)
    lost: int = 0
    twice: int = 0


def kill_the_server(server: Server) -> None:
    server.processes["server"].kill()
    server.processes["server"].wait()


def kill_a_worker(server: Server) -> None:
    """The one that started a run last, and in a cluster the command that it belongs to."""
    pid = int(re.findall(r"INFO (\d+) run=\w+ started", server.log.read_text(errors="replace"))[-1])
    for process in (each for each in server.family() if each.pid == pid):
        kill_all((process.parent() if server.postgres else None) or process)


def kill_the_compilers(server: Server) -> None:
    for process in server.family():
        with suppress(psutil.Error):
            if "refactorgpt.helper.Helper" in process.cmdline():
                process.kill()


def fill_the_disk(server: Server) -> None:
    filler, deadline = server.scratch.parent / "filler", time.monotonic() + AWAY_SECONDS
    with filler.open("wb", buffering=0) as file:
        while time.monotonic() < deadline:
            try:
                file.write(bytes(1 << 20))
            except OSError:
                time.sleep(0.01)
    filler.unlink()


def restart_redis(server: Server) -> None:
    assert server.redis
    server.redis.kill()
    time.sleep(AWAY_SECONDS)


def restart_postgres(server: Server) -> None:
    assert server.postgres
    server.postgres.kill()
    time.sleep(AWAY_SECONDS)


def let_the_model_hang(_: Server) -> None:
    """The model takes every request and never answers, so asking it is all that is needed."""


FAULTS = (kill_the_server, kill_a_worker, kill_the_compilers, fill_the_disk, let_the_model_hang)
CLUSTER_FAULTS = (restart_redis, restart_postgres)


def suffer(server: Server, fault: Callable[[Server], None], times: int) -> Tally:
    random, tally, user = Random(0), Tally(), server.users[0]
    backend = "model" if fault is let_the_model_hang else "rules"
    seen = {}
    for turn in range(times):
        codes = [random.choice(snippets.originals(language)) for language in ("java", "python", "python")]
        marked = [snippets.marked(code, f"{fault.__name__} {turn} {at}") for at, code in enumerate(codes)]
        accepted = [user.submit(code, backend if not at else "rules") for at, code in enumerate(marked)]
        until(lambda: user.read(accepted[0])["status"] != "queued")  # noqa: B023
        time.sleep(random.uniform(0.05, 0.4))
        server.ever.update(server.family())
        fault(server)
        server.start()
        for run_id in accepted:
            try:
                until(lambda: user.read(run_id)["status"] not in OPEN)  # noqa: B023
                seen[run_id] = user.read(run_id)
            except (TimeoutError, RuntimeError):
                tally.lost += 1
    endings = Counter(re.findall(r"run=(\w+) ended", server.log.read_text(errors="replace")))
    for run_id, run in seen.items():
        tally.endings[run["error"]["code"] if run["error"] else run["outcome"]] += 1
        tally.twice += endings[run_id] > 1 or user.read(run_id) != run
    return tally


def leftovers(server: Server) -> list[str]:
    """Stops it, and names every process and scratch folder that stays."""
    server.ever.update(server.family())
    server.stop()
    with suppress(TimeoutError):
        until(lambda: not any(map(is_alive, server.ever)), 10)
    return [*map(str, filter(is_alive, server.ever)), *map(str, server.scratch.iterdir())]


@contextmanager
def breakable(set_up: str, with_a_small_disk: bool) -> Iterator[Server]:
    with tempfile.TemporaryDirectory() as folder, socket.create_server(("127.0.0.1", 0), backlog=100) as silent:
        model = {"OPENAI_BASE_URL": f"http://127.0.0.1:{silent.getsockname()[1]}/v1", "REFACTORGPT_MODEL": "silent"}
        model |= {"OPENAI_API_KEY": "", "REFACTORGPT_MODEL_TIMEOUT": "1", "REFACTORGPT_RUNS_PER_MINUTE": "0"}
        if with_a_small_disk:
            subprocess.run(["mount", "-t", "tmpfs", "-o", f"size={DISK}", "small", folder], check=True)
        try:
            with serving(set_up, Path(folder) if with_a_small_disk else None, **model) as server:
                yield server
        finally:
            if with_a_small_disk:
                subprocess.run(["umount", "--lazy", folder], check=True)


def faults_of(set_up: str, with_a_small_disk: bool) -> Sequence[Callable[[Server], None]]:
    every = (*FAULTS, *CLUSTER_FAULTS) if set_up == "cluster" else FAULTS
    return [fault for fault in every if with_a_small_disk or fault is not fill_the_disk]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--set-up", choices=SET_UPS, action="append")
    parser.add_argument("--times", type=int, default=10)
    options, is_root = parser.parse_args(), os.geteuid() == 0
    for set_up in options.set_up or SET_UPS:
        with breakable(set_up, is_root) as server:
            for fault in faults_of(set_up, is_root):
                tally = suffer(server, fault, options.times)
                name = fault.__name__.replace("_", " ")
                print(f"{set_up}, {name}: {tally.lost} lost, {tally.twice} twice, {dict(tally.endings)}", flush=True)
            print(f"{set_up}: answers {dict(server.users[0].answers)}; left behind: {leftovers(server) or 'nothing'}")


if __name__ == "__main__":
    main()
