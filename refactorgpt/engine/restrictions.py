"""What a plan must keep away from: steps that were turned down, and lines that must stay as they are."""

import difflib
import functools
from collections.abc import Iterable
from dataclasses import dataclass, field

from refactorgpt.code.program import Program
from refactorgpt.code.routine import Routine
from refactorgpt.code.statements import Arm, Block, Case, Handler


@dataclass
class Restrictions:
    original: str
    rejected: set[str] = field(default_factory=set)
    """The keys of steps that must not be made."""
    frozen: set[int] = field(default_factory=set)
    """Lines of the original that no input reaches, and that therefore must not change."""
    focus: tuple[int, int] | None = None
    """The only lines of the original that may change."""
    functions: frozenset[str] | None = None
    """The names of the only ones that may change, besides those that the plan makes."""
    unwanted: frozenset[str] = frozenset()
    """The techniques, and the rules of other tools, that must not be used at all."""

    def in_original(self, program: Program, lines: tuple[int, int], is_of_its_text: bool = False) -> tuple[int, int]:
        """For lines of the text that the program was read from, or of the text that it has now."""
        text = program.text if is_of_its_text else program.dialect.source.code
        if text == self.original:
            return lines
        known = nearest_origins(self.original, text)
        first, last = (known[min(line, len(known) - 1)] for line in lines)
        return first, max(first, last)

    def may_change(self, routine: Routine) -> bool:
        return (
            self.functions is None or routine.is_script or routine.name in self.functions or not routine.function.origin
        )

    def allow(self, before: Program, after: Program, changed: Iterable[Routine]) -> bool:
        """`changed` has the functions of `before` that differ in `after`."""
        focus = self.focus
        is_in_focus = not focus or all(focus[0] <= line <= focus[1] for line in self._touched(before, after))
        return is_in_focus and all(map(self.may_change, changed))

    def touches_frozen_lines(self, before: Program, after: Program) -> bool:
        return bool(self.frozen) and not self.frozen.isdisjoint(self._touched(before, after))

    def _touched(self, before: Program, after: Program) -> set[int]:
        return {line for _, line in self._intact(before) - self._intact(after)}

    def _intact(self, program: Program) -> set[tuple[str, int]]:
        """The lines of the original that still stand as they did, each with the name of its function."""
        source = program.dialect.source
        known = origins(self.original, source.code)
        lines = ((routine.name, source.line(start)) for routine in program.routines for start in _as_read(routine))
        return {(name, known[line]) for name, line in lines if line in known}


def _as_read(routine: Routine) -> Iterable[int]:
    """Where its unchanged statements and headers start."""
    for node in (*routine.statements, *routine.all(Arm)):
        read = node.origin.node if node.origin else None
        if node.origin and read and read.attributes == node.attributes:
            old, new = (
                [c.key for c in each.children if not isinstance(c, Block | Arm | Handler | Case)]
                for each in (read, node)
            )
            if old == new and (old or not node.children):
                yield node.origin.start


@functools.lru_cache(maxsize=16)
def origins(original: str, code: str) -> dict[int, int]:
    """For each line that is still the original's, its number there. Indentation does not count."""
    old, new = ([line.strip() for line in text.split("\n")] for text in (original, code))
    if old == new:
        return {line: line for line in range(1, len(old) + 1)}
    blocks = difflib.SequenceMatcher(None, old, new, autojunk=False).get_matching_blocks()
    return {b + at + 1: a + at + 1 for a, b, size in blocks for at in range(size)}


@functools.lru_cache(maxsize=16)
def nearest_origins(original: str, code: str) -> list[int]:
    """By the number of each line: the same, or for a new line the one after the last that was known."""
    known, found, last = origins(original, code), [0], original.count("\n") + 1
    for line in range(1, code.count("\n") + 2):
        found.append(known.get(line) or min(last, found[-1] + 1 if line - 1 in known or line == 1 else found[-1]))
    return found
