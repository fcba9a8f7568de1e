import os
import re
from collections.abc import Sequence
from pathlib import Path

from refactorgpt.languages.java.compiler import Surroundings
from refactorgpt.projects import processes
from refactorgpt.projects.commits.suite import LIMITS, Ran, Suite
from refactorgpt.projects.java.local_jars import jars_for_tests
from refactorgpt.sandbox import Job

FOLDER = re.compile(r"(.*/)?src/(main|test)/(java|resources)/")


class JavaSuite(Suite):
    """For Maven's layout. No line counts as reached, since nothing is traced."""

    test_file = re.compile(r"(^|/)src/test/java/.*(Tests?|TestCase|IT|/Test\w+)\.java$")

    def _job(self, side: int, tests: Sequence[str], mark: str) -> Job:
        tree, module = self._trees[side], tests[0].rpartition("src/test/java/")[0]
        found = {match[0] for path in self.files if (match := FOLDER.match(path))}
        folders = [tree / each for each in sorted(found, key=lambda each: (not each.startswith(f"{module}src/"), each))]
        # A module's tests may get their framework from a sibling.
        poms = [path for path in self.files if Path(path).name == "pom.xml"]
        jars = jars_for_tests([self.tops[1] / path for path in (tests[0], *poms)])
        for descriptor in tree.rglob("module-info.java"):
            descriptor.unlink()
        has_a_launcher = any(jar.name.startswith("junit-platform-launcher") for jar in jars)
        runner = processes.TOOLS / ("OnJUnit5.java" if has_a_launcher else "OnJUnit4.java")
        java = self.product.java.within(Surroundings(jars=jars))
        arguments = (mark, str(runner), str(tree), module, _joined(folders), _joined(jars), *tests)
        return java.job("refactorgpt.guest.Suite", *arguments, readable=(tree, processes.TOOLS), limits=LIMITS)

    def _read(self, answers: Sequence[str]) -> dict[str, Ran]:
        return {name: Ran(failure) for name, _, failure in (answer.partition("\t") for answer in answers)}


def _joined(paths: Sequence[Path]) -> str:
    return os.pathsep.join(map(str, paths))
