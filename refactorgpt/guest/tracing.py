"""The hooks that an instrumented Python program calls."""

import builtins
import opcode
import sys
from types import TracebackType
from typing import Any

import hosting

PAIRS_PER_COMPARISON = 4
MOST_PAIRS = 120
MOST_ENDS = 3
MOST_PAUSES = 5000
STEPS_PER_RETRY = 200
"""So that a loop which waits for a file that is not here ends by its steps, long before the clock."""
RAISE = opcode.opmap["RAISE_VARARGS"]


class OutOfSteps(BaseException):
    pass


class OutOfTime(BaseException):
    pass


class KeepsAsking(BaseException):
    """Stops a program that asks again each time it finds that its input has ended."""


class GoesOn(BaseException):
    """Stops a program that calls stand-ins, or sleeps and wakes, for ever. What it did until then is compared."""


class Trace:
    def __init__(self, lines: list[tuple[int, int]], comparisons: int) -> None:
        """`lines` has the first and last line of each site."""
        self._lines = lines
        self._comparisons = comparisons
        self._lefts: list[object] = [None] * comparisons
        self.start(0)
        hooks = {"step": self.step, "hit": self.hit, "left": self.left, "right": self.right, "caught": self.caught}
        for name, hook in {**hooks, "class": self.give_a_steady_hash}.items():
            setattr(builtins, f"_rg_{name}", hook)

    def start(self, steps: int, fault: int = -1) -> None:
        self.cut_short: dict[int, str] = {}
        self._ends: set[BaseException] = set()
        self._pauses, self._slept = 0, 0.0
        self.steps_left = steps
        self.is_out_of_time = False
        self.seen = [0] * len(self._lines)
        self.pairs: list[tuple[int, object, object]] = []
        self._room = [PAIRS_PER_COMPARISON] * self._comparisons
        self._hashed: dict[int, tuple[int, object]] = {}
        vars(builtins).update(_rg_seen=self.seen, _rg_fault=fault)

    def step(self) -> bool:
        self.steps_left -= 1
        if self.steps_left < 0:
            raise OutOfSteps
        return True

    def time_is_up(self, *_: object) -> None:
        """It is noted, since the program or a library may swallow the error."""
        self.is_out_of_time = True
        raise OutOfTime

    def charge(self, steps: int) -> None:
        self.steps_left -= steps - 1
        self.step()

    def pause(self, seconds: float) -> None:
        """A program that goes on sleeping is meant never to end, and need not be given all of its steps."""
        self._pauses += 1
        if self._pauses <= MOST_PAUSES:
            self._slept += seconds
        elif (threading := sys.modules.get("threading")) and threading.active_count() > 1:
            # Where the other threads stand by now is chance.
            self.steps_left = 0
            self.step()
        else:
            raise GoesOn(self._slept)

    def hit(self, site: int) -> None:
        self.seen[site] += 1

    def left(self, comparison: int, value: object) -> object:
        self._lefts[comparison] = value
        return value

    def right(self, comparison: int, value: object) -> object:
        if self._room[comparison]:
            self._room[comparison] -= 1
            left = self._lefts[comparison]
            if _is_plain(left) and len(self.pairs) < MOST_PAIRS:
                members: Any = value if type(value) in (tuple, list, set, frozenset, dict) else (value,)
                if len(members) < 9:
                    self.pairs += [(comparison, left, member) for member in members if _is_plain(member)]
        return value

    def caught(self) -> None:
        error = sys.exception()
        if isinstance(error, OutOfSteps | OutOfTime | KeepsAsking | GoesOn):
            raise error
        if isinstance(error, EOFError) and "reading a line" in str(error):
            self._ends.add(error)
        if len(self._ends) > MOST_ENDS:
            raise KeepsAsking
        # The sandbox makes these happen, so a line that met one was not really tried.
        if isinstance(error, OSError | ImportError) and not is_own(error):
            self.forget(error)
            self.charge(STEPS_PER_RETRY)

    def forget(self, error: BaseException) -> None:
        """Take back one visit to each site that an error cut short."""
        lines, traceback = set(), error.__traceback__
        while traceback:
            code = traceback.tb_frame.f_code
            if code.co_filename == hosting.FILENAME and code.co_code[traceback.tb_lasti] != RAISE:
                lines.add(traceback.tb_lineno)
            traceback = traceback.tb_next
        for site, (first, last) in enumerate(self._lines):
            if self.seen[site] and any(first <= line <= last for line in lines):
                self.seen[site] -= 1
                self.cut_short |= {} if isinstance(error, EOFError) else {site: type(error).__name__}

    def identity(self, value: object) -> int:
        return self._hashed.setdefault(id(value), (len(self._hashed) + 1, value))[0]

    def give_a_steady_hash(self, made: Any) -> Any:
        """The default hash is an address, which would put a set of objects in another order in each process."""
        if isinstance(made, type) and vars(object)["__hash__"] is made.__hash__:
            made.__hash__ = lambda instance: self.identity(instance)  # type: ignore[method-assign,assignment,misc]
        return made


def is_own(error: BaseException) -> bool:
    """Whether a `raise` or `assert` of the program made it, and so worded its message."""
    last = _innermost(error)
    if last is None or last.tb_frame.f_code.co_filename not in (hosting.FILENAME, hosting.EXAMPLE):
        return False
    return bool(last.tb_frame.f_code.co_code[last.tb_lasti] == RAISE)


def failing_line(error: BaseException) -> int | None:
    """None if the error arose in other code than the program's."""
    last = _innermost(error)
    return last.tb_lineno if last and last.tb_frame.f_code.co_filename == hosting.FILENAME else None


def _innermost(error: BaseException) -> TracebackType | None:
    last = error.__traceback__
    while last and last.tb_next:
        last = last.tb_next
    return last


def _is_plain(value: Any) -> bool:
    kind = type(value)
    return len(value) < 80 if kind is str else (kind is int or kind is float) and -1e18 < value < 1e18
