"""Reads an Order from a JSON body or from a form."""

import re
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from refactorgpt.domain.errors import Refused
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
    for name, box in (("code", "Before"), ("attempt", "After")):
        if "attempt" in form and not form.get(name, "").strip():
            raise Refused("no_code", f"The {box} box is empty. Paste both versions.")
    order = from_json({"code": "", **{name: form[name] for name in (*TEXTS, "code") if name in form}})
    may_remove, pure = (re.findall(r"[\w.$]+", form.get(name, "")) for name in ("allow_removing", "assume_pure"))
    return replace(
        order,
        code=_as_saved(order.code, form.get("saved_as", "")),
        file_name=" ".join(form.get("file_name", "").split()).replace("\\", "/"),
        lines=_lines(form.get("lines", "")),
        attempt=form.get("attempt"),
        may_remove=may_remove,
        may_rename="allow_renaming" in form,
        pure=pure,
        rejected=[key.strip() for key in form.get("rejected", "").split(";") if key.strip()],
        # A student sees the verdict on their own attempt before any repair.
        fix="attempt" not in form,
    )


def _as_saved(code: str, saved_as: str) -> str:
    code = code.replace("\n", "\r\n") if "crlf" in saved_as else code
    return "\ufeff" + code.removeprefix("\ufeff") if "bom" in saved_as else code


def _lines(wanted: str) -> tuple[int, int] | None:
    if not wanted.strip():
        return None
    found = re.fullmatch(r"\s*(\d{1,6})(?:\s*(?:-|–|to)\s*(\d{1,6}))?\s*", wanted)
    if not found:
        raise Refused("bad_request", "Give the lines as one number, or as a range such as 4-11.")
    first, last = sorted([int(found[1]), int(found[2] or found[1])])
    return first, last


def again(request: Request) -> Order:
    snippet = request.snippet
    return Order(
        ("\ufeff" if request.has_bom else "") + snippet.paste,
        snippet.language,
        request.file_name,
        request.backend,
        request.technique,
        request.stdin,
        request.examples,
        attempt=request.attempt_form.text or request.attempt,
        may_remove=request.may_remove,
        may_rename=request.may_rename,
        lines=request.lines,
        rejected=request.rejected,
        pure=request.pure,
    )
