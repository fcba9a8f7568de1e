"""The parts of the speed benchmark for code that is large, long-running or endless."""

import statistics
import tempfile
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from ruff.__main__ import find_ruff_bin

from benchmarks import snippets
from benchmarks.server import Server, serving
from benchmarks.timing import Line, peak_memory, ratio, run, warm
from benchmarks.yardstick import run_quietly, timed, yardstick
from refactorgpt.domain.choices import Choices
from refactorgpt.domain.run import Run
from refactorgpt.wiring import Order, Product

LIBRARY_FILES = 16
FUNCTION_LINES = (150, 1500, 15_000)
"""The last is near the limit on a paste's size."""
median = statistics.median
Summary = tuple[str, Callable[[Sequence[float]], float], float]
"""Its name, how it is worked out from the times, and the most Y that it may be."""


def endless(product: Product) -> Iterator[Line]:
    with serving() as server:
        warm(server)
        for suffix in ("py", "java"):
            codes = snippets.cases(f"faults/endless-*.{suffix}")
            yield from _in_y(product, server, f"endless .{suffix}", codes, [("the slowest", max, 3)], "refactored")
            yield from _in_y(
                product, server, f"heavy .{suffix}", snippets.cases(f"slow/heavy.{suffix}"), [("", max, 10)]
            )


def library(product: Product) -> Iterator[Line]:
    """Real files of 40 to 400 lines."""
    with serving() as server:
        warm(server)
        codes = list(snippets.library_files(LIBRARY_FILES).values())
        yield from _in_y(
            product, server, "the standard library", codes, [("median", median, 3), ("the slowest", max, 20)]
        )


def everyday(product: Product) -> Iterator[Line]:
    with serving() as server:
        warm(server)
        for language, most in (("python", 1), ("java", 1.5)):
            codes = snippets.cases(f"everyday/{language}/*/code.*")
            yield from _in_y(product, server, f"everyday {language}", codes, [("median", median, most)])
            codes = [snippets.of_length(language, 500, seed) for seed in range(3)]
            yield from _in_y(product, server, f"500 lines of {language}", codes, [("median", median, 4)])


def function(product: Product) -> Iterator[Line]:
    """Java allows no method of the last size."""
    for language, sizes in (("python", FUNCTION_LINES), ("java", FUNCTION_LINES[:2])):
        seconds, memory = {}, {}
        for lines in sizes:
            with serving() as server:
                warm(server)
                seconds[lines], memory[lines] = peak_memory(server, snippets.one_function(language, lines))
        y = median(yardstick(product.java.compiler.jdk, code) for code in snippets.originals("java")[:3])
        yield ratio(f"one {language} function of 1,500 lines, in Y", seconds[1500], y, 15)
        for small, large in zip(sizes, sizes[1:], strict=False):  # noqa: RUF007
            what = f"one {language} function of {large:,} lines against {small:,}"
            yield ratio(f"{what}, time", seconds[large], seconds[small], 12)
            yield ratio(f"{what}, memory", memory[large], memory[small], 3, "MiB")


def again(product: Product) -> Iterator[Line]:
    """In this process, since only the page takes choices."""

    def carry_out(order: Order) -> tuple[float, Run]:
        done: list[Run] = []
        request = product.request(order)
        return timed(lambda: done.append(product.execute(Run.queued(request), request))), done[0]

    product.warm_up()
    for language in ("python", "java"):
        firsts, choosing, editing = [], [], []
        for code in snippets.cases(f"everyday/{language}/*/code.*"):
            seconds, first = carry_out(Order(code))
            later = Order(code, earlier=(product.request(Order(code)), first))
            if first.final and first.steps[1:]:
                choices = Choices(tuple(first.steps), first.findings, (), "rules", (len(first.steps) - 1,))
                firsts.append(seconds)
                choosing.append(carry_out(replace(later, choices=choices))[0])
                editing.append(carry_out(replace(later, attempt=snippets.marked(first.final.code, "edit")))[0])
        yield ratio(f"Apply my choices against the first run, {language}", sum(choosing), sum(firsts), 0.5)
        yield ratio(f"checking an edit against the first run, {language}", sum(editing), sum(firsts), 0.5)


def _in_y(
    product: Product, server: Server, what: str, codes: Sequence[str], summaries: Sequence[Summary], outcome: str = ""
) -> Iterator[Line]:
    times, yards = [], []
    for code, sample in zip(codes, snippets.originals("java"), strict=False):
        yards.append(yardstick(product.java.compiler.jdk, sample))
        times.append(timed(run, server, code, outcome))
    is_python = product.snippet(codes[0]).language == "python"
    floor = f"; Ruff takes {median(map(_ruff_seconds, codes)):.3f} s" if is_python else ""
    for name, summary, most in summaries:
        line = ratio(f"{', '.join(filter(None, [what, name]))}, in Y", summary(times), median(yards), most)
        yield line._replace(readings=line.readings + floor)


def _ruff_seconds(code: str) -> float:
    """With all of its rules and fixes, as the floor."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "program.py").write_text(code, encoding="utf-8")
        options = ["--isolated", "--no-cache", "--select=ALL", "--fix", "--unsafe-fixes", "--exit-zero"]
        return timed(run_quietly, [find_ruff_bin(), "check", *options], folder)
