"""The steps, suggestions, advice and bugs of a run, each for the line that it stands beside."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from refactorgpt.backends.chosen.backend import reworded
from refactorgpt.domain.choices import Choices, Naming
from refactorgpt.domain.findings import Finding
from refactorgpt.domain.steps import Step, grouped
from refactorgpt.domain.weave import Weave
from refactorgpt.engine.findings import without_plea
from refactorgpt.languages.intake import reverse
from refactorgpt.store import Stored
from refactorgpt.techniques import title
from refactorgpt.web.choosing import field_of


@dataclass(frozen=True)
class NameField:
    field: str
    old: str
    value: str
    fault: str


@dataclass(frozen=True)
class Comment:
    kind: str
    """step, suggestion, advice or bug."""
    line: int
    """Of the paste. It stands below it."""
    title: str
    why: str
    lines: tuple[int, int] | None = None
    names: Sequence[NameField] = ()
    example: str = ""
    number: int = 0
    """Of a step, as the user counts them."""
    place: int | None = None
    """Of a step that can be turned down, among those on offer."""
    is_kept: bool = True
    needs: Sequence[int] = ()
    """The numbers of the steps that it builds on."""


def comments_on(stored: Stored, choices: Choices | None, faults: Mapping[Naming, str]) -> list[Comment]:
    run = stored.run
    found: list[Comment] = []
    if choices:
        found += _steps(stored, choices, faults)
    elif stored.request.attempt is None:
        found += [Comment("step", 0, title(s.technique), s.why, number=at) for at, s in enumerate(run.steps, 1)]
    for finding in run.findings:
        if finding.placeholders and choices:
            found.append(_suggestion(finding, run.steps, choices, faults))
        elif finding.is_advice:
            found.append(Comment("advice", finding.lines[1], title(finding.technique), finding.why, finding.lines))
    for bug in run.bugs:
        heading = "In the model's opinion" if bug.is_opinion else "In the original, and kept"
        found.append(Comment("bug", bug.lines[1], heading, bug.why, bug.lines, example=bug.input))
    return found


def _steps(stored: Stored, choices: Choices, faults: Mapping[Naming, str]) -> Iterator[Comment]:
    snippet, steps = stored.request.snippet, choices.steps
    weave, came, groups = Weave(snippet.code, steps), reverse.original(snippet), grouped(steps)
    number_of = {at: number for number, group in enumerate(groups, 1) for at in group}
    declared = set(re.findall(r"\w+", weave.code()))
    given = {each.old: each.new for each in choices.names if each.step is not None and each not in faults}
    for number, group in enumerate(groups, 1):
        needs = sorted({number_of[needed] for at in group for needed in weave.needs[at]} - {number})
        for at in group:
            names = (name for name in dict.fromkeys(steps[at].names) if name in declared)
            yield Comment(
                "step",
                came.nearest(weave.anchors[at]),
                title(steps[at].technique),
                reworded(steps[at].why, given),
                names=[_field(at, name, choices, faults) for name in names],
                number=number,
                place=at if at == group[0] else None,
                is_kept=at not in choices.dropped,
                needs=needs if at == group[0] else (),
            )


def _suggestion(finding: Finding, made: Sequence[Step], choices: Choices, faults: Mapping[Naming, str]) -> Comment:
    names = [_field(None, name, choices, faults) for name in finding.placeholders]
    is_made = any(step.offered_as is None and names[0].value in step.names for step in made)
    why = reworded(without_plea(finding), {name.old: name.value for name in names})
    if not is_made:
        sentences = re.split(r"(?<=\.) ", without_plea(finding))
        said = [each for each in sentences if not any(f"`{name}`" in each for name in finding.placeholders)]
        why = " ".join([*said, "The code holds no good name for it, so it waits for yours."])
    heading = title(finding.technique)
    return Comment("suggestion", finding.lines[1], heading, why, finding.lines, names, is_kept=is_made)


def _field(step: int | None, old: str, choices: Choices, faults: Mapping[Naming, str]) -> NameField:
    value = choices.name_for(step, old) or ("" if step is None else old)
    return NameField(field_of(step, old), old, value, faults.get(Naming(step, old, value), ""))
