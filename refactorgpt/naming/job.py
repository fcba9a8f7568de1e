"""What some statements do, which a name for them must cover."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from refactorgpt.code.dialect import Dialect, Words
from refactorgpt.code.effects import changed_container, effect_of, effects_of, root_of
from refactorgpt.code.expressions import Call, Expression, Form, Global, Index, Literal, Local
from refactorgpt.code.nodes import Effect, find
from refactorgpt.code.statements import (
    Assign,
    Block,
    Evaluate,
    ForEach,
    Return,
    Statement,
    Throw,
    assigned,
    called,
    statements_in,
)
from refactorgpt.code.variables import mentions, writes_of
from refactorgpt.domain.caching import cached
from refactorgpt.naming import values, words

TIDYING = frozenset("strip lstrip rstrip trim lower upper toLowerCase toUpperCase replace replaceAll substring".split())
COMPLAINTS = frozenset("errors problems warnings issues violations".split())
ORDERS = frozenset(
    "post put delete send write execute insert update remove pop save run popen commit exchange submit publish".split()
)
QUESTIONS = frozenset("is has can get contains equals matches exists starts ends should".split())
LOGGING = re.compile(r"(?i)_*(log(ger|ging)?|trace|debug)")
ASKING = re.compile(r"(get|read)_(user_)?input|(ask|prompt)(_\w+)?")
PARSERS = {"nextInt": "int", "parseInt": "int", "int": "int", "nextDouble": "double", "parseDouble": "double"}
PARSERS |= {
    "float": "float",
    "nextFloat": "float",
    "nextLong": "long",
    "nextLine": "line",
    "readLine": "line",
    "next": "word",
}


@dataclass
class Job:
    """What some statements do."""

    statements: Sequence[Statement]
    outputs: Sequence[Words]
    """The names of what they work out. An empty one is a result without a name."""
    dialect: Dialect
    is_a_guard: bool = False
    """It says whether its caller may go on."""
    is_a_step: bool = False
    """Its one result is a value that it was handed, and has changed."""

    @cached
    def all(self) -> list[Statement]:
        return list(statements_in(self.statements))

    @cached
    def calls(self) -> list[Call]:
        return find(Call, *self.statements)

    @cached
    def asks(self) -> bool:
        names = ("_".join(words.stem(each.name)) for each in self.calls)
        return bool(effects_of(self.statements) & Effect.ASKS) or any(map(ASKING.fullmatch, names))

    @cached
    def prompts(self) -> list[Expression]:
        found = []
        for body in (Block(tuple(self.statements)), *find(Block, *self.statements)):
            simple = (
                (at, each) for at, each in enumerate(body.statements) if isinstance(each, Assign | Evaluate | Return)
            )
            found += [
                prompt for at, each in simple if (prompt := values.prompt_of(each, body.statements[:at], self.dialect))
            ]
        return found

    @cached
    def shown(self) -> list[tuple[Expression, ...]]:
        """What it prints, but for its prompts."""
        printed = (self.dialect.printed(each) for each in self.all)
        return [each for each in printed if each is not None and not (each and each[0] in self.prompts)]

    @cached
    def prints(self) -> bool:
        calls = (each for each in self.calls if each.callee and each.callee.is_own)
        return bool(self.shown) or any(effect_of(each) & Effect.PRINTS for each in calls)

    @cached
    def actions(self) -> list[Statement]:
        """The statements that change something which it has not made itself, other than a log."""
        fetched = (assigned(each) for each in self.all if isinstance(each, Assign) and _is_fetched(each.value))
        items = (name for each in self.all if isinstance(each, ForEach) for name in mentions(each.target))
        own = writes_of(self.statements).difference(fetched, items)
        return [
            each
            for each in self.all
            if (isinstance(each, Assign | Evaluate) and self.dialect.printed(each) is None and _acts(each, own))
            or (isinstance(each, Assign | Evaluate | Return) and _gives_an_order_abroad(each))
        ]

    @cached
    def gives_the_answer(self) -> bool:
        """It does no more than ask for one value, maybe until that is good, and hand it back."""
        settings = [each for each in self.all if isinstance(each, Assign | Return) and each.value]
        answers = [each for each in settings if _passes_an_answer_on(each)]
        is_plain = all(each in answers or _is_a_plain_value(each) for each in settings)
        asked = [words.stem(assigned(each)) for each in answers]
        is_given = all(output in asked for output in self.outputs if output)
        return is_plain and is_given and len({each.key for each in self.prompts}) <= 2

    @cached
    def throws(self) -> bool:
        return any(isinstance(each, Throw) for each in self.all)

    @property
    def verb(self) -> str:
        """The one that all its actions start with, as in `draw_line` and `draw_circle`."""
        calls = (called(each) for each in self.actions)
        verbs = {words.stem(call.name)[:1] if call and not changed_container(call) else () for call in calls}
        only = verbs.pop() if len(verbs) == 1 and not (self.asks or self.prints) else ()
        return only[0] if only and only[0] in words.VERBS else ""

    @property
    def complains(self) -> bool:
        """All that it changes is a list of what is wrong."""
        lists = [changed_container(call) if (call := called(each)) else None for each in self.actions]
        return bool(lists) and all(each and COMPLAINTS.intersection(values.of_thing(each)[-1:]) for each in lists)

    @property
    def only_keeps_answers(self) -> bool:
        """All that it changes is the items of an array, to what was typed."""
        return all(
            isinstance(each, Assign) and isinstance(each.target, Index) and _is_an_answer(each) for each in self.actions
        )

    @property
    def only_works_out(self) -> bool:
        return not (self.asks or self.prints or self.actions)

    @property
    def only_shows(self) -> bool:
        return self.prints and not (self.asks or self.actions or self.outputs or self.throws)


def _is_a_plain_value(statement: Assign | Return) -> bool:
    return isinstance(statement.value, Literal | Local) and not (isinstance(statement, Assign) and statement.operator)


def _passes_an_answer_on(statement: Assign | Return) -> bool:
    value = statement.value
    is_conversion = isinstance(value, Call) and (value.name in PARSERS or value.name in TIDYING)
    is_asked = isinstance(value, Call) and values.is_as_typed(value) and bool(effect_of(value) & Effect.ASKS)
    return not (isinstance(statement, Assign) and statement.operator) and (is_conversion or is_asked)


def _is_an_answer(statement: Assign) -> bool:
    return _passes_an_answer_on(statement) and bool(effect_of(statement.value) & Effect.ASKS)


def _acts(statement: Assign | Evaluate, own: frozenset[str]) -> bool:
    """A call whose result is kept is taken for a question, unless the snippet shows otherwise."""
    if any(each.callee and each.callee.is_own and each.callee.effect & Effect.WRITES for each in find(Call, statement)):
        return True
    if isinstance(statement, Assign):
        changed = root_of(statement.target)
        is_plain = changed is statement.target and not isinstance(changed, Global)
        orders = (words.stem(each.name)[:1] for each in find(Call, statement.value) if each.effect & Effect.WRITES)
        return any(map(_is_an_order, orders)) or not (is_plain or (isinstance(changed, Local) and changed.name in own))
    call = called(statement)
    owner = root_of(call) if call else None
    is_own = isinstance(owner, Local) and owner.name in own
    return bool(effect_of(statement) & Effect.WRITES) and not is_logging(statement) and not is_own


def _is_fetched(value: Expression) -> bool:
    """From code that is not here, which may keep it too."""
    inner = value.operands[0] if isinstance(value, Form) and value.kind == "cast" else value
    return isinstance(inner, Call) and inner.is_foreign and words.stem(inner.name)[:1] in (("get",), ("find",))


def _gives_an_order_abroad(statement: Assign | Evaluate | Return) -> bool:
    """To code that is not here. A call that answers true or false, and is not worded as a question, reports success."""
    verbs = [words.stem(each.name)[:1] for each in find(Call, statement) if each.is_foreign]
    is_a_report = (
        isinstance(statement, Assign) and statement.target.type == "bool" and isinstance(statement.value, Call)
    )
    return any(map(_is_an_order, verbs)) or (is_a_report and any(QUESTIONS.isdisjoint(verb) for verb in verbs[:1]))


def is_logging(statement: Statement) -> bool:
    call = called(statement)
    return call is not None and any(LOGGING.fullmatch(getattr(each, "name", "")) for each in call.function.nodes)


def _is_an_order(verb: Words) -> bool:
    return bool(verb) and verb[0] in ORDERS
