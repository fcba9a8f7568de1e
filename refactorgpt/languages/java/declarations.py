"""Keeps Java's declarations right, so that a technique can move code without a thought for them."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from refactorgpt.code.comments import attached, stripped
from refactorgpt.code.editing import rebuilt
from refactorgpt.code.expressions import Collection, Global, Lambda, Local
from refactorgpt.code.flow import needs
from refactorgpt.code.nodes import NO_NAMES, Names, Node, per_node
from refactorgpt.code.printer import Unwritable
from refactorgpt.code.statements import (
    Assign,
    Block,
    Class,
    Declare,
    For,
    ForEach,
    Function,
    Handler,
    Lines,
    Statement,
    Switch,
    Try,
    assigned,
    blocks_of,
    leaves,
)
from refactorgpt.code.variables import mentions, reads, uses

Writer = Callable[[Local], str]
"""Gives the type to declare a variable with."""


def settle(function: Function, written: Writer) -> Function:
    read = function.origin.node if function.origin else None
    captured = undeclared(read) if read else NO_NAMES
    body = function.body
    for name in sorted(undeclared(function) - captured - function.pinned):
        body = _declared_in(body, name, written)
    given = frozenset(parameter.name for parameter in function.parameters)
    _check_scopes(body, given)
    if (unset := needs(body.statements) - given - captured - function.pinned) and (
        not isinstance(read, Function) or not unset <= needs(read.body.statements)
    ):
        raise Unwritable(f"`{min(unset)}` might not have been set")
    if (
        function.returns not in ("void", "")
        and not leaves(body.statements)
        and (not isinstance(read, Function) or leaves(read.body.statements))
    ):
        raise Unwritable("a return is missing")
    return function if body is function.body else replace(function, body=body)


def written_before(function: Function, variable: Local) -> str:
    """The name by which the author declared its class, which may be shorter than any that the imports show."""
    read = function.origin.node if function.origin else None
    earlier = (each for each in (read.nodes if read else ()) if isinstance(each, Assign | Declare))
    names = (each.declared.removeprefix("final ") for each in earlier if declared_by(each) == variable.name)
    return next((name for name in names if variable.type.endswith(f".{name}")), "")


def declared_by(node: Node) -> str:
    is_declaration = isinstance(node, Assign | Declare) and node.declared
    return (
        node.target.name
        if isinstance(node, Assign | Declare) and is_declaration and isinstance(node.target, Local)
        else ""
    )


@per_node
def undeclared(node: Node) -> Names:
    """The variables that it mentions outside the scope of any declaration in it."""
    if isinstance(node, Local):
        return frozenset([node.name])
    found: set[str] = set()
    scope = set(_given_by(node))
    for part in _in_sequence(node):
        scope.add(declared_by(part))
        found |= undeclared(part) - scope
    if isinstance(node, ForEach):
        found |= undeclared(node.source)
    return frozenset(found)


def _given_by(node: Node) -> list[str]:
    """The variables that a header declares for its whole statement."""
    match node:
        case Function(parameters=parameters) | Lambda(parameters=parameters):
            return [parameter.name for parameter in parameters]
        case ForEach(target=Local(name=name)) | Handler(variable=Local(name=name)):
            return [name]
    return []


def _in_sequence(node: Node) -> Sequence[Node]:
    """Its parts, where a declaration holds for those that follow. The cases of a switch share one scope."""
    if isinstance(node, Switch):
        shared = (
            case.body.statements if case.falls_through and not case.body.layout.is_braced else [case]
            for case in node.cases
        )
        return [node.subject, *(part for parts in shared for part in parts)]
    if isinstance(node, Try) and node.resources:
        return [*node.children[len(node.resources) + 1 :], *node.resources, node.body]
    return node.children


def _declared_in(body: Block, name: str, written: Writer) -> Block:
    """As late and as far in as its values allow."""
    statements = list(body.statements)
    for at, statement in enumerate(statements):
        if declared_by(statement) == name:
            break
        if name not in undeclared(statement) or not uses(name, statement):
            continue
        if (inner := _declared_inside(statement, name, statements[at + 1 :], written)) is not None:
            statements[at] = inner
            continue
        statements[at:] = [
            *_with_declaration(statement, name, written),
            *(_redeclared(each, name) for each in statements[at + 1 :]),
        ]
        break
    return replace(body, statements=tuple(statements))


def _with_declaration(statement: Statement, name: str, written: Writer) -> list[Statement]:
    variable = next((use for use in uses(name, statement) if use.type), None) or uses(name, statement)[0]
    if isinstance(statement, Assign) and assigned(statement) == name and name not in reads(statement):
        is_array = isinstance(statement.value, Collection) and not statement.value.origin
        value = (
            replace(statement.value, is_bare=True)
            if isinstance(statement.value, Collection) and is_array
            else statement.value
        )
        return [replace(statement, declared=written(variable), value=value)]
    declaration = Declare(Local(name, type=variable.type), written(variable), above=_apart(statement))
    return [declaration, replace(statement, above=statement.above[len(declaration.above) :])]


def _apart(statement: Statement) -> Lines:
    """What stands above it, and does not speak of it."""
    return statement.above[: len(statement.above) - len(attached(statement))]


def _redeclared(statement: Statement, name: str) -> Statement:
    if declared_by(statement) == name:
        raise Unwritable(f"`{name}` is declared again further down")
    return statement


def _declared_inside(statement: Statement, name: str, rest: Sequence[Statement], written: Writer) -> Statement | None:
    """None if a value of it passes into or out of this statement, or from one of its blocks to another."""
    inner = blocks_of(statement)
    if not inner or name in needs([statement]) or name in needs(rest):
        return None
    if isinstance(statement, For) and len(statement.starts) == 1 and assigned(statement.starts[0]) == name:
        return replace(statement, starts=(stripped(_with_declaration(statement.starts[0], name, written)[0]),))
    in_blocks = sum(len(uses(name, each)) for each in inner)
    if in_blocks < len(uses(name, statement)) or any(name in needs(each.statements) for each in inner):
        return None
    if (
        isinstance(statement, Switch)
        and sum(1 for each in inner if name in mentions(each) and not each.layout.is_braced) > 1
    ):
        return None

    def change(part: Node) -> Node:
        if isinstance(part, Block):
            return _declared_in(part, name, written) if name in undeclared(part) else part
        return rebuilt(part, change) if any(isinstance(child, Block) for child in part.children) else part

    return rebuilt(statement, change)


def _check_scopes(node: Node, scope: Names) -> None:
    """Nothing is declared twice, hidden, or out of reach."""
    if isinstance(node, Class) or (scope.isdisjoint(_at_risk(node)) and _is_as_read(node)):
        return
    if isinstance(node, Global) and node.name in scope and node.type:
        raise Unwritable(f"a variable hides the field `{node.name}`")
    if isinstance(node, Block) and leaves(node.statements[:-1]):
        raise Unwritable("it has a statement that cannot be reached")
    for name in _given_by(node):
        scope = _entered(scope, name)
    for part in _in_sequence(node):
        _check_scopes(part, scope)
        if name := declared_by(part):
            scope = _entered(scope, name)


def _entered(scope: Names, name: str) -> Names:
    if name in scope:
        raise Unwritable(f"`{name}` is declared twice")
    return scope | {name}


def _is_as_read(node: Node) -> bool:
    return node.origin is not None and node.origin.node is node


@per_node
def _at_risk(node: Node) -> Names:
    """The names that it declares, and the fields that it names."""
    own = [declared_by(node), *_given_by(node), node.name if isinstance(node, Global) and node.type else ""]
    return frozenset(filter(None, own)).union(*map(_at_risk, node.children))
