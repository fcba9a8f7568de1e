from collections.abc import Iterator
from dataclasses import replace

from refactorgpt.code.comments import comments_in, stripped
from refactorgpt.code.editing import remove
from refactorgpt.code.routine import Routine
from refactorgpt.naming import functions, words
from refactorgpt.smells import jobs
from refactorgpt.techniques.base import Lesson, Offer, Phase
from refactorgpt.techniques.support.extraction import Additions, Extraction
from refactorgpt.techniques.support.regions import Region

MOST_PARAMETERS = 3
EXAMPLE = """\
weight = int(input("Weight: "))
if weight < 100:
    postage = 85
elif weight < 500:
    postage = 150
else:
    postage = 150 + weight // 10
print("Postage:", postage)
"""
IN_JAVA = """\
import java.util.Scanner;

class PostOffice {
    public static void main(String[] args) {
        Scanner in = new Scanner(System.in);
        System.out.print("Weight: ");
        int weight = in.nextInt();
        int postage = 85;
        if (weight >= 2000) {
            postage = 150 + weight / 10;
        } else if (weight >= 500) {
            postage = 240;
        } else if (weight >= 100) {
            postage = 150;
        }
        System.out.println("Postage: " + postage);
    }
}
"""


class ExtractCalculation(Extraction):
    name = "extract_calculation"
    title = "Extract Calculation"
    smell = "a rule or a formula stands in the middle of a dialogue, where it cannot be tested alone"
    lesson = Lesson(
        (
            "Find the statements that only work one value out.",
            "Move them, with that value's start, into a function that returns it.",
        ),
        "When they also print or ask, or need many values.",
        EXAMPLE,
        IN_JAVA,
    )
    case_of = "extract_method"
    phase = Phase.DIVIDE
    order = 25

    def look_at(self, routine: Routine) -> Iterator[Offer]:
        for found in jobs.calculations(routine):
            statement, start = found.statement, found.start
            region = Region(routine, [statement])
            inputs = [each for each in region.inputs if each.name != found.result]
            if obstacle := region.obstacle():
                yield self.refuse(routine, [statement], obstacle)
            elif 0 < len(inputs) <= MOST_PARAMETERS and not (start and comments_in(start)):
                first = [replace(stripped(start), origin=None, group=None)] if start else []
                body = region.as_body([*first, replace(statement, above=())], region.outputs)
                names = functions.of_work(region.job, [words.stem(each.name) for each in inputs])
                additions = Additions()
                helper = self.add(additions, routine, names, inputs, region.results, body)
                if not isinstance(helper, str):
                    call = replace(region.calling(helper.call, region.outputs), above=statement.above)
                    why = f"{routine.label} works `{found.result}` out amid its dialogue. {additions.listed} does it."
                    yield additions.move(
                        routine, [statement], why, {statement: (call,), **(remove(start) if start else {})}
                    )
