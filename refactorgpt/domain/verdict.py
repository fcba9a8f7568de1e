"""What the checker says of two versions. docs/checker.md gives the rules."""

from dataclasses import dataclass, field
from enum import StrEnum


class Judgement(StrEnum):
    SAME = "same"
    DIFFERENT = "different"
    INCONCLUSIVE = "inconclusive"


@dataclass(frozen=True)
class Counterexample:
    call: str
    before: str
    after: str


@dataclass(frozen=True)
class Sample:
    """One input on which both versions agreed."""

    call: str
    result: str


@dataclass(frozen=True)
class Coverage:
    """The share of each version's executable lines that the inputs reached."""

    before: float = 0.0
    after: float = 0.0


@dataclass(frozen=True)
class Lines:
    before: tuple[int, ...] = ()
    after: tuple[int, ...] = ()


@dataclass(frozen=True)
class Verdict:
    verdict: Judgement
    reason: str
    inputs: int = 0
    coverage: Coverage = field(default_factory=Coverage)
    counterexample: Counterexample | None = None
    runtime: str = ""
    reached: Lines = field(default_factory=Lines)
    unreached: Lines = field(default_factory=Lines)
    """Changed lines that no input ran."""
    unreachable: tuple[int, ...] = ()
    """Deleted lines of the original that cannot run, and so need not be reached."""
    removed: tuple[str, ...] = ()
    """Public names that are gone, with permission."""
    samples: tuple[Sample, ...] = ()
    doubtful: bool = False
    """An input seemed to tell the versions apart, but not reliably."""

    @property
    def same(self) -> bool:
        return self.verdict is Judgement.SAME

    @property
    def different(self) -> bool:
        return self.verdict is Judgement.DIFFERENT
