"""A part of a long statement gets a name, or a choice gets lines of its own. A chain of calls or a message stays."""

from collections.abc import Iterator

from refactorgpt.code.comments import comments_inside, stripped
from refactorgpt.code.conditions import negate, tested_values
from refactorgpt.code.dialect import Constant, Words
from refactorgpt.code.editing import rewrite
from refactorgpt.code.expressions import (
    Binary,
    Call,
    Choice,
    Compare,
    Expression,
    Global,
    Lambda,
    Literal,
    Local,
    Member,
    Name,
    New,
    Text,
    is_literal,
    literal,
    method,
)
from refactorgpt.code.nodes import Effect, find, same
from refactorgpt.code.routine import Routine
from refactorgpt.code.statements import Assign, Block, Evaluate, Return, Statement, Throw, sole, when
from refactorgpt.code.variables import reads, writes
from refactorgpt.naming import values, words
from refactorgpt.smells.method_smells import LONG_STATEMENT
from refactorgpt.techniques.base import Move, Offer
from refactorgpt.techniques.decompose_conditional import MOST_PARAMETERS
from refactorgpt.techniques.extract_method import ExtractMethod
from refactorgpt.techniques.extract_variable import ExtractVariable
from refactorgpt.techniques.guard_clauses import GuardClauses
from refactorgpt.techniques.name_constant import NameConstant
from refactorgpt.techniques.support.extraction import Additions
from refactorgpt.techniques.support.regions import Region

LEAST_SIZE = 7
LEAST_CHARACTERS = 6


class NamePart(ExtractVariable):
    def look_at(self, routine: Routine) -> Iterator[Offer]:
        for statement in _long_statements(routine):
            for part in _parts(statement, routine):
                is_in_a_lambda = any(part in each.nodes for each in find(Lambda, statement))
                names = [name for name in self._of_part(part, routine) if words.says_something(name)]
                if not is_in_a_lambda and self.dialect.can_name(part.type) and self.new_local(names, routine):
                    yield from self._named([part], routine, names, "makes its statement too long to take in")

    def _of_part(self, part: Expression, routine: Routine) -> Iterator[Words]:
        around = routine.parents[part]
        match part:
            case Choice(test=Compare(left=subject, operator="==" | "!=", right=right)) if is_literal(right, None):
                thing, others = (
                    values.of_thing(subject),
                    [each for each in part.children[1:] if not same(each, subject)],
                )
                if thing and len(others) == 1:
                    is_empty = "empty" in values.of_thing(others[0]) or is_literal(others[0], "")
                    yield (*thing, "or", "empty" if is_empty else "default")
        if isinstance(around, New) and part.type == "str" and isinstance(routine.parents[around], Throw):
            yield ("message",) if part is around.arguments[0] and _has_prose(part) else ()
        if isinstance(around, Call | New) and around.callee and not around.callee.is_adaptive:
            yield values.of_use(part, around)
        if isinstance(part, Call) and (named := words.stem(part.name)) and named[0] in ("build", "create", "make"):
            yield named[1:]


class NameLambdaPart(ExtractMethod):
    """Inside a lambda there is no line for a variable, so what it adds to a collection comes from a method."""

    def look_at(self, routine: Routine) -> Iterator[Offer]:
        for statement in _long_statements(routine) if not routine.is_inner else ():
            for call in (each.body for each in find(Lambda, statement)):
                if isinstance(call, Call) and call.name == "add" and call.owner and len(call.arguments) == 1:
                    item = words.singular(values.of_thing(call.owner))
                    yield from self._made(routine, statement, call.arguments[0], item) if item else ()

    def _made(self, routine: Routine, statement: Statement, part: Expression, item: Words) -> Iterator[Offer]:
        inputs, additions = Region(routine, [statement]).ordered(reads(part)), Additions()
        is_plain = not writes(part) and not find(Lambda, part) + find(Block, part)
        is_made = isinstance(part, New) or any("build" in each.name.lower() for each in find(Call, part))
        if is_plain and is_made and len(inputs) <= MOST_PARAMETERS:
            helper = self.add(additions, routine, [("create", *item)], inputs, [part.type], [Return(part)])
            if not isinstance(helper, str):
                why = f"A statement in {routine.label} is too long. {additions.listed} says what its lambda makes."
                yield additions.move(routine, [statement], why, {part: helper.call})


class ReturnShortCaseFirst(GuardClauses):
    def look_at(self, routine: Routine) -> Iterator[Offer]:
        for statement in _long_statements(routine):
            if not isinstance(statement, Return) or not isinstance(choice := statement.value, Choice):
                continue
            short, long = sorted((choice.then, choice.otherwise), key=lambda each: each.size)
            # A choice between values of two types may convert or unbox one of them, which two returns would not.
            keeps_types = short.type == long.type != "" or (is_literal(short, None) and long.type == "str")
            if keeps_types and isinstance(short, Literal | Name | Member):
                test = choice.test if short is choice.then else negate(choice.test, self.dialect)
                why = f"A statement in {routine.label} is too long. With the special case first, the rest stands alone."
                yield Move(routine, [statement], why, rewrite([statement], when(test, [Return(short)]), Return(long)))


class ListCharacters(NameConstant):
    """`c == 'a' || c == 'b' || ...`, in a method that only asks that and whose name says what they are."""

    def offers(self) -> Iterator[Offer]:
        for routine in self.routines:
            only, own = sole(routine.body), words.stem(routine.name)
            if isinstance(only, Return) and only.value and own[1:] and own[0] == "is" and _long_statements(routine):
                yield from self._listed(routine, only.value, words.plural(own[1:]))

    def _listed(self, routine: Routine, test: Expression, things: Words) -> Iterator[Offer]:
        found, name = tested_values(test, self.dialect), self.new_constant([things])
        if not found or not name:
            return
        subject, choices = found
        letters = "".join(str(each.value) for each in choices)
        is_plain = isinstance(subject, Local) and {each.type for each in (subject, *choices)} == {"char"}
        if is_plain and len(choices) >= LEAST_CHARACTERS and letters.isascii() and letters.isprintable():
            use = Global(name, type="str")
            asked = Compare(method(use, "indexOf", subject, type="int", effect=Effect.NONE), ">=", literal(0))
            why = f"{routine.label} compares one character with {len(choices)} others. `{name}` lists them."
            constant = Constant(use, literal(letters), (routine.function,))
            yield Move(routine, [test], why, {test: asked}, constants=[constant], names=[name])


def _long_statements(routine: Routine) -> list[Statement]:
    simple = (each for each in routine.statements if isinstance(each, Assign | Evaluate | Return | Throw))
    return [
        each
        for each in simple
        if not comments_inside(each)
        and not any(part.anchor for part in each.nodes)
        and len(" ".join(routine.dialect.printer.one_line(stripped(each), 0).split())) > LONG_STATEMENT
    ]


def _parts(statement: Statement, routine: Routine) -> Iterator[Expression]:
    """Its arguments and terms that are worth a line."""
    for part in find(Expression, statement):
        is_a_term = isinstance(routine.parents.get(part), Call | New | Binary | Text)
        if is_a_term and isinstance(part, Call | Choice | Binary | Text) and part.size >= LEAST_SIZE:
            yield part


def _has_prose(part: Expression) -> bool:
    return any(each.type == "str" and " " in str(each.value).strip() for each in find(Literal, part))
