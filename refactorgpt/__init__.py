"""Refactors Python and Java, and hands over only code that was run against the original.

The supported interfaces are what this module exports, the `refactorgpt` command and `/api/v1`. Every submodule is
internal, and is imported only when it is needed.
"""

__version__ = "0.1.0"
__all__ = ["__version__", "refactor", "verify"]

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any


def refactor(
    code: str,
    *,
    language: str | None = None,
    technique: str | None = None,
    backend: str | None = None,
    stdin: str = "",
    examples: str = "",
) -> "dict[str, Any]":
    """The run, as `refactorgpt refactor --json` prints it. Raises ValueError, with the cause, for refused input."""
    from refactorgpt import library

    return library.refactor(library.Order(code, language, "", backend, technique, stdin, examples))


def verify(
    before: str,
    after: str,
    *,
    language: str | None = None,
    stdin: str = "",
    examples: str = "",
    allow_removing: "Sequence[str]" = (),
    assume_pure: "Sequence[str]" = (),
    allow_renaming: bool = False,
) -> "dict[str, Any]":
    """The verdict, as `refactorgpt verify --json` prints it. Raises ValueError, with the cause, for refused input."""
    from refactorgpt import library

    terms: dict[str, Any] = {"may_remove": allow_removing, "pure": assume_pure, "may_rename": allow_renaming}
    return library.verify(library.Order(before, language, "", "rules", None, stdin, examples, after, False, **terms))
