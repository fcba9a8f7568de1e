"""The slides of a run: one for each step, and one for each version that failed."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from refactorgpt.domain.run import Stage
from refactorgpt.domain.steps import Step, grouped, versions
from refactorgpt.domain.verdict import Counterexample
from refactorgpt.techniques import title
from refactorgpt.web import listing
from refactorgpt.web.presenting import RunView

CONTEXT = 2
MOST_TITLES = 3


@dataclass(frozen=True)
class Slide:
    title: str
    reasons: Sequence[str]
    rows: list[listing.Row | None]
    counterexample: Counterexample | None = None


def slides_of(view: RunView) -> Iterator[Slide]:
    stages, path = view.run.stages, view.run.path_to(view.index) if view.run.stages else []
    for index, stage in enumerate(stages):
        base = stages[stage.base or 0].code
        if stage.verdict and stage.verdict.different:
            pitfall = view.pitfall if index == 1 else None
            heading = pitfall.title if pitfall else f"{view.name(index)}: it changes behaviour"
            reason = pitfall.fault if pitfall else stage.verdict.reason
            yield Slide(heading, [reason], _rows(view, base, stage.code), stage.verdict.counterexample)
        elif stage in path and view.is_repaired:
            yield Slide("The Fixer's repair", [s.why for s in stage.steps], _rows(view, stages[1].code, stage.code))
        elif stage in path and view.is_attempt:
            yield Slide("Your change", [], _rows(view, base, stage.code))
        elif stage in path:
            yield from _of_steps(view, base, stage)


def _of_steps(view: RunView, base: str, stage: Stage) -> Iterator[Slide]:
    codes = [base, *versions(base, stage.steps)[:-1], stage.code]
    for group in grouped(stage.steps):
        steps = [stage.steps[at] for at in group]
        yield Slide(_title(steps), [step.why for step in steps], _rows(view, codes[group[0]], codes[group[-1] + 1]))


def _title(steps: Sequence[Step]) -> str:
    titles = list(dict.fromkeys(title(step.technique) for step in steps))
    return ", ".join(titles[:MOST_TITLES]) + (" and more" if len(titles) > MOST_TITLES else "")


def _rows(view: RunView, before: str, after: str) -> list[listing.Row | None]:
    rows = view.aligned(before, after)
    return [None if at is None else rows[at] for at in listing.near_changes(rows, CONTEXT)]
