from collections.abc import Iterator, Sequence
from dataclasses import replace

from refactorgpt.code.conditions import MIRRORED
from refactorgpt.code.dialect import Dialect
from refactorgpt.code.editing import rewrite
from refactorgpt.code.effects import is_harmless, is_pure
from refactorgpt.code.expressions import (
    LETTERS_PER_TOKEN,
    Binary,
    Call,
    Choice,
    Collection,
    Compare,
    Expression,
    Form,
    Index,
    Keyword,
    Lambda,
    Literal,
    Local,
    Not,
    Text,
    call,
    is_call,
    is_literal,
    literal,
    words_of,
)
from refactorgpt.code.nodes import Effect, same, same_run
from refactorgpt.code.routine import Routine
from refactorgpt.code.statements import Assign, Evaluate, Statement, assigned
from refactorgpt.code.variables import mentions_of, reads, writes
from refactorgpt.domain.snippet import Language
from refactorgpt.languages.python.hazards import LOOKS
from refactorgpt.smells import measures
from refactorgpt.techniques.base import Lesson, Move, Offer, Technique

NOT_FOUND: dict[tuple[str, object], bool] = {
    ("==", -1): True,
    ("<", 0): True,
    ("!=", -1): False,
    (">", -1): False,
    (">=", 0): False,
}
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
        found: dict[Expression, Expression | None] = {
            each: _unconverted(each, routine) or _flattened(each, routine) or _as_operator(each, routine)
            for each in routine.all(Call)
        }
        found |= {
            each: _membership(each) or _found(each, self.dialect) or _emptiness(each) for each in routine.all(Compare)
        }
        found |= {each: _turned(each) for each in measures.backward_tests(routine)}
        found |= {each: _one_text(each, routine) for each in routine.all(Binary)}
        found |= {each: _from_the_end(each, self.dialect) for each in routine.all(Index)}
        for old, new in found.items():
            if new:
                yield Move(routine, [old], f"{self.quote(old)} says no more than {self.quote(new)}.", {old: new})
        for statement in routine.each(Evaluate):
            match statement.value:
                case Call(name="__setitem__", owner=Local() as whole, arguments=[key, value]) if is_harmless(key):
                    store = Assign(Index(whole, key), value, effect=Effect.UNKNOWN)
                    why = f"{self.quote(statement.value)} is an assignment."
                    yield Move(routine, [statement], why, rewrite([statement], store))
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
        case [Call(name="split" | "splitlines", owner=Expression(is_foreign=False)) as made] if is_call(
            conversion, "list"
        ):
            return made
        case [shown] if is_call(conversion, "str") and _is_made_text_anyway(conversion, routine):
            return None if isinstance(shown, Keyword | Form | Lambda | Choice) else shown
    inner = (
        conversion.arguments[0]
        if len(conversion.arguments) == 1 and is_call(conversion, "str", "int", "float")
        else None
    )
    giver = {"str": ("input", "str"), "int": ("int", "len"), "float": ("float",)}.get(conversion.name, ())
    return inner if is_call(inner, *giver) and not {conversion.name, *giver} & routine.variables else None


def _turned(test: Compare) -> Expression:
    return replace(
        test, left=test.right, operator=MIRRORED.get(test.operator, test.operator), right=test.left, origin=None
    )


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


def _found(test: Compare, dialect: Dialect) -> Expression | None:
    match test:
        case Compare(
            left=Call(name="find", owner=Local() as text, arguments=[Local() | Literal() as part]),
            right=Literal() as bound,
        ) if not (text.is_foreign or dialect.may_be_own(text, "find")):
            is_absent = NOT_FOUND.get((test.operator, bound.value))
            return None if is_absent is None else Compare(part, "not in" if is_absent else "in", text, effect=LOOKS)
    return None


def _emptiness(test: Compare) -> Expression | None:
    is_with_empty = test.operator == "==" and same(test.right, Collection("list", ()))
    return Not(test.left) if is_with_empty and test.left.type.startswith("list") else None


def _one_text(sum: Binary, routine: Routine) -> Expression | None:
    """`"_" + " "`, on one line."""
    left, right = words_of(sum.left), words_of(sum.right)
    is_short = left and right and len(left + right) < LETTERS_PER_TOKEN and len(set(routine.lines(sum))) == 1
    return literal(f"{left}{right}") if is_short and sum.operator == "+" else None


def _from_the_end(item: Index, dialect: Dialect) -> Expression | None:
    """`words[len(words) - 1]`. A dictionary with such keys would mean something else."""
    match item:
        case Index(owner=Local() as whole, position=Binary(left=size, operator="-", right=one)) if is_literal(one, 1):
            is_last = same(dialect.measured(size), whole) and whole.type.startswith(("list", "str", "tuple"))
            return replace(item, position=literal(-1)) if is_last else None
    return None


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


def _is_made_text_anyway(value: Expression, routine: Routine) -> bool:
    """An f-string asks for `__format__`, which an object may answer otherwise than `__str__`."""
    around, shown = routine.parents[value], value.children[-1]
    is_plain = isinstance(shown, Expression) and shown.type in ("str", "int", "float", "bool")
    return (isinstance(around, Text) and is_plain) or (is_call(around, "print") and len(around.children) == 2)


def _flattened(outer: Call, routine: Routine) -> Expression | None:
    """`max(max(a, b), c)` and `max([a, b])`."""
    match outer.arguments:
        case [Collection(kind="list" | "tuple", items=[_, _, *_] as items)] if is_call(outer, "min", "max"):
            is_plain = not any(isinstance(each, Form) and each.kind == "starred" for each in items)
            is_alone = sum(1 for each in routine.statement_of(outer).nodes if is_call(each, "min", "max")) == 1
            return replace(outer, arguments=tuple(items), origin=None) if is_plain and is_alone else None
        case [Call(arguments=[_, _, *_]) as inner, last] if is_call(outer, "min", "max") and is_call(inner, outer.name):
            values = (*inner.arguments, last)
            is_plain = is_harmless(last) and not any(isinstance(each, Keyword | Form) for each in values)
            return replace(outer, arguments=values, origin=None) if is_plain else None
    return None


def _as_operator(special: Call, routine: Routine) -> Expression | None:
    """A special method that is called by its name. Its own class may have a reason to."""
    match special:
        case Call(name=name, owner=Local() as whole) if not routine.name.startswith("__"):
            match name, special.arguments:
                case "__contains__", [Literal() | Local() as key]:
                    return Compare(key, "in", whole, effect=LOOKS)
                case "__getitem__", [Literal() | Local() as key]:
                    return Index(whole, key, effect=LOOKS)
                case "__len__" | "__str__" | "__repr__", [] if name.strip("_") not in routine.variables:
                    return call(name.strip("_"), whole, type="int" if name == "__len__" else "str")
    return None
