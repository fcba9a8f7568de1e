"""Takes one snippet through the four agents."""

from collections.abc import Sequence
from contextlib import closing

from refactorgpt.agents import AnalyzerAgent, FixerAgent, RefactorAgent, RefineAgent
from refactorgpt.backends import labelling
from refactorgpt.backends.base import Backend
from refactorgpt.backends.model import reading
from refactorgpt.config import Settings
from refactorgpt.domain.errors import BackendFailed, ProductError
from refactorgpt.domain.findings import Finding
from refactorgpt.domain.run import Agent, Failure, Proposal, Run, StageName, Status
from refactorgpt.domain.steps import Step
from refactorgpt.domain.verdict import Verdict
from refactorgpt.pipeline.stages import Stages

OWN_STEP = Step(labelling.UNKNOWN, "Your own change.", "user")


class SnippetRun:
    def __init__(self, stages: Stages, backend: Backend, settings: Settings) -> None:
        self._stages = stages
        self._backend = backend
        self._settings = settings
        self._task = stages.task
        self._log = stages.log

    def execute(self) -> Run:
        stages = self._stages
        stages.update(status=Status.RUNNING, sandbox=self._task.toolchain.sandbox.name, stages=(), agent=Agent.ANALYZER)
        try:
            with closing(stages.judge):
                stages.add_the_original()
                self._work()
                stages.time_the_result()
                bugs = AnalyzerAgent(self._backend).bugs(self._task.original, stages.judge.checker.crashes())
        except ProductError as error:
            stages.update(status=Status.FAILED, agent=None, error=Failure(error.code, error.message))
        else:
            stages.update(status=Status.DONE, agent=None, bugs=tuple(bugs), **stages.outcome())
        return stages.run

    def _work(self) -> None:
        if self._task.request.brings_a_version:
            if proposal := self._brought():
                self._submit(self._backend, StageName.REFACTORED, proposal, 0)
            return
        findings = AnalyzerAgent(self._backend).analyze(self._task.original) if self._settings.analyzes else None
        self._stages.update(findings=tuple(findings or ()))
        self._refactor_and_refine(self._backend, findings)
        self._let_rivals_try()
        self._stages.look_again()

    def _refactor_and_refine(self, backend: Backend, findings: Sequence[Finding] | None) -> None:
        stages = self._stages
        stages.update(agent=Agent.REFINE if findings == [] else Agent.REFACTOR)
        if proposal := RefactorAgent(backend).refactor(self._task.original, findings):
            self._submit(backend, StageName.REFACTORED, proposal, 0)
        is_left_alone = not proposal and backend.polishes_anything and not self._task.request.technique
        if stages.best.accepted or is_left_alone or (stages.best.unchecked and backend.polishes_anything):
            self._refine(backend)

    def _refine(self, backend: Backend) -> None:
        stages = self._stages

        def base() -> int:
            return stages.best.accepted or stages.best.unchecked

        def submit(polished: Proposal) -> str | None:
            is_accepted = self._submit(backend, StageName.REFINED, polished, base())
            stages.update(agent=Agent.REFINE)
            return stages.code(base()) if is_accepted else None

        stages.update(agent=Agent.REFINE)
        try:
            RefineAgent(backend, self._settings.refine_passes).refine(stages.code(base()), submit)
        except BackendFailed as error:
            self._log.note(f"Refine was left out. {error.message}")

    def _submit(self, backend: Backend, name: StageName, proposal: Proposal, base: int) -> bool:
        """To the checker, and from there to the Fixer. Says whether a version was accepted."""
        stages, request = self._stages, self._task.request

        def check(version: Proposal, repairs: int) -> Verdict:
            return stages.add(backend, StageName.FIXED if repairs else name, version, base)

        def announce() -> None:
            stages.update(agent=Agent.FIXER, fixer_calls=stages.run.fixer_calls + 1)

        # To check and repair a rival's version that would lose anyway costs time and tokens.
        if backend is not self._backend and self._is_dropped(backend, proposal):
            return False
        rounds = self._settings.fixer_rounds if request.fix and base == stages.best.accepted else 0
        passed = FixerAgent(backend, rounds, announce).see_through(stages.code(base), proposal, check)
        slower = [curve.function for curve in stages.run.stages[-1].growth if curve.is_worse]
        if slower and not request.brings_a_version:
            self._log.note(f"A version was dropped: it behaves the same, but the cost of `{slower[0]}` grows faster.")
            return False
        if not passed or self._is_dropped(backend, passed):
            return False
        stages.accept_the_last(passed)
        return True

    def _is_dropped(self, backend: Backend, version: Proposal) -> bool:
        if objection := RefactorAgent(backend).objection(version):
            whose = "A version" if version.is_the_engines else "The model's version"
            self._log.note(f"{whose} was dropped: {objection}.")
        return objection is not None

    def _let_rivals_try(self) -> None:
        """Each starts from the original. What stands already is kept, unless one of them does better."""
        stages = self._stages
        floor = stages.best
        try:
            for rival in self._backend.rivals(stages.code(floor.accepted)):
                stages.start_again()
                self._refactor_and_refine(rival, None)
                if stages.best.accepted:
                    return
                if stages.best.is_rejected:
                    self._log.note("The model's version changed behaviour, and was dropped.")
                elif stages.best.unchecked and floor.accepted:
                    self._log.note("The model's version could not be checked, so the engine's is handed over.")
                elif stages.best.unchecked:
                    floor = stages.best
        except BackendFailed as error:
            self._log.note(f"The model gave no answer, so this is the engine's work alone. {error.message}")
        stages.best = floor

    def _brought(self) -> Proposal | None:
        """The user's own attempt, their chat's reply, or their choices among an earlier run's steps."""
        request, original = self._task.request, self._task.original
        if request.attempt is not None:
            return Proposal(request.attempt, (OWN_STEP,))
        if request.reply is None:
            return self._backend.rewrite(original, ())
        self._log.bugs += reading.bugs_in(request.reply, original)
        code = reading.version_in(request.reply, original, self._task.toolchain)
        proposal = reading.Reader(self._task, "chat").proposal(
            original, code, reading.claims_in(request.reply, original)
        )
        if not proposal:
            self._log.note("The code in the reply differs from yours in layout and comments at most.")
        return proposal
