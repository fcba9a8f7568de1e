"""Joins the lines of a Java statement that need no longer be broken."""

import re

from refactorgpt.code.nodes import Node
from refactorgpt.code.printer import widest
from refactorgpt.code.source import KEEP, Source
from refactorgpt.code.statements import Arm, Definition, Loop

NOT_ONLY_WRAPPED = re.compile(rf'//|/\*|"""|[@{{{KEEP}]')
"""A comment, a text block, an annotation or a body may be why a statement has several lines."""


def rejoined(clause: Node, written: str, source: Source, width: int, margin: int) -> str:
    """On one line, if it was broken only because it did not fit, and now it does."""
    origin = clause.origin
    if not origin or "\n" not in written or isinstance(clause, Definition) or NOT_ONLY_WRAPPED.search(written):
        return written
    before, after = _unwrapped(source.code[source.line_start(origin.start) : origin.end]), _unwrapped(written)
    ending = len(" {" if isinstance(clause, Arm | Loop) else ";")
    did_fit, needed = widest(before) + ending <= width, margin + len(after) + ending
    return after if not did_fit and needed <= width and needed <= widest(source.code) else written


def _unwrapped(text: str) -> str:
    return re.sub(r"\s*\n\s*", " ", re.sub(r"(?<=[(.])\s*\n\s*|\s*\n\s*(?=[.)])", "", text))
