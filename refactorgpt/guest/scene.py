"""All that the stand-ins of one input share: their answers, and the record of what is done to them."""

import functools
import re
import sys
import zlib
from collections import Counter
from collections.abc import Callable
from types import FrameType
from typing import Any

import answers
import hosting
import tracing

MOST_ACTS = 150
STEPS_PER_CALL = 40
LONGEST_PATH = 140
Json = dict[str, Any]


class Scene:
    def __init__(self, setup: Json, case: Json, charge: Callable[[int], None], printed: Callable[[], int]) -> None:
        """`charge` takes steps from the input, and `printed` says how much the program has printed."""
        self.setup = setup
        self.answers = answers.Answers(case["answers"], case["luck"])
        self.sorts: dict[str, Json] = case["sorts"]
        """What the original was seen to take each pattern of answers for."""
        self.is_rehearsal: bool = case["rehearsal"]
        """Nothing has a sort yet, tests go either way, and each use is reported."""
        self.uses: set[tuple[str, str, Any]] = set()
        self.scope: hosting.Namespace = {}
        self.made: dict[str, Any] = {}
        self.errors: dict[str, type[Exception]] = {}
        self.later: list[Callable[[], None]] = []
        """Calls the handlers that were given to stand-ins."""
        self.functions: list[object] = []
        """All that were given to stand-ins."""
        self.has_failed = False
        self.charge = charge
        self._printed = printed
        self._events: list[str] = []
        self._acts = 0
        self._turns: Counter[str] = Counter()

    def act(self, what: str) -> None:
        self._acts += 1
        if self._acts > MOST_ACTS:
            raise tracing.GoesOn
        self.charge(STEPS_PER_CALL)
        printed = self._printed()
        self._events.append(what + (f", having printed {printed} bytes" if printed else ""))

    def look(self, name: str, call: str) -> None:
        """Records the call of a getter."""
        self.charge(STEPS_PER_CALL)
        if name not in self.setup["pure"]:
            self._events.append(f"?{name} {call}")

    def is_a_getter(self, name: str) -> bool:
        return name in self.setup["pure"] or _matches(self.setup["getters"], name)

    def turn(self, call: str) -> str:
        """Tells a call that acts from earlier ones like it."""
        self._turns[call] += 1
        return call + (f"#{self._turns[call]}" if self._turns[call] > 1 else "")

    def rewind(self) -> None:
        """A call gets the same answers, whether or not a script without a guard has run before it."""
        self._turns.clear()
        self._acts = 0

    def take_events(self) -> list[str]:
        events, self._events = self._events, []
        return events

    def failure(self, call: str) -> str:
        """The name of what this call raises, if it does."""
        if self.has_failed:
            return ""
        guards = self.setup["guards"]
        near: list[str] = []
        frame: FrameType | None = sys._getframe() if guards else None
        while frame:
            if frame.f_code.co_filename == hosting.FILENAME:
                near += (name for first, last, names in guards if first <= frame.f_lineno <= last for name in names)
            frame = frame.f_back
        name = self.answers.failure(call, list(dict.fromkeys(near)))
        self.has_failed = bool(name)
        return name


@functools.lru_cache(maxsize=1024)
def _matches(pattern: str, name: str) -> bool:
    return bool(re.fullmatch(pattern, name))


def shortened(path: str) -> str:
    if len(path) <= LONGEST_PATH:
        return path
    return f"{path[: LONGEST_PATH // 2]}...{zlib.crc32(path.encode(errors='replace')):x}...{path[-35:]}"
