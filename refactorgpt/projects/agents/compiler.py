from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Generic, TypeVar

from refactorgpt.domain.project import Changes
from refactorgpt.projects.workspace import Built, Workspace

W = TypeVar("W", bound=Workspace)


@dataclass
class CompilerAgent(ABC, Generic[W]):
    """Compiles a change with the files that it can break, holds it to the public API, and sums up what is wrong."""

    workspace: W
    may_change_api: bool

    def build(self, changes: Changes) -> Built:
        faults = [
            f"{path} has a character that its encoding, {encoding}, lacks."
            for path, text in changes.items()
            if text.encode(encoding := self.workspace.encoding_of(path), "replace").decode(encoding) != text
        ]
        return Built(changes, faults) if faults else self._compile(changes)

    @abstractmethod
    def _compile(self, changes: Changes) -> Built: ...
