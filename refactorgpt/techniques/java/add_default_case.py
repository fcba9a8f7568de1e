from collections.abc import Iterator
from dataclasses import replace

from refactorgpt.code.comments import stripped, trimmed
from refactorgpt.code.editing import rewrite
from refactorgpt.code.routine import Routine
from refactorgpt.code.statements import Block, Case, Layout, Return, Switch, Throw, leaves, own_jumps
from refactorgpt.domain.snippet import Language
from refactorgpt.techniques.base import Lesson, Move, Offer, Technique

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
            cases, rest = switch.cases, routine.following(switch)
            is_open = (
                cases
                and all(case.falls_through and not case.is_default for case in cases)
                and "." not in switch.subject.type
            )
            if (
                is_open
                and len(rest) == 1
                and isinstance(rest[0], Return | Throw)
                and not own_jumps(switch)
                and leaves(cases[-1].body.statements)
            ):
                default = Case((), Block(trimmed([replace(rest[0], below=())]), Layout(is_braced=False)), True)
                why = f"The switch in {routine.label} has no default, and the statement after it is just that."
                yield Move(
                    routine,
                    [switch],
                    why,
                    rewrite([switch, rest[0]], replace(stripped(switch), cases=(*cases, default))),
                )
