"""Inline Method: a helper whose body says as much as its name gives way to that body."""

import re
from collections.abc import Iterator
from dataclasses import replace

from refactorgpt.analysis import sameness, words
from refactorgpt.analysis.effects import can_move_to, is_harmless
from refactorgpt.analysis.skeleton import Form, Function, Node, Scope
from refactorgpt.analysis.source import Edit
from refactorgpt.languages.dialect import Code
from refactorgpt.techniques.base import Offer, Technique

# Words that only read an operator or a call aloud.
SPELLING = frozenset(
    "add plus sum subtract minus difference multiply times product divide divided over mod remainder "
    "double twice half less more greater smaller larger bigger than above below under equal equals least "
    "most exceeds not negate and or get do call calc calculate compute check value values number numbers "
    "string text length size empty positive negative count longer shorter increment decrement concat "
    "upper lower case print helper wrapper two".split()
).union(words.FILLERS, words.NUMBER_WORDS)


class InlineMethod(Technique):
    name = "inline_method"
    absent = "no function that is called here consists of a single expression"

    def look_at(self, function: Function) -> Iterator[Offer]:
        body = [statement for statement in function.body.children if statement.name != "docstring"]
        calls = [(user, node) for user in self.dialect.functions for node in user.nodes if node.callee is function]
        if (
            len(body) != 1
            or body[0].form not in (Form.RETURN, Form.EVALUATE)
            or not body[0].children
            or not calls
            or function.is_constructor
        ):
            return
        value, whole = body[0]["value"], [Node(Form.STATEMENT, function.start, function.end)]
        gain = self._gain(function, value, len(calls))
        if gain < 1 and not self.forced:
            return
        if obstacle := self._obstacle(function, value, calls):
            yield self.refuse(whole, obstacle)
            return
        removal = self.dialect.remove(function)
        assert removal
        nodes = [call for _, call in calls]
        edits = [
            removal,
            *(self.dialect.put(self._expanded(call, value, nodes), call) for call in _outermost(nodes, None)),
        ]
        if remarks := self.source.comments(removal.start, removal.end):
            edits.append(self.source.insert_before(nodes[0].statement, "\n".join(remarks)))
        why = (
            f"`{function.name}` says no more than its body, {self.quote(value)}, so a reader is sent away for nothing."
        )
        move = self.move(function, whole, why, gain, edits)
        public = (
            () if function.private else (f"{function.owner.name}.{function.name}" if function.owner else function.name,)
        )
        yield replace(move, functions=frozenset([function, *(user for user, _ in calls)]), removes=public)

    def _gain(self, function: Function, value: Node, calls: int) -> float:
        said = {word for node in value.walk() for word in words.split(node.name)}
        name = set(words.split(function.name))
        passes_on = (
            value.form is Form.CALL
            and (value.callee or calls == 1)
            and all(
                part.form is Form.NAME or (sameness.is_plain(part) and part.form is Form.MEMBER)
                for part in value.children
            )
        )
        is_spelled_out = name <= SPELLING | said and sameness.size(value) <= 6
        is_own = function.private or (
            self.dialect.is_whole_program and not function.receiver and bool(name & SPELLING - words.FILLERS)
        )
        return 1.7 if (is_spelled_out or passes_on) and is_own else 0.8 / sameness.size(value) + 0.1 * function.private

    def _obstacle(self, function: Function, value: Node, calls: list[tuple[Function, Node]]) -> str | None:
        name = f"`{function.name}`"
        mentions = re.compile(rf"(?<![\w$]){re.escape(function.name)}(?![\w$])").findall
        remarks = " ".join(self.source.comments(0, len(self.source.code)))
        if function.replaceable or any(user is function or user.off_limits for user, _ in calls):
            return f"{name} is overridden, decorated or recursive, so a call may run other code"
        if len(mentions(self.source.code)) - len(mentions(remarks)) != len(calls) + 1 or any(
            c.form is not Form.CALL for _, c in calls
        ):
            return f"{name} is also used in ways that are not plain calls"
        if (
            len(function.body.children) > 1
            or not self.dialect.remove(function)
            or self.source.code[function.start] == "@"
        ):
            return f"{name} has a docstring or an annotation, which would be lost"
        if any(
            node.anchor or (node.writes and node.variable) or node.form in (Form.CLOSURE, Form.COMPREHENSION)
            for node in value.walk()
        ):
            return f"{name} binds variables of its own"
        if (
            value.parent
            and value.parent.form is Form.RETURN
            and not self.dialect.convert(Code(""), value.type, function.returns)
        ):
            return f"the return type of {name} converts its value"
        return next(filter(None, (self._obstacle_at(function, value, user, call) for user, call in calls)), None)

    def _obstacle_at(self, function: Function, value: Node, user: Function, call: Node) -> str | None:
        where = f"the call on line {self.source.line(call.start)}"
        given, owner = self.dialect.bind(call), call.get("owner")
        if (
            given is None
            or (owner and owner.variable is not user.receiver)
            or (function.owner and user.owner is not function.owner)
        ):
            return f"{where} is made on another object, or its arguments cannot be matched"
        if (
            value.parent
            and value.parent.form is Form.EVALUATE
            and (not call.parent or call.parent.form is not Form.EVALUATE)
        ):
            return f"{where} uses a result that there is not"
        outer = {node.name for node in value.walk() if node.variable and node.variable.scope is Scope.OUTER}
        inner = {node.name for node in user.nodes if node.variable and node.variable.scope is not Scope.OUTER}
        if outer & inner or (
            any(around.form is Form.TEMPLATE for around in call.ancestors())
            and set(self.source.text(value)) & set("'\"{\n")
        ):
            return f"a name or a quote in it would mean something else at {where}"
        lively = [(p, node) for p, node in given.items() if isinstance(node, Node) and not is_harmless(node)]
        if any(
            isinstance(node, Node) and not self.dialect.convert(Code(""), node.type, p.type)
            for p, node in given.items()
        ):
            return f"a parameter's type converts an argument of {where}"
        for parameter, node in given.items():
            if isinstance(node, Node) and len(parameter.reads) > 1 and not sameness.is_plain(node):
                return f"an argument of {where} would be worked out twice"
        places = [parameter.reads[0].start if parameter.reads else -1 for parameter, _ in lively]
        in_order = (
            places == sorted(places)
            and -1 not in places
            and (len(lively) > 1 or all(can_move_to(n, p.reads[0]) for p, n in lively))
        )
        return None if in_order else f"the arguments of {where} would be worked out in another order, or not at all"

    def _expanded(self, call: Node, value: Node, calls: list[Node]) -> Code:
        edits = []
        for parameter, given in (self.dialect.bind(call) or {}).items():
            if isinstance(given, Node):
                inner = [
                    self.dialect.put(self._expanded(node, value, calls), node)
                    for node in _outermost(calls, given)
                    if node is not given
                ]
                code = self._expanded(given, value, calls) if given in calls else self.dialect.code(given, inner)
                given = self.dialect.convert(code, given.type, parameter.type) or code
            if value.variable is parameter:
                return given
            edits += [self.dialect.put(given, read) for read in parameter.reads]
        edits = [Edit(max(edit.start, value.start), min(edit.end, value.end), edit.text) for edit in edits]
        code = self.dialect.code(value, edits)
        is_returned = call.callee and value.parent and value.parent.form is Form.RETURN
        return (
            (self.dialect.convert(code, value.type, call.callee.returns) or code)
            if call.callee and is_returned
            else code
        )


def _outermost(calls: list[Node], within: Node | None) -> list[Node]:
    inside = [call for call in calls if within is None or within.contains(call)]
    return [call for call in inside if not any(other is not call and other.contains(call) for other in inside)]
