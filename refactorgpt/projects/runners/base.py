"""A test is named `group#test`. Its group is what can be run by itself: a class, or a file."""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from refactorgpt.projects.workspace import Built


@dataclass
class Outcome:
    passed: set[str] = field(default_factory=set)
    failed: dict[str, str] = field(default_factory=dict)
    """Each with what it said."""
    reached: set[tuple[str, int]] = field(default_factory=set)
    missed: set[tuple[str, int]] = field(default_factory=set)
    """Lines of code, each with its path."""
    seconds: dict[str, float] = field(default_factory=dict)
    """By group."""
    broke_in: str | None = None
    """The group in which the process ended, or was stopped for hanging."""

    @property
    def knows_lines(self) -> bool:
        return bool(self.reached or self.missed)

    def __or__(self, other: "Outcome") -> "Outcome":
        reached = self.reached | other.reached
        missed = (self.missed | other.missed) - reached
        return Outcome(self.passed | other.passed, self.failed | other.failed, reached, missed)


class Runner(ABC):
    groups: list[str]

    @abstractmethod
    def related(self, paths: Iterable[str]) -> list[str]:
        """The groups that a change to these files could break, the nearest first."""

    @abstractmethod
    def run(self, groups: Sequence[str], seconds: float, built: Built | None = None) -> Outcome:
        """On the last commit, or on a change and with the coverage of its files."""

    def close(self) -> None:  # noqa: B027
        """End any process that was kept warm. It may be used again."""


def group_of(test: str) -> str:
    """A nested class counts as its outermost."""
    return re.split("[#$]", test)[0]


def without_arguments(test: str) -> str:
    """Their text may change from run to run."""
    owner, _, name = test.partition("#")
    return owner + "#" + re.split(r"[(\[{]", name)[0].strip()
