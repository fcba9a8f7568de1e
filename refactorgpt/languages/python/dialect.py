"""Writes Python in the style of one snippet."""

import ast
import builtins
import keyword
import re
import sys
import tokenize
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import ClassVar

from refactorgpt.analysis.skeleton import ATOM, Form, Function, Node, Variable, walk
from refactorgpt.analysis.source import Edit, indent
from refactorgpt.domain.snippet import Language
from refactorgpt.languages.dialect import Arm, Code, Dialect, Helper, Import, Slot
from refactorgpt.languages.python import syntax
from refactorgpt.languages.python.expressions import NOT
from refactorgpt.languages.python.outline import Outline
from refactorgpt.languages.python.syntax import Definition

OPPOSITES = {"==": "!=", "is": "is not", "in": "not in", "<": ">=", ">": "<="}
OPPOSITES |= {opposite: operator for operator, opposite in OPPOSITES.items()}
ACT_WHEN_IMPORTED = {"__future__", "this", "antigravity", "readline", "rlcompleter", "site"}


class PythonDialect(Dialect):
    language = Language.PYTHON
    most_results = 3
    declares = False
    true, false, boolean = "True", "False", "bool"
    reserved = frozenset([*keyword.kwlist, *dir(builtins)])
    usual_width = 88
    _joiners: ClassVar[dict[Form, str]] = {Form.AND: "and", Form.OR: "or"}
    _end = ""

    def __init__(self, code: str) -> None:
        outline = Outline(code)
        super().__init__(outline.source, outline.functions)
        self.tree = outline.tree
        self._span = outline.offsets.span

    @cached_property
    def is_whole_program(self) -> bool:
        return any(node.form is Form.EVALUATE for node in self.functions[-1].statements)

    def declare(self, slot: Slot, value: str | None) -> str:
        return self.assign(slot.name, value) if value else ""

    def _opposite(self, comparison: Node) -> str | None:
        if comparison.operator not in OPPOSITES:
            return None
        left, right = comparison["left"], comparison["right"]
        # `not a < b` is not `a >= b` for NaN or for sets.
        if comparison.operator[0] not in "<>" or {left.type, right.type} <= {"int", "str"} or self._counts(left, right):
            return OPPOSITES[comparison.operator]
        return None

    def bind(self, call: Node) -> dict[Variable, Node | Code] | None:
        assert call.callee
        signature, parameters = call.callee.origin.args, call.callee.parameters
        by_name = {parameter.name: parameter for parameter in parameters}
        given = call.all("argument")
        if signature.vararg or signature.kwarg or len(given) > len(parameters):
            return None
        if any(node.name == "Starred" or (node.keyword and node.keyword not in by_name) for node in given):
            return None
        bound: dict[Variable, Node | Code] = {
            by_name.get(node.keyword, parameters[at]): node for at, node in enumerate(given)
        }
        defaults = [
            *zip(signature.args[::-1], signature.defaults[::-1], strict=False),
            *zip(signature.kwonlyargs, signature.kw_defaults, strict=True),
        ]
        for parameter, value in defaults:
            if isinstance(value, ast.Constant):
                bound.setdefault(by_name[parameter.arg], Code(self.source.code[slice(*self._span(value))], ATOM - 1))
        return bound if len(bound) == len(parameters) else None

    @cached_property
    def has_fractions(self) -> bool:
        """Whether anything in the snippet suggests numbers that are not whole."""
        signs = ("/", "/=", "float", "math", "random", "Decimal", "Fraction")
        prose = " ".join(re.findall(r">>>.*", self.source.code))
        return bool(re.search(r"\d\.\d", prose)) or any(
            token in signs or re.match(r"\d*\.\d|\d+\.", token) for token in syntax.tokens(self.source.code)
        )

    def _counts(self, left: Node, right: Node) -> bool:
        types = {left.type, right.type}
        return "int" in types and types <= {"int", ""} and ("len" in (left.name, right.name) or not self.has_fractions)

    def invert(self, test: Code) -> Code:
        return Code(f"not {test.within(NOT)}", NOT)

    def is_driver(self, function: Function) -> bool:
        is_start = function.is_script or function.name == "main"
        return function.name.startswith("test") or (is_start and self._only_shows(function))

    def _continued(self, lines: Sequence[str]) -> str:
        return "\n".join(["(", *map(self.nest, lines), ")"])

    def branch(self, arms: Sequence[Arm]) -> str:
        lines = []
        for index, (test, body) in enumerate(arms):
            wrapped = f"({test})" if test and "\n" in test and not _parses(test) else test
            lines += [f"{'elif' if index else 'if'} {wrapped}:" if test else "else:", self.nest(body or "pass")]
        return "\n".join(lines)

    def put(self, code: Code, place: Node) -> Edit:
        # Line breaks are free only inside brackets.
        breaks = "\n" in code.text and not _parses(code.text)
        return super().put(Code(f"({code.text})") if breaks else code, place)

    def code(self, node: Node, edits: Iterable[Edit] = ()) -> Code:
        code = super().code(node, edits)
        if "\n" in code.text and not _parses(code.text) and not self.source.comments(node.start, node.end):
            joined = re.sub(r"\s*\\?\n(?!\0)\s*", " ", code.text)
            return Code(joined, code.precedence) if len(joined) < self.width - 20 else Code(f"({code.text})")
        return code

    def helper_name(self, helper: Helper) -> str:
        keeps_private = any(function.private for function in self.functions) or not self.is_whole_program
        return "_" * (keeps_private or self._is_method(helper)) + self.spell(helper.words)

    def call(self, helper: Helper, arguments: Sequence[str]) -> Code:
        receiver = helper.host.receiver
        owner = f"{receiver.name}." if receiver and self._is_method(helper) else ""
        return Code(f"{owner}{self.helper_name(helper)}({', '.join(arguments)})")

    def define(self, helper: Helper, body: str) -> Edit:
        host = helper.host
        # Half a signature's hints would say less than none.
        hinted = bool(host.returns or any(parameter.type for parameter in host.parameters))
        hinted = hinted and all(slot.type for slot in helper.parameters)
        parameters = [f"{slot.name}: {slot.type}" if hinted else slot.name for slot in helper.parameters]
        results = f"tuple[{', '.join(helper.results)}]" if len(helper.results) > 1 else "".join(helper.results)
        returns = f" -> {results or 'None'}" if hinted and all(helper.results) else ""
        lines = [helper.comment] if helper.comment else []
        if host.receiver and self._is_method(helper):
            parameters.insert(0, host.receiver.name)
            lines += ["@classmethod"] * ("classmethod" in syntax.decorators(host.origin))
        header = f"def {self.helper_name(helper)}({', '.join(parameters)}){returns}:"
        if len(header) > self.width:
            header = f"def {self.helper_name(helper)}(\n{self.nest(', '.join(parameters))}\n){returns}:"
        text = "\n".join([*lines, header, self.nest(body)])
        if self._is_method(helper):
            at = self.source.line_end(self.last_helper(host, helper.moved[0].start).end)
            return Edit(at, at, "\n" + indent(text, self.source.margin(host.start)) + "\n")
        return self.define_at_top_level(
            text, host if host.owner or host.is_script else self.last_helper(host, helper.moved[0].start)
        )

    def define_at_top_level(self, text: str, user: Function) -> Edit:
        """Right below the definition that uses it, or above all that a script runs."""
        if not user.is_script:
            holder = next(statement for statement in self.tree.body if self._span(statement)[1] >= user.end)
            if isinstance(holder, Definition | ast.ClassDef):
                at = self.source.line_end(self._span(holder)[1])
                return Edit(at, at, "\n" * self._blank_lines + text + "\n")
        below = next(statement for statement in self.tree.body if not _is_preamble(statement))
        at = self._top_of(below)
        gap = "\n" * self._blank_lines
        above = self.source.code[:at]
        missing = max(0, self._blank_lines + 1 - (len(above) - len(above.rstrip("\n")))) if above else 0
        return Edit(at, at, "\n" * missing + text + "\n" + gap)

    def helper_obstacle(self, helper: Helper, callers: Sequence[Function]) -> str | None:
        host = helper.host
        is_method = self._is_method(helper)
        if is_method and (not host.receiver or host.receiver.writes or host.name == "__new__"):
            return "it uses its class's private names, and has no `self` to call a method on"
        if is_method and any(caller.owner is not host.owner or not caller.receiver for caller in callers):
            return "its copies stand in different classes"
        if not is_method and not host.is_script and any(c.is_script and c.body.start < host.start for c in callers):
            runs_first = any(not _is_preamble(s) for s in self.tree.body if self._span(s)[1] < host.start)
            return "the script runs before the new function would be defined" if runs_first else None
        return None

    def define_constant(self, name: str, value: str, value_type: str, users: Sequence[Function]) -> Edit | None:
        text = f"{name} = {value}\n"
        header = [s for s in self.tree.body if self._span(s)[1] <= self._top_of(self._first_of_the_body)]
        if header and isinstance(header[-1], ast.Assign | ast.AnnAssign):
            at = self.source.line_end(self._span(header[-1])[1])
            return Edit(at, at, text)
        at = self._top_of(self._first_of_the_body)
        above = self.source.code[:at]
        gap = self._blank_lines if isinstance(self._first_of_the_body, Definition | ast.ClassDef) else 1
        if above.endswith("\n\n") and above.strip():
            at = len(above.rstrip("\n")) + 1
            return Edit(at, at, "\n" + text + "\n" * max(0, gap - (len(above) - at)))
        return Edit(at, at, "\n" * bool(header) + text + "\n" * gap)

    def converts(self, value: Node, declared: str, use: Node) -> bool:
        return False

    def unused_imports(self) -> list[Import]:
        imports = [node for node in self.tree.body if isinstance(node, ast.Import | ast.ImportFrom)]
        spans = [self._span(node) for node in imports]
        rest = self.source.apply(Edit(*span, "") for span in spans)
        # Strings count too: a doctest, `__all__` or a quoted hint may be the only user.
        used = set(re.findall(r"\w+", rest))
        found = []
        for node, span in zip(imports, spans, strict=True):
            place = Node(Form.STATEMENT, *span)
            modules = [node.module or ""] if isinstance(node, ast.ImportFrom) else [alias.name for alias in node.names]
            is_inert = {name.partition(".")[0] for name in modules} <= set(sys.stdlib_module_names) - ACT_WHEN_IMPORTED
            kept = [a for a in node.names if a.name == "*" or (a.asname or a.name.partition(".")[0]) in used]
            has_comment = self.source.comments(span[0], self.source.line_end(span[1]))
            if is_inert and len(kept) < len(node.names) and self.source.owns_lines(place) and not has_comment:
                opening = f"from {node.module} import " if isinstance(node, ast.ImportFrom) else "import "
                removal = self.source.replace([place], opening + ", ".join(map(ast.unparse, kept)) if kept else "")
                names = ", ".join(alias.asname or alias.name for alias in node.names if alias not in kept)
                found.append(Import(names, node.lineno, removal))
        return found

    def _identifiers(self) -> Iterable[str]:
        names = [token.string for token in syntax.lex(self.source.code) if token.type == tokenize.NAME]
        return [*names, *(node.name for function in self.functions for node in function.nodes if node.variable)]

    def _is_method(self, helper: Helper) -> bool:
        host = helper.host
        for node in walk(helper.moved) if host.owner else ():
            is_mangled = node.name.startswith("__") and not node.name.endswith("__")
            if is_mangled or node.name in ("super", "__class__") or (node.variable and node.variable is host.receiver):
                return True
        return False

    def _top_of(self, statement: ast.stmt) -> int:
        first = min([statement, *getattr(statement, "decorator_list", ())], key=lambda node: node.lineno)
        start = self._span(first)[0]
        top = self.source.top(start)
        is_file_header = re.search(r"coding[:=]|[Cc]opyright|[Ll]icen[sc]e", self.source.code[top:start])
        return self.source.line_start(start) if is_file_header else top

    @cached_property
    def _first_of_the_body(self) -> ast.stmt:
        body = (s for s in self.tree.body if isinstance(s, Definition | ast.ClassDef) or not _is_preamble(s))
        return next(body, self.tree.body[-1])

    @cached_property
    def _blank_lines(self) -> int:
        gaps = re.findall(r"\S\n(\n+)(?:def|class) ", self.source.code)
        return 1 if gaps and all(len(gap) == 1 for gap in gaps) else 2


def _is_preamble(statement: ast.stmt) -> bool:
    """An import, a definition, or a constant that calls nothing."""
    if isinstance(statement, ast.Assign | ast.AnnAssign):
        target = ast.unparse(statement.targets[0] if isinstance(statement, ast.Assign) else statement.target)
        calls = any(isinstance(node, ast.Call) for node in ast.walk(statement))
        return (target.isupper() or target.startswith("__")) and not calls
    return syntax.is_docstring(statement) or isinstance(
        statement, ast.Import | ast.ImportFrom | Definition | ast.ClassDef
    )


def _parses(expression: str) -> bool:
    try:
        ast.parse(expression.replace("\0", ""), syntax.FILENAME, "eval")
    except SyntaxError:
        return False
    return True
