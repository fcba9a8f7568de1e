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
    own = 1 if isinstance(node, DECISIONS) or _operator(node) else 0
    return labels + own + sum(map(_decisions, _children(node)))


def _cognitive(method: Any) -> int:
    calls = (call for _, call in method.filter(tree.MethodInvocation) if not call.qualifier)
    is_recursive = any(call.member == method.name and len(call.arguments) == len(method.parameters) for call in calls)
    return (1 if is_recursive else 0) + sum(_cost(child, 0, None) for child in _children(method))


def _cost(node: Any, depth: int, parent: Any) -> int:
    if isinstance(node, (tree.IfStatement, *NESTING)):
        is_chained = isinstance(node, tree.IfStatement) and node is getattr(parent, "else_statement", None)
        own, level = (1, depth - 1) if is_chained else (1 + depth, depth)
        otherwise = getattr(node, "else_statement", None)
        if otherwise is not None and not isinstance(otherwise, tree.IfStatement):
            own += 1
        headers = [getattr(node, name, None) for name in ("condition", "control", "expression")]
        return own + sum(_cost(child, level if child in headers else level + 1, node) for child in _children(node))
    starts_a_run = _operator(node) not in (None, _operator(parent))
    own = 1 if starts_a_run or getattr(node, "goto", None) else 0
    level = depth + 1 if isinstance(node, (tree.LambdaExpression, *METHODS)) else depth
    return own + sum(_cost(child, level, node) for child in _children(node))
