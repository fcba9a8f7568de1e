"""The import statements of a version, one for each name."""

import ast
import re
from dataclasses import dataclass

from refactorgpt.domain.snippet import Language
from refactorgpt.languages.intake.characters import lines_inside_strings
from refactorgpt.languages.python import syntax

JAVA_IMPORT = re.compile(r"\s*import\s+(static\s+|module\s+)?([\w.*]+)\s*;\s*(//.*)?")


@dataclass(frozen=True)
class Import:
    rows: range
    statements: tuple[str, ...]


def imports_of(code: str, language: Language) -> list[Import]:
    return READERS[language](code)


def _of_java(code: str) -> list[Import]:
    inside = lines_inside_strings(code, Language.JAVA)
    return [
        Import(range(index + 1, index + 2), (" ".join(f"import {match[1] or ''}{match[2]};".split()),))
        for index, text in enumerate(code.split("\n"))
        if index not in inside and (match := JAVA_IMPORT.fullmatch(text))
    ]


def _of_python(code: str) -> list[Import]:
    found = []
    for node in () if syntax.problem(code) else syntax.parse(code).body:
        if isinstance(node, ast.Import | ast.ImportFrom):
            source = f"from {'.' * node.level}{node.module or ''} " if isinstance(node, ast.ImportFrom) else ""
            statements = tuple(f"{source}import {ast.unparse(alias)}" for alias in node.names)
            found.append(Import(range(node.lineno, (node.end_lineno or node.lineno) + 1), statements))
    return found


READERS = {Language.JAVA: _of_java, Language.PYTHON: _of_python}
