"""Names for the values in which copies differ, and which become parameters."""

import re
from collections.abc import Iterator, Sequence

from refactorgpt.code.clones import Hole
from refactorgpt.code.dialect import Dialect, Words
from refactorgpt.code.effects import effect_of, path_to
from refactorgpt.code.expressions import (
    NUMBERS,
    Binary,
    Call,
    Compare,
    Expression,
    Index,
    Keyword,
    Literal,
    Member,
    New,
    Text,
    is_call,
    words_of,
)
from refactorgpt.code.nodes import Effect, Node
from refactorgpt.code.statements import Assign, Block, Evaluate, For, Return, Statement, assigned
from refactorgpt.code.variables import uses
from refactorgpt.naming import words
from refactorgpt.naming.values import noun_in, of_thing, of_use

STATUSES = (200, 201, 204, 400, 401, 403, 404, 409, 422, 500, 503)
WELL_KNOWN = {
    "day": "monday tuesday wednesday thursday friday saturday sunday",
    "month": "january february march april may june july august september october november december",
    "side": "left right",
    "direction": "north south east west up down left right",
    "level": "trace debug info warn warning error fatal critical",
    "operator": "+ - * / %",
}
"""Sets of words that have a name in any subject."""
ENDS = {"between": "minimum", "and": "maximum"}
ROLES = {
    "getenv": ("variable", "name"),
    **dict.fromkeys("open exists isdir isfile listdir makedirs mkdir".split(), ("path",)),
    "chdir": ("directory",),
    "sleep": ("delay",),
    "range": ("count",),
}


def of_hole(hole: Hole, pattern: Sequence[Statement], dialect: Dialect) -> Iterator[Words]:
    """For a value in which copies differ. The best first."""
    if hole.is_work:
        yield _of_functions(hole.values)
        return
    root = Block(tuple(pattern))
    paths = [path_to(place, root) for place in hole.places]
    aliases = [assigned(path[-2]) for path in paths if assigned(path[-2])]
    paths += [path_to(use, root) for name in aliases for use in uses(name, root)[1:]]
    if all(isinstance(path[-3], For) and path[-2] in path[-3].starts for path in paths[: len(hole.places)]):
        yield ("start",)
    elif assigned(pattern[0]) in aliases and len(paths[0]) > 3:
        # It takes the place of a first value, if a test holds.
        yield ("fallback",)
    things = [of_thing(value) for value in hole.values]
    yield words.shared(things)
    for path in paths:
        yield of_use(path[-1], path[-2], path[-3])  # type: ignore[arg-type]
    texts = [words_of(value) or "" for value in hole.values]
    yield from _of_texts(texts) if all(texts) else ()
    if hole.is_fixed and all(_is_a_status(value, paths[0]) for value in hole.values):
        yield ("status",)
    for path in paths:
        yield from _of_role(path, hole, dialect)
    yield from (_of_base(hole, path) for path in paths)
    yield from _of_kind(hole, paths, dialect)


def _of_base(hole: Hole, path: Sequence[Node]) -> Words:
    """`base_rate`, for a number to which something is added to give `rate`."""
    around, result = path[-2], words.stem(next(filter(None, map(assigned, path)), ""))
    is_added_to = isinstance(around, Binary) and around.operator in ("+", "-") and around.left is path[-1]
    is_a_base = is_added_to and hole.is_fixed and hole.type in NUMBERS and words.says_something(result)
    return ("base", *result) if is_a_base else ()


def _of_kind(hole: Hole, paths: Sequence[Sequence[Node]], dialect: Dialect) -> Iterator[Words]:
    """They say only what sort of value it is."""
    texts = [words_of(value) or "" for value in hole.values]
    is_plural = all(words.singular(of_thing(value)) for value in hole.values)
    if all(re.fullmatch("[A-Za-z]", each) for each in texts):
        yield ("letter",)
    if all(re.fullmatch(r"[A-Za-z_][\w-]*", each) for each in texts):
        yield ("name",)
    if all(re.search(r"[a-z] [a-z]+ [a-z]", each, re.IGNORECASE) for each in texts):
        yield ("message",)
    if any(
        isinstance(path[-2], Index) and path[-2].owner is path[-1] and words_of(path[-2].position) for path in paths
    ):
        yield ("record",)
    if hole.type.endswith("[][]"):
        yield ("matrix",)
    if is_plural or any(dialect.item_type(value) for value in hole.values if value.type != "str"):
        yield from (("values",), ("items",))
    if re.fullmatch(r"[A-Z][a-z]\w+", simple := hole.type.partition("<")[0].rpartition(".")[2]):
        yield words.stem(simple)
    has_a_unit = any(
        words_of(after) == " " for path in paths if isinstance(path[-2], Text) for after in path[-2].pieces[1:]
    )
    is_joined = any(
        isinstance(path[-2], Binary) and path[-2].operator == "+" and _has_words(path[-2]) for path in paths
    )
    if hole.type == "str" or is_joined:
        yield ("text",)
    elif hole.type in NUMBERS and (has_a_unit or not hole.is_fixed):
        yield ("amount" if has_a_unit else "number",)


def _is_a_status(value: Expression, path: Sequence[Node]) -> bool:
    """Of HTTP: it has such a value, and comes last in a reply."""
    around = path[-2]
    is_a_reply = isinstance(path[-3], Return) or {"response", "abort"} & set(
        of_thing(getattr(around, "function", around))
    )
    return getattr(value, "value", None) in STATUSES and bool(is_a_reply) and around.children[-1] is path[-1]


def _has_words(sum: Binary) -> bool:
    return any(words_of(each) is not None or (isinstance(each, Binary) and _has_words(each)) for each in sum.children)


def _of_functions(functions: Sequence[Expression]) -> Words:
    names = [getattr(each, "name", "") for each in functions]
    shared = words.shared([words.stem(each) for each in names])
    if all(each[:1].isupper() for each in names):
        return (*shared, "class") if shared else ()
    return shared if shared[:1] and shared[0] in words.VERBS else ("operation",)


def _of_texts(texts: Sequence[str]) -> Iterator[Words]:
    said = {each.strip().lower() for each in texts}
    yield from ((name,) for name, members in WELL_KNOWN.items() if said <= set(members.split()))
    if all(re.match(r"\w+://", each) for each in texts):
        yield ("url",)
    elif all(re.fullmatch(r"[\w.:~-]*([/\\][\w.-]+)+[/\\]?|[\w-]+\.[a-z]{2,4}", each) for each in texts):
        yield ("path",)
    elif all(
        re.match(r"(?i)\s*(select|insert|update|delete|create)\s.*\b(from|into|set|table)\b", each) for each in texts
    ):
        yield ("sql",)


def _of_role(path: Sequence[Node], hole: Hole, dialect: Dialect) -> Iterator[Words]:
    place, around = path[-1], path[-2]
    statement = next(each for each in reversed(path) if isinstance(each, Statement))
    match around:
        case Call(name=name) if is_call(around, "input") or (dialect.printed(statement) and name.startswith("print")):
            block = path[path.index(statement) - 1]
            rest = block.children[block.children.index(statement) + 1 :]
            is_prompt = is_call(around, "input") or (bool(rest) and bool(effect_of(rest[0]) & Effect.ASKS))
            if hole.type == "str":
                is_label = len(around.arguments) > 1 or all(
                    str(words_of(each)).rstrip().endswith(":") for each in hole.values
                )
                is_label = is_label or all(str(words_of(each) or "").isalpha() for each in hole.values)
                yield ("prompt",) if is_prompt else ("label",) if is_label else ("message",)
        case Call(name="debug" | "info" | "warning" | "warn", arguments=[first, *_]) if first is place:
            yield ("log", "message")
        case Compare(left=left, operator="in" | "not in") if left is place and hole.type == "str":
            yield ("keyword",)
        case Call(name=name, arguments=[first, *_]) if first is place:
            is_key = name in ("get", "pop", "put", "containsKey", "getProperty", "setdefault")
            is_key = is_key and (hole.type == "str" or name in ("put", "containsKey"))
            yield ("key",) if is_key else ROLES.get(name, ())
        case New(written=name) if name.endswith(("Exception", "Error")) and hole.type == "str":
            yield ("message",)
        case Index(position=position) if position is place:
            yield ("key",) if hole.type == "str" else ("index",)
        case Compare() if not isinstance(around.right, Literal):
            yield _of_compared(hole, place, around, path[-3])
        case Binary(operator="/", right=Literal(value=100)):
            yield ("percent",)
        case Member(name="charAt") if hole.is_fixed:
            yield ("characters",)
        case Binary(operator="*") | Assign(operator="*") if hole.type in NUMBERS and hole.is_fixed:
            yield ("factor",)
        case Text(pieces=pieces) if hole.is_words or (hole.is_fixed and hole.type == "int"):
            yield from _of_words(pieces, pieces.index(place), hole)
    if isinstance(statement, Evaluate) and isinstance(around, Keyword):
        yield words.stem(around.name)


def _of_compared(hole: Hole, place: Node, test: Compare, around: Node) -> Words:
    if test.operator == "<" and test.right is place and isinstance(around, For):
        return ("count",)
    other = of_thing(test.right if test.left is place else test.left)
    named = other if words.says_something(other) else ()
    if not named and not hole.is_fixed:
        return ()
    return (*named, "limit") if test.operator[0] in "<>" else ("expected", *named) if named else ()


def _of_words(pieces: Sequence[Expression], at: int, hole: Hole) -> Iterator[Words]:
    before = words_of(pieces[at - 1]) if at else None
    after = words_of(pieces[at + 1]) if at + 1 < len(pieces) else None
    lead = re.search(r"([A-Za-z]{3,}) #?$", before or "")
    if hole.type == "int" and lead and lead[1] in ENDS:
        yield (ENDS[lead[1]],)
    elif hole.type == "int":
        yield (*noun_in(lead[1]), "number") if lead else ("number",)
    elif at > 1 and before == " " and not after and all(len(str(words_of(each))) <= 3 for each in hole.values):
        yield ("unit",)
    elif (before or "").endswith("/"):
        yield ("name",)
    else:
        yield ("label",)
