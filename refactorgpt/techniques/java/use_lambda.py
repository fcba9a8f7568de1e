import re
from collections.abc import Iterator
from dataclasses import replace

from refactorgpt.code.comments import comments_in
from refactorgpt.code.expressions import Call, Global, Lambda, Local, New
from refactorgpt.code.nodes import Node, find
from refactorgpt.code.routine import Routine
from refactorgpt.code.statements import Assign, Class, Evaluate, Function, Return, sole
from refactorgpt.code.variables import own_names
from refactorgpt.domain.snippet import Language
from refactorgpt.languages.java import types
from refactorgpt.techniques.base import Lesson, Move, Offer, Phase, Technique

OF_ANY_OBJECT = ("this", "super", "toString", "hashCode", "equals", "getClass", "wait", "notify", "notifyAll", "clone")
PLACEHOLDER = re.compile(r"(arg|param|var)\d+")
EXAMPLE = """\
import java.util.*;

class Words {
    static void sort(List<String> words) {
        words.sort(new Comparator<String>() {
            @Override
            public int compare(String a, String b) {
                return a.length() - b.length();
            }
        });
    }
}
"""


class UseLambda(Technique):
    name = "use_lambda"
    title = "Use a Lambda"
    smell = "an anonymous class has one method, of an interface that has only that"
    lesson = Lesson(
        ("Keep the method's parameters and its body.", "Delete the class around them."),
        "When the body says `this`, calls itself, or has a variable with the name of one outside it.",
        EXAMPLE,
    )
    language = Language.JAVA
    phase = Phase.REFINE
    order = 50
    sets_a_style = True

    def look_at(self, routine: Routine) -> Iterator[Offer]:
        for made in routine.all(New):
            only = sole(made.members.body) if isinstance(made.members, Class) and made.is_functional else None
            if isinstance(only, Function) and self._can_be_one(only, made, routine):
                statement = sole(only.body)
                is_short = isinstance(statement, Return | Evaluate) and statement.value and not comments_in(only.body)
                layout = replace(only.body.layout, opening=None)
                body: Node = statement.children[0] if statement and is_short else replace(only.body, layout=layout)
                new = Lambda(tuple(Local(each.name, type=each.type) for each in only.parameters), body, type=made.type)
                why = f"In {routine.label}, an anonymous `{made.written}` has only one method."
                needs_its_types = any(PLACEHOLDER.fullmatch(each.name) for each in only.parameters)
                yield Move(routine, [made], why, {made: new}, is_a_matter_of_taste=needs_its_types)

    def _can_be_one(self, method: Function, made: New, routine: Routine) -> bool:
        around = routine.parents[made]
        is_typed = (isinstance(around, Call | New) and not around.is_foreign) or (
            isinstance(around, Assign) and around.target.type == made.type and around.declared != "var"
        )
        is_typed = is_typed or (isinstance(around, Return) and routine.function.result == made.type)
        is_raw = "<" not in made.written and any(each.type == "java.lang.Object" for each in method.parameters)
        names_itself = any(each.name in (*OF_ANY_OBJECT, method.name) for each in find(Global, method.body))
        is_plain = (
            set(method.modifiers) <= {"public", "@Override"} and not method.generics and not method.above[-1:]
        ) or not comments_in(replace(method, body=replace(method.body, statements=())))
        is_plain = is_plain and set(method.modifiers) <= {"public", "@Override"} and not method.generics
        # A lambda that captures nothing is the same object each time.
        holder = around.owner if isinstance(around, Call) and around.arguments[:1] == (made,) else None
        is_a_key = (
            holder is not None
            and types.is_a(holder.type, "Set", "Map")
            and getattr(around, "name", "") in ("add", "put")
        )
        return (
            is_typed
            and not is_a_key
            and is_plain
            and not is_raw
            and not names_itself
            and (own_names(method) - {method.receiver}).isdisjoint(own_names(routine.function))
        )
