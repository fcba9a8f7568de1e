from collections.abc import Iterator

from refactorgpt.code.comments import comments_in
from refactorgpt.code.dialect import Constant
from refactorgpt.code.editing import remove
from refactorgpt.code.expressions import Global
from refactorgpt.code.routine import Routine
from refactorgpt.code.statements import assigned
from refactorgpt.naming import words
from refactorgpt.smells import measures
from refactorgpt.techniques.base import Lesson, Move, Offer, Phase, Technique

EXAMPLE = """\
def weekday(number):
    day_names = ["Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun"]
    return day_names[number % 7]
"""


class NameTable(Technique):
    name = "name_table"
    title = "Make the Table a Constant"
    smell = "a function builds the same fixed table each time that it is called"
    lesson = Lesson(
        ("Check that the table is only looked into.", "Move it out of the function, under its own name in capitals."),
        "When anything changes it, or it is handed to code that might.",
        EXAMPLE,
    )
    case_of = "name_constant"
    phase = Phase.REFINE
    order = 15

    def look_at(self, routine: Routine) -> Iterator[Offer]:
        for setting in measures.fixed_tables(routine):
            old = assigned(setting)
            name = self.new_constant([words.split(old)]) if not comments_in(setting) else None
            if name:
                use = Global(name, type=setting.target.type)
                changes = remove(setting) | dict.fromkeys(routine.readings(old), use)
                why = f"{routine.label} builds the fixed table `{old}` on every call. It is now `{name}`."
                yield Move(
                    routine,
                    [setting],
                    why,
                    changes,
                    constants=[Constant(use, setting.value, (routine.function,))],
                    names=[name],
                )
