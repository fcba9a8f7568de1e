"""Works as a careful engineer does: simplify, share, divide and refine, until nothing changes.

A move is kept if the whole version scores better once the clearing up after it is done.
"""

import logging
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace

from refactorgpt.code.expressions import Callee
from refactorgpt.code.nodes import Node, size_of
from refactorgpt.code.printer import Unwritable
from refactorgpt.code.program import Program
from refactorgpt.code.routine import Routine
from refactorgpt.domain.budget import Budget
from refactorgpt.domain.caching import cached
from refactorgpt.engine import vetoes
from refactorgpt.engine.restrictions import Restrictions
from refactorgpt.engine.score import score, without_repetition
from refactorgpt.techniques.base import Move, Offer, Phase, Refusal, Rewrite, Technique, Wishes

MARGIN = 0.25
"""A move must gain this much, so that no two undo each other."""
RIVALS = 4
"""Of the moves that want the same code, how many are followed through to see which ends best."""
MOST_MOVES = 400
MOST_DEPTH = 2
"""How many moves that do not pay by themselves may follow each other."""
LEAST_EARLY_SHARE = 30
"""Smaller copies wait until the code around them is simple, which may show them to be part of larger ones."""
WORK_OF_WEIGHING, WORK_OF_LOOKING = 1 / 200, 1 / 8000
"""For each token of a function that a move changes, and of one that a technique looks at."""
Kind = type[Technique]


@dataclass(eq=False)
class State:
    """A version, and how it came about."""

    program: Program
    parent: "State | None" = None
    technique: Kind | None = None
    move: Move | Rewrite | None = None
    key: str = ""
    lines: tuple[int, int] = (1, 1)
    """Of the move, in the original."""
    count: int = 0

    @cached
    def score(self) -> float:
        return score(self.program)

    @cached
    def plain_score(self) -> float:
        return without_repetition(self.program)

    def gains_on(self, earlier: "State", phase: Phase) -> bool:
        if phase is Phase.SIMPLIFY:
            return self.plain_score < earlier.plain_score - MARGIN
        return self.score < earlier.score - MARGIN

    def goes_back_on(self, earlier: "State") -> bool:
        """Whether it is a version that came before that one. Simplifying has its own score, so moves can circle."""
        key = self.program.module.key
        befores = (state.parent.program.module.key for state in earlier.path() if state.parent)
        return key != earlier.program.module.key and key in befores

    def path(self) -> "list[State]":
        """Without the first version."""
        found, state = [], self
        while state.parent:
            found.append(state)
            state = state.parent
        return found[::-1]


@dataclass
class Planner:
    techniques: Sequence[Kind]
    read: Callable[[str], Program | None]
    """None for text that does not parse."""
    limits: Restrictions
    wishes: Wishes
    on_fault: Callable[[Kind], None]
    budget: Budget = field(default_factory=Budget)
    """When it is spent, no more is offered, and the plan ends where it stands."""
    suggestions: dict[str, State] = field(default_factory=dict)
    """Moves that would pay, and lack a name."""
    refusals: list[Refusal] = field(default_factory=list)
    blocked: set[str] = field(default_factory=set)
    """The keys of steps of which a move would change a line that must stay."""
    _settled: set[tuple[object, ...]] = field(default_factory=set)
    """The bodies that the local techniques can do no more for."""
    _spent: dict[Phase, set[Node]] = field(default_factory=lambda: defaultdict(set))
    """Likewise, for the other techniques of each phase."""
    _put_off: set[Callee] = field(default_factory=set)
    """The functions with a move that another has overtaken, and that must be offered anew."""
    _broken: set[Kind] = field(default_factory=set)
    _may_reshape: bool = True
    _there_before: set[tuple[Kind | None, tuple[int, int]]] = field(default_factory=set)
    """The moves that were on offer before a forced one, and so do not clear up after it."""

    def restructure(self, state: State) -> State:
        """Simplifies, shares and divides, until nothing changes."""
        self._may_reshape = False
        state = self._tidy(self._across(state, Phase.SIMPLIFY), None, 0)
        state = self._across(state, Phase.SHARE)
        self._may_reshape = True
        self._spent.clear()
        while True:
            start = state
            state = self._tidy(self._across(state, Phase.SIMPLIFY), None, 0)
            state = self._across(self._across(state, Phase.SHARE), Phase.DIVIDE)
            if state is start:
                return state

    def refine(self, state: State) -> State:
        refined = self._across(state, Phase.REFINE)
        return refined if refined is state else self._across(refined, Phase.SIMPLIFY)

    def force(self, start: State, forced: Sequence[Kind]) -> State:
        """All moves of these techniques that pay, or else the best one, and then only the clearing up."""
        self._leave_alone(start, forced)
        state = start
        while (best := self._best_forced(state, forced)) and (state is start or best.score < state.score - MARGIN):
            state = best
        return state if state is start else self._across(state, Phase.SIMPLIFY)

    def moves(self, state: State, kinds: Sequence[Kind]) -> list[State]:
        """All that these techniques may make, whether they pay or not."""
        return [after for after in self._candidates(state, kinds, self.wishes) if self._is_allowed(after)]

    def clear_up_after(self, state: State, asked_for: Sequence[Kind]) -> State:
        assert state.parent
        self._leave_alone(state.parent, asked_for)
        return self._across(self._cleared(state, 1), Phase.SIMPLIFY)

    def first_moves(self, state: State) -> State:
        """Weighs nothing: the first legal move in each function."""
        for callee in [routine.function.callee for routine in state.program.routines]:
            offers = ((kind, offer) for kind in self.techniques for offer in self._offers_for(kind, state, callee))
            made = (
                after for kind, offer in offers if (after := self._made(state, kind, offer)) and self._is_allowed(after)
            )
            state = next(made, state)
        return state

    @cached
    def _local(self) -> list[Kind]:
        """Those that look at one function at a time, and need no function of their own."""
        early = (kind for kind in self.techniques if kind.phase is Phase.SIMPLIFY)
        return [kind for kind in early if kind.offers is Technique.offers]

    def _leave_alone(self, start: State, asked_for: Sequence[Kind]) -> None:
        others = [kind for kind in self.techniques if kind not in asked_for]
        known = len(self.refusals)
        self._there_before = {(each.technique, each.lines) for each in self._candidates(start, others, self.wishes)}
        del self.refusals[known:]

    def _best_forced(self, state: State, forced: Sequence[Kind]) -> State | None:
        wishes = replace(self.wishes, is_forced=True)
        made = self._candidates(state, forced, wishes)
        allowed = [after for after in made if self._is_allowed(after, is_forced=True)][:RIVALS]
        return min((self._cleared(after, 1) for after in allowed), key=lambda after: after.score, default=None)

    def _tidy(self, state: State, callees: Collection[Callee] | None, depth: int) -> State:
        for callee in [routine.function.callee for routine in state.program.routines] if callees is None else callees:
            state = self._tidy_routine(state, callee, depth)
        return state

    def _tidy_routine(self, state: State, callee: Callee, depth: int) -> State:
        while (routine := state.program.routine(callee)) and self.limits.may_change(routine):
            mark = (routine.body, min(depth, 1), self._may_reshape)
            if mark in self._settled:
                break
            start = state
            for kind in self._local:
                is_due = self._may_reshape or not kind.reshapes
                while is_due and (better := self._improved(state, kind, callee, depth)):
                    state = better
                if state is not start and kind.opens_up:
                    break
            if state is start:
                self._settled.add(mark)
        return state

    def _improved(self, state: State, kind: Kind, callee: Callee, depth: int) -> State | None:
        for offer in self._offers_for(kind, state, callee):
            after = self._made(state, kind, offer)
            if not after:
                continue
            pays = after.gains_on(state, Phase.SIMPLIFY)
            if (pays or (kind.opens_up and depth < MOST_DEPTH)) and self._is_allowed(after):
                end = after if pays else self._tidy_routine(after, callee, depth + 1)
                if pays or self._is_thanks_to_it(state, end, callee):
                    return end
        return None

    def _is_thanks_to_it(self, state: State, end: State, callee: Callee) -> bool:
        """Whether a move that does not pay by itself leads to more than could have been had without it."""
        return end.gains_on(state, Phase.SIMPLIFY) and end.gains_on(
            self._tidy_routine(state, callee, MOST_DEPTH), Phase.SIMPLIFY
        )

    def _across(self, state: State, phase: Phase) -> State:
        """The moves of one phase, the best first. Each rival is followed through before one is chosen."""
        kinds = [kind for kind in self.techniques if kind.phase is phase and kind not in self._local]
        spent = self._spent[phase]
        while any(routine.body not in spent for routine in state.program.routines):
            start, pending = state, self._candidates(state, kinds, replace(self.wishes, spent=frozenset(spent)))
            self._put_off.clear()
            while pending and (state is start or not self.budget.is_spent):
                rivals = [after for after in pending if _touched(after) & _touched(pending[0])]
                rivals = rivals[:1] if isinstance(pending[0].move, Rewrite) else rivals
                pending = [after for after in pending if after not in rivals]
                state = self._best_of(state, rivals, phase) or state
                if state is not start and isinstance(state.move, Rewrite):
                    # Text can be rewritten only until the tree is edited, so all rewrites come first.
                    break
            done = (each for each in start.program.routines if each.function.callee not in self._put_off)
            spent.update(routine.body for routine in done if routine in state.program.routines)
        return state

    def _best_of(self, state: State, rivals: Sequence[State], phase: Phase) -> State | None:
        ends: list[State] = []
        tries = 0
        for rival in rivals:
            after = rival if rival.parent is state else self._again(state, rival)
            if not after or not self._is_allowed(after):
                continue
            tries += 1
            end = after if isinstance(after.move, Rewrite) else self._cleared(after, 1)
            is_blind = bool(after.technique and after.technique.is_blind_to_copies)
            pays = end.gains_on(state, Phase.SIMPLIFY) or (not is_blind and end.gains_on(state, phase))
            if (pays or (after.technique and after.technique.completes)) and not end.goes_back_on(state):
                if isinstance(after.move, Move) and after.move.unnamed:
                    self.suggestions.setdefault(after.key, after)
                else:
                    ends.append(end)
            if len(ends) == RIVALS // 2 or (ends and tries >= RIVALS) or tries >= 3 * RIVALS:
                break
        return min(ends, key=lambda end: end.score, default=None)

    def _again(self, state: State, earlier: State) -> State | None:
        """A move that was offered for an earlier version, if nothing that it touches has changed since."""
        move, parent = earlier.move, earlier.parent
        if not isinstance(move, Move) or not parent or not earlier.technique:
            return None
        now, then = (
            [getattr(each.program.routine(callee), "function", None) for callee in _touched(earlier)]
            for each in (state, parent)
        )
        is_taken = any(name in state.program.names and name not in parent.program.names for name in move.names)
        if now == then and not is_taken:
            return self._made(state, earlier.technique, move)
        self._put_off |= _touched(earlier)
        return None

    def _cleared(self, after: State, depth: int) -> State:
        return self._tidy(after, [each.function.callee for each in _changed(after)], depth)

    def _candidates(self, state: State, kinds: Iterable[Kind], wishes: Wishes) -> list[State]:
        program = state.program
        offers = (
            (kind, offer)
            for kind in kinds
            for offer in self._guarded(kind, kind(program, wishes).offers, program.module)
        )
        made = [
            after for kind, offer in offers if self._is_due(kind, offer) and (after := self._made(state, kind, offer))
        ]
        return sorted(made, key=lambda after: (after.technique and after.technique.order, after.score))

    def _is_due(self, kind: Kind, offer: Offer) -> bool:
        is_small = kind.phase is Phase.SHARE and isinstance(offer, Move) and size_of(offer.place) < LEAST_EARLY_SHARE
        return self._may_reshape or not is_small

    def _offers_for(self, kind: Kind, state: State, callee: Callee) -> Iterator[Offer]:
        routine = state.program.routine(callee)
        if routine and not routine.function.off_limits:
            yield from self._guarded(kind, lambda: kind(state.program, self.wishes).look_at(routine), routine.body)

    def _guarded(self, kind: Kind, offers: Callable[[], Iterable[Offer]], place: Node) -> Iterator[Offer]:
        if kind in self._broken or self.budget.is_spent:
            return
        self.budget.spend(WORK_OF_LOOKING * place.size)
        try:
            for offer in offers():
                yield offer
                self.budget.spend(WORK_OF_LOOKING * place.size)
                if self.budget.is_spent:
                    return
        except Unwritable:
            return
        except Exception:
            self._fault(kind)

    def _fault(self, kind: Kind) -> None:
        """The other techniques can still help, and the run says that this one could not."""
        logging.getLogger(__name__).exception("%s broke", kind.name)
        self._broken.add(kind)
        self.on_fault(kind)

    def _made(self, state: State, kind: Kind, offer: Offer) -> State | None:
        if isinstance(offer, Refusal):
            self.refusals.append(offer)
            return None
        if {kind.name, offer.rule if isinstance(offer, Rewrite) else kind.name} & self.limits.unwanted:
            return None
        lines = offer.lines if isinstance(offer, Rewrite) else offer.routine.lines(*offer.place)
        lines = self.limits.in_original(state.program, lines, isinstance(offer, Rewrite))
        key = _key(kind, offer, lines, kind in self._local)
        if key in self.limits.rejected or (kind, lines) in self._there_before or state.count >= MOST_MOVES:
            return None
        changed = state.program.module if isinstance(offer, Rewrite) else offer.routine.body
        self.budget.spend(WORK_OF_WEIGHING * changed.size)
        try:
            if isinstance(offer, Rewrite):
                program = self.read(offer.text)
            else:
                program = state.program.changed(offer.changes, offer.helpers, offer.constants)
        except Unwritable as reason:
            self.refusals.append(Refusal(lines, str(reason)))
            return None
        except Exception:
            self._fault(kind)
            return None
        return State(program, state, kind, offer, key, lines, state.count + 1) if program else None

    def _is_allowed(self, after: State, is_forced: bool = False) -> bool:
        assert after.parent
        before, move = after.parent.program, after.move
        try:
            reason = vetoes.veto(move if isinstance(move, Move) else None, before, after.program, is_forced)
        except Unwritable as error:
            reason = str(error)
        if reason:
            self.refusals.append(Refusal(after.lines, reason))
        if not reason and self.limits.touches_frozen_lines(before, after.program):
            self.blocked.add(after.key)
            return False
        return not reason and self.limits.allow(before, after.program, _changed(after, was=True))


def _key(kind: Kind, offer: Move | Rewrite, lines: tuple[int, int], is_local: bool) -> str:
    """Names a step. Small moves of one kind in one function are one step, so that they are kept or dropped together."""
    if isinstance(offer, Rewrite):
        return f"{kind.name} {offer.rule}"
    where = offer.routine.name or "script"
    return f"{kind.name} {where}" if is_local else f"{kind.name} {where} {lines[0]}"


def _changed(after: State, was: bool = False) -> list[Routine]:
    """The functions that its move made or changed: as they are now, or as they were."""
    assert after.parent
    own, other = (after.parent.program, after.program) if was else (after.program, after.parent.program)
    known = {routine.function for routine in other.routines}
    found = [routine for routine in own.routines if routine.function not in known]
    script = own.routines[-1]
    is_same_script = script.statements == other.routines[-1].statements
    return [routine for routine in found if routine is not script or not is_same_script]


def _touched(after: State) -> frozenset[Callee]:
    if isinstance(after.move, Rewrite) and after.parent:
        return frozenset(routine.function.callee for routine in after.parent.program.routines)
    assert isinstance(after.move, Move)
    return frozenset(
        [after.move.routine.function.callee, *(each.function.callee for each in _changed(after, was=True))]
    )
