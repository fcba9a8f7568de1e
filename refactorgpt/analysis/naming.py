"""Finds a name for a value, from how it is made and from where it goes. Each function yields its best first."""

from collections import Counter
from collections.abc import Iterator

from refactorgpt.analysis import words
from refactorgpt.analysis.skeleton import LOOPS, Form, Node, Variable, walk
from refactorgpt.analysis.words import Words

ADJECTIVES = {
    **dict.fromkeys(("strip", "trim", "lstrip", "rstrip"), "trimmed"),
    **dict.fromkeys(("lower", "toLowerCase", "casefold"), "lowercase"),
    **dict.fromkeys(("upper", "toUpperCase"), "uppercase"),
    **dict.fromkeys(("replace", "replaceAll"), "cleaned"),
    "sorted": "sorted",
    "reversed": "reversed",
    "round": "rounded",
    "abs": "absolute",
    "filter": "filtered",
    "sum": "total",
    "max": "highest",
    "min": "lowest",
    "average": "average",
    "mean": "average",
    "set": "unique",
}
PASSING = frozenset(
    "collect toList list tuple stream toString getAsInt orElse str float int toCharArray enumerate items "
    "values keys entrySet keySet".split()
)
MARKS = {
    "#": "hash",
    "=": "equals",
    ".": "dot",
    ",": "comma",
    ":": "colon",
    "@": "at",
    " ": "space",
    "/": "slash",
    "-": "dash",
}
SIDES = {"width", "length", "height", "side", "breadth"}
PRICES = {"price", "cost", "fare", "fee"}
COUNTS = {"quantity", "qty", "count", "units", "nights", "days"}
SORTS = {"+": "sum", "-": "difference", "*": "product", "/": "ratio", "//": "quotient", "%": "remainder", "**": "power"}
UNITS = {("years", 12): "months", ("weeks", 7): "days", ("days", 24): "hours", ("hours", 60): "minutes"}
UNITS |= {("minutes", 60): "seconds", ("hours", 3600): "seconds"}
RATES = {"rate", "percent", "percentage", "pct", "factor"}


def of_thing(node: Node) -> Words:
    """What a variable, field or entry is already called."""
    if node.form in (Form.NAME, Form.MEMBER):
        return () if words.is_vague(node.name) or node.name in ("self", "this") else words.split(node.name)
    if node.form is Form.INDEX or (node.form is Form.CALL and node.name == "get" and node.all("argument")):
        key = node.get("key") or node["argument"]
        return words.split(key.value) if isinstance(key.value, str) else words.singular(of_thing(node["owner"]))
    if (
        node.form is Form.CALL
        and node.name not in ADJECTIVES
        and node.name not in PASSING
        and not node.operator
        and (node.callee or not node.all("argument"))
    ):
        name = words.split(node.name)
        return name[1:] if name and name[0] in words.VERBS else name
    return ()


def subject(node: Node) -> Words:
    """The first thing that an expression speaks of."""
    if (
        node.form is Form.CALL
        and (owner := node.get("owner"))
        and owner.type.endswith(("str", "String"))
        and owner.form is not Form.OTHER
    ):
        return subject(owner)
    if node.form is Form.CALL and node.name in ("length", "size", "isEmpty", *ADJECTIVES, *PASSING):
        return next(filter(None, (subject(child) for child in node.children if child.role != "function")), ())
    parts = (c for c in node.children if c.role != "function" and c.form is not Form.CLOSURE and not c.name.isupper())
    return of_thing(node) or next(filter(None, map(subject, parts)), ())


def from_value(node: Node) -> Iterator[Words]:
    if node.form is Form.CALL:
        yield from _from_call(node)
    elif node.form is Form.BINARY:
        yield from _from_arithmetic(node)
    elif node.form is Form.INDEX and node["key"].value in (0, -1) and (thing := of_thing(node)):
        yield ("first" if node["key"].value == 0 else "last", *thing)
    if node.form is not Form.NAME and (thing := of_thing(node)):
        yield thing
        if (owner := node.get("owner")) and of_thing(owner):
            yield ("current", *thing) if words.singular(of_thing(owner)) == thing else (*of_thing(owner), *thing)


def from_use(node: Node) -> Iterator[Words]:
    """From the label that it is printed with, the parameter that takes it, or the place that it is stored in."""
    around = node.parent
    if around is None:
        return
    if node.keyword:
        yield words.split(node.keyword)
    if label := _label(node):
        yield label
    if around.form is Form.CALL and node.role == "argument" and around.callee:
        taken = around.callee.parameters[around.all("argument").index(node) :]
        yield from (words.split(p.name) for p in taken[:1] if not words.is_vague(p.name))
    if (
        around.form is Form.ASSIGN
        and node.role == "value"
        and not around.operator
        and around["target"].form is not Form.NAME
    ):
        yield from filter(None, [of_thing(around["target"])])
    if around.form is Form.COLLECTION and around.name == "Dict" and (at := around.children.index(node)) % 2:
        yield from filter(None, [words.split(str(around.children[at - 1].value or ""))])
    if (
        around.form is Form.CALL
        and around.name in ("round", "str", "valueOf", "int")
        and node is around.get("argument")
    ):
        yield from from_use(around)


def for_writes(variable: Variable, mentions: list[Node]) -> Iterator[Words]:
    """A name for the value that these mentions of a variable set and read."""
    statements = [node.parent for node in mentions if node.writes and node.parent]
    first = statements[0] if statements else None
    if len(statements) == 1 and first and first.assigned and first["value"].form is Form.BINARY:
        yield from (
            name
            for name in _from_arithmetic(first["value"])
            if name in (("area",), ("volume",), ("duration",), ("average",))
        )
    for read in (node for node in mentions if node.reads and not node.writes):
        yield from from_use(read)
    if first and first.form is Form.FOR_EACH:
        yield from filter(None, [words.singular(subject(first["source"])) if of_thing(first["source"]) else ()])
    elif first and first.form is Form.ASSIGN and first.get("value"):
        added = [s["value"] for s in statements if s.form is Form.ASSIGN and s.operator == "+"]
        if added and first["value"].value == 0:
            yield ("count",) if all(value.value == 1 for value in added) else ("total",)
        elif not any(
            s.operator or any(a.form in LOOPS and not a.contains(first) for a in s.ancestors()) for s in statements
        ):
            yield from (
                name
                for name in from_value(first["value"])
                if name != words.split(first["value"].name) or not first["value"].callee
            )


def for_test(test: Node, consequence: list[Node]) -> Iterator[Words]:
    """What it means that a test holds, from what is then said or set."""
    for statement in consequence[:1] if len(consequence) <= 2 else ():
        if statement.form in (Form.RETURN, Form.THROW, Form.EVALUATE, Form.ASSIGN) and not statement.operator:
            texts = [node.value for node in statement.walk() if isinstance(node.value, str)]
            for said in filter(None, (words.gist(text, keep="for") for text in texts[:1])):
                yield said if said[1:] or said[0].endswith("s") else ("is", *said)
        if (
            statement.form is Form.ASSIGN
            and (target := of_thing(statement["target"]))
            and (
                statement["value"].value is True
                or statement["value"].type in ("int", "float", "double")
                or statement["value"].form is Form.BINARY
            )
        ):
            yield (*target, "applies") if statement["value"].value is not True else ("should", "be", *target)


def plainly(node: Node) -> Iterator[Words]:
    """A last resort, which says only what sort of value it is and what it comes from."""
    thing = subject(node)
    if node.form is Form.BINARY and node.type not in ("str", "java.lang.String"):
        is_square = node.operator == "**" and node["right"].value == 2
        sort = "squared" if is_square else SORTS.get(node.operator, "")
        yield from [(*thing, sort)] * bool(sort and (thing or not is_square))
    elif node.form is Form.CALL and node.name in ("substring", "pow", "min", "max", "floor", "ceil"):
        yield (
            *thing,
            {"substring": "part", "pow": "power", "min": "minimum", "max": "maximum"}.get(node.name, node.name),
        )


def situation(test: Node) -> Words:
    """In a word or two, when a comparison holds."""
    for part in sorted(test.children if test.form is Form.AND else [test], key=lambda part: part.operator != "=="):
        left, right = map(of_thing, part.children[:2]) if part.form is Form.COMPARE else ((), ())
        if left and right and part.operator in ("==", ">", "<"):
            return ("equal",) if part.operator == "==" else (*left, "higher" if part.operator == ">" else "lower")
        if left and repr(part["right"].value) == "0" and part.operator in ("==", ">", "<"):
            return (*left, {"==": "zero", ">": "positive", "<": "negative"}[part.operator])
    return ()


def topic(test: Node) -> Words:
    """What a test asks about most."""
    leaves = (
        [test]
        if test.form not in (Form.AND, Form.OR, Form.NOT)
        else [
            node for node in walk([test]) if node.role == "operand" and node.form not in (Form.AND, Form.OR, Form.NOT)
        ]
    )
    counts = Counter(filter(None, map(subject, leaves)))
    return counts.most_common(1)[0][0] if counts else ()


def _from_call(node: Node) -> Iterator[Words]:
    thing, given = subject(node), node.all("argument")
    if node.name in ("len", "size", "length", "count") and not (given and node.get("owner")):
        inner = subject(given[0] if given else node.children[0]) if given or node.children else ()
        yield (*words.singular(inner), "count") if words.singular(inner) else (*inner, "length")
    elif node.name in ("index", "find", "rfind", "indexOf", "lastIndexOf") and given:
        yield (*(words.split(MARKS.get(str(given[0].value), "")) or subject(given[0])), "index")
    elif node.name in ("split", "sqrt", "random", "now"):
        yield {"split": ("parts",) if given else ("words",), "sqrt": ("root",), "random": ("roll",), "now": ("now",)}[
            node.name
        ]
    elif node.name in ("min", "max") and len(given) > 1:
        yield from [("capped" if node.name == "min" else "clamped", *thing)] * bool(thing)
    elif node.name == "abs" and given and given[0].operator == "-":
        yield ("distance",)
    elif node.name in ADJECTIVES and thing:
        one = words.singular(thing) if node.name in ("sum", "min", "max", "average") else ()
        yield (ADJECTIVES[node.name], *(one or thing))
    elif node.name in ("sum", "average", "sorted"):
        yield (ADJECTIVES[node.name], *["items"] * (node.name == "sorted"))
    elif node.name in PASSING and (inner_node := given[0] if given and not node.get("owner") else node.get("owner")):
        yield from from_value(inner_node)
    elif node.name == "input" and given and isinstance(given[0].value, str):
        yield from filter(
            None, [tuple(word for word in words.gist(given[0].value) if word not in ("enter", "type", "what"))]
        )
    elif node.operator == "new" and not node.name.endswith(("List", "Map", "Set", "Builder")):
        yield words.split(node.name)


def _from_arithmetic(node: Node) -> Iterator[Words]:  # noqa: C901
    left, right, operator = node["left"], node["right"], node.operator
    things = [of_thing(part) for part in node.walk() if of_thing(part) and part.role in ("left", "right")]
    lasts = [thing[-1] for thing in things]
    first = subject(left)
    if operator == "*" and len(lasts) in (2, 3) and set(lasts) <= SIDES:
        yield ("area",) if len(lasts) == 2 else ("volume",)
    if operator in "*/" and (
        rate := next((t for t in things if len(t) > 1 and t[-1] in RATES and not t[0].endswith("ly")), None)
    ):
        yield from (rate[:-1], (*rate[:-1], "amount"))
    if operator == "*" and len(lasts) == 2 and PRICES & set(lasts) and COUNTS & set(lasts):
        yield from (("subtotal",), ("base", "price"))
    if operator == "*" and {"hours", "rate"} <= set(lasts):
        yield ("base", "pay")
    for (large, factor), small in UNITS.items():
        if right.value == factor and (operator[0], of_thing(left)[-1:]) in (("*", (large,)), ("/", (small,))):
            yield (small if operator == "*" else large,)
    if operator in "*/" and any(word in PRICES for thing in things for word in thing) and len(things) > 1:
        yield ("cost",) if operator == "*" else ("share",)
    if operator == "/" and right.value in (100, 1200) and set(first) & {"percent", "percentage", "pct"}:
        yield ("monthly", "rate") if right.value == 1200 else ("rate",)
    if operator == "+" and left.value == 1 and subject(right)[-1:] == ("rate",):
        yield ("growth", "factor")
    if operator == "**" and subject(left)[:1] == ("growth",):
        yield ("total", "growth")
    if operator == "*" and isinstance(left.value, str):
        yield ("rule",)
    if operator in ("/", "//"):
        if right.name in ("len", "size", "length", "count"):
            yield ("average",)
        if right.value == 2 and left.operator == "+":
            yield ("half", "sum") if left["left"].operator == "+" else ("middle",)
        if right.value == 12 and first:
            yield ("monthly", *first)
        if right.value == 100 and left.form is not Form.BINARY and first:
            yield (*first, "fraction")
        if subject(right)[-1:] == ("speed",):
            yield ("duration",)
        if first and left.form is not Form.BINARY and (unit := words.singular(of_thing(right))):
            yield (*first, "per", *unit)
    if operator == "%" and right.value == 10:
        yield ("last", "digit")
    if operator == "-" and right.operator == "*" and any(part.value == 4 for part in right.walk()):
        yield ("discriminant",)
    elif operator == "-" and of_thing(left) and right.form is Form.LITERAL and right.value != 1:
        yield ("extra", *first)
    elif (
        operator in "+-"
        and of_thing(left)
        and (both := words.shared([first, of_thing(right)]))
        and not node.type.endswith(("str", "String"))
    ):
        yield (*both, "difference") if operator == "-" else ("total", *both)


def _label(node: Node) -> Words:
    around = node.parent
    assert around
    if around.form is Form.TEMPLATE and len(around.children) == 1:
        return words.gist(around.value, 2)
    is_joined = around.form is Form.BINARY and around.operator == "+" and node.role == "right"
    if is_joined or (around.form is Form.CALL and around.name == "print" and node.role == "argument"):
        before = around.children[around.children.index(node) - 1]
        before = before["right"] if before.form is Form.BINARY else before
        if isinstance(before.value, str) and before.value.rstrip().endswith((":", "=", " is")):
            return words.gist(before.value.rpartition(",")[2], 2)
    return ()
