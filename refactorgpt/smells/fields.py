"""Finds the private fields whose declarations say too little or too much."""

import re

from refactorgpt.code.effects import is_fixed
from refactorgpt.code.expressions import (
    Binary,
    Call,
    Collection,
    Expression,
    Global,
    Literal,
    Member,
    Name,
    New,
    is_call,
)
from refactorgpt.code.nodes import Node, per_node
from refactorgpt.code.program import Program
from refactorgpt.code.routine import Routine
from refactorgpt.code.statements import Assign, Class, Declare, Definition, Function, Return, called

CONCRETE_FIELD = re.compile(r"private (static )?(final )?(ArrayList|HashMap|HashSet)<")
FILLED_BY_TOOLS = re.compile(
    r"@(?!Override|Suppress|Deprecated|Functional|Safe)[A-Z]|Serializable|Externalizable|Cloneable"
)
OPEN_FIELD = re.compile(r"private (?!.*\b(final|volatile|transient)\b)")


def concrete_fields(program: Program) -> list[Assign | Declare]:
    """Those that are declared as an `ArrayList` or the like, where its interface may do."""
    return [each for _, each in _fields(program) if CONCRETE_FIELD.match(each.declared) and not each.group]


def steady_fields(program: Program) -> list[Assign | Declare]:
    """Those that never change once their object is made, and are not marked `final`."""
    fields = [(owner, each) for owner, each in _fields(program) if OPEN_FIELD.match(each.declared) and not each.group]
    stores = [store for routine in program.routines for store in _stores(routine)] if fields else []
    return [
        each
        for owner, each in fields
        if isinstance(each.target, Name)
        and _is_steady(
            each, owner, {node for name, node in stores if name == each.target.name}, program.dialect.source.code
        )
    ]


def _fields(program: Program) -> list[tuple[Class, Assign | Declare]]:
    """Those whose every use is in sight."""
    owners = () if program.dialect.is_cut else program.classes
    return [(owner, each) for owner in owners for each in owner.body.statements if isinstance(each, Assign | Declare)]


def _is_steady(field: Assign | Declare, owner: Class, stores: set[Node], code: str) -> bool:
    assert isinstance(field.target, Name)
    blocks = [each for each in owner.body.statements if not isinstance(each, Assign | Declare | Definition)]
    if any(
        re.search(rf"\b{re.escape(field.target.name)}\b", code[each.origin.start : each.origin.stop or each.origin.end])
        for each in blocks
        if each.origin
    ):
        # An initialiser block may set it.
        return False
    if isinstance(field, Assign):
        return not stores and _is_made(field.value)
    constructors = [each for each in owner.body.statements if isinstance(each, Function) and each.is_constructor]
    own = [each.body for each in constructors if not any(is_call(called(s), "this") for s in each.body.statements)]
    settings = [
        [each for each in body.statements if each in stores and not getattr(each, "operator", "")] for body in own
    ]
    leaves_early = any(isinstance(node, Return) for body in own for node in body.nodes)
    is_set_once = bool(own) and all(len(each) == 1 for each in settings) and len(stores) == len(own)
    return is_set_once and not leaves_early and "static" not in field.declared


def _is_made(value: Expression) -> bool:
    """A zero, a null or a truth value is a starting state, even if nothing changes it yet."""
    is_chosen = isinstance(value, Literal) and value.type != "bool" and value.value not in (0, None)
    is_worked_out = isinstance(value, Binary) and is_fixed(value)
    return is_chosen or is_worked_out or isinstance(value, New | Call | Collection)


@per_node
def _stores(routine: Routine) -> list[tuple[str, Node]]:
    """The name of each field that it sets, with what sets it."""
    return [(each.name, node) for node in routine.parents for each in node.targets if isinstance(each, Global | Member)]
