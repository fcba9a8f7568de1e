import re
from collections.abc import Iterator

from refactorgpt.code import complexity
from refactorgpt.code.dialect import Words
from refactorgpt.code.effects import is_pure
from refactorgpt.code.expressions import Compare, Expression, Lambda, Literal, Logical, words_of
from refactorgpt.code.nodes import find
from refactorgpt.code.routine import Routine
from refactorgpt.code.statements import Arm, Assign, If, Return, sole
from refactorgpt.code.variables import reads
from refactorgpt.naming import words
from refactorgpt.techniques.base import Lesson, Offer, Phase
from refactorgpt.techniques.support.extraction import Additions, Extraction
from refactorgpt.techniques.support.regions import Region

LEAST_CASES = 3
MOST_PARAMETERS = 3
EXAMPLE = """\
def verdict(home, away, minute):
    said = "Playing"
    if minute >= 90 and home == away:
        said = "Draw"
    if minute >= 90 and home > away:
        said = "Home win"
    if minute >= 90 and away > home:
        said = "Away win"
    return said
"""
IN_JAVA = """\
class Match {
    static String verdict(int home, int away, int minute) {
        String said = "Playing";
        if (minute >= 90 && home == away) {
            said = "Draw";
        }
        if (minute >= 90 && home > away) {
            said = "Home win";
        }
        if (minute >= 90 && away > home) {
            said = "Away win";
        }
        return said;
    }
}
"""


class NameCases(Extraction):
    name = "name_cases"
    title = "Name the Cases"
    smell = "a tangled function has a series of hard tests, each of which gives one answer"
    lesson = Lesson(
        ("Move each test into a function that is named after its answer.", "Call those in the place of the tests."),
        "When the tests are only ranges of one value, which read best side by side.",
        EXAMPLE,
        IN_JAVA,
    )
    case_of = "decompose_conditional"
    phase = Phase.DIVIDE
    order = 15
    completes = True

    def look_at(self, routine: Routine) -> Iterator[Offer]:
        if routine.is_inner or not (self.is_forced or complexity.cognitive(routine.function) > complexity.TOO_COMPLEX):
            return
        arms = [arm for each in routine.body.statements if isinstance(each, If) for arm in each.arms]
        cases = {arm: label for arm in arms if (label := _label_of(arm)) and _can_move(arm.test, routine)}
        has_all = all(arm in cases for arm in arms if _label_of(arm))
        if len(set(cases.values())) < max(len(cases), LEAST_CASES) or not has_all:
            return
        additions = Additions()
        for arm, label in cases.items():
            inputs = Region(routine, [routine.statement_of(arm)]).ordered(reads(arm.test))
            helper = self.add(additions, routine, [("is", *label)], inputs, [arm.test.type], [Return(arm.test)])
            if isinstance(helper, str):
                return
            additions.changes[arm] = Arm(helper.call, arm.body)
        why = f"{routine.label} tells {len(cases)} cases apart by hard tests. {additions.listed} say which."
        yield additions.move(routine, list(cases), why)


def _label_of(arm: Arm) -> Words:
    """The few words that are all that it gives, if they name a state and do not speak to the user."""
    only = sole(arm.body)
    said = (words_of(only.value) or "") if isinstance(only, Assign | Return) else ""
    is_a_label = re.fullmatch(r"[A-Za-z]{3,}( [A-Za-z]\w*){0,2}", said) and not getattr(only, "operator", "")
    found = tuple(said.lower().split()) if is_a_label else ()
    return found if found and found[0] not in words.FILLERS | {"not"} else ()


def _can_move(test: Expression, routine: Routine) -> bool:
    statement, names = routine.statement_of(test), reads(test)
    subjects = {side.key for each in find(Compare, test) for side in each.children if not isinstance(side, Literal)}
    is_ready = len(names) <= MOST_PARAMETERS and all(routine.is_set_before(statement, name) for name in names)
    is_free = is_pure(test) and not find(Lambda, test) and not any(each.anchor for each in test.nodes)
    return isinstance(test, Logical) and len(subjects) > 1 and is_ready and is_free
