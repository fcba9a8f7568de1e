"""The steps of a model's version: what it says that it changed, where comparison bears that out, and all the rest."""

import difflib
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from refactorgpt import techniques
from refactorgpt.backends import labelling
from refactorgpt.code.program import Program
from refactorgpt.domain.findings import Finding
from refactorgpt.domain.steps import Step
from refactorgpt.naming import words

NEED_A_FUNCTION = ("extract_method", "replace_temp_with_query", "replace_method_with_method_object")
MOST_NAMED = 5

UNLISTED = "Comparison shows a change in {}, which the model did not list."
UNSAID = "These names are gone, which the model did not say:"


@dataclass(frozen=True)
class Account:
    steps: tuple[Step, ...]
    is_explained: bool
    """The model's own list covers most of what changed."""


def account_of(old: Program, new: Program, claims: Sequence[Finding], findings: Sequence[Finding], by: str) -> Account:
    """`claims` are the model's own list, in lines of `old`. `findings` are what it was asked for."""
    changes, labels = list(_changes(old.text, new.text)), labelling.recognise(old, new)
    confirmed = [
        claim for claim in claims if _is_possible(claim, old, new) and any(_covers(claim, each) for each in changes)
    ]
    told = [(_known(claim.technique), claim.why) for claim in confirmed]
    said = " ".join(claim.why for claim in confirmed)
    unlisted = [each for each in changes if not each.is_named_in(said) and not any(_covers(c, each) for c in confirmed)]
    unlisted = [each for each in unlisted if _place(old, each.lines[0]) not in said]
    if unlisted and (not confirmed or any(each.is_code for each in unlisted)):
        left = [label for label in labels if label not in dict(told)]
        reasons = {finding.technique: finding.why for finding in reversed(findings)}
        asked_for = [] if confirmed else [(label, reasons[label]) for label in left if label in reasons]
        places = _listed(_place(old, each.lines[0]) for each in unlisted)
        label = left[0] if left and not confirmed else labelling.UNKNOWN
        told += asked_for or [(label, UNLISTED.format(places))]
    if lost := _lost_names(old, new, said):
        remark = f"{UNSAID} {_listed(f'`{name}`' for name in lost)}."
        told = [*told[:-1], (told[-1][0], f"{told[-1][1]} {remark}")] if told else [("rename_variable", remark)]
    told = told or [(labelling.UNKNOWN, "This is what comparing the two versions shows.")]
    lines = {claim.why: claim.lines for claim in reversed(confirmed)}
    steps = tuple(Step(name, why, by, may_change_cost=True, lines=lines.get(why)) for name, why in dict.fromkeys(told))
    return Account(steps, bool(confirmed) and 2 * len(unlisted) <= len(changes))


@dataclass(frozen=True)
class _Change:
    lines: tuple[int, int]
    """Of the old version. What is only added lies between two."""
    gone: tuple[str, ...]
    added: tuple[str, ...]

    @property
    def is_code(self) -> bool:
        """More than imports and comments, which come and go with the code that they serve."""
        is_aside = re.compile(r"""import |from |#|//|/?\*|\"\"\"|'''|\W*$""").match
        return not all(map(is_aside, (*self.gone, *self.added)))

    def is_named_in(self, text: str) -> bool:
        """A new function or constant stands apart from the lines that it came from, and may be used in others too."""
        quoted = set(re.findall(r"`(\w+)", text))
        old, new = (re.findall(r"\w+", " ".join(lines)) for lines in (self.gone, self.added))
        brought = set(new).difference(old)
        is_a_swap = len(old) == len(new) and brought <= quoted
        return not quoted.isdisjoint(brought) and (is_a_swap or not self.gone)


def _changes(before: str, after: str) -> Iterator[_Change]:
    old, new = (
        [(row, line) for row, line in enumerate(code.split("\n"), 1) if line.strip()] for code in (before, after)
    )
    old_texts, new_texts = ([line.strip() for _, line in side] for side in (old, new))
    for kind, first, last, start, end in difflib.SequenceMatcher(None, old_texts, new_texts, False).get_opcodes():
        if kind != "equal":
            ends = (first, last - 1) if last > first else (max(first - 1, 0), min(first, len(old) - 1))
            yield _Change((old[ends[0]][0], old[ends[1]][0]), tuple(old_texts[first:last]), tuple(new_texts[start:end]))


def _covers(claim: Finding, change: _Change) -> bool:
    return bool(claim.why) and claim.lines[0] - 1 <= change.lines[1] and change.lines[0] <= claim.lines[1] + 1


def _is_possible(claim: Finding, old: Program, new: Program) -> bool:
    had, has = (Counter(routine.name for routine in side.routines) for side in (old, new))
    if claim.technique in NEED_A_FUNCTION:
        return bool(has - had)
    if claim.technique == "inline_method":
        return bool(had - has)
    return bool(new.names - old.names) or claim.technique not in ("name_constant", "extract_variable")


def _known(technique: str) -> str:
    return technique if technique in techniques.discovered() else labelling.UNKNOWN


def _place(program: Program, line: int) -> str:
    for routine in program.routines[:-1]:
        first, last = routine.lines(routine.function)
        if first <= line <= last:
            return f"`{routine.name}`"
    return "the code outside the functions"


def _lost_names(old: Program, new: Program, said: str) -> list[str]:
    """Those that told the reader something."""
    had = (name for routine in old.routines for name in (routine.name, *sorted(routine.variables)))
    mentioned = set(re.findall(r"\w+", f"{said} {new.text}"))
    return [
        name
        for name in had
        if name.isidentifier()
        and len(name) > 3
        and not words.is_vague(name)
        and name in old.names
        and name not in mentioned
    ]


def _listed(names: Iterable[str]) -> str:
    found = list(dict.fromkeys(names))
    return ", ".join(found[:MOST_NAMED]) + (" and more" if len(found) > MOST_NAMED else "")
