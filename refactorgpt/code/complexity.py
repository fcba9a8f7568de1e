"""Cognitive complexity, as SonarSource defines it."""

from collections.abc import Iterable

from refactorgpt.code.expressions import Call, Choice, Comprehension, Form, Lambda, Logical
from refactorgpt.code.nodes import Node, per_node
from refactorgpt.code.statements import (
    Arm,
    Block,
    Break,
    Case,
    Continue,
    Definition,
    Function,
    Handler,
    If,
    Loop,
    Module,
    Statement,
    Switch,
    blocks_of,
    branches,
)

TOO_COMPLEX = 15
"""Where PMD and SonarQube start to report a function."""


def own_statements(function: Function) -> list[Statement]:
    """A script's are those outside its functions and classes."""
    statements = function.body.statements
    return [each for each in statements if not (isinstance(function, Module) and isinstance(each, Definition))]


@per_node
def cognitive(function: Function) -> int:
    statements = own_statements(function)
    calls = (each for statement in statements for each in statement.nodes if isinstance(each, Call))
    recursion = 1 if any(each.callee is function.callee for each in calls) else 0
    return recursion + cost(statements)


def cost(nodes: Iterable[Node], depth: int = 0) -> int:
    return sum(flat + depth * nesting for flat, nesting in map(_cost, nodes))


@per_node
def nesting(statement: Node) -> int:
    """How many branches and loops lie inside each other, at most."""
    inner = max((nesting(each) for body in blocks_of(statement) for each in body.statements), default=0)
    return inner + 1 if isinstance(statement, If | Loop | Switch) else inner


@per_node
def _cost(node: Node) -> tuple[int, int]:
    """Its cost at the outermost level, and what each level around it adds."""
    flat, per_level = _own_cost(node)
    for child in node.children:
        more, more_per_level = _cost(child)
        flat += more + more_per_level if _nests(node, child) else more
        per_level += more_per_level
    return flat, per_level


def _own_cost(node: Node) -> tuple[int, int]:
    match node:
        case If():
            return len(branches(node)), 1
        case Loop(otherwise=Block()):
            return 2, 1
        case Loop() | Choice() | Switch() | Handler() | Form(kind="switch"):
            return 1, 1
        case Logical():
            return 1, 0
        case Break(name=name) | Continue(name=name) if name:
            return 1, 0
        case Comprehension(clauses=clauses):
            return sum(1 + len(clause.tests) for clause in clauses), 0
    return 0, 0


def _nests(around: Node, child: Node) -> bool:
    if isinstance(around, Choice):
        return child is not around.test
    if isinstance(around, Form):
        return around.kind == "switch" and child is not around.operands[0]
    is_body = isinstance(child, Block) and isinstance(around, Arm | If | Loop | Handler | Case | Function)
    return is_body or isinstance(around, Lambda)
