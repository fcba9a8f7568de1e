from collections.abc import Iterator

from refactorgpt.code.editing import rewrite
from refactorgpt.code.loops import indexed
from refactorgpt.code.routine import Routine
from refactorgpt.code.statements import ForEach, Loop
from refactorgpt.techniques.base import Lesson, Move, Offer, Technique
from refactorgpt.techniques.support.items import named_items

EXAMPLE = """\
def show(names):
    for i in range(len(names)):
        print(names[i].title())
"""
IN_JAVA = """\
class Register {
    static void show(String[] names) {
        for (int i = 0; i < names.length; i++) {
            System.out.println(names[i].toUpperCase());
        }
    }
}
"""


class UseForEach(Technique):
    name = "use_for_each"
    title = "Loop over the Items"
    smell = "a loop counts positions only to take the item at each"
    lesson = Lesson(
        ("Check that the index is used for nothing else.", "Name the item after its collection, and loop over that."),
        "When the loop stores into the collection, or may change its length.",
        EXAMPLE,
        IN_JAVA,
    )
    case_of = "substitute_algorithm"
    order = 48

    def look_at(self, routine: Routine) -> Iterator[Offer]:
        for loop in routine.each(Loop):
            walk = indexed(loop, routine)
            if (
                walk
                and not walk.other_uses(loop)
                and (named := named_items(self, routine, loop, walk.whole, walk.items))
            ):
                why = (
                    f"In {routine.label}, `{walk.count.index.name}` serves only to take each item of "
                    f"{self.quote(walk.whole)}."
                )
                new = self.dialect.for_each(named[0], walk.whole, named[1])
                makes_a_copy = isinstance(new, ForEach) and new.source.type != walk.whole.type
                yield Move(routine, [loop], why, rewrite([loop], new), is_a_matter_of_taste=makes_a_copy)
