"""Takes the code or the JSON out of a model's reply, however it was wrapped."""

import json
import re
import textwrap
from typing import Any

FENCED = re.compile(
    r"^[ \t]*(`{3,}|~{3,})[ \t]*([\w+-]*)[^\n]*\n(.*?)(?:^[ \t]*\1[`~]*[ \t]*$|\Z)", re.MULTILINE | re.DOTALL
)


def code_in(reply: str, original: str) -> str:
    """The longest block. A reply that shows before and after is taken at its after."""
    reply = reply.replace("\r\n", "\n")
    blocks = [text for _, language, text in FENCED.findall(reply) if language not in ("json", "text", "bash", "diff")]
    changed = [block for block in blocks if block.split() != original.split()]
    return textwrap.dedent(max(changed or blocks or [reply], key=len)).strip("\n") + "\n"


def records_in(reply: str, name: str) -> list[dict[str, Any]] | None:
    """The objects in the list `name`, or in a bare list. None if the reply has no such JSON."""
    decoder = json.JSONDecoder()
    for opening in list(re.finditer(r"[{\[]", reply))[:50]:
        try:
            found, _ = decoder.raw_decode(reply, opening.start())
        except (ValueError, RecursionError):
            continue
        records = found.get(name) if isinstance(found, dict) else found
        if (
            isinstance(records, list)
            and all(isinstance(record, dict) for record in records)
            and (records or found != [] or len(reply) < 20)
        ):
            return records
    return None
