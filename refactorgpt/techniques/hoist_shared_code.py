"""Hoist Shared Code: what every branch does is written once, before or after them."""

from collections.abc import Iterator

from refactorgpt.analysis import sameness
from refactorgpt.analysis.effects import disturbs, is_harmless
from refactorgpt.analysis.skeleton import Form, Function, Node, arms, walk
from refactorgpt.analysis.source import Edit, indent
from refactorgpt.techniques.base import Offer, Technique


class HoistSharedCode(Technique):
    name = "hoist_shared_code"
    absent = "no statement stands at the start or the end of every branch of an `if`"

    def look_at(self, function: Function) -> Iterator[Offer]:
        for statement in function.statements:
            found = arms(statement) if statement.form is Form.IF and not statement.is_chained else []
            blocks = [block for _, block in found]
            if (
                found
                and found[-1][0] is None
                and all(b.is_open for b in (*blocks, statement.block))
                and self.source.owns_lines(statement)
            ):
                tests = [test for test, _ in found if test]
                yield from self._hoist(function, statement, [block.children[::-1] for block in blocks], None)
                yield from self._hoist(function, statement, [block.children for block in blocks], tests)

    def _hoist(
        self, function: Function, branching: Node, bodies: list[list[Node]], passed: list[Node] | None
    ) -> Iterator[Offer]:
        """`passed` has the tests that the code would move in front of. Without them, `bodies` run backwards."""
        count = 0
        while all(count + 1 < len(body) and sameness.same(body[count], bodies[0][count]) for body in bodies):
            count += 1
        copies = [sorted(body[:count], key=lambda statement: statement.start) for body in bodies]
        shared = copies[0]
        if not shared or not all(self.source.owns_lines(copy[0], copy[-1]) for copy in copies):
            return
        if passed is not None and (not is_harmless(*passed) or any(disturbs(shared, test) for test in passed)):
            return
        declared = {node.variable for node in branching.walk() if node.declares}
        if any(node.variable in declared or node.anchor for node in walk(shared) if node.variable or node.anchor):
            return
        text = self.dialect.passage(shared, with_comments=True)
        removals = [self.source.replace(copy, "", with_comments=True) for copy in copies]
        if all(remark in text for edit in removals for remark in self.source.comments(edit.start, edit.end)):
            at = self.source.top(branching.start) if passed is not None else self.source.line_end(branching.end)
            edits = [*removals, Edit(at, at, indent(text, self.source.margin(branching.start)) + "\n")]
            why = (
                f"Every branch here {'starts' if passed else 'ends'} with the same code. "
                "Written once, it leaves only what differs."
            )
            is_return = shared[-1].form is Form.RETURN and count == 1
            yield self.move(
                function, [branching], why, 0.6 if is_return else min(3.2, 0.8 + 0.4 * count * (len(bodies) - 1)), edits
            )
