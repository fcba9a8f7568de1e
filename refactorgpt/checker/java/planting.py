"""Small faults for a Java program. Each is written beside the real code, and runs only while it is switched on."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass

from refactorgpt.languages.java import lexer
from refactorgpt.languages.java.tree import LOOPS, STEPPINGS, JavacNode

MOST_FAULTS = 60
IS_ON = "refactorgpt.guest.Trace.isOn({})"
NUMERIC = {"int", "long", "char", "double", "float"}
MOVED = {
    "LESS_THAN": "`<` is `<=`",
    "LESS_THAN_EQUAL": "`<=` is `<`",
    "GREATER_THAN": "`>` is `>=`",
    "GREATER_THAN_EQUAL": "`>=` is `>`",
}
SIGNS = {"MINUS": "-", "DIVIDE": "/"}
# The instrumented copy redirects these, so their text cannot be written a second time as it is.
DETERMINISM = {
    "random",
    "currentTimeMillis",
    "nanoTime",
    "exit",
    "sleep",
    "randomUUID",
    "current",
    "getInstance",
    "now",
    "shuffle",
}


@dataclass(frozen=True)
class Planted:
    """`{on}` in a text stands for the test whether it is switched on."""

    line: int
    what: str
    node: JavacNode
    before: str = ""
    after: str = ""
    following: JavacNode | None = None
    after_following: str = ""

    @property
    def is_a_boundary(self) -> bool:
        return self.node.kind in MOVED


def faults(code: str, unit: JavacNode, lines: Collection[int]) -> list[Planted]:
    found = []
    for method in (node for node in unit.walk() if node.kind == "METHOD" and node.get("body")):
        first, last = (code.count("\n", 0, at) + 1 for at in (method.start, method.end))
        if any(first <= line <= last for line in lines) and not any(a.kind == "METHOD" for a in method.ancestors()):
            found += [
                fault
                for fault in _Method(code, method).faults()
                if fault.line in lines or (fault.following and fault.line + 1 in lines)
            ]
    return found[:: len(found) // MOST_FAULTS + 1]


class _Method:
    def __init__(self, code: str, method: JavacNode) -> None:
        self._code = code
        self._method = method
        nodes = list(method.walk())
        is_unset = any(n.kind == "VARIABLE" and n.role == "statements" and not n.get("initializer") for n in nodes)
        is_constructor = method.symbol is not None and method.symbol.kind == "CONSTRUCTOR"
        self._has_a_fixed_flow = is_unset or is_constructor or any("PATTERN" in node.kind for node in nodes)
        """The compiler follows its ways to know which variables are set, so none may be added."""

    def faults(self) -> Iterator[Planted]:
        for node in self._method["body"].walk():
            if node.start >= 0 and node.end >= 0 and not node.is_constant:
                yield from self._of_expression(node)
                yield from self._of_statement(node) if not self._has_a_fixed_flow else ()

    def _of_expression(self, node: JavacNode) -> Iterator[Planted]:
        sides = node.children
        if node.kind in MOVED and all(side.type in NUMERIC for side in sides):
            yield Planted(self._line(node), MOVED[node.kind], node)
        elif node.kind in SIGNS and all(side.type in NUMERIC for side in sides) and _can_be_repeated(node):
            swapped = f"({self._text(sides[1])}) {SIGNS[node.kind]} ({self._text(sides[0])})"
            what = f"the operands of `{SIGNS[node.kind]}` are swapped"
            yield Planted(self._line(node), what, node, f"({{on}} ? {swapped} : ", ")")
        elif (source := _copied(node)) and _can_be_repeated(source) and source.type == self._wanted(node):
            yield Planted(
                self._line(node), "the copy is the object itself", node, f"({{on}} ? {self._text(source)} : ", ")"
            )

    def _of_statement(self, node: JavacNode) -> Iterator[Planted]:
        if node.kind in ("RETURN", "THROW", "BREAK", "CONTINUE") and _may_be_passed(node):
            yield Planted(self._line(node), f"the `{node.kind.lower()}` is lost", node, "{if (!{on}) {", "}}")
        statements = node.all("statements")
        for first, second in zip(statements, statements[1:], strict=False):  # noqa: RUF007
            if (
                first.kind == second.kind == "EXPRESSION_STATEMENT"
                and _can_be_repeated(first)
                and _depend(first, second)
            ):
                late = f"if ({{on}}) {{{self._text(first)}}}"
                what = "it runs after the next statement"
                yield Planted(self._line(first), what, first, "if (!{on}) {", "}", second, late)

    def _wanted(self, node: JavacNode) -> str:
        """The type of the place that it is put in."""
        around = node.parent
        if around and around.kind == "RETURN":
            holder = next(each for each in around.ancestors() if each.kind in ("METHOD", "LAMBDA_EXPRESSION"))
            return holder.symbol.type if holder.symbol else ""
        if around and around.kind == "VARIABLE" and around.symbol:
            return around.symbol.type
        return around.type if around and around.kind == "ASSIGNMENT" else ""

    def _line(self, node: JavacNode) -> int:
        return self._code.count("\n", 0, node.start) + 1

    def _text(self, node: JavacNode) -> str:
        return lexer.without_comments(self._code[node.start : node.end]).replace("\n", " ")


def _can_be_repeated(node: JavacNode) -> bool:
    return not any(
        part.kind in ("NEW_CLASS", "LAMBDA_EXPRESSION", "SWITCH_EXPRESSION")
        or "PATTERN" in part.kind
        or part.name in DETERMINISM
        or (isinstance(part.value, str) and part.end - part.start > len(repr(part.value)) + 3)
        for part in node.walk()
    )


def _may_be_passed(statement: JavacNode) -> bool:
    """It ends a branch beside which there is no other, so the code after it is reachable anyway."""
    branch = statement.parent if statement.role == "statements" else statement
    holder = branch.parent if branch else None
    if holder and holder.kind == "SWITCH":
        return statement.kind == "BREAK" and not statement.name and branch is not holder.children[-1]
    is_idle = statement.kind == "CONTINUE" and holder and holder.parent and holder.parent.children[-1] is holder
    is_in_a_loop = holder and holder.parent and holder.parent.parent and holder.parent.parent.kind in LOOPS
    return bool(holder and holder.kind == "IF" and not holder.get("elseStatement") and not (is_idle and is_in_a_loop))


def _copied(node: JavacNode) -> JavacNode | None:
    path, given = node.symbol.path if node.symbol else "", node.all("arguments")
    if node.kind == "NEW_CLASS" and path.startswith("java.util.") and len(given) == 1 and not node.get("classBody"):
        return given[0]
    if node.kind == "METHOD_INVOCATION" and path.endswith(".clone"):
        return node["methodSelect"].get("expression")
    return given[0] if node.kind == "METHOD_INVOCATION" and path.endswith(".copyOf") and given else None


def _depend(first: JavacNode, second: JavacNode) -> bool:
    """Whether their order is likely to matter."""
    (used, changed), (other_used, other_changed) = _touched(first), _touched(second)
    return bool(changed & other_used or other_changed & used)


def _touched(statement: JavacNode) -> tuple[set[str], set[str]]:
    effect = statement["expression"]
    is_store = effect.kind in STEPPINGS or effect.kind.endswith("ASSIGNMENT")
    target = (
        effect.children[0]
        if is_store
        else next(iter(effect.children[0].all("expression")), None)
        if effect.children
        else None
    )
    while target and target.kind == "ARRAY_ACCESS":
        target = target["expression"]
    used = {part.name for part in statement.walk() if part.symbol and part.symbol.kind != "METHOD"}
    return used - {"", "this"}, {target.name} if target else set()
