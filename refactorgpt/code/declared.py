"""The names that a file declares, each with the places that mean it."""

from dataclasses import dataclass, field
from enum import Enum, auto

from refactorgpt.code.source import Span


class Sort(Enum):
    CLASS = auto()
    FUNCTION = auto()
    FIELD = auto()
    """Of a class, an object or a module."""
    PARAMETER = auto()
    LOCAL = auto()


@dataclass(frozen=True)
class Guess:
    """A member is asked of something whose class is not known."""

    place: int
    receiver: str


@dataclass(eq=False)
class Declared:
    sort: Sort
    name: str
    owner: "Declared | None"
    span: Span
    """Of its definition."""
    is_public: bool = False
    places: list[int] = field(default_factory=list)
    guesses: list[Guess] = field(default_factory=list)
    shape: str = ""
    """What a function takes, without the names."""
    family: str = ""
    """Equal for methods that override each other."""
    is_fixed: bool = False
    """The language or a library looks for it by this name."""
    is_shown: bool = False
    """The running program may be able to read its name, as it can that of an enum's constant."""

    @property
    def label(self) -> str:
        if not self.owner:
            return self.name
        return f"{self.owner.label}({self.name})" if self.sort is Sort.PARAMETER else f"{self.owner.label}.{self.name}"
