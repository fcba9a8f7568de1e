import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from refactorgpt.code.comments import bare, comments_in
from refactorgpt.code.editing import Removed, substitute
from refactorgpt.code.effects import commutes, disturbs, evaluated_before, is_harmless
from refactorgpt.code.expressions import (
    Call,
    Comprehension,
    Expression,
    Global,
    Keyword,
    Lambda,
    Literal,
    Local,
    Member,
    Name,
)
from refactorgpt.code.nodes import Node, find
from refactorgpt.code.routine import Routine
from refactorgpt.code.statements import Evaluate, Function, Return, Statement, sole
from refactorgpt.code.variables import mentions, uses, writes
from refactorgpt.naming import words
from refactorgpt.techniques.base import Lesson, Move, Offer, Technique

# Words that only read an operator or a call aloud.
SPELLING = frozenset(
    "add plus sum subtract minus difference multiply times product divide divided over mod remainder double twice half "
    "less more greater smaller larger bigger than above below under equal equals least most exceeds not negate and or "
    "get do call calc calculate compute check value values number numbers string text length size empty positive "
    "negative count longer shorter increment decrement concat upper lower case print helper wrapper zero one two three "
    "four five six seven eight nine ten".split()
).union(words.FILLERS)
LARGEST_BODY = 8
EXAMPLE = """\
def _add(a, b):
    return a + b


def with_tip(bill, percent):
    return _add(bill, bill * percent // 100)
"""
IN_JAVA = """\
class Diner {
    static int withTip(int bill, int percent) {
        return add(bill, bill * percent / 100);
    }

    private static int add(int a, int b) {
        return a + b;
    }
}
"""


class InlineMethod(Technique):
    name = "inline_method"
    title = "Inline Method"
    smell = "a helper's body says as much as its name"
    lesson = Lesson(
        (
            "Check that no subclass overrides the helper.",
            "Put its body in the place of each call, with the arguments for its parameters.",
            "Delete the helper.",
        ),
        "When an argument would be worked out twice or out of order, or when the name says why and the body only how.",
        EXAMPLE,
        IN_JAVA,
    )
    order = 5

    def offers(self) -> Iterator[Offer]:
        for routine in self.routines:
            function, only = routine.function, sole(routine.body)
            if (
                not isinstance(only, Return | Evaluate)
                or not only.value
                or function.is_constructor
                or routine.is_script
            ):
                continue
            is_wanted = self.is_forced or (
                function.is_private and function.origin and self._says_nothing(function, only.value)
            )
            calls = self.program.calls_of(function) if is_wanted else []
            if calls:
                yield self._inlined(routine, only, only.value, calls)

    def _says_nothing(self, function: Function, value: Expression) -> bool:
        if comments_in(function):
            return False
        said = {word for each in value.nodes for word in words.split(getattr(each, "name", ""))}
        passes_on = (
            isinstance(value, Call)
            and value.callee
            and value.callee.is_own
            and all(isinstance(each, Local) for each in value.arguments)
        )
        return bool(passes_on) or (set(words.split(function.name)) <= SPELLING | said and value.size <= LARGEST_BODY)

    def _inlined(
        self, routine: Routine, only: Statement, value: Expression, calls: Sequence[tuple[Routine, Call]]
    ) -> Offer:
        function = routine.function
        if obstacle := self._obstacle(routine, value, calls):
            return self.refuse(routine, [function], obstacle)
        changes: dict[Node, Node | tuple[Statement, ...]] = {function: (Removed(),)}
        for user, call in calls:
            expanded = self._expanded(routine, only, value, user, call)
            if isinstance(expanded, str):
                return self.refuse(routine, [function], expanded)
            changes[call] = expanded
        if remarks := comments_in(function):
            first = calls[0][0].statement_of(calls[0][1])
            changes[first] = (replace(first, above=(*first.above, *map(bare, remarks))),)
        owner = f"{routine.owner.name}." if routine.owner else ""
        why = (
            f"`{function.name}` says no more than its body, {self.quote(value)}, so a reader is sent away for nothing."
        )
        return Move(routine, [function], why, changes, removes=() if function.is_private else [owner + function.name])

    def _obstacle(self, routine: Routine, value: Expression, calls: Sequence[tuple[Routine, Call]]) -> str | None:
        function, name = routine.function, f"`{routine.name}`"
        if self.dialect.is_cut and function.origin:
            return f"the rest of its class, which is not here, may call {name}"
        if function.callee.is_replaceable or any(user is routine or user.function.off_limits for user, _ in calls):
            return f"{name} is overridden, decorated or recursive, so a call may run other code"
        remarks = " ".join(comments_in(self.program.module))
        count = re.compile(rf"(?<![\w$]){re.escape(function.name)}(?![\w$])").findall
        if len(count(self.program.text)) - len(count(remarks)) != len(calls) + 1:
            return f"{name} is also used in ways that are not plain calls"
        if any(each.startswith("@") for each in function.modifiers) or "synchronized" in function.modifiers:
            return f"{name} has an annotation or a lock, which would be lost"
        if writes(value) or any(each.anchor or isinstance(each, Lambda | Comprehension) for each in value.nodes):
            return f"{name} binds variables of its own"
        return None

    def _expanded(
        self, routine: Routine, only: Statement, value: Expression, user: Routine, call: Call
    ) -> Expression | str:
        function, where = routine.function, f"the call on line {user.lines(call)[0]}"
        given = _bound(function, call)
        is_own = not call.owner or getattr(call.owner, "name", "") == user.function.receiver == function.receiver
        if given is None or not is_own or (routine.owner and getattr(user.owner, "name", "") != routine.owner.name):
            return f"{where} is made on another object, or its arguments cannot be matched"
        if isinstance(only, Evaluate) and not isinstance(user.parents[call], Evaluate):
            return f"{where} uses a result that there is not"
        if {each.name for each in find(Global, value)} & mentions(user.body):
            return f"a name in it would mean something else at {where}"
        lively = [name for name, argument in given.items() if not is_harmless(argument)]
        if any(disturbs([given[name]], given[other]) for name in lively for other in given if other != name):
            return f"one argument of {where} may change the value of another"
        changes: dict[Node, Node] = {}
        for parameter in function.parameters:
            argument, places = given[parameter.name], uses(parameter.name, value)
            if len(places) > 1 and not isinstance(argument, Name | Literal | Member):
                return f"an argument of {where} would be worked out twice"
            is_in_order = parameter.name not in lively or (
                len(lively) == len(places) == 1 and commutes(argument, places[0], only)
            )
            is_steady = not any(disturbs(evaluated_before(place, only), argument) for place in places)
            converted = self.dialect.converted(argument, parameter.type)
            if not (is_in_order and is_steady) or converted is None:
                return f"an argument of {where} would be worked out at another time, or have another type"
            changes |= dict.fromkeys(places, converted)
        inner = _put(value, changes)
        result = self.dialect.converted(inner, function.result) if isinstance(only, Return) else inner
        return result or f"the return type of `{function.name}` converts its value"


def _put(value: Expression, changes: dict[Node, Node]) -> Expression:
    found = changes.get(value) or substitute(value, changes)
    assert isinstance(found, Expression)
    return found


def _bound(function: Function, call: Call) -> dict[str, Expression] | None:
    """What each parameter gets."""
    names = [parameter.name for parameter in function.parameters]
    if len(call.arguments) > len(names) or not all(parameter.is_plain for parameter in function.parameters):
        return None
    if any(getattr(argument, "kind", "") == "starred" for argument in call.arguments):
        return None
    given = {each.name: each.default for each in function.parameters if isinstance(each.default, Literal)}
    found: dict[str, Expression] = dict(given)
    for name, argument in zip(names, call.arguments, strict=False):
        found |= {argument.name: argument.value} if isinstance(argument, Keyword) else {name: argument}
    return found if set(found) == set(names) else None
