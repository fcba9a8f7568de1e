"""A model reads a commit as its maintainer would, in a call that knows nothing of how it was written."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

from refactorgpt.backends.model import replies
from refactorgpt.backends.model.prompting import list_of
from refactorgpt.domain.project import Smell
from refactorgpt.smells.method_smells import DESCRIBED

MOST_REQUESTS = 12
LONGEST_REQUEST = 1000
LONGEST_QUOTE = 100
INSIDE_A_FUNCTION = set(DESCRIBED) - {"Long Parameter List"}
OF_A_WHOLE = ("Complex Method", "Long Identifier", "Long Method")
_OBJECTIONS, _WISHES = (list_of(name, MOST_REQUESTS, text={"type": "string"}) for name in ("objections", "wishes"))
SCHEMA = _OBJECTIONS | {
    "properties": _OBJECTIONS["properties"] | _WISHES["properties"],
    "required": ["objections", "wishes"],
}


@dataclass(frozen=True)
class Review:
    objections: tuple[str, ...]
    wishes: tuple[str, ...]
    """For further changes."""

    @classmethod
    def read(cls, reply: str) -> Self:
        """A reply that cannot be read asks for nothing."""
        return cls(_texts(reply, "objections"), _texts(reply, "wishes"))


def smells_left(smells: Sequence[Smell], code: str) -> str:
    """Those that a change to this file's functions could take away, each by its text or its function."""
    lines = code.split("\n")
    left = (each for each in smells if each.kind in INSIDE_A_FUNCTION)
    places = ((each.kind, each.place if each.kind in OF_A_WHOLE else _quoted(lines, each.line)) for each in left)
    return "\n".join(dict.fromkeys(f"- {kind} ({DESCRIBED[kind]}): `{place}`" for kind, place in places))


def _texts(reply: str, name: str) -> tuple[str, ...]:
    records = replies.records_in(reply, name, is_named=True) or []
    found = (str(each.get("text") or "").strip() for each in records[:MOST_REQUESTS])
    return tuple(text[:LONGEST_REQUEST] for text in found if text)


def _quoted(lines: Sequence[str], number: int) -> str:
    """With the next line, if this one only opens a bracket."""
    count = 2 if lines[number - 1].rstrip().endswith(("(", "[")) else 1
    return "".join(line.strip() for line in lines[number - 1 : number - 1 + count])[:LONGEST_QUOTE]
