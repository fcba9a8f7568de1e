"""What the templates show of a run, worked out here so that they only lay it out."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from refactorgpt.domain import metrics
from refactorgpt.domain.metrics import Curve
from refactorgpt.domain.run import Agent, Stage, StageName, Status, versions
from refactorgpt.domain.verdict import Counterexample, Verdict
from refactorgpt.languages.intake import reverse
from refactorgpt.store import Stored
from refactorgpt.techniques import title
from refactorgpt.web import chat, listing

HEADLINE = {
    "cognitive_max": "Hardest function (cognitive)",
    "cognitive_total": "Cognitive, total",
    "loc": "Lines",
    "time_ms": "Time (ms)",
}
MAKERS = {StageName.REFACTORED: Agent.REFACTOR, StageName.REFINED: Agent.REFINE, StageName.FIXED: Agent.FIXER}


@dataclass(frozen=True)
class Mark:
    """Beside a line of the code."""

    look: str
    sign: str
    meaning: str


MARKS = {
    "reached": Mark("reached", "•", "reached"),
    "proven": Mark("proven", "=", "not reached, and of the same normal form"),
    "unreached": Mark("unreached", "!", "not reached"),
}
"""By the field of a verdict that has their lines."""


@dataclass(frozen=True)
class Figure:
    text: str
    share: float
    """Of the largest in its row."""
    change: float | None
    """From the original."""


@dataclass(frozen=True)
class Slide:
    title: str
    why: str
    rows: list[listing.Row | None]
    counterexample: Counterexample | None = None


class RunView:
    def __init__(self, stored: Stored, left: int | None = None, right: int | None = None) -> None:
        self.run = run = stored.run
        self.request = stored.request
        self.owner = stored.owner
        self._stored = stored
        self.revision = stored.revision
        version = run.proposal or run.final
        self.index = version.stage if version and version.stage else len(run.stages) - 1
        """The stage that the answer is about: the result, the unchecked proposal, or the last that failed."""
        self.shown = run.stages[self.index] if run.stages else None
        self.left = left if left and left in range(len(run.stages)) else 0
        self.right = right if right is not None and right in range(len(run.stages)) else self.index

    @property
    def verdict(self) -> Verdict | None:
        return self.shown.verdict if self.shown else None

    @property
    def is_attempt(self) -> bool:
        return self.request.attempt is not None

    @property
    def is_reply(self) -> bool:
        return self.request.reply is not None

    def chat_task(self) -> str:
        return chat.task(self._stored)

    def chat_objection(self) -> str:
        return chat.objection(self.verdict) if self.is_reply and self.verdict and not self.verdict.same else ""

    def name(self, index: int) -> str:
        stages = self.run.stages
        if self.is_attempt and stages[index].name is StageName.REFACTORED:
            return "Attempt"
        if self.is_reply and stages[index].name is StageName.REFACTORED:
            return "Your chat's"
        alike = [at for at, stage in enumerate(stages) if stage.name is stages[index].name]
        return stages[index].name.capitalize() + (f" {alike.index(index) + 1}" if len(alike) > 1 else "")

    def agents(self) -> Iterator[tuple[str, str]]:
        """Each with its state: working, done, waiting or idle."""
        run = self.run
        is_brought = self.is_attempt or self.is_reply
        worked = {MAKERS.get(stage.name) for stage in run.stages[2 if is_brought else 1 :]}
        worked |= {Agent.ANALYZER} if run.stages and not is_brought and run.status is not Status.FAILED else set()
        for agent in Agent:
            resting = "done" if agent in worked else "idle" if run.finished else "waiting"
            yield agent.capitalize(), "working" if agent is run.agent else resting

    def changes(self) -> Iterator[tuple[str, str, str, float]]:
        """The headline metrics that moved."""
        before, after = self.run.stages[0].metrics, self.shown.metrics if self.shown else None
        for name, label in HEADLINE.items() if before and after else ():
            if before and after and (change := metrics.change(name, before, after)):
                yield label, metrics.shown(name, before), metrics.shown(name, after), change

    def figures(self, name: str) -> list[Figure]:
        measured = [stage.metrics for stage in self.run.stages]
        largest = max(getattr(each, name, None) or 0 for each in measured) or 1
        return [
            Figure(
                metrics.shown(name, each),
                (getattr(each, name, None) or 0) / largest,
                metrics.change(name, measured[0], each) if at and each and measured[0] else None,
            )
            for at, each in enumerate(measured)
        ]

    def pasted(self, code: str) -> reverse.Restored:
        return reverse.version(self.request, code)

    def diff(self) -> list[listing.Row]:
        return self._aligned(self.run.stages[self.left].code, self.run.stages[self.right].code)

    def reach(self, index: int, beside: int) -> dict[int, Mark]:
        """What the checker knows of each line of a stage. The original's marks come from the stage beside it."""
        verdict = self.run.stages[index or beside].verdict
        if not verdict:
            return {}
        side = "after" if index else "before"
        marks = {line: mark for name, mark in MARKS.items() for line in getattr(getattr(verdict, name), side)}
        for fault in verdict.unnoticed if index else ():
            marks[fault.line] = Mark("unnoticed", "?", f"no input noticed this fault: {fault.what.replace('`', '')}")
        return marks

    def lines(self, stage: Stage) -> list[listing.Line]:
        return self.listed(stage.code, None if stage.base is None else self.run.stages[stage.base].code)

    def listed(self, code: str, base: str | None = None) -> list[listing.Line]:
        """With the lines marked that `base` does not have."""
        return [right for _, right in self._aligned(code if base is None else base, code) if right]

    def slides(self) -> Iterator[Slide]:
        stages, path = self.run.stages, self.run.path_to(self.index) if self.run.stages else []
        for index, stage in enumerate(stages):
            base = stages[stage.base or 0].code
            if stage.verdict and stage.verdict.different:
                yield Slide(
                    f"{self.name(index)}: it changes behaviour",
                    stage.verdict.reason,
                    self._rows(base, stage.code),
                    stage.verdict.counterexample,
                )
            elif stage in path and all(step.patch for step in stage.steps):
                codes = [base, *versions(base, stage.steps)]
                yield from (
                    Slide(title(step.technique), step.why, self._rows(*codes[at : at + 2]))
                    for at, step in enumerate(stage.steps)
                )
            elif stage in path:
                labels, reasons = (
                    dict.fromkeys(texts)
                    for texts in ((title(s.technique) for s in stage.steps), (s.why for s in stage.steps))
                )
                yield Slide(", ".join(labels), " ".join(reasons), self._rows(base, stage.code))

    def _rows(self, before: str, after: str) -> list[listing.Row | None]:
        return listing.near_changes(self._aligned(before, after), 2)

    def _aligned(self, before: str, after: str) -> list[listing.Row]:
        old, new = self.pasted(before), self.pasted(after)
        rows = listing.aligned(old.shown, new.shown, self.run.language)
        return [(_numbered(left, old), _numbered(right, new)) for left, right in rows]


def _numbered(line: listing.Line | None, version: reverse.Restored) -> listing.Line | None:
    return line and replace(line, number=version.numbers[line.number - 1])


def plot(curve: Curve, times: Sequence[float]) -> str:
    """The points of a line in a box of 300 by 120."""
    highest = max(*curve.before_ms, *curve.after_ms)
    points = zip(curve.sizes, times, strict=True)
    return " ".join(f"{300 * size / curve.sizes[-1]:.1f},{120 - 120 * time / highest:.1f}" for size, time in points)


def headline_of(code: str) -> str:
    """What a person would know a snippet by."""
    names = re.findall(r"(?m)^\s*(?:\w+ )*(?:def|class|enum|record) (\w+)", code)
    return ", ".join(names[:3]) or code.strip().split("\n")[0][:60]
