"""Repairs anyone's attempt by putting back as little of the original as it takes."""

import difflib
import itertools
from collections.abc import Callable, Iterator
from dataclasses import dataclass

MOST_TRIES = 40


@dataclass(frozen=True)
class Hunk:
    old: range
    new: range


def put_back(original: str, attempt: str, passes: Callable[[str], bool]) -> tuple[str, list[int]] | None:
    """The repaired code, and the lines of the original that are back in it. None if nothing passes."""
    old, new = original.split("\n"), attempt.split("\n")
    opcodes = difflib.SequenceMatcher(None, old, new, autojunk=False).get_opcodes()
    hunks = [Hunk(range(a, b), range(c, d)) for tag, a, b, c, d in opcodes if tag != "equal"]
    tries = itertools.count()

    def without(back: list[Hunk]) -> str:
        lines = list(new)
        for hunk in sorted(back, key=lambda hunk: hunk.new.start, reverse=True):
            lines[hunk.new.start : hunk.new.stop] = old[hunk.old.start : hunk.old.stop]
        return "\n".join(lines)

    def holds(back: list[Hunk]) -> bool:
        return next(tries) < MOST_TRIES and passes(without(back))

    back = next((few for few in itertools.islice(_few(hunks), MOST_TRIES // 2) if holds(few)), None) or _pared(
        hunks, holds
    )
    back = _pared([piece for hunk in back for piece in _by_line(hunk)], holds)
    repaired = without(back)
    return (repaired, [at + 1 for hunk in back for at in hunk.old]) if passes(repaired) else None


def _few(hunks: list[Hunk]) -> Iterator[list[Hunk]]:
    for count in range(1, min(3, len(hunks))):
        yield from map(
            list,
            sorted(itertools.combinations(hunks, count), key=lambda few: sum(len(h.old) + len(h.new) for h in few)),
        )


def _pared(back: list[Hunk], holds: Callable[[list[Hunk]], bool]) -> list[Hunk]:
    """Leaves out each that is not needed."""
    for hunk in list(back):
        fewer = [other for other in back if other is not hunk]
        back = fewer if fewer and holds(fewer) else back
    return back


def _by_line(hunk: Hunk) -> list[Hunk]:
    if len(hunk.old) != len(hunk.new):
        return [hunk]
    return [Hunk(range(a, a + 1), range(b, b + 1)) for a, b in zip(hunk.old, hunk.new, strict=True)]
