from collections.abc import Iterator, Sequence
from dataclasses import replace

from refactorgpt.code.comments import comments_in
from refactorgpt.code.conditions import operands
from refactorgpt.code.editing import remove
from refactorgpt.code.effects import is_harmless
from refactorgpt.code.expressions import Call, Local, Not
from refactorgpt.code.nodes import same, same_run
from refactorgpt.code.routine import Routine
from refactorgpt.code.statements import Evaluate, If, Statement, called
from refactorgpt.code.variables import mentions
from refactorgpt.domain.snippet import Language
from refactorgpt.languages.java import types
from refactorgpt.techniques.base import Lesson, Move, Offer, Technique

EXAMPLE = """\
import java.util.*;

class Words {
    static List<String> distinct(List<String> words) {
        Set<String> seen = new HashSet<>();
        List<String> kept = new ArrayList<>();
        for (String word : words) {
            if (!seen.contains(word)) {
                seen.add(word);
                kept.add(word);
            }
        }
        return kept;
    }
}
"""


class UseResultOfAdd(Technique):
    name = "use_result_of_add"
    title = "Let the Set Answer"
    smell = "a set is asked for an item, and then given it"
    lesson = Lesson(
        ("Add the item in the test, since `add` says whether it was new.", "Delete the second call."),
        "When something in between could fail or look at the set, or another test follows the question.",
        EXAMPLE,
    )
    case_of = "substitute_algorithm"
    language = Language.JAVA
    order = 42

    def look_at(self, routine: Routine) -> Iterator[Offer]:
        for statement in routine.each(If):
            arm = statement.arms[0]
            match operands(arm.test, "and")[-1]:
                case Not(operand=Call(name="contains", owner=Local() as seen, arguments=[Local() as item])) as question:
                    adding = _adding(seen, item, arm.body.statements, routine)
                    if adding and arm.body.statements[1:] and types.is_a(seen.type, "Set"):
                        why = f"In {routine.label}, `{seen.name}` is asked and then told, where `add` does both."
                        yield Move(
                            routine, [statement], why, {question: replace(adding.value, origin=None), **remove(adding)}
                        )


def _adding(seen: Local, item: Local, statements: Sequence[Statement], routine: Routine) -> Evaluate | None:
    """Before it, items may only be put into other collections of the function's own."""
    for statement in statements:
        call = called(statement)
        if not isinstance(statement, Evaluate) or not call or call.name != "add" or comments_in(statement):
            return None
        if same(call.owner, seen):
            return statement if same_run(call.arguments, [item]) else None
        is_own = isinstance(call.owner, Local) and call.owner.name in routine.private
        if not is_own or not is_harmless(*call.arguments) or seen.name in mentions(statement):
            return None
    return None
