"""Parses Python, and turns the parser's positions into offsets in the text."""

import ast
import functools
import io
import itertools
import tokenize
import warnings
from collections.abc import Iterator, Sequence

from refactorgpt.domain.snippet import Problem

FILENAME = "program.py"
Definition = ast.FunctionDef | ast.AsyncFunctionDef
Comprehension = ast.ListComp | ast.SetComp | ast.DictComp | ast.GeneratorExp
HOLDING_NO_OWN_NODES = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef, ast.Name, ast.Constant)
LAYOUT = {tokenize.COMMENT, tokenize.NL, tokenize.NEWLINE, tokenize.INDENT, tokenize.DEDENT, tokenize.ENDMARKER}

# Remarks on a snippet's style, such as an unknown escape, are not the server's warnings.
warnings.filterwarnings("ignore", module=r"program(\.py)?$")


@functools.lru_cache(maxsize=32)
def parse(code: str) -> ast.Module:
    """The tree is shared, so callers must not change it."""
    return ast.parse(code, FILENAME)


@functools.lru_cache(maxsize=32)
def problem(code: str) -> Problem | None:
    try:
        # The parser alone accepts a `return` outside a function. Nothing is run.
        compile(parse(code), FILENAME, "exec", dont_inherit=True)
    except SyntaxError as error:
        return Problem(error.msg, error.lineno)
    except (RecursionError, MemoryError):
        lines = code.split("\n")
        return Problem("the code is nested too deeply", lines.index(max(lines, key=len)) + 1)
    except ValueError as error:
        return Problem(str(error))
    return None


@functools.lru_cache(maxsize=32)
def lex(code: str) -> tuple[tokenize.TokenInfo, ...]:
    return tuple(tokenize.generate_tokens(io.StringIO(code).readline))


def tokens(code: str) -> list[str]:
    """An f-string is one token, although Python 3.12 splits it."""
    found: list[str] = []
    depth = 0
    for token in lex(code):
        name = tokenize.tok_name[token.type]
        if depth:
            found[-1] += token.string
        elif token.type not in LAYOUT:
            found.append(token.string)
        if name.endswith("STRING_START"):
            depth += 1
        elif name.endswith("STRING_END"):
            depth -= 1
    return found


def walk(node: ast.AST) -> Sequence[ast.AST]:
    """As `ast.walk`, which took a tenth of a run. A module's nodes are kept, so it must be one that nobody changes."""
    return _nodes_of_module(node) if isinstance(node, ast.Module) else _nodes(node)


def _nodes(root: ast.AST) -> list[ast.AST]:
    found = [root]
    for node in found:
        _add_children(node, found)
    return found


_nodes_of_module = functools.lru_cache(maxsize=32)(_nodes)


def _add_children(node: ast.AST, found: list[ast.AST]) -> None:
    for name in node._fields:
        part = getattr(node, name, None)
        if isinstance(part, ast.AST):
            found.append(part)
        elif isinstance(part, list):
            found += [each for each in part if isinstance(each, ast.AST)]


def own_nodes(scope: ast.AST) -> Iterator[ast.AST]:
    """The nodes of a scope, without the insides of the functions and classes that it defines."""
    pending = [scope]
    while pending:
        node = pending.pop()
        if node is not scope:
            yield node
        if node is scope or not isinstance(node, HOLDING_NO_OWN_NODES):
            children: list[ast.AST] = []
            _add_children(node, children)
            pending += reversed(children)


def is_docstring(statement: ast.AST) -> bool:
    return isinstance(statement, ast.Expr) and isinstance(getattr(statement.value, "value", None), str)


def is_private(name: str) -> bool:
    return name.startswith("_") and not name.endswith("__")


def is_main_guard(statement: ast.AST) -> bool:
    return isinstance(statement, ast.If) and ast.unparse(statement.test) == "__name__ == '__main__'"


def parameters(function: Definition | ast.Lambda) -> list[ast.arg]:
    signature = function.args
    every = [*signature.posonlyargs, *signature.args, signature.vararg, *signature.kwonlyargs, signature.kwarg]
    return [parameter for parameter in every if parameter]


def decorators(definition: Definition | ast.ClassDef) -> set[str]:
    """The last name of each: `lru_cache` for `@functools.lru_cache(8)`."""
    return {ast.unparse(node).partition("(")[0].rpartition(".")[2] for node in definition.decorator_list}


class Offsets:
    """The parser counts columns in UTF-8 bytes."""

    def __init__(self, code: str) -> None:
        self._lines = code.split("\n")
        self._starts = [0, *itertools.accumulate(len(line) + 1 for line in self._lines)]

    def at(self, line: int, column: int) -> int:
        text = self._lines[line - 1]
        return self._starts[line - 1] + (column if text.isascii() else len(text.encode()[:column].decode()))

    def of_token(self, position: tuple[int, int]) -> int:
        return self._starts[position[0] - 1] + position[1]

    def span(
        self, node: ast.stmt | ast.expr | ast.arg | ast.keyword | ast.excepthandler | ast.pattern
    ) -> tuple[int, int]:
        return self.at(node.lineno, node.col_offset), self.at(node.end_lineno or 1, node.end_col_offset or 0)


def line_deeper_than(code: str, levels: int) -> int | None:
    """The first line on which its tree has more levels."""
    nodes: list[tuple[ast.AST, int]] = [(parse(code), 1)]
    for _ in range(levels):
        nodes = [
            (child, getattr(child, "lineno", line)) for node, line in nodes for child in ast.iter_child_nodes(node)
        ]
    return min((line for _, line in nodes), default=None)


def bound_names(scope: ast.AST) -> list[str]:
    """The names that a function, class or module binds for itself."""
    names: list[str] = []
    shared: set[str] = set()
    inner: set[ast.AST] = set()
    for node in own_nodes(scope):
        if isinstance(node, ast.comprehension):
            inner.update(walk(node.target))
        elif isinstance(node, ast.Name) and not isinstance(node.ctx, ast.Load) and node not in inner:
            names.append(node.id)
        elif isinstance(node, ast.Global | ast.Nonlocal):
            shared.update(node.names)
        else:
            names += names_bound_by(node)
    return [name for name in dict.fromkeys(names) if name not in shared]


def names_bound_by(node: ast.AST) -> list[str]:
    """Names that are bound without an `ast.Name`."""
    if isinstance(node, ast.alias):
        return [node.asname or node.name.partition(".")[0]]
    if isinstance(node, Definition | ast.ClassDef | ast.ExceptHandler | ast.MatchAs | ast.MatchStar):
        return [node.name] if node.name else []
    return [node.rest] if isinstance(node, ast.MatchMapping) and node.rest else []
