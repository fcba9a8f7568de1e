"""Chains the techniques' moves, best first, until nothing worthwhile is left."""

import difflib
import logging
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from refactorgpt.analysis.source import KEEP, Edit, overlap
from refactorgpt.backends import labelling
from refactorgpt.domain.catalogue import title
from refactorgpt.domain.run import Proposal, Splice, Step
from refactorgpt.languages.dialect import Dialect
from refactorgpt.languages.toolchain import Toolchain
from refactorgpt.techniques.base import WORTHWHILE, Move, Offer, Technique

MOST_ROUNDS = 40
Techniques = Sequence[type[Technique]]


@dataclass
class Engine:
    toolchain: Toolchain
    original: str
    note: Callable[[str], None]
    backend: str = "rules"
    renames: Mapping[str, str] = field(default_factory=dict)
    rejected: set[str] = field(default_factory=set)
    """The keys of moves that must not be made."""
    frozen: set[int] = field(default_factory=set)
    """Lines of the original that no input reaches, and that therefore must not change."""
    focus: tuple[int, int] | None = None
    _surveys: dict[tuple[object, ...], list[Offer]] = field(default_factory=dict)

    def survey(self, code: str, techniques: Techniques, forced: bool = False) -> list[Offer]:
        key = (code, *techniques, forced, *self.renames.items())
        if key not in self._surveys:
            dialect = self.toolchain.dialect(code)
            offers = self._surveys[key] = []
            for technique in techniques:
                try:
                    offers += technique(dialect, self.renames, forced).offers()
                except Exception:
                    # The other techniques can still help, and the run says that this one could not.
                    logging.getLogger(__name__).exception("%s broke", technique.name)
                    self.note(f"{title(technique.name)} broke on this code, and was left out.")
        return self._surveys[key]

    def moves(self, code: str, techniques: Techniques, forced: bool = False) -> list[Move]:
        """Those that may be made, best first."""
        dialect = self.toolchain.dialect(code)
        known = origins(self.original, code) if self.frozen or self.focus else {}
        offered = (offer for offer in self.survey(code, techniques, forced) if isinstance(offer, Move))
        allowed = [move for move in offered if move.key not in self.rejected and self._may_touch(move, dialect, known)]
        return sorted(allowed, key=lambda move: (-move.gain, move.lines))

    def plan(self, code: str, techniques: Techniques, forced: bool = False, blind: bool = False) -> Proposal | None:
        """A forced technique makes its best move even if that gains little.

        A blind plan weighs nothing: it makes the first legal move in each function.
        """
        steps: list[Step] = []
        removes: list[str] = []
        seen = {code}
        for _ in range(MOST_ROUNDS):
            moves = self.moves(code, techniques, forced)
            wanted = [move for move in moves if move.gain >= WORTHWHILE] or moves[: forced and not steps]
            chosen = _compatible(sorted(moves, key=lambda move: move.lines) if blind else wanted)
            if not chosen or (blind and steps):
                break
            dialect = self.toolchain.dialect(code)
            after = dialect.source.apply(edit for move in chosen for edit in move.edits)
            if after in seen or not self._compiles(code, after):
                broken = [move for move in chosen if not self._compiles(code, dialect.source.apply(move.edits))]
                self.rejected.update(move.key for move in broken or chosen[-1:])
                continue
            steps += self._steps(dialect, self.toolchain.dialect(after), chosen)
            removes += [name for move in chosen for name in move.removes]
            seen.add(code := after)
        return Proposal(code, tuple(steps), tuple(removes)) if steps else None

    def _compiles(self, before: str, after: str) -> bool:
        toolchain = self.toolchain
        return not toolchain.problem(after) and bool(toolchain.unresolved(before) or not toolchain.unresolved(after))

    def _may_touch(self, move: Move, dialect: Dialect, origins: dict[int, int]) -> bool:
        if overlap(move.edits):
            return False
        if self.focus and all(
            line in origins and not self.focus[0] <= origins[line] <= self.focus[1]
            for line in range(move.lines[0], move.lines[1] + 1)
        ):
            return False
        spans = [
            (dialect.source.line(edit.start), dialect.source.line(edit.end - 1))
            for edit in move.edits
            if edit.end > edit.start
        ]
        return not any(
            origins.get(line) in self.frozen for first, last in (*spans, move.lines) for line in range(first, last + 1)
        )

    def _steps(self, before: Dialect, after: Dialect, moves: Sequence[Move]) -> Iterable[Step]:
        made: list[Edit] = []
        for move in moves:
            evidence = labelling.recognise(before, after, set(map(labelling.name_of, move.functions)), move.names)
            patch = []
            for edit in sorted(move.edits, key=lambda edit: (edit.start, edit.end)):
                shift = sum(len(e.text.replace(KEEP, "")) - (e.end - e.start) for e in made if e.start < edit.start)
                patch.append(Splice(edit.start + shift, edit.end + shift, edit.text.replace(KEEP, "")))
            made += move.edits
            yield Step(
                labelling.label(move.technique, evidence),
                move.why,
                self.backend,
                move.key,
                move.names,
                tuple(patch),
                move.is_faster,
            )


def _compatible(moves: Sequence[Move]) -> list[Move]:
    """The best move of each function. One that must wait for a later round keeps its functions from lesser moves."""
    chosen: list[Move] = []
    claimed: set[object] = set()
    for move in moves:
        marks = {*move.functions, *move.names, *(edit.start for edit in move.edits), *(edit.end for edit in move.edits)}
        if not marks & claimed and not overlap([*move.edits, *(edit for other in chosen for edit in other.edits)]):
            chosen.append(move)
            claimed |= marks
        claimed |= move.functions
    return chosen


def origins(original: str, code: str) -> dict[int, int]:
    """For each line that is still the original's, its number there. Indentation does not count."""
    old, new = ([line.strip() for line in text.split("\n")] for text in (original, code))
    blocks = difflib.SequenceMatcher(None, old, new, autojunk=False).get_matching_blocks()
    return {b + at + 1: a + at + 1 for a, b, size in blocks for at in range(size)}
