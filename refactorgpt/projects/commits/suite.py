"""The repository's own tests, run in the sandbox on both versions of its sources."""

import difflib
import itertools
import re
import secrets
import shutil
import tempfile
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import ClassVar, Self

from refactorgpt.domain.execution import Limit, Limits
from refactorgpt.domain.verdict import Counterexample, Judgement, Lines, Verdict
from refactorgpt.projects.commits.ranking import likeliest
from refactorgpt.projects.commits.trees import copy_sides
from refactorgpt.projects.texts import text_of
from refactorgpt.projects.tweaks import TESTS_MAY_MISS, tweaked_line
from refactorgpt.projects.workspace import LOOKS_LIKE_A_TEST
from refactorgpt.sandbox import Job
from refactorgpt.wiring import Product

NEAREST_FILES, MOST_FILES = 8, 32
LONGEST_CAUSE = 200
LIMITS = Limits(seconds=60, memory_mb=1024, output_kb=32 << 10, disk_mb=128)
BY_A_NAME = re.compile(r"(Attribute|Name|Import|ModuleNotFound|Type)Error|NoSuch(Field|Method)")
NAMED = re.compile(r"(\w+)(?:'|\(|$)")
Place = tuple[int, int]
"""A line, and a column where that is known."""


@dataclass(frozen=True)
class Ran:
    """One test on one side."""

    failure: str = ""
    was_stopped: bool = False
    is_slow: bool = False
    """It is no surprise, then, if it is stopped on the other side."""
    reached: Mapping[str, Sequence[Place]] = field(default_factory=dict)
    results: str = ""
    """A digest of what the calls that ran changed code gave, and of how they left their arguments."""


Runs = Mapping[str, Ran]
"""By the names of the tests, each of which starts with its file and `#`."""


@dataclass
class Suite(ABC):
    """Each pair has what was before, and then what is now. Both sides get the tests as they are now."""

    test_file: ClassVar[re.Pattern[str]]
    product: Product
    tops: tuple[Path, Path]
    files: Sequence[str]
    """All that the working tree has, but for what git ignores and no package needs."""
    codes: Mapping[str, tuple[str, str]]
    """Of the changed sources in its language. A file that one side lacks is empty there."""
    scratch: Path
    most_files: int = NEAREST_FILES
    _last_words: str = field(default="", init=False)
    """Of the latest run."""
    _was_too_slow: bool = field(default=False, init=False)

    @abstractmethod
    def _run(self, side: int, tests: Sequence[str], watched: str = "") -> Runs:
        """It must say what they reach of the `watched` file, and what that gives them."""

    def _watching(self, path: str) -> tuple[Runs, Runs]:
        return self._runs

    def _is_reached(self, code: str, line: int, reached: set[Place]) -> bool:
        return (line, 0) in reached

    def judged(self, path: str, verdict: Verdict) -> Verdict:
        """Goes on from the checker's verdict on one file. If the nearest tests do not settle it, more are run.

        Not if those used up the time, since they would do so again.
        """
        found = self._judged(path, verdict)
        is_open = not verdict.same and found.verdict is Judgement.INCONCLUSIVE and all(self._runs)
        has_more = is_open and not self._was_too_slow and self._wider._tests != self._tests
        further = self._wider._judged(path, verdict) if has_more else found
        return found if further.verdict is Judgement.INCONCLUSIVE else further

    @cached_property
    def _wider(self) -> Self:
        wider = replace(self, most_files=MOST_FILES)
        wider._trees = self._trees
        return wider

    def _judged(self, path: str, verdict: Verdict) -> Verdict:
        if example := self._difference:
            blame = " The cause is here, or in another changed file." if len(self.codes) > 1 else ""
            reason = f"One of the repository's tests tells the two versions apart, and did so again.{blame}"
            return replace(
                verdict, verdict=Judgement.DIFFERENT, reason=reason, counterexample=example, unreached=Lines()
            )
        if verdict.same and verdict.stood_in and (unrun := self._unrun(self._runs)):
            reason = f"No difference showed beside stand-ins. But {unrun[0]} changed too, and does not run here."
            return replace(verdict, verdict=Judgement.INCONCLUSIVE, reason=reason)
        if verdict.same and (name := self._cut_short):
            reason = f"No difference showed. But {name}, whose file changed too, ended on one version only."
            return replace(verdict, verdict=Judgement.INCONCLUSIVE, reason=reason)
        if not verdict.same and self._tests and not all(self._runs):
            cause = f"The repository's tests did not run here. {self._last_words}".strip()
            return replace(verdict, reason=f"{verdict.reason} {cause}")
        if verdict.doubtful or verdict.unreached == Lines() or not (count := self._reaching(path, verdict.unreached)):
            return verdict
        if line := tweaked_line(*self.codes[path], verdict.unreached):
            return replace(verdict, reason=f"Line {line} {TESTS_MAY_MISS}")
        reason = (
            f"The same behaviour on {verdict.inputs} inputs and in {count} of the repository's tests, which together "
            "reached every changed line. That is evidence, not proof."
        )
        return replace(verdict, verdict=Judgement.SAME, reason=reason, unreached=Lines(), hindrance="")

    @cached_property
    def _trees(self) -> tuple[Path, Path]:
        folder = Path(tempfile.mkdtemp(dir=self.scratch))
        trees = folder / "old", folder / "new"
        copy_sides(self.tops, trees, self.files, self.codes)
        return trees

    @cached_property
    def _tests(self) -> list[str]:
        """The files that changed come first, and then those that share rare words with the change."""
        paths = [path for path in self.files if self.test_file.search(path) and LOOKS_LIKE_A_TEST.search(path)]
        known, now = ([f"{path}\n{text_of(top / path)}" for path in paths] for top in self.tops)
        old, new = ("\n".join(codes[side] for codes in self.codes.values()) for side in (0, 1))
        chosen = likeliest(now, set(known), old, new, self.most_files, " ".join(self.codes))
        return [text.partition("\n")[0] for text in chosen]

    @cached_property
    def _runs(self) -> tuple[Runs, Runs]:
        after = self._run(1, self._tests) if self._tests else {}
        return self._run(0, self._tests) if after else {}, after

    @cached_property
    def _difference(self) -> Counterexample | None:
        return self._confirmed(self._runs) or self._in_the_earlier_tests()

    def _in_the_earlier_tests(self) -> Counterexample | None:
        """A test that came with the change may need new names. As it was before, it may run on both sides."""
        places = self._trees[0], self.tops[0]
        earlier = [test for test in self._unrun(self._runs) if all((each / test).is_file() for each in places)]
        if not earlier or not any(self._runs):
            return None
        self._copy(earlier, self.tops[0])
        try:
            return self._confirmed((self._run(0, earlier), self._run(1, earlier)))
        finally:
            self._copy(earlier, self.tops[1])

    def _copy(self, tests: Sequence[str], top: Path) -> None:
        for tree, test in itertools.product(self._trees, tests):
            shutil.copyfile(top / test, tree / test)

    def _confirmed(self, runs: tuple[Runs, Runs]) -> Counterexample | None:
        """A test that tells the sides apart in these runs, and does so again."""
        if not (names := self._told_apart(*runs)):
            return None
        files = list(dict.fromkeys(name.partition("#")[0] for name in names))
        before, after = self._run(0, files), self._run(1, files)
        for name in self._told_apart(before, after):
            if name in names and bool(before[name].failure) == bool(runs[0][name].failure):
                return Counterexample(name, *(_outcome(side[name]) for side in (before, after)))
        return None

    def _told_apart(self, before: Runs, after: Runs) -> list[str]:
        return [name for name in after if name in before and self._differ(name, before[name], after[name])]

    def _differ(self, test: str, old: Ran, new: Ran) -> bool:
        if self._lacks_a_name(test.partition("#")[0], old.failure + new.failure):
            return False
        if old.was_stopped or new.was_stopped:
            return old.was_stopped != new.was_stopped and not (old.is_slow or new.is_slow)
        return bool(old.failure) != bool(new.failure)

    def _lacks_a_name(self, file: str, failure: str) -> bool:
        """Added and private names are no behaviour, so a test that asks for one in vain says nothing.

        If only the sources ask for it, that is a fault of theirs.
        """
        names = NAMED.findall(failure) if BY_A_NAME.search(failure) else ()
        idle = {name for name in names if name in self._one_sided_names or re.match(r"_(?!_\w+__$)", name)}
        helpers = (path for path in self.files if LOOKS_LIKE_A_TEST.search(path) and not self.test_file.search(path))
        askers = [file, *(path for path in helpers if Path(path).suffix == Path(file).suffix)] if idle else []
        texts = (text_of(top / path) for top in self.tops for path in askers)
        return any(not idle.isdisjoint(re.findall(r"\w+", text)) for text in texts)

    @cached_property
    def _one_sided_names(self) -> set[str]:
        sides = ([set(re.findall(r"\w+", code)) for code in codes] for codes in self.codes.values())
        return {
            *(Path(path).stem for path, codes in self.codes.items() if not all(codes)),
            *(name for old, new in sides for name in old ^ new),
        }

    @cached_property
    def _changed_tests(self) -> list[str]:
        return [test for test in self._tests if text_of(self.tops[0] / test) != text_of(self.tops[1] / test)]

    def _unrun(self, runs: tuple[Runs, Runs]) -> list[str]:
        """The files of tests that came with the change, and of which no test ran on both sides."""
        ran = {name.partition("#")[0] for name in runs[0].keys() & runs[1].keys()}
        return [test for test in self._changed_tests if test not in ran]

    @cached_property
    def _cut_short(self) -> str | None:
        """A test of such a file that ended on one side only, though others of the file ended on both."""
        files = set(self._changed_tests).difference(self._unrun(self._runs))
        missing = self._runs[0].keys() ^ self._runs[1].keys()
        return min((name for name in missing if name.partition("#")[0] in files), default=None)

    def _reaching(self, path: str, unreached: Lines) -> int:
        """How many tests ran the changed code of this file with the same results. 0 unless they reach these lines."""
        before, after = runs = self._watching(path)
        if before.keys() != after.keys() or self._unrun(runs):
            # A test may have hung on one side. And those that came with the change are the likeliest to fail.
            return 0
        names = [name for name in before if any(side[name].reached.get(path) for side in runs)]
        unlike = {name for name in names if before[name].results != after[name].results}
        alike = [name for name in names if name not in unlike and not before[name].failure and not after[name].failure]
        for code, side, lines in zip(self.codes[path], runs, (unreached.before, unreached.after), strict=True):
            reached = {(line, column) for name in alike for line, column in side[name].reached.get(path, ())}
            if not all(self._is_reached(code, line, reached) for line in lines):
                return 0
        again = self._run(0, self._tests, path) if unlike else {}
        are_unsteady = all(name in again and again[name].results != before[name].results for name in unlike)
        return len(alike) if are_unsteady else 0

    def _answers(self, job: Job) -> list[str]:
        """The guest reads a mark, and starts each of its answers with that."""
        mark = secrets.token_hex(8)
        finished = self.product.sandbox.run(job, f"{mark}\n".encode())
        lines = finished.stdout.decode(errors="replace").split("\n")
        said = (finished.stderr or finished.stdout).decode(errors="replace").strip().rpartition("\n")[2]
        self._was_too_slow |= finished.limit is Limit.TIME
        self._last_words = f"They hit the {finished.limit} limit." if finished.limit else said[:LONGEST_CAUSE]
        return [line.removeprefix(mark).rstrip("\r") for line in lines[:-1] if line.startswith(mark)]


def changed_lines(old: str, new: str) -> tuple[list[int], list[int]]:
    """With the line before each change, which stands for the place on a side that has nothing there."""
    matcher = difflib.SequenceMatcher(None, old.split("\n"), new.split("\n"), autojunk=False)
    changes = [each for tag, *each in matcher.get_opcodes() if tag != "equal"]
    before = [line for start, end, _, _ in changes for line in range(start, end + 1)]
    return before, [line for _, _, start, end in changes for line in range(start, end + 1)]


def _outcome(ran: Ran) -> str:
    return "does not end" if ran.was_stopped else f"fails: {ran.failure}" if ran.failure else "passes"
