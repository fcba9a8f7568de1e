from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from refactorgpt.code.conditions import truth
from refactorgpt.code.editing import rewrite
from refactorgpt.code.effects import is_pure
from refactorgpt.code.expressions import Call, Collection, Compare, Expression, Local, call, is_local
from refactorgpt.code.loops import as_sum, length_term, starting
from refactorgpt.code.nodes import Node, same
from refactorgpt.code.routine import Routine
from refactorgpt.code.statements import Assign, ForEach, Return, assigned, called, lone_arm, sole
from refactorgpt.code.variables import mentions
from refactorgpt.domain.snippet import Language
from refactorgpt.languages.python.hazards import COPIES
from refactorgpt.techniques.base import Lesson, Move, Offer, Technique
from refactorgpt.techniques.support.reductions import reductions

HASHABLE = ("int", "str", "bool")
EXAMPLE = """\
def unique(names: list[str]):
    kept = []
    for name in names:
        if name not in kept:
            kept.append(name)
    return kept
"""


class UseSet(Technique):
    name = "use_set"
    title = "Use a Set"
    smell = "a list is searched again and again, to find or to drop repeats"
    lesson = Lesson(
        ("Check that the items are numbers or text.", "Let a set or a dictionary remember which have been seen."),
        "When the items may be lists or dictionaries, which a set refuses.",
        EXAMPLE,
    )
    case_of = "substitute_algorithm"
    language = Language.PYTHON
    order = 36

    def look_at(self, routine: Routine) -> Iterator[Offer]:
        for each in reductions(routine):
            added, test = called(each.actions[0]), each.test
            if (
                each.actions[1:]
                or not added
                or added.name != "append"
                or not isinstance(added.owner, Local)
                or len(added.arguments) != 1
            ):
                continue
            item, start = added.arguments[0], starting(added.owner.name, each.loop, routine)
            if (
                not start
                or not same(start.value, Collection("list", ()))
                or not same(test, Compare(item, "not in", added.owner))
            ):
                continue
            if item.type not in HASHABLE or not is_pure(item) or added.owner.name in mentions(item):
                yield self.refuse(routine, [each.loop], "the items may be of a kind that has no hash")
                continue
            keys = call("dict.fromkeys", replace(each, test=None).generator(item), effect=COPIES)
            changes = each.assigning(start, call("list", keys, type=f"list[{item.type}]", effect=COPIES))
            yield Move(
                routine,
                [each.loop],
                f"In {routine.label}, a loop searches its own result to drop repeats.",
                changes,
                is_faster=True,
            )
        for loop in routine.each(ForEach):
            yield from self._pairs(loop, routine)
        for setting in routine.each(Assign) if self.is_forced else ():
            yield from self._seen(setting, routine)

    def _pairs(self, loop: ForEach, routine: Routine) -> Iterator[Offer]:
        inner, ending = sole(loop.body), next(iter(routine.following(loop)), None)
        counts = [count for each in (loop, inner) if each and (count := self.dialect.count_of(each))]
        arm = lone_arm(sole(inner.body)) if isinstance(inner, ForEach) else None
        sides = [
            entry for side in (arm and self.dialect.equality(arm.test)) or () if (entry := self.dialect.entry(side))
        ]
        found = sole(arm.body) if arm else None
        if len(counts) < 2 or len(sides) < 2 or not isinstance(found, Return) or not isinstance(ending, Return):
            return
        whole, (outer, later) = sides[0][0], counts
        length = Counter({length_term(whole): 1})
        covers = not any(as_sum(outer.start, routine).values()) and as_sum(outer.stop, routine) in (
            length,
            Counter({**length, 1: -1}),
        )
        covers = covers and (as_sum(later.start, routine), as_sum(later.stop, routine)) == (
            Counter({outer.index.name: 1, 1: 1}),
            length,
        )
        is_paired = same(whole, sides[1][0]) and {each[1].key for each in sides} == {outer.index.key, later.index.key}
        if covers and is_paired and {truth(found.value), truth(ending.value)} == {True, False}:
            if self.dialect.item_type(whole) not in HASHABLE:
                yield self.refuse(routine, [loop], "the items may be of a kind that has no hash")
                return
            test = Compare(
                call("len", call("set", whole), type="int"),
                "<" if truth(found.value) else "==",
                call("len", whole, type="int"),
            )
            yield Move(
                routine,
                [loop],
                f"In {routine.label}, two loops compare every pair to find a repeat.",
                rewrite([loop, ending], Return(test)),
                is_faster=True,
            )

    def _seen(self, setting: Assign, routine: Routine) -> Iterator[Offer]:
        """A list that is only added to, and asked whether it holds something."""
        name = assigned(setting)
        if (
            not name
            or not same(setting.value, Collection("list", ()))
            or not routine.is_own(name)
            or len(routine.settings(name)) > 1
        ):
            return
        changes: dict[Node, Node] = {setting.value: call("set", effect=COPIES)}
        items: list[Expression] = []
        for use in routine.readings(name):
            around = routine.parents[use]
            added = routine.parents[around]
            if isinstance(around, Compare) and "in" in around.operator and around.right is use:
                items.append(around.left)
            elif isinstance(added, Call) and added.name == "append" and is_local(added.owner, name):
                changes[around] = replace(around, name="add")  # type: ignore[call-arg]
                items += added.arguments
            else:
                return
        if items and all(item.type in HASHABLE for item in items):
            yield Move(
                routine,
                [setting],
                f"In {routine.label}, `{name}` is only asked what it holds, which a set answers at once.",
                changes,
                is_faster=True,
            )
        elif items:
            yield self.refuse(routine, [setting], "the items may be of a kind that has no hash")
