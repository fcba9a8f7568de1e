"""Finds the words that a menu shows for each of its entries."""

import re
from collections.abc import Iterator

from refactorgpt.code.comments import comments_in, prose
from refactorgpt.code.conditions import Dispatch, Entry
from refactorgpt.code.dialect import Words
from refactorgpt.code.expressions import Binary, Call, Expression, Global, Literal, Member, Name, Text, words_of
from refactorgpt.code.nodes import Node, find
from refactorgpt.code.program import Program
from refactorgpt.code.routine import Routine
from refactorgpt.code.statements import Assign
from refactorgpt.naming import words
from refactorgpt.naming.job import Job

LABEL = r"(?P<label>[A-Za-z][A-Za-z '/-]*?)"
OPERATIONS = {"+": "addition", "-": "subtraction", "*": "multiplication", "/": "division", "%": "remainder"}
ANSWERS = ("yes", "no", "true", "false")
"""They say nothing of what follows."""
END = r"(?=\s*(?:$|[,;.:!?(|\[]|\d|\bor\b|\bpress\b|\benter\b)|\s{2,}|\t)"


def label_of(entry: Entry, dispatch: Dispatch, routine: Routine, program: Program) -> str:
    """From the text that is shown before the choice, from the value that is tested, or from the branch's comment."""
    keys = [key for value in entry.values if (key := _key_of(value))]
    lines = (line for text in _shown_before(dispatch, routine, program) for line in text.split("\n"))
    shown = next((label for line in lines for key in keys if (label := _entry_in(line, key))), "")
    named = (" ".join(words.split(key)) for key in keys if len(key) > 2)
    # An entry for two different words cannot be named after one of them.
    named = (each for each in named if len({key[0].lower() for key in keys if key[0].isalpha()}) == 1)
    operations = (OPERATIONS.get(key) for key in keys if any(each.operator == key for each in find(Binary, entry.body)))
    label, remark = shown or next(filter(None, (*named, *operations)), ""), _remark(entry)
    label = "" if label.lower() in ANSWERS else label
    said, remarked = words.gist(label), words.gist(remark)
    return remark if not label or (_is_an_order(remarked) and not _is_an_order(said)) else label


def is_only_its_key(label: str, entry: Entry, job: Job) -> bool:
    """In code that talks to nobody, where no menu has promised what the entry does."""
    is_a_key = any(words.split(_key_of(value)) == words.all_words(label) for value in entry.values)
    return is_a_key and not job.asks and not job.prints


def _is_an_order(said: Words) -> bool:
    return bool(said) and said[0] in words.VERBS - words.ALSO_NOUNS


def _remark(entry: Entry) -> str:
    """The comment that speaks of the whole branch."""
    layout, first = entry.body.layout, entry.statements[:1]
    own = prose([layout.note, *layout.preface])
    return own or (prose(first[0].above) if first and len(comments_in(entry.body)) == 1 else "")


def _key_of(value: Expression) -> str:
    if isinstance(value, Literal):
        return str(value.value)
    return value.name if isinstance(value, Name | Member) else ""


def _entry_in(line: str, key: str) -> str:
    marked = rf"""(?<![\w.-])['"(\[<]?{re.escape(key)}['")\]>]?"""
    patterns = (
        rf"{marked}\s+(?:for|to)\s+{LABEL}{END}",
        rf"{marked}(?:(?<=[)\]>])|\s*(?:[-.:)=>]+|\t))\s*(?:(?:for|to)\s+)?{LABEL}{END}",
        rf"^\W*{re.escape(key)}\s+{LABEL}{END}" if key.isdigit() else "(?!)",
        rf"(?:^|[,;])\W*(?:to |for )?{LABEL},?\s*(?:[-:=]\s*|press |enter |type |\()"
        rf"['\"]?{re.escape(key)}\b['\")]*\W*$",
    )
    found = (re.search(pattern, line, re.IGNORECASE) for pattern in patterns)
    return next((match["label"] for match in found if match and len(match["label"]) > 2), "")


def _shown_before(dispatch: Dispatch, routine: Routine, program: Program) -> Iterator[str]:
    """The nearest first."""
    for place in (dispatch.statement, *routine.holders(dispatch.statement)):
        for statement in reversed(routine.preceding(place)):
            yield from _texts(statement, program)


def _texts(node: Node, program: Program, depth: int = 0) -> Iterator[str]:
    for each in node.nodes:
        if isinstance(each, Text):
            yield "".join(words_of(piece) or " " for piece in each.pieces)
        elif text := words_of(each):
            yield text
        elif isinstance(each, Call) and depth < 2 and (callee := program.routine(each.callee)):
            yield from _texts(callee.body, program, depth + 1)
        elif isinstance(each, Global) and not depth and each.type == "str":
            settings = (
                a for a in find(Assign, program.module) if isinstance(a.target, Global) and a.target.name == each.name
            )
            yield from (text for setting in settings for text in _texts(setting.value, program, 2))
