import ast
import copy
import json
import re
from collections.abc import Sequence
from contextlib import suppress

from refactorgpt import resources
from refactorgpt.languages.python import neighbours, syntax
from refactorgpt.languages.python.syntax import Definition
from refactorgpt.projects import processes
from refactorgpt.projects.commits.suite import LIMITS, Place, Ran, Runs, Suite, changed_lines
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
        found: dict[str, Ran] = {}
        for answer in self._answers(job):
            with suppress(ValueError, TypeError):
                name, fields = json.loads(answer)
                # A test passes after one of its subtests has failed.
                if name not in found or not found[name].failure:
                    found[name] = Ran(**fields)
        return found

    def _is_reached(self, code: str, line: int, reached: set[Place]) -> bool:
        """With each part of it that may be skipped. Python tells of only some lines of a wrapped statement."""
        nodes = list(syntax.walk(syntax.parse(code)))
        if function := next((each for each in nodes if isinstance(each, Definition) and each.lineno == line), None):
            return self._is_entered(function, reached)
        all_parts: list[ast.stmt | ast.expr] = [part for node in nodes for part in _skippable(node)]
        all_parts += [each for each in nodes if isinstance(each, ast.stmt) and not hasattr(each, "body")]
        parts = [each for each in all_parts if each.lineno <= line <= (each.end_lineno or 0)]
        is_run = any(at == line for at, _ in reached) or any(isinstance(each, ast.stmt) for each in parts)
        return is_run and all(any(_lies_in(place, each) for place in reached) for each in parts)

    def _is_entered(self, function: Definition, reached: set[Place]) -> bool:
        """That says nothing of a default or a decorator, unless the function's callers have all changed with it."""
        is_plain = not any((*function.args.defaults, *function.args.kw_defaults, *function.decorator_list))
        has_run = any(_lies_in(place, statement) for statement in function.body for place in reached)
        return has_run and (is_plain or function.name in self._one_sided_names)


def _skippable(node: ast.AST) -> list[ast.expr]:
    match node:
        case ast.BoolOp(values=[_, *later]):
            return later
        case ast.IfExp(body=then, orelse=otherwise):
            return [then, otherwise]
        case (
            ast.Lambda(body=part)
            | ast.ListComp(elt=part)
            | ast.SetComp(elt=part)
            | ast.GeneratorExp(elt=part)
            | ast.DictComp(value=part)
        ):
            return [part]
    return []


def _lies_in(place: Place, node: ast.stmt | ast.expr) -> bool:
    return (node.lineno, node.col_offset) <= place < (node.end_lineno or 0, node.end_col_offset or 0)
