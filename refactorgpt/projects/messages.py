"""The message of a commit, for a maintainer who has its diff. The report keeps all that was said of each step."""

import itertools
import re
import textwrap
from collections.abc import Iterator, Sequence

from refactorgpt.backends.model.steps import UNLISTED, UNSAID
from refactorgpt.domain.project import class_name
from refactorgpt.domain.steps import Step
from refactorgpt.techniques import discovered, title

WIDTH = 72
MOST_ALIKE = 2
TAKE_AWAY = ("inline_temp", "remove_dead_code")
QUOTE = re.compile(r"`[^`]+`")


def commit_message(path: str, steps: Sequence[Step], evidence: str) -> str:
    told = [step for step in steps if not _is_about_passing_code(step, steps)]
    points = dict.fromkeys(filter(None, _points(told)))
    listed = (textwrap.fill(f"- {point}", WIDTH, subsequent_indent="  ") for point in points)
    parts = f"Refactor {class_name(path)}", "\n".join(listed), textwrap.fill(evidence, WIDTH)
    return "\n\n".join(filter(None, parts)).replace("\0", "")


def _is_about_passing_code(step: Step, steps: Sequence[Step]) -> bool:
    """What one step left and another cleared up may be in neither version."""
    if step.technique in TAKE_AWAY:
        return bool(step.needs)
    kind = discovered().get(step.technique)
    is_undone = any(step.key in each.needs for each in steps if each.technique in TAKE_AWAY)
    return bool(kind and kind.clears_up and is_undone)


def _points(steps: Sequence[Step]) -> Iterator[str]:
    """Many like steps of the engine are one point, unless they bring in names."""
    plain = [step for step in steps if step.key and not step.names]
    for step in steps:
        alike = [each for each in plain if _kind_of(each) == _kind_of(step)] if step in plain else []
        if len(alike) <= MOST_ALIKE:
            yield _said(step)
        elif step is alike[0]:
            yield f"{_said(step)} Like code elsewhere in the file is changed in the same way."


def _kind_of(step: Step) -> str:
    kind = discovered().get(step.technique)
    return step.key if kind and kind.has_many_rules else step.technique


def _said(step: Step) -> str:
    why = step.why.partition(f" {UNSAID}")[0]
    if why.startswith(UNLISTED.partition("{}")[0]):
        functions = ", ".join(QUOTE.findall(why))
        return f"Also changes {functions}." if functions else ""
    # The diff has all of a quote that was cut short.
    instead = itertools.chain(["a long expression"], itertools.repeat("its new form"))
    why = QUOTE.sub(lambda quote: next(instead) if quote[0].endswith("...`") else quote[0], why)
    return f"{title(step.technique)}: {why[:1].upper()}{why[1:]}"
