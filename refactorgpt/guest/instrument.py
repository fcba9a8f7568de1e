"""Rewrites a Python tree so that it counts its steps, and records what it reaches and compares."""

import ast
from collections.abc import Callable
from typing import Any

DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef)
COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.GeneratorExp, ast.DictComp)


def sites(tree: ast.Module) -> list[ast.stmt | ast.expr]:
    """The places whose running is recorded. The host and the probe both number them by this order.

    They are the statements, and the parts of an expression that may be skipped. A `def` stands for entering it.
    """
    found: list[ast.stmt | ast.expr] = []
    for node in ast.walk(tree):
        if isinstance(node, ast.stmt) and not _is_inert(node):
            found.append(node)
        elif isinstance(node, ast.IfExp):
            found += [node.body, node.orelse]
        elif isinstance(node, ast.BoolOp):
            found += node.values[1:]
        elif isinstance(node, ast.Lambda):
            found.append(node.body)
        elif isinstance(node, COMPREHENSIONS):
            found.append(node.key if isinstance(node, ast.DictComp) else node.elt)
    return found


def last_line(node: ast.stmt | ast.expr) -> int:
    """For a statement that holds others, the last line of its header."""
    inside = getattr(node, "body", None) or getattr(node, "cases", None) if isinstance(node, ast.stmt) else None
    if not inside:
        return node.end_lineno or node.lineno
    return max(node.lineno, int(getattr(inside[0], "pattern", inside[0]).lineno) - 1)


def _is_inert(node: ast.stmt) -> bool:
    is_remark = isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
    return is_remark or isinstance(node, ast.Global | ast.Nonlocal) or getattr(node, "module", "") == "__future__"


class Instrumenter(ast.NodeTransformer):
    """The hooks are `tracing.Trace`'s. They live among the built-ins, where `globals()` does not show them."""

    def __init__(self, places: list[ast.stmt | ast.expr], plant: Callable[[ast.AST, Any], Any]) -> None:
        """`plant` is given each node and what it has become, and adds any fault that belongs there."""
        self._plant = plant
        self._numbers: dict[ast.AST, int] = {node: number for number, node in enumerate(places)}
        self.comparisons = 0

    def visit(self, node: ast.AST) -> Any:
        self.generic_visit(node)
        self._add_hooks(node)
        number = self._numbers.get(node)
        if number is None:
            return self._plant(node, node)
        if isinstance(node, ast.expr):
            return ast.BoolOp(ast.Or(), [_hook("hit", ast.Constant(number)), self._plant(node, node)])
        seen = ast.Subscript(ast.Name("_rg_seen", ast.Load()), ast.Constant(number), ast.Store())
        count = ast.copy_location(ast.AugAssign(seen, ast.Add(), ast.Constant(1)), node)
        if isinstance(node, DEFINITIONS):
            at = 1 if _is_inert(node.body[0]) and isinstance(node.body[0], ast.Expr) else 0
            node.body[at:at] = [count, ast.Expr(_hook("step"))]
            return node
        return [count, *self._plant(node, [node])]

    def _add_hooks(self, node: ast.AST) -> None:
        if isinstance(node, ast.For | ast.AsyncFor | ast.While):
            node.body.insert(0, ast.Expr(_hook("step")))
        elif isinstance(node, ast.comprehension):
            node.ifs.insert(0, _hook("step"))
        elif isinstance(node, ast.ExceptHandler):
            node.body.insert(0, ast.Expr(_hook("caught")))
        elif isinstance(node, ast.ClassDef):
            node.decorator_list.insert(0, ast.Name("_rg_class", ast.Load()))
        elif isinstance(node, ast.Compare) and not any(isinstance(op, ast.Is | ast.IsNot) for op in node.ops):
            operands = [node.left, *node.comparators]
            for index in range(len(node.ops)):
                operands[index] = _hook("left", ast.Constant(self.comparisons), operands[index])
                operands[index + 1] = _hook("right", ast.Constant(self.comparisons), operands[index + 1])
                self.comparisons += 1
            node.left, *node.comparators = operands


def _hook(name: str, *arguments: ast.expr) -> ast.expr:
    return ast.Call(ast.Name(f"_rg_{name}", ast.Load()), list(arguments), [])
