"""Finds the types that a paste names and lacks, and what their places say of them."""

import re

from refactorgpt.languages.java.stand_ins.model import FAILURE, NEW, Member, Model, Stub
from refactorgpt.languages.java.stand_ins.patching import Patcher, is_missing
from refactorgpt.languages.java.tree import CLASSES, JavacNode

TYPE_ROLES = frozenset(
    "type returnType extendsClause implementsClause typeArguments throws identifier bounds bound typeAlternatives "
    "permitsClause".split()
)


def note_own_classes(unit: JavacNode, code: str, model: Model) -> None:
    for node in unit.walk():
        if node.kind == "TYPE_PARAMETER":
            model.unwritable.update(re.findall(r"\w+", code[node.start : node.end])[:1])
        elif node.kind in CLASSES and node.symbol and node.symbol.qualified:
            name = model.plain(node.symbol.qualified)
            model.stubs.setdefault(name, Stub(name, is_own=True, kind=node.kind.lower()))
            above = node.all("extendsClause", "implementsClause")
            model.own[name] = [model.plain(each.type) or type_name(each, code) for each in above]
            methods = (each for each in node.symbol.members if each.kind == "METHOD" and "abstract" in each.flags)
            model.stubs[name].abstract = [
                (method.type, method.name, [each.type for each in method.members]) for method in methods
            ]
            if not node.symbol.visible:
                model.unwritable.add(name)


def note_missing_types(unit: JavacNode, code: str, patcher: Patcher, model: Model) -> None:
    hidden = {symbol.name for symbol in patcher.hidden if not symbol.owner}
    for top in unit.all("typeDecls"):
        for node in top.walk():
            is_absent = is_missing(node) or (node.symbol in patcher.hidden and node.name in hidden)
            if is_absent and _is_a_type(node, patcher) and not _is_in_an_annotation(node):
                name = _name(node, model, patcher)
                if name and name not in model.stubs:
                    model.stubs[name] = Stub(name)
            if node.kind in ("IDENTIFIER", "MEMBER_SELECT") and node.role in TYPE_ROLES:
                _note_place(node, model.foreign(node.type) or model.foreign(_name(node, model, patcher)), model)


def type_name(node: JavacNode, code: str) -> str:
    return re.sub(r"<.*|\s|\b[a-z]\w*\.", "", code[node.start : node.end], flags=re.DOTALL)


def _name(node: JavacNode, model: Model, patcher: Patcher) -> str:
    owner = node.get("expression")
    if not owner or (node.name in patcher.imported and not owner.name[:1].isupper()):
        return node.name
    if owner.kind not in ("IDENTIFIER", "MEMBER_SELECT"):
        return ""
    outer = _name(owner, model, patcher) if owner.name[0].isupper() or _leads_to_a_label(owner) else ""
    if outer and outer not in model.stubs and is_missing(owner):
        model.stubs[outer] = Stub(outer)
    return f"{outer}.{node.name}" if model.foreign(outer) else ""


def _is_a_type(node: JavacNode, patcher: Patcher) -> bool:
    around = node.parent
    if node.role in TYPE_ROLES or (around and around.kind == "MEMBER_SELECT" and around.name in ("class", "this")):
        return True
    is_a_qualifier = around is not None and around.kind in ("MEMBER_SELECT", "MEMBER_REFERENCE")
    imported = patcher.imported.get(node.name, "")
    is_imported_as_one = bool(re.fullmatch(r"([a-z]\w*\.)+[A-Z]\w*", imported))
    is_made = around is not None and around.name == NEW
    looks_like_one = node.name[0].isupper() and (not node.name.isupper() or is_imported_as_one or is_made)
    call = around.parent if around and around.role == "methodSelect" else None
    # `Namespace.equals(text)` asks a constant whose import was cut off.
    is_asked = call is not None and call["methodSelect"].name.startswith("equals") and len(call.all("arguments")) == 1
    return is_a_qualifier and ((looks_like_one and not is_asked) or _leads_to_a_label(node))


def _leads_to_a_label(node: JavacNode) -> bool:
    """Only a type's field can be a constant, as in `case R.id.home`."""
    around = next(each for each in node.ancestors() if each.kind != "MEMBER_SELECT")
    return "CASE" in around.kind


def _is_in_an_annotation(node: JavacNode) -> bool:
    return any(each.kind == "ANNOTATION" for each in node.ancestors())


def _note_place(node: JavacNode, stub: Stub | None, model: Model) -> None:
    if not stub or not node.parent:
        return
    if node.parent.kind == "PARAMETERIZED_TYPE" and node.role == "type":
        node = node.parent
        stub.parameters = len(node.all("typeArguments")) or stub.parameters or 1
    around = node.parent
    assert around
    is_of_an_interface = node.role == "implementsClause" or (
        node.role == "extendsClause" and around.kind == "INTERFACE"
    )
    is_caught = around.kind == "UNION_TYPE" or (around.parent is not None and around.parent.kind == "CATCH")
    is_thrown = around.kind == "NEW_CLASS" and around.parent is not None and around.parent.kind == "THROW"
    if is_of_an_interface and not (around.parent and around.parent.kind == "NEW_CLASS"):
        stub.kind = "interface"
    elif node.role == "throws" or is_caught or is_thrown or stub.name.endswith("Exception"):
        model.extend(stub.name, FAILURE)
    elif around.role == "resources" and node.role == "type":
        model.extend(stub.name, "java.lang.AutoCloseable")
    elif around.kind == "PARAMETERIZED_TYPE" and around["type"].name in ("EnumSet", "EnumMap"):
        stub.kind = "enum" if node is around["typeArguments"] else stub.kind
    if node.role == "extendsClause" and stub.kind == "class":
        stub.members.setdefault((NEW, ()), Member(NEW, ()))
