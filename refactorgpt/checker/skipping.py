"""Code that one version can skip and the other cannot. To reach its lines says nothing of the skip."""

import re
from collections import Counter

from refactorgpt.checker.callers import WORD
from refactorgpt.checker.program import CheckedProgram
from refactorgpt.checker.trial import Trial
from refactorgpt.code.expressions import Call, Global, Member
from refactorgpt.code.program import Program
from refactorgpt.code.routine import Routine


def doubt_of_a_call(trial: Trial) -> str | None:
    name = None if trial.structure.is_the_same else _skipped_writer(trial)
    return name and (
        f"One version calls `{name}` where the other does not. No input showed an effect of that, but it can set "
        "a field or a global. Call it as the original does to be sure."
    )


def doubt_of_a_test(trial: Trial) -> str | None:
    """Not of one that only the original has, since to drop a needless test is a common refactoring."""
    lines = [] if trial.structure.is_the_same else _always_true(trial, 1)
    if not lines or _always_true(trial, 0) or trial.changed[0] - trial.runs[0].keys():
        return None
    return (
        f"No input made the test on line {min(lines)} of the new version false, and the original has no such test. "
        "An example call that makes it false would help."
    )


def _always_true(trial: Trial, side: int) -> list[int]:
    """The lines of the changed tests that have no `else`, and that held whenever an input came to them.

    Not those outside functions, such as a main guard.
    """
    sites, doubted = trial.programs[side].sites, trial.changed[side] - trial.structure.proven[side]
    counts = [(result.before, result.after)[side].seen for result in trial.agreed]
    return [
        sites[site.guard].first
        for number, site in enumerate(sites)
        if site.function and site.guard is not None and site.guard in doubted
        if any(number in seen for seen in counts) and all(seen.get(number) == seen.get(site.guard) for seen in counts)
    ]


def _skipped_writer(trial: Trial) -> str | None:
    """A function that can set a field or a global. The inputs may show no effect only because none made it act."""
    for name in _run_unequally(trial):
        program = trial.reference.toolchain.program(trial.programs[0].code)
        if any(_writes(routine, program, set()) for routine in program.routines if routine.name == name):
            return name
    return None


def _run_unequally(trial: Trial) -> list[str]:
    """The unchanged functions that changed code calls, and that one version entered more often on some input."""
    old, new = (_entries(*side) for side in zip(trial.programs, trial.changed, strict=True))
    mentions = [Counter(WORD.findall(program.code)) for program in trial.programs]
    names = {function: re.split(r"[./]", function.partition("(")[0])[-1] for function in old if function in new}
    return [
        name
        for function, name in names.items()
        if mentions[0][name] == mentions[1][name]
        and any(r.before.seen.get(old[function]) != r.after.seen.get(new[function]) for r in trial.agreed)
    ]


def _entries(program: CheckedProgram, changed: set[int]) -> dict[str, int]:
    """The first site of the body of each unchanged function that a changed site names."""
    sites, lines = program.sites, program.code.split("\n")
    named = {word for n in changed for line in lines[sites[n].first - 1 : sites[n].last] for word in WORD.findall(line)}
    touched = {sites[n].function for n in changed}
    found: dict[str, int] = {}
    for number, site in enumerate(sites):
        is_a_header = lines[site.first - 1].lstrip().startswith(("def ", "async def "))
        if site.function not in touched and not is_a_header and not named.isdisjoint(WORD.findall(site.function)):
            found.setdefault(site.function, number)
    return found


def _writes(routine: Routine, program: Program, seen: set[Routine]) -> bool:
    """By itself, or through the functions that it calls."""
    seen.add(routine)
    if any(isinstance(target, Member | Global) for node in routine.body.nodes for target in node.targets):
        return True
    callees = (program.routine(call.callee) for call in routine.all(Call))
    return any(each is not None and each not in seen and _writes(each, program, seen) for each in callees)
