"""How the methods of a Java program use locks and threads."""

import re
from collections.abc import Collection, Hashable, Iterator

from refactorgpt.checker.program import Locking, Touch, in_sections
from refactorgpt.languages.java.tree import STEPPINGS, JavacNode, Symbol

CONCURRENT = re.compile(
    r"java\.(util\.(concurrent\.(?!TimeUnit|ThreadLocalRandom)|Collections\.synchronized)"
    r"|lang\.(Thread\.(?!sleep|currentThread)|ThreadLocal|Object\.(wait|notify)))"
)
GUARDED = ("java.lang.StringBuffer", "java.util.Vector", "java.util.Hashtable")
"""Their objects lock themselves, which matters where one is kept in a field."""


def locking_of(unit: JavacNode, others: Collection[str]) -> dict[str, Locking]:
    reader = _Reader(unit, others)
    found = {
        _title(method): in_sections(reader.method(method, ()))
        for method in reader.methods
        if "private" not in method.flags and method.owner and method.owner.visible
    }
    starts = (node for field in reader.fields.values() for node in field.all("initializer"))
    found["the fields"] = (frozenset(what for node in starts for is_a_use, what in reader.steps(node, ()) if is_a_use),)
    is_used = any(isinstance(section, tuple) for steps in found.values() for section in steps) or found["the fields"][0]
    return found if is_used else {}


def _title(method: Symbol) -> str:
    taken = (parameter.lineage[0].rpartition(".")[2] for parameter in method.members)
    return f"{method.owner.name if method.owner else ''}.{method.name}({', '.join(taken)})"


class _Reader:
    def __init__(self, unit: JavacNode, others: Collection[str]) -> None:
        self._others = others
        self._numbers: dict[Symbol, int] = {}
        members = {node.symbol: node for node in unit.walk() if node.role == "members" and node.symbol}
        self.methods = {symbol: node for symbol, node in members.items() if node.kind == "METHOD"}
        self.fields = {s: node for s, node in members.items() if s.kind == "FIELD" and s.constant is None}

    def method(self, method: Symbol, stack: tuple[Symbol, ...]) -> Iterator[Touch]:
        lock = (
            [f"{method.owner.name}.class" if method.static and method.owner else "this"]
            if "synchronized" in method.flags
            else []
        )
        yield from ((True, ("lock", name)) for name in lock)
        for body in self.methods[method].all("body") if method not in stack and len(stack) < 4 else ():
            yield from self.steps(body, (*stack, method))
        yield from ((True, ("unlock", name)) for name in lock)

    def steps(self, node: JavacNode, stack: tuple[Symbol, ...]) -> Iterator[Touch]:
        symbol = node.symbol
        if node.kind == "SYNCHRONIZED":
            lock = self._named(node["expression"].bare)
            yield from ((True, ("lock", lock)), *self.steps(node["block"], stack), (True, ("unlock", lock)))
            return
        for child in node.children:
            yield from self.steps(child, stack)
        if symbol and node.kind in ("METHOD_INVOCATION", "NEW_CLASS", "MEMBER_REFERENCE"):
            around = node.parent
            is_in_a_field = not stack or (around and around.kind == "ASSIGNMENT" and not around["variable"].is_local)
            if symbol in self.methods:
                yield from self.method(symbol, stack)
            elif CONCURRENT.match(symbol.path) or (is_in_a_field and symbol.path.startswith(GUARDED)):
                yield True, symbol.path
            elif symbol.owner and (symbol.owner.functional or symbol.owner.name == "PrintStream"):
                yield False, symbol.owner.name
        elif symbol in self.fields and node.kind in ("IDENTIFIER", "MEMBER_SELECT") and symbol:
            around = node.parent
            is_set = around and around.children[0] is node and (around.kind in STEPPINGS or "ASSIGNMENT" in around.kind)
            yield "volatile" in symbol.flags, (self._named(node), "volatile" in symbol.flags and bool(is_set))

    def _named(self, node: JavacNode) -> Hashable:
        """A private field that the other version lacks is known by when it is first used."""
        field = node.symbol
        if field and field in self.fields and "private" in field.flags and field.name not in self._others:
            return field.static, self._numbers.setdefault(field, len(self._numbers))
        return (
            f"{node['expression'].name}.class"
            if node.name == "class"
            else (bool(field and field.static), node.name or node.type)
        )
