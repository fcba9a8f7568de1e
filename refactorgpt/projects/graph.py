"""Which class or module of a project depends on which."""

from collections import defaultdict
from collections.abc import Iterable

from refactorgpt.smells.model import reachable


class Graph:
    def __init__(self) -> None:
        self.uses: dict[str, set[str]] = defaultdict(set)
        self.used_by: dict[str, set[str]] = defaultdict(set)

    def add(self, edges: Iterable[tuple[str, str]]) -> None:
        """Each edge is a user and what it uses. A name that is never a user lies outside the project."""
        edges = list(edges)
        known = {*self.uses, *(user for user, _ in edges)}
        for user, used in edges:
            self.uses[user] |= {used} & known - {user}
            self.used_by[used] |= {user} if used in known and used != user else set()

    def dependents(self, names: Iterable[str]) -> list[str]:
        """These and all that lead to them, the nearest first."""
        return reachable(self.used_by, names)
