"""Gives declarations other names, and sees to it that every name still means what it did."""

from collections.abc import Iterable, Mapping

from refactorgpt.code.declared import Declared
from refactorgpt.code.source import Edit, splice
from refactorgpt.languages.toolchain import Toolchain


def renamed(code: str, names: Mapping[Declared, str], toolchain: Toolchain, guessed: Iterable[Edit] = ()) -> str | None:
    """None if a new name would hide another, or be hidden. `guessed` are further places that mean one of them."""
    edits = {Edit(at, at + len(each.name), name) for each, name in names.items() for at in each.places}
    result = splice(code, edits.union(guessed))
    if toolchain.problem(result) or len(toolchain.complaints(result)) > len(toolchain.complaints(code)):
        return None
    before, after = toolchain.declared(code), toolchain.declared(result)
    if len(before) != len(after):
        return None
    # A member's new name may make a guess certain, or the other way round.
    pairs = ((old, new) for old, new in zip(before, after, strict=True) if not old.guesses and not new.guesses)
    return result if all(len(old.places) == len(new.places) for old, new in pairs) else None
