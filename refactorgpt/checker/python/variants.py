"""The other ordinary kinds that Python code takes, where neither its hints nor its use rule them out."""

from collections.abc import Collection
from dataclasses import replace

from refactorgpt.checker.inputs import Kind, Tag
from refactorgpt.checker.python.shapes import Shape

STRINGS = "strings as sequences"
SEQUENCES = {"tuple": "tuples", "set": "sets", "view": "dict views", "iter": "generators"}
ABSTRACT = {
    "Iterable": ("tuple", "set", "view", "iter"),
    "Collection": ("tuple", "set", "view"),
    "Sized": ("tuple", "set", "view"),
    "Sequence": ("tuple",),
}
"""What each of these hints allows besides a list."""


def allowed_by_use(used: Shape) -> Collection[str]:
    """What may stand for a list."""
    if "is changed" in used.marks:
        return ()
    if used.votes["indexed"] or used.group("position") or "is sliced" in used.marks:
        return ABSTRACT["Sequence"]
    return ABSTRACT["Collection" if used.votes["tested"] or "is measured" in used.marks else "Iterable"]


def of_sequence(kind: Kind, names: Collection[str], may_be_a_string: bool) -> dict[str, Kind]:
    item = kind.parts[0]
    found = {SEQUENCES[name]: replace(kind, name=name) for name in names if name != "set"}
    if "set" in names and not item.parts and not item.makers and item.tag not in (Tag.OBJECT, Tag.RECORD):
        found["sets"] = replace(kind, name="set", parts=[replace(item, variants={})])
    if names and may_be_a_string and (item.tag in (Tag.TEXT, Tag.CHAR) or STRINGS in item.variants):
        found[STRINGS] = Kind(Tag.TEXT, "str", likely=item.likely)
    return _flavoured(found)


def of_element(objects: list[Kind]) -> dict[str, Kind]:
    """Of a value that is only compared, kept or shown. Few values of each kind, so that they often tie."""
    few = Kind(Tag.CHOICE, "Literal", likely=["0", "1", "2"])
    found = {
        "strings": Kind(Tag.TEXT, "str"),
        STRINGS: Kind(Tag.TEXT, "str"),
        "equal numbers of different types": Kind(
            Tag.CHOICE, "Literal", likely=["0", "0.0", "1", "1.0", "2", "2.0", "2.5"]
        ),
        "tuples as elements": Kind(Tag.SEQUENCE, "tuple", [few]),
        "lists as elements": Kind(Tag.SEQUENCE, "list", [few]),
        "dicts as elements": Kind(Tag.RECORD, "dict", [few], ["id"]),
    }
    if objects:
        found["objects as elements"] = Kind(Tag.UNION, parts=objects)
    return _flavoured(found)


def of_pair(kind: Kind) -> dict[str, Kind]:
    """Of what is only taken apart."""
    return _flavoured({"lists as pairs": replace(kind, name="list")})


def of_number(kind: Kind) -> dict[str, Kind]:
    return _flavoured({"fractions": Kind(Tag.FLOAT, "float", likely=kind.likely)})


def _flavoured(found: dict[str, Kind]) -> dict[str, Kind]:
    return {name: replace(kind, flavour=name, variants={}) for name, kind in found.items()}
