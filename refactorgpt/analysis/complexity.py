"""Cognitive complexity, as SonarSource defines it."""

from collections.abc import Iterable

from refactorgpt.analysis.skeleton import LOOPS, Form, Function, Node, arms

TOO_COMPLEX = 15
"""Where PMD and SonarQube start to report a function."""


def cognitive(function: Function) -> int:
    return any(node.callee is function for node in function.nodes) + cost(function.body.children)


def cost(nodes: Iterable[Node], depth: int = 0) -> int:
    return sum(_cost(node, depth) for node in nodes)


def depth_of(node: Node) -> int:
    return sum(1 for inner in (node, *node.ancestors()) if _nests(inner))


def _nests(node: Node) -> bool:
    around = node.parent
    if around is None or node.name == "chain":
        return False
    if around.form in (Form.IF, Form.CHOICE, *LOOPS):
        return node.role in ("then", "otherwise", "body")
    return around.form in (Form.CASE, Form.CLOSURE)


def _cost(node: Node, depth: int) -> int:
    own = 0
    if node.form is Form.IF and not node.is_chained:
        own = depth + len(arms(node))
    elif node.form in (Form.CHOICE, Form.SWITCH, *LOOPS) or node.name == "catch":
        own = 1 + depth + (node.form in LOOPS and node.get("otherwise") is not None)
    elif node.form in (Form.AND, Form.OR) or (node.form in (Form.BREAK, Form.CONTINUE) and node.name):
        own = 1
    elif node.form is Form.COMPREHENSION:
        own = len(node.all("source")) + len(node.all("test"))
    return own + sum(_cost(child, depth + _nests(child)) for child in node.children)
