"""Runs a measuring guest, and parts the program's own output from the figures that follow it."""

import re
import secrets
import statistics
from dataclasses import dataclass

from refactorgpt.domain.errors import ToolFailed
from refactorgpt.domain.execution import Execution, Limit
from refactorgpt.sandbox import Confined, Finished

# A limit that the kernel or the JVM keeps reaches the program as an error.
LIMIT_ERRORS = (
    (Limit.PROCESSES, re.compile(r"BlockingIOError|start new thread|create native thread|Cannot run program")),
    (Limit.MEMORY, re.compile(r"MemoryError")),
    (Limit.DISK, re.compile(r"No space left on device|File too large")),
)
END_OF_INPUT = re.compile(r"EOFError|NoSuchElementException(: No line found|$)")
STOPPED = {
    "pauses": "The program keeps pausing, so it was stopped after a second of that, and is not timed.",
    "asks": "The program kept asking for input after that had ended, and was stopped. Supply its standard input.",
}
"""By the cause for which the guest itself ended it."""


@dataclass(frozen=True)
class Measured:
    execution: Execution
    time_ms: float | None
    noise_ms: float | None
    memory_kb: int | None


def measure(guest: Confined, program: bytes, stdin: str) -> Measured:
    """The guest reads a mark, the program's size, the program, and then the program's own input."""
    mark = secrets.token_hex(8)
    guest.send(mark.encode() + len(program).to_bytes(4) + program + stdin.encode(errors="replace"), last=True)
    finished = guest.finish()
    figure = re.compile(rf"\n{mark} (\w+) (.*)\n")
    stderr = as_text(finished.stderr)
    figures = figure.findall(stderr)
    stderr = figure.sub("", stderr)
    told = dict(figures)
    if not told and stderr.startswith(("bwrap: ", "the kernel refused")):
        raise ToolFailed("sandbox_failed", f"The sandbox could not start the program: {stderr.strip()}")
    # A limit that only the silent repeats hit is not the program's.
    limit = None if told.get("exit") == "0" else finished.limit or _limit_in(told.get("error", ""), stderr)
    exit_code = int(told["exit"]) if told.get("exit", "").isdecimal() else finished.exit_code
    message = guest.limits.message(limit) if limit else _explain(told.get("error"))
    if limit in (Limit.TIME, Limit.OUTPUT) and "wants" in told:
        message = STOPPED["asks"]
    elif told.get("stopped") in STOPPED:
        limit, message = Limit.TIME, STOPPED[told["stopped"]]
    execution = Execution(as_text(finished.stdout), stderr, exit_code, limit, message)
    times = [int(value) / 1e6 for name, value in figures if name == "time" and value.isdecimal()]
    if limit or not times:
        return Measured(execution, None, None, None)
    return Measured(execution, *_middle_and_spread(times), _memory(told, finished))


def as_text(output: bytes) -> str:
    # NUL cannot be stored in every database, or shown in a page.
    return output.decode(errors="replace").replace("\0", "\N{REPLACEMENT CHARACTER}")


def _middle_and_spread(times: list[float]) -> tuple[float, float]:
    middle = statistics.median(times)
    return round(middle, 3), round(3 * statistics.median(abs(time - middle) for time in times), 3)


def _memory(told: dict[str, str], finished: Finished) -> int | None:
    figure = told.get("memory", "")
    return (int(figure) if figure.isdecimal() else 0) or finished.sampled_memory_kb or None


def _limit_in(error: str, stderr: str) -> Limit | None:
    # A pool of processes first makes a semaphore, for which the sandbox has no place.
    if error.startswith(("OSError", "PermissionError")) and "multiprocessing" in stderr:
        return Limit.PROCESSES
    return next((limit for limit, pattern in LIMIT_ERRORS if pattern.search(error)), None)


def _explain(error: str | None) -> str | None:
    if error and END_OF_INPUT.search(error):
        return "The program asked for more input than it was given. Supply its standard input."
    return error and f"The program ended with {error}"
