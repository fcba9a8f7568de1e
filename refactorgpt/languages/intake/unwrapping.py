"""Finds, in any version of a Java snippet, the class and the methods that intake put around the paste."""

from collections.abc import Iterator
from dataclasses import dataclass

from refactorgpt.domain.snippet import Shaping
from refactorgpt.languages.java import lexer


@dataclass(frozen=True)
class Block:
    """A declaration with a body."""

    words: tuple[str, ...]
    """Its tokens before the brace."""
    depth: int
    rows: range
    body: range


def depths(code: str, shaping: Shaping) -> dict[int, int]:
    """For each row that is not the wrapper's own, how many of the wrapper's levels it stands in."""
    found = dict.fromkeys(range(1, code.count("\n") + 2), 0)
    blocks = list(_blocks(code)) if shaping.wrapper else []
    classes = (block for block in blocks if block.depth == 0 and block.words[-2:] == ("class", shaping.wrapper))
    if not (wrapper := next(classes, None)):
        return found
    members = [block for block in blocks if block.depth == 1 and block.rows.start in wrapper.body]
    methods = [block for name in shaping.methods for block in members if _is_added(block, name)]
    for block in (wrapper, *methods):
        holds_the_paste = block is wrapper or block is methods[-1]
        for row in block.rows:
            if holds_the_paste and row in block.body:
                found[row] = block.depth + 1
            else:
                found.pop(row, None)
    return found


def _is_added(method: Block, name: str) -> bool:
    return f" void {name} ( {'String [ ] args ' if name == 'main' else ''})" in " ".join(method.words)


def _blocks(code: str) -> Iterator[Block]:
    """Those whose braces share no line with their bodies."""
    tokens = [match for match in lexer.lex(code) if not match["comment"]]
    rows, row, seen = [], 1, 0
    for token in tokens:
        row, seen = row + code.count("\n", seen, token.start()), token.start()
        rows.append(row)
    opened: list[tuple[int, int]] = []
    start = 0
    for at, token in enumerate(tokens):
        if token[0] == "{":
            opened.append((start, at))
        elif token[0] == "}" and opened:
            first, brace = opened.pop()
            if len(opened) < 2 and rows[brace] < rows[brace + 1] and rows[at - 1] < rows[at]:
                words = tuple(each[0] for each in tokens[first:brace])
                yield Block(words, len(opened), range(rows[first], rows[at] + 1), range(rows[brace] + 1, rows[at]))
        if token[0] in ("{", "}", ";"):
            start = at + 1
