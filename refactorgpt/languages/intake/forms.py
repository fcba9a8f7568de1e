"""Records how a paste came, so that `reverse` can give a result the same form."""

import re
from collections import Counter
from dataclasses import replace

from refactorgpt.domain.snippet import PasteForm
from refactorgpt.languages.intake.paste import Paste

LINE_END = re.compile(r"\r*\n|\r")


def usual_line_end(text: str) -> str:
    return next((end for end, _ in Counter(LINE_END.findall(text)).most_common(1)), "\n")


def counted_anew(paste: Paste) -> Paste:
    return replace(paste, lines=tuple(enumerate(paste.texts, 1)))


def form_of(text: str, cleaned: Paste, shaped: Paste) -> PasteForm:
    """`shaped` was made of `cleaned`, after its lines were counted anew."""
    text = text.removeprefix("\ufeff")
    if text == shaped.code:
        return PasteForm()
    row_of = {place: row for row, (place, _) in enumerate(shaped.lines[: shaped.code.count("\n")], 1)}
    kept = [
        (number, line, row_of.get(place, 0))
        for place, (number, line) in enumerate(cleaned.lines, 1)
        if place in row_of or not line.strip()
    ]
    ends, usual = [*LINE_END.findall(text), ""], usual_line_end(text)
    if [line for _, line, _ in kept] == LINE_END.split(text):
        code = text
    else:
        while kept and not kept[-1][1].strip():
            kept.pop()
        code = "".join(line + (ends[number - 1] or usual) for number, line, _ in kept)
    numbers, rows = tuple(number for number, _, _ in kept), tuple(row for _, _, row in kept)
    return PasteForm(text, code, numbers, rows, shaped.shaping)
