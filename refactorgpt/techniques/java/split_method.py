"""A part of a complex or long method, with a job that can be named, becomes a method of its own."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from refactorgpt.code import complexity
from refactorgpt.code.dialect import Words
from refactorgpt.code.expressions import Call, Name
from refactorgpt.code.nodes import Node, find
from refactorgpt.code.routine import Routine
from refactorgpt.code.statements import (
    Arm,
    Assign,
    Block,
    Break,
    Case,
    For,
    If,
    Jump,
    Loop,
    Statement,
    assigned,
    branches,
    length_of,
)
from refactorgpt.code.variables import writes_of
from refactorgpt.domain.snippet import Language
from refactorgpt.naming import functions, values, words
from refactorgpt.smells import jobs
from refactorgpt.smells.method_smells import COMPLEX_METHOD, LONG_METHOD, LONG_PARAMETER_LIST
from refactorgpt.techniques.base import Lesson, Move, Offer
from refactorgpt.techniques.extract_method import LEAST_PART, ExtractMethod
from refactorgpt.techniques.java.name_condition import of_affix
from refactorgpt.techniques.support.extraction import Additions
from refactorgpt.techniques.support.regions import Region

LEAST_LEFT = 3
"""Decisions that must stay behind if the new method is complex itself."""


class SplitMethod(ExtractMethod):
    name = "split_method"
    title = "Split Method"
    smell = "a method is too complex or too long, and a part of it has a job that can be named"
    lesson = Lesson(
        ("Pick a part, or all that one case does.", "Move it to a method that is named for its job."),
        "When the new method would only take the whole tangle over.",
    )
    case_of = "extract_method"
    language = Language.JAVA
    needs_a_project = True

    def look_at(self, routine: Routine) -> Iterator[Offer]:
        first, last = routine.lines(routine.body)
        for block in routine.blocks if _is_complex(routine) or last - first >= LONG_METHOD else ():
            parts = (part for part in self._parts(block, routine) if _stands_alone(Region(routine, part)))
            named = (*self._branch(routine, block), *self._turn(routine, block))
            for offer in (*(self._part(routine, part) for part in parts), *named):
                yield _with_its_declaration(offer) if isinstance(offer, Move) else offer

    def _turn(self, routine: Routine, block: Block) -> Iterator[Offer]:
        """`sendOrder`, for all that `sendOrders` does with each item that it takes from `orders`."""
        loop, own = routine.holder(block), words.stem(routine.name)
        item = words.singular(own[1:]) if own[1:] and own[0] in words.VERBS else ()
        if not isinstance(loop, For) or not item or not block.statements[1:] or not assigned(block.statements[0]):
            return
        walks_them = any(words.stem(each.name) == own[1:] for each in find(Name, *loop.starts))
        region, additions = Region(routine, block.statements[1:]), Additions()
        is_apart = walks_them and _stands_alone(region) and not region.outputs
        if is_apart and not self.extract(additions, region, [(own[0], *item)]):
            why = f"What {routine.label} does with each item is a job of its own. {additions.listed} takes it over."
            yield additions.move(routine, region.statements, why)

    def _branch(self, routine: Routine, block: Block) -> Iterator[Offer]:
        """All that is done in one case, named by the host's verb and by what sets the case apart."""
        around, statements = routine.parents[block], block.statements
        statements = statements[:-1] if statements and isinstance(statements[-1], Break) else statements
        said = _of_case(around, routine) if isinstance(around, Case) else _of_arm(around, routine)
        if not said or length_of(statements) < LEAST_PART or not _decisions(*statements):
            return
        own = words.stem(routine.name)[:1]
        verb = own[0] if own and own[0] in words.VERBS and own[0] not in functions.ONLY_WORK_OUT else "handle"
        region, additions = Region(routine, statements), Additions()
        if _stands_alone(region) and not region.outputs and not self.extract(additions, region, [(verb, *said)]):
            why = f"A case in {routine.label} has a job of its own. {additions.listed} takes it over."
            yield additions.move(routine, statements, why)


def _stands_alone(region: Region) -> bool:
    """It sets none of its parameters, has no heading that is about its start only, and is not the whole tangle."""
    first, *rest = region.statements
    if region.obstacle() or len(region.inputs) >= LONG_PARAMETER_LIST:
        return False
    sets_an_input = not writes_of(region.statements).isdisjoint(each.name for each in region.inputs)
    outruns_its_heading = jobs.heading_of(first) and isinstance(first, Loop) and rest
    moved, whole = _decisions(*region.statements), _decisions(region.routine.body)
    only_moves_it = moved + 1 >= COMPLEX_METHOD and whole - moved < LEAST_LEFT
    return not (sets_an_input or outruns_its_heading or only_moves_it)


def _decisions(*roots: Node) -> int:
    cases = [each for each in find(Case, *roots) if not each.is_default]
    return len(find(Arm, *roots)) + len(find(Loop, *roots)) + len(cases)


def _is_complex(routine: Routine) -> bool:
    """One flat list of cases is as easy to read as it will get."""
    return min(1 + _decisions(routine.body), complexity.cognitive(routine.function)) >= COMPLEX_METHOD


def _of_case(case: Case, routine: Routine) -> Words:
    """A case that others fall into is more than its own label."""
    switch = routine.parents[case]
    earlier = switch.children[switch.children.index(case) - 1]
    is_shared = isinstance(earlier, Case) and earlier.falls_through and not _ends(earlier.body.statements)
    match case.values:
        case [Name(name=label)] if not is_shared:
            return words.stem(label)
    return ()


def _of_arm(arm: Node, routine: Routine) -> Words:
    """For one of several arms, whose test asks one thing about one value."""
    choice = routine.parents.get(arm)
    if not isinstance(arm, Arm) or not isinstance(choice, If) or len(branches(choice)) < 2:
        return ()
    if not isinstance(test := arm.test, Call) or not test.owner:
        return ()
    thing, question, affix = values.of_thing(test.owner), words.stem(test.name), of_affix(test)
    if not words.says_something(thing):
        return ()
    if question[:1] == ("is",) and question[1:] and not test.arguments:
        return (*question[1:], *thing)
    return (*thing, "with", *affix) if affix else ()


def _ends(statements: Sequence[Statement]) -> bool:
    return bool(statements) and isinstance(statements[-1], Jump)


def _with_its_declaration(move: Move) -> Move:
    """A result that was declared `final` stays so."""
    fixed = {assigned(each): each.declared for each in move.place if isinstance(each, Assign)}
    changes = dict(move.changes)
    for old, new in move.changes.items():
        match new:
            case [Assign() as call] if fixed.get(assigned(call), "").startswith("final "):
                changes[old] = (replace(call, declared=fixed[assigned(call)]),)
    return replace(move, changes=changes)
