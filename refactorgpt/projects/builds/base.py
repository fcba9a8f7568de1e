from abc import ABC, abstractmethod
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from refactorgpt.domain.project import Options, Suite
from refactorgpt.projects.git import Clone
from refactorgpt.projects.runners.base import Runner
from refactorgpt.projects.workspace import Workspace
from refactorgpt.wiring import Product


class Build(ABC):
    def __init__(self, tree: Clone, scratch: Path, options: Options, product: Product) -> None:
        self.tree = tree
        self.scratch = scratch
        self.options = options
        self.product = product
        self.notes: list[str] = []
        self.complaint = ""
        """What the last run said, if it failed."""

    @staticmethod
    @abstractmethod
    def serves(folder: Path) -> bool: ...

    @abstractmethod
    def first(self, commit: str) -> Suite:
        """Runs every test and learns the project. Raises Refused if it does not build, or a failure could hide."""

    @abstractmethod
    def test(self, commit: str, seconds: float, only: Sequence[str], may_fail: bool) -> Suite:
        """`only` names groups of tests. With `may_fail`, a test that fails does not keep the others from running."""

    @abstractmethod
    def workspace(self) -> Workspace:
        """As the last run left the clone."""

    @abstractmethod
    def runners(self, workspace: Any) -> Sequence[Runner]:
        """For a workspace of its own. Raises ToolFailed if their tools cannot be had."""

    def violations(self, paths: Sequence[str]) -> dict[str, dict[str, int]] | None:
        """What an outside analyzer finds, by file and rule."""
        return None
