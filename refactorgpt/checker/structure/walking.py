"""Follows every way through two graphs at once."""

import heapq
import itertools
from collections.abc import Hashable, Iterable, Iterator

from refactorgpt.checker.structure.graph import Graph
from refactorgpt.checker.structure.states import State
from refactorgpt.checker.structure.stepping import Stepper


class Walk:
    """The states that are still to be followed. Those at one place are merged, so that a loop comes to an end."""

    def __init__(self, stepper: Stepper, settled: "Iterable[Walk]" = ()) -> None:
        """What a `settled` walk has followed is not followed again."""
        self._stepper = stepper
        self._states: dict[Hashable, State] = {}
        self._known = [self._states, *(walk._states for walk in settled)]
        self._pending: list[tuple[int, int, Hashable]] = []
        self._waiting: set[Hashable] = set()
        self._order = itertools.count()

    def add(self, arrivals: Iterable[State]) -> None:
        terms = self._stepper.terms
        for arrival in arrivals:
            state = arrival.trimmed(self._stepper.graphs)
            key = state.key
            if any(key in known and known[key].covers(state, terms) for known in self._known):
                continue
            self._states[key] = self._states[key].merged(state, terms) if key in self._states else state
            if key not in self._waiting:
                self._waiting.add(key)
                heapq.heappush(self._pending, (sum(place.index for place in state.places), next(self._order), key))

    def __iter__(self) -> Iterator[State]:
        while self._pending:
            key = heapq.heappop(self._pending)[2]
            self._waiting.remove(key)
            yield self._states[key]


def are_the_same(before: Graph, after: Graph) -> bool:
    """Whether they make the same events on the same values, whatever each event gives. Raises Unsupported."""
    if before.spelled == after.spelled:
        return True
    stepper = Stepper((before, after))
    walk = Walk(stepper)
    walk.add([stepper.start()])
    for state in walk:
        stretch = stepper.stretch(state)
        if not stretch.agrees:
            return False
        walk.add(stretch.arrivals)
    return True
