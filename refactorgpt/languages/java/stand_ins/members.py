"""Declares the members that a paste uses and lacks."""

import re
from collections.abc import Callable, Collection, Mapping

from refactorgpt.languages.java.stand_ins.model import ANY, FIELD, NEW, OBJECT, Function, Member, Model, Shape, Stub
from refactorgpt.languages.java.stand_ins.naming_types import TYPE_ROLES
from refactorgpt.languages.java.stand_ins.patching import is_missing
from refactorgpt.languages.java.stand_ins.wants import is_called
from refactorgpt.languages.java.tree import CLASSES, JavacNode, Symbol

OF_EVERY_OBJECT = {"toString", "equals", "hashCode", "getClass", "notify", "notifyAll", "wait"}
OF_EVERY_ENUM = {"name", "ordinal", "values", "valueOf", "compareTo"}
OF_EVERY_ERROR = {"getMessage", "getLocalizedMessage", "getCause", "printStackTrace", "getStackTrace", "initCause"}
TAKES_ACTIONS = re.compile(r"(?i)each|listener|^on|^run|^post|later|subscribe|ifPresent|accept|^add|^set|schedule")
FACTORY = re.compile(r"(from|of|valueOf|parse|create)([A-Z]\w*)?")
ACCESSOR = re.compile(r"(get|is|set)([A-Z]\w*)")
Known = Mapping[tuple[str, int], str]
"""What a method of this name and arity gives, where its class is here and only leads outside."""


class Members:
    """Serves one compilation."""

    def __init__(
        self, model: Model, type_of: Callable[[JavacNode], str], failing: Collection[JavacNode], known: Known
    ) -> None:
        """`failing` has the names that javac could not resolve."""
        self._model = model
        self._type_of = type_of
        self._failing = failing
        self._known = known

    def used_by(self, node: JavacNode) -> Member | None:
        """Declares it if it is new. None for a node that uses none, or whose receiver's type is not known yet."""
        if node.kind == "NEW_CLASS":
            return self._constructor(node, self._made_by(node))
        name = node["methodSelect"] if node.kind == "METHOD_INVOCATION" else node
        is_a_use = name.kind in ("IDENTIFIER", "MEMBER_SELECT", "MEMBER_REFERENCE") and node.role not in TYPE_ROLES
        if not is_a_use or is_called(node) or name.name == "class" or self._names_a_type(node):
            return None
        if name.name in ("this", "super"):
            return self._delegation(node, name.name) if name is not node else None
        shape = _shape(node)
        symbol = name.symbol
        if symbol and symbol.type and symbol.kind != "PACKAGE" and name not in self._failing:
            owner = self._model.stubs.get(self._model.plain(symbol.owner.qualified)) if symbol.owner else None
            if not owner or symbol.own:
                return None
            found = owner.members.get((name.name, shape)) or _by_arity(owner, name.name, shape)
            is_enough = not found or found.shape == shape or node.kind == "MEMBER_REFERENCE"
            return self._in_context(found, name, node) if is_enough else self.declare(owner, name, node)
        owner = self._owner(name, node)
        return self.declare(owner, name, node) if owner else None

    def declare(self, owner: Stub, name: JavacNode, use: JavacNode) -> Member | None:
        model, shape = self._model, _shape(use)
        if name.name == NEW:
            return owner.members.setdefault((NEW, ANY), Member(NEW, ANY))
        above = (model.stubs[each] for each in model.lineage(owner.name) if each in model.stubs)
        member = next(filter(None, (each.members.get((name.name, shape)) for each in above)), None)
        if not member:
            member = owner.members[name.name, shape] = Member(name.name, shape, taken=self._taken(name.name, use))
            member.body = _accessor(member, name) if owner.is_own else ""
            if known := self._known.get((name.name, len(shape or ()))):
                member.result = model.slot()
                model.bind(member.result, known, is_firm=False)
        return self._in_context(member, name, use)

    def function_for(self, given: JavacNode, taker: str) -> Function:
        function = Function([self._model.slot() for _ in range(_arity(given) or 0)], _gives_nothing(given, taker))
        declared = [each.get("type") for each in given.all("parameters")]
        types = [each.type if each and each.start >= 0 else "" for each in declared]
        if given.kind == "MEMBER_REFERENCE":
            target, start = _own_method(given), given["qualifierExpression"]
            is_unbound = self._names_a_type(start) and given.name != NEW and self._is_of_instances(given)
            types = [each.type for each in target.members] if target else ([self._type_of(start)] if is_unbound else [])
        for slot, text in zip(function.taken, types, strict=False):
            self._model.bind(slot, text)
        return function

    def _in_context(self, member: Member | None, name: JavacNode, use: JavacNode) -> Member | None:
        if not member or member.body:
            return None
        start = name.get("expression") or name.get("qualifierExpression")
        if use.kind == "MEMBER_REFERENCE":
            member.is_static |= start is not None and self._names_a_type(start) and not self._is_of_instances(use)
        else:
            member.is_static |= self._names_a_type(start) if start else _is_static_here(use) or name.name.isupper()
        member.is_a_label |= use.parent is not None and "CASE" in use.parent.kind and use.role != "body"
        return member

    def _owner(self, name: JavacNode, use: JavacNode) -> Stub | None:
        model, start = self._model, name.get("expression") or name.get("qualifierExpression")
        is_a_method = use is not name or use.kind == "MEMBER_REFERENCE"
        if not start:
            is_sure = name in self._failing or (is_missing(name) and not (is_a_method and _may_be_inherited(name)))
            return _home_of(name, model) if is_sure else None
        owner = model.stub(self._type_of(start))
        if not owner or name in self._failing:
            return owner
        if owner.is_own:
            return owner if is_missing(name) and not (is_a_method and _may_be_inherited(name)) else None
        has_a_real_part = any(each.startswith("java") and "Exception" not in each for each in model.lineage(owner.name))
        inherited = (
            OF_EVERY_OBJECT | OF_EVERY_ERROR if "Exception" in "".join(model.lineage(owner.name)) else OF_EVERY_OBJECT
        )
        is_there = is_a_method and (name.name in inherited or (owner.kind == "enum" and name.name in OF_EVERY_ENUM))
        return None if is_there or has_a_real_part else owner

    def _made_by(self, creation: JavacNode) -> Stub | None:
        if not (identifier := creation.get("identifier")):
            return None
        named = identifier.get("type") or identifier
        return self._model.stub(named.symbol.qualified if named.symbol else "") or self._model.foreign(named.name)

    def _constructor(self, use: JavacNode, owner: Stub | None) -> Member | None:
        if owner and owner.kind == "class" and (not owner.is_own or use in self._failing):
            owner.members.setdefault((NEW, _shape(use)), Member(NEW, _shape(use), taken=self._taken("", use)))
        return None

    def _delegation(self, use: JavacNode, word: str) -> Member | None:
        model = self._model
        around = next(each for each in use.ancestors() if each.kind in CLASSES)
        own = model.stubs.get(model.plain(around.symbol.qualified)) if around.symbol else None
        if not own or word == "this":
            return self._constructor(use, own)
        if use.all("arguments") and not around.get("extendsClause") and not own.parent:
            model.extend(own.name, "java.io.Serializable")
        above = around.get("extendsClause")
        return self._constructor(use, model.foreign(above.type if above else own.parent))

    def _taken(self, taker: str, use: JavacNode) -> list[str]:
        taken = []
        for given in use.all("arguments"):
            taken.append(OBJECT)
            if _arity(given) is not None:
                stub = self._model.stubs[self._model.slot().name]
                stub.kind, stub.function, taken[-1] = "interface", self.function_for(given.bare, taker), stub.name
        return taken

    def _names_a_type(self, node: JavacNode) -> bool:
        symbol = node.symbol
        return bool(symbol and symbol.kind in CLASSES and symbol.type) and node.kind in ("IDENTIFIER", "MEMBER_SELECT")

    def _is_of_instances(self, reference: JavacNode) -> bool:
        """Whether `Type::name` is likely to name a method of that type's objects."""
        unit, start = [*reference.ancestors()][-1], reference["qualifierExpression"]
        is_declared = any(each.role in TYPE_ROLES and each.symbol is start.symbol for each in unit.walk())
        if FACTORY.fullmatch(reference.name):
            return False
        return is_declared or bool(ACCESSOR.fullmatch(reference.name) and not start.name.endswith(("s", "Util")))


def _shape(use: JavacNode) -> Shape:
    if use.kind in ("METHOD_INVOCATION", "NEW_CLASS"):
        return tuple(map(_arity, use.all("arguments")))
    return ANY if use.kind == "MEMBER_REFERENCE" else FIELD


def _by_arity(owner: Stub, name: str, shape: Shape) -> Member | None:
    named = [each for each in owner.members.values() if each.name == name and each.shape is not FIELD]
    return next((each for each in named if shape == ANY or len(each.shape or ()) == len(shape or ())), None)


def _arity(given: JavacNode) -> int | None:
    given = given.bare
    if given.kind == "MEMBER_REFERENCE":
        target = _own_method(given)
        if target:
            return len(target.members)
        return 0 if given.name == NEW else 1
    return len(given.all("parameters")) if given.kind == "LAMBDA_EXPRESSION" else None


def _own_method(name: JavacNode) -> Symbol | None:
    owners = (each.symbol for each in name.ancestors() if each.kind in CLASSES and each.symbol)
    return next((m for owner in owners for m in owner.members if m.kind == "METHOD" and m.name == name.name), None)


def _may_be_inherited(name: JavacNode) -> bool:
    """javac says nothing of a method whose arguments are wrong, so it may well be there."""
    owners = [each.symbol for each in name.ancestors() if each.kind in CLASSES and each.symbol]
    has_a_real_part = any(each.startswith("java") and each != OBJECT for owner in owners for each in owner.lineage)
    unit = [*name.ancestors()][-1]
    is_written = any(each.kind == "METHOD" and each.symbol and each.symbol.name == name.name for each in unit.walk())
    sources = (part.children[0]["expression"].symbol for part in unit.all("imports"))
    is_imported = any(each and each.kind != "PACKAGE" for each in sources)
    return has_a_real_part or is_written or is_imported or name.name in OF_EVERY_OBJECT


def _home_of(name: JavacNode, model: Model) -> Stub | None:
    """The nearest class that extends a missing one, or else the outermost."""
    owners = (each.symbol.qualified for each in name.ancestors() if each.kind in CLASSES and each.symbol)
    stubs = [model.stubs[key] for each in owners if (key := model.plain(each)) in model.stubs]
    return next((stub for stub in stubs if any(map(model.foreign, model.own[stub.name]))), stubs[-1] if stubs else None)


def _is_static_here(use: JavacNode) -> bool:
    for each in use.ancestors():
        is_delegating = each.kind == "METHOD_INVOCATION" and each["methodSelect"].name in ("this", "super")
        is_a_member = each.role == "members" and each.kind != "BLOCK"
        if is_delegating or (is_a_member and each.symbol and each.symbol.static):
            return True
    return False


def _gives_nothing(given: JavacNode, taker: str) -> bool:
    body = given.get("body")
    if not body:
        target = _own_method(given)
        return target.type == "void" if target else bool(TAKES_ACTIONS.search(taker))
    if body.kind == "BLOCK":
        returns = (each for each in body.walk() if each.kind == "RETURN" and each.children)
        owners = (next(o for o in each.ancestors() if o.kind in ("METHOD", "LAMBDA_EXPRESSION")) for each in returns)
        return given not in owners
    is_a_statement = body.kind == "METHOD_INVOCATION" or body.kind.endswith(("ASSIGNMENT", "CREMENT"))
    return body.type == "void" or (is_a_statement and bool(TAKES_ACTIONS.search(taker)))


def _accessor(member: Member, name: JavacNode) -> str:
    """As Lombok writes it, if the class has the field."""
    match, unit = ACCESSOR.fullmatch(member.name), [*name.ancestors()][-1]
    if not match or member.shape not in ((None,) if match[1] == "set" else (), ANY):
        return ""
    start = name.get("expression") or name.get("qualifierExpression")
    around = [each.symbol for each in (unit.walk() if start else name.ancestors()) if each.kind in CLASSES]
    owners = (each for each in around if each and (not start or start.type.startswith(each.qualified or "?")))
    fields = (each for owner in owners for each in owner.members if each.kind == "FIELD" and each.type)
    field = next((each for each in fields if each.name.lower() in (match[2].lower(), member.name.lower())), None)
    if not field:
        return ""
    if match[1] == "set":
        return f"public void {member.name}({field.type} value) {{ this.{field.name} = value; }}"
    return f"public {field.type} {member.name}() {{ return this.{field.name}; }}"
