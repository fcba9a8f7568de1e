"""Reads an Order from a JSON body or from a form."""

import re
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from werkzeug.datastructures import MultiDict

from refactorgpt.domain.errors import Refused
from refactorgpt.domain.run import Run
from refactorgpt.domain.snippet import Request
from refactorgpt.wiring import Order

TEXTS = ("language", "technique", "backend", "stdin", "examples")


def from_json(body: Any, code: str = "code") -> Order:
    """`code` names the field that holds the original."""
    if not isinstance(body, dict):
        raise Refused("bad_request", "Send a JSON object, with the header Content-Type: application/json.")
    given: dict[str, Any] = {name: text_in(body, name) for name in TEXTS if body.get(name) not in (None, "")}
    return Order(text_in(body, code), **given, pure=names_in(body, "assume_pure"))


def with_attempt(order: Order, body: Mapping[str, Any], attempt: str) -> Order:
    """`attempt` names the field that holds it."""
    may_rename = body.get("allow_renaming") or False
    if not isinstance(may_rename, bool):
        raise Refused("bad_request", "`allow_renaming` must be true or false.")
    may_remove = names_in(body, "allow_removing")
    return replace(order, attempt=text_in(body, attempt), may_remove=may_remove, may_rename=may_rename)


def text_in(body: Mapping[str, Any], name: str) -> str:
    if not isinstance(body.get(name), str):
        raise Refused("bad_request", f"`{name}` must be a string." if name in body else f"`{name}` is missing.")
    return str(body[name])


def names_in(body: Mapping[str, Any], name: str) -> list[str]:
    names = body.get(name) or []
    if not isinstance(names, list) or not all(isinstance(item, str) for item in names):
        raise Refused("bad_request", f"`{name}` must be a list of strings.")
    return names


def from_form(form: Mapping[str, str]) -> Order:
    # Every browser sends CRLF, which says nothing of the line ends that the code had.
    form = {name: text.replace("\r\n", "\n") for name, text in form.items()}
    order = from_json({"code": "", **{name: form[name] for name in (*TEXTS, "code") if name in form}})
    lines = re.fullmatch(r"\s*(\d{1,6})(?:\s*-\s*(\d{1,6}))?\s*", wanted := form.get("lines", ""))
    if wanted.strip() and not lines:
        raise Refused("bad_request", "Give the lines as one number, or as a range such as 4-11.")
    ends = sorted(int(end) for end in lines.groups(lines[1])) if lines else []
    may_remove, pure = (re.findall(r"[\w.$]+", form.get(name, "")) for name in ("allow_removing", "assume_pure"))
    order = replace(order, lines=(ends[0], ends[1]) if ends else None, attempt=form.get("attempt"))
    # A student sees the verdict on their own attempt before any repair.
    return replace(order, may_remove=may_remove, pure=pure, fix=order.attempt is None)


def again(request: Request) -> Order:
    snippet = request.snippet
    renames = {rename.old: rename.new for rename in request.renames}
    order = Order(
        snippet.paste, snippet.language, "", request.backend, request.technique, request.stdin, request.examples
    )
    return replace(
        order,
        attempt=request.attempt_form.text or request.attempt,
        may_remove=request.may_remove,
        lines=request.lines,
        rejected=request.rejected,
        renames=renames,
        pure=request.pure,
    )


def with_choices(request: Request, run: Run, form: "MultiDict[str, str]") -> Order:
    """The same run, without the steps that the user turned down, and with the names that they gave."""
    order = again(request)
    renames, rejected = dict(order.renames or {}), list(order.rejected)
    made_up = {new: old for old, new in renames.items()}
    for at, step in enumerate(run.steps):
        rejected += [step.key] * (str(at) not in form.getlist("keep"))
        for place, name in enumerate(step.names):
            if (wanted := form.get(f"name-{at}-{place}", "").strip()) not in ("", name):
                renames[made_up.get(name, name)] = wanted
    for placeholder in (name for finding in run.findings for name in finding.placeholders):
        if wanted := form.get(f"suggested-{placeholder}", "").strip():
            renames[placeholder] = wanted
    return replace(order, backend="rules", rejected=rejected, renames=renames)
