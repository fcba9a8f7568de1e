from collections.abc import Iterator
from dataclasses import replace

from refactorgpt.code.comments import stripped, trimmed
from refactorgpt.code.dialect import Words
from refactorgpt.code.editing import substitute
from refactorgpt.code.expressions import Call, Expression, Local, New
from refactorgpt.code.routine import Routine
from refactorgpt.code.statements import ForEach, Return, called, escapes_of, length_of
from refactorgpt.code.variables import mentions_of
from refactorgpt.naming import values, words
from refactorgpt.naming.job import Job
from refactorgpt.techniques.base import Lesson, Offer, Phase
from refactorgpt.techniques.support.extraction import Additions, Extraction
from refactorgpt.techniques.support.regions import Region

LEAST_STATEMENTS = 6
EXAMPLE = """\
def shelve(books):
    labels = []
    for book in books:
        title = book["title"].strip()
        if len(title) > 20:
            title = title[:17] + "..."
        if book["year"] < 1900:
            print("fragile:", title)
            title = title.upper()
        labels.append(f"{title} ({book['year']})")
    return labels
"""
IN_JAVA = """\
import java.util.ArrayList;
import java.util.List;

class Shelf {
    static List<String> shelve(List<String> titles) {
        List<String> labels = new ArrayList<>();
        for (String title : titles) {
            String text = title.trim();
            if (text.startsWith("The ")) {
                text = text.substring(4) + ", The";
            }
            if (text.length() > 20) {
                text = text.substring(0, 17) + "...";
            }
            labels.add("[" + text + "]");
        }
        return labels;
    }
}
"""


class ExtractItemBuilder(Extraction):
    name = "extract_item_builder"
    title = "Extract Item Builder"
    smell = "a loop takes many statements to make each item of a list"
    lesson = Lesson(
        ("Move all that makes one item into a function that returns it.", "Let the loop only add what that gives."),
        "When one turn depends on what an earlier one has set, or some turns add nothing.",
        EXAMPLE,
        IN_JAVA,
    )
    case_of = "extract_method"
    phase = Phase.DIVIDE
    order = 18

    def look_at(self, routine: Routine) -> Iterator[Offer]:
        for loop in routine.each(ForEach):
            statements = loop.body.statements
            adding = called(statements[-1]) if length_of(statements) >= LEAST_STATEMENTS else None
            if (
                adding
                and adding.name in ("append", "add")
                and len(adding.arguments) == 1
                and not escapes_of(statements)
            ):
                yield from self._extracted(Region(routine, statements), adding)

    def _extracted(self, region: Region, adding: Call) -> Iterator[Offer]:
        routine, filled, item = region.routine, adding.owner, adding.arguments[0]
        *making, last = region.statements
        if not isinstance(filled, Local) or filled.name in mentions_of([*making, item]) or region.outputs:
            return
        if obstacle := region.obstacle():
            yield self.refuse(routine, region.statements, obstacle)
            return
        body = trimmed([*making, Return(item, above=last.above, after=last.after, below=last.below)])
        inputs, additions = [each for each in region.inputs if each.name != filled.name], Additions()
        helper = self.add(additions, routine, self._names(region, filled, item), inputs, [item.type], body)
        if isinstance(helper, str):
            yield self.refuse(routine, region.statements, helper)
            return
        new = substitute(stripped(last), {item: replace(helper.call)})
        why = f"A loop in {routine.label} takes many statements to make one item. {additions.listed} makes it."
        yield additions.move(
            routine, region.statements, why, {making[0]: (new,), **dict.fromkeys((*making[1:], last), ())}
        )

    def _names(self, region: Region, filled: Local, item: Expression) -> Iterator[Words]:
        job = Job(region.statements[:-1], [()], self.dialect)
        made = item.written if isinstance(item, New) else item.name if isinstance(item, Call) else ""
        nouns = [values.of_thing(item), words.singular(words.stem(filled.name))]
        nouns += [words.stem(made.partition("<")[0])] if made[:1].isupper() else []
        verb = "read" if job.asks else "build"
        yield from ((verb, *noun) for noun in nouns if words.says_something(noun) and not job.actions)
