"""The checker takes a name in lower case for a script's own, but the modules beside it may use it."""

import re
from pathlib import Path

from refactorgpt.checker.python.classes import assigned_by
from refactorgpt.languages.python import syntax
from refactorgpt.projects.texts import text_of

PLAIN_TYPES = "(str, bytes, int, float, tuple, list, dict, set, frozenset)"


def looks_at_shared_variables(file: Path, *codes: str) -> list[str]:
    """An input for each such variable that all these versions of the file have."""
    assigned = ({name for each in syntax.parse(code).body for name in assigned_by(each)} for code in codes)
    words = (set(re.findall(r"\w+", text_of(each))) for each in file.parent.glob("*.py") if each != file)
    used = set[str]().union(*(each for each in words if file.stem in each))
    names = sorted(name for name in used.intersection(*assigned) if not name.isupper())
    return [f"{name} if isinstance({name}, {PLAIN_TYPES}) else None" for name in names]
