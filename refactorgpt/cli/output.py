"""What the command prints."""

import json
import os
import re
import signal
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from refactorgpt.domain import metrics
from refactorgpt.domain.catalogue import OUTCOMES
from refactorgpt.domain.documents import to_document
from refactorgpt.domain.findings import Bug, Finding
from refactorgpt.domain.report import Report
from refactorgpt.domain.run import Run, Stage, Version
from refactorgpt.domain.snippet import Snippet
from refactorgpt.domain.verdict import Verdict
from refactorgpt.languages.intake import reverse
from refactorgpt.reporting.text import grid
from refactorgpt.techniques import title

COLOURS = {"+": "32", "-": "31", "@": "36"}
CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def print_json(document: object) -> None:
    print(json.dumps(document, indent=2))


def say(*lines: str) -> None:
    """A program's output or a model's text must not steer the terminal."""
    print(_plain("\n".join(lines)))


def tell(text: str) -> None:
    print(_plain(text), file=sys.stderr, flush=True)


def report_error(code: str, message: str, as_json: bool, status: int) -> int:
    if as_json:
        print_json({"error": {"code": code, "message": message}})
    else:
        tell(f"refactorgpt: {message}")
    return status


@contextmanager
def resumable() -> Iterator[None]:
    """For long work, which clears up after itself when it is told to end."""
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, signal.default_int_handler)
    try:
        yield
    except KeyboardInterrupt:
        tell("Stopped. The same command goes on from here.")
        raise


def print_report(report: Report, tables: Sequence[str], as_json: bool) -> None:
    if as_json:
        print_json(to_document(report))
        return
    say(*report.method)
    for table in report.tables:
        if table.name in tables:
            say("", table.title, grid(table))


def print_patch(diff: str, encoding: str) -> None:
    """For another program, it holds the bytes of the user's file."""
    if sys.stdout.isatty():
        print_diff(diff)
    elif "\n".encode(encoding) == b"\n":
        sys.stdout.buffer.write(diff.encode(encoding, "backslashreplace"))
    else:
        tell(f"No patch applies to a file in {encoding}. This one is for the file saved as UTF-8.")
        sys.stdout.buffer.write(diff.encode())


def print_diff(diff: str) -> None:
    if not sys.stdout.isatty():
        sys.stdout.write(diff)
        return
    for line in _plain(diff.replace("\r\n", "\n")).splitlines():
        colour = COLOURS.get(line[:1]) if not os.environ.get("NO_COLOR") else None
        print(f"\x1b[{colour}m{line}\x1b[0m" if colour else line)


def needed_imports(version: Version) -> str:
    return "\n    ".join(["It needs these imports at the top of its file:", *version.imports_to_add])


def print_run(run: Run, snippet: Snippet, name: str) -> None:
    say(
        OUTCOMES[run.outcome] if run.outcome else f"Failed. {run.error.message if run.error else ''}",
        *(f"Note: {note}" for note in run.notes),
    )
    shown = run.proposal or run.final
    for step in run.steps:
        say(f"- {title(step.technique)}: {step.why}")
    if shown and shown.stage:
        print()
        print_diff(reverse.diff(snippet, shown.code, name))
        if shown.imports_to_add:
            say("", needed_imports(shown))
    say_of_places("Likely bugs, which the result keeps:", [(bug.lines, _with_input(bug)) for bug in run.bugs])
    left = [finding for finding in run.findings if finding.is_advice]
    say_of_places("Suggestions:", [(each.lines, _with_flags(each)) for each in left if each.placeholders])
    say_of_places("Advice:", [(each.lines, each.why) for each in left if not each.placeholders])
    if run.stages:
        say("", *table(run.stages))
    for curve in run.growth:
        say("", f"{curve.function}, in ms, by the number of items:")
        for label, row in (("items", curve.sizes), ("original", curve.before_ms), ("new", curve.after_ms)):
            say(f"{label:<10}" + "".join(f"{cell:>9.4g}" for cell in row))
    if len(run.stages) > 1 and (verdict := run.stages[shown.stage if shown and shown.stage else -1].verdict):
        say("", *verdict_lines(verdict))


def say_of_places(heading: str, remarks: Sequence[tuple[tuple[int, int], str]]) -> None:
    if remarks:
        say("", heading)
    for (first, last), text in remarks:
        say(f"- Line {first}: {text}" if first == last else f"- Lines {first}-{last}: {text}")


def _with_input(bug: Bug) -> str:
    return "\n".join(
        [
            f"In the model's opinion: {bug.why}" if bug.is_opinion else bug.why,
            *(f"      {line}" for line in bug.input.splitlines()),
        ]
    )


def _with_flags(suggestion: Finding) -> str:
    flags = " ".join(f"--name {placeholder}=NAME" for placeholder in suggestion.placeholders)
    return f"{suggestion.why}\n      {flags}"


def verdict_lines(verdict: Verdict) -> Iterator[str]:
    yield f"{verdict.verdict}: {verdict.reason}"
    yield from filter(None, [verdict.stand_ins])
    if verdict.renamed:
        yield "Renamed, so that callers elsewhere need the new names too:"
        yield from (f"    {each.old} is now {each.new}" for each in verdict.renamed)
    if example := verdict.counterexample:
        yield from (
            "",
            *(f"    {line}" for line in example.call.split("\n")),
            "",
            example.diff or f"before: {example.before}\nafter:  {example.after}",
        )
    elif verdict.inputs:
        yield (
            f"Lines reached: {verdict.coverage.before:.0%} before, {verdict.coverage.after:.0%} after, on "
            f"{verdict.runtime}."
        )
        if verdict.kinds:
            yield f"Kinds of input tried: {', '.join(verdict.kinds)}."
        yield from (f"No input noticed this fault, planted on line {f.line}: {f.what}." for f in verdict.unnoticed)


def table(stages: Sequence[Stage]) -> Iterator[str]:
    rows = [["", *(stage.name for stage in stages)]]
    rows += [
        [label, *(metrics.shown(name, stage.metrics) for stage in stages)] for name, label in metrics.LABELS.items()
    ]
    if len(stages) > 1:
        rows.append(["Behaviour", *(stage.verdict.verdict if stage.verdict else "" for stage in stages)])
    return (f"{label:<20}" + "".join(f"{cell:>14}" for cell in cells) for label, *cells in rows)


def _plain(text: str) -> str:
    return CONTROL.sub(lambda found: f"\\x{ord(found[0]):02x}", text)
