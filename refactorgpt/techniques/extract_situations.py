from collections.abc import Iterator

from refactorgpt.code import complexity
from refactorgpt.code.routine import Routine
from refactorgpt.code.statements import length_of, lone_arm
from refactorgpt.naming import conditions, words
from refactorgpt.techniques.base import Lesson, Offer, Phase
from refactorgpt.techniques.support.extraction import Additions, Extraction
from refactorgpt.techniques.support.regions import Region

LEAST_COMPLEXITY = 25
"""Such a name says only when a part runs, so the function must be far too tangled to read without it."""
LEAST_LENGTH = 4
EXAMPLE = """\
def fare(zones, passes, age):
    price = 0
    if passes == 0:
        if age < 16:
            price = zones
        elif age > 65:
            price = zones * 2
        else:
            price = zones * 3
    if zones > passes and passes > 0:
        if age < 16:
            price = 1
        elif zones - passes > 3:
            price = 9
        else:
            price = zones - passes
    return price
"""
IN_JAVA = """\
class League {
    static int award(int score, int rivalScore, boolean isAway) {
        int points = 2;
        if (score > rivalScore) {
            if (score - rivalScore > 20) {
                points = 6;
            } else if (isAway) {
                points = 5;
            } else {
                points = 4;
            }
        }
        if (score < rivalScore) {
            if (rivalScore - score > 20) {
                points = -1;
            } else if (isAway) {
                points = 1;
            } else {
                points = 0;
            }
        }
        return points;
    }
}
"""


class ExtractSituations(Extraction):
    name = "extract_situations"
    title = "Extract Situations"
    smell = "a very tangled function works one value out in a different way for each of several situations"
    lesson = Lesson(
        ("Move what is done in each situation into a function that returns the value.", "Leave the tests behind."),
        "When the situations share variables other than that value.",
        EXAMPLE,
        IN_JAVA,
    )
    case_of = "extract_method"
    phase = Phase.DIVIDE
    order = 16

    def look_at(self, routine: Routine) -> Iterator[Offer]:
        if not self.is_forced and complexity.cognitive(routine.function) < LEAST_COMPLEXITY:
            return
        arms = [arm for each in routine.body.statements if (arm := lone_arm(each))]
        regions = {
            arm: Region(routine, arm.body.statements) for arm in arms if length_of(arm.body.statements) >= LEAST_LENGTH
        }
        results = {tuple(each.name for each in region.outputs) for region in regions.values()}
        result = results.pop() if len(results) == 1 else ()
        if len(regions) < 2 or len(result) != 1 or words.is_vague(result[0]):
            return
        additions = Additions()
        for arm, region in regions.items():
            names = [(*words.stem(result[0]), "when", *each) for each in conditions.of_situation(arm.test)]
            if obstacle := self.extract(
                additions, region, names if not region.job.asks and not region.job.prints else []
            ):
                yield self.refuse(routine, region.statements, obstacle)
                return
        why = f"{routine.label} works `{result[0]}` out in {len(regions)} ways. {additions.listed} take them over."
        yield additions.move(routine, list(regions), why)
