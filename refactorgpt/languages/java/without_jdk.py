"""Syntax and static metrics from javalang, for a machine that has no JDK. It knows Java 8 only."""

from typing import Any

import javalang
from javalang import tree

from refactorgpt.domain.errors import Refused
from refactorgpt.domain.metrics import Metrics
from refactorgpt.languages.figures import Complexity, summarise
from refactorgpt.languages.java import lexer

LOOPS = (tree.ForStatement, tree.WhileStatement, tree.DoStatement)
DECISIONS = (tree.IfStatement, tree.TernaryExpression, tree.CatchClause, tree.AssertStatement, *LOOPS)
NESTING = (tree.TernaryExpression, tree.CatchClause, tree.SwitchStatement, *LOOPS)
METHODS = (tree.MethodDeclaration, tree.ConstructorDeclaration)


def structure(code: str) -> Metrics:
    try:
        unit = javalang.parse.parse(code)
    except (javalang.parser.JavaSyntaxError, javalang.tokenizer.LexerError, StopIteration, TypeError) as error:
        position = getattr(getattr(error, "at", None), "position", None)
        where = f" at line {position[0]}" if position else ""
        remedy = "Without a JDK only Java 8 can be read: run `refactorgpt doctor --install`."
        raise Refused("no_jdk", f"This Java could not be read{where}. {remedy}") from error
    functions = [
        Complexity(
            1 + sum(map(_decisions, _children(node))),
            0 if any(isinstance(around, METHODS) for around in path) else _cognitive(node),
        )
        for path, node in unit
        if isinstance(node, METHODS) and node.body is not None
    ]
    return summarise(code, len(lexer.tokens(code)), functions)


def _children(node: Any) -> list[Any]:
    parts = [*node.children, getattr(node, "selectors", None) if "selectors" not in node.attrs else None]
    flat = (item for part in parts for item in (part if isinstance(part, list) else [part]))
    return [item for item in flat if isinstance(item, tree.Node)]


def _operator(node: Any) -> str | None:
    return node.operator if isinstance(node, tree.BinaryOperation) and node.operator in ("&&", "||") else None


def _decisions(node: Any) -> int:
    if isinstance(node, METHODS):
        return 0
    labels = len(node.case) if isinstance(node, tree.SwitchStatementCase) else 0
    return labels + (isinstance(node, DECISIONS) or bool(_operator(node))) + sum(map(_decisions, _children(node)))


def _cognitive(method: Any) -> int:
    calls = (call for _, call in method.filter(tree.MethodInvocation) if not call.qualifier)
    recursive = any(call.member == method.name and len(call.arguments) == len(method.parameters) for call in calls)
    return recursive + sum(_cost(child, 0, None) for child in _children(method))


def _cost(node: Any, depth: int, parent: Any) -> int:
    chained = isinstance(node, tree.IfStatement) and node is getattr(parent, "else_statement", None)
    if isinstance(node, (tree.IfStatement, *NESTING)):
        depth -= chained
        otherwise = getattr(node, "else_statement", None)
        headers = [getattr(node, name, None) for name in ("condition", "control", "expression")]
        inside = sum(_cost(child, depth + (child not in headers), node) for child in _children(node))
        plain_else = otherwise is not None and not isinstance(otherwise, tree.IfStatement)
        return 1 + (0 if chained else depth) + plain_else + inside
    starts_a_run = _operator(node) not in (None, _operator(parent))
    nests = isinstance(node, (tree.LambdaExpression, *METHODS))
    jumps = bool(getattr(node, "goto", None))
    return starts_a_run + jumps + sum(_cost(child, depth + nests, node) for child in _children(node))
