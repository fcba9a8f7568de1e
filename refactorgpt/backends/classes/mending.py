"""The engine, for code that people maintain: it changes only what has a smell, and values a smell that goes."""

from collections.abc import Iterable
from dataclasses import dataclass

from refactorgpt.code.expressions import Logical
from refactorgpt.code.nodes import find
from refactorgpt.code.program import Program
from refactorgpt.code.routine import Routine
from refactorgpt.code.statements import Arm
from refactorgpt.domain.project import Smell
from refactorgpt.engine.engine import Engine
from refactorgpt.engine.limits import Limits
from refactorgpt.engine.planner import Planner, State
from refactorgpt.languages.java.dialect import JavaDialect
from refactorgpt.smells import facts
from refactorgpt.smells.method_smells import COMPLEX_CONDITIONAL
from refactorgpt.techniques.base import Move

MENDED_INSIDE = (
    "Complex Conditional",
    "Complex Method",
    "Long Method",
    "Long Statement",
    "Magic Number",
    "Missing Default",
)
"""No change to a method's body takes away any of the others."""
REMEDIES = ("extract_method", "decompose_conditional", "extract_variable", "name_constant")


@dataclass
class SmellLimits(Limits):
    smelly_lines: frozenset[int] = frozenset()

    def may_change(self, routine: Routine) -> bool:
        """By lines, since a name would also stand for its overloads."""
        origin, source = routine.function.origin, routine.dialect.source
        if routine.is_script or not origin:
            return bool(self.smelly_lines)
        return not self.smelly_lines.isdisjoint(range(source.line(origin.start), source.line(origin.stop - 1) + 1))

    def allow(self, before: Program, after: Program, changed: Iterable[Routine]) -> bool:
        """Tests that are merged must not make a new smell."""
        return super().allow(before, after, changed) and _complex_tests(after) <= _complex_tests(before)


class SmellEngine(Engine):
    def _planner(self) -> Planner:
        usual = super()._planner()
        if self.is_blind:
            return usual
        return _SmellPlanner(usual.techniques, usual.read, usual.limits, usual.wishes, usual.on_fault)


class _SmellPlanner(Planner):
    def refine(self, state: State) -> State:
        """A move that has a true name and takes a smell away is made, even where the score would not pay for it."""
        state = super().refine(state)
        while mended := self._mended(state):
            state = mended
        return state

    def _mended(self, state: State) -> State | None:
        made = self._candidates(state, [kind for kind in self.techniques if kind.name in REMEDIES], self.wishes)
        named = [after for after in made if isinstance(after.move, Move) and not after.move.unnamed]
        before = self._count(state) if named else None
        for after in sorted(named, key=lambda after: after.score):
            left = self._count(after) if self._is_allowed(after) else None
            if before and left is not None and left < before:
                return after
        return None

    def _count(self, state: State) -> int | None:
        program = self.read(state.program.text)
        return len(_smells(program)) if program else None


def limits_of(program: Program) -> SmellLimits:
    lines = frozenset(smell.line for smell in _smells(program) if smell.kind in MENDED_INSIDE)
    return SmellLimits(program.dialect.source.code, smelly_lines=lines)


def _smells(program: Program) -> tuple[Smell, ...]:
    """Of the text that it was read from."""
    assert isinstance(program.dialect, JavaDialect)
    return facts.read("", program.dialect.source.code, program.dialect.tree).smells


def _complex_tests(program: Program) -> int:
    tests = (arm.test for routine in program.routines for arm in routine.all(Arm))
    return sum(1 + sum(len(each.operands) - 1 for each in find(Logical, test)) >= COMPLEX_CONDITIONAL for test in tests)
