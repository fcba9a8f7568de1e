"""What `sort`, `min` and `max` ask of a key. They work it out for every item, even for one that has no rival."""

from refactorgpt.code.effects import is_harmless
from refactorgpt.code.expressions import Expression, Index, Literal
from refactorgpt.code.routine import Routine


def cannot_fail(key: Expression, routine: Routine) -> bool:
    """A whole program makes its own records, so each has the field that it is ranked by."""
    if isinstance(key, Index) and isinstance(key.position, Literal) and key.owner.type != "str":
        is_a_record = routine.dialect.is_whole_program or key.owner.type.startswith("tuple")
        return is_a_record and cannot_fail(key.owner, routine)
    return is_harmless(key)
