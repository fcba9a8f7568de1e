"""Takes one snippet through the four agents."""

from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from typing import Any

from refactorgpt.agents import AnalyzerAgent, FixerAgent, RefactorAgent, RefineAgent
from refactorgpt.backends import labelling
from refactorgpt.backends.base import Backend, Brief, Inputs
from refactorgpt.backends.model import reading
from refactorgpt.config import Settings
from refactorgpt.domain.budget import ONE_RUN, WITH_A_MODEL, Budget
from refactorgpt.domain.errors import BackendFailed, ProductError
from refactorgpt.domain.findings import Finding
from refactorgpt.domain.run import Agent, Failure, Outcome, Proposal, Run, Stage, StageName, Status, Version
from refactorgpt.domain.snippet import Request
from refactorgpt.domain.steps import Step
from refactorgpt.domain.verdict import Judgement, Verdict
from refactorgpt.languages.toolchain import Toolchain
from refactorgpt.pipeline import fitting
from refactorgpt.pipeline.attempts import attempt
from refactorgpt.pipeline.judge import Judge
from refactorgpt.pipeline.timing import Timer

OWN_STEP = Step(labelling.UNKNOWN, "Your own change.", "user")
Publish = Callable[[Run], None]
"""Is given the run whenever there is more to see. It may raise to stop the run."""


@dataclass(frozen=True)
class _Standing:
    """How far one backend's versions have come. The numbers are those of stages, and 0 is the original."""

    removed: frozenset[str]
    """The public names that may be gone."""
    accepted: int = 0
    unchecked: int = 0
    """It is offered if none is accepted."""
    is_rejected: bool = False
    """The last one changed behaviour."""


class SnippetRun:
    def __init__(
        self, run: Run, request: Request, toolchain: Toolchain, backend: Callable[[Brief], Backend], settings: Settings
    ) -> None:
        self._run = run
        self._request = request
        self._toolchain = toolchain
        self._settings = settings
        self._budget = Budget(ONE_RUN if request.backend == "rules" and not request.brings_a_version else WITH_A_MODEL)
        self._judge = Judge(request, toolchain, settings.checker_seed, self._budget)
        self._timer = Timer(toolchain, request.stdin)
        self._brief = Brief(
            request,
            toolchain,
            self._check,
            list(run.notes),
            fails_again=self._judge.checker.fails_again,
            budget=self._budget,
        )
        self._backend = backend(self._brief)
        self._publish: Publish = lambda run: None
        self._best = _Standing(frozenset(request.may_remove))

    def execute(self, publish: Publish) -> Run:
        self._publish = publish
        self._update(status=Status.RUNNING, sandbox=self._toolchain.sandbox.name, stages=(), agent=Agent.ANALYZER)
        try:
            with closing(self._judge):
                self._begin()
                self._work()
                self._time_the_result()
                self._report_bugs()
        except ProductError as error:
            return self._finish(Status.FAILED, error=Failure(error.code, error.message))
        return self._finish(Status.DONE, **self._outcome())

    def _begin(self) -> None:
        original = self._timer.original(Stage(StageName.ORIGINAL, self._brief.original))
        if hindrance := self._toolchain.hindrance(original.code):
            self._brief.note(hindrance)
        self._update(stages=(original,))

    def _time_the_result(self) -> None:
        stages = list(self._run.stages)
        if at := self._best.accepted:
            stages[at] = self._timer.result(stages[at])
        if stages[1:] and self._timer.note:
            self._brief.note(self._timer.note)
        self._update(stages=tuple(stages))

    def _work(self) -> None:
        backend, request = self._backend, self._request
        if request.attempt is not None:
            self._try(backend, StageName.REFACTORED, Proposal(request.attempt, (OWN_STEP,)), 0)
        elif request.reply is not None:
            self._check_reply(request.reply)
        elif request.choices:
            if proposal := backend.rewrite(self._brief.original, ()):
                self._try(backend, StageName.REFACTORED, proposal, 0)
        else:
            findings = AnalyzerAgent(backend).analyze(self._brief.original) if self._settings.analyzes else None
            self._update(findings=tuple(findings or ()))
            self._refactor(backend, findings)
            self._let_rivals_try()
            self._look_again()

    def _refactor(self, backend: Backend, findings: Sequence[Finding] | None) -> None:
        self._update(agent=Agent.REFINE if findings == [] else Agent.REFACTOR)
        if proposal := RefactorAgent(backend).refactor(self._brief.original, findings):
            self._try(backend, StageName.REFACTORED, proposal, 0)
        is_left_alone = not proposal and backend.polishes_anything and not self._request.technique
        if self._best.accepted or is_left_alone or (self._best.unchecked and backend.polishes_anything):
            try:
                self._refine(backend)
            except BackendFailed as error:
                self._brief.note(f"Refine was left out. {error.message}")

    def _refine(self, backend: Backend) -> None:
        """Goes round again while that pays."""
        for _ in range(self._settings.refine_passes):
            if self._budget.is_spent:
                self._brief.note("The work that one run may do was spent, so Refine was left out.")
                break
            self._update(agent=Agent.REFINE)
            base, refiner = self._best.accepted or self._best.unchecked, RefineAgent(backend)
            code = self._run.stages[base].code
            polished = refiner.refine(code)
            if not polished or not self._try(backend, StageName.REFINED, polished, base):
                break
            if not refiner.goes_on(code, polished):
                break

    def _let_rivals_try(self) -> None:
        """Each starts from the original. What stands already is kept, unless one of them does better."""
        floor = self._best
        try:
            for rival in self._backend.rivals(self._run.stages[floor.accepted].code):
                self._best = _Standing(frozenset(self._request.may_remove))
                self._refactor(rival, None)
                if self._best.accepted:
                    return
                if self._best.is_rejected:
                    self._brief.note("The model's version changed behaviour, and was dropped.")
                elif self._best.unchecked and floor.accepted:
                    self._brief.note("The model's version could not be checked, so the engine's is handed over.")
                elif self._best.unchecked:
                    floor = self._best
        except BackendFailed as error:
            self._brief.note(f"The model gave no answer, so this is the engine's work alone. {error.message}")
        self._best = floor

    def _look_again(self) -> None:
        """A version must also pass on the inputs that a model gave after it was accepted."""
        while at := self._best.accepted:
            stages = list(self._run.stages)
            verdict = self._judge.check(stages[at].code, self._best.removed)
            if verdict.same:
                break
            stages[at] = replace(stages[at], verdict=verdict)
            self._brief.note("A version that had passed was dropped: it did not pass on the model's inputs.")
            self._best = replace(self._best, accepted=stages[at].base or 0)
            self._update(stages=tuple(stages))

    def _check_reply(self, reply: str) -> None:
        original = self._brief.original
        self._brief.bugs += reading.bugs_in(reply, original)
        code = reading.version_in(reply, original, self._toolchain)
        if proposal := reading.Reader(self._brief, "chat").proposal(original, code, reading.claims_in(reply, original)):
            self._try(self._backend, StageName.REFACTORED, proposal, 0)
        else:
            self._brief.note("The code in the reply differs from yours in layout and comments at most.")

    def _report_bugs(self) -> None:
        bugs = AnalyzerAgent(self._backend).bugs(self._brief.original, self._judge.checker.crashes())
        self._update(bugs=tuple(bugs))

    def _try(self, backend: Backend, name: StageName, proposal: Proposal, base: int) -> bool:
        fixer = FixerAgent(backend)

        def gate(version: Proposal, repairs: int) -> Verdict:
            return self._gate(backend, StageName.FIXED if repairs else name, version, base)

        def repair(failed: Proposal, verdict: Verdict) -> Proposal | None:
            if not self._request.fix or base != self._best.accepted or not fixer.can_help(failed, verdict):
                return None
            self._update(agent=Agent.FIXER, fixer_calls=self._run.fixer_calls + 1)
            return fixer.fix(self._run.stages[base].code, failed, verdict)

        # To check and repair a rival's version that would lose anyway costs time and tokens.
        if backend is not self._backend and self._is_dropped(backend, proposal):
            return False
        passed = attempt(proposal, gate, repair, self._settings.fixer_rounds)
        slower = [curve.function for curve in self._run.stages[-1].growth if curve.is_worse]
        if slower and not self._request.brings_a_version:
            self._brief.note(f"A version was dropped: it behaves the same, but the cost of `{slower[0]}` grows faster.")
            return False
        if not passed or self._is_dropped(backend, passed):
            return False
        self._best = replace(self._best, accepted=len(self._run.stages) - 1, removed=self._removed_by(passed))
        return True

    def _gate(self, backend: Backend, name: StageName, version: Proposal, base: int) -> Verdict:
        verdict = self._check(version)
        if not self._request.brings_a_version and self._judge.wants_inputs(verdict):
            self._judge.add(self._inputs(backend, version, verdict), version.code, self._removed_by(version))
            verdict = self._check(version)
        is_timed = verdict.same and any(step.may_change_cost for step in version.steps)
        growth = tuple(self._judge.checker.growth(version.code)) if is_timed else ()
        stage = self._timer.later(Stage(name, version.code, version.steps, verdict=verdict, base=base, growth=growth))
        self._update(stages=(*self._run.stages, stage))
        self._best = replace(self._best, is_rejected=verdict.different)
        is_unchecked = verdict.verdict is Judgement.INCONCLUSIVE and base == self._best.unchecked
        if is_unchecked and not self._objection(backend, version):
            self._best = replace(self._best, unchecked=len(self._run.stages) - 1)
        return verdict

    def _inputs(self, backend: Backend, version: Proposal, verdict: Verdict) -> Inputs | None:
        try:
            return backend.suggest_inputs(version, verdict)
        except BackendFailed as error:
            self._brief.note(f"The model gave the checker no inputs. {error.message}")
            return None

    def _is_dropped(self, backend: Backend, version: Proposal) -> bool:
        if objection := self._objection(backend, version):
            whose = "A version" if all(step.key for step in version.steps) else "The model's version"
            self._brief.note(f"{whose} was dropped: {objection}.")
        return objection is not None

    def _objection(self, backend: Backend, version: Proposal) -> str | None:
        if self._request.brings_a_version or self._toolchain.problem(version.code):
            return None
        is_a_models = not all(step.key for step in version.steps)
        if is_a_models and fitting.strays(self._brief.original, version.code, self._request.lines):
            return "it changes more than the lines that you asked about"
        return backend.objection(version)

    def _check(self, proposal: Proposal) -> Verdict:
        """Always against the original, never against the stage before."""
        self._publish(self._run)
        is_a_models = self._request.attempt is None and not all(step.key for step in proposal.steps)
        misfit = fitting.misfit(self._request.snippet, proposal.code, self._toolchain) if is_a_models else None
        return misfit or self._judge.check(proposal.code, self._removed_by(proposal))

    def _removed_by(self, proposal: Proposal) -> frozenset[str]:
        return self._best.removed.union(proposal.removes)

    def _outcome(self) -> dict[str, Any]:
        stages = self._run.stages
        best = self._best
        final = Version(best.accepted, stages[best.accepted].code)
        if best.accepted and final.code != stages[0].code:
            return {"outcome": Outcome.REFACTORED, "final": final}
        if best.unchecked:
            proposal = Version(best.unchecked, stages[best.unchecked].code)
            return {"outcome": Outcome.UNVERIFIED, "final": final, "proposal": proposal}
        is_rejected = best.is_rejected and not best.accepted
        return {"outcome": Outcome.REJECTED if is_rejected else Outcome.UNCHANGED, "final": final}

    def _finish(self, status: Status, **fields: Any) -> Run:
        self._update(status=status, agent=None, **fields)
        return self._run

    def _update(self, **fields: Any) -> None:
        self._run = replace(self._run, notes=tuple(self._brief.notes), exchanges=tuple(self._brief.exchanges), **fields)
        self._publish(self._run)
