"""Small faults to plant in a program, found in its skeleton and so alike for both languages."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from refactorgpt.analysis.skeleton import Form, Node
from refactorgpt.analysis.source import Edit
from refactorgpt.languages.dialect import Dialect

SWAPS = {
    "<": "<=",
    "<=": "<",
    ">": ">=",
    ">=": ">",
    "==": "!=",
    "!=": "==",
    "+": "-",
    "-": "+",
    "*": "+",
    "/": "*",
    "%": "*",
}
SWAPS |= {"//": "*", "and": "or", "or": "and", "&&": "||", "||": "&&"}


@dataclass(frozen=True)
class Mutant:
    code: str
    line: int
    change: str


def mutants(dialect: Dialect) -> Iterator[Mutant]:
    """Code that only drives the rest is left alone, since any change to it shows in one plain run."""
    source = dialect.source
    for function in dialect.functions:
        for node in function.nodes if not dialect.is_driver(function) else ():
            for edit in _edits(dialect, node):
                old, new = (" ".join(text.split()) for text in (source.code[edit.start : edit.end], edit.text))
                yield Mutant(source.apply([edit]), source.line(edit.start), f"`{old}` became `{new}`")


def _edits(dialect: Dialect, node: Node) -> Iterator[Edit]:
    if node.form in (Form.BINARY, Form.COMPARE, Form.AND, Form.OR):
        start, end = node.children[0].outer[1], node.children[1].outer[0]
        operator = dialect.source.code[start:end].strip()
        if operator in SWAPS:
            yield Edit(start, end, re.sub(r"\S+", SWAPS[operator], dialect.source.code[start:end]))
    elif node.form is Form.LITERAL and node.start < node.end and isinstance(node.value, bool):
        yield Edit(node.start, node.end, dialect.false if node.value else dialect.true)
    elif node.form is Form.LITERAL and node.start < node.end and node.type == "int":
        yield Edit(node.start, node.end, str(node.value + 1))
    elif node.form is Form.IF:
        yield dialect.put(dialect.invert(dialect.code(node["test"])), node["test"])
    elif node.role == "statement" and (
        node.form in (Form.EVALUATE, Form.BREAK) or (node.form is Form.ASSIGN and node.operator)
    ):
        yield Edit(node.start, node.end, ";" if dialect.declares else "pass")
