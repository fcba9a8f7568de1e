"""What javac's symbols say of a file's methods and variables."""

from refactorgpt.languages.java import tree
from refactorgpt.languages.java.tree import Symbol


def signature(method: Symbol) -> tuple[str, ...]:
    return (method.name, *(parameter.lineage[0] for parameter in method.members if parameter.lineage))


def mentions(variable: Symbol, root: tree.JavacNode) -> list[tree.JavacNode]:
    return [node for node in root.walk() if node.kind == "IDENTIFIER" and node.symbol is variable]


def nullable_symbols(unit: tree.JavacNode) -> set[Symbol]:
    """The variables that the code tests for null, sets to null, or is seen to pass null to."""
    found: list[Symbol | None] = []
    for node in unit.walk():
        around = node.parent
        if node.kind == "NULL_LITERAL" and around:
            if node.role == "arguments" and around.symbol and around.symbol.members and not around.symbol.varargs:
                found += around.symbol.members[around.all("arguments").index(node) :][:1]
            elif around.kind == "VARIABLE":
                found.append(around.symbol)
            elif around.kind in ("EQUAL_TO", "NOT_EQUAL_TO", "ASSIGNMENT"):
                found += [side.bare.symbol for side in around.children]
        elif node.kind == "METHOD_INVOCATION" and node.symbol and "Null" in node.symbol.name:
            found += [argument.bare.symbol for argument in node.all("arguments")[:1]]
        elif node.kind == "ANNOTATION" and node.children[0].name == "Nullable" and around and around.parent:
            found.append(around.parent.symbol)
    return set(filter(None, found))
