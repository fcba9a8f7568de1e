"""Writes an input as Python: for a person to paste, and for the probe to run."""

import keyword
import math
import re
from collections.abc import Collection
from typing import Any

from refactorgpt.checker.inputs import Arguments, Call, EntryPoint, Input, Resizing, Tag, Value, Way

HOMES = {
    **dict.fromkeys(("deque", "Counter"), "collections"),
    **dict.fromkeys(("date", "datetime", "timedelta"), "datetime"),
    "Decimal": "decimal",
    "Fraction": "fractions",
    "Path": "pathlib",
    "Thing": "types",
    "Random": "random",
}
SEQUENCES = {
    "list": "[{}]",
    "iter": "(item for item in [{}])",
    "view": "dict(enumerate([{}])).values()",
    "keys": "{}.keys()",
}
THING = (
    'Thing = type("Thing", (), {"__init__": lambda self, **parts: vars(self).update(parts), "__hash__": lambda _: 0})'
)


class Writer:
    """Serves one input."""

    def __init__(self, case: Input, taken: Collection[str]) -> None:
        self._case = case
        self._needed: set[str] = set()
        self._names: dict[int | None, str] = {None: ""}
        self._shared: set[int] = set()
        self._preparations: list[str] = []
        for call in case.calls:
            if call.binds and call.routine.returns:
                stem = re.sub("(?<=[a-z])(?=[A-Z])", "_", call.routine.returns.name).lower().strip("_")
                names = (stem + str(number or "") for number in (0, *range(2, 999)))
                self._names[call.binds] = next(
                    n for n in names if n not in taken and n not in self._names.values() and not keyword.iskeyword(n)
                )

    @property
    def imports(self) -> list[str]:
        """Of what has been written so far."""
        return [THING if name == "Thing" else f"from {HOMES[name]} import {name}" for name in sorted(self._needed)]

    def bound(self, call: Call) -> str:
        return self._names.get(call.binds, "")

    def expression(self, call: Call, names: dict[int, str] | None = None) -> str:
        """`names` stand in for the arguments at those places."""
        target = self._target(call.routine, self._names[call.receiver])
        if call.routine.way is Way.GET:
            return target
        texts, keywords = self._arguments(call.routine, call.arguments, call.by_keyword, names)
        return f"{target} = {texts[0]}" if call.routine.way is Way.SET else _call(target, texts, keywords)

    def statements(self, call: Call) -> list[str]:
        """With those that make the objects which it shares."""
        expression, name = self.expression(call), self.bound(call)
        remark = f"  # {call.use.value}" if call.use.value else ""
        return [*self._prepared(), f"{name} = {expression}" if name else expression + remark]

    def encode(self, call: Call) -> dict[str, Any]:
        receiver, way = self._names[call.receiver], call.routine.way
        callee = self._target(call.routine, receiver)
        if way in (Way.GET, Way.SET):
            callee = (
                f"lambda: {callee}" if way is Way.GET else f"lambda _: setattr({receiver}, {call.routine.name!r}, _)"
            )
        texts, keywords = self._arguments(call.routine, call.arguments, call.by_keyword)
        return {
            "callee": callee,
            "arguments": texts,
            "keywords": keywords,
            "receiver": receiver,
            "bind": self.bound(call),
            "first": "\n".join(self._prepared()),
            "use": call.use.name,
        }

    def value(self, value: Value) -> str:
        if value.shared and value.shared not in self._shared:
            self._shared.add(value.shared)
            self._preparations.append(f"shared{value.shared} = {self._made(value)}")
        if value.meddling:
            return f"lambda *given: [{self._meddling(value.meddling)}, ({value.data})(*given)][1]"
        return f"shared{value.shared}" if value.shared else self._made(value)

    def _meddling(self, action: Call | Resizing) -> str:
        if isinstance(action, Call):
            return f"print({self.expression(action)})"
        whole = self.value(action.whole)
        return f"0 < len({whole}) < 8 and {whole}.append({whole}[0])" if action.grows else f"{whole} and {whole}.pop()"

    def _prepared(self) -> list[str]:
        lines, self._preparations = self._preparations, []
        return lines

    def _made(self, value: Value) -> str:
        kind, tag = value.kind, value.kind.tag
        self._needed.update({kind.name} & HOMES.keys() if tag is not Tag.OBJECT and tag is not Tag.REFERENCE else ())
        if tag is Tag.CHOICE:
            return str(value.data)
        if tag is Tag.REFERENCE:
            return self._names.get(value.data, "None")
        if value.maker:
            return _call(self._target(value.maker, ""), *self._arguments(value.maker, value.items, False))
        if tag is Tag.MAPPING:
            return "{" + ", ".join(": ".join(self._all(pair.items)) for pair in value.data) + "}"
        if tag is Tag.RECORD:
            pairs = [(key.removesuffix("?"), self.value(v)) for key, v in zip(kind.keys, value.items, strict=True) if v]
            if kind.name == "dict":
                return "{" + ", ".join(f"{key!r}: {text}" for key, text in pairs) + "}"
            return f"{kind.name}({', '.join(f'{key}={text}' for key, text in pairs)})"
        if tag not in (Tag.SEQUENCE, Tag.TUPLE):
            return f"float('{value.data}')" if tag is Tag.FLOAT and not math.isfinite(value.data) else repr(value.data)
        items = ", ".join(self._all(value.items))
        if kind.name == "tuple":
            return f"({items}{',' if len(value.items) == 1 else ''})"
        if kind.name == "set" and items:
            return "{" + items + "}"
        return SEQUENCES.get(kind.name, kind.name + "([{}])").format(items)

    def _all(self, values: Arguments) -> list[str]:
        return [self.value(value) if value else "None" for value in values]

    def _target(self, routine: EntryPoint, receiver: str) -> str:
        return ".".join(filter(None, (receiver or routine.owner, routine.name)))

    def _arguments(
        self, routine: EntryPoint, values: Arguments, by_keyword: bool, names: dict[int, str] | None = None
    ) -> tuple[list[str], list[str]]:
        """The texts of all, and the keywords of the last ones."""
        texts: list[str] = []
        keywords: list[str] = []
        in_order = not by_keyword or not all(parameter.by_keyword for parameter in routine.parameters)
        for index, (parameter, value) in enumerate(zip(routine.parameters, values, strict=True)):
            in_order = in_order and value is not None and parameter.by_position
            if value and (in_order or parameter.by_keyword):
                texts.append((names or {}).get(index) or self.value(value))
                keywords += [] if in_order else [parameter.name]
        return texts, keywords


def _call(target: str, texts: list[str], keywords: list[str]) -> str:
    prefixes = [""] * (len(texts) - len(keywords)) + [f"{word}=" for word in keywords]
    return f"{target}({', '.join(prefix + text for prefix, text in zip(prefixes, texts, strict=True))})"
