"""The ten implementation smells, with the thresholds of open-source DesigniteJava."""

import re
from collections.abc import Iterator

from refactorgpt.domain.project import Smell
from refactorgpt.languages.java import lexer
from refactorgpt.languages.java.tree import LOOPS, JavacNode

COMPLEX_METHOD = 8
LONG_METHOD = 100
LONG_PARAMETER_LIST = 5
LONG_IDENTIFIER = 30
LONG_STATEMENT = 120
COMPLEX_CONDITIONAL = 3
MAGIC_NUMBER = "Magic Number"
KINDS = (
    "Abstract Function Call From Constructor",
    "Complex Conditional",
    "Complex Method",
    "Empty Catch Clause",
    "Long Identifier",
    "Long Method",
    "Long Parameter List",
    "Long Statement",
    MAGIC_NUMBER,
    "Missing Default",
)
DESCRIBED = {
    "Complex Conditional": f"an `if` whose test has {COMPLEX_CONDITIONAL} parts or more",
    "Complex Method": f"{COMPLEX_METHOD - 1} or more of `if`, loop and `case`",
    "Long Identifier": f"a variable of {LONG_IDENTIFIER} characters or more",
    "Long Method": f"{LONG_METHOD} lines or more",
    "Long Parameter List": f"{LONG_PARAMETER_LIST} or more",
    "Long Statement": f"over {LONG_STATEMENT} characters, however it is wrapped",
    MAGIC_NUMBER: "any in a function but 0, 1 and -1",
}
NUMBERS = ("INT_LITERAL", "LONG_LITERAL", "FLOAT_LITERAL", "DOUBLE_LITERAL")
HOLDERS = ("statements", "thenStatement", "elseStatement", "statement")
VARIABLES = ("PARAMETER", "LOCAL_VARIABLE", "FIELD")


def of(method: JavacNode, code: str) -> Iterator[Smell]:
    symbol = method.symbol
    assert symbol and symbol.owner
    place = symbol.owner.name if symbol.kind == "CONSTRUCTOR" else f"{symbol.owner.name}.{symbol.name}"
    nodes = list(method.walk())
    whole = {
        "Complex Method": cyclomatic(method, code) >= COMPLEX_METHOD,
        "Long Method": length(method, code) >= LONG_METHOD,
        "Long Parameter List": len(symbol.members) >= LONG_PARAMETER_LIST,
        "Long Identifier": any(
            node.symbol and node.symbol.own and node.symbol.kind in VARIABLES and len(node.name) >= LONG_IDENTIFIER
            for node in nodes
        ),
        "Abstract Function Call From Constructor": symbol.kind == "CONSTRUCTOR" and any(map(_calls_abstract, nodes)),
    }
    found = [(kind, method) for kind, holds in whole.items() if holds]
    found += [(kind, node) for node in nodes for kind in _shown_by(node, code)]
    return (Smell(kind, place, code.count("\n", 0, max(node.start, 0)) + 1) for kind, node in found)


def cyclomatic(node: JavacNode, code: str) -> int:
    """Statements that decide, plus one. Operators do not count here."""
    return 1 + sum(
        inner.kind in ("IF", *LOOPS) or (inner.kind == "CASE" and code.startswith("case", inner.start))
        for inner in node.walk()
    )


def length(method: JavacNode, code: str) -> int:
    body = method.get("body")
    return (
        sum(1 for line in lexer.without_comments(code[body.start : body.end]).split("\n") if line.strip())
        if body
        else 0
    )


def operands(test: JavacNode) -> int:
    return 1 + sum(node.kind in ("CONDITIONAL_AND", "CONDITIONAL_OR") for node in test.walk())


def width(statement: JavacNode, code: str) -> int:
    """As if it stood on one line, up to the first block in it. Wrapping a statement does not make it shorter."""
    inner = (
        n.start for n in statement.walk() if n is not statement and (n.role in HOLDERS or n.kind in ("BLOCK", "CASE"))
    )
    text = " ".join(lexer.without_comments(code[statement.start : min(inner, default=statement.end)]).split())
    return len(re.sub(r" (?=[.)])|(?<=\() ", "", text))


def is_magic(node: JavacNode) -> bool:
    is_listed = node.role == "initializers"
    return node.kind in NUMBERS and node.value not in (0, 1, -1) and not is_listed


def _shown_by(node: JavacNode, code: str) -> Iterator[str]:
    if node.kind == "IF" and operands(node["condition"]) >= COMPLEX_CONDITIONAL:
        yield "Complex Conditional"
    if node.role in HOLDERS and node.kind != "BLOCK" and node.end - node.start > LONG_STATEMENT < width(node, code):
        yield "Long Statement"
    if is_magic(node):
        yield MAGIC_NUMBER
    if node.kind == "CATCH" and not node["block"].children:
        yield "Empty Catch Clause"
    if node.kind == "SWITCH" and not any(code.startswith("default", case.start) for case in node.all("cases")):
        yield "Missing Default"


def _calls_abstract(node: JavacNode) -> bool:
    is_own_call = node.kind == "METHOD_INVOCATION" and node["methodSelect"].kind == "IDENTIFIER"
    return is_own_call and node.symbol is not None and "abstract" in node.symbol.flags
