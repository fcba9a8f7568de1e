"""Writes the missing types and members as Java. Each of their methods hands its call to the guest's StandIns."""

import json
import re

from refactorgpt.languages.java.stand_ins.model import (
    ANY,
    BOXES,
    FIELD,
    NEW,
    OBJECT,
    STRING,
    UNKNOWN,
    WRITTEN_METHODS,
    Member,
    Model,
    Slot,
    Stub,
    arguments_of,
    erased,
)
from refactorgpt.languages.java.tree import Symbol

RUNTIME = "refactorgpt.guest.StandIns"


def source(model: Model) -> str:
    """One file with all that can be reached from what the paste names."""
    tops = [stub for stub in model.stubs.values() if "." not in stub.name and not UNKNOWN.match(stub.name)]
    texts = {stub.name: own_members(stub, model, True, False) if stub.is_own else _type(stub, model) for stub in tops}
    waiting = list(texts.values())
    for text in waiting:
        for name in dict.fromkeys(UNKNOWN.findall(text)):
            if name not in texts:
                texts[name] = _type(model.stubs[name], model)
                waiting.append(texts[name])
    written = (text for name, text in texts.items() if not model.stubs[name].is_own)
    return "\n".join([f"package {model.package};" if model.package else "", *written])


def own_members(stub: Stub, model: Model, has_a_constructor: bool, is_an_interface: bool) -> str:
    """On one line."""
    members = [_member(member, stub, model, is_an_interface) for member in stub.members.values()]
    names = [name for name, shape in stub.members if name == NEW and shape]
    is_displaced = names and not has_a_constructor
    return " ".join([*members, *([f"{_simple(stub)}() {{}}"] if is_displaced else [])])


def field_value(owner: Symbol | str | None, name: str, is_static: bool) -> str:
    named = owner.qualified if isinstance(owner, Symbol) else owner
    return f'{RUNTIME}.field({"null" if is_static else "this"}, {named}.class, "{name}")'


def _type(stub: Stub, model: Model) -> str:
    name, is_an_interface = _simple(stub), stub.kind == "interface"
    parameters = f"<{', '.join(f'P{n}' for n in range(stub.parameters))}>" if stub.parameters else ""
    interfaces = list({erased(each): model.plain(each) for each in stub.interfaces}.values())
    if UNKNOWN.match(name) and stub.kind == "class" and not stub.parent and not stub.subtypes:
        interfaces = list(dict.fromkeys([*interfaces, "java.lang.Comparable"]))
    interfaces = [f"{erased(each)}<{OBJECT}>" if "Comparable" in erased(each) else each for each in interfaces]
    head = (
        f"public {'static ' if '.' in stub.name else ''}{stub.kind} {name}{'' if stub.kind == 'enum' else parameters}"
    )
    if stub.parent and stub.kind == "class":
        head += f" extends {stub.parent}"
    if interfaces:
        head += f" {'extends' if is_an_interface else 'implements'} {', '.join(interfaces)}"
    members = dict(stub.members)
    lines = []
    if stub.kind == "enum":
        constants = [key for key, member in members.items() if _is_a_constant_of(member, stub, model)]
        lines.append(", ".join([*(members.pop(key).name for key in constants), "ANY_OTHER;"]))
    elif stub.kind == "class":
        members.setdefault((NEW, ()), Member(NEW, ()))
        lines.append(f"public {name}({RUNTIME}.Quietly quietly) {{ {_quiet_start(stub, model)} }}")
        if not any(each.startswith("java.") and each.endswith(("Exception", "Error")) for each in model.lineage(name)):
            lines.append(
                f"public {STRING} toString() {{ return {RUNTIME}.{'textOf' if stub.is_shown else 'nameOf'}(this); }}"
            )
            lines.append(f"public boolean equals({OBJECT} other) {{ return {RUNTIME}.areEqual(this, other); }}")
    for _, overridden, taken in stub.abstract:
        members.pop((overridden, (None,) * len(taken)), None)
    for each in interfaces:
        if method := WRITTEN_METHODS.get(erased(each)):
            members.pop((method, (None,) if method == "compareTo" else ()), None)
            lines.append(("default " if is_an_interface else "") + _written_method(method, each))
    above = (model.stubs[each] for each in model.lineage(stub.name) if each in model.stubs and stub.kind == "class")
    lines += (_overriding(*method, model) for each in above for method in (*each.abstract, *_functions(each, model)))
    for result, method, taken in _functions(stub, model):
        lines.append(f"{result} {method}({', '.join(f'{each} p{at}' for at, each in enumerate(taken))});")
    lines += (_member(member, stub, model, is_an_interface) for member in members.values())
    inner = (other for other in model.stubs.values() if other.name.rpartition(".")[0] == stub.name)
    return "\n".join([f"{head} {{", *lines, *(_type(other, model) for other in inner if not other.is_own), "}"])


def _member(member: Member, stub: Stub, model: Model, is_in_an_interface: bool) -> str:
    if member.body:
        return member.body
    result = model.plain(member.result.name) if member.result else OBJECT
    modifiers = ("public " if member.is_public else "") + ("static " if member.is_static else "")
    if member.shape is FIELD:
        return _field(member, stub, modifiers + _usable(result), result, is_in_an_interface)
    taken = [model.plain(each) for each in member.taken] or [OBJECT] * len(member.shape)
    parameters = f"{OBJECT}... given" if member.shape == ANY else ", ".join(f"{t} p{n}" for n, t in enumerate(taken))
    given = "given" if member.shape == ANY else f"new {OBJECT}[] {{{', '.join(f'p{n}' for n in range(len(taken)))}}}"
    if member.name == NEW:
        made = f'{RUNTIME}.made(this, "{stub.name}", {given});'
        return f"public {_simple(stub)}({parameters}) {{ {_quiet_start(stub, model)} {made} }}"
    receiver = f"{stub.name}.class" if member.is_static and not stub.is_own else "null" if member.is_static else "this"
    others = [model.plain(each) for each in member.result.others] if member.result and member.result.others else []
    described = json.dumps("|".join(others) or (result if member.result else ""))
    call = f'{RUNTIME}.call({receiver}, "{member.name}", {described}, {given});'
    if is_in_an_interface and not member.is_static:
        modifiers += "default "
    if member.is_void:
        return f"{modifiers}void {member.name}({parameters}) {{ {call} }}"
    return f"{modifiers}{'<T> ' if result == 'T' else ''}{result} {member.name}({parameters}) {{ return {call} }}"


def _field(member: Member, stub: Stub, start: str, result: str, is_in_an_interface: bool) -> str:
    """StandIns fills the fields of the objects that it makes."""
    if member.is_a_label and (result == STRING or result in BOXES):
        number = 1 + sum(map(ord, member.name)) % 50 + 50 * list(stub.members.values()).index(member)
        return f"final {start} {member.name} = {json.dumps(member.name) if result == STRING else number};"
    is_filled = not stub.is_own and not member.is_static and not is_in_an_interface
    value = "" if is_filled else f" = {field_value(stub.name, member.name, member.is_static)}"
    return f"{start} {member.name}{value};"


def _written_method(name: str, interface: str) -> str:
    if name == "compareTo":
        return f"public int compareTo({OBJECT} other) {{ return {RUNTIME}.compare(this, other); }}"
    if name == "close":
        return f'public void close() {{ {RUNTIME}.call(this, "close", "", new {OBJECT}[0]); }}'
    item = (arguments_of(interface) or [OBJECT])[0]
    return f'public java.util.Iterator<{item}> iterator() {{ return {RUNTIME}.itemsOf(this, "{item}"); }}'


def _functions(stub: Stub, model: Model) -> list[tuple[str, str, list[str]]]:
    """The method that a lambda stands for, if there is one."""
    if not (function := stub.function):
        return []
    taken = [_usable(model.plain(slot.name)) for slot in function.taken]
    return [("void" if function.is_void else OBJECT, "apply$", taken)]


def _overriding(result: str, name: str, taken: list[str], model: Model) -> str:
    member = Member(name, (None,) * len(taken), taken=taken, is_void=result == "void")
    member.result = None if member.is_void else Slot(result or OBJECT)
    return _member(member, Stub(""), model, False)


def _quiet_start(stub: Stub, model: Model) -> str:
    return f"super(({RUNTIME}.Quietly) null);" if model.foreign(stub.parent) and not stub.is_own else ""


def _is_a_constant_of(member: Member, stub: Stub, model: Model) -> bool:
    result = model.plain(member.result.name) if member.result else stub.name
    is_open = result == stub.name or bool(UNKNOWN.fullmatch(result))
    return member.shape is FIELD and member.is_static and is_open


def _simple(stub: Stub) -> str:
    return stub.name.rpartition(".")[2]


def _usable(result: str) -> str:
    return re.sub(r"^T$", OBJECT, result)
