"""How a language turns one function into a class whose fields are that function's variables."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from refactorgpt.analysis.skeleton import Node, Variable
from refactorgpt.analysis.source import Edit


@dataclass(frozen=True)
class Blueprint:
    name: str
    fields: list[Variable]
    body: str
    """Of the method that runs the steps."""
    steps: dict[str, tuple[str, list[Node]]]
    """The body of each, and the statements that it was made of."""


class Objects(ABC):
    """Serves one function."""

    @abstractmethod
    def obstacle(self) -> str | None: ...

    @abstractmethod
    def adapt(self, node: Node, fields: Sequence[Variable]) -> Iterator[Edit]:
        """What must change in this one node, once it stands in the new class."""

    @abstractmethod
    def call_step(self, name: str) -> str: ...

    @abstractmethod
    def write(self, blueprint: Blueprint, body: list[Node]) -> list[Edit]:
        """Adds the class, and makes the function's body hand over to it."""
