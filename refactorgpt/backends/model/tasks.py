"""What a model is asked to do with a snippet, through its API or in the user's own chat."""

from collections.abc import Sequence

from refactorgpt.backends.model.prompting import fenced, numbered, prompt
from refactorgpt.checker.changes import name_lines
from refactorgpt.domain.findings import Finding
from refactorgpt.domain.patches import unified_diff
from refactorgpt.domain.snippet import Language, Request
from refactorgpt.domain.verdict import Verdict
from refactorgpt.engine.findings import without_plea
from refactorgpt.techniques import for_snippets, title


def offered(language: Language) -> dict[str, str]:
    """Each technique, with the smell that calls for it."""
    kinds = for_snippets().values()
    return {kind.name: kind.smell for kind in kinds if kind.language in (None, language) and not kind.case_of}


def system(language: Language) -> str:
    return prompt("system", language=language.label)


def rules(request: Request, runtime: str) -> str:
    """They hold for every version that is asked for."""
    snippet = request.snippet
    others = "Other names have callers elsewhere."
    if request.may_rename:
        others = "You may rename the rest too, but each function keeps what it takes and gives."
    found = [prompt("rules", runtime=runtime), prompt(f"rules-{snippet.language}", others=others)]
    if snippet.is_cut or snippet.form.shaping.wrapper:
        found.append(prompt(f"rules-cut-{snippet.language}"))
    if request.technique:
        found.append(f"- The user asks for {title(request.technique)} alone. Use no other technique.")
    if request.lines:
        first, last = request.lines
        found.append(
            f"- The user asks about lines {first} to {last} of the original alone. Leave the others as they are."
        )
    return "\n".join(found)


def answer(language: Language, form: str = "the whole program in one code block, without line numbers") -> str:
    return prompt("answer", form=form, techniques=", ".join(offered(language)))


def hints(code: str, findings: Sequence[Finding], draft: str | None) -> str:
    """`draft` is the engine's result."""
    listed = "\n".join(
        f"- {title(f.technique)}, lines {f.lines[0]} to {f.lines[1]}: {without_plea(f)}" for f in findings
    )
    found = [prompt("hints", findings=listed)] if findings else []
    if draft and draft != code:
        found.append(prompt("draft", edits=fenced(unified_diff(code, draft, "code"), "diff")))
    return "\n\n".join(found)


def rewrite(request: Request, runtime: str, code: str, findings: Sequence[Finding], draft: str | None) -> str:
    parts = {"rules": rules(request, runtime), "answer": answer(request.snippet.language)}
    return prompt("rewrite", code=numbered(code), hints=hints(code, findings, draft), **parts)


def evidence(verdict: Verdict) -> str:
    """What is wrong with a version, in words for its author."""
    if example := verdict.counterexample:
        shown = f"Input:\n{example.call}\n\nThe original:\n{example.before}\n\nThe refactoring:\n{example.after}"
        return prompt("differs", reason=verdict.reason, example=fenced(shown))
    lines = verdict.unreached.before
    alone = f"{name_lines(lines)} of the original" if lines else "the code that this is about"
    return prompt("unchecked", reason=verdict.reason, lines=alone)


def gaps(verdict: Verdict) -> str:
    """What the checker's inputs have missed."""
    sides = (verdict.unreached.before, "original"), (verdict.unreached.after, "refactoring")
    found = [f"- No input reached {name_lines(lines)} of the {side}." for lines, side in sides if lines]
    found += [
        f"- No input noticed this fault, planted on line {f.line} of the refactoring: {f.what}"
        for f in verdict.unnoticed
    ]
    return "\n".join(found)
