"""What every technique is: it looks at one snippet, and offers moves or says why it cannot."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import ClassVar

from refactorgpt.analysis import words
from refactorgpt.analysis.skeleton import Function, Node
from refactorgpt.analysis.source import Edit
from refactorgpt.analysis.words import Words
from refactorgpt.languages.dialect import Dialect, Helper

WORTHWHILE = 1.0
"""A move that gains less is made only when the user asks for its technique."""
LONGEST_NAME = 36


@dataclass(frozen=True)
class Move:
    technique: str
    lines: tuple[int, int]
    why: str
    gain: float
    """Roughly, the points of cognitive complexity that a reader is spared."""
    edits: tuple[Edit, ...]
    functions: frozenset[Function]
    """Those that it changes or relies on. Two moves that share none can be made together."""
    key: str
    """Names this move, also after other parts of the code have changed."""
    names: tuple[str, ...] = ()
    """The names that it brings in."""
    removes: tuple[str, ...] = ()
    """The public names that it takes away."""
    is_faster: bool = False


@dataclass(frozen=True)
class Refusal:
    lines: tuple[int, int]
    reason: str


Offer = Move | Refusal


class Technique(ABC):
    name: ClassVar[str]
    absent: ClassVar[str]
    """Why it does not apply, when there is not even a place to refuse."""

    def __init__(self, dialect: Dialect, renames: Mapping[str, str] | None = None, forced: bool = False) -> None:
        """`renames` has the names that a person or a model prefers to those that would be made up."""
        self.dialect = dialect
        self.source = dialect.source
        self.forced = forced
        self._renames = renames or {}

    def offers(self) -> Iterator[Offer]:
        for function in self.dialect.functions:
            if not function.off_limits:
                yield from self.look_at(function)

    @abstractmethod
    def look_at(self, function: Function) -> Iterable[Offer]: ...

    def move(
        self,
        function: Function,
        place: Sequence[Node],
        why: str,
        gain: float,
        edits: Iterable[Edit],
        names: Sequence[str] = (),
    ) -> Move:
        text = " ".join(self.source.code[place[0].start : place[-1].end].split())
        key = f"{self.name} {function.name} {len(text)} {text[:80]}"
        return Move(self.name, self.lines(place), why, gain, tuple(edits), frozenset([function]), key, tuple(names))

    def refuse(self, place: Sequence[Node], reason: str) -> Refusal:
        return Refusal(self.lines(place), reason)

    def lines(self, place: Sequence[Node]) -> tuple[int, int]:
        return self.source.lines(place[0], place[-1])

    def keeps_comments(self, place: Sequence[Node], text: str) -> bool:
        """Whether `text` has every comment of the statements that it replaces."""
        remarks = self.source.comments(place[0].start, self.source.line_end(place[-1].end))
        return all(remark.split("\n")[0] in text for remark in remarks)

    def quote(self, node: Node) -> str:
        text = " ".join(self.source.code[node.start : node.end].split())
        return f"`{text}`" if len(text) <= 50 else f"`{text[:47]}...`"

    def new_local(self, candidates: Iterable[Words], function: Function, taken: Collection[str] = ()) -> str | None:
        for name in map(self.dialect.spell, filter(None, candidates)):
            if (
                not words.is_vague(name)
                and len(name) <= LONGEST_NAME
                and self.dialect.is_free(name, function)
                and name not in taken
            ):
                preferred = self.preferred(name)
                return preferred if self.dialect.is_free(preferred, function) and preferred not in taken else name
        return None

    def new_helper(self, candidates: Iterable[Words], helper: Helper) -> Helper | None:
        for candidate in filter(None, candidates):
            named = replace(helper, words=candidate)
            if self._is_free(named) and not words.is_vague(self.dialect.spell(candidate)):
                preferred = replace(helper, words=words.split(self.preferred(self.dialect.helper_name(named))))
                return preferred if preferred.words and self._is_free(preferred) else named
        return None

    def preferred(self, name: str) -> str:
        return self._renames.get(name, name)

    def _is_free(self, helper: Helper) -> bool:
        name = self.dialect.helper_name(helper)
        if self.dialect.declares:
            # Java keeps the names of methods apart from those of variables.
            return (
                len(name) <= LONGEST_NAME and name not in self.dialect.reserved and f"{name}(" not in self.source.code
            )
        return len(name) <= LONGEST_NAME and name not in self.dialect.names
