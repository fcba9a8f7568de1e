"""What the Analyzer says of the original."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Finding:
    technique: str
    lines: tuple[int, int]
    why: str
    is_advice: bool = False
    """No step cures it."""
    placeholders: tuple[str, ...] = ()
    """Of a suggestion: what stands for the names that it lacks. Once each is renamed, it is made."""


@dataclass(frozen=True)
class Bug:
    """A likely fault of the original, which the result keeps."""

    lines: tuple[int, int]
    why: str
    input: str = ""
    """One on which the original crashes there."""
    is_opinion: bool = False
    """A model says so, and nothing has shown it."""


def overlap(first: tuple[int, int], second: tuple[int, int]) -> bool:
    """Whether two ranges of lines share one."""
    return first[0] <= second[1] and second[0] <= first[1]
