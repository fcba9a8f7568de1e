"""What the rest of the product asks of a language."""

from abc import ABC, abstractmethod
from contextlib import AbstractContextManager
from dataclasses import replace
from typing import Any, ClassVar

from refactorgpt.code.declared import Declared
from refactorgpt.code.program import Program
from refactorgpt.domain.execution import Execution, Limits
from refactorgpt.domain.findings import Bug
from refactorgpt.domain.metrics import Metrics
from refactorgpt.domain.snippet import Language, Problem
from refactorgpt.domain.verdict import name_stand_ins
from refactorgpt.languages import measuring
from refactorgpt.sandbox import Confined, Sandbox


class Toolchain(ABC):
    language: ClassVar[Language]

    def __init__(self, sandbox: Sandbox, limits: Limits) -> None:
        self.sandbox = sandbox
        self.limits = limits

    @property
    @abstractmethod
    def runtime(self) -> str:
        """The name and version of what runs the code."""

    @property
    def available(self) -> bool:
        """Whether what reads and runs the language is on this machine."""
        return True

    @abstractmethod
    def problem(self, code: str) -> Problem | None:
        """The first error in the code itself. A package that is missing here is stood in for, and no problem."""

    @abstractmethod
    def newer_syntax(self, code: str) -> Problem | None:
        """For code that has a `problem`: which later version of the language it is written in, and what would help."""

    def too_deep(self, code: str) -> Problem | None:
        """Where it is nested so deeply that it cannot be worked on, although it has no `problem`."""
        return None

    def unresolved(self, code: str) -> Problem | None:
        """The first name that a compiler cannot find, which `problem` excuses."""
        return None

    def complaints(self, code: str) -> frozenset[str]:
        """All that the compiler has against the code, without the lines."""
        return frozenset(problem.message for problem in filter(None, [self.problem(code)]))

    @abstractmethod
    def lint(self, code: str) -> list[Bug]:
        """The likely bugs that the language's own tools see."""

    def obstacle(self, code: str) -> str | None:
        """Why this code cannot run here even with stand-ins, and what would help."""
        return None

    @abstractmethod
    def stand_ins(self, code: str) -> tuple[str, ...]:
        """What it uses that is missing here or leads outside. Such code is checked, and is not measured."""

    def written_stand_ins(self, code: str, is_cut: bool) -> Any:
        """Those that a compiler needs before a run. None where there is no need, or they are made during the run."""
        return None

    def hindrance(self, code: str) -> str | None:
        """A note for code whose time and memory cannot be measured."""
        if obstacle := self.obstacle(code):
            return f"The code cannot run here. {obstacle}"
        names = self.stand_ins(code)
        return f"{name_stand_ins(names)} So time and memory are not measured." if names else None

    @abstractmethod
    def structure(self, code: str) -> Metrics:
        """The metrics that need no run."""

    @abstractmethod
    def tokens(self, code: str) -> list[str]:
        """The code without its layout and comments."""

    def without_prose(self, code: str) -> object:
        """Equal for versions that differ only in layout and comments."""
        return self.tokens(code)

    def file_name(self, code: str) -> str:
        """Under which it can be saved and run."""
        return f"program{self.language.suffix}"

    @abstractmethod
    def comments(self, code: str) -> list[str]: ...

    @abstractmethod
    def program(self, code: str) -> Program:
        """The code as the techniques see it, with the means to write more in its style."""

    @abstractmethod
    def declared(self, code: str) -> list[Declared]:
        """In an order that does not depend on their names. An owner stands before what it holds."""

    @abstractmethod
    def _measuring_guest(self, code: str) -> AbstractContextManager[Confined | None]:
        """It waits for a program. None where the code plainly has nothing to start from."""

    @abstractmethod
    def _packed(self, code: str) -> bytes | None:
        """The program as that guest reads it. None when it has nothing to start from."""

    def measure(self, code: str, stdin: str = "") -> tuple[Metrics, Execution | None]:
        # The runtime comes up while the code is being read.
        with self._measuring_guest(code) as guest:
            metrics = self.structure(code)
            packed = None if self.hindrance(code) else self._packed(code)
            if guest is None or packed is None:
                return metrics, None
            measured = measuring.measure(guest, packed, stdin)
        figures = replace(
            metrics, time_ms=measured.time_ms, time_noise_ms=measured.noise_ms, peak_memory_kb=measured.memory_kb
        )
        return figures, measured.execution

    def close(self) -> None:  # noqa: B027
        """End any process that was kept warm."""
