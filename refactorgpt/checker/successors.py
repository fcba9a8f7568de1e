"""Finds what each declaration of the original is called in a new version."""

import difflib
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Self

from refactorgpt.code.declared import Declared, Sort
from refactorgpt.domain.caching import cached
from refactorgpt.languages.toolchain import Toolchain

TOKEN = re.compile(r"\w+|\S")
MOST_TOKENS = 600
"""Of a definition. Comparing takes time by their square."""


@dataclass(frozen=True)
class Successor:
    old: Declared
    new: Declared
    likeness: float
    """Of their definitions, from 0 to 1."""


class Version:
    def __init__(self, code: str, declared: Sequence[Declared]) -> None:
        self.code = code
        self.declared = declared

    @classmethod
    def of(cls, code: str, toolchain: Toolchain) -> Self:
        return cls(code, toolchain.declared(code))

    @cached
    def _places(self) -> set[int]:
        return {place for each in self.declared for place in each.places}

    def held_by(self, owner: Declared | None, sort: Sort) -> list[Declared]:
        return [each for each in self.declared if each.owner is owner and each.sort is sort]

    def outline(self, declared: Declared) -> list[str]:
        """The tokens of its definition, or of the lines that use a variable, with the file's own names left blank."""
        spans = [declared.span] if declared.sort in (Sort.CLASS, Sort.FUNCTION) else map(self._line, declared.places)
        tokens = (token for span in sorted(spans) for token in TOKEN.finditer(self.code, *span))
        return [self._blanked(token, declared) for token in tokens][:MOST_TOKENS]

    def users(self, declared: Declared) -> set[str]:
        """The names of the other functions that mention it. The script has none."""
        functions = [each for each in self.declared if each.sort is Sort.FUNCTION]
        outside = (place for place in declared.places if not declared.span[0] <= place < declared.span[1])
        return {next((f.name for f in functions if f.span[0] <= place < f.span[1]), "") for place in outside}

    def _blanked(self, token: re.Match[str], declared: Declared) -> str:
        if token.start() not in self._places:
            return token[0]
        return "itself" if token[0] == declared.name else ""

    def _line(self, place: int) -> tuple[int, int]:
        return self.code.rfind("\n", 0, place) + 1, self.code.find("\n", place) + 1 or len(self.code)


def successors(before: Version, after: Version) -> list[Successor]:
    """Only those whose name has changed."""
    return [each for each in _within(before, after, None, None) if each.old.name != each.new.name]


def _within(before: Version, after: Version, owner: Declared | None, heir: Declared | None) -> Iterator[Successor]:
    for sort in Sort:
        old, new = before.held_by(owner, sort), after.held_by(heir, sort)
        if sort is Sort.PARAMETER:
            # A name that has only moved would go on working for a caller, and mean something else.
            kept = {each.name for each in old} & {each.name for each in new}
            pairs = zip(old, new, strict=False)
            found = [Successor(one, other, 1) for one, other in pairs if not kept & {one.name, other.name}]
        else:
            found = _paired(before, after, old, new)
        for each in found:
            yield each
            yield from _within(before, after, each.old, each.new) if sort in (Sort.CLASS, Sort.FUNCTION) else ()


def _paired(before: Version, after: Version, old: list[Declared], new: list[Declared]) -> list[Successor]:
    """Namesakes first. Of the rest, the most alike."""
    namesakes = [Successor(one, other, 1) for one in old for other in new if one.name == other.name]
    found = _apart(sorted(namesakes, key=lambda each: each.old.shape != each.new.shape))
    gone = [each for each in old if not each.is_fixed and all(each is not pair.old for pair in found)]
    fresh = [each for each in new if not each.is_fixed and all(each is not pair.new for pair in found)]
    known = {"", *(each.name for each in before.declared)}

    def fitness(pair: Successor) -> float:
        """A helper that was extracted from a function may look more like it, but has no caller of the function's."""
        users = after.users(pair.new)
        is_a_helper = pair.new.sort is Sort.FUNCTION and bool(users) and not users & known
        had_callers = bool(before.users(pair.old) - {each.name for each in after.declared} - {""})
        return pair.likeness - (1 if is_a_helper and not had_callers else 0)

    rivals = [
        Successor(one, other, difflib.SequenceMatcher(None, before.outline(one), after.outline(other), False).ratio())
        for one in gone
        for other in fresh
        if one.shape == other.shape
    ]
    return found + _apart(sorted(rivals, key=fitness, reverse=True))


def _apart(pairs: Sequence[Successor]) -> list[Successor]:
    kept: list[Successor] = []
    for pair in pairs:
        if all(pair.old is not other.old and pair.new is not other.new for other in kept):
            kept.append(pair)
    return kept
