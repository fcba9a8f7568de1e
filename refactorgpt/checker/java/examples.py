"""Turns Java calls that a person wrote into more methods of the snippet's first class."""

import re
from collections.abc import Iterator, Sequence

from refactorgpt.languages.java import lexer

EXAMPLES = "refactorgpt.guest.Examples"
OPENS_A_STATEMENT = {"if", "for", "while", "do", "try", "switch", "return", "throw", "assert", "else", "{", "}"}
CONTINUES = {".", "+", "?", ":", "&&", "||", "else", "catch", "finally"}
IS_CONTINUED = {".", "+", "?", "=", "&&", "||", "->"}
ASSERTION = re.compile(r"(assert|compare|check|expect)[A-Z]\w*|fail")
ASSERTS_OF_CODE = ("assertThrows", "assertThrowsExactly", "assertDoesNotThrow")
ASSERTING_CLASS = re.compile(r"Assert\w*|Truth|\w*Utils?")


def method_name(number: int) -> str:
    return f"refactorgpt$examples{number}$"


def as_methods(texts: Sequence[str]) -> str:
    """On one line, so that the lines after it keep their numbers. An expression's value is shown, and so compared."""
    return "".join(
        f" public static void {method_name(number)}() throws Throwable {{ {_body(text)} }} "
        for number, text in enumerate(texts)
    )


def _body(text: str) -> str:
    lines: list[list[str]] = []
    depth = 0
    for tokens in filter(None, map(lexer.tokens, lexer.without_comments(text).split("\n"))):
        if depth or (lines and (tokens[0] in CONTINUES or lines[-1][-1] in IS_CONTINUED)):
            lines[-1] += tokens
        else:
            lines.append(tokens)
        depth += _nesting(tokens)
    imported = {
        line[-2]: "".join(line[1:-1]).removeprefix("static") for line in lines if line[0] == "import" and line[2:]
    }
    imported.pop("*", None)
    statements = (list(_observed(line)) for line in lines if line[0] not in ("import", ";"))
    return " ".join(_statement(_qualified(tokens, imported)) for tokens in statements)


def _observed(tokens: list[str]) -> Iterator[str]:
    """An assertion gives way to a call that shows its arguments. What is chained to it is left out."""
    at = 0
    while at < len(tokens):
        name = at + 2 if ASSERTING_CLASS.fullmatch(tokens[at]) and tokens[at + 1 : at + 2] == ["."] else at
        starts_a_statement = at == 0 or tokens[at - 1] in (";", "{", "}")
        is_a_call = tokens[name + 1 : name + 2] == ["("] and bool(ASSERTION.fullmatch(tokens[name]))
        is_own = name == at and is_a_call and not tokens[name].startswith(("assert", "fail"))
        if starts_a_statement and is_a_call and not is_own:
            end = _end_of(tokens, name + 2, ")")
            arguments = tokens[name + 2 : end]
            if tokens[name] in ASSERTS_OF_CODE:
                start = 0 if tokens[name] == "assertDoesNotThrow" else _end_of(arguments, 0, ",") + 1
                yield from (f"{EXAMPLES}.show(", *arguments[start : _end_of(arguments, start, ",")], ")")
            else:
                yield from (f"{EXAMPLES}.showAll(new Object[] {{", *arguments, "})")
            at = _end_of(tokens, end + 1, ";")
        else:
            yield tokens[at]
            at += 1


def _end_of(tokens: list[str], start: int, mark: str) -> int:
    """Where the mark next stands outside all brackets, or else the end."""
    depth = 0
    for at in range(start, len(tokens)):
        if not depth and tokens[at] == mark:
            return at
        depth += _nesting(tokens[at : at + 1])
    return len(tokens)


def _nesting(tokens: Sequence[str]) -> int:
    return sum(lexer.NESTING.get(token, 0) for token in tokens)


def _qualified(tokens: list[str], imported: dict[str, str]) -> list[str]:
    pairs = zip(["", *tokens], tokens, strict=False)
    return [token if before in (".", "::") else imported.get(token, token) for before, token in pairs]


def _statement(tokens: list[str]) -> str:
    bare = tokens[:-1] if tokens[-1] == ";" else tokens
    # The lexer splits `>>`, which closes two type arguments as often as it shifts.
    code = "".join(
        token if token == before == ">" else f" {token}" for before, token in zip(["", *bare], bare, strict=False)
    )
    assigns = any(token.endswith("=") and token not in ("==", "!=", "<=", ">=") for token in bare)
    is_a_declaration = len(bare) == 2 and all(map(str.isidentifier, bare))
    if bare[0] in OPENS_A_STATEMENT or bare[0].startswith(EXAMPLES) or ";" in bare or assigns or is_a_declaration:
        return f"{code};"
    return f"{EXAMPLES}.show(() -> {code});"
