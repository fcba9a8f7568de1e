"""The engine that serves a paste, which for a class also takes counted smells away and brings none in."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from refactorgpt import techniques
from refactorgpt.engine.engine import Engine
from refactorgpt.engine.planner import Kind, Planner, State
from refactorgpt.languages.java.dialect import JavaDialect
from refactorgpt.smells import facts
from refactorgpt.techniques.base import Move

FOR_SMELLS = (
    "split_method",
    "name_condition",
    "name_part",
    "name_lambda_part",
    "return_short_case_first",
    "list_characters",
    "name_number",
    "add_default_case",
)
"""Each can take a counted smell away. They are tried in this order."""


class SmellEngine(Engine):
    def _planner(self) -> Planner:
        usual = super()._planner()
        if self.is_unguided:
            return replace(usual, techniques=[*_kinds(FOR_SMELLS), *usual.techniques])
        return _SmellPlanner(usual.techniques, usual.read, usual.limits, usual.wishes, usual.on_fault, usual.budget)


@dataclass
class _SmellPlanner(Planner):
    _counts: dict[str, Counter[str] | None] = field(default_factory=dict)

    def refine(self, state: State) -> State:
        """A move that has a true name and takes a smell away is made, even where the score would not pay for it."""
        state = super().refine(state)
        while mended := self._mended(state):
            state = mended
        return state

    def _mended(self, state: State) -> State | None:
        for kind in _kinds(FOR_SMELLS):
            for after in self._candidates(state, [kind], self.wishes):
                is_named = isinstance(after.move, Move) and not after.move.unnamed
                if is_named and self._is_allowed(after) and self._smells(after) != self._smells(state):
                    return after
        return None

    def _is_allowed(self, after: State, is_forced: bool = False) -> bool:
        """No move may bring a smell in."""
        assert after.parent
        if not super()._is_allowed(after, is_forced):
            return False
        old, new = self._smells(after.parent), self._smells(after)
        return old is not None and new is not None and new <= old

    def _smells(self, state: State) -> Counter[str] | None:
        """By their kinds. None if the text cannot be read."""
        text = state.program.text
        if text not in self._counts:
            dialect = program.dialect if (program := self.read(text)) else None
            found = facts.read("", text, dialect.tree).smells if isinstance(dialect, JavaDialect) else None
            self._counts[text] = None if found is None else Counter(smell.kind for smell in found)
        return self._counts[text]


def _kinds(names: Iterable[str]) -> list[Kind]:
    return [techniques.discovered()[name] for name in names]
