import re
from collections.abc import Iterator
from dataclasses import replace

from refactorgpt.code.expressions import (
    PLAIN,
    Binary,
    Call,
    Choice,
    Collection,
    Expression,
    Form,
    Index,
    Keyword,
    Literal,
    Member,
    Name,
    Text,
    is_call,
    literal,
    text,
    words_of,
)
from refactorgpt.code.nodes import Effect, find
from refactorgpt.code.printer import ATOM, Unwritable, widest
from refactorgpt.code.routine import Routine
from refactorgpt.domain.snippet import Language
from refactorgpt.languages.python.dialect import PythonDialect
from refactorgpt.naming.job import is_logging
from refactorgpt.techniques.base import Lesson, Move, Offer, Technique
from refactorgpt.techniques.support.formatting import can_be_shown_at_once

LARGEST_FIELD = 14
PLACE = re.compile(r"(%(?:%|[sr]|0?\d*d|\d*(?:\.\d+)?f)?)")
EXAMPLE = """\
def score_line(points: int, rounds: int):
    return "Scored " + str(points) + " in " + str(rounds) + " rounds"
"""


class UseFString(Technique):
    name = "use_f_string"
    title = "Use an F-String"
    smell = "a message is added up from pieces, or filled in with `%`"
    lesson = Lesson(
        (
            "Write the fixed words as one string, with an `f` before it.",
            "Put each value in its place, in braces and without `str`.",
        ),
        "When a piece may be None or a number, which `+` refuses and an f-string would print.",
        EXAMPLE,
    )
    language = Language.PYTHON
    dialect: PythonDialect
    order = 52

    def look_at(self, routine: Routine) -> Iterator[Offer]:
        if self.dialect.serves_python_2:
            return
        yield from self._templates(routine)
        for sum in routine.all(Binary):
            around = routine.parents[sum]
            if sum.operator != "+" or (isinstance(around, Binary) and around.operator == "+"):
                continue
            pieces = [_as_piece(each) for each in _added(sum)]
            if None in pieces and any(each and words_of(each) for each in pieces):
                yield self.refuse(
                    routine, [sum], "a piece may be no text, which `+` refuses and an f-string would print"
                )
            fields = [each for each in pieces if each and words_of(each) is None]
            has_words = any(re.search(r"\S", words_of(each) or "") for each in pieces) or len(pieces) > 2
            has_words = has_words or any(not each.origin for each in routine.all(Text))
            is_a_mark = len(words_of(sum.left) or "") == 1 and isinstance(sum.right, Name)
            is_an_affix = len(pieces) == 2 and (isinstance(sum.left, Name | Member | Index) or is_a_mark)
            is_an_affix = is_an_affix and not is_call(around, "print")
            is_one_of_several = isinstance(around, Call) and is_call(around, "print") and _positional(around) > 1
            is_escaped = any(re.search(r"[\\{}]", words_of(each) or "") for each in pieces)
            has_quotes = any(re.search("['\"]", words_of(each) or "") for each in pieces)
            is_escaped = is_escaped or (has_quotes and any(words_of(a) is not None for a in find(Literal, *fields)))
            if (
                fields
                and has_words
                and not (is_one_of_several or is_escaped)
                and not is_an_affix
                and len(fields) < len(pieces)
                and all(pieces)
                and all(map(_is_simple, fields))
            ):
                new = replace(text(*filter(None, pieces)), origin=None)
                if self._fits(new, sum, routine):
                    why = f"In {routine.label}, a message is added up from pieces."
                    is_a_splice = all(isinstance(each, Index) for each in fields)
                    is_a_pair = len(pieces) == 2 and pieces == _added(sum)
                    yield Move(routine, [sum], why, {sum: new}, is_a_matter_of_taste=is_a_pair or is_a_splice)

    def _templates(self, routine: Routine) -> Iterator[Offer]:
        """All of a function's or none, since two styles side by side read worse than the old one."""
        old = [each for each in routine.all(Binary) if each.operator == "%" and words_of(each.left) is not None]
        changes = {each: new for each in old if (new := _filled(each)) and self._fits(new, each, routine)}
        is_logged = any(is_logging(routine.statement_of(each)) for each in old)
        if (
            old
            and len(changes) == len(old)
            and not is_logged
            and all(self._prints_alike(each, routine) for each in old)
        ):
            yield Move(routine, old, f"In {routine.label}, values stand apart from their places in a message.", changes)

    def _prints_alike(self, formatting: Binary, routine: Routine) -> bool:
        """`%` works all values out before it shows one, and makes a float of a `Decimal` before it rounds."""
        values = formatting.right.items if isinstance(formatting.right, Collection) else (formatting.right,)
        rounds = any(place.endswith("f") for place in PLACE.findall(words_of(formatting.left) or ""))
        has_decimals = not self.dialect.identifiers.isdisjoint({"Decimal", "Fraction"})
        is_exact = not (rounds and has_decimals) or all(each.type in PLAIN for each in values)
        return is_exact and can_be_shown_at_once(values, routine)

    def _fits(self, new: Expression, old: Expression, routine: Routine) -> bool:
        printer = self.dialect.printer
        try:
            written = printer.expression(new)
        except Unwritable:
            return False
        room = printer.room_at(routine.depth(routine.statement_of(old))) - len("print()")
        return len(written) <= max(room, widest(printer.expression(old)))


def _positional(call: Call) -> int:
    return sum(1 for each in call.arguments if not isinstance(each, Keyword))


def _filled(formatting: Binary) -> Expression | None:
    """For `"%s: %.2f" % (name, price)`."""
    template, right = words_of(formatting.left), formatting.right
    is_listed = isinstance(right, Collection) and right.kind == "tuple"
    # A value of unknown type may be a tuple, and then stands for several.
    if formatting.operator != "%" or template is None or not (is_listed or right.type in PLAIN):
        return None
    if "\\" in template:
        # It was most likely a raw string, and would now need its backslashes twice.
        return None
    given = list(right.items) if isinstance(right, Collection) else [right]
    pieces: list[Expression | None] = []
    for at, part in enumerate(PLACE.split(template)):
        is_a_place = at % 2 == 1 and part != "%%"
        pieces.append(
            _field(part, given.pop(0))
            if is_a_place and given
            else None
            if is_a_place
            else literal(part.replace("%%", "%"))
        )
    return replace(text(*filter(None, pieces)), origin=None) if all(pieces) and not given else None


def _field(place: str, value: Expression) -> Expression | None:
    """`%d` cuts a fraction off, which no field does."""
    if place == "%s" and isinstance(value, Call) and is_call(value, "repr") and len(value.arguments) == 1:
        return _field("%r", value.arguments[0])
    is_known = place[1:] and (not place.endswith("d") or value.type == "int")
    if not is_known or not _is_simple(value) or (isinstance(value, Form) and value.kind == "starred"):
        return None
    suffix = {"%s": "", "%d": "", "%r": "!r"}.get(place, f":{place[1:]}")
    return Form("field", ("", suffix), (value,), ATOM, type="str", effect=Effect.FAILS) if suffix else value


def _added(expression: Expression) -> list[Expression]:
    is_sum = isinstance(expression, Binary) and expression.operator == "+"
    return [*_added(expression.left), expression.right] if isinstance(expression, Binary) and is_sum else [expression]


def _as_piece(operand: Expression) -> Expression | None:
    if isinstance(operand, Call) and is_call(operand, "str") and len(operand.arguments) == 1:
        inner = operand.arguments[0]
        return None if getattr(inner, "kind", "") == "starred" else inner
    if isinstance(operand, Call) and is_call(operand, "repr") and len(operand.arguments) == 1:
        return _field("%r", operand.arguments[0])
    return operand if operand.type == "str" else None


def _is_simple(field: Expression) -> bool:
    is_repeated = isinstance(field, Binary) and field.type == "str"
    has_prose = any(" " in str(each.value) for each in find(Literal, field)) and not isinstance(field, Text)
    marks = (words_of(each) or "" for call in find(Call, field) for each in (call.owner, *call.arguments))
    has_marks = any(re.search(r"\W", each) for each in marks)
    return isinstance(field, Text) or (
        field.size <= LARGEST_FIELD and not (is_repeated or has_prose or has_marks or find(Choice, field))
    )
