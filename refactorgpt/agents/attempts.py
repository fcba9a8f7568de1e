"""The attempt loop: propose, pass the gate, feed the failure back, and give up in time."""

from collections.abc import Callable
from typing import TypeVar

from refactorgpt.domain.verdict import Verdict

P = TypeVar("P")


def attempt(
    first: P, gate: Callable[[P, int], Verdict], repair: Callable[[P, Verdict], P | None], rounds: int
) -> P | None:
    """The proposal that passed. `gate` is also told how many repairs came before."""
    proposal: P | None = first
    tried: list[P] = []
    while proposal is not None and proposal not in tried:
        verdict = gate(proposal, len(tried))
        if verdict.same:
            return proposal
        tried.append(proposal)
        proposal = repair(proposal, verdict) if len(tried) <= rounds else None
    return None
