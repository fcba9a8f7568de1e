"""In a large file, which routines can lead to the changed code. The others would only use the search up."""

import re
from collections import defaultdict
from collections.abc import Collection, Sequence

from refactorgpt.checker.inputs import EntryPoint
from refactorgpt.checker.program import CheckedProgram

MANY_ROUTINES = 30
WORD = re.compile(r"[\w$]+")


def worth_calling(
    routines: Sequence[EntryPoint], programs: Sequence[CheckedProgram], changed: Sequence[Collection[int]]
) -> list[EntryPoint]:
    """It goes by names alone, so it errs towards too many."""
    if len(routines) <= MANY_ROUTINES:
        return list(routines)
    users: dict[str, set[str]] = defaultdict(set)
    found: set[str] = set()
    for program, numbers in zip(programs, changed, strict=True):
        lines = program.code.split("\n")
        for number, site in enumerate(program.sites):
            words = WORD.findall(" ".join(lines[site.first - 1 : site.last]))
            names = _names(site.function, words)
            for word in words:
                users[word] |= names
            if number in numbers:
                found |= names
    while more := {user for name in found for user in users[name]} - found:
        found |= more
    near = [each for each in routines if each.name in found or WORD.findall(each.owner or "_")[-1] in found]
    return near or list(routines)


def _names(function: str, words: Sequence[str]) -> set[str]:
    """By which other code may come to run a site. A constructor or a special method is reached through its class."""
    own = WORD.findall(function.partition("(")[0])
    if not own:
        return set(words[:2])
    is_special = own[-1].startswith("__") or "<" in function.partition("(")[0]
    return set(own) if is_special or own[2:] else {own[-1]}
