"""Split by Value: a tangle that keeps asking what one value is becomes one plain branch for each answer."""

from collections import defaultdict
from collections.abc import Hashable, Iterator

from refactorgpt.analysis import complexity, sameness
from refactorgpt.analysis.conditions import tested_value
from refactorgpt.analysis.effects import disturbs, effect_of, is_conditional, is_harmless, is_pure
from refactorgpt.analysis.skeleton import LOOPS, Effect, Form, Function, Node, always_leaves, statements_in, walk
from refactorgpt.languages.dialect import Arm, Code, Dialect
from refactorgpt.techniques.base import Offer, Technique

MOST_VALUES = 6


class SplitByValue(Technique):
    name = "split_by_value"
    absent = "no code tests one value against the same few cases again and again"

    def look_at(self, function: Function) -> Iterator[Offer]:
        for block in function.blocks:
            tests: dict[Hashable, list[Node]] = defaultdict(list)
            for statement in statements_in(block.children) if block.is_open and block.role in ("", "body") else ():
                for node in statement["test"].walk() if statement.form is Form.IF else ():
                    if node.form is not Form.NOT and (tested := tested_value(node)):
                        tests[sameness.fingerprint(tested[0])].append(node)
            for found in tests.values():
                yield from self._split(function, block, sorted(found, key=lambda test: test.start))

    def _split(self, function: Function, block: Node, tests: list[Node]) -> Iterator[Offer]:
        tested = [each for test in tests if (each := tested_value(test))]
        subject = tested[0][0]
        cases = {literal.value: test for test, (_, literal, _) in reversed(list(zip(tests, tested, strict=True)))}
        place = [
            statement
            for statement in block.children
            if statement.end > tests[0].start and statement.start < tests[-1].end
        ]
        if (
            len(tests) < len(cases) + 2
            or len(cases) > MOST_VALUES
            or not is_pure(subject)
            or not self.source.owns_lines(place[0], place[-1])
        ):
            return
        is_first = tests[0].statement is place[0] and not is_conditional(subject, place[0])
        if (
            disturbs(place, subject)
            or not (is_first or is_harmless(subject))
            or len({each[0].role for each in tested}) > 1
        ):
            yield self.refuse(place, f"{self.quote(subject)} may change, or may not be ready, between its tests")
            return
        if any(node.anchor or (node.declares and node.statement in place) for node in walk(place)):
            return
        values = sorted(cases, key=lambda value: cases[value].start)
        bodies = [_Specialised(self.dialect, subject, value) for value in (*values, None)]
        texts = [body.statements(place, 1) for body in bodies]
        conditions = [self._is_equal(cases[value]) for value in values]
        text = self._assemble(function, place, list(zip([*conditions, None], texts, strict=True)))
        before, after = complexity.cost(place), sum(body.cost for body in bodies) + len(values) + 1
        if (
            text
            and self.keeps_comments(place, text)
            and text.count("\n") <= 1.6 * self.dialect.passage(place).count("\n")
        ):
            why = (
                f"The code in {function.label} tests {self.quote(subject)} {len(tests)} times. "
                f"With one branch for each of its {len(values)} cases, each can be read alone."
            )
            yield self.move(
                function,
                place,
                why,
                4 + (before - after) / 4 if after <= before * 0.8 else 0.5,
                [self.source.replace(place, text)],
            )

    def _is_equal(self, test: Node) -> str:
        return (self.dialect.negate(test) if test.operator == "!=" else self.dialect.code(test)).text

    def _assemble(self, function: Function, place: list[Node], found: list[Arm]) -> str | None:
        """A case with nothing to do leaves first."""
        around, dialect = place[0].block.parent, self.dialect
        idle = [test for test, body in found if test and not body]
        busy = [(test, body) for test, body in found if body]
        if not busy:
            return None
        if not idle or not found[-1][1]:
            return dialect.branch(busy)
        gives_nothing = not around and not function.is_script and function.returns in ("", "void", "None")
        if place[-1].following or not (gives_nothing or (around and around.form in LOOPS)):
            return dialect.branch(found)
        guards = [dialect.branch([(test, dialect.statement("continue" if around else "return"))]) for test in idle]
        return "\n".join([*guards, dialect.branch(busy) if busy[0][0] else busy[0][1]])


class _Specialised:
    """Code as it runs when the subject has one value. None stands for any value that no test names."""

    def __init__(self, dialect: Dialect, subject: Node, value: object) -> None:
        self.cost = 0
        self._dialect = dialect
        self._subject = subject
        self._value = value
        self._has_left = False

    def statements(self, statements: list[Node], depth: int) -> str:
        texts = []
        for statement in statements:
            self._has_left = False
            if statement.form is Form.IF:
                body = self._branching(statement, depth)
                texts.append(
                    "\n".join(filter(None, [self._dialect.source.comment_above(statement), body])) if body else ""
                )
            else:
                self.cost += complexity.cost([statement], depth)
                texts.append(self._dialect.passage([statement], with_comments=True))
                self._has_left = always_leaves([statement])
            if self._has_left:
                break
        return "\n".join(filter(None, texts))

    def _branching(self, first: Node, depth: int) -> str:
        found: list[Arm] = []
        tests: list[Node] = []
        branching: Node | None = first
        while branching:
            test, otherwise = self._test(branching["test"]), branching.get("otherwise")
            taken = (
                branching["then"] if test is True else otherwise if otherwise and otherwise.name != "chain" else None
            )
            if isinstance(test, Code):
                found.append((test.text, self.statements(branching["then"].children, depth + 1)))
                tests.append(branching["test"])
            if taken and not found:
                return self.statements(taken.children, depth)
            if taken:
                found.append((None, self.statements(taken.children, depth + 1)))
            branching = otherwise.children[0] if otherwise and not taken else None
        self._has_left = False
        while found and not found[-1][1] and (found[-1][0] is None or self._is_idle(tests[len(found) - 1])):
            found.pop()
        self.cost += depth + len(found) if found else 0
        return self._dialect.branch(found) if found else ""

    def _test(self, node: Node) -> Code | bool:
        if (tested := tested_value(node)) and sameness.same(tested[0], self._subject):
            return bool(tested[1].value == self._value) == tested[2]
        if node.form is Form.NOT and isinstance(inner := self._test(node["operand"]), bool):
            return not inner
        if node.form not in (Form.AND, Form.OR):
            return self._dialect.code(node)
        decisive = node.form is Form.OR
        kept: list[Code] = []
        for at, part in enumerate(node.children):
            answer = self._test(part)
            if answer is decisive:
                if all(map(self._is_idle, node.children[:at])):
                    return decisive
                kept.append(Code(self._dialect.true if decisive else self._dialect.false))
                break
            kept += [answer] if isinstance(answer, Code) else []
        self.cost += len(kept) > 1
        return self._dialect.join(node.form, kept) if kept else not decisive

    def _is_idle(self, test: Node) -> bool:
        """Nothing is lost if it is not evaluated. What the subject is made of has been evaluated already."""
        if not is_pure(test):
            return False
        risky = (
            node
            for node in test.walk()
            if (node.effect | (effect_of(node) if node.callee else Effect.NONE)) & Effect.FAILS
        )
        known = list(self._subject.walk())
        return all(
            any(
                sameness.same(part, n)
                for part in known
                for n in (node, *node.all("owner") * (node.form is Form.MEMBER))
            )
            for node in risky
        )
