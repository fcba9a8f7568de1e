"""What the engine does inside one file of a project.

Code that people maintain is changed only where it has a smell, so these are stricter than the techniques for snippets.
"""

from collections.abc import Iterator

from refactorgpt.techniques.base import Move, Offer, Technique
from refactorgpt.techniques.guard_clauses import GuardClauses
from refactorgpt.techniques.hoist_shared_code import HoistSharedCode
from refactorgpt.techniques.merge_conditionals import MergeConditionals
from refactorgpt.techniques.remedies.complex_conditional import NameCondition
from refactorgpt.techniques.remedies.complex_method import SplitMethod, is_tangled
from refactorgpt.techniques.remedies.long_statement import ListCharacters, NameLambdaBody, NamePart, ReturnEarly
from refactorgpt.techniques.remedies.magic_number import NameNumber
from refactorgpt.techniques.remedies.missing_default import AddDefaultCase
from refactorgpt.techniques.split_by_value import SplitByValue
from refactorgpt.techniques.substitute_algorithm import SubstituteAlgorithm


def _in_tangles(general: type[Technique]) -> type[Technique]:
    class Restricted(general):  # type: ignore[misc, valid-type]
        def offers(self) -> Iterator[Offer]:
            moves = (offer for offer in super().offers() if isinstance(offer, Move))
            return (move for move in moves if all(is_tangled(function, self.source) for function in move.functions))

    return Restricted


REMEDIES: tuple[type[Technique], ...] = (
    SplitMethod,
    NameCondition,
    NamePart,
    NameLambdaBody,
    ReturnEarly,
    ListCharacters,
    NameNumber,
    AddDefaultCase,
    *map(_in_tangles, (GuardClauses, MergeConditionals, HoistSharedCode, SplitByValue, SubstituteAlgorithm)),
)
