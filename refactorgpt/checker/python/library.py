"""What a call of a built-in function or method says of its arguments, and what it gives."""

from collections.abc import Callable

from refactorgpt.checker.python.shapes import Shape, holding, tuple_of

TEXT_TO_TEXT = frozenset(
    "lower upper strip lstrip rstrip title capitalize casefold swapcase replace center ljust rjust zfill "
    "format removeprefix removesuffix translate expandtabs".split()
)
TEXT_TESTS = frozenset(
    "startswith endswith isdigit isalpha isalnum isspace islower isupper isdecimal isnumeric isascii "
    "istitle find rfind encode".split()
)
TEXT_TO_PIECES = {"split", "rsplit", "splitlines", "partition", "rpartition"}
ADDERS = {"append": "list", "insert": "list", "add": "set", "discard": "set", "appendleft": "deque"}
CONTAINER_METHODS = {"sort": "list", "reverse": "list", "extend": "list", "popleft": "deque", "popitem": "dict"}
SET_METHODS = {"union", "intersection", "difference", "issubset", "issuperset", "isdisjoint", "symmetric_difference"}
WHOLE = frozenset("range chr bin hex oct gcd lcm factorial isqrt comb perm randint randrange".split())
FRACTIONAL = {"round", "floor", "ceil", "trunc", "isclose", "isnan", "sin", "cos", "tan", "radians", "exp"}
COLLECTORS = {"list", "sorted", "reversed", "set", "frozenset", "tuple", "iter", "deque", "copy", "deepcopy", "chain"}
PICKERS = {"min", "max", "next", "choice", "heappop", "sum", "mean", "median", "fsum", "prod"}
Apply = Callable[[Shape], Shape]


def items_of(shape: Shape) -> Shape:
    return shape.vote("iterated").part("item")


def function(name: str, given: list[Shape], key: Apply | None) -> Shape | None:  # noqa: C901
    """`key` applies the call's `key=` function."""
    if not given:
        return Shape(name) if name in ("list", "set", "dict", "deque") else Shape("str") if name == "input" else None
    first = given[0]
    if name in WHOLE:
        for shape in given:
            shape.vote("int")
        return (
            holding("range", Shape("int"))
            if name == "range"
            else Shape("str" if len(name) == 3 and name not in "gcd lcm" else "int")
        )
    if name in ("min", "max") and len(given) > 1:
        return first.join(given[1]).mark("is compared")
    if name in PICKERS or name in COLLECTORS:
        item = items_of(first).mark("is compared" if name in ("min", "max", "sorted", "set") else "")
        first.mark("is sliced" if name in ("reversed", "choice") else "")
        if key:
            key(item)
        if name in ("sum", "mean", "median", "fsum", "prod"):
            item.vote("number")
        return item if name in PICKERS else first if "copy" in name else holding("list", item)
    if name in ("enumerate", "zip", "product"):
        parts = [Shape("int"), items_of(first)] if name == "enumerate" else list(map(items_of, given))
        return holding("list", tuple_of(*parts))
    if name == "Counter":
        counts = holding("dict", items_of(first))
        counts.part("key").join(items_of(first))
        return counts
    if name in ("len", "any", "all"):
        first.vote("iterated").mark("is measured" if name == "len" else "")
        return Shape("int" if name == "len" else "bool")
    if name == "ord":
        first.vote("str").mark("is a letter")
        return Shape("int")
    if name in FRACTIONAL or name in ("abs", "sqrt", "log", "pow", "divmod", "hypot"):
        first.vote("number").vote("float", 2 if name in FRACTIONAL else 0)
        return first if name == "abs" else Shape("number")
    if name in ("int", "float"):
        first.mark("is converted")
        return Shape(name, 1)
    if name == "open":
        first.vote("str").mark("is a path")
        return holding("list", Shape("str"))
    if name in ("heappush", "insort", "bisect", "bisect_left", "bisect_right") and len(given) > 1:
        items_of(first.vote("list", 3)).join(given[1])
    return Shape("str") if name in ("str", "repr", "input", "format") else None


def method(name: str, owner: Shape, given: list[Shape], key: Apply | None) -> Shape | None:
    if name in TEXT_TO_TEXT or name in TEXT_TESTS or name in TEXT_TO_PIECES:
        owner.vote("str")
        for shape in given[:1] if name in ("startswith", "endswith", "replace", "split", "find") else ():
            shape.vote("str", 3)
        keeps = name in ("lower", "upper", "strip", "casefold", "title")
        return (
            owner
            if keeps
            else Shape("str")
            if name in TEXT_TO_TEXT
            else holding("list", Shape("str"))
            if name in TEXT_TO_PIECES
            else Shape()
        )
    if name == "join" and given:
        items_of(given[0]).vote("str")
        return Shape("str")
    if name in ("items", "keys", "values"):
        keys, values = owner.vote("dict").part("key"), owner.part("value")
        return holding("list", tuple_of(keys, values) if name == "items" else keys if name == "keys" else values)
    if name in ("get", "setdefault", "__getitem__") and given:
        owner.vote("dict").vote("indexed").part("key").join(given[0])
        return owner.part("value").join(given[1]) if len(given) > 1 else owner.part("value").mark("none!")
    if name in ADDERS and given:
        return items_of(owner.vote(ADDERS[name], 8).mark("is changed")).join(given[-1])
    if name in CONTAINER_METHODS:
        item = items_of(owner.vote(CONTAINER_METHODS[name], 8).mark("is changed"))
        return key(item) if key else item.join(items_of(given[0])) if given else item
    if name in SET_METHODS or name in ("update", "copy"):
        owner.vote("set" if name in SET_METHODS else "dict" if given else "iterated", 4)
        for shape in given:
            items_of(owner).join(items_of(shape))
        return owner
    if name in ("index", "count", "remove") and given:
        items_of(owner.vote("list", 4 if name == "remove" else 0).mark("is sliced")).join(given[0]).mark("is compared")
        return Shape("int")
    if name in ("pop", "clear"):
        owner.vote("list", 3)
        return items_of(owner)
    return None
