"""Removes what stands to the left of the code: line numbers, prompts, and the marks of quotes and diffs."""

import html
import itertools
import re
from os.path import commonprefix

from refactorgpt.domain.steps import margin_of
from refactorgpt.languages.intake.paste import Paste

NUMBER = re.compile(r"[ \t\xa0]*(\d{1,5})(?:[.:)](?!\d)|[ \t]*[|│]|(?=[\s\xa0A-Za-z_#@}{/])|$)")
PROMPT = re.compile(r"\s*(?:>>>|In ?\[[\d *]*\]:|jshell>)(?:[ \xa0]|$)")
CONTINUATION = re.compile(r"\s*(?:\.{3,}[:>]|\.\.\.)(?:[ \xa0]|$)")
CELL_OUTPUT = re.compile(r"\s*Out ?\[\d+\]:")
BANNER = re.compile(r"Python \d\.\d|Type [\"']|IPython \d|\[(GCC|Clang)|\$ i?python|\|  ")
DIFF_HEADER = re.compile(r"diff --git |index [0-9a-f]+\.\.|--- |\+\+\+ |@@ .* @@|new file mode|\\ No newline")
ENTITY = re.compile(r"&(?:lt|gt|amp|quot|nbsp|#39|#x27);")


def unquote(paste: Paste) -> Paste:
    while all(re.match(r">(?!>>)", text) for text in paste.texts if text.strip()) and paste.code.strip():
        paste = paste.with_texts((re.sub("^> ?", "", text) for text in paste.texts), "Removed the > quote marks.")
    return paste


def remove_margins(paste: Paste) -> Paste:
    return _remove_prompts(_remove_numbers(_remove_diff_marks(_unescape(paste))))


def has_prompts(paste: Paste) -> bool:
    """Only a prompt before any code counts, since one further down may be in a docstring."""
    for text in paste.texts:
        if PROMPT.match(text):
            return True
        if re.search(r"\"\"\"|'''|[=({;]|/\*", text) and not BANNER.match(text):
            return False
    return False


def _unescape(paste: Paste) -> Paste:
    """Only for text that was escaped as a whole, which leaves no bare < in it."""
    outside_strings = re.sub(r"\"[^\"\n]*\"|'[^'\n]*'|#[^\n]*|//[^\n]*", "", paste.code)
    if "<" in paste.code or not ENTITY.search(outside_strings):
        return paste
    texts = (ENTITY.sub(lambda match: html.unescape(match[0]), text) for text in paste.texts)
    return paste.with_texts(texts, "Turned HTML entities such as &lt; back into characters.")


def _remove_diff_marks(paste: Paste) -> Paste:
    body = [text for text in paste.texts if text and not DIFF_HEADER.match(text)]
    if not any(text[0] == "+" for text in body) or not all(text[0] in "+- " for text in body):
        return paste
    texts = (None if DIFF_HEADER.match(text) or text.startswith("-") else text[1:] for text in paste.texts)
    return paste.with_texts(texts, "Read the paste as a diff, and kept its new side.")


def _remove_numbers(paste: Paste) -> Paste:
    note = "Removed the line numbers."
    texts = paste.texts
    alone = [index for index, text in enumerate(texts) if text.strip().isdecimal()]
    if len(alone) > 2 and alone[0] == 0 and _count_up([int(texts[index]) for index in alone]):
        return paste.with_texts((None if index in alone else text for index, text in enumerate(texts)), note)
    matches = [NUMBER.match(text) for text in texts]
    numbers = [int(match[1]) for match in matches if match]
    if len(numbers) < max(2, 0.7 * sum(1 for text in texts if text.strip())) or not _count_up(numbers):
        return paste
    # Numbers that are padded on their right leave the code in one column, whatever their width.
    by_column = [" " * match.end() + match.string[match.end() :] if match else "" for match in matches]
    by_number = [match.string[match.end() :] if match else "" for match in matches]
    bare = min(map(_without_common_margin, (by_number, by_column)), key=_odd_indents)
    return paste.with_texts((new if match else old for new, old, match in zip(bare, texts, matches, strict=True)), note)


def _count_up(numbers: list[int]) -> bool:
    return all(0 < later - earlier <= 3 for earlier, later in itertools.pairwise(numbers))


def _without_common_margin(texts: list[str]) -> list[str]:
    margin = commonprefix([margin_of(text) for text in texts if text.strip()])
    return [text.removeprefix(margin) if text.strip() else "" for text in texts]


def _odd_indents(texts: list[str]) -> int:
    return sum((len(text) - len(text.lstrip(" "))) % 2 for text in texts)


def _remove_prompts(paste: Paste) -> Paste:
    if not has_prompts(paste):
        return paste
    texts: list[str | None] = []
    in_cell = False
    for text in paste.texts:
        if prompt := PROMPT.match(text):
            # A notebook puts the prompt on a line of its own, and none on the cell's lines.
            in_cell = "In" in prompt[0] and not text[prompt.end() :].strip()
            texts.append(None if in_cell else text[prompt.end() :])
        elif not in_cell and (more := CONTINUATION.match(text)):
            texts.append(text[more.end() :])
        else:
            in_cell = in_cell and not CELL_OUTPUT.match(text)
            texts.append(text if in_cell or not text.strip() else None)
    shown = ">>>" if ">>>" in paste.code else "console"
    return paste.with_texts(texts, f"Removed the {shown} prompts, and the output between them.")
