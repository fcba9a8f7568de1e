"""Splits Java into tokens. javalang's tokenizer does not know text blocks."""

import functools
import re

KEYWORDS = (
    "abstract assert boolean break byte case catch char class const continue default do double else enum extends "
    "false final finally float for goto if implements import instanceof int interface long native new null package "
    "private protected public record return short static strictfp super switch synchronized this throw throws "
    "transient true try var void volatile while yield wait notify clone equals finalize toString hashCode"
)
NESTING = {"(": 1, "{": 1, "[": 1, ")": -1, "}": -1, "]": -1}
"""What each bracket adds to the depth."""
TOKEN = re.compile(
    r'''(?P<comment>//[^\n]*|/\*.*?\*/)
      | (?P<string>"""(?:\\.|[^\\])*?"""|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])+')
      | (?P<number>\.?\d(?:[eEpP][-+]|[\w.])*)
      | (?P<word>[\w$]+)
      | ->|::|\.\.\.|\+\+|--|&&|\|\||<<=?|>{2,3}=|[-+*/%&|^<>=!]=|\S''',
    re.VERBOSE | re.DOTALL,
)


@functools.lru_cache(maxsize=32)
def lex(code: str) -> tuple[re.Match[str], ...]:
    return tuple(TOKEN.finditer(code))


def tokens(code: str) -> list[str]:
    return [match[0] for match in TOKEN.finditer(code) if not match["comment"]]


def without_comments(code: str) -> str:
    return TOKEN.sub(lambda match: "" if match["comment"] else match[0], code)


def comments(code: str) -> list[re.Match[str]]:
    return [match for match in lex(code) if match["comment"]]


def public_class(code: str) -> str:
    """The name that its file must have."""
    text = " ".join(token for token in tokens(code) if token[0] not in "\"'")
    declared = r"(?:class|interface|enum|record) ([\w$]+)"
    outermost = (
        m
        for m in re.finditer(rf"(public (?:\w+ )*?)?\b{declared}", text)
        if text.count("{", 0, m.start()) == text.count("}", 0, m.start())
    )
    return next((found[2] for found in sorted(outermost, key=lambda found: not found[1])), "Main")
