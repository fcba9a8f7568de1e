import time
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import cached_property

from refactorgpt.checker import Checker
from refactorgpt.checker.changes import name_lines
from refactorgpt.checker.program import Terms
from refactorgpt.checker.version_check import BEYOND_THE_CHECKER
from refactorgpt.domain.errors import Refused, ToolFailed
from refactorgpt.domain.project import Gate, Round, class_name
from refactorgpt.domain.verdict import Counterexample, Ground, Judgement, Lines, Verdict
from refactorgpt.languages.java.toolchain import JavaToolchain
from refactorgpt.projects.agents import private_methods, reach
from refactorgpt.projects.related_tests import RelatedTests
from refactorgpt.projects.runners.base import Outcome
from refactorgpt.projects.tweaks import TESTS_MAY_MISS, tweaked_line
from refactorgpt.projects.workspace import Built, Workspace

MOST_TOLD = 5
NOT_CHECKED = Verdict(Judgement.INCONCLUSIVE, "The checker did not run.")


class TesterAgent:
    """Runs the related tests and the checker's inputs, and asks that one or the other reaches every changed line.

    The slowest of the related tests come last, for a version in which nothing else has found a fault.
    """

    def __init__(
        self, workspace: Workspace, tests: RelatedTests, unchanged: Built, note: Callable[[str], None]
    ) -> None:
        self._workspace = workspace
        self._tests = tests
        self._unchanged = unchanged
        ((self._path, self._original),) = unchanged.changes.items()
        self._note = note
        self._checkers: dict[str, Checker] = {}

    def test(self, built: Built) -> tuple[Round, Verdict]:
        started = time.monotonic()
        outcome = self._tests.run(built)
        tally = Round(Gate.TESTER, "", tests=len(outcome.passed), seconds=time.monotonic() - started)
        if outcome.failed:
            return _failure(tally, outcome.failed)
        is_tested = bool(outcome.passed) and not self._unreached(self._path, built, outcome, NOT_CHECKED)
        verdict = self._check(self._path, built, is_tested)
        tally = replace(tally, inputs=verdict.inputs)
        if verdict.different or verdict.doubtful:
            return _difference(tally, verdict)
        outcome |= self._tests.run(built, slow=True)
        if outcome.failed:
            return _failure(tally, outcome.failed)
        own = self._own_gap(built, outcome, verdict)
        if further := self._with_private_calls(built, own, verdict):
            verdict, own = further, self._own_gap(built, outcome, further)
        unreached = {self._path: list(own.after)}
        for path in (each for each in built.changes if each != self._path and not self._workspace.is_test(each)):
            lines = self._unreached(path, built, outcome, NOT_CHECKED)
            if verdict.same:
                lines = reach.without_moved(lines, built.changes[path], self._original, built.changes[self._path])
            other = self._check(path, built) if lines and self._workspace.has(path) else NOT_CHECKED
            if other.different or other.doubtful:
                return _difference(tally, other)
            unreached[path] = [line for line in self._unreached(path, built, outcome, other) if line in lines]
        if own.before or any(unreached.values()):
            return _gap(tally, unreached, own)
        if line := self._tweak(built, verdict):
            reason = f"Line {line} of the new {class_name(self._path)} {TESTS_MAY_MISS}"
            return _difference(tally, Verdict(Judgement.INCONCLUSIVE, reason, unreached=Lines(after=(line,))))
        summary = _summary(len(outcome.passed), verdict)
        tally = replace(tally, stopped_by=None, summary=summary, tests=len(outcome.passed), inputs=verdict.inputs)
        return tally, Verdict(Judgement.SAME, summary)

    def untested_lines(self) -> list[int]:
        """Empty where no test runs the file at all, since generated inputs alone then judge it."""
        return sorted(line for _, line in self._before.missed) if self._before.reached else []

    def close(self) -> None:
        for checker in self._checkers.values():
            checker.close()

    @cached_property
    def _before(self) -> Outcome:
        return self._tests.run(self._unchanged) | self._tests.run(self._unchanged, slow=True)

    def _check(self, path: str, built: Built, is_tested: bool = False) -> Verdict:
        workspace, has_others = self._workspace, len(built.changes) > 1
        if not workspace.toolchain(path).sandbox.isolates:
            self._note("No inputs were generated, since this sandbox could not keep the project from real files.")
            return NOT_CHECKED
        try:
            if path not in self._checkers:
                written = tuple(workspace.written_inputs(path))
                # The normal form does not see what they look at either.
                terms = Terms(tests=written, trusts_structure=not written)
                self._checkers[path] = Checker(workspace.among_neighbours(path, {}), workspace.read(path), terms=terms)
            within = workspace.among_neighbours(path, built.changes) if has_others else None
            verdict = self._checkers[path].check(built.changes[path], built.lost, within, is_tested)
        except (ToolFailed, Refused) as error:
            self._note(f"Only the project's tests judged {class_name(path)}. {error.message}")
            return NOT_CHECKED
        if cause := next((each for each in BEYOND_THE_CHECKER if verdict.reason.startswith(each)), None):
            self._note(f"Only the project's tests judged {class_name(path)}. {cause.removesuffix('.')}.")
            return replace(NOT_CHECKED, proven=verdict.proven)
        return verdict

    def _with_private_calls(self, built: Built, lines: Lines, verdict: Verdict) -> Verdict | None:
        """None if no private method with any of these lines can be called."""
        toolchain, path = self._workspace.toolchain(self._path), self._path
        if not isinstance(toolchain, JavaToolchain) or len(built.changes) > 1 or not verdict.inputs:
            return None
        if not (versions := private_methods.opened(toolchain, self._original, built.changes[path], lines)):
            return None
        try:
            with Checker(self._workspace.among_neighbours(path, {}), versions[0]) as checker:
                return private_methods.with_reach_of(verdict, checker.check(versions[1], built.lost))
        except (ToolFailed, Refused) as error:
            self._note(f"The private methods of {class_name(path)} could not be called by themselves. {error.message}")
            return None

    def _own_gap(self, built: Built, outcome: Outcome, verdict: Verdict) -> Lines:
        if verdict.same:
            return Lines()
        gone = reach.unreached_before(self._path, self._original, built.changes[self._path], self._before, verdict)
        return Lines(tuple(gone), tuple(self._unreached(self._path, built, outcome, verdict)))

    def _tweak(self, built: Built, verdict: Verdict) -> int | None:
        versions = self._original, built.changes[self._path]
        return tweaked_line(*versions, reach.left_to_the_tests(*versions, verdict))

    def _unreached(self, path: str, built: Built, outcome: Outcome, verdict: Verdict) -> list[int]:
        old = self._workspace.read(path) if self._workspace.has(path) else ""
        return reach.unreached_after(path, old, built.changes[path], outcome, verdict)


def _summary(passed: int, verdict: Verdict) -> str:
    found = [f"{passed} related test{' passes' if passed == 1 else 's pass'}"] if passed else []
    if count := verdict.inputs:
        found.append(f"{count} generated input{' shows' if count == 1 else 's show'} no difference")
    elif Ground.STRUCTURE in verdict.grounds:
        found.append("both versions have the same normal form")
    text = ", and ".join(found) or "no line that runs has changed"
    return f"{text[0].upper()}{text[1:]}."


def _failure(tally: Round, failed: Mapping[str, str]) -> tuple[Round, Verdict]:
    summary = "\n".join(f"{name}: {said[:400]}" for name, said in list(failed.items())[:MOST_TOLD])
    reason = f"{len(failed)} of the project's tests now fail."
    verdict = Verdict(Judgement.DIFFERENT, reason, counterexample=Counterexample("(its tests)", "passes", summary))
    return replace(tally, summary=f"{reason}\n{summary}", faults=len(failed)), verdict


def _difference(tally: Round, verdict: Verdict) -> tuple[Round, Verdict]:
    shown = verdict.counterexample
    evidence = f"\n{shown.call}\nbefore: {shown.before}\nafter: {shown.after}" if shown else ""
    return replace(tally, summary=verdict.reason + evidence, faults=1), verdict


def _gap(tally: Round, unreached: Mapping[str, list[int]], own: Lines) -> tuple[Round, Verdict]:
    places = [f"{name_lines(lines)} of the new {class_name(path)}" for path, lines in unreached.items() if lines]
    if own.before:
        places.append(f"{name_lines(own.before)} of the original")
    reason = f"No test and no generated input reaches {', '.join(places)}."
    faults = len(own.before) + sum(map(len, unreached.values()))
    return replace(tally, summary=reason, faults=faults), Verdict(Judgement.INCONCLUSIVE, reason, unreached=own)
