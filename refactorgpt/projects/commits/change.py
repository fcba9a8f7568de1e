"""One changed file, and what checking it asks of its language."""

import tempfile
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from refactorgpt.languages.toolchain import Toolchain
from refactorgpt.wiring import Product


@dataclass(frozen=True)
class Change(ABC):
    """Each pair has what was before, and then what is now."""

    product: Product
    files: tuple[Path, Path]
    codes: tuple[str, str]
    tests: Sequence[tuple[str, str]]
    """The texts of the repository's files of tests in its language."""
    scratch: Path

    @property
    @abstractmethod
    def alone(self) -> Toolchain: ...

    @abstractmethod
    def among_neighbours(self, with_state: bool) -> tuple[Toolchain, Toolchain]:
        """Without `with_state`, a neighbour that keeps state is left to a stand-in."""

    @abstractmethod
    def calls_in_tests(self, before: Toolchain, after: Toolchain) -> list[str]: ...

    @abstractmethod
    def runnable(self, calls: Sequence[str], before: Toolchain, after: Toolchain) -> list[str]:
        """Those that can be written inputs for both versions."""

    @abstractmethod
    def is_readable(self, code: str) -> bool:
        """Without its neighbours."""

    def unused_losses(self, before: Toolchain, after: Toolchain) -> set[str]:
        """The names that are gone, and that nothing can miss."""
        return set()

    def new_folder(self) -> Path:
        return Path(tempfile.mkdtemp(dir=self.scratch))
