"""Name Constant: a literal that stands for one idea in several places is written once, with a name."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace

from refactorgpt.analysis import naming, sameness, words
from refactorgpt.analysis.skeleton import Form, Function, Node, statements_in
from refactorgpt.analysis.source import Edit
from refactorgpt.analysis.words import Words
from refactorgpt.techniques.base import Offer, Technique

PLAIN = (-1, 0, 1, 2)


class NameConstant(Technique):
    name = "name_constant"
    absent = "no literal is repeated with one meaning"

    def offers(self) -> Iterator[Offer]:
        meanings: dict[tuple[object, Words], list[tuple[Function, Node]]] = defaultdict(list)
        for function in self.dialect.functions:
            for node in function.nodes if not function.off_limits and not self.dialect.is_driver(function) else ():
                if node.form is Form.LITERAL and (meaning := meaning_of(node)):
                    meanings[sameness.fingerprint(node), meaning].append((function, node))
        values_of: dict[Words, int] = defaultdict(int)
        for _, meaning in meanings:
            values_of[meaning] += 1
        for (_, meaning), places in meanings.items():
            # Where one thing is compared with several numbers, no one of them is the threshold.
            is_clear = values_of[meaning] == 1 or any(_is_ceiling(node) for _, node in places)
            if is_clear and len(places) >= (1 if self.forced else 3 if isinstance(places[0][1].value, str) else 2):
                yield from self._name(meaning, places)

    def look_at(self, function: Function) -> Iterable[Offer]:
        return ()

    def _name(self, meaning: Words, places: list[tuple[Function, Node]]) -> Iterator[Offer]:
        function, first = places[0]
        if meaning[-1] == "threshold" and any(_is_ceiling(node) for _, node in places):
            meaning = ("max", *meaning[:-1])
        name = self.preferred("_".join(meaning).upper())
        users = list(dict.fromkeys(user for user, _ in places))
        if name in self.dialect.names or not (
            definition := self.dialect.define_constant(name, self.source.text(first), first.type, users)
        ):
            return
        edits = [definition, *(Edit(node.start, node.end, name) for _, node in places)]
        why = (
            f"{self.quote(first)} stands {len(places)} times for one idea. "
            f"As `{name}` it explains itself, and changes in one place."
        )
        move = self.move(
            function,
            [first],
            why if len(places) > 1 else f"`{name}` says what {self.quote(first)} means.",
            0.9 + len(places) / 10,
            edits,
            [name],
        )
        yield replace(move, functions=frozenset(users))


def meaning_of(node: Node) -> Words:
    around = node.parent
    if around is None or node.value is None or node.value in PLAIN or node.start == node.end or node.role == "label":
        return ()
    other = next((child for child in around.children if child is not node), None)
    if isinstance(node.value, str):
        is_tested = around.form is Form.COMPARE or (around.form is Form.CALL and around.name == "equals")
        return words.gist(node.value, 2) if is_tested and len(node.value) > 8 else ()
    if (
        other
        and around.form is Form.COMPARE
        and around.operator in ("<", "<=", ">", ">=")
        and (thing := naming.of_thing(other))
    ):
        return (*thing, "threshold") if len(thing[0]) > 2 and thing != ("length",) else ()
    if other and around.operator == "*" and isinstance(other.value, str):
        return ("line", "width")
    if around.form is Form.CALL and around.name in ("center", "repeat"):
        return ("line", "width")
    target = (
        around.parent.assigned if around.parent and around.operator == "*" and isinstance(node.value, float) else None
    )
    return (
        (*words.split(target.name), "rate") if target and not words.is_vague(target.name) and 0 < node.value < 1 else ()
    )


def _is_ceiling(node: Node) -> bool:
    """As in `if quality < 50: quality += 1`."""
    test, statement = node.parent, node.statement
    if not test or test.operator != "<" or node.role != "right" or statement.form is not Form.IF:
        return False
    steps = (
        s
        for s in statements_in(statement["then"].children)
        if s.form is Form.ASSIGN and "+" in (s.operator, s["value"].operator)
    )
    return any(sameness.same(step["target"], test["left"]) for step in steps)
