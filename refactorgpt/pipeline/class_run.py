"""Takes one class through the Planner, the Generator, the Compiler agent and the Tester."""

import logging
import textwrap
import time
from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import dataclass, replace

from refactorgpt.agents.compiler import Built, CompilerAgent
from refactorgpt.agents.generator import GeneratorAgent
from refactorgpt.agents.planner import PlannerAgent
from refactorgpt.agents.tester import TesterAgent
from refactorgpt.backends.base import Backend
from refactorgpt.backends.classes.brief import ClassBrief
from refactorgpt.domain.errors import BackendFailed, ToolFailed
from refactorgpt.domain.findings import Finding
from refactorgpt.domain.project import ClassRecord, Gate, Options, Result, Round, class_name
from refactorgpt.domain.run import Exchange, Proposal
from refactorgpt.domain.snippet import Language, Request, Snippet
from refactorgpt.domain.verdict import COMPILING, Counterexample, Judgement, Verdict
from refactorgpt.pipeline.attempts import attempt
from refactorgpt.projects.related_tests import RelatedTests
from refactorgpt.projects.workspace import Changes, Codebase, Workspace
from refactorgpt.techniques import title

PATIENCE = 3
"""Rounds in a row that may bring no improvement."""
OWN_FAULTS = ("context_too_small", "reply_cut_off", "model_refused", "empty_reply", "compiler_failed")
"""Failures that belong to this class. Any other would meet the next class too, and so stops the run."""


class OutOfBudget(Exception):
    """Its class is taken up again by the next run."""


@dataclass
class Crew:
    """What every class of one run shares."""

    workspace: Workspace
    tests: RelatedTests | None
    options: Options
    backend: Callable[[ClassBrief], Backend]
    check_budget: Callable[[Sequence[Exchange]], None]
    """Is given what the class has spent so far, and may raise OutOfBudget."""


class ClassRun:
    def __init__(self, crew: Crew, path: str) -> None:
        self._crew = crew
        self._path = path
        self._code = crew.workspace.read(path)
        request = Request(Snippet(self._code, Language.JAVA), crew.options.backend)
        self._brief = ClassBrief(
            request,
            Codebase(crew.workspace).toolchain(path),
            lambda proposal: self._examine(proposal)[1],
            workspace=crew.workspace,
            path=path,
            options=crew.options,
        )
        self._backend = crew.backend(self._brief)
        self._generator = GeneratorAgent(self._backend)
        self._compiler = CompilerAgent(crew.workspace, crew.options.may_change_api)
        self._tester = TesterAgent(crew.workspace, crew.tests, path, self._brief.note)
        self._examined: dict[tuple[object, ...], tuple[Round, Verdict, Built]] = {}
        self._plan: Sequence[Finding] = ()
        self._rounds: list[Round] = []
        self._sizes: list[tuple[int, int, int]] = []

    def execute(self) -> ClassRecord:
        passed, result = None, Result.SKIPPED
        try:
            with closing(self._tester):
                passed = self._work()
            result = Result.PLANNED if self._plan and self._crew.options.plan_only else Result.UNCHANGED
        except (BackendFailed, ToolFailed) as error:
            if error.code not in OWN_FAULTS:
                raise
            self._brief.note(error.message)
        except (AssertionError, LookupError, ValueError, RuntimeError):
            logging.getLogger(__name__).exception("%s broke the run", self._path)
            self._brief.note("RefactorGPT broke on this class, and left it as it was.")
        record = (
            self._commit(passed) if passed else ClassRecord(self._path, Result.ROLLED_BACK if self._rounds else result)
        )
        notes, exchanges = tuple(self._brief.notes), tuple(self._brief.exchanges)
        return replace(record, plan=tuple(self._plan), rounds=tuple(self._rounds), notes=notes, exchanges=exchanges)

    def _work(self) -> Proposal | None:
        """The version that passed."""
        options = self._crew.options
        if options.samples:
            return self._sample(options.samples)
        self._plan = PlannerAgent(self._backend).plan(self._code)
        first = self._generator.generate(self._code, self._plan) if self._plan and not options.plan_only else None
        return attempt(first, self._gate, self._repair, 2 * options.rounds) if first else None

    def _sample(self, tries: int) -> Proposal | None:
        for _ in range(tries):
            self._crew.check_budget(self._brief.exchanges)
            proposal = self._generator.generate(self._code, ())
            if not proposal:
                self._rounds.append(Round(Gate.COMPILER, "The code came back as it was."))
            elif self._gate(proposal, 0).same:
                return proposal
        return None

    def _gate(self, proposal: Proposal, _: int) -> Verdict:
        outcome, verdict, _built = self._examine(proposal)
        self._rounds.append(outcome)
        self._sizes.append((outcome.stopped_by is Gate.COMPILER, outcome.faults, len(proposal.steps)))
        return verdict

    def _repair(self, failed: Proposal, verdict: Verdict) -> Proposal | None:
        gate = self._rounds[-1].stopped_by
        if sum(each.stopped_by is gate for each in self._rounds) >= self._crew.options.rounds:
            self._brief.note(f"The {gate} agent's rounds ran out.")
            return None
        earlier, lately = self._sizes[:-PATIENCE], self._sizes[-PATIENCE:]
        if earlier and min(lately) >= min(earlier) and not all(step.key for step in failed.steps):
            self._brief.note(f"{PATIENCE} rounds in a row brought no improvement.")
            return None
        self._crew.check_budget(self._brief.exchanges)
        return self._generator.revise(self._code, failed, verdict)

    def _examine(self, proposal: Proposal) -> tuple[Round, Verdict, Built]:
        key = (proposal.code, proposal.others)
        if key not in self._examined:
            started, changes = time.monotonic(), self._changes(proposal)
            built = self._compiler.build(changes)
            compiling = time.monotonic() - started
            if built.faults:
                outcome = Round(Gate.COMPILER, built.summary, len(built.faults))
                evidence = Counterexample(COMPILING, "compiles", built.summary)
                verdict = Verdict(Judgement.DIFFERENT, "The build rejects it.", counterexample=evidence)
            else:
                outcome, verdict = self._tester.test(changes, built)
            self._examined[key] = replace(outcome, seconds=round(compiling + outcome.seconds, 2)), verdict, built
        return self._examined[key]

    def _changes(self, proposal: Proposal) -> Changes:
        return {self._path: proposal.code, **dict(proposal.others)}

    def _commit(self, proposal: Proposal) -> ClassRecord:
        workspace, changes = self._crew.workspace, self._changes(proposal)
        outcome, _, built = self._examine(proposal)
        added = tuple(path for path in changes if path not in workspace.paths.values())
        steps = (textwrap.fill(f"- {title(s.technique)}: {s.why}", 72, subsequent_indent="  ") for s in proposal.steps)
        message = "\n\n".join(
            [f"Refactor {class_name(self._path)}", "\n".join(steps), textwrap.fill(outcome.summary, 72)]
        )
        commit = workspace.commit(changes, built.compilation, message.replace("\0", ""))
        told = tuple(replace(step, patch=()) for step in proposal.steps)
        return ClassRecord(
            self._path, Result.COMMITTED, steps=told, diff=workspace.tree.diff(commit), commit=commit, added=added
        )
