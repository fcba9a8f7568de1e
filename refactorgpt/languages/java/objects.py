"""Turns a Java method into a nested class whose fields are its variables."""

from collections.abc import Sequence
from dataclasses import replace

from refactorgpt.code.comments import spaced
from refactorgpt.code.dialect import Blueprint
from refactorgpt.code.editing import Changes, remove, substitute
from refactorgpt.code.expressions import Call, Callee, Global, Local, Member, New, method
from refactorgpt.code.nodes import Effect, Node, find
from refactorgpt.code.statements import Assign, Block, Class, Declare, Evaluate, Function, Parameter, Return, Statement
from refactorgpt.code.variables import uses, writes
from refactorgpt.languages.java import exceptions
from refactorgpt.languages.java.declarations import declared_by
from refactorgpt.languages.java.types import TypeNames


def as_object(blueprint: Blueprint, names: TypeNames) -> Changes | str:
    host, owner = blueprint.host, blueprint.owner
    own = {each.name for each in blueprint.fields}
    if not owner or owner.kind == "interface":
        return "it belongs to an interface"
    if any(each.name in (*own, "super", "run") for each in find(Global, host)):
        return "it uses a name that would mean something else in the new class"
    given = tuple(Local(each.name, type=each.type) for each in host.parameters)
    fixed = {each.name for each in given} - writes(host.body)
    fields = [
        Declare(Global(each.name), f"private {'final ' if each.name in fixed else ''}{names.written(each.type)}")
        for each in blueprint.fields
    ]
    steps = {step: _step(step, body, blueprint) for step, body in blueprint.step_bodies().items()}
    calls = {step: Call(Global(step), (), each.callee) for step, each in steps.items()}
    run = replace(
        _step("run", blueprint.calling(calls), blueprint), modifiers=(), returns=host.returns, result=host.result
    )
    methods = [
        substitute(each, _as_fields(blueprint, owner)) for each in (replace(run, throws=host.throws), *steps.values())
    ]
    members = [*fields, *map(spaced, [*([_constructor(blueprint.name, given, names)] if given else []), *methods])]
    modifiers = ("private", "final") if host.receiver else ("private", "static", "final")
    made = Class(blueprint.name, Block(tuple(members)), modifiers=modifiers)
    call = method(New(blueprint.name, given, effect=Effect.UNKNOWN), "run", type=host.result, effect=Effect.UNKNOWN)
    handing = replace(host.body, statements=(Evaluate(call) if host.returns == "void" else Return(call),))
    return {host: (replace(host, body=handing, below=()), replace(spaced(made), below=host.below))}


def _as_fields(blueprint: Blueprint, owner: Class) -> Changes:
    body = blueprint.host.body
    changes: dict[Node, Node | tuple[Statement, ...]] = {}
    for each in blueprint.fields:
        changes |= dict.fromkeys(uses(each.name, body), Global(each.name, False, type=each.type, effect=Effect.READS))
    changes |= {each: Global(f"{owner.name}.this") for each in find(Global, body) if each.name == "this"}
    return changes


def _step(name: str, statements: Sequence[Statement], blueprint: Blueprint) -> Function:
    body, fields = Block(tuple(statements)), {each.name for each in blueprint.fields}
    declaring = [each for each in find(Statement, body) if declared_by(each) in fields]
    plain = {
        each: replace(each, declared="", group=None, origin=None) for each in declaring if isinstance(each, Assign)
    }
    callee = Callee(name, is_own=True, effect=Effect.UNKNOWN)
    function = Function(name, substitute(body, {**remove(*declaring), **plain}), callee, (), "this", "void", "void")
    return replace(
        function, modifiers=("private",), throws=blueprint.host.throws if exceptions.thrown_by(statements) else ()
    )


def _constructor(name: str, given: Sequence[Local], names: TypeNames) -> Function:
    body = Block(tuple(Assign(Member(Global("this"), each.name), each, effect=Effect.WRITES) for each in given))
    parameters = tuple(Parameter(each.name, each.type, names.written(each.type)) for each in given)
    return Function(name, body, Callee(name, is_own=True), parameters, "this", is_constructor=True)
