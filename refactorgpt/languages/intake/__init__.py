"""Turns a paste into a Snippet, or refuses it with the cause. Code that is already valid is left as it is."""

import re
from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any, NamedTuple

from refactorgpt.domain.errors import Refused
from refactorgpt.domain.snippet import Language, Problem, Snippet
from refactorgpt.languages.intake import characters, detection, forms, java_shape, margins, prose, python_shape, reverse
from refactorgpt.languages.intake.paste import Paste
from refactorgpt.languages.java.compiler import BeyondTheCompiler
from refactorgpt.languages.toolchain import Toolchain

MOST_CHARACTERS = 400_000


class Shaper(NamedTuple):
    """How a paste in one language becomes one whole file."""

    join: Callable[[Paste], Paste]
    complete: Callable[[Paste, Any], Paste]
    """Is also given the language's toolchain."""
    is_cut: Callable[[Paste], bool]


SHAPERS = {
    Language.JAVA: Shaper(java_shape.join_files, java_shape.complete, java_shape.is_cut),
    Language.PYTHON: Shaper(
        lambda paste: paste,
        lambda paste, _: python_shape.indent_lone_method(python_shape.complete(paste)),
        python_shape.is_cut,
    ),
}


class DoesNotCompile(Refused):
    """The paste is code in a known language, and has an error."""

    def __init__(self, code: str, message: str, snippet: Snippet) -> None:
        super().__init__(code, message)
        self.snippet = snippet


def take_in(
    text: str, toolchains: Mapping[Language, Toolchain], language: Language | None = None, hint: Language | None = None
) -> Snippet:
    """`language` is the user's choice, which is obeyed. `hint` comes from a file's name, and only breaks a tie."""
    try:
        return _snippet(text, toolchains, language, hint)
    except BeyondTheCompiler as error:
        raise Refused("cannot_compile", error.message) from error


def _snippet(
    text: str, toolchains: Mapping[Language, Toolchain], language: Language | None, hint: Language | None
) -> Snippet:
    paste = _open(text)
    if language is Language.JAVA or margins.has_prompts(paste) or not detection.is_plain_python(paste.code):
        paste = margins.remove_margins(prose.unfence(margins.unquote(paste)))
        language = language or detection.detect(paste.code, hint)
        paste = prose.trim(characters.tidy(paste, language), language)
    toolchain = toolchains[language or Language.PYTHON]
    shaper = SHAPERS[toolchain.language]
    paste = shaper.join(paste)
    shaped = shaper.complete(forms.counted_anew(paste), toolchain)
    snippet = Snippet(shaped.code, toolchain.language, shaped.notes, form=forms.form_of(text, paste, shaped))
    _refuse_faults(snippet, toolchain)
    return replace(snippet, is_cut=shaper.is_cut(shaped))


def _open(text: str) -> Paste:
    if len(text) > MOST_CHARACTERS:
        raise Refused("too_large", f"The code has {len(text):,} characters, and the limit is {MOST_CHARACTERS:,}.")
    if re.search("[\0\ud800-\udfff]", text):
        raise Refused("not_text", "This is not text: it holds NUL or broken characters. Paste the source code.")
    if not text.strip("\ufeff \t\r\n"):
        raise Refused("no_code", "There is no code: the paste is empty.")
    # Every browser sends CRLF, so that is not worth a note.
    notes = ("Read bare carriage returns as line ends.",) if re.search("\r(?![\r\n])", text) else ()
    lines = forms.LINE_END.split(text.removeprefix("\ufeff"))
    return Paste(tuple(enumerate(lines, 1)), notes)


def _refuse_faults(snippet: Snippet, toolchain: Toolchain) -> None:
    if problem := toolchain.problem(snippet.code):
        detection.refuse_other_languages(snippet.code, toolchain.language)
        where = _where(problem, snippet)
        if toolchain.language is Language.PYTHON and detection.is_python_2(snippet.code, problem):
            raise DoesNotCompile(
                "python_2",
                f"This is Python 2{where}. Convert it to Python 3 first: that can change what it does, as with 7 / 2.",
                snippet,
            )
        if newer := toolchain.newer_syntax(snippet.code):
            raise Refused("newer_syntax", f"The code{_where(newer, snippet)} needs {newer.message}")
        raise DoesNotCompile("syntax_error", f"{toolchain.language.label} error{where}: {problem.message}", snippet)
    if not detection.without_prose(snippet.code).strip():
        raise Refused("no_code", "There is no code, only comments.")
    if deep := toolchain.too_deep(snippet.code):
        raise Refused("too_deep", f"The code{_where(deep, snippet)} is nested {deep.message}.")


def _where(problem: Problem, snippet: Snippet) -> str:
    return f" on line {reverse.original(snippet).nearest(problem.line)}" if problem.line else ""
