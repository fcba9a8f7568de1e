"""Makes a module of Python that was cut out of a class or a notebook."""

import ast
import re
from dataclasses import replace
from os.path import commonprefix

from refactorgpt.domain.snippet import Language
from refactorgpt.domain.steps import margin_of
from refactorgpt.languages.intake.characters import lines_inside_strings
from refactorgpt.languages.intake.paste import Paste
from refactorgpt.languages.python import syntax

MAGIC = re.compile(r"%%?[a-z]\w*(\s|$)|!\w|(\$ )?pip3? install ")
MEMBERS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.Assign, ast.AnnAssign)
LEVELS = ("    ", "\t")


def complete(paste: Paste) -> Paste:
    for repair in (_dedent, _remove_magics, _indent_as_the_rest):
        if syntax.problem(paste.code):
            paste = repair(paste)
    return paste


def is_cut(paste: Paste) -> bool:
    """Whether it is what the body of a class holds."""
    body = syntax.parse(paste.code).body
    functions = [each for each in body if isinstance(each, syntax.Definition)]
    others = [each for each in body if not isinstance(each, MEMBERS) and not syntax.is_docstring(each)]
    if not functions:
        return False
    if paste.shaping.margin and all(isinstance(each, ast.ClassDef) for each in others):
        return True
    are_methods = any(_receiver(each) == "self" for each in functions) or all(map(_is_of_its_class, functions))
    return are_methods and all(isinstance(each, ast.Import | ast.ImportFrom) for each in others)


def indent_lone_method(paste: Paste) -> Paste:
    """A method that was selected from the word `def` is valid, with a body that is a level too deep."""
    body = [] if paste.shaping.margin or syntax.problem(paste.code) else syntax.parse(paste.code).body
    if len(body) != 1 or not isinstance(body[0], syntax.Definition) or body[0].lineno != 1 or not is_cut(paste):
        return paste
    margins = [margin_of(paste.texts[each.lineno - 1]) for each in ast.walk(body[0]) if isinstance(each, ast.stmt)]
    outer, *deeper = sorted(set(filter(None, margins))) or [""]
    level = outer[: len(outer) // 2]
    return _with_first_margin(paste, level) if level in LEVELS and deeper[:1] in ([], [3 * level]) else paste


def _receiver(function: ast.FunctionDef | ast.AsyncFunctionDef) -> str:
    return next((each.arg for each in (*function.args.posonlyargs, *function.args.args)), "")


def _is_of_its_class(function: ast.FunctionDef | ast.AsyncFunctionDef) -> bool:
    return _receiver(function) == "cls" or "staticmethod" in map(ast.unparse, function.decorator_list)


def _dedent(paste: Paste) -> Paste:
    inside = lines_inside_strings(paste.code, Language.PYTHON)
    code = [text for index, text in enumerate(paste.texts) if index not in inside and re.match(r"\s*[^\s#]", text)]
    margin = commonprefix([margin_of(text) for text in code])
    texts = (text if index in inside else text.removeprefix(margin) for index, text in enumerate(paste.texts))
    dedented = paste.with_texts(texts, "Removed the indentation that every line had.")
    return replace(dedented, shaping=replace(paste.shaping, margin=paste.shaping.margin + margin))


def _remove_magics(paste: Paste) -> Paste:
    inside = lines_inside_strings(paste.code, Language.PYTHON)
    texts = (None if index not in inside and MAGIC.match(text) else text for index, text in enumerate(paste.texts))
    return paste.with_texts(texts, "Removed the notebook's % and ! commands.")


def _indent_as_the_rest(paste: Paste) -> Paste:
    """A selection that starts at the word `def` leaves that line's indentation behind."""
    inside = lines_inside_strings(paste.code, Language.PYTHON)
    rest = [text for index, text in enumerate(paste.texts) if index and index not in inside]
    margin = min((margin_of(text) for text in rest if re.match(r"\s*[^\s#]", text)), default="")
    return _with_first_margin(paste, margin) if margin else paste


def _with_first_margin(paste: Paste, margin: str) -> Paste:
    first, *rest = paste.texts
    repaired = _dedent(paste.with_texts([margin + first, *rest], "Restored the first line's indentation."))
    if syntax.problem(repaired.code):
        return paste
    return replace(repaired, shaping=replace(repaired.shaping, first_line_lacks_it=True))
