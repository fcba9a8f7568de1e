"""Whether a version that a model wrote is worth more than one that is already in hand.

The score counts tokens, so it sees what a name costs and not what it says. A model gets an allowance for that.
"""

from refactorgpt.code.expressions import Literal
from refactorgpt.code.program import Program
from refactorgpt.code.statements import Assign, assigned
from refactorgpt.engine.score import score

NAMED_FUNCTION, NAMED_CONSTANT = 20.0, 6.0
"""About what the header and the call of one more function cost, and the line of one more constant."""
SHARE_OF_GAIN = 0.25
"""How much of what the other version gained over the original may be given up."""
EXPLAINED = 0.3
"""Of the other version's score, where the model has said what it did and comparison bears that out."""


def is_worth_more(version: Program, other: Program, original: Program, is_explained: bool) -> bool:
    bar = score(other)
    allowance = (
        NAMED_FUNCTION * max(0, len(version.routines) - len(other.routines))
        + NAMED_CONSTANT * max(0, _constants(version) - _constants(other))
        + SHARE_OF_GAIN * max(0.0, score(original) - bar)
        + (EXPLAINED * bar if is_explained else 0)
    )
    return score(version) <= bar + allowance


def _constants(program: Program) -> int:
    """A method that was cut from its class has to keep them as variables."""
    own = [
        setting
        for routine in program.routines[:-1]
        for setting in routine.each(Assign)
        if isinstance(setting.value, Literal) and assigned(setting) and len(routine.settings(assigned(setting))) == 1
    ]
    return len(own) + sum(1 for name in program.names if len(name) > 1 and name.isupper())
