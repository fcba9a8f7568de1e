"""Rewrites a Python tree so that what no object can intercept goes through the hooks of `hooks.Hooks`."""

import ast
from typing import Any

import instrument

MANNERS = {"staticmethod": "static", "classmethod": "class", "property": "property", "cached_property": "property"}
OF_A_CLASS = {*MANNERS, "setter", "deleter", "abstractmethod", "override"}


def free_pasted_methods(tree: ast.Module) -> dict[str, str]:
    """Takes off the decorators that need a class. Gives the manner in which `self` offers each method."""
    manners = {}
    for function in (each for each in tree.body if isinstance(each, instrument.DEFINITIONS)):
        names = {node: ast.unparse(node).rpartition(".")[2] for node in function.decorator_list}
        takes_self = any(first.arg in ("self", "cls") for first in function.args.args[:1])
        manner = next((MANNERS[name] for name in names.values() if name in MANNERS), "plain" * takes_self)
        if manner and not {"setter", "deleter"} & set(names.values()):
            manners[function.name] = manner
        marks = [ast.Constant(name) for name in names.values() if name in OF_A_CLASS]
        function.decorator_list = [*marks, *(node for node, name in names.items() if name not in OF_A_CLASS)]
    return manners


def guards(tree: ast.Module) -> list[tuple[int, int, list[str]]]:
    """The lines around which a `try` or a `with` stands, each with the errors that are worth raising there."""
    found = []
    for node in ast.walk(tree):
        if isinstance(node, ast.Try | ast.With | ast.AsyncWith):
            types = [handler.type for handler in getattr(node, "handlers", ())]
            names = [each for kind in types if kind for each in getattr(kind, "elts", [kind])]
            texts = [ast.unparse(each) for each in names if isinstance(each, ast.Name | ast.Attribute)]
            texts = [text for text in texts if text not in ("Exception", "BaseException")]
            found.append((node.body[0].lineno, node.body[-1].end_lineno or 0, [*texts, "RuntimeError"]))
    return found


class Rerouter(ast.NodeTransformer):
    def __init__(self) -> None:
        self._classes = 0

    def visit(self, node: ast.AST) -> Any:
        self._classes += isinstance(node, ast.ClassDef)
        self.generic_visit(node)
        self._classes -= isinstance(node, ast.ClassDef)
        match node:
            case ast.Call():
                return self._call(node)
            case ast.Attribute(value=owner, attr="__class__", ctx=ast.Load()):
                return _hook("type", owner)
            case ast.Compare(left=left, ops=[ast.Is() | ast.IsNot() as test], comparators=[right]):
                same = _hook("same", left, right)
                return same if isinstance(test, ast.Is) else ast.UnaryOp(ast.Not(), same)
            case ast.ExceptHandler(type=ast.expr() as kind):
                node.type = _hook("handled", kind)
            case ast.Raise(exc=ast.expr() as error):
                node.exc = _hook("raised", error)
            case ast.ClassDef() | ast.FunctionDef() | ast.AsyncFunctionDef():
                node.decorator_list = [_hook("decorator", each) for each in node.decorator_list]
                if isinstance(node, ast.ClassDef):
                    node.bases = [_hook("base", each) for each in node.bases]
                    node.keywords = [ast.keyword(word.arg, _hook("keyword", word.value)) for word in node.keywords]
        return node

    def _call(self, node: ast.Call) -> ast.expr:
        match node.func:
            case ast.Name(id="super") if not self._classes:
                return _hook("missing", ast.Constant("super()"))
            case ast.Name(id=name) if name.startswith("_rg_") or name == "super":
                pass
            # Within a class, the compiler changes a name that starts with two underscores.
            case ast.Attribute(value=owner, attr=name) if name.endswith("__") or not name.startswith("__"):
                node.func = _hook("method", owner, ast.Constant(name))
            case _:
                node.func = _hook("function", node.func)
        return node


def _hook(name: str, *arguments: ast.expr) -> ast.expr:
    return ast.Call(ast.Attribute(ast.Name("_rg_hooks", ast.Load()), name, ast.Load()), list(arguments), [])
