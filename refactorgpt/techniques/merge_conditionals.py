"""Merge Conditionals: tests that make one decision are written as one."""

from collections.abc import Iterator

from refactorgpt.analysis import complexity, sameness
from refactorgpt.analysis.conditions import tested_value
from refactorgpt.analysis.effects import disturbs, is_pure
from refactorgpt.analysis.skeleton import Form, Function, Node, always_leaves, arms
from refactorgpt.languages.dialect import Arm, Code
from refactorgpt.techniques.base import Offer, Technique

Merged = tuple[list[Node], str, str, float]
"""The statements, what replaces them, why, and the gain."""


class MergeConditionals(Technique):
    name = "merge_conditionals"
    absent = "no two conditions make one decision"

    def look_at(self, function: Function) -> Iterator[Offer]:
        for statement in function.statements:
            if (
                statement.form is Form.IF
                and not statement.is_chained
                and statement.block.is_open
                and not self.dialect.is_driver(function)
            ):
                for merge in (self._nested, self._ladder, self._same_outcome, self._exclusive, self._boolean):
                    place, text, why, gain = merge(statement) or ([], "", "", 0)
                    room = self.dialect.width - len(self.source.margin(statement.start))
                    widest = max(room, *(len(line) for line in self.dialect.passage([statement]).split("\n")))
                    if (
                        place
                        and self.source.owns_lines(place[0], place[-1])
                        and max(map(len, text.split("\n"))) <= widest
                    ) and self.keeps_comments(place, text):
                        yield self.move(
                            function,
                            place,
                            f"In {function.label}, {why}.",
                            gain,
                            [self.source.replace(place, text)],
                        )

    def _nested(self, outer: Node) -> Merged | None:
        inner = outer["then"].children[0] if len(outer["then"].children) == 1 else outer
        if inner is outer or inner.form is not Form.IF or outer.get("otherwise") or inner.get("otherwise"):
            return None
        tests = [outer["test"], inner["test"]]
        if sum(node.role == "operand" for test in tests for node in test.walk()) > 2 or any(
            test.form is Form.OR for test in tests
        ):
            return None
        test = self.dialect.join(Form.AND, [self.dialect.code(test) for test in tests])
        remarks = self.source.comments(outer["test"].end, inner.start)
        text = "\n".join([*remarks, self.dialect.branch([(test.text, self.dialect.body(inner["then"]))])])
        return (
            [outer],
            text,
            "an `if` holds nothing but another `if`, so the two tests are one",
            1.1 + 0.3 * complexity.depth_of(outer),
        )

    def _ladder(self, first: Node) -> Merged | None:
        *earlier, (test, block) = arms(first)
        if test or len(block.children) != 1 or block.children[0].form is not Form.IF:
            return None
        text = self.dialect.branch(self._written([*earlier, *arms(block.children[0])]))
        return [first], text, "an `else` holds nothing but an `if`, so the cases can stand level with each other", 1.6

    def _same_outcome(self, first: Node) -> Merged | None:
        place = [first]
        while (
            len(arms(place[-1])) == 1 and always_leaves(first["then"].children) and (following := place[-1].following)
        ):
            if (
                following[0].form is not Form.IF
                or following[0].get("otherwise")
                or not sameness.same(following[0]["then"], first["then"])
            ):
                break
            place.append(following[0])
        found = [arm for statement in place for arm in arms(statement)]
        for at, ((test, block), (next_test, next_block)) in enumerate(zip(found, found[1:], strict=False)):  # noqa: RUF007
            if test and next_test and sameness.same(block, next_block) and not {test.form, next_test.form} & {Form.AND}:
                either = self.dialect.join(Form.OR, [self.dialect.code(test), self.dialect.code(next_test)])
                merged = [*self._written(found[:at]), (either.text, self.dialect.body(block))]
                rest = self._written(found[at + 2 :]) if len(place) == 1 else []
                is_plain = sum(node.form is Form.OR for node in (test, next_test)) == 0
                return (
                    place[:2],
                    self.dialect.branch(merged + rest),
                    "two tests lead to the same code, so they are one decision",
                    1.1 if is_plain else 0.7,
                )
        return None

    def _exclusive(self, first: Node) -> Merged | None:
        place: list[Node] = []
        seen: list[tuple[Node, Node, bool]] = []
        for statement in [first, *first.following]:
            tested = (
                tested_value(statement["test"])
                if statement.form is Form.IF and not statement.get("otherwise")
                else None
            )
            if (
                not tested
                or not tested[2]
                or not is_pure(tested[0])
                or disturbs(place, tested[0])
                or always_leaves(statement["then"].children)
            ):
                break
            if any(
                not sameness.same(subject, tested[0]) or literal.value == tested[1].value
                for subject, literal, _ in seen
            ):
                break
            place.append(statement)
            seen.append(tested)
        if len(place) < 2:
            return None
        text = self.dialect.branch(self._written([arm for statement in place for arm in arms(statement)]))
        return (
            place,
            text,
            f"at most one of these {len(place)} tests can hold, and a chain says so",
            0.3 * len(place) + 0.3 * complexity.depth_of(first),
        )

    def _boolean(self, first: Node) -> Merged | None:
        otherwise, test = first.get("otherwise"), first["test"]
        outcomes = [*first["then"].children, *(otherwise.children if otherwise else first.following[:1])]
        if len(outcomes) != 2 or len(first["then"].children) != 1 or test.type != self.dialect.boolean:
            return None
        if {repr(value.value) for outcome in outcomes for value in outcome.all("value")} != {"True", "False"}:
            return None
        code: Code = self.dialect.code(test) if outcomes[0]["value"].value else self.dialect.negate(test)
        if not outcomes[0]["value"].value and any(
            node.form is Form.NOT and node["operand"].type != test.type for node in test.walk()
        ):
            return None
        why = "the test already is the true or false that is wanted"
        if all(outcome.form is Form.RETURN for outcome in outcomes):
            # The last of several guards reads best as one more of them.
            is_one_of_many = any(s.form is Form.IF and always_leaves(s["then"].children) for s in first.preceding[-1:])
            return (
                [first, *outcomes[1:] * (not otherwise)],
                self.dialect.give(code.text),
                why,
                0.6 if is_one_of_many and not otherwise else 1.5,
            )
        if (
            otherwise
            and outcomes[0].assigned
            and outcomes[0].assigned is outcomes[1].assigned
            and not outcomes[0].declares
        ):
            return [first], self.dialect.assign(outcomes[0]["target"].name, code.text), why, 1.5
        return None

    def _written(self, found: list[tuple[Node | None, Node]]) -> list[Arm]:
        return [(self.dialect.code(test).text if test else None, self.dialect.body(block)) for test, block in found]
