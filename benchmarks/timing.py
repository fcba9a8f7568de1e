"""What the parts of the speed benchmark share."""

import time
from concurrent.futures import ThreadPoolExecutor
from random import choice
from typing import NamedTuple

from benchmarks import snippets
from benchmarks.server import Server
from benchmarks.yardstick import timed


class Line(NamedTuple):
    what: str
    figure: float
    most: float
    readings: str = ""


def ratio(what: str, ours: float, other: float, most: float, unit: str = "s") -> Line:
    return Line(what, ours / other, most, f"{ours:.3f} {unit} / {other:.3f} {unit}")


def run(server: Server, code: str, outcome: str = "") -> None:
    ended = choice(server.users).run(code)
    if ended["status"] != "done" or ended["reused"] or outcome not in ("", ended["outcome"]):
        raise RuntimeError(f"a run did not end as it should: {ended['error'] or ended['outcome']}")


def warm(server: Server) -> None:
    for language in ("python", "java"):
        for code in snippets.originals(language)[:3]:
            run(server, snippets.marked(code, "warm"))


def peak_memory(server: Server, code: str) -> tuple[float, float]:
    """The seconds of a run, and the MiB that the server and its sandboxes take at their peak, above those at rest."""
    before = peak = server.memory_mib()
    with ThreadPoolExecutor(1) as client:
        running = client.submit(timed, run, server, code)
        while not running.done():
            peak = max(peak, server.memory_mib())
            time.sleep(0.05)
        return running.result(), peak - before
