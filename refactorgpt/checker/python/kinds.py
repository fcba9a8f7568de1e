"""Turns what is known of a Python value into the Kind of value to make for it."""

import builtins
import re
from dataclasses import replace
from typing import Any

from refactorgpt.checker.inputs import NOTHING, Kind, Tag, Value, optional
from refactorgpt.checker.program import DATA_FILE
from refactorgpt.checker.python import variants
from refactorgpt.checker.python.classes import Class
from refactorgpt.checker.python.shapes import NARROWED, SURE, Shape

SEQUENCES = ("list", "tuple", "set", "frozenset", "deque", "iter")
SCALARS = {"bool": Tag.BOOL, "int": Tag.INT, "float": Tag.FLOAT, "str": Tag.TEXT}
READY_MADE = {
    "bytes": ["b''", "b'a'", "b'Hello'", "b'\\x00\\xff1'", "b'12 34'", "bytes(range(70))"],
    "bytearray": ["bytearray()", "bytearray(b'ab')"],
    "complex": ["0j", "1 + 2j", "-0.5 + 0.1j"],
    "range": ["range(0)", "range(4)", "range(1, 10, 3)"],
    "date": ["date(2024, 2, 29)", "date(2023, 12, 31)", "date(2024, 1, 1)", "date(2024, 3, 2)", "date(1999, 7, 4)"],
    "datetime": ["datetime(2024, 2, 29, 12, 30)", "datetime(2023, 12, 31, 23, 59, 59)", "datetime(2024, 3, 2)"],
    "timedelta": ["timedelta()", "timedelta(days=1)", "timedelta(days=40, seconds=5)", "timedelta(minutes=-90)"],
    "Decimal": [f"Decimal('{text}')" for text in ("0", "1", "2.50", "19.99", "-3.125", "0.005", "100", "1250.75")],
    "Fraction": ["Fraction(0)", "Fraction(1, 3)", "Fraction(-7, 2)"],
    "Path": [f"Path('{DATA_FILE}')", "Path('new.txt')"],
    "Counter": ["Counter()", "Counter('abca')"],
    "Random": ["Random(1)", "Random(2)"],
}
# The one that prints shows how often, and in which order, a function is called.
FUNCTIONS = {
    0: ["lambda: 0", "lambda: 7", "lambda: print('called') or 1"],
    1: [
        "lambda x: x",
        "lambda x: x * 2",
        "lambda x: x * x - 2",
        "lambda x: str(x) > '2'",
        "lambda x: print(x) or x",
        "lambda x: print(x) or 1 // (x not in (2, 'b'))",
    ],
    2: [
        "lambda a, b: a",
        "lambda a, b: a + b",
        "lambda a, b: a - b",
        "lambda a, b: a < b",
        "lambda a, b: print(a, b) or b",
    ],
}
NAMED_TEXT = re.compile(
    r"(^|_)(s\d?|str\w*|text|word|sentence|name|message|msg|line|title|password|email|prefix|suffix|label|phrase|pattern"
    r"|char|letter|city|owner|author|customer|user|sep|separator|url|path|code|status|category|product)\d?$"
)
NAMED_WHOLE = re.compile(
    r"(^|_)([ijkmn]|num\w*|count|days?|years?|months?|age|qty|quantity|size|index|cents|id|limit)(_|$)"
)
NAMED_FRACTION = re.compile(
    r"(^|_)(rate|ratio|epsilon|tolerance|probability|radius|celsius|fahrenheit|temperature|gpa)(_|$)"
)
NAMED_PATH = re.compile(r"path|file_?name|^file$")
THING = "Thing"
"""Stands in for a class that the snippet uses and does not define."""
STAND_IN = "stand_in"
MOST_DEPTH = 5
MOST_PARTS, MOST_PARTS_IN_ALL = 500, 5000
"""Of one value, and of all. A shape that leads back to itself in many ways has millions within MOST_DEPTH."""
Layers = list[Shape]
"""What is declared, what was seen, what the default is; and last, how it is used."""


class Kinds:
    def __init__(self, classes: dict[str, Class], objects: dict[str, Kind], is_whole: bool, stands_in: bool) -> None:
        """The calls that a whole program makes tell all that its functions are for."""
        self._is_whole = is_whole
        self._stands_in = stands_in
        self._classes = classes
        self._objects = objects
        self._things: dict[Shape, Kind] = {}
        self._parts = self._parts_in_all = 0

    def of(self, layers: Layers, usage: Layers, depth: int = 0) -> Kind:
        """The first of `layers` that names a type decides. `usage` decides if none does, and fills every gap."""
        self._parts = self._parts + 1 if depth else 0
        self._parts_in_all += 1 if depth > 1 else 0
        layers, usage = [shape.root for shape in layers], [shape.root for shape in usage]
        decided = next((shape for shape in layers if self._types(shape)), None)
        used = _merged(usage)
        types = self._types(decided) if decided else self._guess(used, depth)
        if types == ["int"] and decided is not layers[0] and used.votes["float"] > 3 > used.votes["int"]:
            types = ["int", "float"]
        if types == ["float"] and any(shape.votes["int"] for shape in layers[1:2]):
            types = ["float", "int"]
        if not decided or decided is not layers[0]:
            tested = [mark[3:] for mark in sorted(used.marks) if self._is_type(mark[3:]) and mark.startswith("is ")]
            types = (
                types * (1 if depth else 4) + [name for name in tested if name not in types]
                if set(tested) - set(types)
                else types
            )
            if tested and not depth and not self._is_whole and set(types) <= set(tested):
                # The test is there because something else may come.
                types = [*types * 3, *[name for name in ("int", "str") if name not in tested][:1]]
        if self._stands_in and self._is_foreign(types, layers, used):
            kind = stand_in(used.names[0] if used.names else "item", 3 if depth else 1)
            return optional(kind) if any("none?" in shape.marks for shape in (*layers, used)) else kind
        made = {name: self._kind(name, layers, usage, depth) for name in types}
        if len(made) == 1 and made[types[0]] is not NOTHING and depth < 4:
            made[types[0]].variants = made[types[0]].variants or self._variants(made[types[0]], layers, used)
        kind = made[types[0]] if len(made) == 1 else Kind(Tag.UNION, parts=[made[name] for name in types])
        is_tested = "none?" in used.marks and (depth == 0 or "none!" not in used.marks or kind.tag is Tag.OBJECT)
        return optional(kind) if is_tested or any("none?" in shape.marks for shape in layers) else kind

    def guesses(self, layers: Layers, usage: Shape, first: Kind) -> list[Kind]:
        """Other kinds to try where the code says little."""
        stranger = [stand_in(name) for name in usage.root.names[:1] if self._stands_in]
        if any(map(self._types, layers)) or STAND_IN in (
            first.name,
            *(part.name for part in first.parts[:1] if first.tag is Tag.UNION),
        ):
            return []
        if {"int", "number", "str", "callable"} & set(+usage.root.votes):
            return stranger
        number, text = Kind(Tag.INT), Kind(Tag.TEXT)
        numbers, pair = Kind(Tag.SEQUENCE, "list", [number]), Kind(Tag.TUPLE, "tuple", [text, number])
        lists = [Kind(Tag.SEQUENCE, "list", [item]) for item in (text, numbers, pair)]
        others = [numbers] if first.tag is not Tag.SEQUENCE else []
        return [*others, text, *lists[:1], *stranger, *lists[1:], Kind(Tag.MAPPING, "dict", [pair])]

    def spread_letters(self, shape: Shape) -> None:
        """If this is a text, then what is compared with its items is a letter."""
        for name in ("item", "value") if _container(shape.root) == "str" else ():
            if name in shape.root.parts:
                shape.part(name).vote("str", 4).mark("is a letter")

    def class_with(self, shape: Shape) -> str | None:
        """The snippet's class that has the attributes which the code asks of this value."""
        asked = set(shape.group("attribute"))
        fitting = [k for k in self._classes.values() if asked and asked <= {*k.attributes, *k.methods, *k.variables}]
        names = " ".join(shape.root.names).replace("_", "")
        return max(fitting, key=lambda known: known.name.lower() in names).name if fitting else None

    def _variants(self, kind: Kind, layers: Layers, used: Shape) -> dict[str, Kind]:
        declared = layers[0] if layers else Shape()
        is_declared = bool(+declared.votes)
        if kind.tag is Tag.SEQUENCE and kind.name == "list":
            if is_declared:
                names = [
                    name for hint, allowed in variants.ABSTRACT.items() if hint in declared.marks for name in allowed
                ]
                return variants.of_sequence(kind, names, may_be_a_string=kind.parts[0].tag is not Tag.TEXT)
            is_settled = self._is_whole and used.votes["list"] >= SURE
            return {} if is_settled else variants.of_sequence(kind, variants.allowed_by_use(used), may_be_a_string=True)
        if kind.tag is Tag.TUPLE and not is_declared and not self._is_whole:
            return variants.of_pair(kind)
        is_told = is_declared or any(shape.likely or +shape.votes for shape in layers[1 if self._is_whole else 2 :])
        if is_told or kind.tag not in (Tag.INT, Tag.FLOAT, Tag.TEXT):
            return {}
        is_named = any(
            pattern.search(n) for n in used.names[:2] for pattern in (NAMED_TEXT, NAMED_WHOLE, NAMED_FRACTION)
        )
        if NARROWED not in used.marks and ("is compared" in used.marks or not is_named):
            return variants.of_element(
                [self._objects[name] for name, known in self._classes.items() if known.can_be_made]
            )
        is_any_number = kind.tag is Tag.INT and used.votes["number"] and not used.votes["int"] and not is_named
        return variants.of_number(kind) if is_any_number and not self._is_whole else {}

    def _is_foreign(self, types: list[str], layers: Layers, used: Shape) -> bool:
        """Whether it is of a class that is not here: by its hint, or since the code asks what its type lacks."""
        if THING in types or (layers and +layers[0].votes and not self._types(layers[0])):
            return True
        plain = vars(builtins).get(types[0])
        if types[0] == "callable":
            return not self._is_whole
        return isinstance(plain, type) and not all(hasattr(plain, name) for name in used.group("attribute"))

    def _is_too_deep(self, depth: int) -> bool:
        has_room = self._parts < MOST_PARTS and self._parts_in_all < MOST_PARTS_IN_ALL
        return depth > (MOST_DEPTH if has_room else 1)

    def _is_type(self, name: str) -> bool:
        return name in (*SCALARS, *SEQUENCES, *READY_MADE, *self._classes, "dict", "callable", "Literal")

    def _types(self, shape: Shape) -> list[str]:
        return [name for name in +shape.root.votes if self._is_type(name)]

    def _guess(self, used: Shape, depth: int) -> list[str]:
        votes, names = +used.votes, used.names[:2]
        own = next((name for name in votes if name in self._classes), None) or self.class_with(used)
        if self._is_too_deep(depth):
            return ["int"]
        if own or (used.group("attribute") and not self._types(used)):
            return [own or THING]
        if container := _container(used):
            # A list that holds its own kind needs something else at the bottom.
            return [container, "int", "int"] if depth and "is list" in used.marks else [container]
        if votes["callable"] or votes["str"] > max(votes["int"], votes["number"] // 3):
            return ["callable" if votes["callable"] else "str"]
        if {"int", "float", "number"} & set(votes):
            fraction = votes["float"] + (3 if any(map(NAMED_FRACTION.search, names)) else 0)
            return [
                "float"
                if fraction > max(1, votes["int"] + (3 if any(map(NAMED_WHOLE.search, names)) else 0))
                else "int"
            ]
        if tested := [mark[3:] for mark in sorted(used.marks) if mark.startswith("is ") and self._is_type(mark[3:])]:
            return [*tested, "int"]
        if votes["bool"] or any(re.match("(is|has|can|should)_", name) for name in names):
            return ["bool"]
        if any(map(NAMED_TEXT.search, names)) or "is converted" in used.marks:
            return ["str"]
        if any(map(NAMED_FRACTION.search, names)):
            return ["float"]
        return ["bool" if votes["tested"] and "none?" not in used.marks else "int"]

    def _kind(self, name: str, layers: Layers, usage: Layers, depth: int) -> Kind:
        every = _merged([*layers, *usage])
        if name in SCALARS:
            wanted = str if name == "str" else int | float
            likely = [value for value in every.likely if isinstance(value, wanted)]
            if name == "str" and ("is a path" in every.marks or any(map(NAMED_PATH.search, every.names[:1]))):
                likely += [DATA_FILE] * (1 + len(likely))
            return Kind(Tag.CHAR if name == "str" and _is_letter(every) else SCALARS[name], name, likely=likely)
        if name in self._classes:
            members = [f"{name}.{member}" for member in self._classes[name].members]
            return Kind(Tag.CHOICE, name, likely=members) if members else self._objects[name]
        if name in ("callable", "Literal") or name in READY_MADE:
            functions = FUNCTIONS.get(max(every.lengths, default=1), ["lambda *given: given[0]"])
            choices = READY_MADE.get(name, layers[0].likely if name == "Literal" else functions)
            return Kind(Tag.CHOICE, name, likely=choices, is_callback=name == "callable")
        if name == THING and usage[0].root in self._things:
            return self._things[usage[0].root]
        if self._is_too_deep(depth):
            return NOTHING

        def part(*names: Any) -> Kind:
            found = (
                [shape.parts[n] for shape in group for n in names if n in shape.parts] for group in (layers, usage)
            )
            declared, used = found
            first = [layers[0].parts.get(n) for n in names if n in layers[0].parts] if layers else []
            return self.of(declared if first else [Shape(), *declared], [*used, _singular(every)], depth + 1)

        if name == THING:
            keys = list(every.group("attribute"))
            thing = self._things[usage[0].root] = Kind(Tag.RECORD, name, [], keys)
            # A thing that leads to another of its kind, as a node does, must be able to be the last.
            thing.parts = [
                optional(kind) if kind is thing else kind for kind in (part(("attribute", key)) for key in keys)
            ]
            return thing
        if name == "dict":
            if keys := _record_keys(layers, _merged(usage), every):
                return Kind(Tag.RECORD, name, [part(("field", key.removesuffix("?"))) for key in keys], keys)
            return Kind(Tag.MAPPING, name, [Kind(Tag.TUPLE, "tuple", [_hashable(part("key", "item")), part("value")])])
        if length := _fixed_length(name, layers, _merged(usage)):
            return Kind(Tag.TUPLE, name, [part(("position", index), "item") for index in range(length)])
        item = part("item", "value", *(("position", index) for index in every.group("position")))
        return Kind(Tag.SEQUENCE, name, [_hashable(item) if "set" in name else item])


def stand_in(name: str, count: int = 1) -> Kind:
    return Kind(Tag.CHOICE, STAND_IN, likely=[f"{STAND_IN}('{name}{n or ''}')" for n in (0, *range(2, count + 1))])


def value_of(outline: Any, kind: Kind) -> Value | None:
    """A value that the probe saw, if it can be written as one of this kind."""
    tag = kind.tag
    if tag is Tag.UNION:
        return next(filter(None, (value_of(outline, part) for part in kind.parts)), None)
    if not isinstance(outline, list):
        own = Tag.NONE if outline is None else SCALARS[type(outline).__name__]
        fits = own is tag or (own, tag) == (Tag.INT, Tag.FLOAT) or (tag is Tag.CHAR and own is Tag.TEXT)
        return Value(Kind(Tag.INT) if fits and own is Tag.INT and tag is Tag.FLOAT else kind, outline) if fits else None
    name, items = outline
    if items is None or name != kind.name:
        return None
    if tag is Tag.RECORD:
        given = {key: item for key, item in items if isinstance(key, str)}
        pairs = zip((key.removesuffix("?") for key in kind.keys), kind.parts, strict=True)
        return Value(kind, tuple(value_of(given[key], part) if key in given else None for key, part in pairs))
    parts = kind.parts if tag is Tag.TUPLE else kind.parts * len(items)
    found = [value_of(["tuple", i] if tag is Tag.MAPPING else i, part) for i, part in zip(items, parts, strict=False)]
    return Value(kind, tuple(found)) if len(parts) == len(items) and all(found) else None


def _merged(shapes: Layers) -> Shape:
    """A view of several Shapes as one, which leaves them apart."""
    view = Shape()
    for shape in (shape.root for shape in shapes):
        view.votes |= shape.votes
        view.parts = shape.parts | view.parts
        view.likely += shape.likely
        view.names += shape.names
        view.lengths |= shape.lengths
        view.marks |= shape.marks
    return view


def _singular(whole: Shape) -> Shape:
    item = Shape()
    item.names = [name.removesuffix("s") for name in whole.names[:1] if name.endswith("s")]
    return item


def _is_letter(shape: Shape) -> bool:
    return "is a letter" in shape.marks and not shape.votes["iterated"] and all(len(str(v)) == 1 for v in shape.likely)


def _container(used: Shape) -> str | None:
    votes = +used.votes
    item, key = (used.parts.get(name, Shape()).root for name in ("item", "key"))
    has_own_keys = (
        key.votes["str"] or key.votes["tuple"] or (key is item and (votes["searched"] or not key.votes["int"]))
    )
    if votes["dict"] >= 8 or used.group("field") or (votes["indexed"] and has_own_keys and not votes["str"]):
        return "dict"
    best = max(("list", "set", "deque", "dict", "tuple", "str"), key=votes.__getitem__)
    if votes[best] and best != "tuple":
        return best if best != "str" else None
    if not {"iterated", "indexed"} & set(votes):
        return (
            "tuple"
            if used.group("position") and "is changed" not in used.marks
            else ("list" if used.group("position") else "")
        )
    inside = _merged([item, *(used.parts[name] for name in ("value", ("position", 0)) if name in used.parts)])
    texts = [value for value in inside.likely if isinstance(value, str)]
    is_mixed = {"is int", "is float", "is list"} & inside.marks
    has_letters = not is_mixed and ("is a letter" in inside.marks or (texts and all(len(text) == 1 for text in texts)))
    is_text = has_letters or (any(map(NAMED_TEXT.search, used.names[:1])) and not inside.votes["number"])
    return "str" if is_text and "is changed" not in used.marks else "list"


def _record_keys(layers: Layers, used: Shape, every: Shape) -> list[str]:
    seen_values = next((shape.parts["value"].root for shape in layers if "value" in shape.parts), None)
    is_declared = bool(layers and "value" in layers[0].parts and layers[0].parts["value"].root.votes)
    is_mixed = not is_declared and seen_values is not None and len(set(seen_values.votes) - {"float"}) > 1
    if "is a record" not in every.marks and not is_mixed and (not used.group("field") or used.votes["indexed"]):
        return []
    if is_declared:
        for name in used.group("field"):
            layers[0].parts.setdefault(("field", name), layers[0].parts["value"])
    return [key + ("?" if f"has {key}" in every.marks else "") for key in every.group("field")]


def _fixed_length(name: str, layers: Layers, used: Shape) -> int:
    known = next((shape for shape in layers if shape.votes[name]), None)
    is_unpacked = used.group("position") and not {"iterated", "indexed"} & set(+used.votes)
    if known and (known.lengths or "item" in known.parts):
        is_fixed = len(known.lengths) == 1 and known.group("position") and (name == "tuple" or is_unpacked)
        return max(known.lengths) if is_fixed else 0
    if name != "tuple" or not is_unpacked:
        return 0
    return min(8, max(used.lengths, default=max(2, max(used.group("position")) + 1)))


def _hashable(kind: Kind) -> Kind:
    if kind.tag in (Tag.MAPPING, Tag.RECORD, Tag.SEQUENCE) and kind.name not in ("tuple", "frozenset"):
        return Kind(Tag.INT)
    hashable = {name: each for name, each in kind.variants.items() if each.name not in ("list", "dict")}
    return replace(kind, variants=hashable) if kind.variants else kind
