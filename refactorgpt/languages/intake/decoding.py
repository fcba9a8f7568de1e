"""Bytes to text."""

from refactorgpt.domain.errors import Refused

UTF_8 = "UTF-8"


def decode(raw: bytes) -> tuple[str, str]:
    """The text, and the name of its encoding."""
    text, encoding = raw.decode(errors="replace"), UTF_8
    # Valid UTF-8 is not left to a guess: the library takes `x="→"` for Cyrillic, which would change a program's output.
    if text.encode() != raw or "\0" in text:
        import charset_normalizer

        best = charset_normalizer.from_bytes(raw).best()
        text, encoding = (str(best), best.encoding) if best else ("\0", "")
    if "\0" in text:
        raise Refused("not_text", "This is not a text file. Give the source code, not a compiled or packed form of it.")
    return text.removeprefix("\ufeff"), encoding
