"""Takes the code or the JSON out of a model's reply, however it was wrapped."""

import itertools
import json
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

FENCED = re.compile(
    r"^[ \t]*(`{3,}|~{3,})[ \t]*([\w+-]*)[^\n]*\n(.*?)(?:^[ \t]*\1[`~]*[ \t]*$|\Z)", re.MULTILINE | re.DOTALL
)
LIST = re.compile(r'^[ \t]*\{\s*"(?:changes|bugs|findings|calls|names)"\s*:', re.MULTILINE)
NOT_CODE = ("json", "text", "bash", "diff")
MOST_OPENINGS = 50
LONGEST_REASON = 400
LEAST_SHARE = 0.25
"""Of the original's length. A shorter reply without a fence is a remark."""


def without_reasoning(reply: str) -> str:
    """Some servers put the opening tag into the prompt, so that the reply has only the closing one."""
    if reply.lstrip().startswith("<think>"):
        return reply.partition("</think>")[2]
    closing = re.search(r"(?m)^[ \t]*</think>|</think>[ \t]*(?=$|```)", reply)
    is_in_code = closing and any(block.start() < closing.start() < block.end(3) for block in _closed_blocks(reply))
    return reply[closing.end() :] if closing and not is_in_code else reply


def code_in(reply: str, original: str) -> str:
    """The longest block, or nothing. A reply that shows before and after is taken at its after."""
    reply = reply.replace("\r\n", "\n")
    fenced: list[tuple[str, str, str]] = FENCED.findall(reply)
    blocks = [text for _, language, text in fenced if language not in NOT_CODE and not LIST.match(text)]
    changed = [block for block in blocks if block.split() != original.split()]
    bare = "" if fenced else LIST.split(reply)[0]
    if not blocks and len(bare.strip()) <= LEAST_SHARE * len(original):
        return ""
    return max(changed or blocks or [bare], key=len).strip("\n") + "\n"


def _closed_blocks(reply: str) -> list[re.Match[str]]:
    return [block for block in FENCED.finditer(reply) if block.end(3) < block.end()]


def values_in(reply: str) -> Iterator[Any]:
    """The JSON objects and lists that start in the reply."""
    decoder = json.JSONDecoder()
    for opening in itertools.islice(re.finditer(r"[{\[]", reply), MOST_OPENINGS):
        with suppress(ValueError, RecursionError):
            yield decoder.raw_decode(reply, opening.start())[0]


def records_in(reply: str, name: str, is_named: bool = False) -> list[dict[str, Any]] | None:
    """The objects in the list `name`, or else in a bare list. None if the reply has no such JSON."""
    for found in values_in(reply):
        records = found.get(name) if isinstance(found, dict) else None if is_named else found
        if (
            isinstance(records, list)
            and all(isinstance(record, dict) for record in records)
            and (records or found != [] or len(reply) < 20)
        ):
            return records
    return None


def listed_in(reply: str, name: str) -> list[dict[str, Any]]:
    """The objects in the list `name` of the JSON that follows the code."""
    openings = [opening.start() for opening in LIST.finditer(reply)]
    return (records_in(reply[openings[-1] :], name, is_named=True) if openings else None) or []


def lines_in(record: dict[str, Any], code: str) -> tuple[int, int]:
    """Within the code. A record that names none is about all of it."""
    length = code.rstrip("\n").count("\n") + 1
    first, last = record.get("first_line"), record.get("last_line")
    ends = first if isinstance(first, int) else 1, last if isinstance(last, int) else length
    low, high = sorted(min(max(end, 1), length) for end in ends)
    return low, high


def technique_in(record: dict[str, Any]) -> str:
    return re.sub(r"\W+", "_", str(record.get("technique")).strip().lower())


def reason_in(record: dict[str, Any]) -> str:
    return re.sub("[\\s\0\ud800-\udfff]+", " ", str(record.get("why") or "")).strip()[:LONGEST_REASON]
