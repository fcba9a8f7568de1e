"""What stand-ins answer. Each answer hangs on its question alone, so both versions get the same."""

import functools
import re
import zlib
from collections.abc import Sequence
from typing import Any

MOST_REPORTED = 120
SIZES = (1, 1, 1, 2, 2, 3)
MOST_ITEMS = 40


class Answers:
    """Serves one input. A question is a verb of `checker.answers`, and a subject."""

    def __init__(self, given: dict[str, Any], luck: dict[str, Any] | None) -> None:
        """What is not `given` is drawn by `luck`. Without that, it is the plainest answer."""
        self.reported: list[tuple[str, Any, Sequence[str]]] = []
        self._given = given
        self._alike = {_without_arguments(question): answer for question, answer in reversed(given.items())}
        self._luck = luck or {"seed": 0, "numbers": [0], "fractions": [0.0], "texts": ["a"]}
        self._known: dict[str, Any] = {}

    def truth(self, verb: str, subject: str, chance: float) -> bool:
        return bool(self._ask(f"{verb} {subject}", _truths(chance)))

    def number(self, subject: str, likely: Sequence[float] = (), is_whole: bool = True) -> Any:
        pool = self._luck["numbers" if is_whole else "fractions"]
        number = self._ask(f"is {subject}", [pool[0], *pool, *likely])
        return int(number) if is_whole else float(number)

    def text(self, subject: str, likely: Sequence[str] = ()) -> str:
        pool = self._luck["texts"]
        return str(self._ask(f"reads {subject}", [pool[0], *pool, *list(likely) * (len(pool) // max(2, len(likely)))]))

    def numeral(self, subject: str) -> str:
        return str(self._ask(f"reads {subject}", [*map(str, self._luck["numbers"]), "x"]))

    def size(self, subject: str) -> int:
        return min(max(1, int(self._ask(f"counts {subject}", (1, *SIZES)))), MOST_ITEMS)

    def choice(self, subject: str, options: Sequence[str]) -> str:
        return str(self._ask(f"picks {subject}", [options[0], *options], options))

    def failure(self, subject: str, options: Sequence[str]) -> str:
        """Never drawn, since the versions may guard different calls: the host gives it to both."""
        question = f"fails {subject}"
        is_given = self._alike and _without_arguments(question) in self._alike
        return str(self._ask(question, ("", ""), ["", *options])) if options or is_given else ""

    def _ask(self, question: str, pool: Sequence[Any], options: Sequence[str] = ()) -> Any:
        """The first of `pool` is the plainest, and the others are drawn from."""
        if question not in self._known:
            answer = self._given.get(question)
            if answer is None and self._alike:
                # An input that is varied in an argument keeps the answers that led it on its way.
                answer = self._alike.get(_without_arguments(question))
            if answer is None:
                roll = hash((zlib.crc32(question.encode(errors="replace")), self._luck["seed"])) >> 8
                answer = pool[1 + roll % (len(pool) - 1) if self._luck["seed"] else 0]
            self._known[question] = answer
            if len(self.reported) < MOST_REPORTED:
                self.reported.append((question, answer, options))
        return self._known[question]


@functools.cache
def _truths(chance: float) -> list[bool]:
    return [chance > 0.5, *(turn < chance * 20 for turn in range(20))]


@functools.lru_cache(maxsize=8192)
def _without_arguments(question: str) -> str:
    count = 1
    while count:
        question, count = re.subn(r"\([^()]*\)", "", question)
    return question
