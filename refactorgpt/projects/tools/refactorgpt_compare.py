"""Runs some of a repository's tests in the sandbox, and says of each what the changed code did in it.

Its argument is a JSON request. Each line of the answer is a mark, which it reads from standard input, and then JSON.
"""

from __future__ import annotations

import importlib.util
import inspect
import itertools
import json
import os
import re
import runpy
import signal
import sys
import zlib
from collections.abc import Iterator
from types import CodeType, FrameType
from typing import Any

from refactorgpt_watch import Log, run_pytest, run_unittest

MOST_STEPS, MORE_SECONDS = 1_000_000, 3
"""Of one test. After these steps it is no longer traced, and is stopped if it then takes this much of the processor."""
MOST_PARTS, MOST_DEPTH = 400, 6
MOST_ROWS = 100
MOST_CALLS = 200
"""Of one test. Lines that only later calls reach do not count."""
SCALARS: tuple[Any, ...] = (str, bytes, int, float, complex)
CONTAINERS: tuple[Any, ...] = (list, tuple, set, frozenset)
ADDRESS = re.compile(r"0x[0-9a-f]{6,}")


class Stopped(Exception):
    """The changed code has run for too long in one test."""


class Comparison(Log):
    """A call from outside into a changed file is written down, if it runs a changed function."""

    def __init__(self, request: dict[str, Any]) -> None:
        self._answers = open(os.dup(1), "w", encoding="utf-8", buffering=1)  # noqa: SIM115
        self._mark, self._top = input(), request["top"]
        self._changed = {os.path.join(self._top, path): set(lines) for path, lines in request["changed"].items()}
        self._known: dict[tuple[str, CodeType], bool] = {}
        # freezegun cannot extend the `datetime` that is held.
        held = "random" if importlib.util.find_spec("freezegun") else "date random"
        self._world = runpy.run_path(request["determinism"])["FixedWorld"](held, lambda seconds: None)
        self._begin()

    def enter(self, group: str) -> None:
        self._begin()

    def write(self, *fields: object) -> None:
        word, name, *said = fields
        if word in ("passed", "failed"):
            signal.setitimer(signal.ITIMER_PROF, 0)
            failure = (" ".join(map(str, said)).strip() or word) if word == "failed" else ""
            ran: dict[str, object] = {"failure": failure.replace(self._top, "")[:400], "was_stopped": self._was_stopped}
            if self._steps <= MOST_STEPS:
                ran |= {"reached": self._places(), "results": str(self._digest)}
            # The name of a row may hold a path, which is another on each side.
            answer = json.dumps([str(name).replace(self._top, ""), ran])
            self._answers.write(f"\n{self._mark}{answer}\n")

    def _begin(self) -> None:
        self._reached: set[tuple[str, CodeType, int]] = set()
        self._digest = self._steps = self._calls = 0
        self._outermost: FrameType | None = None
        self._has_run_a_change = self._was_stopped = False
        self._raised: object = None
        self._given: list[object] = []
        self._world.restart(0)
        sys.settrace(self._on_call)

    def _places(self) -> dict[str, list[object]]:
        """The line and column of each instruction that ran."""
        positions = {code: list(code.co_positions()) for code in {code for _, code, _ in self._reached}}
        found: dict[str, set[object]] = {}
        for file, code, offset in self._reached:
            line, _, column, _ = positions[code][offset // 2]
            found.setdefault(self.relative(file), set()).add((line or 0, column or 0))
        return {path: list(places) for path, places in found.items()}

    def _stop(self, *_: object) -> None:
        self._was_stopped = True
        raise Stopped

    def _on_call(self, frame: FrameType, event: str, argument: object) -> Any:
        code = frame.f_code
        if code.co_filename not in self._changed or not code.co_flags & inspect.CO_OPTIMIZED:
            return None
        if self._outermost is None:
            self._outermost, self._has_run_a_change, self._raised = frame, False, None
            starred = bool(code.co_flags & inspect.CO_VARARGS) + bool(code.co_flags & inspect.CO_VARKEYWORDS)
            names = code.co_varnames[: code.co_argcount + code.co_kwonlyargcount + starred]
            self._given = [frame.f_locals.get(name) for name in names]
        if self._is_changed(code):
            self._has_run_a_change, frame.f_trace_opcodes = True, self._calls < MOST_CALLS
        elif frame is not self._outermost:
            return None
        return self._on_event

    def _is_changed(self, code: CodeType) -> bool:
        key = code.co_filename, code
        if key not in self._known:
            last = max((line or 0 for _, _, line in code.co_lines()), default=0)
            self._known[key] = not self._changed[code.co_filename].isdisjoint(range(code.co_firstlineno, last + 1))
        return self._known[key]

    def _on_event(self, frame: FrameType, event: str, argument: Any) -> Any:
        self._steps += 1
        if self._steps > MOST_STEPS:
            sys.settrace(None)
            signal.signal(signal.SIGPROF, self._stop)
            signal.setitimer(signal.ITIMER_PROF, MORE_SECONDS)
            return None
        if event == "opcode":
            self._reached.add((frame.f_code.co_filename, frame.f_code, frame.f_lasti))
        if frame is self._outermost:
            if event == "return":
                self._leave(argument)
            elif event == "exception":
                self._raised = argument[1]
        return self._on_event

    def _leave(self, result: object) -> None:
        self._outermost = None
        if self._has_run_a_change and self._calls < MOST_CALLS:
            self._calls += 1
            for value in (self._raised if result is None else result, *self._given):
                text = ADDRESS.sub("", " ".join(itertools.islice(_parts(value, 0), MOST_PARTS)))
                self._digest = zlib.crc32(text.replace(self._top, "").encode(errors="replace"), self._digest)


def pytest_collection_modifyitems(items: list[Any]) -> None:
    """Of a test with very many rows, the first and the last are run. New rows most often come last."""
    rows = (list(same) for _, same in itertools.groupby(items, key=lambda item: item.nodeid.partition("[")[0]))
    items[:] = [item for each in rows for item in (*each[:MOST_ROWS], *each[MOST_ROWS:][-MOST_ROWS:])]


def _parts(value: Any, depth: int) -> Iterator[str]:
    """Without running any of the repository's code, where that can be helped."""
    kind = type(value)
    yield kind.__name__
    if depth > MOST_DEPTH or issubclass(kind, type) or inspect.ismodule(value) or inspect.isroutine(value):
        return
    fields = object.__getattribute__(value, "__dict__") if kind.__dictoffset__ else {}
    inner: list[object] = [*fields.values(), *(value.args if issubclass(kind, BaseException) else ())]
    if base := next((each for each in SCALARS if issubclass(kind, each)), None):
        yield base.__repr__(value)
    elif issubclass(kind, dict):
        inner += itertools.islice(dict.items(value), MOST_PARTS)
    elif container := next((each for each in CONTAINERS if issubclass(kind, each)), None):
        inner += itertools.islice(container.__iter__(value), MOST_PARTS)
    elif kind.__module__.partition(".")[0] in sys.stdlib_module_names and not inner:
        yield repr(value)
    else:
        slots = (each for base in kind.__mro__ for each in vars(base).values() if inspect.ismemberdescriptor(each))
        inner += [getattr(value, each.__name__, None) for each in slots if not each.__name__.startswith("__")]
    for each in inner:
        yield from _parts(each, depth + 1)


def main() -> None:
    with open(sys.argv.pop(), encoding="utf-8") as file:
        request = json.load(file)
    os.chdir(request["top"])
    sys.path[:0] = request["path"]
    # The repository's own options may ask for plugins that are not here, or for a pytest of another year.
    plain = "-p no:cacheprovider -o addopts= -o filterwarnings="
    os.environ["PYTEST_ADDOPTS"] = f"{plain} --tb=line --continue-on-collection-errors"
    os.environ["PYTEST_PLUGINS"] = "refactorgpt_compare"
    run = run_pytest if importlib.util.find_spec("pytest") else run_unittest
    run(Comparison(request), {**request, "may_fail": True, "is_traced": False})


if __name__ == "__main__":
    main()
