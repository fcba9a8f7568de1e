"""Makes a plan for one text, and sees to it that what it proposes compiles."""

import bisect
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

from refactorgpt import techniques
from refactorgpt.code.program import Program
from refactorgpt.domain.budget import ONE_PLAN, Budget
from refactorgpt.domain.findings import Finding, overlap
from refactorgpt.domain.run import Proposal
from refactorgpt.engine.planner import Kind, Planner, State
from refactorgpt.engine.restrictions import Restrictions
from refactorgpt.engine.score import is_worse
from refactorgpt.engine.steps import Told, tell
from refactorgpt.languages.toolchain import Toolchain
from refactorgpt.techniques.base import Move, Refusal, Wishes

MOST_REPLANS = 6
MOST_WORK = 4 * ONE_PLAN
"""Of one plan, where nobody is waiting for it."""
UNFINISHED = "The code is large, so the engine stopped before it had tried every move. Refactor the result to go on."


@dataclass(frozen=True)
class Plan:
    restructured: Proposal | None
    refined: Proposal | None
    """Goes on from the other."""
    findings: list[tuple[float, Finding]]
    """One for each step and each suggestion, with what it is worth."""
    result: Program
    refusals: Sequence[Refusal]

    @property
    def whole(self) -> Proposal | None:
        first, last = self.restructured, self.refined
        if not first or not last:
            return first or last
        return Proposal(last.code, (*first.steps, *last.steps), (*first.removes, *last.removes))


@dataclass
class Engine:
    toolchain: Toolchain
    limits: Restrictions
    note: Callable[[str], None]
    backend: str = "rules"
    renames: Mapping[str, str] = field(default_factory=dict)
    forced: str | None = None
    is_cut: bool = False
    """The code is members of a class that is not here."""
    is_unguided: bool = False
    """It has no findings to go by, and weighs nothing."""
    budget: Budget = field(default_factory=Budget)
    """Of the whole run, to which its plans are charged."""
    _plans: dict[tuple[object, ...], Plan] = field(default_factory=dict, init=False)

    def plan(self, code: str, only_refines: bool = False) -> Plan:
        limits = self.limits
        key = (code, only_refines, self.is_unguided, frozenset(limits.rejected), frozenset(limits.frozen))
        if key not in self._plans:
            plan = self._plans[key] = self._compiling_plan(code, only_refines)
            # Planning may have rejected more steps, and the plan holds for those restrictions too.
            self._plans[code, only_refines, self.is_unguided, frozenset(limits.rejected), frozenset(limits.frozen)] = (
                plan
            )
        return self._plans[key]

    def make(self, code: str, suggestion: Finding, names: Sequence[str]) -> Proposal | None:
        """That one move under these names, and the clearing up after it. `code` need not be what it was found in."""
        start, kinds = State(self._program(code)), self._kinds(suggestion.technique)
        clearing = [kind for kind in self._kinds() if kind.clears_up]

        def planner(renames: Mapping[str, str]) -> Planner:
            return Planner(clearing, self._read, self.limits, Wishes(renames), self._report)

        def likeness(state: State) -> tuple[bool, bool, int]:
            """Code that has moved is found by what is said of it."""
            assert state.move
            is_said = _without_numbers(suggestion.why).startswith(_without_numbers(state.move.why))
            overlaps = overlap(state.lines, suggestion.lines)
            return is_said, overlaps, -sum(abs(a - b) for a, b in zip(state.lines, suggestion.lines, strict=True))

        like = [state for state in planner({}).moves(start, kinds) if len(_placeholders(state)) == len(names)]
        nearest = max(like, key=likeness, default=None)
        if not nearest or not any(likeness(nearest)[:2]):
            return None
        naming = planner(dict(zip(_placeholders(nearest), names, strict=True)))
        named = (
            state for state in naming.moves(start, kinds) if isinstance(state.move, Move) and not state.move.unnamed
        )
        made = next((state for state in named if (state.key, state.lines) == (nearest.key, nearest.lines)), None)
        path = naming.clear_up_after(made, kinds).path() if made else []
        return _proposal(tell(path, self.backend, suggestion.technique))

    def _kinds(self, name: str | None = None) -> list[Kind]:
        """All for this language, or those that go by this name."""
        kinds = techniques.called(name) if name else techniques.for_snippets().values()
        return [kind for kind in kinds if kind.language in (None, self.toolchain.language)]

    def _compiling_plan(self, code: str, only_refines: bool) -> Plan:
        start = State(self._program(code))
        for _ in range(MOST_REPLANS):
            planner = self._planner()
            middle, end = self._run(planner, start, only_refines)
            self.budget.spend(planner.budget.spent)
            if partial := planner.blocked & {state.key for state in end.path()}:
                # Like places are treated all or none.
                self.limits.rejected |= partial
                continue
            if regretted := self._regretted(start, end):
                self.limits.rejected |= regretted
                continue
            broken = self._first_broken(code, middle) or self._first_broken(code, end)
            if not broken:
                if planner.budget.is_spent:
                    self.note(UNFINISHED)
                return self._told(planner, start, middle, end)
            self.limits.rejected.add(broken.key)
        return self._told(planner, start, start, start)

    def _regretted(self, start: State, end: State) -> set[str]:
        """The steps that only the end shows to be wrong.

        To treat the last of some like places need not pay. If it costs more than all else gains, none is treated.
        """
        path = end.path()
        if self.forced or not any(each.technique and each.technique.completes for each in path):
            return set()
        added = {each.key for each in path if isinstance(each.move, Move) and each.move.helpers}
        return added if is_worse(end.program, start.program) else set()

    def _planner(self) -> Planner:
        kinds = [kind for kind in self._kinds() if kind.clears_up or not self.forced]
        wishes = Wishes(self.renames, focus=self.limits.focus)
        budget = Budget(ONE_PLAN if self.budget.is_limited else MOST_WORK)
        return Planner(kinds, self._read, self.limits, wishes, self._report, budget)

    def _run(self, planner: Planner, start: State, only_refines: bool) -> tuple[State, State]:
        if self.forced:
            middle = start if only_refines else planner.force(start, self._kinds(self.forced))
            return middle, middle
        middle = (
            start if only_refines else planner.first_moves(start) if self.is_unguided else planner.restructure(start)
        )
        return middle, planner.refine(middle)

    def _read(self, text: str) -> Program | None:
        return None if self.toolchain.problem(text) else self._program(text)

    def _program(self, text: str) -> Program:
        program = self.toolchain.program(text)
        return program.as_cut if self.is_cut else program

    def _report(self, kind: Kind) -> None:
        self.note(f"{kind.title} broke on this code, and was left out.")

    def _first_broken(self, code: str, end: State) -> State | None:
        """Most faults are foreseen on the tree, so the compiler is asked only about the end, and then by bisection."""

        def is_broken(state: State) -> bool:
            return not self.toolchain.complaints(state.program.text) <= self.toolchain.complaints(code)

        path = end.path()
        return (
            path[bisect.bisect_left(path, True, hi=len(path) - 1, key=is_broken)] if path and is_broken(end) else None
        )

    def _told(self, planner: Planner, start: State, middle: State, end: State) -> Plan:
        told = tell(end.path(), self.backend, self.forced)
        first = [each for each in told if each.last.count <= middle.count]
        findings = [(each.gain, self._finding(each.first, each.step.why)) for each in told]
        for state in planner.suggestions.values():
            assert isinstance(state.move, Move) and state.parent
            if _still_stands(state, end):
                findings.append(((state.parent.score - state.score) / 2, self._finding(state, state.move.why)))
        return Plan(_proposal(first), _proposal(told[len(first) :]), findings, end.program, planner.refusals)

    def _finding(self, state: State, why: str) -> Finding:
        assert state.technique
        placeholders = _placeholders(state)
        return Finding(
            techniques.general_name(state.technique.name), state.lines, why, bool(placeholders), placeholders
        )


def _without_numbers(why: str) -> str:
    return re.sub(r"\d+", "", why)


def _placeholders(state: State) -> tuple[str, ...]:
    return tuple(state.move.unnamed) if isinstance(state.move, Move) else ()


def _proposal(told: Sequence[Told]) -> Proposal | None:
    if not told:
        return None
    moves = (state.move for state in told[-1].last.path() if state.count >= told[0].first.count)
    removes = tuple(name for move in moves if isinstance(move, Move) for name in move.removes)
    return Proposal(told[-1].last.program.text, tuple(each.step for each in told), removes)


def _still_stands(suggestion: State, end: State) -> bool:
    """Whether the code that a suggestion is about has stayed where it was."""
    assert isinstance(suggestion.move, Move)
    routine = end.program.routine(suggestion.move.routine.function.callee)
    starts = {each.origin.start for each in suggestion.move.place for each in each.nodes if each.origin}
    standing = {each.origin.start for each in routine.parents if each.origin} if routine else set()
    return len(starts & standing) > 0.8 * len(starts)
