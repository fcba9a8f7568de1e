import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from refactorgpt.code.dialect import Constant, Words
from refactorgpt.code.expressions import (
    Compare,
    Expression,
    Form,
    Global,
    Index,
    Literal,
    Local,
    is_literal,
    words_of,
)
from refactorgpt.code.nodes import Node, find, same
from refactorgpt.code.routine import Routine
from refactorgpt.code.statements import Assign, Loop
from refactorgpt.code.variables import mentions
from refactorgpt.domain.snippet import Language
from refactorgpt.naming import values, words
from refactorgpt.smells import measures
from refactorgpt.techniques.base import Lesson, Move, Offer, Phase, Technique

EXAMPLE = """\
public class Hall {
    private final char[][] seats = new char[12][20];

    public void open() {
        for (int row = 0; row < 12; row++) {
            for (int seat = 0; seat < 20; seat++) {
                seats[row][seat] = '.';
            }
        }
    }

    public char seatAt(int row, int seat) {
        return seats[row][seat];
    }
}
"""


class NameDimensions(Technique):
    name = "name_dimensions"
    title = "Name the Dimensions"
    smell = "the size of an array is written again wherever a loop walks it"
    lesson = Lesson(
        ("Give each size a constant.", "Use that where the array is made, and in its loops."),
        "When the same number also stands for something else nearby.",
        EXAMPLE,
    )
    case_of = "name_constant"
    language = Language.JAVA
    phase = Phase.REFINE
    order = 19

    def offers(self) -> Iterator[Offer]:
        module = self.program.module
        arrays = [(each, sizes) for each in find(Assign, module) if (sizes := _sizes(each.value))]
        for setting, sizes in arrays[:1] if len({tuple(s.key for s in sizes) for _, sizes in arrays}) == 1 else ():
            thing = values.of_thing(setting.target)
            is_square = len({each.key for each in sizes}) == 1
            nouns: list[Words] = [("row", "count"), ("column", "count")]
            if is_square:
                is_named = (
                    words.says_something(thing) and len({values.of_thing(each.target) for each, _ in arrays}) == 1
                )
                is_named = is_named and thing != ("array",)
                one = words.singular(thing) if not sizes[1:] else ()
                nouns = [(*one, "count") if one else (*thing, "size")] if is_named else []
            made = {size for _, each in arrays for size in each}
            yield from self._named(
                list(zip(sizes, nouns, strict=False)), made, {values.of_thing(each.target) for each, _ in arrays}
            )

    def _named(self, sizes: Sequence[tuple[Literal, Words]], made: set[Literal], arrays: set[Words]) -> Iterator[Offer]:
        changes: dict[Node, Node] = {}
        found = []
        for size, noun in sizes:
            copies = [each for each in find(Literal, self.program.module) if same(each, size)]
            bounds = {
                each: routine for routine in self.routines for each in copies if _bounds_an_index(each, routine, arrays)
            }
            name = self.new_constant([noun])
            if (
                not name
                or not bounds
                or _is_said_again(size, self.program.module)
                or len(bounds) + len(made.intersection(copies)) < len(copies)
            ):
                return
            use = Global(name, type="int")
            found.append(Constant(use, replace(size), tuple(dict.fromkeys(each.function for each in bounds.values()))))
            changes |= dict.fromkeys(copies, use)
        if found and len(self.program.classes) == 1:
            names = [each.use.name for each in found]
            why = f"The size of an array stands in {len(changes)} places. `{'` and `'.join(names)}` can say it once."
            yield Move(self.program.routines[-1], [sizes[0][0]], why, changes, constants=found, names=names)


def _sizes(value: Expression) -> list[Literal]:
    """Of `new int[3][4]`."""
    is_made = isinstance(value, Form) and re.fullmatch(
        r"new [\w.]+(\[\]){1,2}", " ".join("".join(value.pieces).split()).replace(" [", "[")
    )
    sizes = [
        each for each in value.children if isinstance(each, Literal) and each.value not in measures.ORDINARY_NUMBERS
    ]
    return sizes if is_made and len(sizes) == len(value.children) else []


def _is_said_again(size: Literal, module: Node) -> bool:
    """As its last position or in a message, neither of which would follow the constant."""
    last = int(str(size.value)) - 1
    places = find(Index, module) if last in measures.ORDINARY_NUMBERS else [module]
    is_in_a_text = any(re.search(rf"\b{size.value}\b", words_of(each) or "") for each in find(Literal, module))
    return is_in_a_text or any(is_literal(each, last) for each in find(Literal, *places))


def _bounds_an_index(number: Literal, routine: Routine, arrays: set[Words]) -> bool:
    """It is compared with a variable that picks an item of one of the arrays."""
    test = routine.parents.get(number)
    if not isinstance(test, Compare) or test.operator[0] not in "<>" or not isinstance(test.left, Local):
        return False
    statement = routine.statement_of(test)
    scope = statement if isinstance(statement, Loop) else routine.body
    picks = (each for each in find(Index, scope) if test.left.name in mentions(each.position))
    return any(values.of_thing(part) in arrays for each in picks for part in each.owner.nodes)
