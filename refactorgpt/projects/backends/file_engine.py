"""The engine that serves a paste, which for a project's file also takes counted smells away and brings none in."""

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace

from refactorgpt import techniques
from refactorgpt.domain.budget import ONE_RUN, Budget
from refactorgpt.domain.caching import cached
from refactorgpt.domain.project import Smell
from refactorgpt.engine.engine import Engine
from refactorgpt.engine.planner import Kind, Planner, State
from refactorgpt.engine.restrictions import Restrictions
from refactorgpt.engine.score import score
from refactorgpt.projects.backends import maintainers
from refactorgpt.projects.backends.half_done import half_done
from refactorgpt.techniques.base import Move, Offer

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
UNTIDY = 0.2
"""Of its score. A file that loses less as a paste was written with care. Most of a library's lose under 0.05."""


@dataclass(kw_only=True)
class FileEngine(Engine):
    smells_in: Callable[[str], Iterable[Smell]]
    _counts: dict[str, Counter[str] | None] = field(default_factory=dict, init=False)

    def _planner(self) -> Planner:
        usual = super()._planner()
        mending = [techniques.discovered()[name] for name in FOR_SMELLS]
        mending = [kind for kind in mending if kind.language is self.toolchain.language]
        if self.is_unguided:
            return replace(usual, techniques=[*mending, *usual.techniques])
        return _FilePlanner(
            *(usual.techniques, usual.read, usual.limits, usual.wishes, usual.on_fault, usual.budget),
            mending=mending,
            smells=self._smells,
            is_tidy=self._is_tidy,
        )

    def _regretted(self, start: State, end: State) -> set[str]:
        is_judged = self._is_tidy and not self.is_unguided
        return super()._regretted(start, end) | (half_done(end) if is_judged else set())

    @cached
    def _is_tidy(self) -> bool:
        code = self.limits.original
        as_a_paste = Engine(self.toolchain, Restrictions(code), lambda note: None, budget=Budget(ONE_RUN)).plan(code)
        return score(as_a_paste.result) > (1 - UNTIDY) * score(self._program(code))

    def _smells(self, text: str) -> Counter[str] | None:
        """By their kinds. None if the text cannot be read."""
        if text not in self._counts:
            is_readable = not self.toolchain.problem(text)
            self._counts[text] = Counter(smell.kind for smell in self.smells_in(text)) if is_readable else None
        return self._counts[text]


@dataclass(kw_only=True)
class _FilePlanner(Planner):
    mending: list[Kind]
    smells: Callable[[str], Counter[str] | None]
    is_tidy: bool

    def refine(self, state: State) -> State:
        """A move that has a true name and takes a smell away is made, even where the score would not pay for it."""
        state = super().refine(state)
        while mended := self._mended(state):
            state = mended
        return state

    def _mended(self, state: State) -> State | None:
        for kind in self.mending:
            for after in self._candidates(state, [kind], self.wishes):
                is_named = isinstance(after.move, Move) and not after.move.unnamed
                if is_named and self._is_allowed(after) and self._count(after) != self._count(state):
                    return after
        return None

    def _made(self, state: State, kind: Kind, offer: Offer) -> State | None:
        welcome = maintainers.welcome(kind, offer, state.program) if self.is_tidy else offer
        return super()._made(state, kind, welcome) if welcome else None

    def _is_allowed(self, after: State, is_forced: bool = False) -> bool:
        """No move may bring a smell in."""
        assert after.parent
        if not super()._is_allowed(after, is_forced):
            return False
        if self.is_tidy and maintainers.overruns_a_line(after.parent.program, after.program):
            return False
        if isinstance(after.move, Move) and after.move.unnamed:
            # It is only suggested, and counting takes a compiler.
            return True
        old, new = self._count(after.parent), self._count(after)
        return old is not None and new is not None and new <= old

    def _count(self, state: State) -> Counter[str] | None:
        return self.smells(state.program.text)
