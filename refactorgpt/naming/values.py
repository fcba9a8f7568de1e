"""Names for values: from what they are called elsewhere, what they are asked for as, and what they are shown as."""

import re
from collections.abc import Iterator, Sequence
from itertools import takewhile

from refactorgpt.code.clones import Hole
from refactorgpt.code.dialect import Dialect, Words
from refactorgpt.code.effects import effect_of, path_to
from refactorgpt.code.expressions import (
    NUMBERS,
    PLAIN,
    Binary,
    Call,
    Compare,
    Expression,
    Form,
    Index,
    Keyword,
    Literal,
    Member,
    Name,
    New,
    Pair,
    Text,
    is_call,
    pieces_of,
    words_of,
)
from refactorgpt.code.nodes import Effect, Node, find
from refactorgpt.code.routine import Routine
from refactorgpt.code.statements import Assign, Block, Evaluate, For, Statement, assigned
from refactorgpt.code.variables import uses
from refactorgpt.naming import words

ASKING = frozenset("enter input type give provide select choose pick insert what which how new one".split())
YES_OR_NO = frozenset("do does did would will are is can shall should have want".split())
GETTERS = ("get", "find", "fetch", "read", "load", "create", "build", "compute", "calculate", "parse", "make")
NOT_NOUNS = frozenset(
    "not no yes too very just only again more less than been got get here there was chosen selected".split()
)
BEFORE_A_NOUN = (words.FILLERS | words.BREAKS | {"chosen", "selected", "entered"}) - {"of", "first", "next"}
RELATIONS = frozenset(
    "between within above below under over greater less smaller larger bigger separated without per via using".split()
)
"""They start what a prompt says about a value, after its name."""
ROLE_WORDS = [
    (word,) for word in "label message prompt name text number key limit factor unit values items index item".split()
]
"""They say what part a value plays, and nothing of what it is about."""
OPERATIONS = {
    "+": "total",
    "-": "difference",
    "*": "product",
    "/": "ratio",
    "//": "quotient",
    "%": "remainder",
    "**": "power",
}
SEARCHES = ("indexOf", "lastIndexOf", "index", "find", "rfind")
WELL_KNOWN = {
    "day": "monday tuesday wednesday thursday friday saturday sunday",
    "month": "january february march april may june july august september october november december",
    "side": "left right",
    "direction": "north south east west up down left right",
    "operator": "+ - * / %",
}
"""Sets of words that have a name in any subject."""
MARKS = {"@": "at sign", ".": "dot", ",": "comma", ":": "colon", "=": "equals", "/": "slash", " ": "space", "#": "hash"}
PARTICIPLES = {"lower": "lowercase", "toLowerCase": "lowercase", "upper": "uppercase", "toUpperCase": "uppercase"}
PARTICIPLES |= {"strip": "stripped", "trim": "trimmed", "sorted": "sorted", "abs": "absolute", "round": "rounded"}
ROLES = {
    "getenv": ("variable", "name"),
    **dict.fromkeys("open exists isdir isfile listdir makedirs mkdir".split(), ("path",)),
    "chdir": ("directory",),
    "sleep": ("delay",),
    "range": ("count",),
}


def of_thing(expression: Node) -> Words:
    """What the code itself calls it."""
    match expression:
        case Name(name=name) | Member(name=name) if name not in ("self", "this", "cls"):
            return words.stem(name)
        case Index(position=position) if (key := words_of(position)) and re.fullmatch(r"[A-Za-z][\w -]*", key):
            return words.stem(key)
        case Index(owner=owner):
            return words.singular(of_thing(owner))
        case Call(name="get", arguments=[key, *_]) if words_of(key):
            return of_thing(Index(key, key))
        case Call(name=name, arguments=()) if (named := words.stem(name))[:1] == ("get",):
            return named[1:]
        case Call(
            name="lower" | "upper" | "strip" | "trim" | "toLowerCase" | "toUpperCase", owner=Expression() as owner
        ):
            return of_thing(owner)
        case Call(arguments=[only]) if is_call(expression, "int", "float", "str", "list", "sorted"):
            return of_thing(only)
    return ()


def of_result(expression: Expression, dialect: Dialect) -> Words:
    """From the operation that gives it."""
    if whole := dialect.measured(expression):
        thing = of_thing(whole)
        if not words.says_something(thing):
            return ()
        return (*words.singular(thing), "count") if words.singular(thing) else (*thing, "length")
    if isinstance(expression, Call) and (named := words.stem(expression.name))[1:] and named[0] in GETTERS:
        named = tuple(takewhile(lambda word: word not in words.PREPOSITIONS, named))
        if named[1:] in (("instance",), ("default",)):
            return of_thing(expression.owner) if expression.owner else ()
        kind = words.stem(expression.type.partition("<")[0].rpartition(".")[2])
        # `declaredField` says no more than its type does.
        return named[1:] if not kind or expression.type in PLAIN or named[-len(kind) :] != kind else ()
    return of_thing(expression) if not isinstance(expression, Name) else ()


def of_formula(expression: Expression) -> Words:
    """For one that has the same name in any subject."""
    sides = {thing[-1] for thing in map(of_thing, expression.children) if thing}
    is_a_product = isinstance(expression, Binary) and expression.operator == "*"
    return ("area",) if is_a_product and len(sides) == 2 and sides <= {"width", "height", "length"} else ()


def of_operation(expression: Expression) -> Iterator[Words]:
    """They say only which operation gives it, and of what."""
    things = [each for each in map(of_thing, expression.children) if words.says_something(each)]
    if (
        isinstance(expression, Binary)
        and expression.operator in OPERATIONS
        and "str" not in (expression.type, expression.left.type)
    ):
        yield of_formula(expression)
        yield (OPERATIONS[expression.operator],)
        yield from ((*thing, OPERATIONS[expression.operator]) for thing in things)
    elif isinstance(expression, Call):
        owner = of_thing(expression.owner) if expression.owner else things[-1] if things else ()
        if expression.name in SEARCHES and expression.arguments and expression.type == "int":
            mark = str(getattr(expression.arguments[0], "value", ""))
            yield (*MARKS[mark].split(), "index") if mark in MARKS else ("position",)
        elif expression.name in PARTICIPLES and words.says_something(owner):
            yield (PARTICIPLES[expression.name], *owner)
        elif expression.name == "sum":
            yield ("total",)


def of_item(source: Expression, type: str, is_indexed: bool = False) -> Iterator[Words]:
    """For the variable of a loop. With `is_indexed`, each item is itself looked into by a position."""
    thing = of_thing(source)
    yield words.singular(thing[1:] if thing[:1] in (("the",), ("my",)) else thing)
    if isinstance(source, Index) and not type.endswith("[]") and source.type != "str":
        yield words.singular(of_thing(source.owner))
    if isinstance(source, Call) and source.name in ("readlines", "splitlines"):
        yield ("line",)
    if source.type == "str":
        yield from (("char",), ("ch",), ("character",))
    if type.endswith("[]") or type.startswith("list") or is_indexed:
        yield ("row",)
    simple = type.rpartition(".")[2]
    if re.fullmatch(r"[A-Z][a-z]\w+", simple) and simple not in ("Object", "Integer", "Double", "Long"):
        yield words.stem(simple)
    if words.says_something(thing) and thing[-1] in ("row", "line"):
        yield ("cell",)
    yield from (
        (("number",), ("value",)) if type in NUMBERS - {"char", "byte"} else (("item",), ("element",), ("entry",))
    )


def prompt_of(statement: Statement, earlier: Sequence[Statement], dialect: Dialect) -> Expression | None:
    """What is shown to ask for the value that a statement reads."""
    if not effect_of(statement) & Effect.ASKS:
        return None
    if asked := next((each for each in find(Call, statement) if is_call(each, "input") and each.arguments), None):
        return asked.arguments[0]
    shown = dialect.printed(earlier[-1]) if earlier else None
    return shown[0] if shown and len(shown) == 1 else None


def of_prompt(prompt: Expression) -> Words:
    """`width`, from "Enter the width: "."""
    fixed = " ".join(words_of(piece) or "" for piece in pieces_of(prompt))
    said = words.all_words(fixed.strip().split("\n")[0])
    if said[:1] and said[0] in YES_OR_NO:
        return ()
    if said[:2] == ("how", "many"):
        thing = words.singular(said[2:3])
        return (*thing, "count") if thing else ()
    while said and (said[0] in ASKING or said[0] in words.FILLERS):
        said = said[1:]
    ends = (words.FILLERS | words.BREAKS | RELATIONS) - {"of"}
    stop = next((at for at, word in enumerate(said) if word in ends), len(said))
    noun = tuple(word for word in said[:stop] if word not in words.FILLERS and not word.isdigit() and len(word) > 1)
    if "of" in said[:stop]:
        first, rest = said[: said.index("of")], tuple(w for w in said[said.index("of") + 1 : stop] if w in noun)
        noun = (*words.singular(rest), "count") if first == ("number",) and words.singular(rest) else (*rest, *first)
    return (
        noun
        if 0 < len(noun) <= 3
        and noun[0] not in words.VERBS - {"guess", "order", "deposit"}
        and NOT_NOUNS.isdisjoint(noun)
        else ()
    )


def as_one_answer(noun: Words) -> Words:
    """A prompt to "enter the numbers" is still answered with one."""
    return words.singular(noun) if noun[-1:] in [("numbers",), ("integers",), ("elements",), ("items",)] else noun


def of_label(before: str, after: str) -> Words:
    """From the words on each side of a value in a message: "Total: 5", "the grade is A" or "5 hours"."""
    labelled = re.search(r"([A-Za-z][A-Za-z ]*?) *(?:[:=]|\b(?:is|are)\b *:?) *[$#]?$", before)
    if labelled and (found := _noun(labelled[1])) and found not in [("error",), ("warning",), ("usage",), ("note",)]:
        return found
    unit = re.match(r" +(?:[a-z]{1,2} )?([A-Za-z]{3,})\W*(?:$|[,.;])", after)
    return _noun(unit[1]) if unit else ()


def _noun(phrase: str) -> Words:
    said = words.all_words(phrase)
    start = max(
        (at + 1 for at, word in enumerate(said) if word in BEFORE_A_NOUN),
        default=0,
    )
    noun = tuple(word for word in said[start:] if word != "of")
    is_noun = 0 < len(noun) <= 3 and "of" not in said[start:] and NOT_NOUNS.isdisjoint(noun)
    return noun if is_noun and noun[0] not in ASKING and all(len(word) > 1 for word in noun) else ()


def of_use(use: Expression, around: Node, outer: Node | None = None) -> Words:
    """From what a value is passed as, stored as or shown as. `outer` is what `around` stands in."""
    match around:
        case Keyword(name=name):
            return words.stem(name)
        case Pair(left=key, right=value) if value is use:
            return of_thing(Index(use, key))
        case Assign(target=target, value=value, operator="") if value is use:
            # What a list holds need not be what it is called after: `bays[i] = plate`.
            return () if isinstance(target, Index) and words_of(target.position) is None else of_thing(target)
        case Form(kind="field") if isinstance(outer, Text):
            return _of_piece(around, outer.pieces, use.type)
        case Text(pieces=pieces):
            return _of_piece(use, pieces, use.type)
        case Call(arguments=arguments) | New(arguments=arguments) if use in arguments:
            return _of_argument(around, arguments.index(use))
    return ()


def _of_piece(piece: Node, pieces: Sequence[Node], type: str) -> Words:
    at = pieces.index(piece)
    before, after = pieces[at - 1] if at else None, pieces[at + 1] if at + 1 < len(pieces) else None
    return of_label(words_of(before) or "", "" if type == "str" else words_of(after) or "")


def _of_argument(call: Call | New, at: int) -> Words:
    if is_call(call, "print") and at:
        return of_label(words_of(call.arguments[at - 1]) or "", "")
    if call.callee and call.callee.is_own and at < len(call.callee.parameters):
        return words.stem(call.callee.parameters[at])
    named = words.stem(call.name) if isinstance(call, Call) else ()
    return named[1:] if named[:1] == ("set",) and len(call.arguments) == 1 else ()


def of_variable(mentions: Sequence[Expression], routine: Routine) -> Iterator[Words]:
    """For some mentions of a variable that all stand for one value."""
    for mention in mentions:
        around = routine.parents[mention]
        if isinstance(around, Assign) and mention is around.target and around in routine.statements:
            prompt = prompt_of(around, routine.preceding(around), routine.dialect)
            yield of_prompt(prompt) if prompt and is_as_typed(around.value) else ()
    for mention in mentions:
        around = routine.parents[mention]
        yield of_use(mention, around, routine.parents.get(around)) if mention not in around.targets else ()
    settings = [routine.parents[each] for each in mentions if each in routine.parents[each].targets]
    if len(settings) == 1 and isinstance(settings[0], Assign):
        yield of_result(settings[0].value, routine.dialect)


def is_as_typed(value: Node) -> bool:
    return all(isinstance(each, Call | Member | Name | Literal | Text) for each in value.nodes)


def of_hole(hole: Hole, pattern: Sequence[Statement], dialect: Dialect) -> Iterator[Words]:
    """For a value in which copies differ. The best first."""
    if hole.is_work:
        yield _of_functions(hole.values)
        return
    root = Block(tuple(pattern))
    paths = [path_to(place, root) for place in hole.places]
    aliases = [assigned(path[-2]) for path in paths if assigned(path[-2])]
    paths += [path_to(use, root) for name in aliases for use in uses(name, root)[1:]]
    things = [of_thing(value) for value in hole.values]
    yield words.shared(things)
    is_plural = all(map(words.singular, things))
    for path in paths:
        yield of_use(path[-1], path[-2], path[-3])  # type: ignore[arg-type]
    texts = [words_of(value) or "" for value in hole.values]
    yield from _of_texts(texts) if all(texts) else ()
    for path in paths:
        yield from _of_role(path, hole, dialect)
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
            yield _of_compared(place, around, path[-3])
        case Binary(operator="/", right=Literal(value=100)):
            yield ("percent",)
        case Member(name="charAt") if hole.is_fixed:
            yield ("characters",)
        case Binary(operator="*") if hole.type in NUMBERS and all(isinstance(value, Literal) for value in hole.values):
            yield ("factor",)
        case Text(pieces=pieces) if hole.is_words or (hole.is_fixed and hole.type == "int"):
            yield from _of_words(pieces, pieces.index(place), hole)
    if isinstance(statement, Evaluate) and isinstance(around, Keyword):
        yield words.stem(around.name)


def _of_compared(place: Node, test: Compare, around: Node) -> Words:
    if test.operator == "<" and test.right is place and isinstance(around, For):
        return ("count",)
    other = of_thing(test.right if test.left is place else test.left)
    named = other if words.says_something(other) else ()
    return (*named, "limit") if test.operator[0] in "<>" else ("expected", *named) if named else ()


def _of_words(pieces: Sequence[Expression], at: int, hole: Hole) -> Iterator[Words]:
    before = words_of(pieces[at - 1]) if at else None
    after = words_of(pieces[at + 1]) if at + 1 < len(pieces) else None
    lead = re.search(r"([A-Za-z]{3,}) #?$", before or "")
    if hole.type == "int":
        yield (*_noun(lead[1]), "number") if lead else ("number",)
    elif at > 1 and before == " " and not after and all(len(str(words_of(each))) <= 3 for each in hole.values):
        yield ("unit",)
    elif (before or "").endswith("/"):
        yield ("name",)
    else:
        yield ("label",)
