"""Complex Conditional: a test of three or more parts, or some of its parts, becomes a method that says what it asks."""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, replace

from refactorgpt.analysis import naming, sameness
from refactorgpt.analysis.flow import flow_of
from refactorgpt.analysis.skeleton import Form, Function, Node, walk
from refactorgpt.analysis.source import Edit
from refactorgpt.analysis.words import Words
from refactorgpt.design.method_smells import COMPLEX_CONDITIONAL, operands
from refactorgpt.languages.dialect import AND, Code, Helper
from refactorgpt.techniques.base import Offer, Technique
from refactorgpt.techniques.remedies import predicates

MOST_PARAMETERS = 3
JUNCTIONS = (Form.AND, Form.OR)


@dataclass(frozen=True)
class Run:
    """Neighbouring parts of one `&&` or `||`."""

    function: Function
    around: Node
    parts: Sequence[Node]

    @property
    def shape(self) -> Hashable:
        """Equal for runs with the same text, whose names stand for the same things."""
        meanings = [(n.name, n.type, n.variable.is_local) for n in walk(self.parts) if n.variable]
        return self.around.form, *(sameness.outline(part) for part in self.parts), *meanings


class NameCondition(Technique):
    name = "decompose_conditional"
    absent = "no condition has three parts and something to name it by"

    def look_at(self, function: Function) -> Iterator[Offer]:
        for statement in function.statements:
            test = statement["test"] if statement.form is Form.IF else None
            count = operands(test.origin) if test else 0
            if not test or count < COMPLEX_CONDITIONAL:
                continue
            for run in self._runs(function, test):
                # The whole test has a name only in the light of what it leads to, so its parts speak first.
                left = count - sum(operands(part.origin) for part in run.parts) + 1
                is_negated = run.around.form is Form.OR
                if left < COMPLEX_CONDITIONAL:
                    yield from self._extract(run, predicates.of_choices(run.parts) * is_negated, False, 1.9, count)
                    yield from self._extract(run, predicates.of_guarded(run.parts, is_negated), is_negated, 1.7, count)
            if test.form in JUNCTIONS:
                then = statement["then"].children
                named = (
                    (w if w[0] in ("is", "should") else ("is", *w))
                    for w in naming.for_test(test, then)
                    if w[-1] != "applies"
                )
                for name, gain in (*((w, 1.8) for w in predicates.of_consequence(then)), *((w, 1.2) for w in named)):
                    yield from self._extract(Run(function, test, test.children), name, False, gain, count)

    def _runs(self, function: Function, root: Node) -> Iterator[Run]:
        for around in root.walk():
            parts = around.children if around.form in JUNCTIONS else []
            for size in range(len(parts), 1, -1):
                yield from (Run(function, around, parts[at : at + size]) for at in range(len(parts) - size + 1))

    def _extract(self, run: Run, name: Words, is_negated: bool, gain: float, count: int) -> Iterator[Offer]:
        function, dialect, nodes = run.function, self.dialect, list(walk(run.parts))
        inputs = [v for v in function.variables if any(node.variable is v for node in nodes)]
        if not name or len(inputs) > MOST_PARAMETERS or not self._can_move(run):
            return
        slots = tuple(map(dialect.slot, inputs))
        helper = self.new_helper([name], Helper((), function, slots, (dialect.boolean,), tuple(run.parts)))
        copies = [run, *self._copies(run)]
        users = list(dict.fromkeys(copy.function for copy in copies))
        if not helper or dialect.helper_obstacle(helper, [function]):
            return
        codes = [dialect.negate(part) if is_negated else dialect.code(part) for part in run.parts]
        body = dialect.join(Form.AND if is_negated else run.around.form, codes)
        is_whole = len(run.parts) == len(run.around.children) and not is_negated
        text = self.source.text(run.around) if is_whole else body.text
        call = dialect.call(helper, [variable.name for variable in inputs])
        edits = [self._replace(copy, dialect.invert(call) if is_negated else call) for copy in copies]
        called = dialect.helper_name(helper)
        again = f", here and in {len(copies) - 1} more place{'s' * (len(copies) > 2)}" * (len(copies) > 1)
        covered = sum(operands(part.origin) for part in run.parts)
        asked = "they" if covered == count else f"{covered} of them"
        why = f"A condition in {function.label} has {count} parts. `{called}` says what {asked} ask{again}."
        move = self.move(
            function,
            run.parts,
            why,
            gain + len(copies) / 5,
            [*edits, dialect.define(helper, dialect.give(text))],
            [called],
        )
        yield replace(move, functions=frozenset(users))

    def _copies(self, run: Run) -> Iterator[Run]:
        text = self._words(run)
        for function in self.dialect.functions:
            is_alike = function.owner is run.function.owner and bool(function.receiver) >= bool(run.function.receiver)
            for other in self._runs(function, function.body) if is_alike and not function.off_limits else ():
                if (
                    other.parts[0] is not run.parts[0]
                    and self._words(other) == text
                    and other.shape == run.shape
                    and self._can_move(other)
                ):
                    yield other

    def _words(self, run: Run) -> list[str]:
        return self.source.code[run.parts[0].outer[0] : run.parts[-1].outer[1]].split()

    def _can_move(self, run: Run) -> bool:
        nodes, statement = list(walk(run.parts)), run.around.statement
        is_set = all(
            flow_of(run.function).is_set_before(statement, n.variable)
            for n in nodes
            if n.variable and n.variable.is_local
        )
        is_plain = not any(node.writes or node.anchor or node.form is Form.CLOSURE for node in nodes)
        return (
            is_set
            and is_plain
            and not statement.anchor
            and not self.source.comments(run.parts[0].start, run.parts[-1].end)
        )

    def _replace(self, run: Run, call: Code) -> Edit:
        if len(run.parts) == len(run.around.children):
            return self.dialect.put(call, run.around)
        return Edit(run.parts[0].outer[0], run.parts[-1].outer[1], call.within(AND + 1))
