"""What a loop walks over, and what it starts from."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from refactorgpt.code.conditions import join, negate
from refactorgpt.code.dialect import Count
from refactorgpt.code.effects import can_swap, changed_containers, effect_of, is_harmless, root_of
from refactorgpt.code.expressions import (
    PLAIN,
    Binary,
    Call,
    Callee,
    Expression,
    Form,
    Global,
    Index,
    Literal,
    Local,
    Member,
    Name,
    New,
)
from refactorgpt.code.nodes import Effect, Node, find, same
from refactorgpt.code.routine import Routine
from refactorgpt.code.statements import Assign, Continue, Loop, Statement, assigned, escapes, lone_arm, sole
from refactorgpt.code.variables import bound_by, mentions, reads, stored_by, uses, writes, writes_of

Sum = Counter[object]
"""The factor of each term. The term 1 is the constant, a variable's name is itself, and `length_term` is a length."""


def length_term(whole: Expression) -> object:
    return "length", whole.key


def as_sum(expression: Expression, routine: Routine) -> Sum:
    if isinstance(expression, Binary) and expression.operator in ("+", "-"):
        total = as_sum(expression.left, routine)
        (total.update if expression.operator == "+" else total.subtract)(as_sum(expression.right, routine))
        return total
    if isinstance(expression, Literal) and type(expression.value) is int:
        return Counter({1: expression.value})
    if whole := routine.dialect.measured(expression):
        return Counter({length_term(whole): 1})
    if isinstance(expression, Local) and (whole := _held_length(expression, routine)):
        return Counter({length_term(whole): 1})
    return Counter({expression.name if isinstance(expression, Local) else ("value", expression.key): 1})


def _held_length(variable: Local, routine: Routine) -> Expression | None:
    """After `n = len(items)`, `n` is that length while the items stay as they are."""
    settings = routine.settings(variable.name)
    if len(settings) != 1 or variable.name in routine.parameters or variable not in routine.parents:
        return None
    setting = settings[0]
    whole = routine.dialect.measured(setting.value) if isinstance(setting, Assign) and assigned(setting) else None
    if not whole or setting not in routine.statements:
        return None
    return None if may_resize(routine.following(setting), whole, routine) else whole


@dataclass(frozen=True)
class Indexed:
    """A loop that counts through all the positions of a sequence."""

    count: Count
    whole: Expression
    items: tuple[Expression, ...]
    """The places in its body that read the item at the index."""

    def other_uses(self, loop: Loop) -> list[Local]:
        inside = {use for item in self.items for use in uses(self.count.index.name, item)}
        return [use for use in uses(self.count.index.name, loop.body) if use not in inside]


def indexed(loop: Loop, routine: Routine, start: int = 0) -> Indexed | None:
    count, dialect = routine.dialect.count_of(loop), routine.dialect
    if (
        not count
        or loop.otherwise
        or count.index.name in writes(loop.body)
        or not is_private(count.index, loop, routine)
    ):
        return None
    if as_sum(count.start, routine) != Counter({1: start}):
        return None
    stop = as_sum(count.stop, routine)
    entries = ((node, dialect.entry(node)) for node in find(Expression, loop.body))
    found = [(node, each[0]) for node, each in entries if each and same(each[1], count.index)]
    items = [(node, whole) for node, whole in found if stop == Counter({length_term(whole): 1})]
    if not items or not _is_place(items[0][1]) or may_alter([loop.body], items[0][1], routine):
        return None
    if dialect.may_change_unseen(items[0][1]):
        return None
    return Indexed(count, items[0][1], tuple(node for node, _ in items))


def is_private(target: Expression, loop: Loop, routine: Routine) -> bool:
    """Whether nothing looks at a loop's variables once it is over."""
    return not any(routine.is_read_after(loop, variable.name) for variable in bound_by(target))


def may_resize(code: Sequence[Node], whole: Expression, routine: Routine) -> bool:
    if whole.type == "str" or (routine.dialect.features.has_fixed_arrays and whole.type.endswith("[]")):
        return _may_rebind(code, whole)
    stores = [each for root in code for each in root.nodes if not isinstance(each, Assign)]
    return _may_rebind(code, whole) or any(_may_reach(each, whole, routine) for each in stores)


def may_alter(code: Sequence[Node], whole: Expression, routine: Routine) -> bool:
    """Whether running the code can change which items a sequence has."""
    is_reached = (_may_reach(each, whole, routine) for root in code for each in root.nodes)
    return _may_rebind(code, whole) or (whole.type != "str" and any(is_reached))


def _may_rebind(code: Sequence[Node], whole: Expression) -> bool:
    if not reads(whole).isdisjoint(writes_of(code)):
        return True
    named = {
        each.name
        for each in whole.nodes
        if isinstance(each, Member) or (isinstance(each, Global) and not each.is_constant)
    }
    parts = [each for each in whole.nodes if isinstance(each, Index)]
    for node in (each for root in code for each in root.nodes) if named or parts else ():
        if any(isinstance(target, Member | Global) and target.name in named for target in stored_by(node)):
            return True
        if any(same(container, part.owner) for container in changed_containers(node) for part in parts):
            return True
        if (
            isinstance(node, Call)
            and node.callee
            and node.callee.is_own
            and node.callee.effect & Effect.WRITES
            and (node.callee.stores is None or named & node.callee.stores)
        ):
            return True
    return False


def _may_be(container: Expression, whole: Expression, routine: Routine) -> bool:
    is_apart = any(isinstance(each, Local) and each.name in routine.private for each in (container, root_of(whole)))
    differs = routine.dialect.are_apart(container.type, whole.type)
    return same(container, whole) or not (is_apart or differs or _is_inside(container, whole))


def _may_reach(node: Node, whole: Expression, routine: Routine) -> bool:
    if containers := changed_containers(node):
        return any(_may_be(container, whole, routine) for container in containers)
    is_private = isinstance(whole, Local) and whole.name in routine.private
    if isinstance(node, Form) and node.kind in ("yield", "await"):
        return not is_private
    if (
        not isinstance(node, Call | New)
        or not (node.effect | (node.callee.effect if node.callee else Effect.NONE)) & Effect.WRITES
    ):
        return False
    handed = [*node.arguments, *([node.owner] if isinstance(node, Call) and node.owner else [])]
    holders = [each for each in whole.nodes if isinstance(each, Name | Member | Index) and each.type not in PLAIN]
    if any(same(each, holder) for each in handed for holder in holders):
        return True
    if not isinstance(node, Call) or is_private:
        return False
    callee = routine.dialect.possible_callee(node)
    if callee and callee.is_own:
        return callee.stores is None
    return routine.dialect.is_callback(node) or (not isinstance(whole, Local) and _may_call_back(node, callee))


def _is_inside(container: Expression, whole: Expression) -> bool:
    """It lies deeper under the same root, and is not the same part of a neighbour or of an object that refers back."""
    is_its_like = (isinstance(container, Member) and isinstance(whole, Member) and container.name == whole.name) or (
        isinstance(container, Index) and isinstance(whole, Index) and same(container.owner, whole.owner)
    )
    return same(root_of(container), root_of(whole)) and container.size > whole.size and not is_its_like


def _may_call_back(call: Call, callee: Callee | None) -> bool:
    """It gives an order to an object whose code is not here, as one tells a listener."""
    if not call.owner or call.owner.type in PLAIN or (callee and callee.owner.startswith("java.")):
        return False
    root = root_of(call.owner)
    is_a_module = isinstance(root, Global) and root.is_constant and not (root.type or root.effect)
    return not is_a_module and not call.name.startswith(("get", "is", "has"))


def _is_place(expression: Expression) -> bool:
    """Working it out once gives what working it out each time would."""
    if isinstance(expression, Member | Index):
        return all(_is_place(part) for part in expression.children if isinstance(part, Expression))
    return isinstance(expression, Name | Literal)


def starting(name: str, loop: Statement, routine: Routine) -> Assign | None:
    """The statement before a loop that gives a variable its first value, if that could as well stand right above it."""
    if not routine.is_own(name) or name in routine.liveness.on_error[loop]:
        return None
    passed: list[Statement] = []
    for statement in reversed(routine.preceding(loop)):
        if name in mentions(statement):
            is_start = isinstance(statement, Assign) and assigned(statement) == name and name not in reads(statement)
            if not isinstance(statement, Assign) or not is_start:
                return None
            is_free = is_harmless(statement.value) and not routine.disturbs(passed, statement.value)
            return statement if is_free or all(can_swap(each, statement, routine.private) for each in passed) else None
        passed.append(statement)
    return None


def filtered(loop: Loop, routine: Routine) -> tuple[Expression | None, tuple[Statement, ...]]:
    """The test that an item must pass, and what is then done with it."""
    tests: list[Expression] = []
    statements = loop.body.statements
    while statements and (arm := lone_arm(statements[0])):
        skip = sole(arm.body)
        if len(statements) == 1:
            tests.append(arm.test)
            statements = arm.body.statements
        elif isinstance(skip, Continue) and not skip.name:
            tests.append(negate(arm.test, routine.dialect))
            statements = statements[1:]
        else:
            break
    return join("and", tests) if tests else None, statements


def only_runs(*nodes: Node) -> bool:
    """They could stand in a comprehension: they neither set a variable, jump, yield nor wait."""
    return not any(writes(each) or escapes(each) or any(part.anchor for part in each.nodes) for each in nodes)


def acts(node: Node) -> bool:
    return bool(effect_of(node) & Effect.ACTS)
