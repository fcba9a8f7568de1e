"""Which language a paste is in. Strings and comments give no evidence, since they can hold any language."""

import ast
import re

from refactorgpt.domain.errors import Refused
from refactorgpt.domain.snippet import Language, Problem
from refactorgpt.languages.python import syntax

PROSE = re.compile(
    r'""".*?"""|\'\'\'.*?\'\'\'|"(?:\\.|[^"\\\n])*"|\'(?:\\.|[^\'\\\n])*\'|“[^”\n]*”'
    r"|(?P<comment>#(?!include\b|define\b)[^\n]*|(?:^|(?<=[;{}]))[ \t]*//[^\n]*|/\*.*?\*/)",
    re.DOTALL | re.MULTILINE,
)
SIGNS = {
    Language.PYTHON: (
        r"^\s*(async )?def \w+.*",
        r"^\s*(if|elif|else|for|while|try|except|class|with)\b[^;{]*:\s*$",
        r"^\s*for \w+(, ?\w+)* in ",
        r"^\s*(from [\w.]+ )?import [\w., *]+$",
        r"(?<![.\w])(print|input|len|range)[( ][^;]*$",
        r"\b(self\.|None\b|True\b|False\b|lambda\b)",
        r"^[\w.\[\], ]+ ?[-+*]?= ?[^;{]+$",
    ),
    Language.JAVA: (
        r"[;{]\s*$",
        r"\bSystem\.(out|err|in)\b",
        r"^\s*(public|private|protected|static|package)\s.*[;{()]",
        r"\b(int|void|double|boolean|long|char|String)(\[\])* \w+ ?[(=;,)]",
        r"\bnew [A-Z]\w*[(<\[]",
    ),
}
OTHERS = {
    "C++": r"#include\s*<[a-z_/+]+>|#include\s*<bits|\bstd::|\bcout\s*<<|using namespace "
    r"|\bcin\s*>>|^\s*(public|private|protected):\s*$|\btemplate\s*<|\bnullptr\b|\b(vector|unordered_map)<"
    r"|\w+::~?\w+\([^)]*\)[\w ]*\{|\(.*\w ?& ?\w+[,)].*\{$",
    "C": r"#include\s*[<\"]|^\s*(printf|scanf)\s*\(.*;",
    "C#": (
        r"^\s*using System\b|\bConsole\.(Write|Read)|\bvoid Main\(|\{ get;|^\s*namespace [\w.]+|"
        r"\bforeach \(\w+ \w+ in "
    ),
    "PHP": r"<\?php|^\s*\$\w+ = .*;|function \w+\(\$",
    "Go": r"^\s*func [\w(].*\{|^package \w+$|\bfmt\.Print",
    "Rust": r"^\s*(pub )?fn \w+.*\{|\blet mut\b|\bprintln!",
    "Kotlin": r"^\s*(\w+ )*fun [\w.<]+.*\(",
    "Swift": r"^import (Foundation|UIKit|SwiftUI)$",
    "Scala": r"^\s*object \w+.*\{|^\s*def \w+\(.*\): \w+ =|^\s*val \w+.* = ",
    "TypeScript": r"\b(function \w+\(|const |let )\w+\??: (string|number|boolean)\b",
    "JavaScript": r"\bconsole\.log\(|\bfunction\b ?\w* ?\(.*\{|^\s*(export )?(const|let) [\w\[{].*=|\) => |[^=]===[^=]",
    "Ruby": r"^\s*puts\b|\bdo \|\w|^\s*def \w+[^:\n]*\n(.*\n)*?\s*end$",
    "R": r"^\s*[\w.]+ <- ",
    "SQL": r"^\s*(?i:select\b.*\s+from\b|create table\b|insert into\b)",
    "HTML": r"^\s*<(?i:!doctype|html|div|body|\?xml)",
    "a shell script": r"^\s*(fi|done|esac)$|^\s*echo [\"$\w]",
}
PYTHON_2 = re.compile(r"Missing parentheses in call to '(print|exec)'|leading zeros")


def without_prose(code: str) -> str:
    return PROSE.sub(lambda match: "" if match["comment"] else '""', code)


def is_plain_python(code: str) -> bool:
    """Valid, and more than the stray words or numbers that happen to parse."""
    if syntax.problem(code):
        return False
    acts = (ast.Call, ast.Assign, ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef, ast.Import, ast.ImportFrom)
    body = syntax.parse(code).body
    starts_with_a_label = bool(body) and isinstance(body[0], ast.Expr) and not isinstance(body[0].value, ast.Call)
    if (starts_with_a_label and not syntax.is_docstring(body[0])) or re.search(
        r"System\.out|console\.log", without_prose(code)
    ):
        return False
    return any(isinstance(node, acts) for node in ast.walk(syntax.parse(code)))


def detect(code: str, hint: Language | None) -> Language:
    if is_plain_python(code):
        return Language.PYTHON
    bare = without_prose(code).replace("\xa0", " ")
    if not bare.strip():
        raise Refused("no_code", "There is no code, only comments.")
    if bare.lstrip().startswith("Traceback (most recent call last)") or bare.startswith("Exception in thread"):
        raise Refused("no_code", "This is an error report, not code. Paste the program that it came from.")
    scores = {
        language: sum(len(re.findall(sign, bare, re.MULTILINE)) for sign in signs) for language, signs in SIGNS.items()
    }
    if not any(scores.values()):
        refuse_other_languages(code, None)
        if not re.search(r"\w[(\[]|=", bare):
            raise Refused("no_code", "This looks like plain text, not code. Paste Python or Java.")
    return max(scores, key=lambda language: (scores[language], language is hint))


def refuse_other_languages(code: str, tried: Language | None) -> None:
    """Asked only of code that failed as Python or Java, so a sign needs only to be likely."""
    bare = without_prose(code)
    if tried is Language.JAVA and re.search(r"\bSystem\.out\.|^import java", bare, re.MULTILINE):
        return
    if tried is Language.PYTHON and re.search(r"^\s*def \w+\(.*\):$", bare, re.MULTILINE):
        return
    for name, sign in OTHERS.items():
        if re.search(sign, bare, re.MULTILINE):
            raise Refused("other_language", f"This looks like {name}. RefactorGPT works on Python and Java.")


def is_python_2(code: str, problem: Problem) -> bool:
    lines = without_prose(code)
    statements = r"^\s*(print [\"\w>]|raise \w+, |except [\w.]+, *[a-z]\w* *:)|\w <> "
    return bool(PYTHON_2.search(problem.message) or re.search(statements, lines, re.M))
