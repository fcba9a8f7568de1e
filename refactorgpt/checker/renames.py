"""With renaming allowed, a new version is compared with the original under the new names.

It is the original that is renamed, and never the new version: there, a caller that was forgotten must still fail.
"""

import re
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass

from refactorgpt.checker.successors import Successor, Version, successors
from refactorgpt.checker.version_check import is_named
from refactorgpt.code.declared import Declared, Sort
from refactorgpt.code.source import Edit
from refactorgpt.languages.renaming import renamed
from refactorgpt.languages.toolchain import Toolchain

LEAST_LIKENESS = 0.6
"""Of a successor to something that may also just be gone."""


@dataclass(frozen=True)
class Renaming:
    code: str
    """The original, with the new names."""
    pairs: tuple[Successor, ...]

    def in_text(self, text: str) -> str:
        """For example calls. What stands in quotes is left."""
        names = {pair.old.name: pair.new.name for pair in self.pairs}
        return re.sub(r"""\w+|"[^"\n]*"|'[^'\n]*'""", lambda token: names.get(token[0], token[0]), text)


def of_public_names(
    original: str, candidate: str, may_remove: Collection[str], toolchain: Toolchain, is_cut: bool
) -> Renaming:
    """Where methods were cut from their class, each counts as public."""

    def is_wanted(pair: Successor) -> bool:
        is_public = (pair.old.is_public and pair.new.is_public) or (is_cut and pair.old.sort is Sort.FUNCTION)
        return is_public and (pair.likeness >= LEAST_LIKENESS or not is_named(pair.old.label, may_remove))

    return _renaming(original, candidate, toolchain, is_wanted)


def of_all_names(original: str, candidate: str, toolchain: Toolchain) -> Renaming:
    return _renaming(original, candidate, toolchain, lambda pair: pair.likeness >= LEAST_LIKENESS)


def _renaming(original: str, candidate: str, toolchain: Toolchain, is_wanted: Callable[[Successor], bool]) -> Renaming:
    before = Version.of(original, toolchain)
    pairs = _whole_families(list(filter(is_wanted, successors(before, Version.of(candidate, toolchain)))), before)
    if not pairs:
        return Renaming(original, ())
    names = {pair.old: pair.new.name for pair in pairs}
    guessed = list(_guessed(pairs, candidate))
    code = renamed(original, names, toolchain, guessed) or renamed(
        original, names | _out_of_the_way(before, names), toolchain, guessed
    )
    return Renaming(code, tuple(pairs)) if code else Renaming(original, ())


def _whole_families(pairs: list[Successor], before: Version) -> list[Successor]:
    """A method that is renamed without those that override it is no longer overridden."""
    names = {pair.old: pair.new.name for pair in pairs}

    def is_whole(pair: Successor) -> bool:
        family = (each for each in before.declared if each.family and each.family == pair.old.family)
        return all(names.get(each) == pair.new.name for each in family)

    return list(filter(is_whole, pairs))


def _out_of_the_way(before: Version, names: dict[Declared, str]) -> dict[Declared, str]:
    """Other names for the private things that have one of the new names."""
    namesakes = (each for each in before.declared if each.name in names.values() and each not in names)
    return {each: f"{each.name}_0" for each in namesakes if not each.is_public and not each.is_fixed}


def _guessed(pairs: Sequence[Successor], candidate: str) -> Iterator[Edit]:
    """Where the original does not show whose member is meant, the new version does."""
    for pair in pairs:
        old, new = pair.old.name, pair.new.name
        for guess in pair.old.guesses:
            if re.search(rf"{re.escape(guess.receiver)}\.{new}\b", candidate) or not re.search(
                rf"\.{old}\b", candidate
            ):
                yield Edit(guess.place, guess.place + len(old), new)
