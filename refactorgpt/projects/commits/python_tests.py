"""Rewrites tests for pytest and unittest as plain statements, which run among the names of the module under test."""

import ast
import sys
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress

from refactorgpt.languages.python import syntax

MOST_TESTS = 40
MOST_ROWS = 60
FRAMEWORKS = ("pytest", "unittest")
EXPECTING = ("raises", "warns", "assertRaises", "assertRaisesRegex", "assertWarns", "subTest")
OWN_SELF = "import types\nself = types.SimpleNamespace()"


def defined_in(code: str) -> set[str]:
    """The names that a module makes for itself, and does not import."""
    tree = syntax.parse(code)
    aliases = (node for node in ast.walk(tree) if isinstance(node, ast.alias))
    return set(syntax.bound_names(tree)).difference(*map(syntax.names_bound_by, aliases))


def calls_in(text: str, defined: Collection[str]) -> Iterator[str]:
    """Of the tests that use one of the names that the module has `defined`, and need no fixture."""
    if syntax.problem(text):
        return
    tree = _Plain(defined, ast.parse(text)).tree
    for name, statements in _tests(tree):
        used = _names(statements)
        needed: list[ast.stmt] = []
        for statement in reversed(tree.body):
            if used.intersection(syntax.bound_names(ast.Module([statement], []))):
                needed.insert(0, statement)
                used |= _names([statement])
        code = "\n".join(ast.unparse(ast.fix_missing_locations(each)) for each in (*needed, *statements))
        if not used.isdisjoint(defined) and used.isdisjoint(FRAMEWORKS) and not syntax.problem(code):
            yield f"# from {name}\n{code}"


def _tests(tree: ast.Module) -> Iterator[tuple[str, list[ast.stmt]]]:
    for node in tree.body:
        members = node.body if isinstance(node, ast.ClassDef) else [node]
        functions = [each for each in members if isinstance(each, ast.FunctionDef)]
        set_up = [statement for each in functions if each.name == "setUp" for statement in each.body]
        for test in (each for each in functions if each.name.startswith("test")):
            body = [each for each in test.body if not syntax.is_docstring(each)]
            start = [*ast.parse(OWN_SELF).body, *set_up] if "self" in _names(body) else []
            if (turns := _for_each_row(test, body)) is not None:
                yield test.name, [*start, *turns]


def _for_each_row(test: ast.FunctionDef, body: list[ast.stmt]) -> list[ast.stmt] | None:
    """Its body, once for each row of its `parametrize`. None if it takes anything else."""
    wanted = {each.arg for each in test.args.args} - {"self"}
    for decorator in test.decorator_list:
        match decorator:
            case ast.Call(ast.Attribute(attr="parametrize"), [names, rows]):
                with suppress(ValueError, TypeError):
                    given = ast.literal_eval(names)
                    targets = given if isinstance(given, str) else ", ".join(given)
                    if set(targets.replace(",", " ").split()) == wanted:
                        return _turns(targets, rows, body)
    return None if wanted else body


def _turns(targets: str, rows: ast.expr, body: list[ast.stmt]) -> list[ast.stmt]:
    """Rows that are written out each get statements of their own, so that one which raises stops no other."""
    if isinstance(rows, ast.List | ast.Tuple):
        settings = (ast.parse(f"{targets} = {ast.unparse(row)}").body[0] for row in rows.elts[:MOST_ROWS])
        return [statement for setting in settings for statement in (setting, *body)]
    target = ast.parse(targets, mode="eval").body
    return [ast.For(target, rows, body, [])]


def _names(statements: Sequence[ast.stmt]) -> set[str]:
    return {node.id for statement in statements for node in ast.walk(statement) if isinstance(node, ast.Name)}


class _Plain(ast.NodeTransformer):
    """An assertion gives way to a `print` of its operands, and the module's own names lose their imports."""

    def __init__(self, defined: Collection[str], tree: ast.Module) -> None:
        self._defined = defined
        aliases = (node for node in ast.walk(tree) if isinstance(node, ast.alias))
        self._modules = {alias.asname or alias.name for alias in aliases} - {*defined, *sys.stdlib_module_names}
        self.tree: ast.Module = self.visit(tree)

    def visit_ImportFrom(self, node: ast.ImportFrom) -> ast.AST | list[ast.stmt]:
        kept = (each for each in node.names if each.name not in self._defined or each.asname)
        return [ast.ImportFrom(node.module, [alias], node.level) for alias in kept] or ast.Pass()

    def visit_Attribute(self, node: ast.Attribute) -> ast.AST:
        if node.attr in self._defined and ast.unparse(node.value) in self._modules:
            return ast.Name(node.attr, node.ctx)
        return self.generic_visit(node)

    def visit_Assert(self, node: ast.Assert) -> ast.AST:
        test = self.visit(node.test)
        is_an_equation = isinstance(test, ast.Compare) and all(isinstance(each, ast.Eq) for each in test.ops)
        # Of hashes and addresses, it matters only whether they are equal.
        is_of_values = is_an_equation and _names([ast.Expr(test)]).isdisjoint(("hash", "id"))
        return _printing([test.left, *test.comparators] if is_of_values else [test])

    def visit_Expr(self, node: ast.Expr) -> ast.AST:
        self.generic_visit(node)
        match node.value:
            case ast.Call(ast.Attribute(attr="assertRaises" | "raises"), [_, function, *arguments], keywords):
                return ast.Expr(ast.Call(function, arguments, keywords))
            case ast.Call(ast.Attribute(attr="assertIn" | "assertNotIn"), [item, container, *_]):
                return _printing([ast.Compare(item, [ast.In()], [container])])
            case ast.Call(ast.Attribute(ast.Name("self"), name), arguments) if name.startswith("assert"):
                return _printing(arguments)
        return node

    def visit_With(self, node: ast.With) -> ast.AST | list[ast.stmt]:
        self.generic_visit(node)
        match node.items:
            case [ast.withitem(ast.Call(ast.Attribute(attr=name)))] if name in EXPECTING:
                return node.body
        return node


def _printing(values: Sequence[ast.expr]) -> ast.stmt:
    return ast.Expr(ast.Call(ast.Name("print", ast.Load()), list(values), []))
