"""Waits for a Python program, runs it as a script, then repeats it in silence to time it.

Standard input has a mark of 16 letters, the program's size in 4 bytes, the program, and then the program's own input.
The figures follow the program's own standard error, each on a line that starts with the mark.
It imports next to nothing, so that the memory that it reports is the program's.
"""

import os
import sys
import time

import hosting

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

MOST_RUNS = 7
REPEAT_WITHIN_NS = 300_000_000
MOST_SLEEP_SECONDS = 1.1
MOST_ENDS = 20
"""How often a program may find that its input has ended, and ask again."""


class WaitLimit:
    """Ends a program that would only go on waiting, in a way that no `except` can catch."""

    def __init__(self, source: str, text: bytes, stop: "Callable[[str], None]") -> None:
        self._stop = stop
        self._asks_left = len(text.splitlines()) + MOST_ENDS
        self._real_sleep = time.sleep
        self._slept = self._awake_at = 0.0
        self.is_on = True
        if "sleep" in source:
            vars(time)["sleep"] = self._sleep
        if "input" in source:
            sys.addaudithook(self._audit)

    def _sleep(self, seconds: float) -> None:
        """One long pause is sat out. Those of several threads count once where they overlap."""
        now, is_first = time.monotonic(), not self._awake_at
        if isinstance(seconds, int | float) and now + seconds > self._awake_at:
            self._slept += now + seconds - max(now, self._awake_at)
            self._awake_at = now + seconds
        if self.is_on and not is_first and self._slept > MOST_SLEEP_SECONDS:
            self._stop("pauses")
        self._real_sleep(seconds)

    def _audit(self, event: str, _: object) -> None:
        if event == "builtins.input" and self.is_on:
            self._asks_left -= 1
            if self._asks_left < 0:
                self._stop("asks")


def run_once(source: str, stdin: hosting.StandardInput, text: bytes) -> "tuple[int, BaseException | None]":
    code = compile(source, hosting.FILENAME, "exec", dont_inherit=True)
    namespace = hosting.new_module("__main__")
    stdin.load(text)
    failure = None
    started = time.perf_counter_ns()
    try:
        exec(code, namespace)
    except BaseException as error:
        failure = error
    hosting.wind_down()
    return time.perf_counter_ns() - started, failure


def report_failure(failure: "BaseException | None", source: str) -> int:
    """Write what the interpreter would, and return its exit status."""
    if failure is None:
        return 0
    if isinstance(failure, SystemExit):
        return hosting.exit_status(failure)
    import linecache
    import traceback

    linecache.cache[hosting.FILENAME] = (len(source), None, source.splitlines(keepends=True), hosting.FILENAME)
    own_frames = failure.__traceback__.tb_next if failure.__traceback__ else None
    traceback.print_exception(type(failure), failure, own_frames)
    return 1


def peak_memory_kb() -> int:
    # Not ru_maxrss on Linux: that survives exec, and would be the server's.
    try:
        with open("/proc/self/status", "rb") as status:
            return next(int(line.split()[1]) for line in status if line.startswith(b"VmHWM"))
    except (OSError, StopIteration):
        if sys.platform != "darwin":
            return 0
        import resource

        return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss >> 10


def flush() -> None:
    for stream in (sys.stdout, sys.stderr, sys.__stdout__):
        try:
            if stream:
                stream.flush()
        except (OSError, ValueError, AttributeError):
            continue


def main() -> None:
    mark = sys.stdin.buffer.read(16).decode()
    source = sys.stdin.buffer.read(int.from_bytes(sys.stdin.buffer.read(4))).decode()
    text = sys.stdin.buffer.read()
    figures = os.dup(2)
    stdin = hosting.StandardInput()
    hosting.prepare()
    # As in a terminal, so that what was printed before a limit is hit is not lost.
    sys.stdout.reconfigure(line_buffering=True)  # type: ignore[union-attr]

    def tell(name: str, value: object) -> None:
        os.write(figures, f"\n{mark} {name} {value}\n".encode(errors="replace"))

    def stop(cause: str) -> None:
        flush()
        tell("stopped", cause)
        os._exit(1)

    wait_limit = WaitLimit(source, text, stop)
    spent, failure = run_once(source, stdin, text)
    wait_limit.is_on = False
    memory = peak_memory_kb()
    status = report_failure(failure, source)
    flush()
    tell("exit", status)
    tell("memory", memory)
    tell("time", spent)
    if failure is not None and not isinstance(failure, SystemExit):
        tell("error", f"{type(failure).__name__}: {failure}".splitlines()[0])
        os._exit(status)
    silence = os.open(os.devnull, os.O_WRONLY)
    os.dup2(silence, 1)
    os.dup2(silence, 2)
    for _ in range(MOST_RUNS - 1):
        if spent > REPEAT_WITHIN_NS:
            break
        elapsed, repeated = run_once(source, stdin, text)
        if type(repeated) is not type(failure):
            break
        tell("time", elapsed)
        spent += elapsed
    os._exit(status)


if __name__ == "__main__":
    main()
