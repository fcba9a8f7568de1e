"""Makes a module of Python that was cut out of a class or a notebook."""

import re
from os.path import commonprefix

from refactorgpt.domain.snippet import Language
from refactorgpt.languages.intake.characters import lines_inside_strings
from refactorgpt.languages.intake.paste import Paste
from refactorgpt.languages.python import syntax

MAGIC = re.compile(r"%%?[a-z]\w*(\s|$)|!\w|(\$ )?pip3? install ")


def complete(paste: Paste) -> Paste:
    for repair in (_dedent, _remove_magics, _indent_as_the_rest):
        if syntax.problem(paste.code):
            paste = repair(paste)
    return paste


def _dedent(paste: Paste) -> Paste:
    inside = lines_inside_strings(paste.code, Language.PYTHON)
    code = [text for index, text in enumerate(paste.texts) if index not in inside and re.match(r"\s*[^\s#]", text)]
    margin = commonprefix([text[: len(text) - len(text.lstrip())] for text in code])
    texts = (text if index in inside else text.removeprefix(margin) for index, text in enumerate(paste.texts))
    return paste.with_texts(texts, "Removed the indentation that every line had.")


def _remove_magics(paste: Paste) -> Paste:
    inside = lines_inside_strings(paste.code, Language.PYTHON)
    texts = (None if index not in inside and MAGIC.match(text) else text for index, text in enumerate(paste.texts))
    return paste.with_texts(texts, "Removed the notebook's % and ! commands.")


def _indent_as_the_rest(paste: Paste) -> Paste:
    """A selection that starts at the word `def` leaves that line's indentation behind."""
    first, *rest = paste.texts or [""]
    for margin in sorted({text[: len(text) - len(text.lstrip())] for text in rest if text.strip()})[:1]:
        repaired = _dedent(paste.with_texts([margin + first, *rest], "Restored the first line's indentation."))
        if margin and not syntax.problem(repaired.code):
            return repaired
    return paste
