"""Learns from javac's errors what the places of the tree did not say."""

import re

from refactorgpt.languages.java.compiler import CompilerError
from refactorgpt.languages.java.stand_ins.inferring import Round
from refactorgpt.languages.java.stand_ins.model import (
    BOXES,
    FIELD,
    NUMBERS,
    OBJECT,
    STRING,
    UNBOXED,
    UNKNOWN,
    Model,
    Slot,
    arguments_of,
    erased,
)
from refactorgpt.languages.java.tree import JavacNode

MISMATCH = re.compile(r"(?m)(?:: |; |^\s*)((?:capture#\d+ of )?[\w.$?<][^:;\n]*?) cannot be converted to ([^\n]*?)\)*$")
BOUNDS = re.compile(r"(?:equality constraints|upper bounds|lower bounds): (.*?)\)*$", re.MULTILINE)
LACKING = re.compile(r"(\S+) is not abstract and does not override abstract method (\w+)\((.*)\) in")
UNFIT = re.compile(r"(\w+)\(\S*\) in (\S+) cannot implement .* is not compatible with (\S+)")
PREFERRED = (STRING, "int", "long", "double", "java.lang.CharSequence", "java.util.Collection", "java.util.List")
"""Among overloads."""


class Mender:
    def __init__(self, done: Round) -> None:
        self._round = done
        self._model = done.model

    def mend(self, error: CompilerError, node: JavacNode) -> None:
        model, code = self._model, error.code.removeprefix("compiler.err.")
        text = re.sub(r"capture#\d+ of ", "", error.wording)
        mismatches = [(model.plain(given), model.plain(wanted)) for given, wanted in MISMATCH.findall(text)]
        mismatches = [pair for pair in mismatches if not pair[1].endswith("Quietly")]
        if named := re.search(r"([\w.$]+)(?:<.*>)? is not a functional interface", text):
            self._function(named[1], node)
        elif code.startswith(("cant.resolve", "cant.deref")) and (start := node.get("expression")):
            self._withdraw(start.bare)
        elif code == "except.already.caught" and (stub := model.foreign(text.split()[1])):
            stub.parent = "java.lang.Exception"
        elif code.startswith("incomparable.types"):
            self._compared(node)
        elif code == "ref.ambiguous" and node.parent:
            for given in node.parent.all("arguments"):
                if (slot := self._slot(given)) and slot.bound == "T" and STRING in slot.others:
                    slot.bound, slot.others = STRING, []
        elif code.startswith("operator.cant"):
            for side in node.children:
                self._operand(self._slot(side), "<nulltype>" in text)
        elif conforms := re.search(r"exist so that (\S+?)(<.*>)? conforms to (Unknown_\d+)", text):
            held = ",".join(model.slot().name for _ in arguments_of(conforms[2] or ""))
            self._unify(
                conforms[3],
                re.sub(r"(Array|Linked|Hash|Tree)+(?=List|Set|Map)", "", conforms[1]) + (f"<{held}>" if held else ""),
            )
        elif conforms := re.search(r"exist so that ([\w.]+)\S* conforms to ([\w.]+)", text):
            model.extend(model.plain(conforms[1]), model.plain(conforms[2]))
        elif mismatches:
            self._choose(mismatches, node)
        elif "inference variable" in text:
            self._bounds([model.plain(each) for found in BOUNDS.findall(text) for each in arguments_of(f"<{found}>")])

    def _operand(self, slot: Slot | None, meets_null: bool) -> None:
        if slot and slot.bound in BOXES and meets_null:
            slot.bound, slot.is_firm = BOXES[slot.bound], True
        elif slot and slot.bound and not slot.is_firm:
            slot.bound, slot.is_opaque = "int", True

    def _function(self, name: str, node: JavacNode) -> None:
        stub = self._model.foreign(name)
        near = (node.parent if node.role == "methodSelect" and node.parent else node).walk()
        given = next((each for each in near if each.kind in ("LAMBDA_EXPRESSION", "MEMBER_REFERENCE")), None)
        if stub and given and stub.may_be_an_interface and not stub.function:
            stub.kind, stub.function = "interface", self._round.members.function_for(given, "")

    def _choose(self, mismatches: list[tuple[str, str]], node: JavacNode) -> None:
        """Where several overloads do not apply, each gives a mismatch."""

        def rank(pair: tuple[str, str]) -> tuple[bool, bool, bool, int]:
            wanted, stub = erased(pair[1]), self._model.stub(pair[0])
            place = PREFERRED.index(wanted) if wanted in PREFERRED else len(PREFERRED)
            lacks_its_members = bool(stub and stub.members) and wanted in (STRING, *NUMBERS)
            is_unlike = lacks_its_members or pair[0].endswith("[]") != wanted.endswith("[]")
            return not UNKNOWN.search(pair[0]), not stub, is_unlike, place

        given, wanted = min(mismatches, key=rank)
        call = node.parent if node.role == "methodSelect" else node
        places = [node, *(call.all("arguments") if call else ())]
        culprit = next((each for each in places if self._round.type_of(each) == given), node)
        if given == "void":
            self._give_nothing(node)
        elif not self._unify(given, wanted) and not self._rebind(culprit, given, wanted):
            is_a_test = node.parent is not None and node.parent.kind in ("TYPE_CAST", "INSTANCE_OF")
            if not self._overload(culprit, given, wanted):
                self._model.extend(*((erased(wanted), given) if is_a_test else (erased(given), wanted)))

    def _unify(self, given: str, wanted: str) -> bool:
        model = self._model
        given, wanted = model.plain(given), model.plain(wanted)
        for one, other in ((given, wanted), (wanted, given)):
            slot = model.slots.get(one)
            if slot and not slot.bound and not model.stubs[one].function and one != other:
                is_a_variable = re.fullmatch(r"[A-Z]\d?", other) and other not in model.stubs
                model.bind(slot, OBJECT if is_a_variable and other not in model.unwritable else _loosened(other, model))
                return True
        if given.endswith("[]") and wanted.endswith("[]"):
            return self._unify(given[:-2], wanted[:-2])
        pairs = list(zip(arguments_of(given), arguments_of(wanted), strict=False))
        unified = [self._unify(*pair) for pair in pairs]
        for one, other in pairs:
            if other.startswith("? extends ") and model.foreign(one):
                model.extend(erased(one), model.plain(other))
        return any(unified)

    def _rebind(self, node: JavacNode, given: str, wanted: str) -> bool:
        """Where a missing member's type was settled too early."""
        model, slot = self._model, self._slot(node)
        target = node.parent.get("variable") if node.parent and node.parent.kind == "ASSIGNMENT" else None
        filled = self._slot(target) if target and (not slot or slot.is_firm) else None
        if filled and filled.bound and (given in NUMBERS or not filled.is_firm):
            model.bind(filled, given)
            return True
        if node.bare.kind == "PLUS" and wanted == STRING:
            return sum(self._rebind(side, given, wanted) for side in node.bare.children) > 0
        if not slot or not slot.bound:
            return False
        one, other = UNBOXED.get(given, given), UNBOXED.get(wanted, wanted)
        are_alike = (one in NUMBERS and other in NUMBERS) or (given.endswith("[]") and wanted.endswith("[]"))
        if not slot.is_firm or are_alike or given == OBJECT:
            slot.others = []
            model.bind(slot, _loosened(wanted, model))
            return True
        are_related = model.foreign(given) and model.foreign(wanted) and not node.all("arguments")
        if are_related or self._round.used[node.bare].shape is FIELD:
            return False
        if erased(wanted) in model.lineage(erased(given)) or erased(given) in model.lineage(erased(wanted)):
            model.bind(slot, erased(wanted))
        else:
            slot.others = list(dict.fromkeys([*(slot.others or [BOXES.get(given, given)]), BOXES.get(wanted, wanted)]))
            slot.bound = "T"
        return True

    def _overload(self, given: JavacNode, one: str, other: str) -> bool:
        """A method that seems to call itself with the wrong types calls an overload that is not here."""
        call = given.parent if given.role in ("arguments", "methodSelect") else None
        name = call.get("methodSelect") if call else None
        around = next((each for each in given.ancestors() if each.kind == "METHOD" and each.symbol), None)
        if not call or not name or not around or not around.symbol or not around.symbol.owner:
            return False
        owner = self._model.stub(around.symbol.owner.qualified)
        is_own = any(each.name == name.name for each in around.symbol.owner.members) and name.kind == "IDENTIFIER"
        can_be_related = self._model.stub(one) and self._model.foreign(other)
        if owner and is_own and (around.symbol.name == name.name or not can_be_related):
            self._round.members.declare(owner, name, call)
            return True
        return False

    def _bounds(self, types: list[str]) -> None:
        known = [
            each for each in types if not re.fullmatch(r"[A-Z]\d?|java.lang.Object", each) or each in self._model.stubs
        ]
        for other in known[1:]:
            if not self._unify(other, known[0]):
                self._model.extend(erased(other), known[0])

    def _compared(self, node: JavacNode) -> None:
        sides = [self._round.type_of(each) for each in node.children]
        if len(sides) == 2 and not self._unify(*sides):
            pairs = zip(node.children, sides, sides[::-1], strict=True)
            if not any(self._rebind(*each) for each in pairs if (slot := self._slot(each[0])) and not slot.is_firm):
                self._model.extend(erased(sides[0]), sides[1])

    def _withdraw(self, start: JavacNode) -> None:
        """A guess at a type of the JDK, which lacks the member."""
        slot = self._slot(start)
        if slot and slot.bound and not self._model.stub(slot.bound):
            if slot.is_firm and not slot.is_opaque and self._round.used[start].shape is not FIELD:
                return
            slot.bound, slot.is_firm, slot.is_opaque, slot.others = None, False, True, []

    def _give_nothing(self, node: JavacNode) -> None:
        call = next((each for each in node.ancestors() if each in self._round.used), None)
        for name in self._round.used[call].taken if call else ():
            if (stub := self._model.stubs.get(name)) and stub.function:
                stub.function.is_void = True

    def _slot(self, node: JavacNode) -> Slot | None:
        member = self._round.used.get(node.bare)
        slot = member.result if member else None
        while slot and slot.bound in self._model.slots:
            slot = self._model.slots[slot.bound or ""]
        return slot


def complete(model: Model, error: CompilerError) -> None:
    """Gives a written class the method that its interface asks for. It gives nothing until javac objects."""
    text = " ".join(error.wording.split())
    if (lacking := LACKING.match(text)) and (stub := model.foreign(lacking[1])):
        taken = [each if "." in each or each[0].islower() else OBJECT for each in arguments_of(f"<{lacking[3]}>")]
        is_new = all(method[1:] != (lacking[2], list(map(erased, taken))) for method in stub.abstract)
        if is_new:
            stub.abstract.append(("void", lacking[2], list(map(erased, taken))))
    elif (unfit := UNFIT.match(text)) and (stub := model.foreign(unfit[2])):
        result = erased(unfit[3]) if "." in unfit[3] or unfit[3][0].islower() else OBJECT
        stub.abstract = [(result if each[1] == unfit[1] else each[0], *each[1:]) for each in stub.abstract]


def _loosened(wanted: str, model: Model) -> str:
    """The type variables of a method of the JDK mean nothing outside it."""
    words = re.findall(r"(?<![\w.])[A-Z]\d?(?![\w.])", wanted)
    text = erased(wanted) if any(word not in model.stubs for word in words) and "<" in wanted else wanted
    return {"java.lang.CharSequence": STRING}.get(text, text)
