"""Magic Number: a number gets a name where the code around it shows what it means. Any other is left as it is."""

import re
from collections import defaultdict
from collections.abc import Iterator

from refactorgpt.analysis import naming, sameness, words
from refactorgpt.analysis.skeleton import Form, Function, Node, always_leaves, walk
from refactorgpt.analysis.words import Words
from refactorgpt.design.method_smells import is_magic
from refactorgpt.techniques.base import Offer
from refactorgpt.techniques.name_constant import NameConstant, meaning_of


class NameNumber(NameConstant):
    def offers(self) -> Iterator[Offer]:
        places: dict[Words, list[tuple[Function, Node]]] = defaultdict(list)
        everything = ((f, node) for f in self.dialect.functions if not f.off_limits for node in f.nodes)
        for function, node in everything:
            if node.form is Form.LITERAL and node.origin and is_magic(node.origin) and not self._is_explained(node):
                places[_meaning(node)].append((function, node))
        unexplained = places.pop((), [])
        for meaning, found in places.items():
            # In `grams - 2000`, it is the same 2000 as in `grams > 2000`.
            found += [(f, n) for f, n in unexplained if sameness.same(n, found[0][1]) and _is_taken_from(n, meaning)]
            is_one_value = len({sameness.fingerprint(node) for _, node in found}) == 1
            named = [node for _, node in found]
            nearby = walk(node.statement for node in named)
            # With its twin left bare beside it, the name would only hide that the two belong together.
            has_a_twin = any(n.form is Form.LITERAL and n.value == named[0].value and n not in named for n in nearby)
            # A lone 2 is more often a half or a pair than a choice that someone made.
            if is_one_value and not has_a_twin and (len(found) > 1 or found[0][1].value != 2):
                is_most = meaning[-1] == "threshold" and all(_is_the_most(node) for _, node in found)
                yield from self._name(("max", *meaning[:-1]) if is_most else meaning, found)

    def _is_explained(self, number: Node) -> bool:
        """By a comment that names a constant, which a second one would only compete with."""
        return bool(
            re.search(
                r"\b[A-Z]+_[A-Z]", self.source.comment_after(number) + self.source.comment_above(number.statement)
            )
        )


def _is_the_most(number: Node) -> bool:
    """As in `if (level > 6) return`, or in a loop up to it."""
    test, statement = number.parent, number.statement
    if not test or number.role != "right":
        return False
    refuses = statement.form is Form.IF and len(then := statement["then"].children) == 1 and always_leaves(then)
    return (test.operator == ">" and refuses) or (test.operator == "<=" and statement.form is Form.LOOP)


def _is_taken_from(number: Node, meaning: Words) -> bool:
    around = number.parent
    if not around or around.form is not Form.BINARY or around.operator != "-":
        return False
    return (*naming.of_thing(around["left"]), "threshold") == meaning


def _meaning(number: Node) -> Words:
    around = number.parent
    if around is None or number.role == "label":
        return ()
    given = around.all("argument")
    if around.form is Form.CALL and around.name == "copyOf" and given[1:] == [number]:
        items = words.singular(naming.of_thing(given[0])[-1:])
        return (*items, "count") if items else ()
    if around.form is Form.CALL and around.name == "substring" and (given == [number] or given[0].value == 0):
        text = naming.of_thing(around["owner"])
        return (*text, "prefix", "length") if text else ()
    target = around.parent.assigned if around.parent and around.operator == "/" and number.role == "right" else None
    if target and not words.is_vague(target.name) and 2 < number.value < 10:
        return (*words.split(target.name), "divisor")
    return meaning_of(number)
