"""One round of working out what is missing: declares what the tree uses, and binds types by their places."""

from collections import defaultdict
from collections.abc import Collection

from refactorgpt.languages.java.stand_ins import wants
from refactorgpt.languages.java.stand_ins.members import Known, Members
from refactorgpt.languages.java.stand_ins.model import (
    FIELD,
    NUMBERS,
    OBJECT,
    STRING,
    UNBOXED,
    UNKNOWN,
    Member,
    Model,
    Slot,
    erased,
)
from refactorgpt.languages.java.stand_ins.naming_types import TYPE_ROLES
from refactorgpt.languages.java.tree import CLASSES, JavacNode

EQUALITIES = ("EQUAL_TO", "NOT_EQUAL_TO")


class Round:
    def __init__(self, model: Model, unit: JavacNode, failing: Collection[JavacNode], known: Known) -> None:
        self.model = model
        self.members = Members(model, self.type_of, failing, known)
        self.used: dict[JavacNode, Member] = {}
        self._nodes = [node for top in unit.all("typeDecls") for node in top.walk()]
        self._assumed: dict[JavacNode, str] = {}
        self._wants = wants.Wants(model, self.type_of)

    def run(self) -> None:
        """A chain of calls is followed a link at a time, since each link's type decides what the next one means."""
        waiting = [node for node in self._nodes if not self._is_a_constant(node)]
        uses = [node for node in waiting if self._is_open(node) and node.role not in TYPE_ROLES]
        while True:
            self._decide([node for node in uses if node.kind != "PARENTHESIZED"])
            found = {node: member for node in waiting if (member := self.members.used_by(node))}
            if not found:
                break
            self.used |= found
            waiting = [
                node for node in waiting if node not in found and not node.type and not self._is_a_constant(node)
            ]
            uses = [node for node, member in found.items() if self._assume(node, member)]
        for node in self._nodes:
            self._relate(node)
        self._reconcile()

    def type_of(self, node: JavacNode) -> str:
        node = node.bare
        text = self.model.plain(self._assumed.get(node) or node.type)
        if not text and node.kind in ("PLUS", *wants.ARITHMETIC):
            sides = [UNBOXED.get(each, each) for each in map(self.type_of, node.children)]
            return next((each for each in (STRING, *reversed(NUMBERS)) if each in sides), "")
        return "" if text == "recovery" else text

    def _assume(self, node: JavacNode, member: Member) -> bool:
        around = wants.outermost(node).parent
        if member.is_void or (around and around.kind == "EXPRESSION_STATEMENT"):
            return False
        member.result = member.result or self.model.slot()
        if node.kind != "MEMBER_REFERENCE":
            self._assumed[node] = member.result.name
        return self._is_open(node)

    def _is_open(self, node: JavacNode) -> bool:
        stub = self.model.stubs.get(text) if UNKNOWN.fullmatch(text := self.type_of(node)) else None
        return stub is not None and not stub.function

    def _decide(self, nodes: list[JavacNode]) -> None:
        uses: dict[Slot, list[JavacNode]] = defaultdict(list)
        for node in filter(self._is_open, nodes):
            uses[self.model.slots[self.type_of(node)]].append(node)
        for slot, places in uses.items():
            if not slot.bound:
                self._bind(slot, places)

    def _bind(self, slot: Slot, places: list[JavacNode]) -> None:
        model, stub = self.model, self.model.stubs[slot.name]
        found = [want for node in places if (want := self._wants.of(node)) and want.type not in (OBJECT, slot.name)]
        firm = [want for want in found if want.is_firm]
        parents = [each for node in places if (each := wants.outermost(node).parent)]
        has_members = bool(stub.members) or any(each.kind == "MEMBER_SELECT" for each in parents)
        tested = [each for each in parents if each.kind in ("TYPE_CAST", "INSTANCE_OF")]
        likely = None if slot.is_opaque or stub.members else self._wants.by_methods(places)
        if firm:
            numbers = [want for name in NUMBERS for want in firm if want.type == name]
            model.bind(slot, (numbers or firm)[0].type)
        elif tested and not has_members:
            slot.others = list(dict.fromkeys(filter(None, map(self._tested_type, tested))))
            model.bind(slot, OBJECT, is_firm=False)
        elif likely and not any(erased(want.type) == erased(likely) for want in found):
            model.bind(slot, likely, is_firm=False)
        elif usable := [want for want in found if not slot.is_opaque or model.stub(want.type)]:
            model.bind(slot, usable[0].type, is_firm=False)
        elif any(each.kind == "ENHANCED_FOR_LOOP" for each in parents):
            model.extend(slot.name, found[0].type.replace("java.util.List", "java.lang.Iterable"))

    def _is_a_constant(self, node: JavacNode) -> bool:
        """A bare label makes its switch's type an enum."""
        case = node.parent.parent if node.parent and node.parent.kind == "CONSTANT_CASE_LABEL" else node.parent
        switch = case.parent if case and case.kind == "CASE" and node.kind == "IDENTIFIER" else None
        if not switch or node not in wants.labels_of(switch):
            return False
        selector = self.type_of(switch["expression"])
        return not selector or self.model.foreign(selector) is not None

    def _relate(self, node: JavacNode) -> None:
        model = self.model
        if node.kind in ("SWITCH", "SWITCH_EXPRESSION") and (stub := model.foreign(self.type_of(node["expression"]))):
            for label in (each for each in wants.labels_of(node) if each.kind == "IDENTIFIER"):
                stub.kind = "enum"
                constant = stub.members.setdefault((label.name, FIELD), Member(label.name, FIELD, is_static=True))
                constant.result = constant.result or model.slot()
                model.bind(constant.result, stub.name)
        elif node.kind in ("TYPE_CAST", "INSTANCE_OF") and (tested := self._tested_type(node)):
            whole = self.type_of(node["expression"])
            if stub := model.foreign(whole):
                model.extend(erased(tested), stub.name)
            known = stub.subtypes if stub else model.tested if whole == OBJECT else []
            if tested not in known and erased(tested) != erased(whole):
                known.append(tested)
        elif node.kind == "MEMBER_REFERENCE" and (member := self.used.get(node)) and member.result:
            if (wanted := _next_receiver(node)) and model.foreign(wanted) and not member.result.bound:
                model.bind(member.result, wanted, is_firm=False)
        elif node.kind in EQUALITIES and all(stubs := [model.foreign(self.type_of(each)) for each in node.children]):
            for each in filter(None, stubs):
                each.is_compared = True
                self._count(each.name)
        elif node.kind == "MEMBER_SELECT" and node.name == "toString":
            if stub := model.foreign(self.type_of(node["expression"])):
                stub.is_shown = True
        elif node.kind == "ENHANCED_FOR_LOOP" and (stub := model.stub(self.type_of(node["expression"]))):
            is_iterable = "java.lang.Iterable" in model.lineage(stub.name) or "java.util.List" in model.lineage(
                stub.name
            )
            if not is_iterable and (want := self._wants.of(node["expression"])):
                model.extend(stub.name, want.type.replace("java.util.List", "java.lang.Iterable"))

    def _count(self, name: str) -> None:
        """What is only ever compared is best taken for a number, which the search can bring to a tie."""
        model, slot = self.model, self.model.slots.get(name)
        members = (member for stub in model.stubs.values() for member in stub.members.values())
        if slot and not slot.bound and not slot.is_opaque and not model.stubs[name].members:
            constants = (each.result for each in members if each.shape is FIELD and each.name.isupper())
            if not any(each and model.plain(each.name) == name for each in constants):
                model.bind(slot, "int", is_firm=False)

    def _tested_type(self, test: JavacNode) -> str:
        named = next(
            (each for part in test.all("type", "pattern") for each in part.walk() if each.role == "type"), None
        )
        return self.model.plain(named.type) if named else ""

    def _reconcile(self) -> None:
        """A method must agree with those that it overrides."""
        model = self.model
        for stub in list(model.stubs.values()):
            first: dict[object, Member] = {}
            for owner in reversed([model.stubs[name] for name in model.lineage(stub.name) if name in model.stubs]):
                for key, member in list(owner.members.items()):
                    if key[0] != "<init>" and (above := first.setdefault(key, member)) is not member:
                        above.result = above.result or member.result
                        above.is_static |= member.is_static
                        owner.members[key] = above
        for node in self._nodes:
            if node.kind in CLASSES and node.symbol:
                self._follow_overriding(node)

    def _follow_overriding(self, owner: JavacNode) -> None:
        model, symbol = self.model, owner.symbol
        assert symbol
        names = {name for each in symbol.lineage for name in model.lineage(erased(model.plain(each)))}
        stubs = [stub for name in sorted(names) if (stub := model.foreign(name))]
        for method in (each for each in symbol.members if each.kind == "METHOD" and each.type):
            for stub in stubs:
                member = stub.members.get((method.name, (None,) * len(method.members)))
                if member and not method.members and not method.static:
                    member.is_void = method.type == "void"
                    member.is_public &= "public" in method.flags or stub.kind == "interface"
                    member.result = member.result or model.slot()
                    if not member.result.is_firm:
                        model.bind(member.result, method.type)


def _next_receiver(reference: JavacNode) -> str:
    """`Money`, for the first reference of `map(Product::getPrice).map(Money::getValue)`."""
    call = reference.parent
    select = call.parent if call and call.kind == "METHOD_INVOCATION" and call["methodSelect"].name == "map" else None
    given = select.parent.all("arguments") if select and select.parent and wants.is_called(select) else ()
    starts = (each["qualifierExpression"] for each in given if each.kind == "MEMBER_REFERENCE")
    return next((each.type for each in starts if each.symbol and each.symbol.kind in CLASSES), "")
