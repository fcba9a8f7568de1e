from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from refactorgpt.code.clones import shape
from refactorgpt.code.dialect import Words
from refactorgpt.code.editing import substitute
from refactorgpt.code.effects import MUTATORS, commutes, is_pure, makes_an_object, runs_later
from refactorgpt.code.expressions import (
    NUMBERS,
    Binary,
    Call,
    Choice,
    Collection,
    Compare,
    Expression,
    Form,
    Index,
    Local,
    Logical,
    Not,
    Pair,
    is_local,
)
from refactorgpt.code.iterators import drains
from refactorgpt.code.nodes import Node, find
from refactorgpt.code.routine import Routine
from refactorgpt.code.statements import Arm, Assign, Block, Loop, Statement, Throw, assigned, blocks_of
from refactorgpt.code.variables import SCOPES, mentions, own_names
from refactorgpt.naming import conditions, values, words
from refactorgpt.smells import measures
from refactorgpt.techniques.base import Lesson, Move, Offer, Phase, Technique

LEAST_SIZE = 5
LEAST_OPERATIONS = 3
MOST_OFFERS = 12
EXAMPLE = """\
def route(address):
    if address.strip().lower() == "":
        return "bounce"
    if address.strip().lower().endswith(".org"):
        return "local"
    return address.strip().lower()
"""
IN_JAVA = """\
class Mail {
    static String route(String address) {
        if (address.trim().toLowerCase().isEmpty()) {
            return "bounce";
        }
        if (address.trim().toLowerCase().endsWith(".org")) {
            return "local";
        }
        return address.trim().toLowerCase();
    }
}
"""


class ExtractVariable(Technique):
    name = "extract_variable"
    title = "Extract Variable"
    smell = "an expression is hard to read, or is computed more than once"
    lesson = Lesson(
        (
            "Check that the expression changes nothing.",
            "Assign it to a new variable, just before the statement that needs it first.",
            "Use the variable wherever the expression still has that value.",
        ),
        "When something guards the expression. Moved above `count > 0 and`, a division by `count` fails where it did "
        "not.",
        EXAMPLE,
        IN_JAVA,
    )
    phase = Phase.SHARE
    order = 60
    is_blind_to_copies = True

    def look_at(self, routine: Routine) -> Iterator[Offer]:
        copies: dict[int, list[Expression]] = defaultdict(list)
        for node in routine.parents:
            if isinstance(node, Binary | Call | Index | Choice | Logical | Not) and self._can_stand_alone(
                node, routine
            ):
                copies[node.key].append(node)
        repeated = [each for each in copies.values() if each[1:] and not _is_always_inside_more(each, routine)]
        for found in sorted(repeated, key=lambda each: -each[0].size * len(each))[:MOST_OFFERS]:
            yield from self._repeated(found, routine)
        for arm in routine.all(Arm):
            is_alone = self.is_forced or not copies[arm.test.key][1:]
            if is_alone and measures.operations(arm.test) >= LEAST_OPERATIONS and isinstance(arm.test, Logical):
                yield from self._condition(arm, routine)
        for found in copies.values() if self.is_forced else ():
            if (
                not found[1:]
                and not isinstance(routine.parents[found[0]], Statement | Arm)
                and found[0].size > LEAST_SIZE
            ):
                yield from self._named(
                    found, routine, self._names(found, routine), "is hard to take in where it stands"
                )

    def _can_stand_alone(self, node: Expression, routine: Routine) -> bool:
        around = routine.parents[node]
        is_stored = _is_a_target(node, routine) or (isinstance(around, Call) and node is around.function)
        if self.dialect.measured(node) and not self.is_forced:
            return False
        if node.size < (3 if self.is_forced else LEAST_SIZE) or is_stored or not is_pure(node) or makes_an_object(node):
            return False
        if any(
            isinstance(each, SCOPES) for each in routine.ancestors(node) if each is not routine.function
        ) and runs_later(node, routine.body):
            return False
        inner = (
            own_names(each)
            for each in routine.ancestors(node)
            if isinstance(each, SCOPES) and each is not routine.function
        )
        return self.dialect.can_name(node.type) and all(mentions(node).isdisjoint(names) for names in inner)

    def _repeated(self, found: Sequence[Expression], routine: Routine) -> Iterator[Offer]:
        first = routine.statement_of(found[0])
        rest = routine.following(first)
        holders = [each for each in (first, *rest) if any(copy in each.nodes for copy in found)]
        span = (first, *rest[: rest.index(holders[-1]) + 1]) if holders[1:] else (first,)
        same = [copy for copy in found if any(copy in each.nodes for each in span)]
        runs_before = span if blocks_of(span[-1]) or not isinstance(span[-1], Assign) else (*span[:-1], span[-1].value)
        if same[1:] and (routine.disturbs(runs_before, found[0]) or drains(found[0], routine)):
            yield self.refuse(routine, span, f"the value of {self.quote(found[0])} may change between its copies")
        elif _may_be_a_new_collection(found[0]) and sum(_is_kept(each, routine) for each in same) > 1:
            yield self.refuse(routine, span, f"{self.quote(found[0])} may make a collection, and each copy its own")
        elif len(same) == len(found) and (setting := _only_tidied(found, first, routine)):
            why = f"In {routine.label}, `{assigned(setting)}` is only ever used as {self.quote(found[0])}."
            tidied = substitute(found[0], {find(Local, found[0])[0]: setting.value})
            changes: dict[Node, Node] = {each: replace(setting.target, origin=None) for each in found}
            yield Move(routine, [setting], why, {**changes, setting: replace(setting, value=tidied)})
        elif same[1:] and (len(same) == len(found) or self.is_forced):
            yield from self._named(same, routine, self._names(same, routine), f"is worked out {len(same)} times")

    def _names(self, found: Sequence[Expression], routine: Routine) -> list[Words]:
        value = found[0]
        if isinstance(value, Logical | Not):
            return [
                *conditions.of_question(value, self.dialect),
                *(conditions.plainly(value) if self.is_forced else ()),
            ]
        around = [routine.parents[each] for each in found]
        shown = [
            values.of_use(each, outer, routine.parents.get(outer))
            for each, outer in zip(found, around, strict=True)
            if not isinstance(outer, Assign)
        ]
        is_plain = isinstance(value, Binary) and not self.is_forced and value.size * len(found) < 24
        operation = [] if is_plain else list(values.of_operation(value))
        asked = (
            [values.of_result(value, self.dialect)]
            if not isinstance(value, Call) or value.name not in values.PARTICIPLES
            else []
        )
        return [each for each in (*asked, *shown, *operation) if words.says_something(each)] + (
            [("part",), ("other", "part")] if self.is_forced else []
        )

    def _condition(self, arm: Arm, routine: Routine) -> Iterator[Offer]:
        assert isinstance(arm.test, Logical)
        names = [*conditions.of_question(arm.test, self.dialect), *conditions.of_consequence(arm, routine)]
        yield from self._named([arm.test], routine, names, "has too many parts to take in")
        is_about_one_value = len({each.left.key for each in find(Compare, arm.test)}) == 1
        for part in () if is_about_one_value and not self.is_forced else arm.test.operands:
            is_a_question = isinstance(part, Logical) and self._can_stand_alone(part, routine)
            # A placeholder stands for the whole test on its line.
            if is_a_question and any(own := self._names([part], routine)):
                yield from self._named([part], routine, own, "is one question among several")

    def _named(
        self, found: Sequence[Expression], routine: Routine, names: Sequence[Words], fault: str
    ) -> Iterator[Offer]:
        value, statement = found[0], routine.statement_of(found[0])
        is_in_a_block = any(isinstance(each, Block) for each in _between(value, statement, routine))
        if (
            is_in_a_block
            or not commutes(value, value, statement, routine.private)
            or (isinstance(statement, Loop) and routine.disturbs([statement], value))
        ):
            yield self.refuse(routine, [statement], f"{self.quote(value)} must stay after what guards it")
            return
        placeholder = f"line{routine.lines(value)[0]}"
        name = self.new_local(names, routine) or self.preferred(placeholder)
        setting = Assign(Local(name, type=value.type), replace(value), above=statement.above)
        changes: dict[Node, Node | tuple[Statement, ...]] = {each: Local(name, type=value.type) for each in found}
        changes[statement] = (setting, replace(statement, above=()))
        why = f"In {routine.label}, {self.quote(value)} {fault}. `{name}` names it."
        if name not in routine.variables:
            unnamed = [name] if name == placeholder else []
            has_a_twin = any(shape(each) == shape(value) for each in routine.all(type(value)) if each not in found)
            # The items of a pair need not be what the whole is called after.
            is_of_a_pair = isinstance(value, Index) and isinstance(getattr(value.position, "value", None), int)
            is_plain = not has_a_twin and not is_of_a_pair and not isinstance(statement, Throw)
            yield Move(
                routine, [statement], why, changes, names=[name], unnamed=unnamed, is_a_matter_of_taste=not is_plain
            )


def _only_tidied(found: Sequence[Expression], first: Statement, routine: Routine) -> Assign | None:
    """The setting, right above, of a text that is read only by these like calls. It can be tidied there."""
    setting, value = next(iter(routine.preceding(first)[-1:]), None), found[0]
    name = assigned(setting)
    if not isinstance(setting, Assign) or not isinstance(value, Call) or not is_local(value.owner, name):
        return None
    is_alone = routine.is_own(name) and len(routine.readings(name)) == len(found) and len(routine.settings(name)) == 1
    is_first = not isinstance(first, Loop) and commutes(value, value, first, routine.private)
    is_in_the_head = not any(isinstance(each, Block) for each in _between(value, first, routine))
    is_plain = value.name in values.PARTICIPLES and not value.arguments and setting.value.type == "str"
    return setting if is_alone and is_first and is_in_the_head and is_plain else None


def _may_be_a_new_collection(value: Expression) -> bool:
    if not isinstance(value, Binary) or value.type or value.operator not in ("+", "-", "*", "|", "&", "^"):
        return False
    return value.operator == "*" or NUMBERS.isdisjoint(each.type for each in (value.left, value.right))


def _is_kept(value: Expression, routine: Routine) -> bool:
    around = routine.parents[value]
    return isinstance(around, Assign | Collection | Pair) or (isinstance(around, Call) and around.name in MUTATORS)


def _is_a_target(node: Node, routine: Routine) -> bool:
    """Also as one of several, as in `a[i], a[j] = a[j], a[i]`."""
    around = routine.parents[node]
    unpacks = isinstance(around, Collection) or (isinstance(around, Form) and around.kind == "starred")
    return _is_a_target(around, routine) if unpacks else node in around.targets


def _between(value: Node, statement: Statement, routine: Routine) -> Iterator[Node]:
    for around in routine.ancestors(value):
        if around is statement:
            return
        yield around


def _is_always_inside_more(found: Sequence[Expression], routine: Routine) -> bool:
    """Each copy is part of a larger expression that is repeated too."""
    outer = [
        next((each for each in routine.ancestors(copy) if isinstance(each, Binary | Call | Index)), None)
        for copy in found
    ]
    is_alike = all(outer) and len({each.key for each in outer if each}) == 1 and len(set(outer)) == len(outer)
    return is_alike and all(
        is_pure(each) and not makes_an_object(each) for each in outer if isinstance(each, Expression)
    )
