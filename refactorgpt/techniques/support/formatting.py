"""What a template and an f-string differ in: the one works all values out first, and the other shows each at once."""

from collections.abc import Sequence

from refactorgpt.code.expressions import PLAIN, Expression, Text
from refactorgpt.code.nodes import Effect
from refactorgpt.code.routine import Routine


def can_be_shown_at_once(values: Sequence[Expression], routine: Routine) -> bool:
    """Whether no value is an object that working out a later one may change."""
    for at, value in enumerate(values):
        if value.type not in PLAIN and routine.disturbs(values[at + 1 :], Text((value,), effect=Effect.READS)):
            return False
    return True
