"""Decompose Conditional: a hard condition becomes a function whose name says what it asks."""

from collections.abc import Iterable, Iterator

from refactorgpt.analysis import complexity, naming
from refactorgpt.analysis.effects import can_move_before, is_pure
from refactorgpt.analysis.skeleton import Form, Function, Node
from refactorgpt.analysis.words import Words
from refactorgpt.languages.dialect import Helper
from refactorgpt.techniques.base import Offer, Technique

LOGIC = (Form.AND, Form.OR, Form.NOT)
MOST_PARAMETERS = 3


class DecomposeConditional(Technique):
    name = "decompose_conditional"
    absent = "no condition has several parts and something to name it by"

    def look_at(self, function: Function) -> Iterator[Offer]:
        is_overloaded = complexity.cognitive(function) > complexity.TOO_COMPLEX
        for statement in function.statements:
            test = statement["test"] if statement.form is Form.IF else None
            if not test or test.form not in LOGIC or not complexity.cost([test]) or self.dialect.is_driver(function):
                continue
            count = _count(test)
            is_hard = count > 3 or test.end - test.start > 90
            # Where a variable can name it, that is the smaller step.
            gain = 0.65 * min(count, 3) - 0.2 if is_overloaded else 1.05 if is_hard and statement.is_chained else 0.5
            meanings = naming.for_test(test, statement["then"].children)
            yield from self._extract(
                function,
                test,
                (
                    words if words[0] in ("should", "is") or words[-1] == "applies" else ("is", *words)
                    for words in meanings
                ),
                gain,
            )
            for part in test.children if is_hard and test.form is Form.AND else ():
                if _count(part) > 1 and not can_move_before(part, statement) and (topic := naming.topic(part)):
                    yield from self._extract(function, part, [(*topic, "ok")], 1.1)

    def _extract(self, function: Function, test: Node, names: Iterable[Words], gain: float) -> Iterator[Offer]:
        used = {node.variable for node in test.walk()}
        inputs = [variable for variable in function.variables if variable in used and variable is not function.receiver]
        if not is_pure(test) or any(node.anchor for node in test.walk()) or len(inputs) > MOST_PARAMETERS:
            return
        result = self.dialect.boolean if test.type == self.dialect.boolean else ""
        helper = self.new_helper(names, Helper((), function, tuple(map(self.dialect.slot, inputs)), (result,), (test,)))
        if helper and not self.dialect.helper_obstacle(helper, [function]):
            name = self.dialect.helper_name(helper)
            body = self.dialect.give(self.dialect.fit(test, self.dialect.width - 16))
            edits = [
                self.dialect.put(self.dialect.call(helper, [v.name for v in inputs]), test),
                self.dialect.define(helper, body),
            ]
            why = f"This condition in {function.label} has {_count(test)} parts. `{name}` says what they ask."
            yield self.move(function, [test], why, gain, edits, [name])


def _count(test: Node) -> int:
    return sum(map(_count, test.children)) if test.form in LOGIC else 1
