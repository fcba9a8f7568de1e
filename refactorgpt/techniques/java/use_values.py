from collections.abc import Iterator

from refactorgpt.code.editing import rewrite
from refactorgpt.code.expressions import Local, method
from refactorgpt.code.loops import may_alter
from refactorgpt.code.routine import Routine
from refactorgpt.code.statements import ForEach
from refactorgpt.code.variables import uses
from refactorgpt.domain.snippet import Language
from refactorgpt.languages.java import types
from refactorgpt.smells import measures
from refactorgpt.techniques.base import Lesson, Move, Offer, Technique
from refactorgpt.techniques.support.items import named_items, orders_by_access

EXAMPLE = """\
import java.util.*;

class Stock {
    static int total(Map<String, Integer> counts) {
        int total = 0;
        for (String item : counts.keySet()) {
            System.out.println(counts.get(item));
            total += counts.get(item);
        }
        return total;
    }
}
"""


class UseValues(Technique):
    name = "use_values"
    title = "Loop over the Map's Values"
    smell = "a loop takes a map's keys only to look each value up"
    lesson = Lesson(
        ("Check that the key is used for nothing else.", "Loop over `values()`."),
        "When the loop changes the map.",
        EXAMPLE,
    )
    case_of = "substitute_algorithm"
    language = Language.JAVA
    order = 47

    def look_at(self, routine: Routine) -> Iterator[Offer]:
        for loop in [] if orders_by_access(self.program) else routine.each(ForEach):
            lookups = measures.lookups_by_key(loop)
            whole = lookups[0].owner if lookups else None
            if not whole or not isinstance(loop.target, Local) or not types.is_a(whole.type, "Map"):
                continue
            is_all = 0 < len(lookups) == len(uses(loop.target.name, loop.body)) and not may_alter(
                [loop.body], whole, routine
            )
            if is_all and (named := named_items(self, routine, loop, whole, lookups)):
                new = self.dialect.for_each(named[0], method(whole, "values"), named[1])
                yield Move(
                    routine,
                    [loop],
                    f"In {routine.label}, a loop takes the keys of {self.quote(whole)} only to look each value up.",
                    rewrite([loop], new),
                )
