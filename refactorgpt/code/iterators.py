"""Which of the things that code walks over may give their items only once."""

from refactorgpt.code.effects import AT_ONCE, MUTATORS
from refactorgpt.code.expressions import (
    Call,
    Clause,
    Comprehension,
    Expression,
    Global,
    Index,
    Keyword,
    Member,
    Name,
    is_call,
)
from refactorgpt.code.nodes import Node, find, same
from refactorgpt.code.routine import Routine
from refactorgpt.code.statements import ForEach

OF_COLLECTIONS = MUTATORS.union("keys values items get count index copy split splitlines readlines".split())
"""Methods that no iterator has, and that give none."""
WRAPPERS = ("zip", "enumerate", "map", "filter")


def may_run_out(source: Expression, routine: Routine) -> bool:
    """Whether it can be noticed how far it has been walked."""
    if not routine.dialect.features.has_generators:
        return source.type.startswith("java.lang.Iterable")
    if isinstance(source, Call) and is_call(source, *WRAPPERS):
        return any(may_run_out(each, routine) for each in source.arguments)
    if source.type or isinstance(source, Comprehension):
        return source.type.startswith("generator") and not is_call(source, "reversed")
    if isinstance(source, Call):
        return source.name not in OF_COLLECTIONS
    return isinstance(source, Name) and not _is_used_as_a_collection(source, routine)


def drains(expression: Node, routine: Routine) -> bool:
    """Whether it walks what may be an iterator, and so may give another value the next time."""
    walked = [each.arguments[0] for each in find(Call, expression) if _takes_all_of_its_argument(each)]
    walked += [each.source for each in find(Clause, expression)]
    return any(may_run_out(each, routine) for each in walked if not isinstance(each, Comprehension))


def ends_with_its_source(loop: Node) -> bool:
    """Whether leaving it closes a generator of the file, whose `finally` then runs."""
    source = loop.source if isinstance(loop, ForEach) else None
    return isinstance(source, Call) and source.callee is not None and source.callee.is_generator


def _takes_all_of_its_argument(call: Call) -> bool:
    plain = [each for each in call.arguments if not isinstance(each, Keyword)]
    return call.name in AT_ONCE and len(plain) == 1 and (isinstance(call.function, Global) or call.name == "join")


def _is_used_as_a_collection(source: Name, routine: Routine) -> bool:
    """Or is an item of one."""
    for use in (each for each in routine.all(type(source)) if same(each, source)):
        around = routine.parents[use]
        is_looked_into = isinstance(around, Index) or (isinstance(around, Member) and around.name in OF_COLLECTIONS)
        is_an_item = isinstance(around, ForEach | Clause) and use is around.target
        if is_an_item or (is_looked_into and use is around.children[0]) or routine.dialect.measured(around):
            return True
    return False
