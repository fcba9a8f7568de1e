"""Turns the user's own Java calls into one more method of the snippet's first class."""

import re

from refactorgpt.languages.java import lexer

METHOD = "refactorgpt$examples"
SHOW = "refactorgpt.guest.Examples"
OPENS_A_STATEMENT = {"if", "for", "while", "do", "try", "switch", "return", "throw", "assert", "else", "{", "}"}


def as_method(text: str) -> str:
    """On one line, so that the lines after it keep their numbers. An expression's value is shown, and so compared."""
    lines: list[list[str]] = []
    depth = 0
    for tokens in filter(None, map(lexer.tokens, re.sub(r"(?s)/\*.*?\*/", "", text).split("\n"))):
        if depth or (lines and tokens[0] in (".", "else", "catch", "finally")):
            lines[-1] += tokens
        else:
            lines.append(tokens)
        depth += sum((token in "({[") - (token in ")}]") for token in tokens)
    return f" public static void {METHOD}() throws Throwable {{ {' '.join(map(_statement, lines))} }} "


def _statement(tokens: list[str]) -> str:
    if tokens[0] == "import":
        return ""
    bare = tokens[:-1] if tokens[-1] == ";" else tokens
    if re.fullmatch(r"assert(Equals|ArrayEquals|True|False|Null|NotNull|Same|NotEquals)", bare[0]):
        bare = ["new Object[] {", *bare[2:-1], "}"]
    # The lexer splits `>>`, which closes two type arguments as often as it shifts.
    code = " ".join(bare).replace("> >", ">>")
    if (
        bare[0] in OPENS_A_STATEMENT
        or ";" in bare
        or any(token.endswith("=") and token not in ["==", "!=", "<=", ">="] for token in bare)
    ):
        return code + ";"
    return f"{SHOW}.show(() -> {code});"
