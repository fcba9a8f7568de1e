"""Finds the parts that are the same in two functions which, as wholes, are not.

First the ways that inputs took are walked. Where the versions part, they have a gap, for which the inputs answer, and
the walk goes on from the next statements that both have. Then each way that no input took is walked. It must agree to
its end, and may cross only those gaps that inputs crossed, with its variables paired as theirs were.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace

from refactorgpt.checker.structure.anchors import Runs, anchors
from refactorgpt.checker.structure.graph import RETURNS, Does, Graph, Instruction, Variable
from refactorgpt.checker.structure.states import Places, State
from refactorgpt.checker.structure.stepping import Stepper, Stretch
from refactorgpt.checker.structure.terms import ANY, Nature, Op, Term, kind_of
from refactorgpt.checker.structure.walking import Walk

ASSUMED = "assumed "
"""Starts a type that marks what a gap left in a variable, which only its name says is the same in both versions."""
MOVED = "moved"
"""A type of the heap from a gap on in which one version acted, and the other did so elsewhere or never."""
SHOWING = {"returns", "print", "text", "shown", "format", "packed", "box", "convert"}


@dataclass
class Gap:
    exits: list[Places]
    inside: set[Instruction]
    is_lopsided: bool
    partners: dict[Variable, set[Variable]] = field(default_factory=dict)
    """For each variable, those of the other version that held the same whenever inputs came here."""

    def admits(self, state: State, written: set[Variable]) -> bool:
        """Each variable must still have one of its partners. One that had none must not have been set on the way."""
        partners = _partners(state)
        return all(
            bool(known & partners[variable]) if known else variable not in written
            for variable, known in self.partners.items()
            if variable in partners
        )


class Parts:
    def __init__(self, graphs: tuple[Graph, Graph], runs: tuple[Runs, Runs]) -> None:
        self._graphs = graphs
        self._stepper = Stepper(graphs)
        self._anchors = anchors(graphs, runs)
        self._stops = self._stepper.stops = set(self._anchors.items())
        self._untried = {
            node
            for graph, ran in zip(graphs, runs, strict=True)
            for node in graph.nodes
            if node.does is Does.VISIT and not (node.sites and node.sites[0] in ran)
        }
        self._gaps: dict[Places, Gap] = {}
        self._deciding: dict[Places, set[str]] = defaultdict(set)
        """What the tests that lead to each place assume."""
        self._confirmed: set[str] = set()
        """What was assumed, and then printed or returned where inputs ran."""

    def in_doubt(self) -> set[Instruction]:
        """Raises Unsupported."""
        tried = Walk(self._stepper)
        departures, walked = self._follow_inputs(tried)
        doubted = {node for gap in self._gaps.values() for node in gap.inside}
        settled = [tried]
        for departure in departures:
            walk, passed = Walk(self._stepper, settled), set[Instruction]()
            if self._holds(departure, walk, passed):
                settled.append(walk)
                walked |= passed
            else:
                doubted |= passed | set(departure.places)
        # What no walk came to is dead, unless a way that was given up might have led there.
        next_to_doubt = _flood(doubted, lambda node: node not in walked)
        untried_beyond = (_flood(doubted, lambda node: True) & self._untried) - walked
        return doubted | next_to_doubt | untried_beyond

    def _follow_inputs(self, walk: Walk) -> tuple[list[State], set[Instruction]]:
        """The states from which a way leads that no input took, and the visits that were passed."""
        departures: dict[object, State] = {}
        walked: set[Instruction] = set()
        walk.add([self._stepper.start()])
        for state in walk:
            stretch = self._stepper.stretch(state)
            start = stretch.first_visits or state
            if not self._untried.isdisjoint(stretch.passed if stretch.agrees else start.places):
                departures[state.key] = state
            elif stretch.agrees:
                walked |= stretch.passed
                self._confirmed |= _assumptions(
                    symbol for event in stretch.events if event.op for symbol in _shown_by(event)
                )
                for arrival in stretch.arrivals:
                    decided = (test for test, outcome in arrival.facts - state.facts if outcome is not None)
                    self._deciding[arrival.places] |= _assumptions(decided)
                walk.add(stretch.arrivals)
            else:
                walk.add(self._beyond(start, self._opened(start.trimmed(self._graphs))))
        return list(departures.values()), walked

    def _holds(self, departure: State, walk: Walk, passed: set[Instruction]) -> bool:
        written: set[Variable] = set()

        def follow(state: State) -> bool:
            stretch = self._stepper.stretch(state)
            passed.update(stretch.passed)
            if stretch.agrees:
                written.update(_written(state, stretch))
                walk.add(stretch.arrivals)
                return not self._is_untried(state, stretch) or self._assumes_little(state, stretch)
            if gap := self._gaps.get(state.places):
                walk.add(self._beyond(state, gap))
                return gap.admits(state, written)
            return False

        return follow(departure) and self._deciding[departure.places] <= self._confirmed and all(map(follow, walk))

    def _assumes_little(self, state: State, stretch: Stretch) -> bool:
        """Two values that look alike may be shared with different things, so nothing may change one."""
        acts = (
            event for event in stretch.events if event.op and event.op.nature is Nature.ACTS and event.op != RETURNS
        )
        return (
            MOVED not in state.heap.types and _assumptions(stretch.events) <= self._confirmed and not _assumptions(acts)
        )

    def _is_untried(self, state: State, stretch: Stretch) -> bool:
        """Whether it lies, even in part, in a statement that no input ran."""
        latest = (
            next((node for node in graph.nodes[place.index :: -1] if node.does is Does.VISIT), None)
            for graph, place in zip(self._graphs, state.places, strict=True)
        )
        return not self._untried.isdisjoint([*stretch.passed, *latest])

    def _opened(self, start: State) -> Gap:
        if start.places not in self._gaps:
            self._gaps[start.places] = self._gap(start.places)
            self._stops.add(start.places)
        gap = self._gaps[start.places]
        for variable, partners in _partners(start).items():
            gap.partners[variable] = gap.partners.get(variable, partners) & partners
        return gap

    def _gap(self, start: Places) -> Gap:
        """It ends at each anchor that both versions come to."""
        ends = dict(self._anchors)
        while True:
            stops = {*ends, *ends.values(), *self._untried}
            inside = {*start, *_flood(start, lambda node: node not in stops)}  # noqa: B023
            met = {following for node in inside for following in node.successors}
            lonely = [first for first, second in ends.items() if (first in met) != (second in met)]
            if not lonely:
                return Gap([pair for pair in ends.items() if pair[0] in met], inside, self._is_lopsided(inside))
            for first in lonely:
                del ends[first]

    def _is_lopsided(self, inside: set[Instruction]) -> bool:
        has_moved = any((first in inside) != (second in inside) for first, second in self._anchors.items())
        sides = (inside.intersection(graph.nodes) for graph in self._graphs)
        before, after = (any(node.does is Does.APPLY and _may_act(node.op) for node in side) for side in sides)
        return has_moved or before != after

    def _beyond(self, state: State, gap: Gap) -> list[State]:
        terms, found = self._stepper.terms, []
        written = {node.target for node in gap.inside if node.target} | {graph.thrown for graph in self._graphs}
        in_order = sorted(written, key=lambda variable: variable.bit)
        for places in gap.exits:
            live = [
                [
                    each
                    for each in (*values, *in_order)
                    if each in graph.variables and graph.live[place.index] & each.bit
                ]
                for graph, place, values in zip(self._graphs, places, state.values, strict=True)
            ]
            names = [{each.name for each in side if each in written and each.name} for side in live]
            shared = {
                name: terms.symbol(ANY | {f"{ASSUMED}{name} at {state.places[0].index}"})
                for name in sorted(names[0] | names[1])
            }
            only = [names[side] - {each.name for each in live[1 - side]} for side in (0, 1)]
            if len(only[0]) == len(only[1]) == 1:
                shared[only[1].pop()] = shared[only[0].pop()]
            before, after = (
                {each: shared.get(each.name) or (terms.symbol() if each in written else values[each]) for each in side}
                for side, values in zip(live, state.values, strict=True)
            )
            found.append(
                replace(
                    state,
                    places=places,
                    values=(before, after),
                    heap=terms.symbol(state.heap.types | ({MOVED} if gap.is_lopsided else set())),
                )
            )
        return found


def _flood(starts: Iterable[Instruction], is_open: Callable[[Instruction], bool]) -> set[Instruction]:
    found: set[Instruction] = set()
    pending = list(starts)
    while pending:
        new = [node for node in pending.pop().successors if node not in found and is_open(node)]
        found.update(new)
        pending += new
    return found


def _partners(state: State) -> dict[Variable, set[Variable]]:
    return {
        variable: {other for other, held in theirs.items() if held is term}
        for mine, theirs in (state.values, state.values[::-1])
        for variable, term in mine.items()
    }


def _written(state: State, stretch: Stretch) -> set[Variable]:
    return {
        variable
        for arrival in stretch.arrivals
        for earlier, later in zip(state.values, arrival.values, strict=True)
        for variable, term in later.items()
        if earlier.get(variable) is not term
    }


def _may_act(op: Op) -> bool:
    return kind_of(op) == "print" or (
        op.nature is Nature.ACTS and kind_of(op) not in ("unset", "arithmetic", "compare")
    )


def _shown_by(term: Term) -> list[Term]:
    if not term.op:
        return [term]
    return [symbol for operand in term.operands for symbol in _shown_by(operand)] if kind_of(term.op) in SHOWING else []


def _assumptions(events: Iterable[Term]) -> set[str]:
    return {name for event in events for symbol in event.symbols for name in symbol.types if name.startswith(ASSUMED)}
