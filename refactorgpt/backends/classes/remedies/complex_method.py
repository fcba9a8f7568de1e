"""A part of a complex or long method, with a job that can be named, becomes a method of its own."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from refactorgpt.code import complexity
from refactorgpt.code.dialect import Words
from refactorgpt.code.expressions import Name
from refactorgpt.code.nodes import Node, find
from refactorgpt.code.routine import Routine
from refactorgpt.code.statements import Arm, Assign, Block, Case, Jump, Loop, Statement, assigned, length_of
from refactorgpt.code.variables import writes_of
from refactorgpt.naming import words
from refactorgpt.smells import jobs
from refactorgpt.smells.method_smells import COMPLEX_METHOD, LONG_METHOD, LONG_PARAMETER_LIST
from refactorgpt.techniques.base import Move, Offer
from refactorgpt.techniques.extract_method import LEAST_PART, ExtractMethod
from refactorgpt.techniques.support.extraction import Additions
from refactorgpt.techniques.support.regions import Region

LEAST_LEFT = 3
"""Decisions that must stay behind if the new method is complex itself."""


def is_tangled(routine: Routine) -> bool:
    return _is_complex(routine) and complexity.cognitive(routine.function) > complexity.TOO_COMPLEX


class SplitMethod(ExtractMethod):
    def look_at(self, routine: Routine) -> Iterator[Offer]:
        first, last = routine.lines(routine.body)
        for block in routine.blocks if _is_complex(routine) or last - first >= LONG_METHOD else ():
            parts = (part for part in self._parts(block, routine) if _stands_alone(Region(routine, part)))
            for offer in (*(self._part(routine, part) for part in parts), *self._case(routine, block)):
                yield _with_its_declaration(offer) if isinstance(offer, Move) else offer

    def _case(self, routine: Routine, block: Block) -> Iterator[Offer]:
        """All that a switch does for one constant."""
        case, statements = routine.parents[block], block.statements
        statements = statements[:-1] if statements and isinstance(statements[-1], Jump) else statements
        if not isinstance(case, Case) or length_of(statements) < LEAST_PART or not _decisions(*statements):
            return
        region, additions, names = Region(routine, statements), Additions(), _of_case(case, routine)
        if names and _stands_alone(region) and not region.outputs and not self.extract(additions, region, names):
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


def _of_case(case: Case, routine: Routine) -> Sequence[Words]:
    """With its host's verb. A case that others fall into is more than its own label."""
    switch = routine.parents[case]
    earlier = switch.children[switch.children.index(case) - 1]
    is_alone = not (isinstance(earlier, Case) and earlier.falls_through and not _ends(earlier.body.statements))
    own = words.stem(routine.name)[:1]
    verb = own if own and own[0] in words.VERBS and own[0] != "get" else ("handle",)
    labels = [words.stem(each.name) for each in case.values if isinstance(each, Name)]
    return [(*verb, *labels[0])] if is_alone and len(case.values) == len(labels) == 1 and labels[0] else []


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
