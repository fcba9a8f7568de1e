"""Sums up the complexity of a snippet's functions."""

from collections.abc import Sequence
from dataclasses import dataclass

from refactorgpt.domain.metrics import Metrics


@dataclass(frozen=True)
class Complexity:
    cyclomatic: int
    cognitive: int


def summarise(code: str, tokens: int, functions: Sequence[Complexity], script: Complexity | None = None) -> Metrics:
    """Code outside any function counts as one more block, if it branches or is all that there is."""
    blocks = [*functions, script] if script and (script.cyclomatic > 1 or not functions) else list(functions)
    return Metrics(
        loc=sum(1 for line in code.split("\n") if line.strip()),
        tokens=tokens,
        functions=len(functions),
        cc_avg=round(sum(block.cyclomatic for block in blocks) / len(blocks), 2) if blocks else 0.0,
        cc_max=max((block.cyclomatic for block in blocks), default=0),
        cognitive_max=max((block.cognitive for block in blocks), default=0),
        cognitive_total=sum(block.cognitive for block in blocks),
    )
