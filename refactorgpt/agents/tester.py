import difflib
import re
import time
from collections.abc import Callable, Mapping
from dataclasses import replace

from refactorgpt.agents.compiler import Built
from refactorgpt.checker import Checker
from refactorgpt.checker.changes import name_lines
from refactorgpt.domain.errors import ToolFailed
from refactorgpt.domain.project import Gate, Round, class_name
from refactorgpt.domain.verdict import Counterexample, Judgement, Lines, Verdict
from refactorgpt.projects.related_tests import RelatedTests
from refactorgpt.projects.warm_tests import Outcome
from refactorgpt.projects.workspace import Changes, Codebase, Workspace
from refactorgpt.sandbox import scratch_folder

MOST_TOLD = 5
MOST_NEIGHBOURS = 10
NOT_CHECKED = Verdict(Judgement.INCONCLUSIVE, "The checker did not run.")


class TesterAgent:
    """Runs the related tests, then the checker's inputs, and asks that one or the other reaches every changed line.

    The slowest of the related tests come last, for a version that has passed all else.
    """

    def __init__(
        self, workspace: Workspace, tests: RelatedTests | None, path: str, note: Callable[[str], None]
    ) -> None:
        self._workspace = workspace
        self._tests = tests
        self._path = path
        self._note = note
        self._original = workspace.read(path)
        used = workspace.neighbours(path, workspace.graph.uses)
        self._neighbours = [other for other in used if other not in workspace.unreadable][:MOST_NEIGHBOURS]
        self._toolchain = Codebase(workspace).toolchain(path, self._neighbours)
        self._checker = Checker(self._toolchain, self._original)
        self._before: Outcome | None = None

    def test(self, changes: Changes, built: Built) -> tuple[Round, Verdict]:
        started = time.monotonic()
        outcome = self.run_related(changes, built)
        tally = Round(Gate.TESTER, "", tests=len(outcome.passed), seconds=time.monotonic() - started)
        if outcome.failed:
            return _failure(tally, outcome.failed)
        verdict = self._check(changes, built)
        tally = replace(tally, inputs=verdict.inputs)
        if verdict.different or verdict.doubtful:
            shown = verdict.counterexample
            evidence = f"\n{shown.call}\nbefore: {shown.before}\nafter: {shown.after}" if shown else ""
            return replace(tally, summary=verdict.reason + evidence, faults=1), verdict
        if unreached := self._reach(changes, outcome, verdict, tally):
            return unreached
        slow = self.run_related(changes, built, slow=True)
        if slow.failed:
            return _failure(tally, slow.failed)
        passed = len(outcome.passed | slow.passed)
        generated = f", and {tally.inputs} generated inputs show no difference" * bool(tally.inputs)
        summary = f"{passed} related test{' passes' if passed == 1 else 's pass'}{generated}."
        return replace(tally, stopped_by=None, summary=summary, tests=passed), Verdict(Judgement.SAME, summary)

    def run_related(self, changes: Changes, built: Built, slow: bool = False) -> Outcome:
        if not self._tests:
            return Outcome()
        names = set(map(self._workspace.name_of, changes))
        with scratch_folder() as folder:
            watched = [name for name in built.compilation.write_classes(folder) if name.partition("$")[0] in names]
            return self._tests.run(changes, folder, () if slow else watched, slow)

    def close(self) -> None:
        self._checker.close()

    def _check(self, changes: Changes, built: Built) -> Verdict:
        if not self._toolchain.sandbox.isolates:
            self._note("No inputs were generated, since this sandbox could not keep the project from real files.")
            return NOT_CHECKED
        within = Codebase(self._workspace, changes).toolchain(self._path) if len(changes) > 1 else None
        try:
            return self._checker.check(changes[self._path], built.lost, within)
        except ToolFailed as error:
            self._note(f"Only the project's tests judged this class. {error.message}")
            return NOT_CHECKED

    def _reach(
        self, changes: Changes, outcome: Outcome, verdict: Verdict, tally: Round
    ) -> tuple[Round, Verdict] | None:
        """None if every changed line was reached."""
        unreached = {path: self._unreached(path, changes, outcome, verdict) for path in changes}
        gone = self._unreached_before(changes[self._path], verdict)
        places = [f"{name_lines(lines)} of {class_name(path)}" for path, lines in unreached.items() if lines]
        places += [f"{name_lines(gone)} of the original"] * bool(gone)
        if not places:
            return None
        reason = f"No test and no generated input reaches {', '.join(places)}."
        advice = Counterexample("(its tests)", "", "Leave that code exactly as the original has it.")
        lines = Lines(tuple(gone), tuple(unreached[self._path]))
        faults = len(gone) + sum(map(len, unreached.values()))
        return replace(tally, summary=reason, faults=faults), Verdict(
            Judgement.INCONCLUSIVE, reason, counterexample=advice, unreached=lines
        )

    def _unreached(self, path: str, changes: Changes, outcome: Outcome, verdict: Verdict) -> list[int]:
        is_own, text, own_text = path == self._path, changes[path], changes[self._path]
        if (is_own and verdict.same) or self._workspace.is_test(path):
            return []
        old = self._workspace.read(path) if path in self._workspace.paths.values() else ""
        name, changed = self._workspace.name_of(path), _changed_lines(old, text)
        if is_own:
            changed = sorted({*changed, *verdict.unreached.after} - {*verdict.reached.after, *verdict.proven.after})
        else:
            # The checker sees into one file only, but has run a line that moved here if it ran it there.
            lines, original = text.split("\n"), self._original.split("\n")
            moved = (
                {original[line - 1].strip() for line in _changed_lines(own_text, self._original)}
                if verdict.same
                else ()
            )
            changed = [line for line in changed if lines[line - 1].strip() not in moved]
            # JaCoCo puts a constructor that nobody wrote on the line of its class.
            changed = [line for line in changed if not re.match(r"\s*(\w+ )*class \w+[^;]*\{$", lines[line - 1])]
        if not outcome.reached | outcome.missed:
            return list(verdict.unreached.after) if is_own and verdict.inputs else changed
        return [line for line in changed if (name, line) in outcome.missed]

    def _unreached_before(self, text: str, verdict: Verdict) -> list[int]:
        """Code that is taken out must have been reached too."""
        if verdict.same:
            return []
        if self._before is None:
            self._before = self.run_related(
                {self._path: self._original}, Built([], self._toolchain.compile(self._original))
            )
        if not self._before.reached | self._before.missed:
            return list(verdict.unreached.before)
        name, excused = (
            self._workspace.name_of(self._path),
            {*verdict.reached.before, *verdict.proven.before, *verdict.unreachable},
        )
        changed = _changed_lines(text, self._original)
        return [line for line in changed if (name, line) in self._before.missed and line not in excused]


def _failure(tally: Round, failed: Mapping[str, str]) -> tuple[Round, Verdict]:
    summary = "\n".join(f"{name}: {said[:400]}" for name, said in list(failed.items())[:MOST_TOLD])
    reason = f"{len(failed)} of the project's tests now fail."
    verdict = Verdict(Judgement.DIFFERENT, reason, counterexample=Counterexample("(its tests)", "passes", summary))
    return replace(tally, summary=f"{reason}\n{summary}", faults=len(failed)), verdict


def _changed_lines(other: str, text: str) -> list[int]:
    """The lines of `text` that `other` does not have in their place, and those that use a constant on such a line.

    Indentation and lone brackets do not count.
    """
    old, new = ([line.strip() for line in each.split("\n")] for each in (other, text))
    opcodes = difflib.SequenceMatcher(None, old, new, autojunk=False).get_opcodes()
    changed = {at for tag, _, _, start, end in opcodes if tag != "equal" for at in range(start, end)}
    constants = {name for at in changed for name in re.findall(r"\bstatic\b[^(=]*\s([\w$]+) *=", new[at])}
    changed |= {at for at, line in enumerate(new) if not constants.isdisjoint(re.findall(r"[\w$]+", line))}
    return [at + 1 for at in sorted(changed) if new[at].strip("{}")]
