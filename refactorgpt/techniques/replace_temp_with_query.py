from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from refactorgpt.code.editing import remove
from refactorgpt.code.effects import commutes, is_harmless, is_pure, makes_an_object
from refactorgpt.code.expressions import Call, Literal, Local, Name
from refactorgpt.code.iterators import drains
from refactorgpt.code.routine import Routine
from refactorgpt.code.statements import Assign, Loop, Return, assigned, blocks_of
from refactorgpt.code.variables import SCOPES, reads, uses, writes
from refactorgpt.naming import words
from refactorgpt.smells import measures
from refactorgpt.techniques.base import Lesson, Offer, Phase
from refactorgpt.techniques.support.extraction import Additions, Extraction
from refactorgpt.techniques.support.regions import Region

Temp = tuple[Routine, Assign]
EXAMPLE = """\
class Carpet:
    def __init__(self, width, length):
        self.width = width
        self.length = length

    def price(self):
        area = self.width * self.length
        return area * 12

    def label(self):
        area = self.width * self.length
        return f"{area} sq m"
"""
IN_JAVA = """\
class Carpet {
    private final int width;
    private final int length;

    Carpet(int width, int length) {
        this.width = width;
        this.length = length;
    }

    int price() {
        int area = width * length;
        return area * 12;
    }

    String label() {
        int area = width * length;
        return area + " sq m";
    }
}
"""


class ReplaceTempWithQuery(Extraction):
    name = "replace_temp_with_query"
    title = "Replace Temp with Query"
    smell = "a variable holds a computation that several methods need"
    lesson = Lesson(
        (
            "Check that the value depends only on fields and parameters.",
            "Move the formula into a method that is named after the variable.",
            "Call that wherever asking again gives the same answer.",
        ),
        "When what it depends on changes while the variable is in use, or when asking again in a loop would cost more.",
        EXAMPLE,
        IN_JAVA,
    )
    phase = Phase.SHARE
    order = 28

    def offers(self) -> Iterator[Offer]:
        found: dict[tuple[str, str, int], list[Temp]] = defaultdict(list)
        for routine in self.routines:
            for setting in self._temps(routine) if self.is_forced else measures.formulas(routine):
                found[getattr(routine.owner, "name", ""), routine.function.receiver, setting.value.key].append(
                    (routine, setting)
                )
        for temps in found.values():
            if (len({routine for routine, _ in temps}) > 1 or self.is_forced) and not temps[0][0].is_inner:
                yield self._query(temps)

    def _temps(self, routine: Routine) -> Iterator[Assign]:
        given = {routine.function.receiver} | routine.parameters - writes(routine.body)
        for each in routine.each(Assign) if not routine.is_script else ():
            is_once = assigned(each) and routine.is_own(assigned(each)) and len(routine.settings(assigned(each))) == 1
            is_computed = (
                not isinstance(each.value, Name | Literal) and each.value.size > 2 and not makes_an_object(each.value)
            )
            if (
                is_once
                and is_computed
                and is_pure(each.value)
                and reads(each.value) <= given
                and assigned(each) not in given
            ):
                yield each

    def _query(self, temps: Sequence[Temp]) -> Offer:
        (host, first), additions = temps[0], Additions()
        own = words.stem(assigned(first))
        # A function must not share its name with a variable that would hide it.
        names = [own if host.owner else (), ("calculate", *own) if words.says_something(own) else ()]
        inputs = Region(host, [first]).ordered(reads(first.value))
        helper = self.add(additions, host, names, inputs, [first.value.type], [Return(replace(first.value))])
        if isinstance(helper, str):
            return self.refuse(host, [first], helper)
        for routine, setting in temps:
            if setting.target.type == first.value.type and _can_ask_again(setting, routine, helper.call):
                additions.changes |= remove(setting) | dict.fromkeys(routine.readings(assigned(setting)), helper.call)
            else:
                additions.changes[setting.value] = helper.call
        fault = (
            f"is worked out in {len(temps)} places"
            if temps[1:]
            else f"depends only on what {host.label} is given or holds"
        )
        return additions.move(
            host,
            [first],
            f"`{assigned(first)}` {fault}. As {additions.listed}, the formula stands once, for all to ask.",
        )


def _can_ask_again(setting: Assign, routine: Routine, call: Call) -> bool:
    name, value, rest = assigned(setting), setting.value, routine.following(setting)
    users = [each for each in rest if name in reads(each)]
    if not users or not routine.is_own(name) or setting.after.strip() or routine.is_read_beyond(users, name):
        return False
    span = rest[: rest.index(users[-1]) + 1]
    last = span[-1]
    runs_before = (*span[:-1], last.value) if isinstance(last, Assign) else span
    readings: list[Local] = routine.readings(name)
    repeats = any(
        isinstance(each, (Loop, *SCOPES)) and setting not in each.nodes
        for use in readings
        for each in routine.ancestors(use)
    )
    if repeats or routine.disturbs(runs_before, value) or drains(value, routine):
        return False
    first = uses(name, users[0])[0]
    is_first = users[0] is rest[0] and not any(first in body.nodes for body in blocks_of(users[0]))
    return is_harmless(value) or (is_first and commutes(value, first, users[0]))
