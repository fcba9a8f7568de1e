"""Measures the stages of one run. A program that runs for long is not run again for each of them."""

import time
from dataclasses import replace

from refactorgpt.domain.run import Stage
from refactorgpt.languages.toolchain import Toolchain

LONG_MS = 1000


class Timer:
    def __init__(self, toolchain: Toolchain, stdin: str) -> None:
        self._toolchain = toolchain
        self._stdin = stdin
        self._runs_stages = self._runs_the_result = True

    def original(self, stage: Stage) -> Stage:
        started = time.monotonic()
        stage = self._run(stage)
        is_stopped = bool(stage.execution and stage.execution.limit)
        time_ms = 1000 * (time.monotonic() - started) if is_stopped else (stage.metrics and stage.metrics.time_ms) or 0
        self._runs_stages = time_ms <= LONG_MS
        self._runs_the_result = not is_stopped and time_ms <= 1000 * self._toolchain.limits.seconds / 2
        return stage

    def later(self, stage: Stage) -> Stage:
        if self._toolchain.problem(stage.code):
            return stage
        return self._run(stage) if self._runs_stages else replace(stage, metrics=self._toolchain.structure(stage.code))

    def result(self, stage: Stage) -> Stage:
        """Of a stage that `later` has had."""
        return self._run(stage) if self._runs_the_result and not self._runs_stages else stage

    @property
    def note(self) -> str | None:
        if self._runs_stages:
            return None
        if self._runs_the_result:
            return "The program runs for long, so only the original and the result were timed."
        return "The program runs for long, so the later stages were checked and not timed."

    def _run(self, stage: Stage) -> Stage:
        metrics, execution = self._toolchain.measure(stage.code, self._stdin)
        return replace(stage, metrics=metrics, execution=execution)
