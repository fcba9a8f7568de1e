"""Divides a model's rewrite among its steps, as far as they can be told apart, so that each can be turned down."""

import re
from collections.abc import Sequence
from dataclasses import replace

from refactorgpt.domain.steps import Hunk, Step, hunks_of, lines_in, patch_of
from refactorgpt.domain.weave import IMPORT
from refactorgpt.languages.toolchain import Toolchain


def with_patches(before: str, after: str, steps: Sequence[Step], toolchain: Toolchain) -> tuple[Step, ...]:
    """Steps that share lines or names stand together, and the first has the patch of them all."""
    old, new = lines_in(before), lines_in(after)
    had, has = (_names(code, toolchain) for code in (before, after))
    hunks = hunks_of(old, new)
    touches = {
        hunk: _words("".join([*old[hunk[0] : hunk[1]], *new[hunk[2] : hunk[3]]])) & (had ^ has) for hunk in hunks
    }
    quoted = [set(re.findall(r"`(\w+)", step.why)) for step in steps]
    links: list[set[Hunk | int]] = [{hunk for hunk in hunks if name in touches[hunk]} for name in had ^ has]
    for at, step in enumerate(steps):
        links.append({at, *(hunk for hunk in hunks if _covers(step, hunk) or quoted[at] & touches[hunk])})
    found: list[Step] = []
    made: list[Hunk] = []
    code, unnamed = before, has - had
    groups = _groups(links, hunks, len(steps))
    for places, own in groups:
        made += own
        following = after if places is groups[-1][0] else _applied(old, new, made)
        for at in places:
            names = tuple(sorted(quoted[at] & unnamed))
            found.append(replace(steps[at], patch=patch_of(code, following), names=names))
            code, unnamed = following, unnamed - set(names)
    return tuple(found)


def _groups(links: list[set[Hunk | int]], hunks: list[Hunk], count: int) -> list[tuple[list[int], list[Hunk]]]:
    """The steps and hunks of each. What belongs to no other goes with the last."""
    joined: list[set[Hunk | int]] = []
    for link in links:
        joined = [each for each in joined if not each & link] + [link.union(*(each for each in joined if each & link))]
    parts = [([at for at in range(count) if at in each], [hunk for hunk in hunks if hunk in each]) for each in joined]
    groups = sorted(part for part in parts if all(part)) or [([], [])]
    groups[-1][0].extend(at for at in range(count) if all(at not in places for places, _ in groups))
    return groups


def _applied(old: list[str], new: list[str], hunks: list[Hunk]) -> str:
    lines = list(old)
    for first, last, start, end in sorted(hunks, reverse=True):
        lines[first:last] = new[start:end]
    return "".join(lines)


def _covers(step: Step, hunk: Hunk) -> bool:
    return step.lines is not None and step.lines[0] <= max(hunk[1], hunk[0] + 1) and hunk[0] < step.lines[1] + 1


def _names(code: str, toolchain: Toolchain) -> set[str]:
    imported = (re.findall(r"\w+", line)[-1] for line in code.split("\n") if IMPORT.match(line))
    return {*imported, *(each.name for each in toolchain.declared(code))}


def _words(text: str) -> set[str]:
    return set(re.findall(r"\w+", text))
