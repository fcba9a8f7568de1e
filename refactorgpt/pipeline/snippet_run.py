"""Takes one snippet through the four agents."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from refactorgpt.agents import AnalyzerAgent, FixerAgent, RefactorAgent, RefineAgent
from refactorgpt.backends import labelling
from refactorgpt.backends.base import Backend, Brief
from refactorgpt.checker import Checker
from refactorgpt.config import Settings
from refactorgpt.domain.errors import BackendFailed, ProductError
from refactorgpt.domain.run import Agent, Failure, Outcome, Proposal, Run, Stage, StageName, Status, Step, Version
from refactorgpt.domain.snippet import Request
from refactorgpt.domain.verdict import Judgement, Verdict
from refactorgpt.engine.score import is_worse
from refactorgpt.languages.toolchain import Toolchain
from refactorgpt.pipeline.attempts import attempt

Publish = Callable[[Run], None]
"""Is given the run whenever there is more to see. It may raise to stop the run."""


class SnippetRun:
    def __init__(
        self, run: Run, request: Request, toolchain: Toolchain, backend: Callable[[Brief], Backend], settings: Settings
    ) -> None:
        self._run = run
        self._request = request
        self._toolchain = toolchain
        self._settings = settings
        self._checker = Checker.of(request, toolchain, settings.checker_seed)
        self._brief = Brief(request, toolchain, self._judge, list(run.notes))
        self._backend = backend(self._brief)
        self._publish: Publish = lambda run: None
        self._accepted = 0
        self._unchecked = 0
        """The stage that is offered if none is accepted."""
        self._removed = set(request.may_remove)

    def execute(self, publish: Publish) -> Run:
        self._publish = publish
        self._update(status=Status.RUNNING, sandbox=self._toolchain.sandbox.name, stages=(), agent=Agent.ANALYZER)
        try:
            with self._checker:
                self._add(Stage(StageName.ORIGINAL, self._brief.original))
                self._work()
                self._report_bugs()
        except ProductError as error:
            if not isinstance(error, BackendFailed) or not self._accepted:
                return self._finish(Status.FAILED, error=Failure(error.code, error.message))
            self._brief.note(f"Refine was left out. {error.message}")
        return self._finish(Status.DONE, **self._outcome())

    def _work(self) -> None:
        code, backend, request = self._brief.original, self._backend, self._request
        if request.attempt is not None:
            self._try(StageName.REFACTORED, self._of_user(request.attempt), 0)
            return
        findings = AnalyzerAgent(backend).analyze(code) if self._settings.analyzes else None
        self._update(findings=tuple(findings or ()), agent=Agent.REFINE if findings == [] else Agent.REFACTOR)
        if proposal := RefactorAgent(backend).refactor(code, findings):
            self._try(StageName.REFACTORED, proposal, 0)
        is_left_alone = not proposal and backend.polishes_anything and not request.technique
        goes_on = self._accepted or is_left_alone or (self._unchecked and backend.polishes_anything)
        for _ in range(self._settings.refine_passes if goes_on else 0):
            self._update(agent=Agent.REFINE)
            base = self._accepted or self._unchecked
            polished = RefineAgent(backend).refine(self._run.stages[base].code)
            if not polished or not self._try(StageName.REFINED, polished, base):
                break

    def _report_bugs(self) -> None:
        bugs = AnalyzerAgent(self._backend).bugs(self._brief.original, self._checker.crashes())
        self._update(bugs=tuple(bugs))

    def _try(self, name: StageName, proposal: Proposal, base: int) -> bool:
        fixer = FixerAgent(self._backend)

        def gate(version: Proposal, repairs: int) -> Verdict:
            verdict = self._judge(version)
            is_timed = verdict.same and any(step.may_change_cost for step in version.steps)
            growth = tuple(self._checker.growth(version.code)) if is_timed else ()
            self._add(
                Stage(
                    StageName.FIXED if repairs else name,
                    version.code,
                    version.steps,
                    verdict=verdict,
                    base=base,
                    growth=growth,
                )
            )
            if verdict.verdict is Judgement.INCONCLUSIVE and base == self._unchecked and not self._is_worse(version):
                self._unchecked = len(self._run.stages) - 1
            return verdict

        def repair(failed: Proposal, verdict: Verdict) -> Proposal | None:
            if not self._request.fix or base != self._accepted or not fixer.can_help(failed, verdict):
                return None
            self._update(agent=Agent.FIXER, fixer_calls=self._run.fixer_calls + 1)
            return fixer.fix(self._run.stages[base].code, failed, verdict)

        passed = attempt(proposal, gate, repair, self._settings.fixer_rounds)
        slower = [curve.function for curve in self._run.stages[-1].growth if curve.is_worse]
        if slower and self._request.attempt is None:
            self._brief.note(f"A version was dropped: it behaves the same, but the cost of `{slower[0]}` grows faster.")
            return False
        if passed and self._is_worse(passed):
            self._brief.note("A version was dropped: it behaves the same, but is harder to read than the original.")
            return False
        if passed:
            self._accepted = len(self._run.stages) - 1
            self._removed.update(passed.removes)
        return passed is not None

    def _is_worse(self, version: Proposal) -> bool:
        """What the user wrote or asked for is not weighed."""
        if self._request.attempt is not None or self._request.technique:
            return False
        return is_worse(self._toolchain.program(version.code), self._toolchain.program(self._brief.original))

    def _judge(self, proposal: Proposal) -> Verdict:
        """Always against the original, never against the stage before."""
        self._publish(self._run)
        return self._checker.check(proposal.code, self._removed.union(proposal.removes))

    def _of_user(self, code: str) -> Proposal:
        toolchain = self._toolchain
        labels = (
            []
            if toolchain.problem(code)
            else labelling.recognise(toolchain.program(self._brief.original), toolchain.program(code))
        )
        return Proposal(
            code, tuple(Step(name, "Your own change.", "user") for name in labels[:1] or [labelling.UNKNOWN])
        )

    def _add(self, stage: Stage) -> None:
        if not self._toolchain.problem(stage.code):
            metrics, execution = self._toolchain.measure(stage.code, self._request.stdin)
            stage = replace(stage, metrics=metrics, execution=execution)
        if stage.name is StageName.ORIGINAL and (hindrance := self._toolchain.hindrance(stage.code)):
            self._brief.note(hindrance)
        self._update(stages=(*self._run.stages, stage))

    def _outcome(self) -> dict[str, Any]:
        stages = self._run.stages
        final = Version(self._accepted, stages[self._accepted].code)
        is_rejected = not self._accepted and stages[-1].verdict is not None and stages[-1].verdict.different
        if self._accepted and final.code != stages[0].code:
            return {"outcome": Outcome.REFACTORED, "final": final}
        if self._unchecked:
            proposal = Version(self._unchecked, stages[self._unchecked].code)
            return {"outcome": Outcome.UNVERIFIED, "final": final, "proposal": proposal}
        return {"outcome": Outcome.REJECTED if is_rejected else Outcome.UNCHANGED, "final": final}

    def _finish(self, status: Status, **fields: Any) -> Run:
        self._update(status=status, agent=None, **fields)
        return self._run

    def _update(self, **fields: Any) -> None:
        self._run = replace(self._run, notes=tuple(self._brief.notes), exchanges=tuple(self._brief.exchanges), **fields)
        self._publish(self._run)
