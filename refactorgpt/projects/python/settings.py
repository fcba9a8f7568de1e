"""What a Python project says of itself: how old a Python it must run on, and which rewrites it does not want."""

import re
import tomllib
from contextlib import suppress
from pathlib import Path
from typing import Any

from refactorgpt.languages.python.linting import NEED_PYTHON_3
from refactorgpt.projects.texts import text_of

REQUIRED = re.compile(r"""(?m)(?:requires-python|python_requires|^python)\s*=\s*["']?\s*(?:>=|~=|\^)\s*([23])\.(\d+)""")
CLASSIFIED = re.compile(r"Programming Language :: Python :: ([23])\.(\d+)")
RUFF_FILES = ("ruff.toml", ".ruff.toml")
LIKE_RULES = {
    "SIM102": "merge_conditionals",
    "SIM103": "use_condition",
    "SIM108": "conditional_expression",
    "SIM110": "use_any",
    "RET505": "guard_clauses",
    "PERF401": "use_comprehension",
    "UP031": "use_f_string",
}
"""The techniques that do what one of Ruff's rules asks for."""


def table_in(file: Path) -> dict[str, Any]:
    with suppress(ValueError):
        return tomllib.loads(text_of(file))
    return {}


def oldest_python(folder: Path) -> tuple[int, int] | None:
    text = "\n".join(text_of(folder / name) for name in ("pyproject.toml", "setup.cfg", "setup.py"))
    versions = REQUIRED.findall(text) or CLASSIFIED.findall(text)
    return min(((int(major), int(minor)) for major, minor in versions), default=None)


def unwanted(folder: Path) -> set[str]:
    """The rules that its settings turn off or that its oldest Python lacks, and the techniques that are like them."""
    tables = [table_in(folder / name) for name in RUFF_FILES]
    tables.append(table_in(folder / "pyproject.toml").get("tool", {}).get("ruff", {}))
    tables += [table.get("lint", {}) for table in tables]
    rules = {rule for table in tables for key in ("ignore", "extend-ignore") for rule in table.get(key, ())}
    if (oldest := oldest_python(folder)) and oldest < (3, 0):
        rules |= NEED_PYTHON_3
    return rules | {LIKE_RULES[rule] for rule in rules & LIKE_RULES.keys()}
