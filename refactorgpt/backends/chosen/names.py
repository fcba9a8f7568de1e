"""Gives the user's names to what the steps made, or says of each why not."""

import itertools
import re
from collections import Counter
from collections.abc import Collection

from refactorgpt.code.declared import Declared
from refactorgpt.domain.choices import Choices, Naming
from refactorgpt.domain.errors import BadNames
from refactorgpt.domain.weave import Weave
from refactorgpt.languages.renaming import renamed
from refactorgpt.languages.toolchain import Toolchain
from refactorgpt.techniques.base import LONGEST_NAME


def named_code(weave: Weave, choices: Choices, dropped: Collection[int], toolchain: Toolchain) -> str:
    """Raises BadNames."""
    code = weave.code(dropped)
    if toolchain.problem(code) or not choices.names:
        return code
    declared = toolchain.declared(code)
    meant = {naming: _meant(naming, declared, weave, dropped) for naming in choices.names if naming.step not in dropped}
    names = {each: naming.new for naming, found in meant.items() for each in found}
    faults = {
        naming: fault
        for naming in meant
        if (fault := fault_of(naming.new, code, toolchain) or _clash(naming, meant, declared, code))
    }
    for finding in choices.findings:
        given = [each for each in meant if each.step is None and each.old in finding.placeholders]
        for naming in given if len(given) < len(finding.placeholders) else ():
            faults.setdefault(naming, "This suggestion needs all of its names before it can be made.")
    if not faults and (result := renamed(code, names, toolchain)):
        return result
    for naming, found in meant.items():
        if naming not in faults and not renamed(code, dict.fromkeys(found, naming.new), toolchain):
            faults[naming] = f"`{naming.new}` already means something else where this name is used."
    raise BadNames(faults or dict.fromkeys(meant, "Two of these names would hide each other."))


def fault_of(name: str, code: str, toolchain: Toolchain) -> str | None:
    """Why nothing can be called so."""
    if not re.fullmatch(r"[A-Za-z_]\w*", name, re.ASCII):
        return "A name is made of the letters A to Z, digits and underscores, and does not start with a digit."
    if len(name) > LONGEST_NAME:
        return f"A name may have up to {LONGEST_NAME} characters."
    if name in toolchain.program(code).dialect.reserved:
        return f"`{name}` is one of {toolchain.language.label}'s own words."
    return None


def _meant(naming: Naming, declared: list[Declared], weave: Weave, dropped: Collection[int]) -> list[Declared]:
    """A later step may have moved the line that declares it."""
    if naming.step is None:
        return []
    lines = weave.lines(dropped)
    ends = list(itertools.accumulate(len(line.text) for line in lines))

    def writer(each: Declared) -> int | None:
        return next(line.writer for line, end in zip(lines, ends, strict=True) if min(each.places) < end)

    namesakes = [each for each in declared if each.name == naming.old and each.places]
    later = weave.with_dependents([naming.step])
    return [each for each in namesakes if writer(each) == naming.step] or [
        each for each in namesakes if writer(each) in later
    ]


def _clash(naming: Naming, meant: dict[Naming, list[Declared]], declared: list[Declared], code: str) -> str | None:
    twice = f"Two things cannot both be called `{naming.new}`."
    if naming.step is None:
        if Counter(each.new for each in meant)[naming.new] > 1:
            return twice
        return f"The code already uses `{naming.new}`." if re.search(rf"\b{naming.new}\b", code) else None
    owners = {each.owner for each in meant[naming]}
    others = (each for other, found in meant.items() if other != naming and other.new == naming.new for each in found)
    if any(each.owner in owners for each in others):
        return twice
    changing = {each for found in meant.values() for each in found}
    for each in declared:
        if each.name == naming.new and each.owner in owners and each not in changing:
            return f"{f'`{each.owner.name}`' if each.owner else 'The code'} already has a `{naming.new}`."
    return None
