"""What the guest's stand-ins must know of a Java program, and what can be compared without a run."""

from collections.abc import Collection, Iterator

from refactorgpt.domain.verdict import Counterexample
from refactorgpt.languages.java import lexer, symbols
from refactorgpt.languages.java.tree import CLASSES, PRIMITIVES, JavacNode

FAILURE = "java.lang.RuntimeException"
TEST_FOR_NULL = {"ofNullable", "isNull", "nonNull", "requireNonNull", "requireNonNullElse"}
SAY_NOTHING = {"Override", "SuppressWarnings", "FunctionalInterface"}


def guards(code: str, unit: JavacNode) -> list[tuple[int, int, list[str]]]:
    """The lines around which a `try` stands, each with the exceptions that are worth throwing there."""
    found = []
    for node in (each for each in unit.walk() if each.kind == "TRY"):
        kinds = (catch["parameter"]["type"] for catch in node.all("catches"))
        names = [each.type for kind in kinds for each in kind.all("typeAlternatives") or [kind]]
        first, last = (code.count("\n", 0, at) + 1 for at in (node.start, node["block"].end))
        found.append((first, last, [*(n for n in names if not n.endswith((".Exception", ".Throwable"))), FAILURE]))
    return found


def remembers(unit: JavacNode, written: Collection[str]) -> bool:
    """Whether a call can leave something for the next in the program's own fields, or in those of its result."""
    members = [node.symbol for node in unit.walk() if node.role == "members" and node.symbol]
    fields = [each for each in members if each.kind == "FIELD"]
    assigned = {
        part.symbol
        for node in unit.walk()
        if node.kind.endswith(("ASSIGNMENT", "CREMENT"))
        for part in node.children[:1]
        if not _is_in_a_constructor(node) or (part.symbol and part.symbol.static)
    }
    returned = {each.type.partition("<")[0] for each in members if each.kind == "METHOD"}
    fixed = (*PRIMITIVES, "java.lang.String", *written)
    return any(
        field in assigned
        or field.type.partition("<")[0] not in fixed
        or (not field.static and field.owner and field.owner.qualified in returned)
        for field in fields
    )


def nullable_members(unit: JavacNode) -> list[str]:
    """The methods and fields whose values the code tests for null, at once or in a variable."""
    careful = [given for node in unit.walk() if _is_careful(node) for given in node.all("arguments")[:1]]
    variables = symbols.nullable_symbols(unit) | {each.bare.symbol for each in careful if each.bare.symbol}
    tested = list(careful)
    for node in unit.walk():
        if node.kind in ("EQUAL_TO", "NOT_EQUAL_TO") and any(side.kind == "NULL_LITERAL" for side in node.children):
            tested += node.children
        elif node.kind == "VARIABLE" and node.symbol in variables:
            tested += node.all("initializer")
        elif node.kind == "ASSIGNMENT" and node["variable"].symbol in variables:
            tested += node.all("expression")
        elif node.kind == "METHOD_INVOCATION" and node.symbol:
            given = node.all("arguments")
            tested += (each for each, taken in zip(given, node.symbol.members, strict=False) if taken in variables)
    return sorted({name for node in tested for name in _sources(node)})


def changed_marks(before: tuple[str, JavacNode], after: tuple[str, JavacNode]) -> dict[str, Counterexample]:
    """The members that both versions have, and whose annotations differ."""
    old, new = _marks(*before), _marks(*after)
    return {
        name: Counterexample(name, f"is marked {marks or 'with nothing'}", f"is marked {new[name] or 'with nothing'}")
        for name, marks in old.items()
        if new.get(name, marks) != marks
    }


def _is_in_a_constructor(node: JavacNode) -> bool:
    around = next((each for each in node.ancestors() if each.kind in ("METHOD", "LAMBDA_EXPRESSION")), None)
    return bool(around and around.symbol and around.symbol.kind == "CONSTRUCTOR")


def _is_careful(node: JavacNode) -> bool:
    """A call that takes a null on purpose, as `"yes".equals(answer)` does."""
    if node.kind != "METHOD_INVOCATION":
        return False
    select = node["methodSelect"]
    is_turned = select.name.startswith("equals") and any(each.is_constant for each in select.all("expression"))
    return is_turned or select.name in TEST_FOR_NULL


def _sources(node: JavacNode) -> Iterator[str]:
    node = node.bare
    if node.kind in ("TYPE_CAST", "ASSIGNMENT", "CONDITIONAL_EXPRESSION"):
        for part in node.all("expression", "trueExpression", "falseExpression"):
            yield from _sources(part)
    elif node.symbol and not node.is_local:
        yield node.symbol.name


def _marks(code: str, unit: JavacNode) -> dict[str, str]:
    found = {}
    for node in unit.walk():
        if node.symbol and (node.kind in CLASSES or node.role == "members"):
            holders = [node, *node.all("parameters")]
            marks = (each for holder in holders for part in holder.all("modifiers") for each in part.all("annotations"))
            texts = (
                "".join(lexer.tokens(code[m.start : m.end])) for m in marks if m.children[0].name not in SAY_NOTHING
            )
            taken = (code[each["type"].start : each["type"].end] for each in node.all("parameters"))
            found[node.symbol.path + (f"({', '.join(taken)})" if node.kind == "METHOD" else "")] = " ".join(
                sorted(texts)
            )
    return found
