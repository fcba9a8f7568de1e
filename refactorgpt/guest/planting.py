"""Small faults for a Python program. Each is written beside the real code, and runs only while it is switched on."""

import ast
import copy
from collections.abc import Iterator
from typing import Any, NamedTuple

MOST_FAULTS = 60
SIGNS = {ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">=", ast.Sub: "-", ast.Div: "/", ast.FloorDiv: "//"}
MOVED: dict[type, type[ast.cmpop]] = {ast.Lt: ast.LtE, ast.LtE: ast.Lt, ast.Gt: ast.GtE, ast.GtE: ast.Gt}
SIMPLE = (ast.Assign, ast.AugAssign, ast.Expr)
BOUNDARY, OPERANDS, ALIAS, EXIT, ORDER = range(5)


class Fault(NamedTuple):
    sort: int
    node: ast.AST
    line: int
    what: str
    following: ast.stmt | None = None
    """The statement with which it changes places."""


def faults(tree: ast.Module, lines: set[int]) -> list[Fault]:
    """The host and the probe both number them by this order."""
    found = [fault for fault in _in(tree, set()) if {fault.line, getattr(fault.following, "lineno", 0)} & lines]
    return found[:: len(found) // MOST_FAULTS + 1]


class Planter:
    def __init__(self, chosen: list[Fault]) -> None:
        self._numbered = list(enumerate(chosen))
        self._nodes = {node for fault in chosen for node in (fault.node, fault.following)}

    def __call__(self, node: ast.AST, made: Any) -> Any:
        """`made` is an expression, or a list of statements."""
        for number, fault in self._numbered if node in self._nodes else ():
            is_on = ast.Compare(ast.Name("_rg_fault", ast.Load()), [ast.Eq()], [ast.Constant(number)])
            if node is fault.following and isinstance(fault.node, ast.stmt):
                made = [*made, ast.If(is_on, [fault.node], [])]
            elif node is fault.node and fault.sort in (EXIT, ORDER):
                made = [ast.If(is_on, [ast.Pass()], made)]
            elif node is fault.node:
                made = ast.IfExp(is_on, _mistaken(fault), made)
        return made


def _mistaken(fault: Fault) -> ast.expr:
    node = copy.copy(fault.node)
    if isinstance(node, ast.Compare):
        node.ops = [MOVED[type(node.ops[0])]()]
        return node
    if isinstance(node, ast.BinOp):
        node.left, node.right = node.right, node.left
        return node
    source = _copied(node)
    assert source
    return source


def _in(node: ast.AST, last: set[ast.AST]) -> Iterator[Fault]:
    """`last` gathers the statements after which their function or their turn of a loop ends anyway."""
    if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.For | ast.While):
        last.add(node.body[-1])
    yield from _of(node, last)
    for name, part in ast.iter_fields(node):
        children = [each for each in (part if isinstance(part, list) else [part]) if isinstance(each, ast.AST)]
        if node in last and isinstance(node, ast.If) and name != "test" and children:
            last.add(children[-1])
        for child, following in zip(children, [*children[1:], None], strict=False):
            # What runs only on loading may have run before the fault is switched on.
            is_constant = isinstance(child, ast.Assign | ast.AnnAssign) and ast.unparse(child).split()[0].isupper()
            is_member = isinstance(node, ast.ClassDef) and not isinstance(child, ast.FunctionDef | ast.AsyncFunctionDef)
            if not is_constant and not is_member and not isinstance(child, ast.arguments):
                yield from _in(child, last)
                if isinstance(child, SIMPLE) and isinstance(following, SIMPLE) and _depend(child, following):
                    yield Fault(ORDER, child, child.lineno, "it runs after the next statement", following)


def _of(node: ast.AST, last: set[ast.AST]) -> Iterator[Fault]:
    match node:
        case ast.Compare(ops=[operator]) if type(operator) in MOVED:
            yield Fault(BOUNDARY, node, node.lineno, f"`{SIGNS[type(operator)]}` is `{SIGNS[MOVED[type(operator)]]}`")
        case ast.BinOp(left=left, op=operator, right=right) if type(operator) in SIGNS:
            if not any(isinstance(part, ast.BinOp) for side in (left, right) for part in ast.walk(side)):
                yield Fault(OPERANDS, node, node.lineno, f"the operands of `{SIGNS[type(operator)]}` are swapped")
        case ast.Return(value=None) | ast.Continue() | ast.Return(value=ast.Constant(value=None)) if node in last:
            pass
        case ast.Return() | ast.Raise() | ast.Break() | ast.Continue():
            yield Fault(EXIT, node, node.lineno, f"the `{type(node).__name__.lower()}` is lost")
        case ast.Call() | ast.Subscript() if _copied(node):
            yield Fault(ALIAS, node, node.lineno, "the copy is the object itself")


def _copied(node: ast.AST) -> ast.expr | None:
    match node:
        case ast.Call(func=ast.Name(id="list" | "dict" | "deepcopy") | ast.Attribute(attr="deepcopy"), args=[source]):
            return source if isinstance(source, ast.Name | ast.Attribute) else None
        case ast.Call(func=ast.Attribute(value=source, attr="copy"), args=[]):
            return source
        case ast.Subscript(value=source, slice=ast.Slice(lower=None, upper=None, step=None), ctx=ast.Load()):
            return source
    return None


def _depend(first: ast.stmt, second: ast.stmt) -> bool:
    """Whether their order is likely to matter."""
    (used, changed), (other_used, other_changed) = _touched(first), _touched(second)
    return bool(changed & other_used or other_changed & used)


def _touched(statement: ast.stmt) -> tuple[set[str], set[str]]:
    used, changed = set(), set()
    for node in ast.walk(statement):
        if isinstance(node, ast.Name | ast.Attribute) and getattr(node, "id", "") != "self":
            name = "print" if getattr(node, "id", "") == "input" else ast.unparse(node)
            used.add(name)
            if name == "print" or not isinstance(node.ctx, ast.Load):
                changed.add(name)
        elif isinstance(node, ast.Subscript) and not isinstance(node.ctx, ast.Load):
            changed.add(ast.unparse(node.value))
        elif isinstance(node, ast.Expr) and isinstance(callee := getattr(node.value, "func", None), ast.Attribute):
            changed.add(ast.unparse(callee.value))
    return used, changed
