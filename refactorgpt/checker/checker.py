"""Decides whether a version behaves as the original does. docs/checker.md gives the rules."""

import re
from collections.abc import Collection
from contextlib import suppress
from dataclasses import replace
from typing import Self

from refactorgpt.checker import crashes, evidence, export, growth, renames
from refactorgpt.checker.changes import touched_lines
from refactorgpt.checker.java.program import ExamplesDoNotCompile
from refactorgpt.checker.languages import PROGRAMS
from refactorgpt.checker.probe import Probe
from refactorgpt.checker.program import CheckedProgram, Terms
from refactorgpt.checker.reference import Reference
from refactorgpt.checker.trial import Trial
from refactorgpt.checker.version_check import BEYOND_THE_CHECKER, VersionCheck, is_named
from refactorgpt.code.declared import Sort
from refactorgpt.domain.budget import Budget
from refactorgpt.domain.caching import cached
from refactorgpt.domain.errors import Refused
from refactorgpt.domain.findings import Bug
from refactorgpt.domain.metrics import Curve
from refactorgpt.domain.snippet import Problem, Rename, Request
from refactorgpt.domain.verdict import COMPILING, Counterexample, Judgement, Verdict
from refactorgpt.languages.java.compiler import CompilerError
from refactorgpt.languages.java.stand_ins import Stubs
from refactorgpt.languages.toolchain import Toolchain

FLOW_ERRORS = tuple(f"compiler.err.{code}" for code in ("var.might", "missing.ret", "unreachable", "cant.ref.non"))
"""They hold whatever the missing types are."""


class Checker:
    """Checks any number of versions against one original. Use it from one thread, and close it."""

    def __init__(
        self,
        toolchain: Toolchain,
        original: str,
        stdin: str = "",
        terms: Terms | None = None,
        seed: int = 0,
        budget: Budget | None = None,
        passed: str | None = None,
    ) -> None:
        """`passed` is a version that is known to behave the same. It shortens the search for others of its form."""
        self._passed = passed
        self._budget = budget or Budget()
        self._seed = seed
        self._toolchain = toolchain
        self._original = original
        self._stdin = stdin
        self._terms = terms or Terms()
        self._references: dict[Stubs | None, Reference] = {}
        self._renamed: dict[str, Checker] = {}
        self._verdicts: dict[tuple[str, frozenset[str], Toolchain], Verdict] = {}

    @classmethod
    def of(cls, request: Request, toolchain: Toolchain, seed: int, budget: Budget | None = None) -> Self:
        terms = Terms.vouching_for(request.pure, request.examples, request.snippet.is_cut, request.may_rename)
        return cls(toolchain, request.snippet.code, request.stdin, terms, seed, budget, request.passed)

    def check(
        self, candidate: str, may_remove: Collection[str] = (), within: Toolchain | None = None, is_tested: bool = False
    ) -> Verdict:
        """`within` is for a candidate that comes with changes to other files of its project.

        With `is_tested`, that project's tests reach every changed line, so the search need not go on until it does.
        """
        key = (candidate, frozenset(may_remove), within or self._toolchain)
        if key not in self._verdicts:
            self._verdicts[key] = replace(
                self._under_new_names(*key) or self._check(*key, is_tested), runtime=self._toolchain.runtime
            )
        return self._verdicts[key]

    def fails_again(self, candidate: str) -> bool:
        """Whether an input that told an earlier version apart does so here. It is quick, and no verdict."""
        if self._renamed:
            return any(checker.fails_again(candidate) for checker in self._renamed.values())
        if self._toolchain.problem(candidate):
            return False
        stubs = self._stubs and self._stubs.with_version(candidate)
        fault = stubs.problem if stubs else self._toolchain.unresolved(candidate)
        if fault or not (reference := self._reference(stubs)).failures:
            return False
        program = self._program(candidate, stubs)
        with suppress(ExamplesDoNotCompile), Probe(self._toolchain, program, reference.program) as probe:
            results = Trial(reference, program, probe).run(reference.failures)
            return any(result.difference or (result.is_one_sided and result.after.limit) for result in results)
        return False

    def tests(self, file_name: str) -> tuple[str, str]:
        """The name and text of a test file that holds the inputs tried so far, and passes on the original."""
        if hindrance := self._toolchain.hindrance(self._original):
            raise Refused("cannot_run", f"No tests can be made, since the original cannot run by itself. {hindrance}")
        if not self._reference(self._stubs).corpus:
            self.check(self._original)
        return export.write_tests(self._reference(self._stubs), file_name)

    def growth(self, candidate: str) -> list[Curve]:
        """Call it after `check`, whose inputs it starts from."""
        reference = self._reference(self._stubs)
        return [] if reference.program.traits.stands_in else growth.curves(reference, self._program(candidate, None))

    def crashes(self) -> list[Bug]:
        """Those of the original that are likely bugs. Call it last, so that it can draw on every input tried."""
        if self._toolchain.hindrance(self._original) or (self._stubs and self._stubs.problem):
            return []
        reference = self._reference(self._stubs)
        return [] if reference.program.stood_in else crashes.likely_bugs(reference)

    def close(self) -> None:
        for reference in self._references.values():
            reference.probe.close()
        for checker in self._renamed.values():
            checker.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _under_new_names(self, code: str, may_remove: frozenset[str], toolchain: Toolchain) -> Verdict | None:
        """None where no public name has a successor."""
        if not self._terms.may_rename or toolchain.obstacle(self._original) or toolchain.problem(code):
            return None
        renaming = renames.of_public_names(self._original, code, may_remove, toolchain, self._terms.is_cut)
        if not renaming.pairs:
            return None
        if renaming.code not in self._renamed:
            terms = replace(self._terms, examples=renaming.in_text(self._terms.examples), may_rename=False)
            self._renamed[renaming.code] = Checker(
                self._toolchain, renaming.code, self._stdin, terms, self._seed, self._budget
            )
        verdict = self._renamed[renaming.code].check(code, {*may_remove, *map(renaming.in_text, may_remove)}, toolchain)
        shown = [pair for pair in renaming.pairs if pair.old.is_shown or pair.new.is_shown]
        if verdict.same and (shown or any(pair.old.sort is Sort.CLASS for pair in renaming.pairs)):
            direct = self._check(code, may_remove.union(pair.old.name for pair in renaming.pairs), toolchain)
            if direct.counterexample and _prints_a_new_name(direct.counterexample, renaming):
                verdict = direct
            elif shown:
                reason = (
                    f"No input told the versions apart. But the program or a library may read the name of "
                    f"`{shown[0].old.label}` as it runs, so a new name may show. Keep the old one to be sure."
                )
                verdict = replace(verdict, verdict=Judgement.INCONCLUSIVE, reason=reason, doubtful=True)
        return replace(verdict, renamed=tuple(Rename(pair.old.label, pair.new.label) for pair in renaming.pairs))

    def _check(self, code: str, may_remove: frozenset[str], toolchain: Toolchain, is_tested: bool = False) -> Verdict:
        if obstacle := self._toolchain.obstacle(self._original):
            return Verdict(Judgement.INCONCLUSIVE, f"The original cannot run here. {obstacle}")
        is_complete = not self._toolchain.unresolved(self._original)
        if problem := toolchain.problem(code) or (toolchain.unresolved(code) if is_complete else None):
            return _uncompiled(problem)
        stubs = self._stubs
        if stubs and stubs.problem:
            return _unfit("original", stubs.problem)
        if stubs and (stubs := stubs.with_version(code)).problem:
            unfit = _unfit("new version", stubs.problem)
            is_certain = stubs.problem.code.startswith(FLOW_ERRORS)
            return (
                _uncompiled(stubs.problem.problem)
                if is_certain
                else replace(unfit, doubtful=True, hindrance=unfit.reason)
            )
        reference = self._reference(stubs)
        candidate = self._program(code, stubs, toolchain)
        if lacking := [name for name in candidate.modules if not reference.program.stood_in]:
            reason = f"Only the new version uses {', '.join(lacking)}, which is not here or leads outside."
            return Verdict(Judgement.INCONCLUSIVE, reason)
        losses = reference.program.losses(candidate)
        for name, loss in losses.items():
            if not is_named(name, may_remove):
                return _different(f"`{name}` is no longer what its users expect.", loss)
        try:
            probe = Probe(toolchain, candidate, reference.program)
        except ExamplesDoNotCompile as error:
            return _different(
                "Your examples no longer compile.", Counterexample(self._terms.examples, "compiles", error.message)
            )
        if self._passed and not reference.passed:
            reference.passed = self._known_program(self._passed, candidate, stubs)
        with probe:
            trial = Trial(reference, candidate, probe)
            check = VersionCheck(trial, may_remove, list(losses), is_tested)
            # The normal form is of one file, and says nothing of a change to another.
            verdict = check.verdict(self._terms.trusts_structure and toolchain is self._toolchain)
        if self._terms.leaves_to_tests and verdict.reason.startswith(BEYOND_THE_CHECKER):
            return replace(verdict, doubtful=False, unreached=evidence.unproven(trial))
        if verdict.same and self._budget.is_limited:
            reference.passed = candidate
        return verdict

    @cached
    def _stubs(self) -> Stubs | None:
        stubs: Stubs | None = self._toolchain.written_stand_ins(self._original, self._terms.is_cut)
        return stubs

    def _reference(self, stubs: Stubs | None) -> Reference:
        """A version that needs other stand-ins is compared with the original beside those."""
        if stubs not in self._references:
            self._references[stubs] = Reference(
                self._toolchain, self._program(self._original, stubs), self._stdin, self._seed, self._budget
            )
        return self._references[stubs]

    def _known_program(self, code: str, candidate: CheckedProgram, stubs: Stubs | None) -> CheckedProgram | None:
        """None if it needs other stand-ins."""
        if code == candidate.code:
            return candidate
        if self._stubs and self._stubs.with_version(code) != stubs:
            return None
        return PROGRAMS[self._toolchain.language](self._toolchain, code, self._terms, (), stubs)

    def _program(self, code: str, stubs: Stubs | None, within: Toolchain | None = None) -> CheckedProgram:
        toolchain, planting = within or self._toolchain, touched_lines(self._original, code)
        return PROGRAMS[toolchain.language](toolchain, code, self._terms, planting, stubs)


def _different(reason: str, counterexample: Counterexample) -> Verdict:
    return Verdict(Judgement.DIFFERENT, reason, counterexample=counterexample)


def _prints_a_new_name(example: Counterexample, renaming: renames.Renaming) -> bool:
    """On an input that names nothing that was renamed."""
    called, printed = (set(re.findall(r"\w+", text)) for text in (example.call, example.after))
    is_fair = all(pair.old.name not in called for pair in renaming.pairs)
    return is_fair and example.after.startswith("prints") and any(pair.new.name in printed for pair in renaming.pairs)


def _uncompiled(problem: Problem) -> Verdict:
    return _different("The new version does not compile.", Counterexample(COMPILING, "compiles", str(problem)))


def _unfit(version: str, error: CompilerError) -> Verdict:
    problem = replace(error.problem, line=None) if error.file else error.problem
    remedy = "Paste the missing code too, or name it in REFACTORGPT_CLASSPATH."
    return Verdict(
        Judgement.INCONCLUSIVE, f"No stand-ins were found with which the {version} compiles ({problem}). {remedy}"
    )
