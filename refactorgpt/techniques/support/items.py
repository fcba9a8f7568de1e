"""Gives the items of a loop a name."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from refactorgpt.code.comments import comments_in
from refactorgpt.code.editing import remove, substitute
from refactorgpt.code.expressions import Expression, Index, Local, New
from refactorgpt.code.nodes import find
from refactorgpt.code.program import Program
from refactorgpt.code.routine import Routine
from refactorgpt.code.statements import Assign, Block, Loop, Statement, assigned, blocks_of
from refactorgpt.code.variables import mentions, uses, writes, writes_of
from refactorgpt.naming import values, words
from refactorgpt.techniques.base import Technique


def named_items(
    technique: Technique,
    routine: Routine,
    loop: Loop,
    whole: Expression,
    items: Sequence[Expression],
    taken: Collection[str] = (),
) -> tuple[Local, Block] | None:
    """The loop's new variable, and its body with that in the place of `items`. The author's own name is kept."""
    first, *rest = loop.body.statements
    name = assigned(first)
    if isinstance(first, Assign) and name and first.value in items and not comments_in(first) and routine.is_own(name):
        is_only_here = (
            (name not in writes_of(rest) or len(items) == 1)
            and not routine.is_read_after(loop, name)
            and name not in routine.liveness.before[loop]
            and (
                not technique.dialect.features.has_block_scope
                or not any(name in writes(each) for each in _earlier(loop, routine))
            )
        )
        if (
            isinstance(first.target, Local)
            and rest
            and is_only_here
            and (len(items) == 1 or first.target.type == first.value.type)
        ):
            others = {item: replace(first.target, origin=None) for item in items if item is not first.value}
            return replace(first.target, origin=None), substitute(loop.body, {**others, **remove(first)})
    type = items[0].type or technique.dialect.item_type(whole)
    around = [routine.parents.get(item) for item in items]
    is_indexed = any(
        isinstance(each, Index) and each.owner in items and isinstance(each.position, Local) for each in around
    )
    shown = {
        values.of_use(item, outer, routine.parents.get(outer))
        for item, outer in zip(items, around, strict=True)
        if outer
    }
    own, *plain = values.of_item(whole, type, is_indexed)
    labels = list(filter(words.says_something, shown))
    candidates = [each for each in (own, *(labels if len(labels) == 1 else ()), *plain) if each]
    reusable = [
        technique.dialect.spell(each)
        for each in (candidates if type == "char" else candidates[:1])
        if _is_only_a_loops(technique.dialect.spell(each), loop, routine)
    ]
    count = technique.dialect.count_of(loop)
    if count and count.index.name == "row" and ("row",) in candidates and len(uses("row", loop.body)) == len(items):
        # The index goes, and leaves its name to the item.
        reusable.append("row")
    name = next(iter(reusable), None) or technique.new_local(candidates, routine, taken) or ""
    if not name or name in taken or not technique.dialect.can_name(type):
        return None
    return Local(name, type=type), substitute(loop.body, {item: Local(name, type=type) for item in items})


def _is_only_a_loops(name: str, loop: Loop, routine: Routine) -> bool:
    """Other loops of the function have it for their variable, and it means nothing outside them."""
    settings = routine.settings(name) if routine.is_own(name) and name not in routine.parameters else []
    if name in routine.variables and not routine.uses(name) and name not in routine.parameters:
        # Only comprehensions have it, each for itself.
        return name not in mentions(loop)
    is_apart = all(isinstance(each, Loop) and each not in loop.nodes and loop not in each.nodes for each in settings)
    return bool(settings) and is_apart and not routine.is_read_after(loop, name)


def _earlier(loop: Loop, routine: Routine) -> list[Statement]:
    """The simple statements whose declarations reach the loop."""
    before = (each for place in (loop, *routine.holders(loop)) for each in routine.preceding(place))
    return [each for each in before if not blocks_of(each)]


def orders_by_access(program: Program) -> bool:
    """Whether it makes a map in which `get` moves a key to the end."""
    return any("LinkedHashMap" in made.written and len(made.arguments) == 3 for made in find(New, program.module))
