"""The calls that people wrote: a snippet's doctests, and the user's own examples or tests."""

import ast
import re
import textwrap
from collections.abc import Iterator

from refactorgpt.checker.inputs import Input
from refactorgpt.domain.errors import Refused
from refactorgpt.languages.python import syntax

PROMPTED = re.compile(r"^ *>>> ?(.*(?:\n *\.\.\.(?: .*)?$)*)", re.MULTILINE)
PRIVATE = re.compile(r"(?<!\w)_(?!_?\w*__\b)\w")


def doctests(tree: ast.Module) -> Iterator[Input]:
    for node in syntax.walk(tree):
        is_documented = isinstance(node, ast.Module | ast.ClassDef | syntax.Definition)
        text = ast.get_docstring(node) if is_documented else None  # type: ignore[arg-type]
        if statements := tuple(code for code in _prompted(text or "") if "+SKIP" not in code and _parses(code)):
            yield Input(examples=statements)


def is_private(case: Input) -> bool:
    return any(map(PRIVATE.search, case.examples))


def from_user(text: str) -> list[Input]:
    """Statements, a session with `>>>`, or tests for pytest or unittest."""
    code = "\n".join(_prompted(text)) or textwrap.dedent(text)
    try:
        body = ast.parse(code, syntax.FILENAME).body
    except (SyntaxError, ValueError) as error:
        line = getattr(error, "lineno", None) or 1
        raise Refused(
            "bad_examples", f"Your examples have an error on line {line}: {getattr(error, 'msg', error)}"
        ) from error
    statements = tuple(ast.unparse(node) for node in body if not syntax.is_main_guard(node))
    tests = [f"{node.name}()" for node in body if isinstance(node, ast.FunctionDef) and node.name.startswith("test")]
    for node in body:
        if isinstance(node, ast.ClassDef) and "Test" in node.name:
            form = "{}({!r}).debug()" if node.bases else "{}().{}()"
            tests += [
                form.format(node.name, m.name)
                for m in node.body
                if isinstance(m, ast.FunctionDef) and m.name.startswith("test")
            ]
    return [Input(examples=(*statements, test)) for test in tests] or (
        [Input(examples=statements)] if statements else []
    )


def is_expression(code: str) -> bool:
    return _parses(code, "eval")


def _prompted(text: str) -> list[str]:
    return [re.sub(r"\n *\.\.\. ?", "\n", code) for code in PROMPTED.findall(text)]


def _parses(code: str, mode: str = "exec") -> bool:
    try:
        compile(code, syntax.FILENAME, mode, dont_inherit=True)
    except (SyntaxError, ValueError):
        return False
    return True
