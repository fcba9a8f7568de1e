"""A part of a long statement gets a name. A chain of calls or a message stays."""

from collections.abc import Iterator

from refactorgpt.code.dialect import Words
from refactorgpt.code.expressions import (
    Binary,
    Call,
    Choice,
    Compare,
    Expression,
    Lambda,
    Literal,
    New,
    Text,
    is_literal,
)
from refactorgpt.code.nodes import find, same
from refactorgpt.code.routine import Routine
from refactorgpt.code.statements import Statement, Throw
from refactorgpt.domain.snippet import Language
from refactorgpt.naming import values, words
from refactorgpt.smells.long_statements import long_statements
from refactorgpt.techniques.base import Lesson, Offer
from refactorgpt.techniques.extract_variable import ExtractVariable

LEAST_SIZE = 7


class NamePart(ExtractVariable):
    name = "name_part"
    title = "Name Part"
    smell = "a statement is too long, and one of its arguments or terms has a name"
    lesson = Lesson(
        ("Pick the part that stands for one thing.", "Put it in a variable on the line before."),
        "When the part is worked out only on some paths.",
    )
    case_of = "extract_variable"
    language = Language.JAVA
    needs_a_project = True

    def look_at(self, routine: Routine) -> Iterator[Offer]:
        for statement in long_statements(routine):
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


def _parts(statement: Statement, routine: Routine) -> Iterator[Expression]:
    """Its arguments and terms that are worth a line."""
    for part in find(Expression, statement):
        is_a_term = isinstance(routine.parents.get(part), Call | New | Binary | Text)
        if is_a_term and isinstance(part, Call | Choice | Binary | Text) and part.size >= LEAST_SIZE:
            yield part


def _has_prose(part: Expression) -> bool:
    return any(each.type == "str" and " " in str(each.value).strip() for each in find(Literal, part))
