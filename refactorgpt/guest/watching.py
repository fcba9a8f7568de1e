"""Records the arguments that a Python program's functions receive, so that the host can learn their kinds."""

import itertools
import sys
from collections import deque
from types import FrameType
from typing import Any

import hosting

CALLS_PER_FUNCTION = 12
MOST_ITEMS = 30
MOST_EVENTS = 20_000


class Watcher:
    def __init__(self) -> None:
        self.calls: list[tuple[str, dict[str, object]]] = []
        self._counts: dict[str, int] = {}
        self._events = 0

    def __call__(self, frame: FrameType, event: str, _: object) -> None:
        self._events += 1
        if self._events > MOST_EVENTS:
            sys.settrace(None)
        code = frame.f_code
        name = code.co_qualname
        if code.co_filename != hosting.FILENAME or "<" in name or self._counts.get(name, 0) >= CALLS_PER_FUNCTION:
            return
        # Resuming a generator looks like a call, but its parameters may have changed by then.
        if code.co_flags & 0x2A0 and frame.f_lineno != code.co_firstlineno:
            return
        self._counts[name] = self._counts.get(name, 0) + 1
        given = frame.f_locals
        parameters = code.co_varnames[: code.co_argcount + code.co_kwonlyargcount]
        self.calls.append((name, {parameter: outline(given.get(parameter)) for parameter in parameters}))


def outline(value: Any, depth: int = 0) -> object:
    """A scalar as it is; anything else as its class's name and its parts."""
    kind = type(value)
    if value is None or kind is bool or (kind is str and len(value) < 400):
        return value
    if kind in (int, float) and -1e30 < value < 1e30:
        return value
    if depth < 5 and kind in (list, tuple, set, frozenset, deque, bytes, range):
        return [kind.__name__, [outline(item, depth + 1) for item in itertools.islice(value, MOST_ITEMS)]]
    if depth < 5 and isinstance(value, dict):
        pairs = itertools.islice(dict.items(value), MOST_ITEMS)
        return ["dict", [[outline(key, depth + 1), outline(item, depth + 1)] for key, item in pairs]]
    return [kind.__name__.rpartition(".")[2], None]
