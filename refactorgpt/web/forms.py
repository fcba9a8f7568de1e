"""The paste forms, empty or filled in from an earlier run."""

import re
from collections.abc import Mapping

from flask import render_template

from refactorgpt import gallery
from refactorgpt.engine.restrictions import nearest_origins, origins
from refactorgpt.languages.intake import MOST_CHARACTERS
from refactorgpt.languages.intake.forms import usual_line_end
from refactorgpt.store import Stored
from refactorgpt.web.presenting import RunView

NEW_CHECK = {"allow_renaming": "on"}


def render(template: str, fields: Mapping[str, str], error: str = "") -> str:
    examples = {"samples": gallery.samples(), "pitfalls": gallery.pitfalls()}
    return render_template(template, fields=fields, error=error, most_characters=MOST_CHARACTERS, **examples)


def to_go_on(stored: Stored) -> dict[str, str]:
    """With the run's result as the code, and all that was asked for still asked for."""
    asked, final = stored.request, stored.run.final
    choices, paste, code = asked.choices, asked.snippet.paste, asked.snippet.code
    result = final.as_pasted if final and final.stage else paste
    unticked = [choices.steps[at].key for at in choices.dropped] if choices else []
    keys = (_key_in(key, code, final.code if final else code) for key in (*asked.rejected, *unticked) if key)
    return _shared(stored) | {
        "code": result,
        "backend": choices.backend if choices else asked.backend,
        "technique": asked.technique or "",
        "lines": _lines_in(asked.lines, paste, result) if asked.lines else "",
        "rejected": "; ".join(dict.fromkeys(keys)),
    }


def to_check(stored: Stored) -> dict[str, str]:
    """With the run's result as the attempt to edit."""
    asked, view = stored.request, RunView(stored)
    code = view.shown.code if view.shown and view.index else asked.attempt or asked.snippet.code
    removed = dict.fromkeys((*asked.may_remove, *(view.verdict.removed if view.verdict else ())))
    fields = {
        "code": asked.snippet.paste,
        "attempt": (asked.attempt_form.text or code) if code == asked.attempt else view.pasted(code).text,
        "allow_removing": ", ".join(removed),
        "after": stored.run.id,
    }
    return _shared(stored) | fields | (NEW_CHECK if asked.may_rename or not view.is_attempt else {})


def _shared(stored: Stored) -> dict[str, str]:
    asked = stored.request
    ways = {"crlf": usual_line_end(asked.snippet.paste) == "\r\n", "bom": asked.has_bom}
    return {
        "language": asked.snippet.language,
        "stdin": asked.stdin,
        "examples": asked.examples,
        "assume_pure": ", ".join(asked.pure),
        "file_name": asked.file_name,
        "saved_as": " ".join(way for way, holds in ways.items() if holds),
    }


def _lines_in(lines: tuple[int, int], before: str, after: str) -> str:
    """What stands between the nearest lines outside them that are still there."""
    known = origins(before, after)
    first = max((new for new, old in known.items() if old < lines[0]), default=0) + 1
    last = min((new for new, old in known.items() if old > lines[1]), default=after.rstrip().count("\n") + 2) - 1
    return f"{first}-{last}" if first <= last else ""


def _key_in(key: str, before: str, after: str) -> str:
    """A step's key may end with its line."""
    moved = nearest_origins(after, before)
    return re.sub(r"(?<= )\d+$", lambda line: str(moved[min(int(line[0]), len(moved) - 1)]), key)
