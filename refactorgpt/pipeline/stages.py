"""The stages of one run. A version becomes one by being checked against the original, and measured."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

from refactorgpt.agents import RefactorAgent, fitting
from refactorgpt.backends.base import Backend, Inputs, Log, Task
from refactorgpt.domain.budget import ONE_RUN, WITH_A_MODEL, Budget
from refactorgpt.domain.errors import BackendFailed
from refactorgpt.domain.run import Outcome, Proposal, Run, Stage, StageName, Version
from refactorgpt.domain.snippet import Request
from refactorgpt.domain.verdict import Judgement, Verdict
from refactorgpt.languages.toolchain import Toolchain
from refactorgpt.pipeline.judge import Judge
from refactorgpt.pipeline.timing import Timer

Publish = Callable[[Run], None]
"""Is given the run whenever there is more to see. It may raise to stop the run."""


@dataclass(frozen=True)
class Standing:
    """How far one backend's versions have come. The numbers are those of stages, and 0 is the original."""

    removed: frozenset[str]
    """The public names that may be gone."""
    accepted: int = 0
    unchecked: int = 0
    """It is offered if none is accepted."""
    is_rejected: bool = False
    """The last one changed behaviour."""


class Stages:
    def __init__(self, run: Run, request: Request, toolchain: Toolchain, seed: int, publish: Publish) -> None:
        budget = Budget(ONE_RUN if request.backend == "rules" and not request.brings_a_version else WITH_A_MODEL)
        self.run = run
        self.judge = Judge(request, toolchain, seed, budget)
        self.log = Log(list(run.notes))
        self.task = Task(request, toolchain, self._verdict_on, self.log, self.judge.checker.fails_again, budget)
        self.best = Standing(frozenset(request.may_remove))
        self._request = request
        self._toolchain = toolchain
        self._timer = Timer(toolchain, request.stdin)
        self._publish = publish

    def code(self, stage: int) -> str:
        return self.run.stages[stage].code

    def update(self, **fields: Any) -> None:
        self.run = replace(self.run, notes=tuple(self.log.notes), exchanges=tuple(self.log.exchanges), **fields)
        self._publish(self.run)

    def add_the_original(self) -> None:
        original = self._timer.original(Stage(StageName.ORIGINAL, self.task.original))
        if hindrance := self._toolchain.hindrance(original.code):
            self.log.note(hindrance)
        self.update(stages=(original,))

    def add(self, backend: Backend, name: StageName, version: Proposal, base: int) -> Verdict:
        """Checks and measures a version that was made from the stage `base`."""
        verdict = self._verdict_on(version)
        if not self._request.brings_a_version and self.judge.wants_inputs(verdict):
            self.judge.add(self._inputs(backend, version, verdict), version.code, self._removed_by(version))
            verdict = self._verdict_on(version)
        is_timed = verdict.same and any(step.may_change_cost for step in version.steps)
        growth = tuple(self.judge.checker.growth(version.code)) if is_timed else ()
        stage = self._timer.later(Stage(name, version.code, version.steps, verdict=verdict, base=base, growth=growth))
        self.update(stages=(*self.run.stages, stage))
        self.best = replace(self.best, is_rejected=verdict.different)
        is_unchecked = verdict.verdict is Judgement.INCONCLUSIVE and base == self.best.unchecked
        if is_unchecked and not RefactorAgent(backend).objection(version):
            self.best = replace(self.best, unchecked=len(self.run.stages) - 1)
        return verdict

    def accept_the_last(self, version: Proposal) -> None:
        self.best = replace(self.best, accepted=len(self.run.stages) - 1, removed=self._removed_by(version))

    def start_again(self) -> None:
        self.best = Standing(frozenset(self._request.may_remove))

    def look_again(self) -> None:
        """A version must also pass on the inputs that a model gave after it was accepted."""
        while at := self.best.accepted:
            stage = self.run.stages[at]
            verdict = self.judge.check(stage.code, self.best.removed)
            if verdict.same:
                break
            self.log.note("A version that had passed was dropped: it did not pass on the model's inputs.")
            self.best = replace(self.best, accepted=stage.base or 0)
            self._put(at, replace(stage, verdict=verdict))

    def time_the_result(self) -> None:
        if self.run.stages[1:] and self._timer.note:
            self.log.note(self._timer.note)
        if at := self.best.accepted:
            self._put(at, self._timer.result(self.run.stages[at]))

    def outcome(self) -> dict[str, Any]:
        """As fields of the run."""
        best = self.best
        final = Version(best.accepted, self.code(best.accepted))
        if best.accepted and final.code != self.code(0):
            return {"outcome": Outcome.REFACTORED, "final": final}
        if best.unchecked:
            proposal = Version(best.unchecked, self.code(best.unchecked))
            return {"outcome": Outcome.UNVERIFIED, "final": final, "proposal": proposal}
        is_rejected = best.is_rejected and not best.accepted
        return {"outcome": Outcome.REJECTED if is_rejected else Outcome.UNCHANGED, "final": final}

    def _put(self, at: int, stage: Stage) -> None:
        self.update(stages=(*self.run.stages[:at], stage, *self.run.stages[at + 1 :]))

    def _inputs(self, backend: Backend, version: Proposal, verdict: Verdict) -> Inputs | None:
        try:
            return backend.suggest_inputs(version, verdict)
        except BackendFailed as error:
            self.log.note(f"The model gave the checker no inputs. {error.message}")
            return None

    def _verdict_on(self, proposal: Proposal) -> Verdict:
        """Always against the original, never against the stage before."""
        self._publish(self.run)
        is_by_a_model = self._request.attempt is None and not proposal.is_the_engines
        misfit = fitting.misfit(self._request.snippet, proposal.code, self._toolchain) if is_by_a_model else None
        return misfit or self.judge.check(proposal.code, self._removed_by(proposal))

    def _removed_by(self, proposal: Proposal) -> frozenset[str]:
        return self.best.removed.union(proposal.removes)
