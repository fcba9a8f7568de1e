"""What a caller in the same package can call in a Java snippet, and what a new version must still offer."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

from refactorgpt.checker.inputs import EntryPoint, Kind, Parameter, Tag, Way, optional
from refactorgpt.checker.java import chance
from refactorgpt.checker.java.kinds import Kinds, Member, split
from refactorgpt.checker.java.nulls import nullable_names
from refactorgpt.checker.program import DATA_FILE
from refactorgpt.domain.verdict import Counterexample
from refactorgpt.languages.java import hazards, symbols
from refactorgpt.languages.java.toolchain import is_main
from refactorgpt.languages.java.tree import CLASSES, COMPARISONS, PRIMITIVES, JavacNode, Symbol

ACCESS = ("private", "", "protected", "public")
WIDENING = ("byte", "short", "int", "long", "float", "double")

BOUNDS = ("java.lang.Appendable", "java.lang.CharSequence")
"""Of a type variable, which no number would do for."""


class Surface:
    def __init__(self, unit: JavacNode, neighbours: Sequence[JavacNode], stood_in: Collection[str] | None) -> None:
        """The classes of `neighbours` serve to make arguments, and are not called for their own sake."""
        self._unit = unit
        self._neighbours = neighbours
        self._own = {node.symbol.qualified for node in unit.walk() if node.symbol and node.kind in CLASSES}
        everything = (node for each in (*neighbours, unit) for node in each.walk())
        self._nodes = {node.symbol: node for node in everything if node.symbol and node.kind in (*CLASSES, "METHOD")}
        self.classes = {s.qualified: s for s in self._nodes if s.kind in CLASSES and s.visible}
        self.kinds = Kinds(self.classes, lambda symbol: self._likely[symbol.name.lower()], stood_in)

    def members(self, owner: Symbol) -> list[Symbol]:
        """With those that it inherits from the snippet's own classes."""
        found: dict[tuple[str, ...], Symbol] = {}
        for known in (self._every[name] for name in owner.lineage if name in self._every):
            for member in known.members:
                is_own_constructor = member.kind == "CONSTRUCTOR" and known is owner
                if "private" not in member.flags and (
                    is_own_constructor or member.kind in ("METHOD", "FIELD", "ENUM_CONSTANT")
                ):
                    found.setdefault((member.kind, *symbols.signature(member)), member)
        return list(found.values())

    @cached_property
    def routines(self) -> list[EntryPoint]:
        found = [routine for owner in self.classes.values() for routine in self._routines(owner)]
        # The clock and random numbers are held equal in the file itself, and not in its neighbours.
        varying = chance.varying_members(self._neighbours)
        for routine in (each for each in found if each.origin.symbol.key not in varying):
            made = routine.returns
            is_maker = routine.way is Way.NEW or (
                routine.way is Way.GET and routine.origin.symbol.kind == "ENUM_CONSTANT"
            )
            is_factory = made and not routine.receiver and not any(p.kind is made for p in routine.parameters)
            if made and (is_maker or (is_factory and self.classes[made.name].kind != "ENUM")):
                for name in self.classes[made.name].lineage:
                    self.kinds.objects.get(name, Kind(Tag.NONE)).makers.append(routine)
        for name, kind in self.kinds.objects.items():
            wanted = [member for member in self.members(self.classes[name]) if "abstract" in member.flags]
            if not kind.makers and self.classes[name].kind == "INTERFACE" and len(wanted) == 1:
                kind.tag, kind.parts = Tag.UNION, [self.kinds.stub(name, wanted[0].type, len(wanted[0].members))]
            elif not kind.makers and self.kinds.stood_in is not None:
                kind.makers = self.kinds.stand_in(name, 3).makers
        own = {self.classes[name].binary for name in self._own & set(self.classes)}
        return [routine for routine in found if routine.origin.owner in own]

    @cached_property
    def shown(self) -> dict[str, list[str]]:
        """For each class, what a caller can read without changing anything."""
        return {
            owner.binary: [
                member.name + ("()" if member.kind == "METHOD" else "")
                for member in self.members(owner)
                if not member.static and (member.kind == "FIELD" or self._is_accessor(member))
            ]
            for owner in self.classes.values()
        }

    def losses(self, candidate: "Surface") -> dict[str, Counterexample]:
        lost = {}
        for name, owner in self.classes.items():
            if name not in self._own:
                continue
            successor = candidate.classes.get(name)
            if not successor or _access(successor) < _access(owner):
                lost[written(owner)] = Counterexample(written(owner), "can be named", "is gone, or less visible")
                continue
            offered = candidate.members(successor)
            for member in self.members(owner):
                # A class of static members may gain a private constructor, since no caller has a use for its objects.
                is_unused = (
                    member.kind == "CONSTRUCTOR" and not self._is_written(member) and not self._has_objects(owner)
                )
                is_inherited = member.name in ("toString", "equals", "hashCode")
                if not is_unused and not is_inherited and (fault := _fault(member, offered)):
                    label = written(owner) + (f".{member.name}" if member.kind != "CONSTRUCTOR" else "")
                    types = (
                        f"({', '.join(p.type for p in member.members)})"
                        if member.kind in ("METHOD", "CONSTRUCTOR")
                        else ""
                    )
                    lost[label] = Counterexample(
                        ("new " if member.kind == "CONSTRUCTOR" else "") + label + types, "compiles", fault
                    )
        return lost

    def _routines(self, owner: Symbol) -> Iterator[EntryPoint]:
        members = self.members(owner)
        is_inner = owner.owner and not owner.static and owner.kind == "CLASS"
        is_holder = not any(m.kind == "METHOD" and not m.static and m.name != "toString" for m in members)
        for member in members:
            receiver = None if member.static else self.kinds.objects[owner.qualified]
            if member.kind == "CONSTRUCTOR":
                is_useful = self._is_written(member) or self._has_objects(owner)
                if "abstract" not in owner.flags and not is_inner and is_useful:
                    yield self._routine(Way.NEW, owner, member, None)
            elif member.kind != "METHOD":
                if member.static:
                    yield self._routine(Way.GET, owner, member, receiver)
                is_a_link = owner.qualified in re.findall(r"[\w.$]+", member.type)
                if (is_holder or is_a_link) and receiver and "final" not in member.flags:
                    yield replace(self._routine(Way.SET, owner, member, receiver), only_links=not is_holder)
            elif not self._is_the_entry(member) and (self._is_written(member) or not member.static):
                yield self._routine(Way.CALL, owner, member, receiver)

    def _routine(self, way: Way, owner: Symbol, member: Symbol, receiver: Kind | None) -> EntryPoint:
        taken = [member] if way is Way.SET else member.members
        result = {Way.NEW: owner.qualified, Way.SET: "void"}.get(way, member.type)
        origin = Member(owner.binary, tuple(map(self.kinds.erased, taken)), result, member)
        parameters = [Parameter(symbol.name, self._kind(symbol)) for symbol in taken]
        returns = self.kinds.objects.get(split(result)[0]) if not result.endswith("]") else None
        return EntryPoint(
            way, "" if way is Way.NEW else member.name, written(owner), parameters, receiver, returns, origin=origin
        )

    def _kind(self, variable: Symbol) -> Kind:
        likely = self.kinds.likely(variable)
        if any(word in variable.name.lower() for word in ("file", "path")):
            likely = [*likely, DATA_FILE]
        bound = variable.lineage[0]
        is_bounded = "." not in variable.type and bound in (*self.classes, *(self.kinds.stood_in or ()), *BOUNDS)
        kind = self.kinds.named(
            variable.name, bound if is_bounded and "<" not in variable.type else variable.type, likely
        )
        if variable.name in self._nullable and variable.type not in PRIMITIVES:
            return optional(kind)
        whole, name = kind, variable.name
        while whole.tag in (Tag.SEQUENCE, Tag.MAPPING):
            parts, name = whole.parts if whole.tag is Tag.SEQUENCE else whole.parts[0].parts, f"{name}[]"
            is_plain, whole = whole.name[:-2] in PRIMITIVES, parts[-1]
            parts[-1] = optional(whole) if name in self._nullable and not is_plain else whole
        return (
            optional(kind) if variable.owner is None and kind.name in self._linked and kind.tag is Tag.OBJECT else kind
        )

    @cached_property
    def _every(self) -> dict[str, Symbol]:
        return {symbol.qualified: symbol for symbol in self._nodes if symbol.kind in CLASSES}

    @cached_property
    def _linked(self) -> set[str]:
        """Classes with a field of their own type, whose chains must end in null."""
        return {
            name
            for name, s in self.classes.items()
            if s.kind != "ENUM"
            and any(m.kind == "FIELD" and not m.static and split(m.type)[0] == name for m in s.members)
        }

    @cached_property
    def _nullable(self) -> set[str]:
        return nullable_names(self._unit)

    @cached_property
    def _likely(self) -> dict[str, list[Any]]:
        found: dict[str, list[Any]] = defaultdict(list)
        for node in self._unit.walk():
            is_test = (
                node.kind == "METHOD_INVOCATION" and node.symbol and not node.symbol.own and node.type == "boolean"
            )
            if node.kind in COMPARISONS or is_test:
                subjects, values = list(node.walk()), list(node.walk())
            elif node.kind in ("SWITCH", "SWITCH_EXPRESSION"):
                labels = (
                    c for case in node.all("cases") for c in case.children if c.role not in ("statements", "body")
                )
                subjects, values = list(node["expression"].walk()), [part for label in labels for part in label.walk()]
            else:
                if node.symbol and node.symbol.own and node.kind in ("METHOD_INVOCATION", "NEW_CLASS"):
                    for given, taken in zip(node.all("arguments"), node.symbol.members, strict=False):
                        found[taken.name.lower()] += constants_in([given])
                continue
            for subject in subjects:
                if subject.symbol and subject.symbol.own and subject.symbol.constant is None:
                    found[subject.symbol.name.lower().removeprefix("get")] += constants_in(values)
        return found

    def _is_the_entry(self, member: Symbol) -> bool:
        return member in self._nodes and is_main(self._nodes[member]) and member.static and bool(member.members)

    def _is_written(self, member: Symbol) -> bool:
        return member in self._nodes

    def _has_objects(self, owner: Symbol) -> bool:
        return any(not member.static and member.kind != "CONSTRUCTOR" for member in self.members(owner))

    def _is_accessor(self, method: Symbol) -> bool:
        if method.kind != "METHOD" or method.members or method.name == "hashCode" or "abstract" in method.flags:
            return False
        if method not in self._nodes:
            return method.name != "toString"
        body = self._nodes[method].get("body")
        statements = body.children if body else []
        return len(statements) == 1 and all(
            n.kind in ("RETURN", "IDENTIFIER", "MEMBER_SELECT") for n in statements[0].walk()
        )


def constants_in(nodes: list[JavacNode]) -> list[Any]:
    found = (
        node.value if node.kind.endswith("_LITERAL") else node.symbol.constant if node.symbol else None
        for node in nodes
    )
    return [value for value in found if value is not None and not isinstance(value, bool)]


def written(owner: Symbol) -> str:
    return f"{written(owner.owner)}.{owner.name}" if owner.owner else owner.name


def _access(symbol: Symbol) -> int:
    return next((level for level, word in enumerate(ACCESS) if word in symbol.flags), 1)


def _fault(member: Symbol, offered: list[Symbol]) -> str | None:
    same = [
        other for other in offered if (other.kind, other.name) == (member.kind, member.name) and _takes(other, member)
    ]
    if not same:
        return "is gone, or takes other arguments" if member.members else "is gone"
    other = next((other for other in same if symbols.signature(other) == symbols.signature(member)), same[0])
    allowed = {exception.qualified for exception in member.thrown}
    added = [
        e.name for e in other.thrown if hazards.is_checked(e) and not allowed & set(e.lineage) and member.name != "main"
    ]
    if _access(other) < _access(member):
        return "is less visible"
    if member.static and not other.static:
        return "is no longer static"
    if member.type != other.type and member.type in WIDENING and other.type in WIDENING:
        return f"has the type {other.type}, not {member.type}"
    return f"now throws the checked {added[0]}" if added else None


def _takes(new: Symbol, old: Symbol) -> bool:
    def accepts(taken: Symbol, given: Symbol) -> bool:
        if taken.type in WIDENING and given.type in WIDENING:
            return WIDENING.index(given.type) <= WIDENING.index(taken.type)
        return taken.lineage[0].replace("...", "[]") in (name.replace("...", "[]") for name in given.lineage)

    return len(new.members) == len(old.members) and all(map(accepts, new.members, old.members))
