from collections.abc import Iterator

from refactorgpt.code.comments import comments_in
from refactorgpt.code.dialect import Constant
from refactorgpt.code.editing import remove
from refactorgpt.code.expressions import Global, words_of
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
IN_JAVA = """\
class Week {
    static String weekday(int number) {
        String[] dayNames = {"Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun"};
        return dayNames[number % 7];
    }
}
"""


class NameTable(Technique):
    name = "name_table"
    title = "Make the Table a Constant"
    smell = "a function builds the same fixed table each time that it is called"
    lesson = Lesson(
        ("Check that the table is only looked into.", "Move it out of the function, under its own name in capitals."),
        "When anything changes it, or it is handed to code that might.",
        EXAMPLE,
        IN_JAVA,
    )
    case_of = "name_constant"
    phase = Phase.REFINE
    order = 15

    def look_at(self, routine: Routine) -> Iterator[Offer]:
        """All of a function's or none."""
        settings = measures.fixed_tables(routine)
        names = [self.preferred(self.dialect.constant_name(words.split(assigned(each)))) for each in settings]
        are_free = all(name.isidentifier() and name not in self.program.names for name in names)
        # A word such as `attr` does for a local, and says too little at the top of a file.
        stems = [words.stem(assigned(each)) for each in settings if not words_of(each.value)]
        are_telling = self.is_forced or all(stem[1:] or words.singular(stem) or len(stem[0]) > 6 for stem in stems)
        are_fit = are_free and are_telling and len(set(names)) == len(names)
        if not settings or not are_fit or any(map(comments_in, settings)):
            return
        changes, constants = dict(remove(*settings)), []
        for setting, name in zip(settings, names, strict=True):
            use = Global(name, type=setting.target.type)
            changes |= dict.fromkeys(routine.readings(assigned(setting)), use)
            constants.append(Constant(use, setting.value, (routine.function,)))
        listed = ", ".join(f"`{assigned(each)}` is now `{name}`" for each, name in zip(settings, names, strict=True))
        why = f"{routine.label} holds fixed data among its statements. {listed}."
        yield Move(routine, settings, why, changes, constants=constants, names=names)
