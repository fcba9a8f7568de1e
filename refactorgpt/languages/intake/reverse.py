"""Undoes intake: gives any version of a snippet the form in which the paste came."""

import difflib
import functools
import itertools
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from refactorgpt.domain.patches import unified_diff
from refactorgpt.domain.snippet import Language, Request, Snippet
from refactorgpt.languages.intake import unwrapping
from refactorgpt.languages.intake.characters import lines_inside_strings
from refactorgpt.languages.intake.forms import LINE_END, usual_line_end
from refactorgpt.languages.intake.imports import imports_of

LINE = re.compile(r"[^\r\n]*(?:\r*\n|\r)|[^\r\n]+")


@dataclass(frozen=True)
class Restored:
    """A version as its user sees it. A row is a line of the code that is worked on; a number is the user's."""

    text: str
    rows: tuple[int, ...]
    """For each line of the text, or 0."""
    numbers: tuple[int, ...]
    """For each line of the text, or 0."""

    @functools.cached_property
    def number_of(self) -> dict[int, int]:
        return {row: number for row, number in zip(self.rows, self.numbers, strict=True) if row and number}

    @property
    def first_number(self) -> int:
        return self.numbers[0] or 1 if self.numbers else 1

    @property
    def shown(self) -> str:
        """With plain line ends."""
        return LINE_END.sub("\n", self.text)

    def nearest(self, row: int) -> int:
        """A row that the user does not see counts as the one before it."""
        known = self.number_of
        return known.get(row) or known.get(max((r for r in known if r < row), default=min(known, default=0)), row)


def original(snippet: Snippet) -> Restored:
    form = snippet.form
    return Restored(form.code, form.rows, form.numbers) if form.code else _as_it_is(snippet.code)


@functools.lru_cache(maxsize=32)
def restore(snippet: Snippet, code: str) -> Restored:
    """Its lines have the numbers that they would have in the paste."""
    came, shaping = original(snippet), snippet.form.shaping
    if code == snippet.code:
        return came
    if not snippet.form.code and not snippet.is_cut:
        return _as_it_is(code)
    lines = list(_lines(snippet, code))
    if shaping.first_line_lacks_it and lines:
        lines[0] = lines[0][0], lines[0][1].removeprefix(shaping.margin)
    old = LINE.findall(came.text)
    above, below = (list(itertools.takewhile(str.isspace, side)) for side in (old, reversed(old)))
    lines = [*((0, line) for line in above), *lines, *((0, line) for line in reversed(below))]
    text = "".join(line for _, line in lines)
    text = text if came.text.endswith(("\r", "\n")) else text.rstrip("\r\n")
    first = came.first_number
    return Restored(text, tuple(row for row, _ in lines), tuple(range(first, first + len(lines))))


def version(request: Request, code: str) -> Restored:
    """The lines of the user's own attempt keep the numbers that they had there."""
    restored = restore(request.snippet, code)
    if code != request.attempt or code == request.snippet.code:
        return restored
    own = original(Snippet(code, request.snippet.language, form=request.attempt_form)).number_of
    return replace(restored, numbers=tuple(own.get(row, 0) for row in restored.rows))


def diff(snippet: Snippet, code: str, name: str, has_bom: bool = False) -> str:
    """Of the whole paste, with any prose around the code, so that it applies to the user's own file."""
    lines, numbers = LINE.findall(snippet.paste), [number for number in original(snippet).numbers if number]
    above, below = "".join(lines[: min(numbers) - 1]), "".join(lines[max(numbers) :])
    mark = "\ufeff" if has_bom else ""
    return unified_diff(mark + snippet.paste, mark + above + restore(snippet, code).text + below, name)


def new_imports(snippet: Snippet, code: str) -> tuple[str, ...]:
    had, has = (
        [statement for each in imports_of(text, snippet.language) for statement in each.statements]
        for text in (snippet.code, code)
    )
    return tuple(statement for statement in dict.fromkeys(has) if statement not in had)


def _as_it_is(code: str) -> Restored:
    rows = tuple(range(1, code.count("\n") + 2))
    return Restored(code, rows, rows)


def _lines(snippet: Snippet, code: str) -> Iterator[tuple[int, str]]:
    """Each with its row, and its line end."""
    came, shaping = original(snippet), snippet.form.shaping
    texts, end = code.removesuffix("\n").split("\n"), usual_line_end(came.text)
    depths = unwrapping.depths(code, shaping)
    fixed = _rows_that_cannot_move(code, snippet, depths)
    fixed_before = _rows_that_cannot_move(snippet.code, snippet, unwrapping.depths(snippet.code, shaping))
    old_rows = _unchanged_rows(snippet.code, code)
    pasted = dict(zip(came.rows, LINE.findall(came.text), strict=False))
    header = _header_rows(snippet, code)
    left_out = _imports_left_out(snippet, code)
    rows = [row for row in range(1, len(texts) + 1) if row in depths and row not in left_out]
    if _statements_came_first(snippet):
        rows.sort(key=lambda row: (row > header, depths[row] != 2))
    gap: list[int] = []
    previous = 0
    for row in rows:
        if not texts[row - 1].strip() and row not in fixed:
            gap.append(row)
            continue
        follows_as_before = previous in old_rows and row in old_rows
        for blank in _gap(gap, previous, row, depths):
            if not follows_as_before or blank not in old_rows or old_rows[blank] in pasted:
                was = pasted.get(old_rows[blank], "") if blank in old_rows else ""
                yield blank, was if was.isspace() and was.endswith(("\r", "\n")) else end
        gap, previous, old = [], row, old_rows.get(row, 0)
        is_short = shaping.first_line_lacks_it and old == min(filter(None, came.rows), default=0)
        if old and old in pasted and (row in fixed) == (old in fixed_before) and not is_short:
            yield row, pasted[old] if pasted[old].endswith(("\r", "\n")) else pasted[old] + end
        elif row in fixed or row <= header:
            yield row, texts[row - 1] + end
        else:
            yield row, shaping.margin + texts[row - 1].removeprefix(depths[row] * shaping.indent) + end


def _gap(blanks: list[int], above: int, below: int, depths: dict[int, int]) -> list[int]:
    """Where rows between them were left out, only one run of blank rows stays."""
    if not above:
        return []
    if len(blanks) == below - above - 1:
        return blanks
    runs = [list(run) for _, run in itertools.groupby(blanks, lambda row: row - blanks.index(row))]
    return runs[-1] if runs else ([0] if depths[above] != depths[below] and bool(depths[above]) else [])


def _unchanged_rows(before: str, after: str) -> dict[int, int]:
    blocks = difflib.SequenceMatcher(None, before.split("\n"), after.split("\n")).get_matching_blocks()
    return {new + step + 1: old + step + 1 for old, new, size in blocks for step in range(size)}


def _rows_that_cannot_move(code: str, snippet: Snippet, depths: dict[int, int]) -> set[int]:
    """Those inside a string. A text block of Java keeps its value if all of its rows move alike."""
    inside = sorted(index + 1 for index in lines_inside_strings(code, snippet.language))
    if snippet.language is Language.PYTHON:
        return set(inside)
    texts, indent = code.split("\n"), snippet.form.shaping.indent
    fixed: set[int] = set()
    for _, run in itertools.groupby(enumerate(inside), lambda pair: pair[1] - pair[0]):
        rows = [row for _, row in run]
        if any(texts[row - 1].strip() and not texts[row - 1].startswith(depths.get(row, 0) * indent) for row in rows):
            fixed.update(rows)
    return fixed


def _header_rows(snippet: Snippet, code: str) -> int:
    """How many rows stand above a wrapper's margin: the package and the imports."""
    imports = imports_of(code, snippet.language) if snippet.form.shaping.wrapper else []
    return max((each.rows[-1] for each in imports), default=0)


def _imports_left_out(snippet: Snippet, code: str) -> set[int]:
    """Those that intake added; and the new ones, unless the paste has the top of its file."""
    shaping = snippet.form.shaping
    unwanted = set(shaping.imports)
    is_a_part = snippet.is_cut or shaping.wrapper or (shaping.margin and not imports_of(snippet.code, snippet.language))
    unwanted.update(new_imports(snippet, code) if is_a_part else ())
    return {row for each in imports_of(code, snippet.language) if unwanted >= set(each.statements) for row in each.rows}


def _statements_came_first(snippet: Snippet) -> bool:
    """The wrapper has them after the members."""
    depths = unwrapping.depths(snippet.code, snippet.form.shaping)
    texts = snippet.code.split("\n")
    levels = [depths[row] for row in snippet.form.rows if depths.get(row) and texts[row - 1].strip()]
    return levels[:1] == [2] and 1 in levels
