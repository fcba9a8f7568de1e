"""Tells the moves of a plan as steps: each with its patch, and with the earlier steps that it needs."""

import itertools
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from refactorgpt.domain.steps import Splice, Step, hunks_of, lines_in, splices_of
from refactorgpt.engine.planner import State
from refactorgpt.techniques.base import Move


@dataclass(frozen=True)
class Told:
    step: Step
    first: State
    last: State

    @property
    def gain(self) -> float:
        assert self.first.parent
        return self.first.parent.score - self.last.score


def tell(path: Sequence[State], backend: str, forced: str | None) -> list[Told]:
    """Like moves in a row make one step. A `forced` technique lends its name to its special cases."""
    found: list[Told] = []
    history = _History(path[0].parent.program.text) if path and path[0].parent else None
    for _, together in itertools.groupby(path, key=lambda state: state.key):
        states = list(together)
        first, kind, moves = (
            states[0],
            states[0].technique,
            [state.move for state in states if isinstance(state.move, Move)],
        )
        assert history and kind and first.move
        more = {1: "", 2: " So too in one more place."}.get(len(states), f" So too in {len(states) - 1} more places.")
        names = tuple(name for move in moves for name in move.names)
        patch, needs = history.add(first.key, states[-1].program.text, names, kind.clears_up)
        name = forced if forced and forced == kind.case_of else kind.name
        why = first.move.why[:1].upper() + first.move.why[1:] + more
        step = Step(name, why, backend, first.key, names, patch, any(move.is_faster for move in moves), needs)
        found += [Told(step, first, states[-1])] if patch else []
    return found


class _History:
    """Knows which steps wrote each line."""

    def __init__(self, text: str) -> None:
        self._lines = lines_in(text)
        self._authors: list[frozenset[str]] = [frozenset()] * len(self._lines)
        self._brought: dict[str, set[str]] = {}
        self._took: dict[str, set[str]] = {}

    def add(
        self, key: str, text: str, names: Sequence[str], clears_up: bool
    ) -> tuple[tuple[Splice, ...], tuple[str, ...]]:
        """A step needs those whose lines it changes or whose names it uses, and those after which it clears up."""
        new = lines_in(text)
        hunks = hunks_of(self._lines, new)
        patch = splices_of(self._lines, new, hunks)
        removed = _words(line for a, b, _, _ in hunks for line in self._lines[a:b])
        added = _words(line for _, _, c, d in hunks for line in new[c:d])
        needs = {author for a, b, _, _ in hunks for authors in self._authors[a:b] for author in authors}
        needs |= {other for other, brought in self._brought.items() if brought & (removed | added)}
        nearby = (other for other in self._took if clears_up and key.split()[1] in ("script", other.split()[1]))
        needs |= {other for other in nearby if self._took[other] & (removed - added)}
        for a, b, c, d in reversed(hunks):
            self._authors[a:b] = [frozenset([key])] * (d - c)
        order = [other for other in self._took if other in needs and other != key]
        self._brought.setdefault(key, set()).update(names)
        self._took.setdefault(key, set()).update(removed)
        self._lines = new
        return patch, tuple(order)


def _words(lines: Iterable[str]) -> set[str]:
    return {word for line in lines for word in re.findall(r"[A-Za-z_$][\w$]*", line)}
