"""The preconditions of Ruff's fixes. Ruff knows neither types nor effects, and so proposes them without."""

import re
from collections.abc import Callable

from refactorgpt.code.effects import is_harmless, is_pure
from refactorgpt.code.expressions import (
    Binary,
    Call,
    Collection,
    Comprehension,
    Expression,
    Keyword,
    Logical,
    Member,
    is_call,
    words_of,
)
from refactorgpt.code.iterators import may_run_out
from refactorgpt.code.nodes import Node, find
from refactorgpt.code.program import Program
from refactorgpt.code.routine import Routine
from refactorgpt.code.statements import ForEach, Return, is_docstring, statements_in
from refactorgpt.code.variables import mentions
from refactorgpt.languages.python.linting import Lint
from refactorgpt.techniques.support.formatting import can_be_shown_at_once

WITHOUT_TIES = ("int", "str")
"""Equal values of these types cannot be told apart."""


def doubt(lint: Lint, program: Program) -> str | None:
    """Why its fix may change what the code does, or leave it half done."""
    if lint.rule not in CONDITIONS:
        return None
    holds, reason = CONDITIONS[lint.rule]
    around = [
        (node, routine)
        for routine in program.routines
        for node in routine.parents
        if node.origin
        and node.origin.start <= lint.start + 1
        and lint.end - 1 <= max(node.origin.end, node.origin.stop)
    ]
    place = min(around, key=lambda each: len(each[0].nodes), default=None)
    return None if place and holds(*place) else reason


def _shows_the_same(node: Node, routine: Routine) -> bool:
    values = [each.value if isinstance(each, Keyword) else each for each in getattr(node, "arguments", ())]
    return _fills_in_order(node, routine) and can_be_shown_at_once(values, routine)


def _fills_in_order(node: Node, routine: Routine) -> bool:
    if not isinstance(node, Call):
        return False
    names = [each.name if isinstance(each, Keyword) else str(at) for at, each in enumerate(node.arguments)]
    fields = re.findall(r"\{(\w*)", re.sub(r"\{\{|\}\}", "", words_of(node.owner) or ""))
    is_in_order = [field or str(at) for at, field in enumerate(fields)] == names
    return is_in_order or is_pure(*node.arguments)


def _yields_a_collection(node: Node, routine: Routine) -> bool:
    return isinstance(node, ForEach) and not may_run_out(node.source, routine)


def _keeps_ties(node: Node, routine: Routine) -> bool:
    """For one call of a built-in inside another."""
    inner = node.arguments[0] if isinstance(node, Call) and node.arguments else None
    if not isinstance(inner, Call) or not inner.arguments:
        return False
    if is_call(node, "list") or not is_call(inner, "sorted", "reversed"):
        return True
    has_a_key = any(each.name == "key" for each in find(Keyword, node))
    is_only_walked = not is_call(node, "reversed") or _is_only_walked(node, routine)
    return is_only_walked and not has_a_key and routine.dialect.item_type(inner.arguments[0]) in WITHOUT_TIES


def _is_only_walked(node: Node, routine: Routine) -> bool:
    around = routine.parents[node]
    return (
        isinstance(around, ForEach)
        or is_call(around, "list", "tuple", "set", "dict")
        or getattr(around, "name", "") == "join"
    )


def _may_stop_early(node: Node, routine: Routine) -> bool:
    if not isinstance(node, Comprehension):
        return False
    parts = [node.element, *(test for clause in node.clauses for test in clause.tests)]
    return is_harmless(*parts) and not any(may_run_out(clause.source, routine) for clause in node.clauses)


def _copies_no_mapping(node: Node, routine: Routine) -> bool:
    """`dict` takes the entries of a mapping, where a loop takes its keys apart."""
    if not isinstance(node, Comprehension):
        return False
    source = node.clauses[0].source
    is_pairs = source.type.startswith(("list", "tuple", "generator")) or getattr(source, "name", "") == "items"
    return node.kind != "dict" or is_pairs


def _is_taken_at_once(node: Node, routine: Routine) -> bool:
    return not is_call(node, "map") or _is_only_walked(node, routine)


def _adds_like_collections(node: Node, routine: Routine) -> bool:
    def kinds(part: Expression) -> set[str]:
        if isinstance(part, Binary) and part.operator == "+":
            return kinds(part.left) | kinds(part.right)
        return {part.kind if isinstance(part, Collection) else part.type.partition("[")[0]}

    return isinstance(node, Binary) and kinds(node) in ({"list"}, {"tuple"})


def _asks_for_texts(node: Node, routine: Routine) -> bool:
    asking = (each for each in find(Call, node) if each.name in ("startswith", "endswith"))
    return all(given.type == "str" or isinstance(given, Collection) for each in asking for given in each.arguments)


def _asks_a_dictionary(node: Node, routine: Routine) -> bool:
    """Only that is sure to give its keys when it is looped over."""
    dialect = routine.dialect
    asked = [each.owner for each in find(Member, node) if each.name in ("keys", "items")]
    return not any(
        each.is_foreign or dialect.may_be_own(each, "keys", "items") or (dialect.has_arrays and not each.type)
        for each in asked
    )


def _leaves_the_file_alone(node: Node, routine: Routine) -> bool:
    """Nothing else asks the file anything, so it does not matter how far it has been read."""
    statement, file = routine.statement_of(node), mentions(node)
    body = statement.body.statements if isinstance(statement, ForEach) else ()
    others = (*statements_in(body), *routine.following(statement))
    users = (each for other in others for each in find(Call, other) if each.name != "close")
    return (
        bool(file)
        and not any(file & mentions(each) for each in users)
        and not any(is_call(each, "open") for other in body for each in other.nodes)
    )


def _does_more(node: Node, routine: Routine) -> bool:
    return any(not isinstance(each, Return) and not is_docstring(each) for each in routine.statements)


def _is_the_whole_test(node: Node, routine: Routine) -> bool:
    return isinstance(node, Logical) and len(node.operands) == 2


CONDITIONS: dict[str, tuple[Callable[[Node, Routine], bool], str]] = {
    "C413": (_keeps_ties, "equal items would come in another order"),
    "C414": (_keeps_ties, "equal items would come in another order"),
    "C416": (_copies_no_mapping, "the pairs may be the keys of a dictionary"),
    "C417": (_is_taken_at_once, "a generator is not the same kind of object as a `map`"),
    "C419": (_may_stop_early, "it can be noticed whether the later items are worked out"),
    "FURB129": (_leaves_the_file_alone, "other code may notice how far the file has been read"),
    "PERF102": (_asks_a_dictionary, "it may be no dictionary"),
    "PIE810": (_asks_for_texts, "one of the alternatives may be a tuple"),
    "PLR1716": (_is_the_whole_test, "only a part of the test would be chained"),
    "RET501": (_does_more, "to give None is all that the function is for"),
    "RUF005": (_adds_like_collections, "one side may be of a kind that `+` refuses, or treats in its own way"),
    "SIM118": (_asks_a_dictionary, "it may be no dictionary"),
    "UP028": (_yields_a_collection, "`yield from` would close an iterator, and pass it what is sent"),
    "UP030": (_fills_in_order, "the values would be worked out in another order"),
    "UP032": (_shows_the_same, "an f-string would work the values out, or show them, in another order"),
}
