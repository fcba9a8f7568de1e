"""Names for values: from what they are called elsewhere, what they are asked for as, and what they are shown as."""

import re
from collections.abc import Iterator, Sequence
from itertools import takewhile

from refactorgpt.code.dialect import Dialect, Words
from refactorgpt.code.effects import effect_of
from refactorgpt.code.expressions import (
    NUMBERS,
    PLAIN,
    Binary,
    Call,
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
from refactorgpt.code.statements import Assign, Statement
from refactorgpt.naming import words

ASKING = frozenset("enter input type give provide select choose pick insert what which how new one".split())
YES_OR_NO = frozenset("do does did would will are is can shall should have want".split())
GETTERS = ("get", "find", "fetch", "read", "load", "create", "build", "compute", "calculate", "parse", "make")
NOT_NOUNS = frozenset(
    "not no yes too very just only again more less than been got get here there was chosen selected "
    "sure ready continue proceed correct done another plus minus times equals won wins lost left".split()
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
MARKS = {"@": "at sign", ".": "dot", ",": "comma", ":": "colon", "=": "equals", "/": "slash", " ": "space", "#": "hash"}
PARTICIPLES = {"lower": "lowercase", "toLowerCase": "lowercase", "upper": "uppercase", "toUpperCase": "uppercase"}
PARTICIPLES |= {"strip": "stripped", "trim": "trimmed", "sorted": "sorted", "abs": "absolute", "round": "rounded"}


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
    if source.type == "str" or type == "char":
        yield from (("char",), ("ch",), (*thing, "char") if words.says_something(thing) else (), ("character",))
    if type == "byte":
        yield ("b",)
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
    # A prompt may start with "first" too, and then counts nothing.
    said = said[1:] if said[:1] == ("first",) and said[1:2] and said[1] in {*ASKING, *words.FILLERS} else said
    fillers = words.FILLERS - {"first"}
    while said and (said[0] in ASKING or said[0] in fillers):
        said = said[1:]
    ends = (fillers | words.BREAKS | RELATIONS) - {"of"}
    stop = next((at for at, word in enumerate(said) if word in ends), len(said))
    noun = tuple(word for word in said[:stop] if word not in fillers and not word.isdigit() and len(word) > 1)
    noun = () if noun[-1:] == ("first",) else noun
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
    if labelled and (found := noun_in(labelled[1])) and found not in [("error",), ("warning",), ("usage",), ("note",)]:
        return found
    unit = re.match(r" +(?:[a-z]{1,2} )?([A-Za-z]{3,})\W*(?:$|[,.;])", after)
    return noun_in(unit[1]) if unit else ()


def noun_in(phrase: str) -> Words:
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
        # A label before several values is that of them all.
        is_alone = all(isinstance(each, Keyword | Literal | Text) for each in call.arguments[at + 1 : at + 2])
        return of_label(words_of(call.arguments[at - 1]) or "", "") if is_alone else ()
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
