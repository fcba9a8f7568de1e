"""One sample's way through one line-up of agents."""

import time
from dataclasses import dataclass, replace
from typing import Any

from refactorgpt.domain.errors import ProductError
from refactorgpt.domain.metrics import Metrics
from refactorgpt.domain.run import Run, Stage, StageName
from refactorgpt.domain.snippet import Request
from refactorgpt.domain.steps import Step
from refactorgpt.domain.verdict import Verdict
from refactorgpt.gallery import Sample
from refactorgpt.wiring import Order, Product

FULL = "all four agents"
LINE_UPS: dict[str, dict[str, Any]] = {
    FULL: {},
    "without the Analyzer": {"analyzes": False},
    "without Refine": {"refine_passes": 0},
    "without the Fixer": {"fixer_rounds": 0},
}
"""Each with the settings that it changes."""


@dataclass(frozen=True)
class Task:
    sample: Sample
    backend: str
    line_up: str


@dataclass(frozen=True)
class Trial:
    task: Task
    run: Run
    seconds: float
    reference: Metrics | None = None
    reference_verdict: Verdict | None = None

    @property
    def original(self) -> Stage:
        return self.run.stages[0] if self.run.stages else Stage(StageName.ORIGINAL, self.task.sample.original)

    @property
    def final(self) -> Stage:
        return self.run.stages[self.run.final.stage] if self.run.final else self.original

    @property
    def applied(self) -> list[Step]:
        """The steps of a proposal that could not be checked are not."""
        return [] if self.run.proposal else self.run.steps

    @property
    def before_refine(self) -> Stage:
        """The version that stood when Refine began, or the result if Refine proposed nothing."""
        bases = (stage.base for stage in self.run.stages if stage.name is StageName.REFINED)
        return next((self.run.stages[base or 0] for base in bases), self.final)

    def prints_the_same(self, stage: Stage) -> bool | None:
        """What one plain run says of a version. None if the original does not run."""
        before, after = self.original.execution, stage.execution
        if not before:
            return None
        return after is not None and (before.stdout, before.exit_code) == (after.stdout, after.exit_code)


def request_for(product: Product, sample: Sample, backend: str) -> Request:
    """The label is kept from the agents, since finding the technique is part of what is measured."""
    return product.request(Order(sample.original, sample.language or None, backend=backend))


def carry_out(product: Product, task: Task) -> Trial:
    request = request_for(product, task.sample, task.backend)
    started = time.perf_counter()
    run = product.execute(Run.queued(request), request, settings=replace(product.settings, **LINE_UPS[task.line_up]))
    trial = Trial(task, run, round(time.perf_counter() - started, 3))
    if task.line_up != FULL or not task.sample.reference.strip():
        return trial
    toolchain = product.toolchains[run.language]
    try:
        reference = product.snippet(task.sample.reference, run.language).code
        metrics, _ = toolchain.measure(reference)
        with product.checker(request) as checker:
            return replace(trial, reference=metrics, reference_verdict=checker.check(reference))
    except ProductError as error:
        return replace(trial, run=replace(run, notes=(*run.notes, f"The reference was left out. {error.message}")))
