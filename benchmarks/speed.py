"""`python -m benchmarks.speed [PART ...]`: the product's times and memory, each beside its yardstick."""

import argparse
import itertools
import statistics
import sys
import tempfile
import time
import venv
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from benchmarks import large, snippets
from benchmarks.server import Server, serving
from benchmarks.timing import Line, peak_memory, ratio, run, warm
from benchmarks.yardstick import percentile, run_quietly, timed, yardstick
from refactorgpt.config import Settings
from refactorgpt.doctor import hardware
from refactorgpt.jobs.pool import IDLE_SECONDS
from refactorgpt.wiring import Product

ROUNDS = 3
SIZES = (50, 500)
SEEDS = 3
RUNS = 1000
GROWTH_NOISE = 1.02
PAUSE_SECONDS = 0.05
"""Lets the next sandbox come up, which would otherwise slow the yardstick."""
median = statistics.median


def versions(product: Product) -> Iterator[Line]:
    """One version compiled, run and measured in the sandbox."""
    java, python = snippets.originals("java"), snippets.originals("python")
    product.python.warm_up()
    for code in java:
        product.java.measure(snippets.marked(code, "warm"))
    ours, yards = zip(*((timed(product.java.measure, code), _y(product, code)) for code in java), strict=True)
    yield ratio("one Java version, in Y", median(ours), median(yards), 1 / 8)
    bare, measured = [], []
    with tempfile.TemporaryDirectory() as folder, _bare_python() as interpreter:
        for turn, code in itertools.product(range(ROUNDS), python):
            Path(folder, "program.py").write_text(code, encoding="utf-8")
            time.sleep(PAUSE_SECONDS)
            bare.append(timed(run_quietly, [interpreter, "program.py"], folder))
            measured.append(timed(product.python.measure, snippets.marked(code, turn)))
    yield ratio("one Python version, against bare python", median(measured), median(bare), 1.5)


def runs(product: Product) -> Iterator[Line]:
    """From the POST to the finished run, one at a time."""
    times: dict[str, list[float]] = {"python": [], "java": []}
    yards = []
    with serving() as server:
        warm(server)
        for python, java in zip(*map(snippets.originals, times), strict=True):
            yards.append(_y(product, java))
            times["python"].append(timed(run, server, python))
            times["java"].append(timed(run, server, java))
    for (language, found), most in zip(times.items(), (1, 2), strict=True):
        yield ratio(f"a whole {language} run, median, in Y", median(found), median(yards), most)
        yield ratio(
            f"a whole {language} run, 95th percentile against median", percentile(found, 0.95), median(found), 3
        )


def fragments(product: Product) -> Iterator[Line]:
    """Whole runs of code that needs stand-ins."""
    times: dict[str, list[float]] = {"python": [], "java": []}
    yards = []
    with serving() as server:
        warm(server)
        for language, found in times.items():
            for code, sample in zip(
                snippets.cases(f"fragments/{language}/*/before.*"), snippets.originals("java"), strict=False
            ):
                yards.append(_y(product, sample))
                found.append(timed(run, server, code))
    for (language, found), most in zip(times.items(), (1.5, 3), strict=True):
        yield ratio(f"a whole {language} run with stand-ins, median, in Y", median(found), median(yards), most)


def sizes(_: Product) -> Iterator[Line]:
    """The memory is what the server and its sandboxes take at their peak, above the server at rest."""
    for language in ("python", "java"):
        seconds, memory = {}, {}
        for lines in SIZES:
            with serving() as server:
                warm(server)
                codes = [snippets.of_length(language, lines, seed) for seed in range(SEEDS)]
                seconds[lines] = median(timed(run, server, code) for code in codes)
                memory[lines] = median(peak_memory(server, snippets.marked(code, "again"))[1] for code in codes)
        small, big = SIZES
        yield ratio(f"{big} lines against {small}, {language}, time", seconds[big], seconds[small], 12)
        yield ratio(f"{big} lines against {small}, {language}, memory", memory[big], memory[small], 3, "MiB")


def start(_: Product) -> Iterator[Line]:
    command = [str(Path(sys.executable).with_name("refactorgpt")), "--help"]
    with _bare_python() as python:
        pairs = [(timed(run_quietly, command), timed(run_quietly, [python, "-c", "pass"])) for _turn in range(30)]
    ours, bare = map(median, zip(*pairs, strict=True))
    yield ratio("`--help` against bare python", ours, bare, 5)


def memory(_: Product) -> Iterator[Line]:
    """The first hundred runs fill the caches, and the thousand after them must add nothing."""
    codes = snippets.endless()
    with serving() as server, ThreadPoolExecutor(2) as clients:
        warm(server)
        yield Line("the idle server with its warm JVM, in MiB", _at_rest(server), 450)
        readings = []
        for count in (100, RUNS):
            list(clients.map(partial(run, server), itertools.islice(codes, count)))
            readings.append(_at_rest(server))
    yield Line(f"the idle server after {RUNS:,} more runs, in MiB", readings[-1], 450)
    yield ratio(f"growth over {RUNS:,} runs", readings[-1], readings[0], GROWTH_NOISE, "MiB")


def _y(product: Product, code: str) -> float:
    return yardstick(product.java.compiler.jdk, code)


@contextmanager
def _bare_python() -> Iterator[str]:
    """In an empty environment, since installed packages can slow every start."""
    with tempfile.TemporaryDirectory() as folder:
        venv.create(folder, symlinks=True)
        yield str(Path(folder, "bin", "python"))


def _at_rest(server: Server) -> float:
    """Once the workers that load had called up have ended."""
    time.sleep(IDLE_SECONDS + 3)
    return server.memory_mib()


PARTS: dict[str, Callable[[Product], Iterator[Line]]] = {
    part.__name__: part
    for part in (
        versions,
        runs,
        fragments,
        sizes,
        start,
        memory,
        large.endless,
        large.library,
        large.everyday,
        large.function,
        large.again,
    )
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"of: {', '.join(PARTS)}")
    wanted = parser.parse_args().parts or list(PARTS)
    if unknown := set(wanted) - set(PARTS):
        parser.error(f"there is no part {min(unknown)}")
    with Product(Settings.from_environment()) as product:
        print(f"{hardware()}; {product.python.runtime}, {product.java.runtime}, {product.sandbox.name}")
        for name in wanted:
            for what, figure, most, readings in PARTS[name](product):
                verdict = "holds " if figure <= most else "MISSED"
                print(f"{verdict} {what}: {figure:.3f}, at most {most:g}. {readings}", flush=True)


if __name__ == "__main__":
    main()
