"""Turns a Python function into a class whose attributes are its variables."""

from dataclasses import replace

from refactorgpt.code.comments import spaced
from refactorgpt.code.dialect import Blueprint
from refactorgpt.code.editing import Changes, substitute
from refactorgpt.code.expressions import Call, Callee, Expression, Global, Local, Member, method
from refactorgpt.code.nodes import Effect, Node, find
from refactorgpt.code.statements import Assign, Block, Class, Evaluate, Function, Module, Parameter, Return, Statement
from refactorgpt.code.variables import mentions, uses


def as_object(module: Module, blueprint: Blueprint, holder: str, blank_lines: int) -> Changes | str:
    """`holder` is the attribute for the object whose method the function is."""
    host, name = blueprint.host, blueprint.name
    if not blueprint.owner and any(map(_is_private, find(Member, host))):
        return "it uses the private names of a class that is not here"
    if {"self", "run", holder} & (mentions(host.body) - {host.receiver}):
        return "one of its variables has a name that the new class needs"
    owner = [holder] if host.receiver in mentions(host.body) else []
    taken = [*owner, *(each.name for each in host.parameters)]
    attributes = {each.name: each.name for each in blueprint.fields} | dict.fromkeys(owner and [host.receiver], holder)
    moved: Changes = {use: _attribute(new) for old, new in attributes.items() for use in uses(old, host.body)}
    steps = {step: _method(f"_{step}", body) for step, body in blueprint.step_bodies().items()}
    calls = {step: Call(_attribute(each.name), (), each.callee) for step, each in steps.items()}
    start = _method("__init__", tuple(Assign(_attribute(each), Local(each)) for each in taken), taken)
    methods = [*([start] if taken else []), _method("run", blueprint.calling(calls)), *steps.values()]
    made = substitute(Class(name, Block((methods[0], *map(spaced, methods[1:])))), moved)
    made = substitute(made, _spelled_out(made, blueprint.owner))
    given = tuple(Local(host.receiver if each == holder else each) for each in taken)
    run = method(Call(Global(name), given, effect=Effect.UNKNOWN), "run", effect=Effect.UNKNOWN)
    handing = Return(run) if any(each.value for each in find(Return, host)) else Evaluate(run)
    top = next(each for each in module.body.statements if host in each.nodes)
    changes: dict[Node, tuple[Statement, ...]] = {**dict.fromkeys(blueprint.body, ()), blueprint.body[0]: (handing,)}
    return {top: (substitute(top, changes), spaced(made, blank_lines))}


def _spelled_out(made: Class, owner: Class | None) -> Changes:
    """Python puts the name of the class before each `__private` name, and would now put the wrong one."""
    private = filter(_is_private, find(Member, made))
    return {each: replace(each, name=f"_{owner.name.lstrip('_')}{each.name}", origin=None) for each in private if owner}


def _is_private(member: Member) -> bool:
    return member.name.startswith("__") and not member.name.endswith("__")


def _attribute(name: str) -> Expression:
    return Member(Local("self"), name, effect=Effect.READS)


def _method(name: str, body: tuple[Statement, ...], parameters: list[str] | None = None) -> Function:
    callee = Callee(name, is_own=True, effect=Effect.UNKNOWN)
    function = Function(name, Block(body), callee, tuple(map(Parameter, parameters or ())), "self")
    return replace(function, is_constructor=name == "__init__")
