from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from refactorgpt.domain.snippet import Shaping

Line = tuple[int, str]
"""A line's number in the paste (0 if it was added), and its text."""


@dataclass(frozen=True)
class Paste:
    """Text on its way to being code. Lines keep their first numbers, so that an error points at what the user sees."""

    lines: tuple[Line, ...]
    notes: tuple[str, ...] = ()
    shaping: Shaping = field(default_factory=Shaping)

    @property
    def texts(self) -> list[str]:
        return [text for _, text in self.lines]

    @property
    def code(self) -> str:
        return "\n".join(self.texts).rstrip("\n") + "\n"

    def with_lines(self, lines: Iterable[Line], note: str) -> "Paste":
        kept = tuple(lines)
        while kept and not kept[0][1].strip():
            kept = kept[1:]
        return replace(self, lines=kept, notes=self.notes if note in self.notes else (*self.notes, note))

    def with_texts(self, texts: Iterable[str | None], note: str) -> "Paste":
        """One text for each line; None drops the line."""
        pairs = zip(self.lines, texts, strict=True)
        lines = tuple((number, text) for (number, _), text in pairs if text is not None)
        return self if lines == self.lines else self.with_lines(lines, note)
