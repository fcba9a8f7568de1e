"""The steps that lead from one version to another, each with its patch."""

import difflib
import itertools
import re
from collections.abc import Sequence
from dataclasses import dataclass
from os.path import commonprefix

Hunk = tuple[int, int, int, int]
"""Where the old lines start and end, and then the new ones."""


@dataclass(frozen=True)
class Splice:
    start: int
    end: int
    text: str


@dataclass(frozen=True)
class Step:
    technique: str
    why: str
    backend: str
    key: str = ""
    """Names a step of the engine, so that it can be turned down."""
    names: tuple[str, ...] = ()
    """The names that the engine made up for it."""
    patch: tuple[Splice, ...] = ()
    """Turns the code before this step into the code after it. Without one, it is part of the step before."""
    may_change_cost: bool = False
    needs: tuple[str, ...] = ()
    """The keys of the earlier steps that it builds on."""
    lines: tuple[int, int] | None = None
    """Those of the original that a model says it is about."""
    offered_as: int | None = None
    """In a run that applies a user's choices: its place among the steps that they chose from."""


def versions(base: str, steps: Sequence[Step]) -> list[str]:
    """The code after each of these steps."""
    found = []
    for step in steps:
        for splice in reversed(step.patch):
            base = base[: splice.start] + splice.text + base[splice.end :]
        found.append(base)
    return found


def grouped(steps: Sequence[Step]) -> list[list[int]]:
    """The places of those that cannot be taken apart."""
    groups: list[list[int]] = []
    for at, step in enumerate(steps):
        if step.patch or not groups:
            groups.append([])
        groups[-1].append(at)
    return groups


def lines_in(text: str) -> list[str]:
    """With their ends."""
    return re.findall(r"[^\n]*\n|[^\n]+", text)


def margin_of(text: str) -> str:
    return text[: len(text) - len(text.lstrip())]


def hunks_of(old: list[str], new: list[str]) -> list[Hunk]:
    head = len(commonprefix([old, new]))
    tail = len(commonprefix([old[head:][::-1], new[head:][::-1]]))
    matcher = difflib.SequenceMatcher(None, old[head : len(old) - tail], new[head : len(new) - tail], autojunk=False)
    return [(a + head, b + head, c + head, d + head) for tag, a, b, c, d in matcher.get_opcodes() if tag != "equal"]


def patch_of(before: str, after: str) -> tuple[Splice, ...]:
    old, new = lines_in(before), lines_in(after)
    return splices_of(old, new, hunks_of(old, new))


def splices_of(old: list[str], new: list[str], hunks: Sequence[Hunk]) -> tuple[Splice, ...]:
    offsets = [0, *itertools.accumulate(map(len, old))]
    return tuple(Splice(offsets[a], offsets[b], "".join(new[c:d])) for a, b, c, d in hunks)
