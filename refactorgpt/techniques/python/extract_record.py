from collections.abc import Iterator

from refactorgpt.code.routine import Routine
from refactorgpt.code.statements import Return, assigned
from refactorgpt.domain.snippet import Language
from refactorgpt.naming import words
from refactorgpt.smells import jobs
from refactorgpt.techniques.base import Lesson, Offer, Phase
from refactorgpt.techniques.support.extraction import Additions, Extraction
from refactorgpt.techniques.support.regions import Region

MOST_PARAMETERS = 3
EXAMPLE = """\
def enrol(rows):
    students = {}
    for row in rows:
        if len(row) < 10:
            print("Skipped", row)
            continue
        details = {
            "name": row[0].strip(),
            "surname": row[1].strip(),
            "street": row[2].title(),
            "town": row[3].title(),
            "postcode": row[4].upper(),
            "phone": row[5],
            "email": row[6].lower(),
            "course": row[7],
            "tutor": row[8],
            "room": row[9],
        }
        students[row[0]] = details
        print("Enrolled", row[0])
    return students
"""


class ExtractRecord(Extraction):
    name = "extract_record"
    title = "Extract Record"
    smell = "a long list of fields interrupts a function that has other work to do"
    lesson = Lesson(
        ("Move the list into a function that returns the record.", "Pass it what the fields are read from."),
        "When the fields come from many variables, which would all have to be passed.",
        EXAMPLE,
    )
    case_of = "extract_method"
    language = Language.PYTHON
    phase = Phase.DIVIDE
    order = 27

    def look_at(self, routine: Routine) -> Iterator[Offer]:
        for setting in jobs.long_records(routine):
            region, additions = Region(routine, [setting]), Additions()
            if obstacle := region.obstacle():
                yield self.refuse(routine, [setting], obstacle)
            elif len(region.inputs) <= MOST_PARAMETERS:
                names = [("build", *words.stem(assigned(setting)))] if not words.is_vague(assigned(setting)) else []
                helper = self.add(
                    additions, routine, names, region.inputs, [setting.value.type], [Return(setting.value)]
                )
                if not isinstance(helper, str):
                    why = f"A long list of fields interrupts {routine.label}. {additions.listed} takes it over."
                    yield additions.move(routine, [setting], why, {setting.value: helper.call})
