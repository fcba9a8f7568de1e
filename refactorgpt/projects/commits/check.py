"""Finds the files that changed since a revision, and gives a verdict on each."""

import re
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from refactorgpt.checker import Checker
from refactorgpt.checker.program import Terms
from refactorgpt.checker.python.stand_ins import ARGUMENTS
from refactorgpt.checker.version_check import SAME_FORM
from refactorgpt.domain.errors import Refused, ToolFailed
from refactorgpt.domain.verdict import Judgement, Lines, Verdict
from refactorgpt.languages.intake import decoding
from refactorgpt.languages.toolchain import Toolchain
from refactorgpt.projects.commits.change import Change
from refactorgpt.projects.commits.java import JavaChange
from refactorgpt.projects.commits.java_suite import JavaSuite
from refactorgpt.projects.commits.python import PythonChange
from refactorgpt.projects.commits.python_suite import PythonSuite
from refactorgpt.projects.commits.suite import Suite, changed_lines
from refactorgpt.projects.git import Git, Repository
from refactorgpt.projects.python.environment import made_by_installing
from refactorgpt.projects.texts import text_of
from refactorgpt.projects.tweaks import line_of_a_none_test, tweaked_line
from refactorgpt.projects.workspace import LOOKS_LIKE_A_TEST
from refactorgpt.sandbox import scratch_folder
from refactorgpt.wiring import Product

CHANGES: dict[str, type[Change]] = {".py": PythonChange, ".java": JavaChange}
SUITES: dict[str, type[Suite]] = {".py": PythonSuite, ".java": JavaSuite}
SAME_CODE = "Only its comments and its layout have changed."
CHANGES_A_CONTAINER = re.compile(
    r"calls `.*\.(pop|append|extend|insert|remove|add|discard|update|setdefault|sort)\(([^()]|\([^()]*\))*\)`"
)
Calls = Callable[[Toolchain, Toolchain], list[str]]
"""Gives written inputs that can run on both sides."""


@dataclass(frozen=True)
class Checked:
    path: str
    verdict: Verdict | None
    note: str = ""
    """Why there is no verdict."""


@dataclass
class CommitCheck:
    product: Product
    terms: Terms
    may_remove: Collection[str]
    is_alone: bool

    def run(self, folder: Path, revision: str, paths: Sequence[str]) -> Iterator[Checked]:
        """`paths` start from `folder`. None means the whole repository, without its tests."""
        repository = Repository(folder)
        if not (commit := repository.resolve(revision)):
            raise Refused("no_revision", f"git knows no commit {revision!r} here.")
        top = Path(repository("rev-parse", "--show-toplevel").strip())
        for path in paths:
            if not (folder / path).exists() and not repository.ask("ls-tree", commit, "--", path):
                raise Refused("cannot_read", f"There is no {path}, here or in {revision}.")
        if not (changed := _changed_files(repository, commit, paths)):
            return
        named = {(folder / path).resolve() for path in paths}
        listing = ("ls-files", "--cached", "--others", "--exclude-standard", "--full-name", "-z", str(top))
        files = repository.listed(*listing)
        files += made_by_installing(Git(top), files)
        tests = list(filter(LOOKS_LIKE_A_TEST.search, files))
        with scratch_folder() as scratch:
            tops = scratch.resolve() / "before", top.resolve()
            repository.clone_to(tops[0], commit)
            sources = [path for path in changed if not LOOKS_LIKE_A_TEST.search(path)]
            suites = {suffix: self._suite(suffix, tops, files, sources, scratch.resolve()) for suffix in SUITES}
            everywhere = _changed_files(repository, commit, ()) if paths else changed
            for path, mark in changed.items():
                if path not in sources and top / path not in named:
                    yield Checked(path, None, "It is a test. Name it to have it checked.")
                elif mark == "A":
                    yield Checked(path, None, "It is new, so it is run only as the neighbour of others.")
                elif mark == "D":
                    yield Checked(path, _unsettled("It is gone, and code elsewhere may have used it."))
                else:
                    others = {Path(other).stem for other in everywhere if other != path}
                    verdict = self._verdict(path, tops, others, tests, scratch)
                    verdict = self._with_tests(path, verdict, suites[Path(path).suffix])
                    yield Checked(path, _with_tweaks_doubted(verdict, *(text_of(each / path) for each in tops)))

    def _suite(
        self, suffix: str, tops: tuple[Path, Path], files: list[str], sources: list[str], scratch: Path
    ) -> Suite:
        codes = {path: (text_of(tops[0] / path), text_of(tops[1] / path)) for path in sources if path.endswith(suffix)}
        return SUITES[suffix](self.product, tops, files, codes, scratch)

    def _with_tests(self, path: str, verdict: Verdict, suite: Suite) -> Verdict:
        """A sandbox that has only limits could not keep the tests from real files."""
        is_settled = verdict.different or verdict.reason.startswith((SAME_FORM, SAME_CODE))
        if is_settled or self.is_alone or path not in suite.codes or not self.product.sandbox.isolates:
            return verdict
        try:
            return suite.judged(path, verdict)
        except (Refused, ToolFailed, OSError) as error:
            return _unsettled(f"The repository's tests could not be run: {error}") if verdict.same else verdict

    def _verdict(
        self, path: str, tops: tuple[Path, Path], others: set[str], tests: Sequence[str], scratch: Path
    ) -> Verdict:
        """`others` are the names of the other files that changed."""
        before, after = (top / path for top in tops)
        try:
            texts = [
                (text_of(tops[0] / each), text_of(tops[1] / each)) for each in tests if each.endswith(after.suffix)
            ]
            old, new = (decoding.decode(file.read_bytes())[0].replace("\r\n", "\n") for file in (before, after))
            return self._compare(
                CHANGES[after.suffix](self.product, (before, after), (old, new), texts, scratch), others
            )
        except (Refused, ToolFailed) as error:
            return _unsettled(error.message)
        except OSError as error:
            return _unsettled(f"It cannot be read: {error.strerror}.")

    def _compare(self, change: Change, others: set[str]) -> Verdict:
        (old, new), alone = change.codes, change.alone
        if not change.is_readable(old):
            return _unsettled(f"The old version cannot be read as {alone.runtime}: {alone.problem(old)}.")
        if change.is_readable(new) and alone.without_prose(old) == alone.without_prose(new):
            return Verdict(Judgement.SAME, SAME_CODE)
        if self.is_alone or not change.is_readable(new):
            return self._check(change, alone, alone, others)
        real = change.among_neighbours(with_state=True)
        verdict = self._check(change, *real, others, change.calls_in_tests)
        if not verdict.same or verdict.reason.startswith(SAME_FORM):
            return verdict
        # The state that real neighbours keep is not seen, so the calls to such neighbours are compared as well.
        before, after = change.among_neighbours(with_state=False)
        if set(before.stand_ins(old)) <= set(verdict.stood_in):
            return verdict
        calls = self._check(change, before, after, others)
        if not calls.different or not calls.counterexample:
            return verdict
        again = self._check(change, *real, others, partial(change.runnable, [calls.counterexample.call]))
        if again.different:
            return again
        reason = "No result differs. But it uses its neighbours otherwise, and they may keep state that was not seen."
        return replace(calls, verdict=Judgement.INCONCLUSIVE, reason=reason)

    def _check(
        self, change: Change, before: Toolchain, after: Toolchain, others: set[str], calls: Calls | None = None
    ) -> Verdict:
        """With `calls`, it runs among its real neighbours, and the repository's tests will judge as well."""
        old, new = change.codes
        if problem := before.problem(old):
            return _unsettled(f"The old version does not compile here: {problem}.")
        unused = change.unused_losses(before, after)
        terms = replace(
            self.terms,
            tests=tuple(calls(before, after)) if calls else (),
            unused=tuple(unused),
            leaves_to_tests=bool(calls),
            may_rename=self.terms.may_rename or bool(unused),
        )
        with Checker(before, old, terms=terms, seed=self.product.settings.checker_seed) as checker:
            verdict = checker.check(new, {*self.may_remove, *unused}, after)
        if verdict.does_not_compile and change.is_readable(new) and (missing := before.stand_ins(old)):
            cause = verdict.counterexample and verdict.counterexample.after
            return _unsettled(f"The new version does not compile here, perhaps for lack of {min(missing)}: {cause}.")
        sides = (example.before, example.after) if (example := verdict.counterexample) else ("",)
        if calls and all("raises" in side for side in sides) and "FileNotFoundError" in "".join(sides):
            reason = (
                "Both versions fail on one input, in ways that differ. One may only miss a data file of the project."
            )
            return replace(verdict, verdict=Judgement.INCONCLUSIVE, reason=reason, doubtful=True)
        if calls and ARGUMENTS in verdict.stood_in and any(map(CHANGES_A_CONTAINER.match, sides)):
            reason = (
                "It differs only in how it handles a made-up object. That may really be a list, a set or a dict, "
                "for which both ways come to the same."
            )
            return replace(verdict, verdict=Judgement.INCONCLUSIVE, reason=reason, doubtful=True)
        if verdict.different and verdict.stood_in and (added := {*after.stand_ins(new)} - {*before.stand_ins(old)}):
            reason = f"It differs beside stand-ins, but now uses {min(added)}, which is not here and may do the same."
            return replace(verdict, verdict=Judgement.INCONCLUSIVE, reason=reason, doubtful=True)
        mentioned = others.intersection(re.findall(r"\w+", old + new))
        if verdict.different and verdict.stood_in and mentioned:
            reason = f"It differs beside stand-ins, but {min(mentioned)} changed too, and may make up for that."
            return replace(verdict, verdict=Judgement.INCONCLUSIVE, reason=reason)
        return verdict


def _changed_files(repository: Repository, commit: str, paths: Sequence[str]) -> dict[str, str]:
    """Each source with git's letter for its change."""
    listed = repository.listed("diff", "--name-status", "--no-renames", "--no-relative", "-z", commit, "--", *paths)
    return {path: mark for mark, path in zip(listed[::2], listed[1::2], strict=True) if Path(path).suffix in CHANGES}


def _with_tweaks_doubted(verdict: Verdict, old: str, new: str) -> Verdict:
    """In a whole project, inputs seldom bring to a line the few values on which a small change matters."""
    if not verdict.same or verdict.reason.startswith((SAME_FORM, SAME_CODE)):
        return verdict
    gone, added = (tuple(filter(None, lines)) for lines in changed_lines(old, new))
    unnoticed = tuple(fault.line for fault in verdict.unnoticed if fault.line in added)
    if line := line_of_a_none_test(old, new, Lines(gone, added)):
        reason = (
            f"Line {line} asks for `None` in one version and for truth in the other. No input showed a difference, "
            "but one shows if 0 or something empty can come there."
        )
    elif line := tweaked_line(old, new, Lines(gone, unnoticed)):
        reason = (
            f"Line {line} has another literal, operator or condition. No input showed a difference, but none "
            "showed a fault that was planted there either."
        )
    else:
        return verdict
    return replace(verdict, verdict=Judgement.INCONCLUSIVE, reason=reason, doubtful=True)


def _unsettled(reason: str) -> Verdict:
    return Verdict(Judgement.INCONCLUSIVE, reason)
