"""Names for literals, from where they stand and from what they say."""

import re
from collections.abc import Iterator, Sequence

from refactorgpt.code.comments import prose
from refactorgpt.code.conditions import truth
from refactorgpt.code.dialect import Words
from refactorgpt.code.expressions import Binary, Call, Collection, Compare, Keyword, Literal, New, Text, is_call
from refactorgpt.code.nodes import Node, find
from refactorgpt.code.routine import Routine
from refactorgpt.code.statements import Arm, Assign, Loop, Return, Statement, Throw, blocks_of, leaves
from refactorgpt.naming import values, words

QUANTITIES = frozenset("timeout retries size limit port delay width height rate seed length depth epochs".split())
MESSAGES = ("message", "msg", "error", "detail", "warning", "success")
UNSAID = frozenset("a an the is are was were has have been please your".split())
MOST_WORDS = 5
FILE_TYPES = "txt|csv|json|xml|ya?ml|ini|dat|db|log|bin|pkl|pickle|properties|ser|xlsx?"
FILE = rf"(?:[\w.:~ -]*[/\\])*([A-Za-z][\w -]*)\.(?:{FILE_TYPES})"
Place = tuple[Routine, Literal]


def of_number(routine: Routine, number: Literal) -> tuple[Words, str]:
    """What it bounds or is, and which of `max`, `min`, `threshold` and `own` that is. Empty if nothing shows it."""
    around = routine.parents[number]
    if said := explained(routine, number):
        return said, "own"
    match around:
        case Keyword(name=name) if QUANTITIES.intersection(words.stem(name)):
            return words.stem(name), "own"
        case Compare(left=left, operator="<" | "<=" | ">" | ">=" as operator, right=right) if right is number:
            whole = routine.dialect.measured(left)
            thing = values.of_result(left, routine.dialect) if whole else values.of_thing(left)
            return thing, _bound(around, operator, routine)
        case Call(name="min" | "max" as name, arguments=[first, second]):
            holder = routine.parents[around]
            thing = values.of_thing(first if second is number else second) or values.of_use(around, holder)
            return thing, "max" if name == "min" else "min"
        case Binary(left=left, operator="-", right=right) if right is number:
            return values.of_thing(left), "threshold"
    return (), ""


def explained(routine: Routine, number: Literal) -> Words:
    """By a few words at the end of its line, where it is the only number there."""
    statement = routine.statement_of(number)
    numbers = [each for each in find(Literal, statement) if each.type != "str"]
    if (
        not isinstance(statement, Assign)
        or numbers != [number]
        or number is statement.value
        or not statement.after.strip()
    ):
        return ()
    said = words.gist(re.sub(r"\w+'s ", "", prose([statement.after])), keep=("per",))
    is_a_rate = "per" in said[1:-1] or said[-1:] in [
        (each,) for each in ("rate", "fee", "limit", "price", "factor", "tax")
    ]
    return said if is_a_rate and not words.as_order(said) else ()


def _bound(test: Compare, operator: str, routine: Routine) -> str:
    around = routine.parents[test]
    statement = routine.statement_of(test)
    if isinstance(around, Loop) and operator[0] == "<":
        return "max"
    is_alone = isinstance(around, Arm) and len(blocks_of(statement)) == 1
    refuses = is_alone and not _gives_a_verdict(around) and isinstance(around, Arm) and _refuses(around.body.statements)
    return {">": "max", "<": "min"}.get(operator, "threshold") if refuses else "threshold"


def _gives_a_verdict(arm: Node) -> bool:
    """To answer true or false turns nothing away, so the number is no bound of what is allowed."""
    return any(truth(each.value) is not None for each in find(Return, arm))


def _refuses(statements: Sequence[Statement]) -> bool:
    """To return something that is worked out is only another way to go on."""
    results = [each.value for each in statements if isinstance(each, Return) and each.value]
    is_plain = all(isinstance(each, Literal) or (isinstance(each, Text) and _is_a_sentence(each)) for each in results)
    return leaves(statements) and len(statements) < 3 and is_plain


def _is_a_sentence(text: Text) -> bool:
    """A value with its unit is a result, and no complaint."""
    return any(re.search(r"[A-Za-z]{2,} [A-Za-z]{2,}", str(each.value)) for each in find(Literal, text))


def of_text(places: Sequence[Place]) -> Iterator[Words]:
    text = str(places[0][1].value)
    if found := re.fullmatch(r"\w+://(?:www\.)?([\w-]+)[^/]*((?:/[\w.-]+)*)/?", text):
        yield (*(words.stem(found[2].rpartition("/")[2].partition(".")[0]) or words.stem(found[1])), "url")
    elif found := re.fullmatch(FILE, text):
        yield (*(word for word in words.stem(found[1]) if word != "file"), "file") if _is_opened(places) else ()
    elif found := re.fullmatch(r"(?:[A-Z]:|~|\.{0,2})(?:[/\\][\w. -]+)*[/\\]([A-Za-z][\w -]*)[/\\]", text):
        yield (*words.stem(found[1]), "directory") if _is_opened(places) else ()
    elif all(_is_a_default(*place) for place in places) and len(places) > 2:
        yield ("default", "text")
    elif re.fullmatch(r"(%[YmdHMSfbB]|yyyy|MM|dd|HH|mm|ss|SSS|[-/:. T])+", text):
        has_date, has_time = (bool(re.search(marks, text)) for marks in (r"%[Ymd]|yyyy|dd", r"%[HS]|HH|ss"))
        yield ("timestamp" if has_date and has_time else "date" if has_date else "time", "format")
    elif " " in text.strip() and len(roles := {role_of(routine, literal) for routine, literal in places}) == 1:
        role = roles.pop()
        said = (values.of_prompt(places[0][1]) if role == "prompt" else ()) or _as_it_stands(text)
        yield (*said, role) if role and said and said != ("error",) else ()
        yield _of_failure(places)


def _of_failure(places: Sequence[Place]) -> Words:
    """By the exception that always carries it, if that says what is wrong."""
    makers = (routine.parents[literal] for routine, literal in places)
    kinds = {words.stem(getattr(each, "written", "") or getattr(each, "name", "")) for each in makers}
    kind = kinds.pop()
    is_telling = kind[2:] and kind[-1] in ("error", "exception") and kind[0] not in ("illegal", "null")
    return (*kind[:-1], "message") if is_telling and not kinds else ()


def _as_it_stands(message: str) -> Words:
    """Its first clause, without the words that a headline would drop. To drop any other would garble it."""
    label, _, rest = message.partition(":")
    if re.search("[A-Za-z]", rest):
        # The label heads other messages too.
        return _as_it_stands(rest) if words.all_words(label) in (("error",), ("warning",)) else ()
    first = re.split(r" (?:or|and|but|when|if) ", message)[0]
    said = tuple(word for word in words.all_words(first) if word not in UNSAID)
    is_whole = "n't" not in first.partition(".")[0] and all(word.isalpha() and len(word) > 1 for word in said)
    is_a_headline = (
        (1 if "," in first or first != message else 0) < len(said) <= MOST_WORDS
        and said[0] not in words.FILLERS
        and said[-1] not in words.FILLERS
    )
    return said if is_whole and is_a_headline else ()


def _is_a_default(routine: Routine, literal: Literal) -> bool:
    around = routine.parents[literal]
    is_for_get = (
        isinstance(around, Call) and around.name in ("get", "getOrDefault") and around.arguments[1:] == (literal,)
    )
    return is_for_get or values.of_use(literal, around) == ("default",)


def _is_opened(places: Sequence[Place]) -> bool:
    return any(isinstance(routine.parents[literal], Call | New) for routine, literal in places)


def role_of(routine: Routine, literal: Literal) -> str:
    around, statement = routine.parents[literal], routine.statement_of(literal)
    rest = routine.following(statement)
    if is_call(around, "input") or (rest and values.prompt_of(rest[0], [statement], routine.dialect) is literal):
        return "prompt"
    is_returned = isinstance(statement, Return) and (around is statement or isinstance(around, Collection))
    is_labelled = values.of_use(literal, around)[-1:] in [(each,) for each in MESSAGES]
    is_told = isinstance(around, Call) and around.name.lower() in (*MESSAGES, "flash", "showmessagedialog")
    is_shown = routine.dialect.printed(statement) == (literal,) or is_returned or is_labelled or is_told
    return "message" if is_shown or (isinstance(statement, Throw) and isinstance(around, Call | New)) else ""
