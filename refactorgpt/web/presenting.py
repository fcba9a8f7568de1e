"""What the templates show of a run, worked out here so that they only lay it out."""

import itertools
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from refactorgpt import gallery
from refactorgpt.domain import metrics
from refactorgpt.domain.caching import cached
from refactorgpt.domain.choices import Naming
from refactorgpt.domain.metrics import Curve
from refactorgpt.domain.run import Agent, Outcome, Stage, StageName, Status
from refactorgpt.domain.steps import grouped
from refactorgpt.domain.verdict import Verdict
from refactorgpt.languages.intake import reverse
from refactorgpt.store import Stored
from refactorgpt.web import chat, choosing, listing
from refactorgpt.web.comments import Comment, comments_on

HEADLINE = {
    "loc": "Lines",
    "cognitive_max": "Hardest function (cognitive)",
    "cognitive_total": "Cognitive, total",
    "time_ms": "Time (ms)",
}
FARTHEST_COMMENT = 10
"""In rows below its line."""
MOST_UNFOLDED = 60
CONTEXT = 3
"""In a longer file, how many unchanged lines are shown around a change or a comment."""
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


class RunView:
    def __init__(self, stored: Stored, left: int | None = None, right: int | None = None) -> None:
        self.run = run = stored.run
        self.request = stored.request
        self.owner = stored.owner
        self._stored = stored
        self.revision = stored.revision
        version = run.proposal or run.final
        self.index = version.stage if version and version.stage else self.passed_so_far or len(run.stages) - 1
        """The stage that the answer is about: the result, the unchecked proposal, or the last that failed."""
        self.shown = run.stages[self.index] if run.stages else None
        first = 1 if self.is_repaired else 0
        self.left = left if left is not None and left in range(len(run.stages)) else first
        self.right = right if right is not None and right in range(len(run.stages)) else self.index
        self.pitfall = gallery.pitfall_of(self.request.snippet.code, self.request.attempt)
        self.choices = choosing.offered(stored)
        self.faults: Mapping[Naming, str] = {}
        """Why the names that the user has just given cannot be used."""
        self.folds = True

    @property
    def verdict(self) -> Verdict | None:
        return self.shown.verdict if self.shown else None

    @property
    def passed_so_far(self) -> int | None:
        """The last stage that has passed, while the run goes on."""
        passed = (at for at, stage in enumerate(self.run.stages) if stage.verdict and stage.verdict.same)
        return max(passed, default=None) if self.run.status is Status.RUNNING else None

    @property
    def is_attempt(self) -> bool:
        return self.request.attempt is not None

    @property
    def is_repaired(self) -> bool:
        return self.is_attempt and self.run.outcome is Outcome.REFACTORED and self.index > 1

    @property
    def compiler_says(self) -> str:
        """Of a version that the user brought, and that could not be read."""
        verdict = self.verdict if self.is_attempt or self.is_reply else None
        return verdict.counterexample.after if verdict and verdict.counterexample and verdict.does_not_compile else ""

    @cached
    def comments(self) -> list[Comment]:
        return comments_on(self._stored, self.choices, self.faults) if self.run.finished else []

    @property
    def step_count(self) -> int:
        return len(grouped(self.run.steps)) if self.choices else len(self.run.steps)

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

    def maker(self, index: int) -> str:
        if not index:
            return "As you gave it" if self.is_attempt else "Read by the Analyzer"
        if index == 1 and self.request.brings_a_version:
            return "With your choices" if self.request.choices else "As you gave it"
        return f"By the {MAKERS[self.run.stages[index].name].capitalize()} agent"

    def agents(self) -> Iterator[tuple[str, str]]:
        """Each with its state: working, done, waiting or idle."""
        run = self.run
        is_brought = self.request.brings_a_version
        worked = {MAKERS.get(stage.name) for stage in run.stages[2 if is_brought else 1 :]}
        worked |= {Agent.ANALYZER} if run.stages and not is_brought and run.status is not Status.FAILED else set()
        worked |= {Agent.FIXER} if run.fixer_calls else set()
        for agent in Agent:
            resting = "done" if agent in worked else "idle" if run.finished else "waiting"
            yield agent.capitalize(), "working" if agent is run.agent else resting

    def headline_figures(self) -> Iterator[tuple[str, str, str, float]]:
        """Each with its label, before, after and the change. Time counts only if it moved, in a run that ended well."""
        before, after = self.run.stages[0].metrics, self.shown.metrics if self.shown else None
        if not before or not after:
            return
        execution = self.run.stages[0].execution
        for name, label in HEADLINE.items():
            change = metrics.change(name, before, after)
            if change is not None and (name != "time_ms" or (change and execution and not execution.exit_code)):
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
        return self.aligned(self.run.stages[self.left].code, self.run.stages[self.right].code)

    def review(self) -> list[tuple[listing.Row | None, list[Comment]]]:
        """The rows of the diff, each with the comments below it. None stands for rows that are left out."""
        rows = self.diff()
        below: list[list[Comment]] = [[] for _ in rows]
        for comment in self.comments:
            below[_row_for(comment.line, rows) if self.left == 0 else -1].append(comment)
        if not self.folds or len(rows) <= MOST_UNFOLDED:
            return list(zip(rows, below, strict=True))
        kept = listing.near_changes(rows, CONTEXT, [at for at, comments in enumerate(below) if comments])
        return [(None, []) if at is None else (rows[at], below[at]) for at in kept]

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
        return [right for _, right in self.aligned(code if base is None else base, code) if right]

    def aligned(self, before: str, after: str) -> list[listing.Row]:
        old, new = self.pasted(before), self.pasted(after)
        rows = listing.aligned(old.shown, new.shown, self.run.language)
        return [(_numbered(left, old), _numbered(right, new)) for left, right in rows]


def _row_for(line: int, rows: Sequence[listing.Row]) -> int:
    """That of this line of the original. A comment does not cut through new lines that soon end."""
    at = max((at for at, (old, _) in enumerate(rows) if old and 0 < old.number <= line), default=0)
    following = itertools.takewhile(lambda row: row[1] and row[1].changed and row[1].html.strip(), rows[at + 1 :])
    count, (old, _) = len(list(following)), rows[at]
    return at + count if old and old.changed and count <= FARTHEST_COMMENT else at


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
    if names == ["Main"]:
        names = re.findall(r"(?m)^\s*(?:[\w<>\[\],]+ )+(?<!else )(\w+)\([^;]*\{", code) or names
    return ", ".join(names[:3]) or code.strip().split("\n")[0][:60]
