"""The small edits that may undo a slip in someone's attempt, such as one wrong operator. The likeliest come first."""

import difflib
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from refactorgpt.checker.changes import touched_lines
from refactorgpt.code.source import Edit, Source

TOKEN = re.compile(
    r""""(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|\d[\w.]*|\w+|&&|\|\||\+\+|--|(?://|\*\*|[-+*/%<>=!])=?|\S"""
)
CONFUSED = (
    ("<", "<=", ">", ">=", "==", "!="),
    ("+", "-", "*", "/", "//", "%"),
    ("+=", "-=", "*=", "/=", "="),
    ("and", "or"),
    ("&&", "||"),
    ("++", "--"),
    ("True", "False"),
    ("true", "false"),
    ("break", "continue"),
    ("int", "long", "double"),
    ("min", "max"),
    ("any", "all"),
    ("if", "elif"),
)
ORDERED = ("-", "/", "//", "%", ",")
"""What stands on their two sides cannot change places."""
LONGEST_SLIP = 4
"""In tokens."""
Token = re.Match[str]


@dataclass(frozen=True)
class Slip:
    edit: Edit
    evidence: int
    """One point if the original has less of what it takes out, and one if it has more of what it puts in."""


def slips(original: Source, attempt: Source) -> list[Slip]:
    old, new = _tokens(original), _tokens(attempt)
    had, has = (Counter(token[0] for token in side) for side in (old, new))
    gained, lost = has - had, had - has
    changed = touched_lines(original.code, attempt.code)
    suspects = [token for token in new if attempt.line(token.start()) in changed]
    found = []
    for edit in dict.fromkeys([*_aligned(old, new), *_confusions(suspects, lost), *_exchanges(suspects)]):
        taken, put = (TOKEN.findall(text) for text in (attempt.code[edit.start : edit.end], edit.text))
        signs = (all(token in gained for token in taken), all(token in lost for token in put))
        found.append(Slip(edit, signs.count(True)))
    return sorted(found, key=lambda slip: -slip.evidence)


def _tokens(source: Source) -> list[Token]:
    comments = source.comment_spans(0, len(source.code))
    starts, ends = [0, *(end for _, end in comments)], [*(start for start, _ in comments), len(source.code)]
    return [token for span in zip(starts, ends, strict=True) for token in TOKEN.finditer(source.code, *span)]


def _aligned(old: list[Token], new: list[Token]) -> Iterator[Edit]:
    """Where the two differ in a few tokens, the original's."""
    matcher = difflib.SequenceMatcher(None, [each[0] for each in old], [each[0] for each in new], autojunk=False)
    for kind, first, last, start, end in matcher.get_opcodes():
        if kind == "equal" or max(last - first, end - start) > LONGEST_SLIP or not first or not start:
            continue
        # With the spaces before them, unless those begin a line.
        text = old[0].string[old[first - 1].end() : old[last - 1].end()]
        edit = Edit(new[start - 1].end(), new[end - 1].end(), text)
        if "\n" not in text + new[0].string[edit.start : edit.end]:
            yield edit
        elif kind == "insert" and start < len(new) and "\n" not in text.strip():
            yield Edit(new[start].start(), new[start].start(), f"{text.strip()} ")


def _confusions(suspects: list[Token], lost: Counter[str]) -> Iterator[Edit]:
    for token in suspects:
        text = token[0]
        others = [other for group in CONFUSED if text in group for other in group]
        if text in ("not", "!"):
            yield Edit(token.start(), token.end() + 1 if text == "not" else token.end(), "")
        if text[0].isdigit() or text[0] in "\"'":
            others += [each for each in lost if each[0] == text[0] or (each[0].isdigit() and text[0].isdigit())]
        if text.isdecimal():
            others += [str(int(text) + 1), str(max(int(text) - 1, 0))]
        yield from (Edit(*token.span(), other) for other in others if other != text)


def _exchanges(suspects: list[Token]) -> Iterator[Edit]:
    for left, middle, right in zip(suspects, suspects[1:], suspects[2:], strict=False):
        between = left.string[left.end() : right.start()]
        if (
            middle[0] in ORDERED
            and between.strip(" ") == middle[0]
            and left[0].isidentifier()
            and right[0].isidentifier()
        ):
            yield Edit(left.start(), right.end(), right[0] + between + left[0])
