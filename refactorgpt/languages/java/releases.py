"""Knows the syntax of later Java releases, which an older compiler takes for mistakes."""

import re

from refactorgpt.languages.java import lexer

FINAL_SINCE = (
    (25, r"^ *import +module +[\w.]+ *;"),
    (25, r"[;}]\s*(super|this) *\("),
    (22, r"[(,\w>\]] *\b_ *(->|[,)=:])"),
    (21, r"\b(case|instanceof) +[A-Z][\w.]*(<[^;(]*>)? *\("),
    (21, r"\bcase +(null\b|(final +)?[A-Z][\w.<>?\[\], ]* +[a-z]\w* *(->|:|when\b))"),
)
"""Each release, with a pattern of what it made final."""


def needed_release(code: str, line: int, present: int) -> int | None:
    """The one that the syntax on this line needs, if that is later than the present one."""
    bare = lexer.TOKEN.sub(
        lambda found: "\n" * found[0].count("\n") if found["comment"] or found["string"] else found[0], code
    )
    for release, pattern in FINAL_SINCE:
        ends = (found.end() for found in re.finditer(pattern, bare, re.MULTILINE))
        if release > present and any(bare.count("\n", 0, end) + 1 == line for end in ends):
            return release
    return None
