import os
import re
import tempfile
from collections.abc import Sequence
from pathlib import Path

from refactorgpt.languages.java.compiler import Surroundings
from refactorgpt.languages.java.own_jar import archive_options
from refactorgpt.languages.java.toolchain import JavaToolchain
from refactorgpt.projects.commits.java import JavaChange
from refactorgpt.projects.commits.java_witness import Witnessed
from refactorgpt.projects.commits.suite import LIMITS, Ran, Runs, Suite, changed_lines
from refactorgpt.projects.java.local_jars import BUILD_FILES, jars_for_tests
from refactorgpt.projects.processes import TOOLS
from refactorgpt.projects.texts import text_of

GUEST = "refactorgpt.guest.Suite"
ENDLESS_SECONDS = 8
"""Of the processor, for one test."""
OF_JUNIT_4 = re.compile(r"\borg\.junit\.(Test\b|\*)|\bjunit\.framework\.(TestCase\b|\*)")
FOLDER = re.compile(r"(.*/)?src/\w+/(java|resources)/")


class JavaSuite(Suite):
    """For the layout of Maven and Gradle."""

    test_file = re.compile(r"(^|/)src/\w*[tT]est\w*/java/.*(Tests?|TestCase|IT|/Test\w+)\.java$")

    def _watching(self, path: str) -> tuple[Runs, Runs]:
        if not all(self._runs) or not FOLDER.match(path):
            return {}, {}
        return self._run(0, self._tests, path), self._run(1, self._tests, path)

    def _run(self, side: int, tests: Sequence[str], watched: str = "") -> Runs:
        tree, module = self._trees[side], re.sub(r"src/\w+/java/.*", "", tests[0])
        found = {match[0] for path in self.files if (match := FOLDER.match(path))}
        folders = [tree / each for each in sorted(found, key=lambda each: (not each.startswith(f"{module}src/"), each))]
        if copy := self._witnessed(side, watched) if watched else None:
            folders.insert(0, Path(tempfile.mkdtemp(dir=tree)))
            (file := folders[0] / FOLDER.sub("", watched, 1)).parent.mkdir(parents=True, exist_ok=True)
            file.write_text(copy.text(), encoding="utf-8")
        for descriptor in tree.rglob("module-info.java"):
            descriptor.unlink()
        # A module's tests may get their framework from a sibling.
        builds = [path for path in self.files if Path(path).name in BUILD_FILES]
        jars = jars_for_tests([self.tops[1] / path for path in (tests[0], *builds)])
        has_a_launcher = any(jar.name.startswith("junit-platform-launcher") for jar in jars)
        newer = [test for test in tests if has_a_launcher and not OF_JUNIT_4.search(text_of(tree / test))]
        runners = {"OnJUnit5.java": newer, "OnJUnit4.java": [test for test in tests if test not in newer]}
        counts = map(str, (len(copy.sites), copy.comparisons) if copy else (0, 0))
        shared = (str(tree), module, _joined(folders), _joined(jars), *counts)
        java = self.product.java.within(Surroundings(jars=jars))
        start = (*archive_options(java.compiler.jar), f"-Drefactorgpt.endless={ENDLESS_SECONDS}", GUEST)
        jobs = (
            java.job(*start, str(TOOLS / runner), *shared, *files, readable=(tree, TOOLS), limits=LIMITS)
            for runner, files in runners.items()
            if files
        )
        rows = (answer.split("\t") for job in jobs for answer in self._answers(job))
        return {
            name: Ran(
                failure,
                was_stopped=pace == "stopped",
                is_slow=pace == "slow",
                reached={watched: copy.lines_reached(set(map(int, sites.split())))} if copy else {},
                results=digest,
            )
            for name, failure, pace, digest, sites in (row for row in rows if len(row) == 5)
        }

    def _witnessed(self, side: int, path: str) -> Witnessed:
        files, codes = (self.tops[0] / path, self.tops[1] / path), self.codes[path]
        java = JavaChange(self.product, files, codes, (), self.scratch).among_neighbours(with_state=True)[side]
        assert isinstance(java, JavaToolchain)
        return Witnessed(codes[side], java.tree(codes[side]), changed_lines(*codes)[side], codes[1 - side])


def _joined(paths: Sequence[Path]) -> str:
    return os.pathsep.join(map(str, paths))
