"""The message of a commit, for a maintainer who has its diff. The report keeps all that was said of each step."""

import textwrap
from collections.abc import Sequence

from refactorgpt.backends.model.steps import UNLISTED, UNSAID
from refactorgpt.domain.project import class_name
from refactorgpt.domain.steps import Step
from refactorgpt.techniques import title

WIDTH = 72


def commit_message(path: str, steps: Sequence[Step], evidence: str) -> str:
    """A variable that an earlier step left to be put in line may be in neither version, and is not spoken of."""
    told = (step for step in steps if not (step.technique == "inline_temp" and step.needs))
    listed = (textwrap.fill(f"- {_said(step)}", WIDTH, subsequent_indent="  ") for step in told)
    parts = f"Refactor {class_name(path)}", "\n".join(listed), textwrap.fill(evidence, WIDTH)
    return "\n\n".join(parts).replace("\0", "")


def _said(step: Step) -> str:
    why, (start, end) = step.why.partition(f" {UNSAID}")[0], UNLISTED.split("{}")
    if why.startswith(start):
        return f"Further changes in {why.removeprefix(start).removesuffix(end)}."
    return f"{title(step.technique)}: {why}"
