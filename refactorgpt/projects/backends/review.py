"""What a model asks of a commit, in calls that know nothing of how it was written."""

from collections.abc import Sequence

from refactorgpt.backends.model import replies
from refactorgpt.backends.model.prompting import list_of
from refactorgpt.domain.project import Smell
from refactorgpt.smells.method_smells import DESCRIBED

MOST_REQUESTS = 12
LONGEST_REQUEST = 1000
LONGEST_QUOTE = 100
INSIDE_A_FUNCTION = set(DESCRIBED) - {"Long Parameter List"}
OF_A_WHOLE = ("Complex Method", "Long Identifier", "Long Method")
SCHEMA = list_of("requests", MOST_REQUESTS, text={"type": "string"})


def requests_in(reply: str) -> list[str]:
    """A reply that cannot be read asks for nothing."""
    records = replies.records_in(reply, "requests") or []
    found = (str(each.get("text") or "").strip() for each in records[:MOST_REQUESTS])
    return [text[:LONGEST_REQUEST] for text in found if text]


def smells_left(smells: Sequence[Smell], code: str) -> str:
    """Those that a change to this file's functions could take away, each by its text or its function."""
    lines = code.split("\n")
    left = (each for each in smells if each.kind in INSIDE_A_FUNCTION)
    places = ((each.kind, each.place if each.kind in OF_A_WHOLE else _quoted(lines, each.line)) for each in left)
    return "\n".join(dict.fromkeys(f"- {kind} ({DESCRIBED[kind]}): `{place}`" for kind, place in places))


def _quoted(lines: Sequence[str], number: int) -> str:
    """With the next line, if this one only opens a bracket."""
    count = 2 if lines[number - 1].rstrip().endswith(("(", "[")) else 1
    return "".join(line.strip() for line in lines[number - 1 : number - 1 + count])[:LONGEST_QUOTE]
