"""Takes one file through the Planner, the Generator, the Compiler agent and the Tester."""

import logging
import time
from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from typing import Any

from refactorgpt.agents.attempts import attempt
from refactorgpt.backends.base import Backend
from refactorgpt.config import ModelSettings
from refactorgpt.domain.errors import BackendFailed, ToolFailed
from refactorgpt.domain.findings import Finding
from refactorgpt.domain.project import ClassRecord, Gate, Options, Result, Round
from refactorgpt.domain.run import Exchange, Proposal
from refactorgpt.domain.snippet import Language, Request, Snippet
from refactorgpt.domain.verdict import COMPILING, Counterexample, Judgement, Verdict
from refactorgpt.projects.agents.compiler import CompilerAgent
from refactorgpt.projects.agents.generator import GeneratorAgent
from refactorgpt.projects.agents.java_compiler import JavaCompilerAgent
from refactorgpt.projects.agents.planner import PlannerAgent
from refactorgpt.projects.agents.python_compiler import PythonCompilerAgent
from refactorgpt.projects.agents.tester import TesterAgent
from refactorgpt.projects.backends import choosing
from refactorgpt.projects.backends.task import FileTask
from refactorgpt.projects.messages import commit_message
from refactorgpt.projects.related_tests import RelatedTests
from refactorgpt.projects.workspace import Built, Workspace

COMPILERS: dict[Language, type[CompilerAgent[Any]]] = {
    Language.JAVA: JavaCompilerAgent,
    Language.PYTHON: PythonCompilerAgent,
}
PATIENCE = 3
"""Rounds in a row that may bring no improvement."""
OWN_FAULTS = ("context_too_small", "reply_cut_off", "model_refused", "empty_reply", "compiler_failed")
"""Failures that belong to this file. Any other would meet the next file too, and so stops the run."""


class OutOfBudget(Exception):
    """Its file is taken up again by the next run."""


@dataclass
class Shared:
    """What every file of one run shares."""

    workspace: Workspace
    tests: RelatedTests
    options: Options
    model: ModelSettings | None
    check_budget: Callable[[Sequence[Exchange]], None]
    """Is given what the file has spent so far, and may raise OutOfBudget."""


class FileRun:
    def __init__(self, shared: Shared, path: str) -> None:
        workspace = shared.workspace
        self._shared = shared
        self._path = path
        self._code = workspace.read(path)
        self._task = FileTask(
            Request(Snippet(self._code, workspace.language), shared.options.backend),
            workspace.toolchain(path),
            lambda proposal: self._examine(proposal)[1],
            workspace=workspace,
            path=path,
            options=shared.options,
            untested=lambda: self._tester.untested_lines(),
        )
        self._compiler = COMPILERS[workspace.language](workspace, shared.options.may_change_api)
        self._tester: TesterAgent = TesterAgent(
            workspace, shared.tests, self._compiler.build({path: self._code}), self._task.log.note
        )
        self._examined: dict[tuple[object, ...], tuple[Round, Verdict, Built]] = {}
        self._rounds: list[Round] = []
        self._best = Proposal(self._code, ())

    def execute(self) -> ClassRecord:
        result = Result.SKIPPED
        try:
            with closing(self._tester):
                self._work()
            result = Result.UNCHANGED
        except (BackendFailed, ToolFailed) as error:
            if error.code not in OWN_FAULTS:
                raise
            self._task.log.note(error.message)
        except (AssertionError, LookupError, ValueError, RuntimeError):
            logging.getLogger(__name__).exception("%s broke the run", self._path)
            self._task.log.note("RefactorGPT broke on this file, and did no more to it.")
        if self._rounds and all(each.stopped_by for each in self._rounds):
            result = Result.ROLLED_BACK
        record = self._commit(self._best) if self._best.steps else ClassRecord(self._path, result)
        notes, exchanges = tuple(self._task.log.notes), tuple(self._task.log.exchanges)
        return replace(record, rounds=tuple(self._rounds), notes=notes, exchanges=exchanges)

    def _work(self) -> None:
        """Each version that passes is the floor for the next."""
        backend = choosing.inside_the_file(self._task, self._shared.model)
        if tries := self._shared.options.samples:
            self._sample(GeneratorAgent(backend), tries)
            return
        self._try(backend)
        for rival in backend.rivals(self._best.code):
            self._try(rival)
            self._revise(rival, rival.polish)
            self._revise(rival, rival.review)
        if across := choosing.across_files(self._task, self._shared.model, self._best):
            self._try(across)

    def _try(self, backend: Backend) -> None:
        plan = PlannerAgent(backend).plan(self._code)
        version = GeneratorAgent(backend).generate(self._code, plan) if plan else None
        self._best = self._passed(backend, version) or self._best

    def _revise(self, backend: Backend, revised: Callable[[str], Proposal | None]) -> None:
        """If the revision does not pass, the version before it stands."""
        if self._best.steps:
            self._shared.check_budget(self._task.log.exchanges)
            self._best = self._passed(backend, revised(self._best.code)) or self._best

    def _passed(self, backend: Backend, version: Proposal | None) -> Proposal | None:
        generator, start = GeneratorAgent(backend), len(self._rounds)

        def repair(failed: Proposal, verdict: Verdict) -> Proposal | None:
            is_stepwise = bool(failed.steps[-1].key)
            return generator.revise(self._code, failed, verdict) if self._goes_on(start, is_stepwise) else None

        if version and version.steps:
            version = attempt(version, self._gate, repair, 2 * self._shared.options.rounds)
        if version and (objection := backend.objection(version)):
            self._task.log.note(f"A version that passed was not used, since {objection}.")
            return None
        return version

    def _sample(self, generator: GeneratorAgent, tries: int) -> None:
        for _ in range(tries):
            self._shared.check_budget(self._task.log.exchanges)
            proposal = generator.generate(self._code, ())
            if not proposal or not proposal.steps:
                self._rounds.append(Round(Gate.COMPILER, "The code came back as it was."))
            elif self._gate(proposal, 0).same:
                self._best = proposal
                return

    def _gate(self, proposal: Proposal, _: int) -> Verdict:
        outcome, verdict, _built = self._examine(proposal)
        self._rounds.append(outcome)
        return verdict

    def _goes_on(self, start: int, is_stepwise: bool) -> bool:
        """The engine drops a step in each round, so it always gets nearer."""
        rounds = self._rounds[start:]
        gate = rounds[-1].stopped_by
        if sum(each.stopped_by is gate for each in rounds) >= self._shared.options.rounds:
            self._task.log.note(f"The {gate} agent's rounds ran out.")
            return False
        sizes = [(each.stopped_by is Gate.COMPILER, each.faults) for each in rounds]
        if sizes[:-PATIENCE] and min(sizes[-PATIENCE:]) >= min(sizes[:-PATIENCE]) and not is_stepwise:
            self._task.log.note(f"{PATIENCE} rounds in a row brought no improvement.")
            return False
        self._shared.check_budget(self._task.log.exchanges)
        return True

    def _examine(self, proposal: Proposal) -> tuple[Round, Verdict, Built]:
        key = (proposal.code, proposal.others)
        if key not in self._examined:
            started = time.monotonic()
            built = self._compiler.build({self._path: proposal.code, **dict(proposal.others)})
            compiling = time.monotonic() - started
            if built.faults:
                outcome = Round(Gate.COMPILER, built.summary, len(built.faults))
                evidence = Counterexample(COMPILING, "compiles", built.summary)
                verdict = Verdict(Judgement.DIFFERENT, "The build rejects it.", counterexample=evidence)
            else:
                outcome, verdict = self._tester.test(built)
            self._examined[key] = replace(outcome, seconds=round(compiling + outcome.seconds, 2)), verdict, built
        return self._examined[key]

    def _commit(self, proposal: Proposal) -> ClassRecord:
        workspace = self._shared.workspace
        outcome, _, built = self._examine(proposal)
        added = tuple(path for path in built.changes if not workspace.has(path))
        commit = workspace.commit(built, commit_message(self._path, proposal.steps, outcome.summary))
        whole = 1, self._code.rstrip("\n").count("\n") + 1
        plan = tuple(Finding(step.technique, step.lines or whole, step.why) for step in proposal.steps)
        steps = tuple(replace(step, patch=()) for step in proposal.steps)
        diff = workspace.tree.diff(commit)
        return ClassRecord(self._path, Result.COMMITTED, plan, steps, diff=diff, commit=commit, added=added)
