"""What the measures need to know of one file, so that a large project's trees need not stay in memory."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from refactorgpt.domain.project import Smell
from refactorgpt.languages.java.tree import CLASSES, JavacNode, Symbol
from refactorgpt.smells import method_smells


@dataclass(frozen=True)
class Field:
    name: str
    is_public: bool
    types: frozenset[str]


@dataclass(frozen=True)
class Method:
    name: str
    parameters: tuple[str, ...]
    flags: frozenset[str]
    cyclomatic: int
    lines: int
    fields: frozenset[str]
    does_nothing: bool
    """Its body is empty, or only throws."""
    tested: frozenset[str]
    """The types that it tests for with `instanceof`."""

    @property
    def signature(self) -> tuple[str, int]:
        """Without types, which generics let an override change."""
        return self.name, len(self.parameters)


@dataclass(frozen=True)
class Type:
    name: str
    path: str
    line: int
    kind: str
    parents: tuple[str, ...]
    ancestors: tuple[str, ...]
    fields: tuple[Field, ...]
    methods: tuple[Method, ...]
    """With its constructors."""
    uses: frozenset[str]


@dataclass(frozen=True)
class Facts:
    types: tuple[Type, ...]
    smells: tuple[Smell, ...]
    """Those that one method shows by itself."""


def read(path: str, code: str, unit: JavacNode) -> Facts:
    declared = [node for node in unit.walk() if _is_named_class(node)]
    types = tuple(_type(path, code, node) for node in declared)
    methods = (member for node in declared for member in node.all("members") if member.kind == "METHOD")
    return Facts(types, tuple(smell for method in methods for smell in method_smells.of(method, code)))


def public_api(unit: JavacNode) -> set[str]:
    """All that code in another package can be compiled against."""
    return set(map(_declaration, filter(_is_exposed, _declared(unit))))


def surface(unit: JavacNode) -> dict[str, str]:
    """The declaration and the name of all that another file of its package can be compiled against."""
    return {_declaration(symbol): symbol.name for symbol in _declared(unit) if symbol.visible}


def _declared(unit: JavacNode) -> Iterator[Symbol]:
    classes = (node.symbol for node in unit.walk() if _is_named_class(node) and node.symbol)
    return (symbol for owner in classes for symbol in (owner, *owner.members))


def _is_exposed(symbol: Symbol) -> bool:
    """A public member of a package's own class counts too, since a public class may inherit it."""
    return symbol.visible and bool({"public", "protected"} & set(symbol.flags))


def _declaration(symbol: Symbol) -> str:
    if symbol.kind in CLASSES:
        return " ".join([*symbol.flags, symbol.type, ":", *sorted(symbol.lineage[1:])])
    taken = f"({', '.join(parameter.type for parameter in symbol.members)})" if symbol.erasure else ""
    thrown = [f"throws {exception.qualified}" for exception in symbol.thrown]
    value = [] if symbol.constant is None else [f"= {symbol.constant!r}"]
    return " ".join([*symbol.flags, symbol.type, symbol.path + taken, *thrown, *value])


def _is_named_class(node: JavacNode) -> bool:
    return (
        node.kind in CLASSES and bool(node.symbol) and all(a.kind in CLASSES or not a.parent for a in node.ancestors())
    )


def _type(path: str, code: str, node: JavacNode) -> Type:
    symbol = node.symbol
    assert symbol
    members = [member for member in node.all("members") if member.symbol]
    fields = [member.symbol for member in members if member.symbol and member.symbol.kind == "FIELD"]
    return Type(
        symbol.qualified,
        path,
        code.count("\n", 0, max(node.start, 0)) + 1,
        node.kind,
        tuple(parent.type.partition("<")[0] for parent in node.all("extendsClause", "implementsClause")),
        tuple(symbol.lineage[1:]),
        tuple(Field(f.name, "public" in f.flags, frozenset(re.findall(r"[\w.$]+", f.type))) for f in fields),
        tuple(_method(member, symbol, code) for member in members if member.kind == "METHOD"),
        frozenset(_used(node)) - {symbol.qualified},
    )


def _method(node: JavacNode, owner: Symbol, code: str) -> Method:
    symbol, body, inner = node.symbol, node.get("body"), list(node.walk())
    assert symbol
    return Method(
        symbol.name,
        tuple(parameter.lineage[0] for parameter in symbol.members),
        frozenset(symbol.flags),
        method_smells.cyclomatic(node, code),
        method_smells.length(node, code),
        frozenset(n.symbol.name for n in inner if n.symbol and n.symbol.kind == "FIELD" and n.symbol.owner is owner),
        body is not None and [statement.kind for statement in body.children] in ([], ["THROW"]),
        frozenset(_tested(test) for test in inner if test.kind == "INSTANCE_OF"),
    )


def _tested(test: JavacNode) -> str:
    return next((n.symbol.qualified for n in test.children[-1].walk() if n.symbol and n.symbol.qualified), "")


def _used(node: JavacNode) -> Iterator[str]:
    for child in node.children:
        if not _is_named_class(child):
            symbol = child.symbol
            owner = symbol if symbol and symbol.kind in CLASSES else symbol and symbol.owner
            yield from [owner.qualified] if owner else ()
            yield from _used(child)
