import re
from collections.abc import Iterator
from dataclasses import replace

from refactorgpt.code.comments import stripped, trimmed
from refactorgpt.code.editing import rewrite
from refactorgpt.code.routine import Routine
from refactorgpt.code.statements import Block, Case, Class, Layout, Return, Switch, Throw, leaves, own_jumps
from refactorgpt.code.variables import mentions_of, writes
from refactorgpt.domain.snippet import Language
from refactorgpt.languages.java.declarations import declared_by
from refactorgpt.languages.java.types import UNBOXED
from refactorgpt.techniques.base import Lesson, Move, Offer, Technique

PLAIN_SUBJECTS = ("byte", "short", "char", "int", "str")
EXAMPLE = """\
class Signs {
    static int of(char sign) {
        switch (sign) {
            case '+':
                return 1;
            case '-':
                return -1;
        }
        return 0;
    }
}
"""


class AddDefaultCase(Technique):
    name = "add_default_case"
    title = "Add Default Case"
    smell = "what follows a switch whose cases all leave is its default, and does not say so"
    lesson = Lesson(
        ("Check that no case reaches the end of the switch.", "Move the statement after it under `default`."),
        "When the subject is an enum, where a missing default lets tools report a constant that has no case.",
        EXAMPLE,
    )
    language = Language.JAVA
    order = 88

    def look_at(self, routine: Routine) -> Iterator[Offer]:
        for switch in routine.each(Switch):
            rest = routine.following(switch)
            if len(rest) != 1 or not isinstance(rest[0], Return | Throw) or not _ends_only_by_default(switch):
                continue
            last = replace(rest[0], below=())
            said = re.findall(r"[\w$]+", self.dialect.printer.one_line(stripped(last), 0))
            if not _declared_across_cases(switch, routine).isdisjoint(said):
                yield self.refuse(routine, [switch], "a case declares a name that the statement after it uses too")
                continue
            default = Case((), Block(trimmed([last]), Layout(is_braced=False)), True)
            closed = replace(stripped(switch), cases=(*switch.cases, default))
            why = f"The switch in {routine.label} has no default, and the statement after it is just that."
            changes = rewrite([switch, rest[0]], closed)
            yield Move(routine, [switch], why, changes, is_a_matter_of_taste=isinstance(last, Return))


def _ends_only_by_default(switch: Switch) -> bool:
    """An enum or a sealed type is left to the tools that report a missing case, and a pattern may match all."""
    cases = switch.cases
    return (
        bool(cases)
        and UNBOXED.get(switch.subject.type, switch.subject.type) in PLAIN_SUBJECTS
        and all(case.falls_through and not case.is_default for case in cases)
        and not any(writes(value) for case in cases for value in case.values)
        and not own_jumps(switch)
        and leaves(cases[-1].body.statements)
    )


def _declared_across_cases(switch: Switch, routine: Routine) -> set[str]:
    """Cases without braces share one scope, which would take in the default."""
    shared = [each for case in switch.cases if not case.body.layout.is_braced for each in case.body.statements]
    classes = {each.name for each in shared if isinstance(each, Class)}
    return {*map(declared_by, shared), *classes, *(mentions_of(shared) & routine.function.pinned)}
