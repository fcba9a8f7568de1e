import re
from collections.abc import Iterator
from dataclasses import replace

from refactorgpt.code.comments import attached, comments_in, is_blank, opened, said
from refactorgpt.code.conditions import is_awkward, negate
from refactorgpt.code.editing import Changes, remove, rewrite
from refactorgpt.code.effects import changed_container, is_harmless
from refactorgpt.code.expressions import Call, Compare, Global, Local, Logical, Member, Not, is_literal, is_local
from refactorgpt.code.nodes import find, same
from refactorgpt.code.routine import Routine
from refactorgpt.code.statements import (
    Arm,
    Assign,
    Block,
    Continue,
    Declare,
    Definition,
    Evaluate,
    ForEach,
    Handler,
    If,
    Import,
    Jump,
    Other,
    Return,
    Statement,
    Switch,
    Throw,
    Try,
    assigned,
    called,
    is_docstring,
    leaves,
    lone_arm,
    sole,
)
from refactorgpt.naming import words
from refactorgpt.techniques.base import Lesson, Move, Offer, Technique

EXAMPLE = """\
def perimeter(width, height):
    area = width * height
    return 2 * (width + height)
"""
IN_JAVA = """\
class Rectangle {
    static int perimeter(int width, int height) {
        int area = width * height;
        return 2 * (width + height);
    }
}
"""


class RemoveDeadCode(Technique):
    name = "remove_dead_code"
    title = "Remove Dead Code"
    smell = "code can never run, or nothing reads what it makes"
    lesson = Lesson(
        (
            "Find a value that is overwritten or dropped before anything reads it, or a statement that does nothing.",
            "Check that working the value out has no effect, and cannot fail.",
            "Delete it, and then whatever only it needed.",
        ),
        "When a comment speaks of it, or when so much cannot run that it was surely meant to.",
        EXAMPLE,
        IN_JAVA,
    )
    order = 10
    clears_up = True

    def look_at(self, routine: Routine) -> Iterator[Offer]:
        yield from self._unused_variables(routine)
        for statement in routine.statements:
            if (why := self._why_idle(statement, routine)) and _can_go(statement, routine):
                # Some authors write `super()` in every constructor, and `pass` below a lone docstring.
                is_a_habit = bool(called(statement)) or (
                    isinstance(statement, Other) and any(map(is_docstring, routine.preceding(statement)[-1:]))
                )
                yield Move(routine, [statement], why, remove(statement), is_a_matter_of_taste=is_a_habit)
            elif isinstance(statement, Try) and _only_throws_again(statement):
                why = f"In {routine.label}, a handler only throws again what it has caught."
                yield Move(routine, [statement], why, rewrite([statement], *opened(statement.body)))
            elif isinstance(statement, If):
                yield from self._empty_branches(statement, routine)
                yield from self._idle_guard(statement, routine)
            elif (
                isinstance(statement, Jump)
                and (rest := routine.following(statement))
                and (self.is_forced or all(map(_does_no_work, rest)))
                and not any(map(comments_in, rest))
            ):
                yield Move(routine, rest, f"In {routine.label}, nothing can reach these lines.", remove(*rest))

    def _unused_variables(self, routine: Routine) -> Iterator[Offer]:
        """Those that only ever feed themselves."""
        settings = (each.target for each in routine.statements if isinstance(each, Assign | Declare))
        for name in dict.fromkeys(target.name for target in settings if isinstance(target, Local)):
            if name in routine.shared or name == routine.function.receiver or name.startswith("_"):
                continue
            users = list(dict.fromkeys(routine.statement_of(use) for use in routine.uses(name)))
            if all(each in users for each in routine.statements):
                # A function that is not written yet keeps what its author has begun.
                continue
            if all(_only_feeds(each, name, routine) and _can_go(each, routine) for each in users):
                yield Move(routine, users, f"In {routine.label}, nothing reads `{name}`.", remove(*users))
            elif not routine.readings(name) and all(map(_is_an_order, users)):
                bare_calls = {
                    each: (replace(Evaluate(each.value), above=each.above, after=each.after, below=each.below),)
                    for each in users
                    if isinstance(each, Assign)
                }
                yield Move(routine, users, f"In {routine.label}, nothing reads `{name}`.", bare_calls)
            elif self.is_forced and not routine.readings(name) and not is_harmless(*users[0].children):
                yield self.refuse(routine, users, f"nothing reads `{name}`, but working it out may have an effect")

    def _why_idle(self, statement: Statement, routine: Routine) -> str:
        match statement:
            case Assign(declared=hint) if hint and not self.dialect.features.has_static_types:
                # A type checker needs it for the later values.
                return ""
            case Assign(target=Local(name=name) as target, value=value) if is_harmless(value) and routine.is_own(name):
                is_copy = same(target, value) and not statement.operator
                if is_copy or (
                    not statement.effect
                    and not routine.is_read_after(statement, name)
                    and _is_set_again(statement, routine)
                ):
                    return f"In {routine.label}, this value of `{name}` is never read."
            case Other(kind="pass") if len(routine.block_of(statement).statements) > 1:
                return f"In {routine.label}, a `pass` stands beside other statements."
            case Continue(name="") if (loop := routine.loop_around(statement)) and routine.is_last_in(
                statement, loop.body
            ):
                if len(routine.block_of(statement).statements) > 1 and not _is_one_of_a_row(statement, routine):
                    return f"In {routine.label}, the loop goes on anyway after this `continue`."
            case Evaluate(value=Call(function=Global(name="super"), arguments=())) if routine.function.is_constructor:
                if routine.following(statement):
                    return f"{routine.label} calls `super()` anyway."
            case Other(kind="global", shape=shape) if _only_reads(shape, routine):
                return f"{routine.label} only reads what it declares `global`."
            case Return(value=None) if routine.preceding(statement) and routine.gives_nothing:
                is_in_a_case = any(isinstance(each, Switch) for each in routine.holders(statement))
                if routine.is_last_in(statement, routine.body) and not is_in_a_case:
                    return f"{routine.label} ends here anyway."
        return ""

    def _idle_guard(self, statement: If, routine: Routine) -> Iterator[Offer]:
        arm = lone_arm(statement)
        loop = sole(arm.body) if arm else None
        if not arm or not isinstance(loop, ForEach) or loop.otherwise or not isinstance(loop.source, Local):
            return
        whole = loop.source
        match arm.test:
            case Not(operand=Call(name="isEmpty", owner=asked, is_foreign=False)):
                is_idle = same(asked, whole) and whole.type.startswith("java.util.")
            case Compare(left=size, operator=">" | "!=", right=zero) if is_literal(zero, 0):
                is_idle = same(self.dialect.measured(size), whole) and whole.name in routine.private
            case _:
                is_idle = same(arm.test, whole) and whole.name in routine.private and whole.type.startswith("list")
        if is_idle:
            why = f"In {routine.label}, a loop over `{whole.name}` does nothing anyway when that is empty."
            yield Move(routine, [statement], why, rewrite([statement], *opened(arm.body)))

    def _empty_branches(self, statement: If, routine: Routine) -> Iterator[Offer]:
        last, otherwise = statement.arms[-1], statement.otherwise
        why = f"In {routine.label}, a branch does nothing."
        only, loop = sole(otherwise), routine.loop_around(statement)
        goes_on = isinstance(only, Continue) and not only.name and loop and routine.is_last_in(statement, loop.body)
        if otherwise and (goes_on or not otherwise.statements) and not comments_in(otherwise):
            yield Move(routine, [statement], why, {statement: replace(statement, otherwise=None)})
        # In a chain, an empty branch says that its case is known.
        elif otherwise and not statement.arms[1:] and not last.body.statements and not comments_in(last.body):
            test = negate(last.test, self.dialect)
            body = replace(otherwise, layout=replace(otherwise.layout, lead=last.body.layout.lead))
            if not is_awkward(test) and not leaves(otherwise.statements[:-1]):
                arms = (*statement.arms[:-1], Arm(test, body))
                changes: Changes = {statement: replace(statement, arms=arms, otherwise=None)}
                yield Move(routine, [statement], why, changes, is_a_matter_of_taste=len(find(Logical, test)) > 1)


def _does_no_work(statement: Statement) -> bool:
    """Work that cannot run was meant to, and is reported as a likely bug."""
    return isinstance(statement, Jump | Other) and not find(Call, statement) and not find(Local, statement)


def _is_set_again(statement: Assign, routine: Routine) -> bool:
    """A last value that nobody reads is more often a slip than dead code, and a reader should see it."""
    assert isinstance(statement.target, Local)
    name, settings = statement.target.name, routine.settings(statement.target.name)
    is_start = (statement is settings[0] or bool(statement.declared)) and len(settings) > 1
    return is_start or any(
        name in (getattr(t, "name", "") for t in each.targets) for each in routine.following(statement)
    )


def _only_feeds(statement: Statement, name: str, routine: Routine) -> bool:
    if isinstance(statement, Assign) and is_local(statement.target, name):
        return is_harmless(statement.value) and (not statement.effect or name in routine.private)
    call = called(statement)
    if isinstance(statement, Evaluate) and call and call.name in ("append", "add") and name in routine.private:
        return is_local(changed_container(call), name) and is_harmless(*call.arguments)
    return isinstance(statement, Declare)


def _can_go(statement: Statement, routine: Routine) -> bool:
    """Unless a comment speaks of it alone. A heading passes to a like statement right below."""
    if not is_blank(statement.after) or (
        isinstance(routine.block_of(statement), Block) and said(statement.below) and not routine.preceding(statement)
    ):
        return False
    if routine.is_guarded(statement) and find(Member, statement):
        # It may be there to find out whether the member is.
        return False
    rest = routine.following(statement)
    has_an_heir = bool(rest) and isinstance(rest[0], Assign | Declare) and not rest[0].above
    speaks_of_it = any(
        getattr(target, "name", "\0") in " ".join(attached(statement)).split() for target in statement.children
    )
    return not attached(statement) or (has_an_heir and not speaks_of_it)


def _only_throws_again(statement: Try) -> bool:
    def passes_it_on(handler: Handler) -> bool:
        only = sole(handler.body)
        is_the_same = (
            isinstance(only, Throw) and not only.cause and (not only.value or same(only.value, handler.variable))
        )
        return is_the_same and not comments_in(handler)

    is_plain = not (statement.otherwise or statement.final or statement.resources)
    return is_plain and bool(statement.body.statements) and all(map(passes_it_on, statement.handlers))


def _only_reads(declaration: str, routine: Routine) -> bool:
    """Whatever sets or deletes a global is anchored to its function."""
    others = (node for node in routine.parents if not (isinstance(node, Other) and node.kind == "global"))
    binds = any(node.anchor or isinstance(node, Import | Definition) for node in others)
    is_an_alias = any(
        re.search(rf"\bas {name}\b", routine.dialect.source.code) for name in re.findall(r"\w+", declaration)
    )
    return len(routine.statements) > 1 and not (binds or is_an_alias or routine.is_inner)


def _is_an_order(setting: Statement) -> bool:
    """A call that is made for its effect. What it returns is no resource, or an object that must be kept alive."""
    call = setting.value if isinstance(setting, Assign) and assigned(setting) else None
    verb = words.stem(call.name)[:1] if isinstance(call, Call) and call.owner else ()
    return verb in [(each,) for each in "save update delete insert remove commit send write".split()]


def _is_one_of_a_row(jump: Continue, routine: Routine) -> bool:
    """It ends a case, or the `if` before its own ends in the same way, and the two read alike."""
    holder = routine.holder(routine.block_of(jump))
    if isinstance(holder, Switch):
        return True
    earlier = routine.preceding(holder)[-1:] if isinstance(holder, If) else ()
    ends = (last for each in earlier if isinstance(each, If) for last in each.arms[-1].body.statements[-1:])
    return any(isinstance(last, Continue) for last in ends)
