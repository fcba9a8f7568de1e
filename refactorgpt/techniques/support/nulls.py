"""Where a Java file shows that a collection may hold null, or be asked for it."""

from refactorgpt.code.expressions import Call, Compare, Expression, is_literal
from refactorgpt.code.nodes import Node, find, per_node
from refactorgpt.code.program import Program

STORING = ("add", "set", "put", "putIfAbsent", "asList")


def may_be_null(type: str, program: Program) -> bool:
    """Whether the file stores null in a collection, or tests a value of this type for it."""
    return _stores_null(program.module) or any(each.type == type for each in _tested(program.module))


@per_node
def _stores_null(module: Node) -> bool:
    given = [each for call in find(Call, module) if call.name in STORING for each in call.arguments]
    return any(is_literal(each, None) for each in given)


@per_node
def _tested(module: Node) -> list[Expression]:
    pairs = (pair for each in find(Compare, module) for pair in ((each.left, each.right), (each.right, each.left)))
    return [value for value, other in pairs if is_literal(other, None)]
