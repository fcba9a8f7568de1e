from collections.abc import Iterator, Sequence
from dataclasses import replace

from refactorgpt.code.dialect import Words
from refactorgpt.code.editing import renaming
from refactorgpt.code.expressions import NUMBERS, Binary, Local, is_local
from refactorgpt.code.routine import Routine
from refactorgpt.code.statements import Assign, assigned
from refactorgpt.code.variables import uses, writes
from refactorgpt.naming import values, words
from refactorgpt.smells import measures
from refactorgpt.techniques.base import Lesson, Move, Offer, Phase, Technique

EXAMPLE = """\
def sale_price(price, quantity, is_member):
    if quantity >= 10:
        price -= price // 10
    if is_member:
        price -= 50
    return price * quantity
"""
IN_JAVA = """\
class Shop {
    static int salePrice(int price, int quantity, boolean isMember) {
        if (quantity >= 10) {
            price -= price / 10;
        }
        if (isMember) {
            price -= 50;
        }
        return price * quantity;
    }
}
"""


class RemoveAssignmentsToParameters(Technique):
    name = "remove_assignments_to_parameters"
    title = "Remove Assignments to Parameters"
    smell = "a parameter is overwritten"
    lesson = Lesson(
        (
            "Give the changing value a variable of its own, where the parameter is first changed.",
            "Use that variable from there on.",
        ),
        "When the parameter is only tidied or given a default once, which is idiom.",
        EXAMPLE,
        IN_JAVA,
    )
    phase = Phase.DIVIDE
    order = 40

    def look_at(self, routine: Routine) -> Iterator[Offer]:
        changed = (
            sorted(routine.parameters & writes(routine.body))
            if self.is_forced
            else measures.overwritten_parameters(routine)
        )
        # Like parameters are treated all or none.
        if not self.is_forced and not all(any(self._separated(name, routine)) for name in changed):
            return
        copied = {each.value.name for each in routine.each(Assign) if assigned(each) and isinstance(each.value, Local)}
        # Its author has kept what was given.
        for name in (each for each in changed if self.is_forced or each not in copied):
            if routine.is_own(name):
                yield from self._separated(name, routine)
            else:
                yield self.refuse(routine, routine.settings(name), f"code that runs later sees `{name}`")

    def _separated(self, name: str, routine: Routine) -> Iterator[Offer]:
        first = next(each for each in routine.body.statements if name in writes(each))
        settings = [each for each in routine.settings(name) if isinstance(each, Assign)]
        new = self.new_local(self._names(name, settings, routine), routine)
        if not new:
            return
        variable = Local(new, type=next(each.type for each in routine.function.parameters if each.name == name))
        changes = renaming(uses(name, *routine.following(first)), new)
        if isinstance(first, Assign) and assigned(first) == name and name not in writes(first.value):
            changes[first] = (replace(first, target=variable, origin=None),)
        elif isinstance(first, Assign) and is_local(first.target, name) and self._is_arithmetic(first):
            start = Binary(Local(name, type=variable.type), first.operator, first.value, type=variable.type)
            changes[first] = (Assign(variable, start, above=first.above, after=first.after),)
        else:
            changes |= renaming(uses(name, first), new)
            changes[first] = (
                Assign(variable, Local(name, type=variable.type), above=first.above),
                replace(first, above=()),
            )
        why = (
            f"{routine.label} overwrites its parameter `{name}`, so what it was given is lost. `{new}` takes the "
            "changes."
        )
        yield Move(routine, [first], why, changes, names=[new])

    def _is_arithmetic(self, update: Assign) -> bool:
        """Written out, it needs no cast and changes no list in place."""
        types = {update.target.type, update.value.type}
        return bool(update.operator) and (types <= {"int"} or (update.target.type == "double" and types <= NUMBERS))

    def _names(self, name: str, settings: Sequence[Assign], routine: Routine) -> Iterator[Words]:
        own = () if words.is_vague(name) else words.stem(name)
        if {"remaining", "left", "current", *words.PREPOSITIONS} & set(own) and not self.is_forced:
            return
        operators = {each.operator or getattr(each.value, "operator", "") for each in settings}
        loops = any(routine.loop_around(routine.statement_of(each)) for each in settings)
        if loops and operators & {"-", "//", "/", "%"} and (own or not operators & {"+", "*"}) and "*" not in operators:
            yield ("remaining", *own)
        if len(settings) == 1 and not isinstance(settings[0].value, Binary):
            yield from values.of_operation(settings[0].value)
        if own or self.is_forced:
            yield ("current" if loops else "adjusted", *(own or words.stem(name)))
