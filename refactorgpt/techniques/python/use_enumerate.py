from collections.abc import Iterator
from dataclasses import replace

from refactorgpt.code.comments import comments_in, stripped
from refactorgpt.code.editing import remove, rewrite, substitute
from refactorgpt.code.expressions import (
    Binary,
    Call,
    Collection,
    Comprehension,
    Expression,
    Index,
    Keyword,
    Local,
    call,
    is_call,
    is_literal,
    literal,
)
from refactorgpt.code.loops import Indexed, indexed, is_private, may_alter, may_resize, starting
from refactorgpt.code.nodes import same
from refactorgpt.code.routine import Routine
from refactorgpt.code.statements import Assign, Continue, ForEach, assigned, escapes_of
from refactorgpt.code.variables import mentions_of
from refactorgpt.domain.snippet import Language
from refactorgpt.languages.python.hazards import COPIES
from refactorgpt.smells import measures
from refactorgpt.techniques.base import Lesson, Move, Offer, Technique
from refactorgpt.techniques.support.items import named_items

EXAMPLE = """\
def show(names):
    for i in range(len(names)):
        print(i + 1, names[i], len(names[i]))
"""


class UseEnumerate(Technique):
    name = "use_enumerate"
    title = "Use Enumerate or Zip"
    smell = "a loop keeps a position by hand, to number its items or to walk two lists"
    lesson = Lesson(
        (
            "Let `enumerate` give the position with each item.",
            "Where the position only leads into a second list, let `zip` pair the two.",
        ),
        "When the second list may be shorter: indexing it fails, where `zip` would stop in silence.",
        EXAMPLE,
    )
    case_of = "substitute_algorithm"
    language = Language.PYTHON
    order = 49

    def look_at(self, routine: Routine) -> Iterator[Offer]:
        if not {"enumerate", "zip"} & routine.variables:
            for loop in routine.each(ForEach):
                if walk := indexed(loop, routine):
                    yield from self._zipped(loop, walk, routine)
                    yield from self._numbered(loop, walk, routine)
                elif not loop.otherwise and not self.dialect.count_of(loop):
                    yield from self._counted_by_hand(loop, routine)
                    yield from self._from_one(loop, routine)

    def _from_one(self, loop: ForEach, routine: Routine) -> Iterator[Offer]:
        sums = measures.shifted_positions(loop, routine)
        # `number = i + 1` says it already.
        is_named = any(isinstance(routine.parents[each], Assign) for each in sums)
        if sums and not is_named and isinstance(loop.source, Call) and is_private(sums[0].left, loop, routine):
            changes: dict[Expression, Expression] = {each: replace(each.left, origin=None) for each in sums}
            changes[loop.source] = _enumerated(loop.source.arguments[0], 1)
            yield Move(routine, [loop], f"In {routine.label}, a position is only used with 1 added.", changes)

    def _numbered(self, loop: ForEach, walk: Indexed, routine: Routine) -> Iterator[Offer]:
        others = walk.other_uses(loop)
        sums = [each for use in others if isinstance(each := routine.parents[use], Binary) and _is_plus_one(each)]
        is_from_one = len(sums) == len(others) and not any(isinstance(routine.parents[each], Index) for each in sums)
        # With a neighbour still reached by its index, the item would be the odd one out.
        has_siblings = any(isinstance(each, Index) for use in others for each in list(routine.ancestors(use))[:2])
        named = named_items(self, routine, loop, walk.whole, walk.items) if others and not has_siblings else None
        if named:
            body = substitute(named[1], dict.fromkeys(sums, walk.count.index)) if is_from_one else named[1]
            source = _enumerated(walk.whole, 1 if is_from_one else 0)
            new = self.dialect.for_each(Collection("tuple", (walk.count.index, named[0]), is_bare=True), source, body)
            yield Move(
                routine,
                [loop],
                f"In {routine.label}, a loop needs each item of {self.quote(walk.whole)} and its position.",
                rewrite([loop], new),
            )

    def _zipped(self, loop: ForEach, walk: Indexed, routine: Routine) -> Iterator[Offer]:
        entries = [routine.parents[use] for use in walk.other_uses(loop)]
        items = [each for each in entries if isinstance(each, Index) and isinstance(each.owner, Local)]
        if not items or len(items) < len(entries) or len({each.owner.key for each in items}) > 1:
            return
        other = items[0].owner
        if may_alter([loop.body], other, routine) or not (
            _is_made_from(other, walk.whole, routine) or _is_made_from(walk.whole, other, routine)
        ):
            return
        first = named_items(self, routine, loop, walk.whole, walk.items)
        second = first and named_items(self, routine, replace(loop, body=first[1]), other, items, [first[0].name])
        if first and second:
            source = call("zip", walk.whole, other, effect=COPIES)
            new = self.dialect.for_each(Collection("tuple", (first[0], second[0]), is_bare=True), source, second[1])
            yield Move(
                routine,
                [loop],
                f"In {routine.label}, a loop walks two lists of one length side by side.",
                rewrite([loop], new),
            )

    def _counted_by_hand(self, loop: ForEach, routine: Routine) -> Iterator[Offer]:
        for step in loop.body.statements:
            if (
                not isinstance(step, Assign)
                or step.operator != "+"
                or not is_literal(step.value, 1)
                or not isinstance(step.target, Local)
            ):
                continue
            name, earlier, later = step.target.name, routine.preceding(step), routine.following(step)
            start = starting(name, loop, routine)
            is_first, is_last = name not in mentions_of(earlier), name not in mentions_of(later)
            skips = any(isinstance(jump, Continue) for jump in escapes_of(earlier))
            is_alone = len([each for each in routine.settings(name) if loop in routine.ancestors(each)]) == 1
            if (
                not start
                or type(getattr(start.value, "value", None)) is not int
                or is_first == is_last
                or skips
                or not is_alone
            ):
                continue
            if (
                routine.is_read_after(loop, name)
                or comments_in(step)
                or comments_in(start)
                or is_call(loop.source, "enumerate", "zip")
            ):
                continue
            first = int(getattr(start.value, "value", 0)) + (1 if is_first else 0)
            item = (
                replace(loop.target, is_bare=False, origin=None) if isinstance(loop.target, Collection) else loop.target
            )
            target = Collection("tuple", (replace(step.target), item), is_bare=True)
            new = self.dialect.for_each(target, _enumerated(loop.source, first), substitute(loop.body, remove(step)))
            yield Move(
                routine,
                [loop],
                f"In {routine.label}, `{name}` numbers the items by hand.",
                {**remove(start), **rewrite([loop], stripped(new))},
            )


def _enumerated(source: Expression, start: int) -> Call:
    return call("enumerate", source, *([Keyword("start", literal(start))] if start else []), effect=COPIES)


def _is_plus_one(sum: Binary) -> bool:
    return sum.operator == "+" and is_literal(sum.right, 1)


def _is_made_from(made: Expression, source: Expression, routine: Routine) -> bool:
    """With one item for each of the source's, and neither has grown or shrunk since."""
    settings = routine.settings(made.name) if isinstance(made, Local) and made.name not in routine.parameters else []
    setting = settings[0] if len(settings) == 1 else None
    if not isinstance(setting, Assign) or not assigned(setting) or not isinstance(setting.value, Comprehension):
        return False
    clause, *more = setting.value.clauses
    rest = routine.following(setting)
    is_steady = not may_resize(rest, made, routine) and not may_resize([setting.value, *rest], source, routine)
    return setting.value.kind == "list" and not more and not clause.tests and same(clause.source, source) and is_steady
