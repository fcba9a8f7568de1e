"""Inputs that wait for their turn in a search. Most never get it, so each is made only when it is taken."""

from collections import deque
from collections.abc import Iterable, Iterator

from refactorgpt.checker.inputs import Input

MOST_WAITING = 600


class Backlog:
    def __init__(self) -> None:
        self._groups: deque[tuple[Iterator[Input], int]] = deque()
        self._waiting = 0

    @property
    def is_crowded(self) -> bool:
        return self._waiting > MOST_WAITING

    def add(self, cases: Iterable[Input], about: int = 1, is_urgent: bool = False) -> None:
        """`about` is how many they are likely to be."""
        self._groups.insert(0 if is_urgent else len(self._groups), (iter(cases), about))
        self._waiting += about

    def take(self, most: int) -> list[Input]:
        taken: list[Input] = []
        while self._groups and len(taken) < most:
            if case := next(self._groups[0][0], None):
                taken.append(case)
            else:
                self._waiting -= self._groups.popleft()[1]
        return taken
