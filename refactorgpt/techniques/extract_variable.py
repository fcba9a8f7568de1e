"""Extract Variable: an expression that is repeated, or hard to read, gets a name."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator
from itertools import chain

from refactorgpt.analysis import naming, sameness
from refactorgpt.analysis.effects import can_move_before, disturbs, is_pure, makes_an_object
from refactorgpt.analysis.skeleton import LOOPS, Form, Function, Node, Scope
from refactorgpt.analysis.words import Words
from refactorgpt.languages.dialect import Code, Slot
from refactorgpt.techniques.base import Offer, Technique

LOGIC = (Form.AND, Form.OR, Form.NOT)
VALUES = (Form.BINARY, Form.CALL, Form.INDEX, Form.MEMBER, Form.COMPARE, Form.AND, Form.OR, Form.CHOICE)


class ExtractVariable(Technique):
    name = "extract_variable"
    absent = "no expression is repeated or has several parts"

    def look_at(self, function: Function) -> Iterator[Offer]:
        repeats: dict[Hashable, list[Node]] = defaultdict(list)
        for statement in function.statements:
            if self.dialect.is_driver(function) and not self.forced:
                continue
            for node in _expressions(statement):
                if node.form in VALUES and node.role not in ("target", "function") and sameness.size(node) > 2:
                    repeats[sameness.fingerprint(node)].append(node)
            yield from self._condition(function, statement)
            yield from self._formula(function, statement)
        for nodes in repeats.values():
            for start in range(min(len(nodes) - 1, 3)):
                yield from self._repeated(function, nodes[start:])

    def _repeated(self, function: Function, nodes: list[Node]) -> Iterator[Offer]:
        first = nodes[0]
        statement = _head_of_chain(first.statement)
        if not is_pure(first) or makes_an_object(first) or first.parent is None or first.parent.form is Form.EVALUATE:
            return
        scope = [statement, *statement.following]
        uses = [
            node
            for node in nodes
            if any(s.contains(node) for s in scope) and not disturbs(_code_before(node, scope), first)
        ]
        if len(uses) < 2 or uses[0] is not first or first.parent.assigned:
            return
        weight = sameness.size(first) + 2 * sum(node.form is Form.CALL for node in first.walk())
        gain = min(3.0, (len(uses) - 1) * (weight - 1) / 6.5)
        why = f"{self.quote(first)} is worked out {len(uses)} times in {function.label}"
        names = list(chain(naming.from_value(first), *map(naming.from_use, uses)))
        # A plain name waits, since its parts may get good names first and then suggest one.
        gain = gain if names else 1.0 if gain > 1.2 and sameness.size(first) > 4 else min(gain, 0.5)
        yield self._extract(
            function, uses, statement, [*names, *naming.plainly(first), *self._fallback(first)], gain, why
        )

    def _condition(self, function: Function, statement: Node) -> Iterator[Offer]:
        test = statement.get("test") if statement.form is Form.IF else statement.get("value")
        if test is None or test.form not in LOGIC:
            return
        count = sum(node.role == "operand" and node.form not in LOGIC for node in test.walk())
        is_named = sum(part.form is Form.NAME for part in test.children) >= len(test.children) / 2 and count == len(
            test.children
        )
        is_mixed = len({node.form for node in test.walk() if node.form in (Form.AND, Form.OR)}) > 1
        is_hard = count > 3 or (count == 3 and (is_mixed or test.end - test.start > 70)) or test.end - test.start > 100
        gain = 1.1 + count / 5 if is_hard and not is_named else 0.4
        why = f"This condition in {function.label} has {count} parts to keep in mind at once"
        head = _head_of_chain(statement)
        topics = [naming.topic(part) for part in test.children]
        for part, topic in zip(test.children, topics, strict=True) if test.form is not Form.NOT else ():
            # What must hold for all is `ok`. One of several reasons has no such word, unless the user insists.
            if part.form in LOGIC and sameness.size(part) > 4 and topic and topics.count(topic) == 1:
                is_needed = test.form is Form.AND
                names = [(*topic, "ok" if is_needed else "rule")]
                yield self._extract(function, [part], head, names, gain - 0.2 * (count < 4) if is_needed else 0.3, why)
        if statement.form is Form.IF and not (
            test.form is Form.AND and any(part.form is Form.NAME for part in test.children[:1]) and is_mixed
        ):
            meanings = naming.for_test(test, statement["then"].children)
            qualifies = [(*topics[0], "qualifies")] * bool(topics[0] and len(set(topics)) == 1)
            yield self._extract(
                function, [test], head, chain(meanings, qualifies, self._fallback(test)), gain - 0.1, why
            )

    def _formula(self, function: Function, statement: Node) -> Iterator[Offer]:
        operators = [node for node in _expressions(statement) if node.form is Form.BINARY and not _joins_text(node)]
        if len(operators) < (2 if self.forced else 5):
            return
        for node in _expressions(statement):
            inside = sum(part in operators for part in node.walk())
            is_term = node.role in ("left", "right", "argument", "item") and node.form in (Form.BINARY, Form.CALL)
            splits_a_run = (
                node.parent and node.role == "left" and node.parent.operator == node.operator and not node.wrapped
            )
            if is_term and 0 < inside < len(operators) and not splits_a_run:
                gain = (1.0 if len(operators) >= 5 else 0.3) + min(inside, len(operators) - inside) / 5
                names = list(chain(naming.from_value(node), naming.from_use(node)))
                why = f"This formula in {function.label} has {len(operators)} operators"
                yield self._extract(
                    function,
                    [node],
                    _head_of_chain(statement),
                    [*names, *naming.plainly(node), *self._fallback(node)],
                    gain
                    if names
                    else 1.0
                    if len(operators) > 5 and inside > 1 and self._is_one_long_line(statement)
                    else 0.1,
                    why,
                )

    def _is_one_long_line(self, statement: Node) -> bool:
        return len(self.source.text(statement).partition("\n")[0]) > self.dialect.usual_width - 10

    def _fallback(self, node: Node) -> Iterator[Words]:
        """A plain name, for a user who insists."""
        if self.forced and (topic := naming.topic(node)):
            yield (*topic, "condition" if node.form in (*LOGIC, Form.COMPARE) else "part")

    def _extract(
        self, function: Function, uses: list[Node], before: Node, names: Iterable[Words], gain: float, why: str
    ) -> Offer:
        first = uses[0]
        if not before.block.is_open or not self.source.starts_line(before.start) or before.anchor:
            return self.refuse([first], "there is no line of its own to put the variable on")
        if not can_move_before(first, before) or (before.form is Form.LOOP and disturbs([before], first)):
            return self.refuse(
                [first], f"{self.quote(first)} may only be worked out where it stands, after what guards it"
            )
        if any(
            node.variable
            and (
                node.variable.scope is Scope.INNER
                or (node.variable.pinned and node.variable.is_local and not function.is_script)
            )
            for node in first.walk()
        ):
            return self.refuse([first], "it uses a variable that exists only inside the expression")
        if any(self.source.comments(node.start, node.end) for node in uses[1:]) or first.type == "void":
            return self.refuse([first], "a comment inside it would be lost")
        if not (name := self.new_local(names, function)):
            return self.refuse([first], f"nothing suggests a name for {self.quote(first)}")
        room = self.dialect.width - len(self.source.margin(before.start)) - len(name) - 12
        declaration = self.dialect.declare(Slot(name, first.type), self.dialect.fit(first, room))
        edits = [self.source.insert_before(before, declaration), *(self.dialect.put(Code(name), node) for node in uses)]
        return self.move(function, [first], f"{why}. The name `{name}` says what it is.", gain, edits, [name])


def _expressions(statement: Node) -> Iterator[Node]:
    """Its own, not those of the statements in it, nor of code that runs later."""
    pending = statement.children[::-1]
    while pending:
        node = pending.pop()
        if node.form not in (Form.BLOCK, Form.CASE, Form.CLOSURE) and node.role not in ("start", "update", "resource"):
            yield node
            is_target = node.role == "target" and node.form is Form.COLLECTION
            pending += [] if is_target else node.children[::-1]


def _head_of_chain(statement: Node) -> Node:
    while statement.is_chained and statement.block.parent:
        statement = statement.block.parent
    return statement


def _code_before(node: Node, scope: list[Node]) -> list[Node]:
    """All that may run between the start of `scope` and this node. In a loop, that is the whole loop."""
    earlier = [statement for statement in scope if statement.end <= node.start]
    for inner in (node, *node.ancestors()):
        if inner in scope or inner.parent is None:
            break
        siblings = inner.parent.children
        repeats = inner.parent.form in LOOPS and inner.role != "source"
        earlier += siblings if repeats else [s for s in siblings[: siblings.index(inner)] if s.role != "then"]
    return earlier


def _joins_text(node: Node) -> bool:
    return node.operator in "+%" and (
        node.type.endswith(("str", "String")) or any(isinstance(n.value, str) for n in node.children)
    )
