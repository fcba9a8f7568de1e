from collections.abc import Iterator, Sequence
from dataclasses import replace

from refactorgpt.code.editing import rewrite
from refactorgpt.code.effects import is_pure
from refactorgpt.code.expressions import Call, Collection, Compare, Expression, Literal, Local, is_call
from refactorgpt.code.nodes import same_run
from refactorgpt.code.routine import Routine
from refactorgpt.code.statements import Assign, Statement, assigned
from refactorgpt.code.variables import mentions_of, reads, writes
from refactorgpt.domain.snippet import Language
from refactorgpt.languages.python.hazards import LOOKS
from refactorgpt.techniques.base import Lesson, Move, Offer, Technique

EXAMPLE = """\
def first_two_swapped(items: list[int]):
    held = items[0]
    items[0] = items[1]
    items[1] = held
    return items
"""
MEANS_ABSENT = {("==", 0): True, ("<", 1): True, ("!=", 0): False, (">", 0): False, (">=", 1): False}


class UsePlainForm(Technique):
    name = "use_plain_form"
    title = "Say It Plainly"
    smell = "a swap, a conversion or a test takes a detour"
    lesson = Lesson(
        (
            "Swap two values in one assignment.",
            "Leave out a conversion to the type that a value has already.",
            "Use `in` where a count is only compared with zero.",
        ),
        "When the variable that held a value for the swap is read later.",
        EXAMPLE,
    )
    language = Language.PYTHON
    order = 14

    def look_at(self, routine: Routine) -> Iterator[Offer]:
        found: dict[Expression, Expression | None] = {each: _unconverted(each, routine) for each in routine.all(Call)}
        found |= {each: _membership(each) for each in routine.all(Compare)}
        for old, new in found.items():
            if new:
                yield Move(routine, [old], f"{self.quote(old)} says no more than {self.quote(new)}.", {old: new})
        for held in routine.each(Assign):
            old_ones = (held, *routine.following(held)[:2])
            if (swap := _swap(old_ones, routine)) and routine.fits(swap, held):
                yield Move(
                    routine,
                    old_ones,
                    f"In {routine.label}, `{assigned(held)}` only helps to swap two values.",
                    rewrite(old_ones, swap),
                )


def _unconverted(conversion: Call, routine: Routine) -> Expression | None:
    """Only where the type is sure: a hint or an example does not keep a caller from passing something else."""
    match conversion.arguments:
        case [Call(arguments=[Call() as made]) as copy] if is_call(conversion, "len") and is_call(copy, "list"):
            return replace(conversion, arguments=(made,)) if is_call(made, "set", "sorted") else None
    inner = (
        conversion.arguments[0]
        if len(conversion.arguments) == 1 and is_call(conversion, "str", "int", "float")
        else None
    )
    giver = {"str": ("input", "str"), "int": ("int", "len"), "float": ("float",)}.get(conversion.name, ())
    return inner if is_call(inner, *giver) and not {conversion.name, *giver} & routine.variables else None


def _membership(test: Compare) -> Expression | None:
    counting = test.left
    if not isinstance(counting, Call) or counting.name != "count" or not counting.owner or len(counting.arguments) != 1:
        return None
    is_absent = (
        MEANS_ABSENT.get((test.operator, test.right.value))
        if isinstance(test.right, Literal) and isinstance(test.right.value, int)
        else None
    )
    if is_absent is None or not counting.owner.type.startswith(("list", "str")) or not is_pure(counting):
        return None
    return Compare(counting.arguments[0], "not in" if is_absent else "in", counting.owner, effect=LOOKS)


def _swap(statements: Sequence[Statement], routine: Routine) -> Assign | None:
    match statements:
        case [
            Assign(target=Local() as held, operator="") as keep,
            Assign(operator="") as move,
            Assign(operator="") as put,
        ]:
            first, second = move.target, put.target
            is_a_swap = same_run([keep.value, move.value, put.value], [first, second, held]) and is_pure(first, second)
            is_apart = not mentions_of([first, second]) & {held.name} and not writes(move) & reads(second)
            if is_a_swap and is_apart and not routine.is_read_after(put, held.name):
                both = [Collection("tuple", pair, is_bare=True) for pair in ((first, second), (move.value, keep.value))]
                return Assign(both[0], both[1], effect=move.effect | put.effect, anchor=move.anchor or put.anchor)
    return None
