"""Puts into words what a trial showed, and why it did not show more."""

from collections import Counter
from collections.abc import Sequence
from functools import partial

from refactorgpt.checker.changes import lines_of
from refactorgpt.checker.inputs import LINE, LINES, Input, Tag, Use, Value
from refactorgpt.checker.observation import LIMITS, summary
from refactorgpt.checker.trial import Result, Trial
from refactorgpt.domain.verdict import Coverage, Ground, Judgement, Lines, Sample, Verdict

MOST_SAMPLES = 5
LONG = 12
KINDS = {
    Tag.NONE: "nulls",
    Tag.BOOL: "booleans",
    Tag.INT: "whole numbers",
    Tag.FLOAT: "fractions",
    Tag.TEXT: "strings",
    Tag.CHAR: "letters",
    Tag.MAPPING: "maps",
    Tag.OBJECT: "objects",
    Tag.REFERENCE: "objects",
}
CONTAINERS = {"]": "arrays", "list": "lists", "set": "sets", "tuple": "tuples", "iter": "generators", "dict": "maps"}


def verdict_of(trial: Trial, judgement: Judgement, reason: str) -> Verdict:
    lines = partial(_lines, trial)
    reached = lines(set(trial.runs[0]), set(trial.runs[1]))
    totals = [len({site.first for site in program.sites}) or 1 for program in trial.programs]
    proven = [sites - runs.keys() for sites, runs in zip(trial.proven, trial.runs, strict=True)]
    original = trial.programs[0].sites
    return Verdict(
        judgement,
        reason,
        inputs=len(trial.agreed),
        coverage=Coverage(round(len(reached.before) / totals[0], 3), round(len(reached.after) / totals[1], 3)),
        reached=reached,
        unreached=lines(*trial.unreached),
        unreachable=lines_of(original, (n for n in trial.changed[0] - trial.runs[0].keys() if original[n].dead)),
        samples=tuple(
            Sample(trial.reference.show(result.case, None, [result.before]), summary(result.before))
            for result in _varied(trial.agreed, trial.changed[0])
        ),
        grounds=grounds(trial, bool(trial.agreed)),
        stood_in=trial.programs[0].stood_in,
        proven=lines(*proven),
        kinds=_kinds([result.case for result in trial.agreed]),
    )


def unproven(trial: Trial) -> Lines:
    """The changed lines for which the normal form does not answer, whether or not an input ran them."""
    return _lines(trial, *(changed - proven for changed, proven in zip(trial.changed, trial.proven, strict=True)))


def _lines(trial: Trial, before: set[int], after: set[int]) -> Lines:
    return Lines(lines_of(trial.programs[0].sites, before), lines_of(trial.programs[1].sites, after))


def grounds(trial: Trial, has_inputs: bool) -> tuple[Ground, ...]:
    if not has_inputs:
        return ()
    return (Ground.INPUTS, Ground.STAND_INS) if trial.programs[0].stood_in else (Ground.INPUTS,)


def hindrance(trial: Trial) -> str:
    """Empty if the inputs ran well, and only did not come to the lines that are unreached."""
    reference, unreached = trial.reference, trial.unreached
    if not reference.may_generate:
        return "No inputs were made up, since the code uses files or processes and this sandbox cannot contain it."
    near = [r for r in trial.void if unreached[0] & r.before.seen.keys() or unreached[1] & r.after.seen.keys()]
    stopped = near if near or trial.agreed else trial.void
    limit = next((each for result in stopped for each in (result.before.limit, result.after.limit) if each), None)
    if limit and all(result.before.limit or result.after.limit or not result.is_meant for result in stopped):
        who = "original" if any(result.before.limit for result in stopped) else "new version"
        within = " within the steps that the checker allows" if limit == "steps" else ""
        return f"The {who} {LIMITS[limit]}{within} on every input that leads there, so there is no result to compare."
    functions = {trial.programs[0].sites[site].function for site in unreached[0]}
    stops = Counter(
        (trial.programs[0].sites[site].first, error)
        for result in (*trial.agreed, *trial.void)
        for site, error in result.before.cut_short.items()
        if site not in trial.runs[0] and 0 <= site < len(trial.programs[0].sites)
        if not functions or trial.programs[0].sites[site].function in functions
    )
    if stops:
        (line, error), _ = max(stops.items(), key=lambda stop: (stop[1], stop[0]))
        return f"Line {line} of the original fails with {error} whenever it runs here."
    if near:
        return "The inputs that lead there were of kinds that the original does not take."
    return "The program ended its process so often that the search was stopped." if trial.exhausted else ""


def _varied(results: Sequence[Result], changed: set[int]) -> list[Result]:
    """A few short inputs that took different ways through the changed code."""
    ways: dict[frozenset[int], Result] = {}
    for result in sorted(results, key=lambda result: (result.before.failed, len(result.case.calls) > 3)):
        if result.before.shows_something and (not changed or not changed.isdisjoint(result.before.seen)):
            ways.setdefault(frozenset(result.before.seen), result)
    return list(ways.values())[:MOST_SAMPLES]


def _kinds(cases: Sequence[Input]) -> tuple[str, ...]:
    values = [value for case in cases for call in case.calls for value in call.arguments if value]
    values += [case.stdin for case in cases if case.stdin.data][:1]
    for value in values:
        values += filter(None, value.items[:3])
    unlike = {(v.kind, bool(v.meddling), bool(v.shared), len(v.items) > LONG, _is_a_limit(v)): v for v in values}
    found = [
        *(kind for value in unlike.values() for kind in _kinds_of(value)),
        *(k for c in cases for k in _kinds_in(c)),
    ]
    return tuple(dict.fromkeys(found))


def _is_a_limit(value: Value) -> bool:
    return value.kind.tag is Tag.INT and (value.data in (value.kind.bounds or ()) or abs(value.data) >= 2**31 - 1)


def _kinds_in(case: Input) -> list[str]:
    holds = {
        "the plain run": case.script and not case.is_generated,
        "written examples": case.examples,
        "sequences of calls": len(case.calls) > 1,
        "long sequences": len(case.calls) > LONG,
        "objects that refer to each other": case.may_have_a_cycle,
        "results that are kept or dropped": any(call.use is not Use.AT_ONCE for call in case.calls),
    }
    return [kind for kind in holds if holds[kind]]


def _kinds_of(value: Value) -> list[str]:
    kind = value.kind
    if kind is LINE or kind is LINES:
        return ["typed lines"]
    if kind.is_callback:
        return ["callbacks that call back" if value.meddling else "callbacks"]
    containers = (word for ending, word in CONTAINERS.items() if kind.name.lower().endswith(ending))
    own = kind.flavour or KINDS.get(kind.tag) or next(containers, "")
    holds = {
        own: own,
        "one object in two places": value.shared,
        "long sequences": len(value.items) > LONG,
        "the limits of numbers": _is_a_limit(value),
    }
    return [word for word in holds if holds[word]]
