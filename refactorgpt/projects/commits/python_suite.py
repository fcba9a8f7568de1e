import ast
import copy
import json
import re
from collections.abc import Sequence
from contextlib import suppress

from refactorgpt import resources
from refactorgpt.languages.python import neighbours, syntax
from refactorgpt.projects import processes
from refactorgpt.projects.commits.suite import LIMITS, Ran, Runs, Suite, changed_lines
from refactorgpt.projects.python.environment import environment_for, import_roots, root_of


class PythonSuite(Suite):
    test_file = re.compile(r"(^|/)(test_?\w*|\w+_tests?)\.py$")

    def _run(self, side: int, tests: Sequence[str], watched: str = "") -> Runs:
        """Every changed file is watched, since that costs little."""
        tree, python = self._trees[side], copy.copy(self.product.python)
        environment = None if self.product.settings.python else environment_for(self.tops[1])
        plain = python.interpreter
        python.interpreter = (environment and neighbours.with_environment(plain, environment)) or plain
        roots = [*(tree / root for root in import_roots(self.files, tree)), tree]
        request = {
            "top": str(tree),
            "path": list(map(str, (*roots, *python.interpreter.path))),
            "determinism": str(resources.GUEST / "determinism.py"),
            "groups": tests,
            "starts": sorted({root_of(path, tree) for path in tests}),
            "changed": {path: changed_lines(*codes)[side] for path, codes in self.codes.items()},
        }
        (file := tree / ".request.json").write_text(json.dumps(request), encoding="utf-8")
        guest = processes.TOOLS / "refactorgpt_compare.py"
        job = python.job(str(guest), str(file), readable=(tree, processes.TOOLS), limits=LIMITS)
        found = {}
        for answer in self._answers(job):
            with suppress(ValueError, TypeError):
                name, fields = json.loads(answer)
                found[name] = Ran(**fields)
        return found

    def _is_reached(self, code: str, line: int, reached: set[int]) -> bool:
        """Python tells of only some lines of a wrapped statement."""
        simple = (each for each in syntax.walk(syntax.parse(code)) if isinstance(each, ast.stmt))
        spans = (range(each.lineno, (each.end_lineno or 0) + 1) for each in simple if not hasattr(each, "body"))
        return line in reached or any(line in span and not reached.isdisjoint(span) for span in spans)
