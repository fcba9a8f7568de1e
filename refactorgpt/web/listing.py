"""Code as rows of HTML: coloured, aligned with another version, and with the changed words marked."""

import difflib
import functools
import itertools
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from markupsafe import Markup
from pygments.lexers import get_lexer_by_name
from pygments.token import Comment, Keyword, Name, Number, Operator, String, is_token_subtype

CLASSES = (
    (Comment, "c"),
    (String, "s"),
    (Number, "n"),
    (Keyword, "k"),
    (Operator.Word, "k"),
    (Name.Function, "f"),
    (Name.Class, "f"),
)
WORD = re.compile(r"\w+|\s+|.")
Span = tuple[int, int]


@dataclass(frozen=True)
class Line:
    number: int
    html: Markup
    changed: bool = False


Row = tuple[Line | None, Line | None]


def listing(code: str, language: str) -> list[Line]:
    return [right for _, right in aligned(code, code, language) if right]


@functools.lru_cache(maxsize=32)
def aligned(before: str, after: str, language: str) -> list[Row]:
    texts = [code.removesuffix("\n").split("\n") for code in (before, after)]
    colours = [_colours(code, language) for code in (before, after)]

    def line(side: int, at: int | None, changed: bool, marks: Sequence[Span] = ()) -> Line | None:
        return None if at is None else Line(at + 1, _html(texts[side][at], colours[side][at], marks), changed)

    rows: list[Row] = []
    for old, new in _pairs(*texts):
        changed = old is None or new is None or texts[0][old] != texts[1][new]
        marks = _marks(texts[0][old], texts[1][new]) if changed and old is not None and new is not None else ((), ())
        rows.append((line(0, old, changed, marks[0]), line(1, new, changed, marks[1])))
    return rows


def near_changes(rows: Sequence[Row], context: int, also: Sequence[int] = ()) -> list[int | None]:
    """The places of the rows to show. None stands for those that are left out."""
    changed = [at for at, row in enumerate(rows) if any(line and line.changed for line in row)]
    near = {at + step for at in (*changed, *also) for step in range(-context, context + 1)}
    groups = itertools.groupby(range(len(rows)), key=near.__contains__)
    return [at for is_near, group in groups for at in (list(group) if is_near else [None])]


def _pairs(old: list[str], new: list[str]) -> Iterator[tuple[int | None, int | None]]:
    """Lines that were only indented stay side by side."""
    matcher = difflib.SequenceMatcher(
        None, [line.strip() for line in old], [line.strip() for line in new], autojunk=False
    )
    for _, a, b, c, d in matcher.get_opcodes():
        yield from itertools.zip_longest(range(a, b), range(c, d))


def _marks(old: str, new: str) -> tuple[Sequence[Span], Sequence[Span]]:
    """A change of indentation shows without one."""
    words = [list(WORD.finditer(text[:2000], len(text) - len(text.lstrip()))) for text in (old, new)]
    old_words, new_words = ([word[0] for word in side] for side in words)
    matcher = difflib.SequenceMatcher(None, old_words, new_words, autojunk=False)
    changes = [opcode for opcode in matcher.get_opcodes() if opcode[0] != "equal"] if matcher.ratio() > 0.5 else []
    left = [(words[0][a].start(), words[0][b - 1].end()) for _, a, b, _, _ in changes if b > a]
    return left, [(words[1][c].start(), words[1][d - 1].end()) for _, _, _, c, d in changes if d > c]


@functools.lru_cache(maxsize=32)
def _colours(code: str, language: str) -> list[str]:
    """For each line, one letter for each character: its class, or a space."""
    letters = []
    for _, token, text in get_lexer_by_name(language).get_tokens_unprocessed(code + "\n"):
        letter = next((letter for kind, letter in CLASSES if is_token_subtype(token, kind)), " ")
        letters.append(re.sub("[^\n]", letter, text))
    return "".join(letters).split("\n")


def _html(text: str, colours: str, marks: Sequence[Span]) -> Markup:
    def style(at: int) -> tuple[str, bool]:
        return colours[at : at + 1].strip(), any(start <= at < end for start, end in marks)

    pieces = []
    for (colour, is_marked), group in itertools.groupby(range(len(text)), key=style):
        places = list(group)
        piece = Markup.escape(text[places[0] : places[-1] + 1])
        piece = Markup('<span class="{}">{}</span>').format(colour, piece) if colour else piece
        pieces.append(Markup("<mark>{}</mark>").format(piece) if is_marked else piece)
    return Markup("").join(pieces)
