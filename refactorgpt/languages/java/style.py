"""How a Java file is laid out, so that new code can follow it."""

import re
from collections import Counter
from dataclasses import dataclass

from refactorgpt.code.layout import limit_kept
from refactorgpt.code.printer import Style, widest
from refactorgpt.code.source import Source
from refactorgpt.code.statements import Block, Case, Module
from refactorgpt.languages.java import lexer

USUAL_WIDTH, WIDEST = 120, 160
NARROW_WIDTHS = (80, 100)
"""Those of the conventions of Sun and Google. Checkstyle lets imports and links pass."""


@dataclass(frozen=True)
class JavaStyle(Style):
    opening: str
    """What parts a header from its brace."""
    lead: str
    """What parts a brace from the `else` after it."""
    after_keyword: str
    """What parts `if` from its parenthesis."""
    brace_margin: str
    """How far braces on lines of their own stand in from their header."""
    padding: tuple[str, str]
    """What parts parentheses from their contents, on the left and on the right."""


def style_of(source: Source, module: Module) -> JavaStyle:
    code, unit = lexer.without_comments(source.code), _unit(source, module)

    def count(pattern: str) -> int:
        return len(re.findall(pattern, code, re.MULTILINE))

    opening = max([" ", "", "\n"], key=lambda gap: count(r"\)\s*\n\s*\{" if gap == "\n" else rf"\){gap}\{{"))
    lead = "\n" if opening == "\n" or count(r"\}\s*\n\s*(else|catch)") > count(r"\} *(else|catch)") else " "
    after_keyword = "" if count(r"\b(if|for|while)\(") > count(r"\b(if|for|while) \(") else " "
    is_indented = count(rf"^([ \t]*)\S.*\n\1{unit}\{{[ \t]*$") > 3 * count(r"^([ \t]*)\S.*\n\1\{[ \t]*$") + 1
    left = " " if count(r"\w ?\( \w") > count(r"\w ?\(\w") else ""
    right = " " if count(r"\w \)") > count(r"\w\)") else ""
    return JavaStyle(
        unit, _width(source.code), opening, lead, after_keyword, unit if is_indented else "", (left, right)
    )


def _width(code: str) -> int:
    lines = code.split("\n")
    lengths = sorted(map(len, lines))
    checked = [widest(line) for line in lines if "://" not in line and not line.startswith("import ")]
    usual = min(lengths[-1], WIDEST) if lengths[-3:][0] > USUAL_WIDTH else USUAL_WIDTH
    return limit_kept(checked, NARROW_WIDTHS) or usual


def _unit(source: Source, module: Module) -> str:
    steps: Counter[str] = Counter()
    for holder in module.nodes:
        first = next(
            (child.statements[0] for child in holder.children if isinstance(child, Block) and child.statements), None
        )
        is_plain = holder is not module and not isinstance(holder, Case)
        if first and first.origin and holder.origin and source.starts_line(first.origin.start) and is_plain:
            outer, inner = source.margin(holder.origin.start), source.margin(first.origin.start)
            steps[inner.removeprefix(outer) if inner.startswith(outer) else ""] += 1
    return next((step for step, _ in steps.most_common() if re.fullmatch(r"\t+| {2,}", step)), "    ")
