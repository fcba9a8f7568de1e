"""The border between the user's terms and the agents'. They work on the snippet's code; the user knows the paste."""

import re
from collections.abc import Iterable
from dataclasses import replace

from refactorgpt.domain.execution import Execution
from refactorgpt.domain.findings import Finding
from refactorgpt.domain.run import Run, Stage, Version
from refactorgpt.domain.snippet import PasteForm, Request, Snippet
from refactorgpt.domain.verdict import Lines, Verdict
from refactorgpt.languages.intake import reverse
from refactorgpt.languages.intake.reverse import Restored
from refactorgpt.languages.java.lexer import public_class

# What stands in quotes is the user's own text.
MENTION = re.compile(
    r'`[^`]*`|"[^"\n]*"|“[^”\n]*”'
    r"|\b[Ll]ines? (?P<numbers>\d+(?:(?:-|–| to |, | and )\d+)*)(?P<new>(?: and more)? of the new version)?"
)
PLACEHOLDER = re.compile(r"(?<=^line)\d+")


def inward(request: Request) -> Request:
    came = reverse.original(request.snippet)
    lines = request.lines and rows_of(request.lines, request.snippet)
    renames = tuple(
        replace(rename, old=PLACEHOLDER.sub(lambda number: str(_row(int(number[0]), came)), rename.old))
        for rename in request.renames
    )
    if choices := request.choices:
        findings = tuple(replace(each, lines=rows_of(each.lines, request.snippet)) for each in choices.findings)
        choices = replace(choices, findings=findings)
    return replace(request, lines=lines, renames=renames, choices=choices)


def rows_of(lines: tuple[int, int], snippet: Snippet) -> tuple[int, int]:
    """Where these lines of the paste are in the snippet's code."""
    if not snippet.form.code:
        return lines
    rows = [row for row, number in reverse.original(snippet).number_of.items() if lines[0] <= number <= lines[1]]
    beyond = snippet.code.count("\n") + 1
    return (min(rows), max(rows)) if rows else (beyond, beyond)


def outward(run: Run, request: Request) -> Run:
    snippet = request.snippet
    run = replace(run, final=_version(run.final, snippet), proposal=_version(run.proposal, snippet))
    if not _is_as_it_came(request):
        came = reverse.original(snippet)
        run = replace(
            run,
            notes=tuple(in_words(note, came) for note in run.notes),
            findings=tuple(_finding(finding, came) for finding in run.findings),
            bugs=tuple(replace(bug, lines=_span(bug.lines, came), why=in_words(bug.why, came)) for bug in run.bugs),
            stages=tuple(stage(each, request) for each in run.stages),
        )
    # What the user chose from is in their terms already.
    choices = request.choices
    return replace(run, findings=choices.findings, bugs=(*run.bugs, *choices.opinions)) if choices else run


def stage(made: Stage, request: Request) -> Stage:
    came, version = reverse.original(request.snippet), reverse.version(request, made.code)
    # A repair speaks of the lines of the attempt.
    new = version if request.attempt is None else reverse.version(request, request.attempt)
    return replace(
        made,
        metrics=made.metrics and replace(made.metrics, loc=sum(1 for row in version.text.split("\n") if row.strip())),
        steps=made.steps if request.choices else tuple(replace(s, why=in_words(s.why, came, new)) for s in made.steps),
        verdict=made.verdict and verdict(made.verdict, request, made.code),
        execution=made.execution and _execution(made.execution, made.code, version),
    )


def verdict(given: Verdict, request: Request, code: str) -> Verdict:
    """`code` is the version that it is about."""
    if _is_as_it_came(request):
        return given
    old, new = reverse.original(request.snippet), reverse.version(request, code)

    def both(lines: Lines) -> Lines:
        return Lines(_seen(lines.before, old), _seen(lines.after, new))

    example = given.counterexample
    if example and example.before == "compiles" and example.call != request.examples:
        example = replace(example, after=in_words(example.after, new))
    return replace(
        given,
        reason=in_words(given.reason, new if given.reason.startswith("The new version cannot") else old, new),
        hindrance=in_words(given.hindrance, old, new),
        counterexample=example,
        reached=both(given.reached),
        unreached=both(given.unreached),
        proven=both(given.proven),
        unreachable=_seen(given.unreachable, old),
        unnoticed=tuple(replace(fault, line=new.nearest(fault.line)) for fault in given.unnoticed),
    )


def in_words(text: str, version: Restored, new_version: Restored | None = None) -> str:
    """Renumbers the lines that a sentence names."""

    def renumbered(mention: re.Match[str]) -> str:
        side = new_version if mention["new"] and new_version else version
        return re.sub(r"\d+", lambda row: str(side.nearest(int(row[0]))), mention[0])

    return MENTION.sub(lambda mention: renumbered(mention) if mention["numbers"] else mention[0], text)


def _is_as_it_came(request: Request) -> bool:
    return request.snippet.form == request.attempt_form == PasteForm() and not request.snippet.is_cut


def _version(version: Version | None, snippet: Snippet) -> Version | None:
    if not version:
        return None
    text = reverse.restore(snippet, version.code).text
    return replace(version, as_pasted=text, imports=reverse.new_imports(snippet, version.code))


def _finding(finding: Finding, came: Restored) -> Finding:
    names = {name: PLACEHOLDER.sub(lambda row: str(_number(int(row[0]), came)), name) for name in finding.placeholders}
    why = re.sub(r"\w+", lambda word: names.get(word[0], word[0]), in_words(finding.why, came))
    return replace(finding, lines=_span(finding.lines, came), why=why, placeholders=tuple(names.values()))


def _number(row: int, came: Restored) -> int:
    """For a placeholder, which must lead back to its row, even if that lies past the end of the original."""
    last = max(came.number_of)
    return came.nearest(row) if row <= last else max(came.numbers) + row - last


def _row(number: int, came: Restored) -> int:
    rows = (row for row, known in came.number_of.items() if known == number)
    return next(rows, max(came.number_of) + number - max(came.numbers))


def _execution(execution: Execution, code: str, version: Restored) -> Execution:
    if not execution.stderr:
        return execution
    frame = rf'(File "program\.py", line |\({re.escape(public_class(code))}\.java:)(\d+)'
    stderr = re.sub(frame, lambda found: f"{found[1]}{version.nearest(int(found[2]))}", execution.stderr)
    return replace(execution, stderr=stderr)


def _span(rows: tuple[int, int], version: Restored) -> tuple[int, int]:
    numbers = _seen(range(rows[0], rows[1] + 1), version) or (version.nearest(rows[0]),)
    return numbers[0], numbers[-1]


def _seen(rows: Iterable[int], version: Restored) -> tuple[int, ...]:
    return tuple(sorted(version.number_of[row] for row in rows if row in version.number_of))
