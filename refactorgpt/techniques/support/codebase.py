"""What a technique that works across files needs to know of a Java project."""

from collections.abc import Iterable, Mapping
from typing import Protocol

from refactorgpt.code.program import Program
from refactorgpt.domain.project import Changes
from refactorgpt.languages.java.toolchain import JavaToolchain
from refactorgpt.smells.model import Model


class Dependencies(Protocol):
    uses: dict[str, set[str]]
    used_by: dict[str, set[str]]

    def dependents(self, names: Iterable[str]) -> list[str]: ...


class Sources(Protocol):
    """As they stand after the last commit."""

    @property
    def paths(self) -> Mapping[str, str]: ...

    @property
    def unreadable(self) -> Mapping[str, str]: ...

    @property
    def graph(self) -> Dependencies: ...

    @property
    def model(self) -> Model: ...

    def name_of(self, path: str) -> str: ...

    def is_test(self, path: str) -> bool: ...


class Codebase(Protocol):
    """The sources, as they would be with some changes."""

    @property
    def workspace(self) -> Sources: ...

    @property
    def changes(self) -> Changes: ...

    def text(self, path: str) -> str: ...

    def toolchain(self, path: str) -> JavaToolchain: ...

    def program(self, path: str) -> Program: ...
