"""Which Java code reads the clock or draws random numbers."""

from collections.abc import Sequence

from refactorgpt.checker.java.instrumenting import REPLACED, SEEDED
from refactorgpt.languages.java.tree import JavacNode


def varies(path: str) -> bool:
    """Of a class or a member of the JDK."""
    return path in REPLACED or path in SEEDED or path.endswith((".now", ".shuffle", "SecureRandom"))


def varying_members(units: Sequence[JavacNode]) -> set[str]:
    """The keys of the methods and fields that vary, or that use one of these files' members which does."""
    used = {
        member.symbol.key: [node.symbol for node in member.walk() if node.symbol]
        for unit in units
        for member in unit.walk()
        if member.role == "members" and member.kind in ("METHOD", "VARIABLE") and member.symbol
    }
    found = {key for key, symbols in used.items() if any(varies(symbol.path) for symbol in symbols)}
    while more := {key for key in used.keys() - found if any(symbol.key in found for symbol in used[key])}:
        found |= more
    return found
