from collections.abc import Iterator

from refactorgpt.code.comments import comments_in
from refactorgpt.code.editing import remove, rewrite, substitute
from refactorgpt.code.expressions import Call, Local, method
from refactorgpt.code.nodes import same
from refactorgpt.code.routine import Routine
from refactorgpt.code.statements import Assign, For, Loop, While, assigned
from refactorgpt.code.variables import uses
from refactorgpt.domain.snippet import Language
from refactorgpt.languages.java import types
from refactorgpt.techniques.base import Lesson, Move, Offer, Technique

EXAMPLE = """\
import java.util.*;

class Names {
    static void show(List<String> names) {
        Iterator<String> each = names.iterator();
        while (each.hasNext()) {
            String name = each.next();
            System.out.println(name + name.length());
        }
    }
}
"""


class UseIteration(Technique):
    name = "use_iteration"
    title = "Replace Iterator with For-Each"
    smell = "a loop drives an iterator by hand"
    lesson = Lesson(
        (
            "Check that the iterator is only asked for its next item, once on each turn.",
            "Loop over the collection itself.",
        ),
        "When the loop removes items through the iterator.",
        EXAMPLE,
    )
    case_of = "substitute_algorithm"
    language = Language.JAVA
    order = 16

    def look_at(self, routine: Routine) -> Iterator[Offer]:
        for loop in routine.each(Loop):
            starts = (
                loop.starts
                if isinstance(loop, For) and not loop.updates
                else routine.preceding(loop)[-1:]
                if isinstance(loop, While)
                else ()
            )
            start, first = (starts[0] if len(starts) == 1 else None), next(iter(loop.body.statements), None)
            if (
                not isinstance(start, Assign)
                or not isinstance(first, Assign)
                or not isinstance(start.value, Call)
                or getattr(loop, "tests_last", False)
            ):
                continue
            source, name = start.value.owner, assigned(start)
            is_driven = same(getattr(loop, "test", None), method(start.target, "hasNext")) and same(
                first.value, method(start.target, "next")
            )
            is_alone = (
                name
                and len(uses(name, loop.body)) == 1
                and not routine.is_read_after(loop, name)
                and not comments_in(first)
            )
            if (
                source
                and start.value.name == "iterator"
                and is_driven
                and is_alone
                and first.declared
                and types.item_of(source.type)
            ):
                assert isinstance(first.target, Local)
                old = [loop] if isinstance(loop, For) else [start, loop]
                new = self.dialect.for_each(first.target, source, substitute(loop.body, remove(first)))
                yield Move(
                    routine,
                    old,
                    f"In {routine.label}, `{name}` is driven by hand through {self.quote(source)}.",
                    rewrite(old, new),
                )
