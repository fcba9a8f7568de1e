"""Writes an input as Java for a person to paste, and as data for the probe to run."""

import json
import math
import re
import struct
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from refactorgpt.checker.inputs import Arguments, Call, EntryPoint, Input, Resizing, Tag, Value, Way
from refactorgpt.checker.java.kinds import STAND_IN
from refactorgpt.languages.java.lexer import KEYWORDS
from refactorgpt.languages.java.tree import PRIMITIVES

SUFFIXES = {"long": "L", "float": "f"}
LARGEST_FLOAT = 3e38


class Writer:
    """Serves one input."""

    def __init__(self, case: Input, binary: Callable[[str], str]) -> None:
        self._binary = binary
        self._names: dict[int | None, str] = {}
        self._shared: set[int] = set()
        self._preparations: list[str] = []
        for call in case.calls:
            if call.binds and call.routine.returns:
                simple = call.routine.returns.name.rpartition(".")[2]
                names = (simple[0].lower() + simple[1:] + str(number or "") for number in (0, *range(2, 999)))
                self._names[call.binds] = next(
                    n for n in names if n not in (*self._names.values(), *KEYWORDS.split(), simple)
                )

    def bound(self, call: Call) -> str | None:
        return self._names.get(call.binds)

    def expression(self, call: Call) -> str:
        return self._invocation(call.routine, self._names.get(call.receiver), call.arguments)

    def statements(self, call: Call) -> list[str]:
        """With those that make the objects which it shares."""
        declares = self.bound(call) or (call.routine.way is Way.GET and call.routine.name.lower())
        statement = f"var {declares} = {self.expression(call)};" if declares else f"{self.expression(call)};"
        lines, self._preparations = self._preparations, []
        return [*lines, statement + (f"  // {call.use.value}" if call.use.value else "")]

    def encode(self, call: Call) -> dict[str, Any]:
        receiver = {"is": "name", "text": self._names[call.receiver]} if call.receiver else None
        return {
            **self._call(call.routine, call.arguments),
            "receiver": receiver,
            "bind": self.bound(call),
            "use": call.use.name,
        }

    def _call(self, routine: EntryPoint, arguments: Arguments) -> dict[str, Any]:
        member = {"owner": routine.origin.owner, "name": routine.name, "types": routine.origin.types}
        return {"is": "call", "way": routine.way.value, **member, "items": [self._data(value) for value in arguments]}

    def _data(self, value: Value | None) -> Any:
        if value is None:
            return None
        kind, tag = value.kind, value.kind.tag
        if value.shared:
            return {"is": "shared", "text": f"shared{value.shared}", "made": self._data(replace(value, shared=0))}
        if value.maker:
            return self._call(value.maker, value.items)
        if tag in (Tag.INT, Tag.FLOAT, Tag.CHAR):
            return {"is": kind.name, "text": _scalar(value)}
        if tag is Tag.REFERENCE:
            return {"is": "name", "text": self._names.get(value.data, "")}
        if tag not in (Tag.SEQUENCE, Tag.TUPLE, Tag.MAPPING, Tag.RECORD):
            return value.data
        items = [self._data(item) for item in _flat(value)]
        if tag is Tag.RECORD:
            function = {"is": "function", "text": self._binary(kind.name), "does": kind.likely[0], "items": items}
            if isinstance(action := value.meddling, Resizing):
                return function | {
                    "first": {"is": "grow" if action.grows else "shrink", "items": [self._data(action.whole)]}
                }
            return function | {"first": action and self.encode(action) | {"shown": _is_shown(action)}}
        if kind.name.endswith("[]"):
            element = kind.name.replace("[]", "")
            return {"is": "array", "text": self._binary(element) + kind.name[len(element) : -2], "items": items}
        return {"is": "collection", "text": kind.name, "items": items}

    def _invocation(self, routine: EntryPoint, receiver: str | None, arguments: Arguments) -> str:
        if routine.name == STAND_IN:
            return f"{STAND_IN}({quoted(arguments[1].data if arguments[1] else '')})"
        texts = [self._source(value) for value in arguments]
        for index, declared in enumerate(routine.origin.types):
            # These casts keep Java from choosing another overload than the one that was called.
            if texts[index] == "null" or (
                declared in ("java.lang.Integer", "java.lang.Long") and texts[index][0].isdigit()
            ):
                texts[index] = (
                    f"({_short(declared.replace('$', '.'))}) {texts[index]}"
                    if declared != "java.lang.Object"
                    else texts[index]
                )
        target = f"{receiver or _short(routine.owner)}.{routine.name}"
        if routine.way is Way.NEW:
            made = routine.origin.symbol.owner if routine.origin.symbol else None
            return f"new {_short(routine.owner)}{'<>' if made and made.generic else ''}({', '.join(texts)})"
        return {Way.GET: target, Way.SET: f"{target} = {''.join(texts)}"}.get(
            routine.way, f"{target}({', '.join(texts)})"
        )

    def _source(self, value: Value | None) -> str:
        if value is None or value.kind.tag is Tag.NONE:
            return "null"
        if value.shared and value.shared not in self._shared:
            self._shared.add(value.shared)
            self._preparations.append(f"var shared{value.shared} = {self._made(value)};")
        return f"shared{value.shared}" if value.shared else self._made(value)

    def _meddling(self, action: Call | Resizing | None) -> str:
        if not isinstance(action, Resizing):
            call = self.expression(action) if action else ""
            return f"System.out.println({call}); " if action and _is_shown(action) else (f"{call}; " if call else "")
        whole = self._source(action.whole)
        change = f"add({whole}.get(0))" if action.grows else f"remove({whole}.size() - 1)"
        return f"if (!{whole}.isEmpty(){f' && {whole}.size() < 8' if action.grows else ''}) {whole}.{change}; "

    def _made(self, value: Value) -> str:
        kind, tag = value.kind, value.kind.tag
        if value.maker:
            return self._invocation(value.maker, None, value.items)
        if tag is Tag.FLOAT and not math.isfinite(value.data):
            return f"{kind.name.capitalize()}." + {"NaN": "NaN", "Infinity": "POSITIVE_INFINITY"}.get(
                _scalar(value), "NEGATIVE_INFINITY"
            )
        if tag in (Tag.INT, Tag.FLOAT):
            return (
                (f"({kind.name}) " if kind.name in ("short", "byte") else "")
                + _scalar(value)
                + SUFFIXES.get(kind.name, "")
            )
        if tag is Tag.CHAR:
            return "'" + quoted(_scalar(value))[1:-1].replace("'", "\\'") + "'"
        if tag in (Tag.TEXT, Tag.CHOICE, Tag.BOOL):
            return quoted(value.data)
        if tag is Tag.REFERENCE:
            return self._names.get(value.data, "null")
        texts = [self._source(item) for item in _flat(value)]
        items = ", ".join(texts)
        if tag is Tag.RECORD:
            return _function(kind.likely[0], kind.likely[1], items, self._meddling(value.meddling))
        if kind.name.endswith("[]"):
            return f"new {_short(kind.name)} {{{items}}}"
        if tag is Tag.MAPPING and texts:
            puts = " ".join(f"put({key}, {held});" for key, held in zip(texts[::2], texts[1::2], strict=True))
            return f"new {_short(kind.name)}<>() {{{{ {puts} }}}}"
        if kind.name.endswith("Stack") and texts:
            return f"new Stack<>() {{{{ addAll(Arrays.asList({items})); }}}}"
        is_ambiguous = len(texts) == 1 and (texts[0] == "null" or kind.parts[0].name.endswith("[]"))
        listed = f"Collections.singletonList({items})" if is_ambiguous else (f"Arrays.asList({items})" if texts else "")
        return f"new {_short(kind.name)}<>({listed})"


def _is_shown(call: Call) -> bool:
    """Whether a callback prints what this call of its own gives."""
    return call.routine.origin.result in (*PRIMITIVES, "java.lang.String")


def quoted(text: object) -> str:
    """JSON's escapes are Java's, and both write a boolean alike."""
    return json.dumps(text, ensure_ascii=isinstance(text, str) and not text.isprintable())


def _scalar(value: Value) -> str:
    if value.kind.tag is Tag.CHAR:
        return str(value.data) if value.data <= "\ud7ff" else "?"
    if value.kind.tag is Tag.FLOAT and not math.isfinite(value.data):
        return json.dumps(value.data)
    if value.kind.name == "float":
        number = max(-LARGEST_FLOAT, min(LARGEST_FLOAT, value.data))
        return f"{number:.7g}" if struct.pack("f", number) != bytes(4) else "0"
    return repr(value.data)


def _flat(value: Value) -> Arguments:
    return tuple(part for pair in value.data for part in pair.items) if value.kind.tag is Tag.MAPPING else value.items


def _function(does: str, count: int, answers: str, preface: str) -> str:
    first = "String.valueOf(a)" if count else '""'
    table = f"Arrays.asList({answers}).get(Math.floorMod({first}.hashCode(), 3))"
    printing = f"System.out.println({first})"
    bodies = {"prints": printing, "first": "a", "compares": "String.valueOf(a).compareTo(String.valueOf(b))"}
    body = bodies.get(does, table)
    if does == "tells":
        preface += f"{printing}; "
    if does == "fails":
        preface += f"if ({first}.hashCode() % 2 == 0) throw new IllegalStateException(); "
    body = printing if does == "fails" and not answers else body
    block = f"{{ {preface}{'return ' if body != printing else ''}{body}; }}"
    return f"({', '.join('abcdefgh'[:count])}) -> {block if preface else body}"


def _short(type_name: str) -> str:
    return re.sub(r"^java\.(lang|util)\.(?=[A-Z])", "", type_name)
