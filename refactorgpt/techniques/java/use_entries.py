from collections.abc import Iterator
from dataclasses import replace

from refactorgpt.code.editing import refill, rewrite, substitute
from refactorgpt.code.expressions import Call, Local, method
from refactorgpt.code.loops import may_alter
from refactorgpt.code.nodes import Effect, Node, find, same
from refactorgpt.code.routine import Routine
from refactorgpt.code.statements import Assign, Block, ForEach
from refactorgpt.code.variables import uses, writes
from refactorgpt.domain.snippet import Language
from refactorgpt.languages.java import types
from refactorgpt.naming import words
from refactorgpt.smells import measures
from refactorgpt.techniques.base import Lesson, Move, Offer, Technique
from refactorgpt.techniques.support.items import orders_by_access

EXAMPLE = """\
import java.util.Map;

class Stock {
    static void show(Map<String, Integer> counts) {
        for (String name : counts.keySet()) {
            System.out.println(name + ": " + counts.get(name));
        }
    }
}
"""


class UseEntries(Technique):
    name = "use_entries"
    title = "Loop over the Map's Entries"
    smell = "a loop over a map's keys looks each value up again"
    lesson = Lesson(
        ("Loop over `entrySet()`.", "Take the key and the value from the entry."),
        "When the loop changes the map.",
        EXAMPLE,
    )
    case_of = "substitute_algorithm"
    language = Language.JAVA
    order = 48
    sets_a_style = True

    def look_at(self, routine: Routine) -> Iterator[Offer]:
        for loop in [] if orders_by_access(self.program) else routine.each(ForEach):
            lookups, key = measures.lookups_by_key(loop), loop.target
            whole = lookups[0].owner if lookups else None
            if not whole or not isinstance(key, Local) or key.name in writes(loop.body):
                continue
            given = types.arguments_of(whole.type)
            is_plain = types.is_a(whole.type, "Map") and len(given) == 2 and "?" not in "".join(given)
            name = self.new_local([("entry",), (*words.stem(key.name), "entry")], routine)
            if name and is_plain and given[0] == key.type and not may_alter([loop.body], whole, routine):
                entry = Local(name, type=f"java.util.Map.Entry<{whole.type.partition('<')[2]}")
                new = self.dialect.for_each(entry, method(whole, "entrySet"), self._body(loop, key, entry, lookups))
                why = f"In {routine.label}, a loop over the keys of {self.quote(whole)} looks each value up again."
                asks_another = any(_looks_up(each, key) and each not in lookups for each in find(Call, loop.body))
                yield Move(routine, [loop], why, rewrite([loop], new), is_a_matter_of_taste=asks_another)

    def _body(self, loop: ForEach, key: Local, entry: Local, lookups: list[Call]) -> Block:
        """A key that is needed more than once keeps its name."""
        changes: dict[Node, Node] = {
            each: method(replace(entry), "getValue", type=each.type, effect=Effect.READS) for each in lookups
        }
        others = [use for use in uses(key.name, loop.body) if not any(use in each.nodes for each in lookups)]
        asked = method(replace(entry), "getKey", type=key.type, effect=Effect.NONE)
        if len(others) < 2:
            return substitute(loop.body, changes | dict.fromkeys(others, asked))
        body = substitute(loop.body, changes)
        return refill(body, [Assign(replace(key, origin=None), asked, declared=loop.declared), *body.statements])


def _looks_up(call: Call, key: Local) -> bool:
    """Two maps that are asked for one key read best alike."""
    return call.name in ("get", "containsKey") and any(same(each, key) for each in call.arguments)
