"""Some neighbouring statements, seen as a function to be: what goes in, what comes out, and how they end."""

from collections.abc import Sequence
from dataclasses import replace
from enum import Enum, auto

from refactorgpt.code.comments import spaced, stripped, trimmed
from refactorgpt.code.editing import substitute_in
from refactorgpt.code.effects import is_fixed, runs_later
from refactorgpt.code.expressions import Call, Collection, Expression, Global, Local, Name, Not, literal
from refactorgpt.code.flow import needs
from refactorgpt.code.nodes import Names, Node, find
from refactorgpt.code.routine import Routine
from refactorgpt.code.statements import (
    Assign,
    Block,
    Break,
    Case,
    Continue,
    Evaluate,
    ForEach,
    Function,
    Import,
    Jump,
    Loop,
    Return,
    Statement,
    Switch,
    escapes,
    escapes_of,
    leaves,
    length_of,
    lone_arm,
    when,
)
from refactorgpt.code.variables import in_order, uses, writes, writes_of
from refactorgpt.domain.caching import cached
from refactorgpt.naming import words
from refactorgpt.naming.job import Job

MOST_PARAMETERS = 5


class Exit(Enum):
    FALLS = auto()
    """Control goes on below them. Any jump in them lands there too."""
    RETURNS = auto()
    """They always end their function."""
    GUARDS = auto()
    """A whole row of tests that each leave by the same plain `return`, and otherwise hand nothing on."""
    MIXED = auto()


class Region:
    def __init__(self, routine: Routine, statements: Sequence[Statement]) -> None:
        self.routine = routine
        self.statements = tuple(statements)

    @cached
    def exit(self) -> Exit:
        jumps = escapes_of(self.statements)
        if jumps and leaves(self.statements) and all(isinstance(jump, Return) and jump.value for jump in jumps):
            return Exit.RETURNS
        if all(map(self._lands_below, jumps)):
            return Exit.FALLS
        is_plain = all(isinstance(jump, Return) and (not jump.value or is_fixed(jump.value)) for jump in jumps)
        hands_on = any(self.routine.is_read_after(self.statements[-1], name) for name in writes_of(self.statements))
        is_one_exit = len({jump.key for jump in jumps}) == 1 and not leaves(self.statements)
        beside = (*self.routine.preceding(self.statements[0])[-1:], *self.routine.following(self.statements[-1])[:1])
        has_them_all = len(jumps) > 1 and not any(lone_arm(each) and escapes(each) for each in beside)
        return Exit.GUARDS if is_plain and is_one_exit and has_them_all and not hands_on else Exit.MIXED

    def _lands_below(self, jump: Jump) -> bool:
        routine, last = self.routine, self.statements[-1]
        if isinstance(jump, Return):
            return not jump.value and routine.is_last_in(last, routine.body)
        if not isinstance(jump, Break | Continue) or jump.name:
            return False
        kinds = Loop if isinstance(jump, Continue) else Loop | Switch
        target = next(holder for holder in routine.holders(jump) if isinstance(holder, kinds))
        if isinstance(target, Loop):
            return isinstance(jump, Continue) and routine.is_last_in(last, target.body)
        block = routine.block_of(last)
        is_in_the_case = isinstance(routine.parents[block], Case) and routine.holder(block) is target
        # If the case's last `break` went with them, the call would fall into the next case.
        return (
            is_in_the_case
            and routine.is_last_in(last, block)
            and bool(routine.following(last) or _stops(block, routine))
        )

    @cached
    def needed_after(self) -> Names:
        """Of the variables that they set."""
        written, last = writes_of(self.statements), self.statements[-1]
        is_over = self.exit is Exit.RETURNS
        return frozenset(name for name in written if not is_over and self.routine.is_read_after(last, name))

    @cached
    def outputs(self) -> list[Local]:
        return _typed(self.needed_after, self.statements)

    @cached
    def inputs(self) -> list[Local]:
        return self.ordered(needs(self.statements, self.needed_after))

    def ordered(self, names: Names) -> list[Local]:
        """As the function around them brings them in."""
        found = {variable.name: variable for variable in _typed(names, self.statements)}
        own = [each.name for each in self.routine.function.parameters] + [each.name for each in self.routine.all(Local)]
        return [found[name] for name in dict.fromkeys(own) if name in found]

    @property
    def results(self) -> tuple[str, ...]:
        if self.exit is Exit.RETURNS:
            return (self.routine.function.result,)
        return ("bool",) if self.exit is Exit.GUARDS else tuple(variable.type for variable in self.outputs)

    def obstacle(self) -> str | None:
        routine, statements = self.routine, self.statements
        if routine.is_inner:
            return "it stands in an inner function"
        if anchor := next((node.anchor for each in statements for node in each.nodes if node.anchor), None):
            return anchor
        if self.exit is Exit.MIXED:
            return "it jumps out of the code around it on some paths, and not on others"
        turning = {each.target.key for each in routine.holders(statements[0]) if isinstance(each, ForEach)}
        if hidden := [each.name for each in find(Global, *statements) if each.key in turning]:
            return f"`{hidden[0]}` is a global, which would reach it past its parameters"
        if modules := _imported_inside(routine) & {each.name for each in find(Name, *statements)}:
            return f"`{min(modules)}` is imported inside {routine.label}"
        written = writes_of(statements)
        if seen := written & (routine.shared | {routine.function.receiver}):
            return f"code that runs later sees `{min(seen)}`"
        if late := [each.name for each in self.inputs if self._may_go_stale(each.name)]:
            return f"a parameter would not follow `{late[0]}` when other code sets it"
        if handled := written & routine.liveness.on_error[statements[0]]:
            return f"a handler around it reads `{min(handled)}`"
        if unset := [each.name for each in self.inputs if not routine.is_set_before(statements[0], each.name)]:
            return f"`{unset[0]}` may have no value yet"
        return self._excess()

    def _may_go_stale(self, name: str) -> bool:
        routine = self.routine
        if name not in routine.shared:
            return False
        is_set_inside = any(name in writes(each.body) & each.pinned for each in routine.all(Function))
        settings = routine.settings(name)
        is_set_again = len(settings) > (0 if name in routine.parameters else 1) or any(
            isinstance(around, Loop) for each in settings for around in (each, *routine.ancestors(each))
        )
        is_held = any(runs_later(use, each) for each in self.statements for use in uses(name, each))
        return is_set_inside or (is_held and is_set_again and routine.dialect.features.closures_see_changes)

    def _excess(self) -> str | None:
        if len(self.outputs) > self.routine.dialect.most_results:
            return f"it would have {len(self.outputs)} results"
        count = sum(1 for each in self.inputs if each.name != self.routine.function.receiver)
        return f"it would need {count} parameters" if count > MOST_PARAMETERS else None

    def as_body(self, statements: Sequence[Statement], outputs: Sequence[Local]) -> tuple[Statement, ...]:
        """These statements, or a pattern of them, as the body of a function."""
        if self.exit is Exit.RETURNS:
            return trimmed(statements)
        if self.exit is Exit.GUARDS:
            refusals = {
                jump: replace(jump, value=literal(False), origin=None)
                for jump in find(Return, *statements)
                if jump in escapes_of(statements)
            }
            return (*trimmed(substitute_in(statements, refusals)), Return(literal(True)))
        ending = Return(_together(outputs) if outputs else None)
        exits = {jump: replace(ending, above=jump.above, after=jump.after) for jump in escapes_of(statements)}
        body = trimmed(substitute_in(statements, exits))
        if length_of(body) <= 2:
            body = tuple(spaced(each, 0) for each in body)
        return body if not outputs or leaves(body) else (*body, ending)

    def calling(self, call: Call, outputs: Sequence[Local]) -> Statement:
        if self.exit is Exit.RETURNS:
            return Return(call)
        if self.exit is Exit.GUARDS:
            return when(Not(call), [stripped(escapes_of(self.statements)[0])])
        return Assign(_together(outputs), call) if outputs else Evaluate(call)

    @cached
    def job(self) -> Job:
        outputs = [()] if self.exit is Exit.RETURNS else [words.stem(each.name) for each in self.outputs]
        is_a_step = len(self.outputs) == 1 and any(each.name == self.outputs[0].name for each in self.inputs)
        return Job(self.statements, outputs, self.routine.dialect, self.exit is Exit.GUARDS, is_a_step)


def _imported_inside(routine: Routine) -> set[str]:
    """Of a script, those that only one of its branches imports."""
    imports = (
        each
        for each in routine.all(Import)
        if not routine.is_script or any(lone_arm(holder) for holder in routine.holders(each))
    )
    return {name.split()[-1].partition(".")[0] for each in imports for name in each.names}


def _together(variables: Sequence[Local]) -> Expression:
    plain = [Local(variable.name, type=variable.type) for variable in variables]
    return plain[0] if len(plain) == 1 else Collection("tuple", tuple(plain), is_bare=True)


def _typed(names: Names, statements: Sequence[Node]) -> list[Local]:
    """Each with the type that all its mentions have."""
    mentions = find(Local, *statements)
    found = []
    for variable in in_order(names, statements):
        types = {each.type for each in mentions if each.name == variable.name}
        found.append(Local(variable.name, type=types.pop() if len(types) == 1 else ""))
    return found


def _stops(body: Block, routine: Routine) -> bool:
    """Whether the switch ends with this case, even without a `break`."""
    case, switch = routine.parents[body], routine.holder(body)
    return (
        isinstance(case, Case) and isinstance(switch, Switch) and (not case.falls_through or case is switch.cases[-1])
    )
