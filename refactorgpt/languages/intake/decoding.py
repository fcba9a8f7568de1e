"""Bytes to text."""

import codecs
import re
from contextlib import suppress

from refactorgpt.domain.errors import Refused

# UTF-32's marks begin with UTF-16's, so they come first.
MARKS = (
    (codecs.BOM_UTF32_LE, "UTF-32"),
    (codecs.BOM_UTF32_BE, "UTF-32"),
    (codecs.BOM_UTF16_LE, "UTF-16"),
    (codecs.BOM_UTF16_BE, "UTF-16"),
)
DECLARATION = re.compile(rb"(?:.*\n)?[ \t]*#.*?coding[:=][ \t]*([-\w.]+)")
# Western text has an accented letter here and there. A run of them is another alphabet, read wrongly.
RUN_OF_ACCENTS = re.compile(rb"[\x80-\xff]{4}")


def decode(raw: bytes) -> tuple[str, str]:
    """The text, and the name of its encoding."""
    for encoding in _candidates(raw):
        with suppress(UnicodeError, LookupError):
            text = raw.decode(encoding)
            if "\0" not in text:
                return text.removeprefix("\ufeff"), encoding
    raise Refused("not_text", "This is not a text file. Give the source code, not a compiled or packed form of it.")


def _candidates(raw: bytes) -> list[str]:
    if marked := [encoding for mark, encoding in MARKS if raw.startswith(mark)]:
        return marked[:1]
    if b"\0" in raw:
        halves = {"UTF-16-LE": raw[1::2], "UTF-16-BE": raw[::2]}
        return [encoding for encoding, high in halves.items() if high.count(0) > 0.7 * len(high)]
    with suppress(UnicodeError):
        raw.decode()
        return ["UTF-8"]
    declared = [match[1].decode()] if (match := DECLARATION.match(raw)) else []
    guessed = _guess(raw) if RUN_OF_ACCENTS.search(raw) else []
    return [*declared, *guessed, "Windows-1252", "Latin-1"]


def _guess(raw: bytes) -> list[str]:
    import charset_normalizer

    usual = ["cp1252", "cp1251", "cp1250", "cp1253", "cp1254", "gb18030", "cp932", "cp949", "big5", "koi8_r"]
    best = charset_normalizer.from_bytes(raw, cp_isolation=usual).best()
    return [best.encoding] if best else []
