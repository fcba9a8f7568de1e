"""Takes both versions from one point at which they agree to the next."""

import itertools
import operator
from collections.abc import Container
from dataclasses import dataclass, field, replace
from functools import partial

from refactorgpt.checker.structure.graph import Does, Graph, Instruction, Operand, Unsupported, Variable
from refactorgpt.checker.structure.states import Fact, Places, State, Values
from refactorgpt.checker.structure.terms import BOOL, EQUAL, NOT, UNSET, Nature, Term, Terms, constant

MOST_WORK = 400_000
"""Operations, for all that is asked about one function."""
MOST_FORKS = 8


@dataclass
class Halt:
    """One version, run for as long as nothing could be noticed."""

    node: Instruction
    values: Values
    event: Term | None = None
    """What it does there, or tests. None if it goes round for ever."""
    is_negated: bool = False
    visits: list[tuple[Instruction, Values]] = field(default_factory=list)

    def edge(self, outcome: bool) -> Instruction:
        found = self.node.next if outcome != self.is_negated else self.node.other
        assert found
        return found


@dataclass
class Stretch:
    arrivals: list[State] = field(default_factory=list)
    agrees: bool = True
    passed: set[Instruction] = field(default_factory=set)
    events: list[Term] = field(default_factory=list)
    first_visits: State | None = None
    """Where each version began its next statement, if both did."""


class Stepper:
    def __init__(self, graphs: tuple[Graph, Graph]) -> None:
        self.graphs = graphs
        self.terms = Terms()
        self.stops: Container[Places] | None = None
        """Pairs of visits at which a stretch ends early."""
        self._work = 0

    def start(self) -> State:
        given = [self.terms.symbol(types) for _, types in self.graphs[0].parameters]
        before, after = (
            {variable: term for (variable, _), term in zip(graph.parameters, given, strict=True)}
            for graph in self.graphs
        )
        return State((self.graphs[0].nodes[0], self.graphs[1].nodes[0]), (before, after), self.terms.symbol())

    def stretch(self, state: State) -> Stretch:
        """Raises Unsupported."""
        found = Stretch()
        self._go(state, found, 0)
        return found

    def _go(self, state: State, found: Stretch, forks: int) -> None:
        left, right = (self._run(side, state) for side in (0, 1))
        visits = [
            replace(state, places=(first, second), values=(before, after))
            for first, before in left.visits
            for second, after in right.visits
            if (first, second) != state.places and (first, second) in (self.stops or ())
        ]
        if not forks and left.visits and right.visits:
            (first, before), (second, after) = left.visits[0], right.visits[0]
            found.first_visits = replace(state, places=(first, second), values=(before, after))
        halted = replace(state, places=(left.node, right.node), values=(left.values, right.values))
        for halt, stop in zip((left, right), visits[0].places if visits else (None, None), strict=True):
            found.passed.update(itertools.takewhile(partial(operator.is_not, stop), (node for node, _ in halt.visits)))
        if visits:
            found.arrivals.append(visits[0])
        elif left.event and left.event is right.event and left.node.does is right.node.does:
            found.events.append(left.event)
            found.arrivals += self._beyond(halted, left, right, left.event)
        elif forks < MOST_FORKS and (test := next((h.event for h in (left, right) if h.node.does is Does.TEST), None)):
            # One version asks what the other asks later, or never. Both answers are followed.
            for outcome in (True, False):
                if found.agrees:
                    self._go(replace(halted, facts=state.facts | {(test, outcome)}), found, forks + 1)
        else:
            found.agrees = False

    def _beyond(self, state: State, left: Halt, right: Halt, event: Term) -> list[State]:
        if left.node.does is Does.TEST:
            return [
                replace(state, places=(left.edge(outcome), right.edge(outcome)), facts=state.facts | {(event, outcome)})
                for outcome in (True, False)
            ]
        if left.node.does is Does.EXIT:
            return []
        assert event.op
        found = []
        heap = self.terms.symbol(state.heap.types) if event.op.nature is Nature.ACTS else state.heap
        if left.node.next and right.node.next and left.node.target and right.node.target:
            repeats = event.op.nature <= Nature.READS
            result = event if repeats else self.terms.symbol(event.op.types)
            first, second = (self.terms.negated(result) if halt.is_negated else result for halt in (left, right))
            values = {**left.values, left.node.target: first}, {**right.values, right.node.target: second}
            facts = state.facts | {(event, None)} if repeats else state.facts
            found.append(State((left.node.next, right.node.next), values, heap, facts))
        before, after = self.graphs
        if (
            left.node.other
            and right.node.other
            and (left.node.other, right.node.other) != (before.escape, after.escape)
        ):
            error = self.terms.symbol()
            values = {**left.values, before.thrown: error}, {**right.values, after.thrown: error}
            found.append(State((left.node.other, right.node.other), values, heap, state.facts))
        return found

    def _run(self, side: int, state: State) -> Halt:
        graph, terms, facts = self.graphs[side], self.terms, state.facts
        halt = Halt(state.places[side], dict(state.values[side]))
        values = halt.values

        def read(operand: Operand) -> Term:
            if not isinstance(operand, Variable):
                return terms.constant(operand)
            term = values.get(operand) or terms.constant(UNSET)
            outcome = _outcome(term, facts) if facts and term.types == BOOL else None
            return term if outcome is None else terms.constant(constant(outcome))

        for _ in range(2 * len(graph.nodes)):
            self._work += 1
            if self._work > MOST_WORK:
                raise Unsupported
            node = halt.node
            following = node.next
            if node.does is Does.VISIT and self.stops is not None:
                halt.visits.append((node, dict(values)))
            elif node.does is Does.MOVE and node.target:
                values[node.target] = read(node.operands[0])
            elif node.does is Does.APPLY and node.target:
                term = graph.rules(terms, node.op, list(map(read, node.operands)), state.heap)
                made = term.operands[0] if term.op is NOT else term
                if _is_event(made, node, values) and (made, None) not in facts:
                    return replace(halt, event=made, is_negated=made is not term)
                values[node.target] = term
            elif node.does is Does.TEST:
                test = read(node.operands[0])
                if not test.constant:
                    return replace(halt, event=test.operands[0] if test.op is NOT else test, is_negated=test.op is NOT)
                following = node.next if test.constant.value else node.other
            elif node.does is Does.EXIT:
                return replace(halt, event=terms.exactly(node.op, tuple(map(read, node.operands))))
            assert following
            halt.node = following
        return halt


def _is_event(term: Term, node: Instruction, values: Values) -> bool:
    """A rule may hand back a value that was made earlier, or a part of one."""
    if not term.op or term.op.nature < Nature.CHECKS:
        return False
    given = [values.get(each) for each in node.operands if isinstance(each, Variable)]
    return not any(each is term or (each and term in each.operands) for each in given)


def _outcome(test: Term, facts: frozenset[Fact]) -> bool | None:
    if test.op is NOT:
        inner = _outcome(test.operands[0], facts)
        return None if inner is None else not inner
    if (test, True) in facts or (test, False) in facts:
        return (test, True) in facts
    if test.op is EQUAL and (wanted := test.operands[1].constant):
        equal = (term.operands for term, outcome in facts if outcome and term.op is EQUAL)
        others = (value.constant for subject, value in equal if subject is test.operands[0] and value.constant)
        if any(other.type == wanted.type and other.value != wanted.value for other in others):
            return False
    return None
