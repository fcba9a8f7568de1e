"""Reads the tests that compare a value with another."""

from refactorgpt.analysis.skeleton import Form, Node


def equality(test: Node) -> tuple[Node, Node] | None:
    """The two sides of a test that they have the same value."""
    if test.form is Form.COMPARE and test.operator == "==" and test.name != "identity":
        return test["left"], test["right"]
    is_equals = (
        test.form is Form.CALL and test.name == "equals" and [c.role for c in test.children] == ["owner", "argument"]
    )
    return (test["owner"], test["argument"]) if is_equals else None


def tested_value(test: Node) -> tuple[Node, Node, bool] | None:
    """The subject, the literal, and whether the test holds when they are equal."""
    if test.form is Form.NOT:
        inner = tested_value(test["operand"])
        return inner and (inner[0], inner[1], not inner[2])
    is_unequal = test.form is Form.COMPARE and test.operator == "!=" and test.name != "identity"
    sides = sorted(test.children if is_unequal else equality(test) or (), key=lambda side: side.form is Form.LITERAL)
    if (
        sides
        and sides[0].form is not Form.LITERAL
        and sides[1].form is Form.LITERAL
        and type(sides[1].value) in (int, str)
    ):
        return sides[0], sides[1], not is_unequal
    return None
