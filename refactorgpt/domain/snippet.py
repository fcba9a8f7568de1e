"""The pasted code, and what the user asked to be done with it."""

from dataclasses import dataclass
from enum import StrEnum


class Language(StrEnum):
    PYTHON = "python"
    JAVA = "java"

    @property
    def label(self) -> str:
        return self.value.capitalize()

    @property
    def suffix(self) -> str:
        return ".py" if self is Language.PYTHON else ".java"


@dataclass(frozen=True)
class Snippet:
    code: str
    language: Language
    notes: tuple[str, ...] = ()
    """What was cleaned out of the paste."""
    is_cut: bool = False
    """It holds members that were cut from a class, whose other members and callers are elsewhere."""


@dataclass(frozen=True)
class Problem:
    """One complaint of a parser or compiler."""

    message: str
    line: int | None = None

    def __str__(self) -> str:
        return f"line {self.line}: {self.message}" if self.line else self.message


@dataclass(frozen=True)
class Rename:
    old: str
    new: str


@dataclass(frozen=True)
class Request:
    snippet: Snippet
    backend: str = "rules"
    technique: str | None = None
    stdin: str = ""
    examples: str = ""
    """The user's own calls or tests, which the checker always runs."""
    attempt: str | None = None
    """The user's own refactoring. It takes the place of the Analyzer's and Refactor's work."""
    fix: bool = True
    """Whether an attempt that fails goes to the Fixer."""
    may_remove: tuple[str, ...] = ()
    """Public names that an attempt may take away."""
    lines: tuple[int, int] | None = None
    """The part that the user wants looked at."""
    rejected: tuple[str, ...] = ()
    """The keys of steps that the user turned down."""
    renames: tuple[Rename, ...] = ()
    pure: tuple[str, ...] = ()
    """Calls of missing code for which the user vouches that they change nothing."""
