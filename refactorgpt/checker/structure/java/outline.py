"""The classes and members of a Java file, and which of them the other version lacks."""

from collections.abc import Callable, Hashable, Mapping

from refactorgpt.domain.caching import cached
from refactorgpt.languages.java.tree import CLASSES, PRIMITIVES, JavacNode, Symbol

THREADS = ("java.lang.Thread", "java.util.concurrent.", "java.util.Timer", "javax.swing.")
BOXES = {f"java.lang.{name.capitalize()}": name for name in PRIMITIVES - {"int", "char"}}
BOXES |= {"java.lang.Integer": "int", "java.lang.Character": "char"}
STRING = "java.lang.String"
CONTAINERS = {"java.util.Collection", "java.util.Map"}


class Outline:
    def __init__(self, code: str, unit: JavacNode, other: JavacNode, sites: Mapping[JavacNode, int]) -> None:
        self.code = code
        self.sites = sites
        self.classes = _classes(unit)
        self.members = {
            node.symbol: node for each in self.classes.values() for node in each.all("members") if node.symbol
        }
        self._theirs = {
            node.symbol.key for each in _classes(other).values() for node in (each, *each.all("members")) if node.symbol
        }
        self._nodes = [*unit.walk(), *other.walk()]
        self._used = {node.symbol for node in self._nodes if node.symbol}
        self._numbers: dict[Symbol, str] = {}
        self._starts: dict[Symbol, Hashable] = {}
        self.on_private: Callable[[str], None] = lambda name: None
        """Is told each private name as it is written into a graph."""
        self.named: set[Symbol] = set()
        """The members that are used otherwise than by a call which was put in line."""

    def uses(self, *paths: str) -> bool:
        """Whether either version does."""
        return any(symbol.path.startswith(paths) for symbol in self._used)

    @cached
    def has_threads(self) -> bool:
        is_marked = any({"volatile", "synchronized"} & set(symbol.flags) for symbol in self._used if symbol.own)
        return is_marked or self.uses(*THREADS) or any(node.kind == "SYNCHRONIZED" for node in self._nodes)

    @cached
    def compares_identities(self) -> bool:
        """Of strings or boxes, so that it matters which object holds a value."""
        tests = (node.children for node in self._nodes if node.kind in ("EQUAL_TO", "NOT_EQUAL_TO"))
        return self.uses("java.util.IdentityHashMap") or any(
            any(self._may_be_a_value(side.type) for side in sides)
            and not any(
                side.type in PRIMITIVES or side.bare.kind == "NULL_LITERAL" or side.name == "this" for side in sides
            )
            for sides in tests
        )

    def _may_be_a_value(self, type_name: str) -> bool:
        name = type_name.partition("<")[0]
        is_own = any(owner.qualified == name for owner in self.classes)
        return (
            not is_own
            and not name.endswith("]")
            and (name.startswith(("java.lang.", "java.io.Ser")) or "." not in name)
        )

    @cached
    def has_plain_containers(self) -> bool:
        """To look into one changes nothing, and runs no code of the program's that might."""
        is_extended = any(
            s.own and s.kind in CLASSES and {*CONTAINERS, "java.util.Random"} & set(s.lineage) for s in self._used
        )
        return not is_extended and not self.has_threads and not self.uses("java.util.LinkedHashMap", "java.util.Tree")

    @cached
    def sets_defaults(self) -> bool:
        """The streams, or the locale."""
        return self.uses("java.lang.System.set", "java.util.Locale.setDefault")

    def is_shared(self, member: Symbol) -> bool:
        return member.key in self._theirs

    def is_a_mere_helper(self, method: Symbol) -> bool:
        """The other version lacks it, and nothing can run it but by its name."""
        node = self.members.get(method)
        if not node or method.kind != "METHOD" or self.is_shared(method) or node.value or not node.get("body"):
            return False
        namesakes = (
            other for other in self._used if other.own and other.name == method.name and other.key != method.key
        )
        owner = method.owner.qualified if method.owner else ""
        is_extended = any(owner in other.lineage[1:] for other in self._used if other.own and other.kind in CLASSES)
        return method.static or "private" in method.flags or not (is_extended or any(namesakes))

    def spelling(self, member: Symbol) -> tuple[Hashable, ...]:
        """Takes note that it is used. A private member that the other version lacks is known by a number."""
        self.named.add(member)
        name = member.key
        if member in self.members and "private" in member.flags and member.kind != "CONSTRUCTOR":
            name = name if self.is_shared(member) else self._numbers.setdefault(member, f"#{len(self._numbers)}")
            self.on_private(name)
        return name, member.static, "volatile" in member.flags, self._start(member)

    def _start(self, member: Symbol) -> Hashable:
        """A field that starts with another value is another field."""
        if member not in self._starts:
            self._starts[member] = None
            value = self.members[member].get("initializer") if member in self.members else None
            parts = (part for part in (value.walk() if value else ()) if not _is_only_a_type(part))
            self._starts[member] = hash(
                (member.type if member.type in (*PRIMITIVES, *BOXES) else "", *map(self._word, parts))
            )
        return self._starts[member]

    def _word(self, part: JavacNode) -> Hashable:
        symbol = part.symbol
        if part.kind.endswith("_LITERAL") or (symbol and symbol.constant is not None):
            return repr(symbol.constant if symbol else part.value), part.type
        return part.kind, len(part.all("arguments", "initializers", "dimensions")), symbol and self.spelling(symbol)

    def loads_quietly(self, owner: Symbol | None) -> bool:
        """Whether it cannot matter when this class is initialised."""
        node = self.classes.get(owner) if owner else None
        if not owner or not node:
            return bool(owner and owner.qualified.startswith("java."))
        parts = [
            member
            for member in node.all("members")
            if member.kind == "BLOCK"
            or (member.symbol and member.kind == "VARIABLE" and member.symbol.static)
            or (member.symbol and member.symbol.kind == "CONSTRUCTOR" and owner.kind == "ENUM")
        ]
        mentioned = (each.symbol for part in parts for each in part.walk() if each.symbol and each is not part)
        has_own_parents = any(part.symbol and part.symbol.own for part in node.all("implementsClause"))
        return (
            not node.get("extendsClause")
            and not has_own_parents
            and all(_is_quiet(symbol, owner) for symbol in mentioned)
        )

    @property
    def shape(self) -> Hashable:
        """Of the classes that both versions have: what they extend, and the methods that a call may be sent to."""
        return frozenset(
            (
                (owner.key, owner.kind, owner.static, *owner.lineage),
                tuple(each.name for each in owner.members if each.kind == "FIELD" and owner.kind == "RECORD"),
                frozenset(
                    member.key
                    for member in owner.members
                    if member in self.members and member.kind == "METHOD" and not member.static
                    if "private" not in member.flags and not self.is_a_mere_helper(member)
                ),
            )
            for owner in self.classes
            if self.is_shared(owner)
        )


def _classes(around: JavacNode) -> dict[Symbol, JavacNode]:
    """Those that stand in the file or in a class, and not in a method."""
    found: dict[Symbol, JavacNode] = {}
    for node in around.children:
        if node.kind in CLASSES and node.symbol:
            found |= {node.symbol: node} | _classes(node)
    return found


def _is_only_a_type(part: JavacNode) -> bool:
    """The type after `new`, which its constructor tells."""
    return any(each.role == "identifier" for each in (part, *part.ancestors()))


def _is_quiet(symbol: Symbol, owner: Symbol) -> bool:
    if symbol.kind in ("METHOD", "CONSTRUCTOR"):
        is_plain = symbol.path.startswith(("java.util.", "java.lang.String.")) and "Random" not in symbol.path
        return is_plain or (symbol.kind == "CONSTRUCTOR" and symbol.owner is owner and owner.kind == "ENUM")
    return symbol.kind != "FIELD" or symbol.owner is owner or symbol.constant is not None
