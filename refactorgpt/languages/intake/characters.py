"""Undoes what word processors and web pages do to code. Strings and comments keep their contents."""

import re

from refactorgpt.domain.snippet import Language
from refactorgpt.languages.intake.paste import Paste

_STRAIGHT = r'"""(?:\\.|[^\\])*?"""|"(?:\\.|[^"\\\n])*"|' + r"'(?:\\.|[^'\\\n])*'"
KEPT = {
    Language.PYTHON: r"#[^\n]*|'''(?:\\.|[^\\])*?'''|" + _STRAIGHT,
    Language.JAVA: r"//[^\n]*|/\*.*?\*/|" + _STRAIGHT,
}
CURLY = (
    r"(?P<triple>[“”]{3}.*?[“”]{3})"
    r'|(?P<double>[“”„](?:\\.|[^“”"\\\n])*[“”"]|"(?:\\.|[^“”"\\\n])*”)'
    # A curly apostrophe inside a word does not end the string.
    r"|(?P<single>[‘’‚](?:\\.|(?<=\w)’(?=\w)|[^‘’'\\\n])*[‘’'])"
)
ODD = (
    r"(?P<space>[\xa0\u1680\u2000-\u200a\u202f\u205f\u3000])"
    r"|(?P<invisible>[\xad\u200b-\u200f\u2028-\u202e\u2060-\u2069\ufeff\x1a])"
    r"|(?P<symbol>[–—−≤≥≠×…ﬁﬂ（），：；])"
)
SYMBOLS = {
    **dict.fromkeys("–—−", "-"),
    "≤": "<=",
    "≥": ">=",
    "≠": "!=",
    "×": "*",
    "…": "...",
    "ﬁ": "fi",
    "ﬂ": "fl",
    **dict(zip("（），：；", "(),:;", strict=True)),
}
QUOTES = {"triple": '"""', "double": '"', "single": "'"}
NOTES = {
    **dict.fromkeys(QUOTES, "Straightened the curly quotes around strings."),
    "space": "Turned no-break and other odd spaces into plain ones.",
    "invisible": "Removed invisible characters, such as zero-width spaces.",
    "symbol": "Turned typographic dashes and symbols into plain ones.",
}


def tidy(paste: Paste, language: Language) -> Paste:
    found: list[str] = []

    def plain(match: re.Match[str]) -> str:
        kind = match.lastgroup
        if kind is None:
            return match[0]
        found.append(NOTES[kind])
        if quote := QUOTES.get(kind):
            return quote + match[0][len(quote) : -len(quote)] + quote
        return SYMBOLS.get(match[0], " " if kind == "space" else "")

    texts = re.sub(f"{KEPT[language]}|{CURLY}|{ODD}", plain, "\n".join(paste.texts), flags=re.DOTALL).split("\n")
    lines = tuple((number, text) for (number, _), text in zip(paste.lines, texts[: len(paste.lines)], strict=True))
    return Paste(lines, (*paste.notes, *dict.fromkeys(found)))


def lines_inside_strings(code: str, language: Language) -> set[int]:
    """The indexes of the lines that begin inside a string or a comment."""
    inside: set[int] = set()
    for match in re.finditer(KEPT[language], code, re.DOTALL):
        if breaks := match[0].count("\n"):
            first = code.count("\n", 0, match.start()) + 1
            inside.update(range(first, first + breaks))
    return inside
