"""The techniques whose results a project's Checkstyle rules forbid."""

import re
from collections.abc import Iterable
from pathlib import Path

from refactorgpt.projects.texts import text_of

RULES_FILE = re.compile(r"(?i)checkstyle.*\.xml$")
FORBIDDEN_BY = {
    "AvoidInlineConditionals": ("conditional_expression",),
    "ReturnCount": ("return_early", "guard_clauses"),
}


def unwanted(folder: Path, files: Iterable[str]) -> frozenset[str]:
    text = "".join(text_of(folder / path) for path in files if RULES_FILE.search(path))
    rules = re.findall(r"""<module\s+name=["'](\w+)""", re.sub(r"(?s)<!--.*?-->", "", text))
    return frozenset(technique for rule in rules for technique in FORBIDDEN_BY.get(rule, ()))
