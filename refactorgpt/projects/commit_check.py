"""`verify --git`: whether each file that changed since a revision still behaves as it did there."""

import re
import tempfile
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from refactorgpt.checker import Checker
from refactorgpt.checker.hearing import SAME_FORM
from refactorgpt.checker.program import Terms
from refactorgpt.domain.errors import Refused, ToolFailed
from refactorgpt.domain.verdict import Judgement, Verdict
from refactorgpt.languages.intake import decoding
from refactorgpt.languages.java.neighbours import surroundings_of
from refactorgpt.languages.java.toolchain import JavaToolchain
from refactorgpt.languages.python import neighbours
from refactorgpt.languages.toolchain import Toolchain
from refactorgpt.projects.borrowed import java as java_tests
from refactorgpt.projects.borrowed import likeliest
from refactorgpt.projects.borrowed import python as python_tests
from refactorgpt.projects.git import Repository
from refactorgpt.projects.java.local_jars import jars_for
from refactorgpt.projects.python.environment import environment_for
from refactorgpt.projects.workspace import LOOKS_LIKE_A_TEST
from refactorgpt.sandbox import scratch_folder
from refactorgpt.smells import facts
from refactorgpt.wiring import Product

SUFFIXES = (".py", ".java")


@dataclass(frozen=True)
class Checked:
    path: str
    verdict: Verdict | None
    note: str = ""
    """Why there is no verdict."""


@dataclass(frozen=True)
class _Pair:
    files: tuple[Path, Path]
    codes: tuple[str, str]
    others: set[str]
    """The names of the other files that changed."""
    tests: Sequence[tuple[str, str]]
    """The files of tests in its language, each as it was and as it is."""

    @property
    def is_python(self) -> bool:
        return self.files[0].suffix == ".py"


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
        listed = repository.listed("diff", "--name-status", "--no-renames", "--no-relative", "-z", commit, "--", *paths)
        changed = {path: mark for mark, path in zip(listed[::2], listed[1::2], strict=True) if path.endswith(SUFFIXES)}
        if not changed:
            return
        named = {(folder / path).resolve() for path in paths}
        tests = repository.listed(
            "ls-files", "--cached", "--others", "--exclude-standard", "--full-name", "-z", str(top)
        )
        tests = list(filter(LOOKS_LIKE_A_TEST.search, tests))
        with scratch_folder() as scratch:
            repository.clone_to(scratch / "before", commit)
            for path, mark in changed.items():
                if LOOKS_LIKE_A_TEST.search(path) and top / path not in named:
                    yield Checked(path, None, "It is a test. Name it to have it checked.")
                elif mark == "A":
                    yield Checked(path, None, "It is new, so it is run only as the neighbour of others.")
                elif mark == "D":
                    yield Checked(path, _unsettled("It is gone, and code elsewhere may have used it."))
                else:
                    others = {Path(other).stem for other in changed if other != path}
                    yield Checked(path, self._verdict(path, (scratch / "before", top), others, tests, scratch))

    def _verdict(
        self, path: str, tops: tuple[Path, Path], others: set[str], tests: Sequence[str], scratch: Path
    ) -> Verdict:
        before, after = (top / path for top in tops)
        try:
            texts = [(_text(tops[0] / each), _text(tops[1] / each)) for each in tests if each.endswith(after.suffix)]
            old, new = (decoding.decode(file.read_bytes())[0].replace("\r\n", "\n") for file in (before, after))
            return self._compare(_Pair((before, after), (old, new), others, texts), scratch)
        except (Refused, ToolFailed) as error:
            return _unsettled(error.message)
        except OSError as error:
            return _unsettled(f"It cannot be read: {error.strerror}.")

    def _compare(self, pair: _Pair, scratch: Path) -> Verdict:
        old, new = pair.codes
        plain: Toolchain = self.product.python if pair.is_python else self.product.java
        if pair.is_python and (problem := plain.problem(old)):
            return _unsettled(f"The old version cannot be read as {plain.runtime}: {problem}.")
        is_readable = not pair.is_python or not plain.problem(new)
        if is_readable and plain.without_prose(old) == plain.without_prose(new):
            return Verdict(Judgement.SAME, "Only its comments and its layout have changed.")
        if self.is_alone or not is_readable:
            return self._check(pair, plain, plain)
        among = self._among_modules if pair.is_python else self._among_classes
        verdict = self._check(pair, *among(pair, scratch, with_state=True))
        if not verdict.same or verdict.reason.startswith(SAME_FORM):
            return verdict
        # The state that real neighbours keep is not seen, so the calls to such neighbours are compared as well.
        before, after = among(pair, scratch, with_state=False)
        if (
            set(before.stand_ins(old)) <= set(verdict.stood_in)
            or not (calls := self._check(pair, before, after)).different
        ):
            return verdict
        reason = "No result differs. But it uses its neighbours otherwise, and they may keep state that was not seen."
        return replace(calls, verdict=Judgement.INCONCLUSIVE, reason=reason)

    def _check(self, pair: _Pair, before: Toolchain, after: Toolchain) -> Verdict:
        old, new = pair.codes
        if problem := before.problem(old):
            return _unsettled(f"The old version does not compile here: {problem}.")
        unused = _unused_losses(before, after, old, new, pair.files[1])
        terms = replace(self.terms, may_rename=self.terms.may_rename or bool(unused))
        terms = replace(terms, tests=() if self.is_alone else tuple(_calls_in_tests(pair, before, after)))
        with Checker(before, old, terms=terms, seed=self.product.settings.checker_seed) as checker:
            verdict = checker.check(new, {*self.may_remove, *unused}, after)
        mentioned = pair.others.intersection(re.findall(r"\w+", old + new))
        if verdict.different and verdict.stood_in and mentioned:
            reason = f"It differs beside stand-ins, but {min(mentioned)} changed too, and may make up for that."
            return replace(verdict, verdict=Judgement.INCONCLUSIVE, reason=reason)
        return verdict

    def _among_modules(self, pair: _Pair, scratch: Path, with_state: bool) -> tuple[Toolchain, Toolchain]:
        python, old = self.product.python, pair.codes[0]
        environment = None if self.product.settings.python else environment_for(pair.files[1].parent)
        before, after = (
            neighbours.among(python, file, pair.codes, _folder(scratch), environment, with_state) for file in pair.files
        )
        # A real neighbour on one side and a stand-in on the other would always differ.
        return (before, after) if before.missing(old).modules == after.missing(old).modules else (python, python)

    def _among_classes(self, pair: _Pair, scratch: Path, with_state: bool) -> tuple[Toolchain, Toolchain]:
        plain, old, found = self.product.java, pair.codes[0], []
        java = plain.within(replace(plain.surroundings, jars=(*plain.surroundings.jars, *jars_for(pair.files[1]))))
        for file, code in zip(pair.files, pair.codes, strict=True):
            around = surroundings_of(java, [file], code, _folder(scratch), with_state, trusts_the_build=False)
            found.append(java.within(around) if around else java)
        before, after = found
        return (before, after) if len(before.compile(old).errors) < len(java.compile(old).errors) else (java, java)


def _calls_in_tests(pair: _Pair, before: Toolchain, after: Toolchain) -> list[str]:
    old, new = pair.codes
    if isinstance(before, JavaToolchain) and isinstance(after, JavaToolchain):
        naming = [texts for texts in pair.tests if pair.files[1].stem in texts[1]] or pair.tests
        known, now = ([test for texts in naming for test in java_tests.calls_in(texts[side])] for side in (0, 1))
        chosen = likeliest(now, set(known), old, new, java_tests.MOST_TESTS)
        return java_tests.compiling(java_tests.compiling(chosen, new, after), old, before)
    if after.problem(new):
        return []
    defined = python_tests.defined_in(old) & python_tests.defined_in(new)
    known, now = (
        [test for texts in pair.tests for test in python_tests.calls_in(texts[side], defined)] for side in (0, 1)
    )
    return likeliest(now, set(known), old, new, python_tests.MOST_TESTS)


def _text(file: Path) -> str:
    return file.read_text("utf-8-sig", "replace") if file.is_file() else ""


def _unused_losses(before: Toolchain, after: Toolchain, old: str, new: str, file: Path) -> set[str]:
    """The names that are gone, if only their package could see them and no file there mentions them now."""
    if not isinstance(before, JavaToolchain) or not isinstance(after, JavaToolchain) or after.problem(new):
        return set()
    tree, kept = before.tree(old), facts.surface(after.tree(new))
    lost = {line: name for line, name in facts.surface(tree).items() if line not in kept}
    texts = (each.read_text("utf-8", "replace") for each in file.parent.glob("*.java") if each != file)
    is_used = any(set(re.findall(r"[\w$]+", text)) & set(lost.values()) for text in texts)
    return set() if is_used or facts.public_api(tree) & lost.keys() else set(lost.values())


def _folder(scratch: Path) -> Path:
    return Path(tempfile.mkdtemp(dir=scratch))


def _unsettled(reason: str) -> Verdict:
    return Verdict(Judgement.INCONCLUSIVE, reason)
