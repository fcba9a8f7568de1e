"""Inside a lambda there is no line for a variable, so what it adds to a collection comes from a method."""

from collections.abc import Iterator

from refactorgpt.code.dialect import Words
from refactorgpt.code.expressions import (
    Call,
    Expression,
    Lambda,
    New,
)
from refactorgpt.code.nodes import find
from refactorgpt.code.routine import Routine
from refactorgpt.code.statements import Block, Return, Statement
from refactorgpt.code.variables import reads, writes
from refactorgpt.domain.snippet import Language
from refactorgpt.naming import values, words
from refactorgpt.smells.long_statements import long_statements
from refactorgpt.techniques.base import Lesson, Offer
from refactorgpt.techniques.decompose_conditional import MOST_PARAMETERS
from refactorgpt.techniques.extract_method import ExtractMethod
from refactorgpt.techniques.support.extraction import Additions
from refactorgpt.techniques.support.regions import Region


class NameLambdaPart(ExtractMethod):
    name = "name_lambda_part"
    title = "Name Lambda Part"
    smell = "a statement is too long because its lambda builds an object"
    lesson = Lesson(
        ("Move the building to a method.", "Call it from the lambda."),
        "When the method would need many parameters.",
    )
    case_of = "extract_method"
    language = Language.JAVA
    needs_a_project = True

    def look_at(self, routine: Routine) -> Iterator[Offer]:
        for statement in long_statements(routine) if not routine.is_inner else ():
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
