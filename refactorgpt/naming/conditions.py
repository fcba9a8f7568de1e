"""Names for tests: from what they ask, or from what they lead to."""

import re
from collections.abc import Iterator

from refactorgpt.code.clones import shape
from refactorgpt.code.conditions import operands
from refactorgpt.code.dialect import Dialect, Words
from refactorgpt.code.expressions import (
    Call,
    Compare,
    Expression,
    Index,
    Literal,
    Member,
    Name,
    New,
    Not,
    is_literal,
    words_of,
)
from refactorgpt.code.nodes import find, same
from refactorgpt.code.routine import Routine
from refactorgpt.code.statements import Arm, Return, Throw, called, sole
from refactorgpt.naming import values, words

STATES = frozenset(
    "invalid valid empty full wrong missing unknown illegal insufficient negative busy ready open free".split()
)
RULE = re.compile(r"(?i)\b(must|should|shall|cannot|can't|can not|may not|expected|needs? to|has to)\b")
"""Such a message says what ought to hold, which is the opposite of the test that leads to it."""
CHARACTER_CLASSES = {
    "09": ("digit",),
    "AZ az": ("letter",),
    "AZ": ("upper", "case"),
    "az": ("lower", "case"),
    "09 AZ az": ("alphanumeric",),
    "09 AF af": ("hex", "digit"),
}


def of_question(test: Expression, dialect: Dialect) -> Iterator[Words]:
    yield _of_choices(test, dialect)
    yield _of_guarded(test)
    yield _of_characters(test)
    yield _of_range(test)


def _of_characters(test: Expression) -> Words:
    """For ranges of letters and digits, with any marks beside them, and for the vowels."""
    tests = find(Compare, test)
    letters = [each.right.value for each in tests if isinstance(each.right, Literal)]
    is_plain = len(letters) == len(tests) and all(isinstance(each, str) and len(each) == 1 for each in letters)
    if not is_plain or len({each.left.key for each in tests}) != 1 or find(Not, test):
        return ()
    ranges, marks = set(), []
    for part in operands(test, "or"):
        match operands(part, "and"):
            case [Compare(operator=">=", right=Literal(value=low)), Compare(operator="<=", right=Literal(value=high))]:
                ranges.add(f"{low}{high}")
            case [Compare(operator="==", right=Literal(value=mark))]:
                marks.append(str(mark))
            case _:
                return ()
    if not ranges:
        return ("is", "vowel") if {each.lower() for each in marks} == set("aeiou") else ()
    kind = CHARACTER_CLASSES.get(" ".join(sorted(ranges)), ())
    if marks:
        return ("is", "word", "char") if marks == ["_"] and kind == ("alphanumeric",) else ()
    return ("is", *kind) if kind else ()


def _of_choices(test: Expression, dialect: Dialect) -> Words:
    """For `x == A || x == B`, where the constants have a word in common."""
    pairs = [pair for part in operands(test, "or") if (pair := dialect.equality(part))]
    if len(pairs) < max(2, len(operands(test, "or"))) or not all(same(left, pairs[0][0]) for left, _ in pairs):
        return ()
    constants = [right for _, right in pairs]
    texts = [str(each.value) if isinstance(each, Literal) else "" for each in constants]
    if all(each.isspace() for each in texts):
        are_breaks = all(each.splitlines() == [""] for each in texts)
        return ("is", "whitespace") if " " in texts else ("is", "line", "break") if are_breaks else ()
    shared = words.shared([words.stem(each.name) if isinstance(each, Name | Member) else () for each in constants])
    return ("is", *shared) if set(shared).difference(words.PREPOSITIONS) else ()


def _of_guarded(test: Expression) -> Words:
    """For one question about a value, after a test that the value is there."""
    match operands(test, "and"):
        case [Compare(left=subject, operator="!=" | "is not", right=nothing), Call(owner=owner, arguments=()) as asked]:
            thing, question = values.of_thing(subject), words.stem(asked.name)
            if (
                is_literal(nothing, None)
                and same(owner, subject)
                and words.says_something(thing)
                and question[:1] == ("is",)
            ):
                return ("is", *thing, *question[1:])
    return ()


def _of_range(test: Expression) -> Words:
    match operands(test, "and"):
        case [Compare(operator=">" | ">=") as low, Compare(operator="<" | "<=") as high] if same(low.left, high.left):
            thing = values.of_thing(low.left)
            # Fixed bounds say which range it is, and the name would hide that.
            bounds = low.right, high.right
            is_fixed = all(isinstance(each, Literal) or getattr(each, "name", "").isupper() for each in bounds)
            return ("is", *thing, "in", "range") if words.says_something(thing) and not is_fixed else ()
    return ()


def of_consequence(arm: Arm, routine: Routine) -> Iterator[Words]:
    """For a whole test, from the one thing that it leads to. Its like siblings would be left without such a name."""
    siblings = (each for each in routine.all(Arm) if each is not arm and shape(each.test) == shape(arm.test))
    only = sole(arm.body)
    if isinstance(only, Return | Throw) and only.value:
        texts = [text for each in only.value.nodes if (text := words_of(each))][:1]
        said = [words.gist(text, 3) for text in texts if not RULE.search(text)]
        # What is said in other places too is not what this test means.
        elsewhere = (words_of(each) for each in find(Expression, routine.body) if each not in only.value.nodes)
        said = [] if any([words.gist(text, 3)] == said for text in elsewhere if text) else said
        if said and said[0] and _is_a_state(said[0]):
            yield ("is", *said[0]) if said[0][0] not in ("no", "not", "cannot") else ()
        if isinstance(only.value, New) and not only.value.type.startswith("java."):
            fault = words.stem(only.value.written)[:-1]
            is_alone = sum(each.type == only.value.type for each in routine.all(New)) == 1
            if is_alone and fault[1:] and (_is_a_state(fault) or _is_a_state(fault[:1])):
                yield ("is", *fault)
    elif (call := called(only)) and not call.owner and (named := words.stem(call.name))[1:] and named[0] in words.VERBS:
        yield ("should", *named) if not any(siblings) and _is_the_rule_for(call, arm, routine) else ()


def _is_the_rule_for(call: Call, arm: Arm, routine: Routine) -> bool:
    """No other test leads to that call, or else this one is asked again in other methods."""
    around = routine.owner or routine.body
    is_repeated = any(each is not arm and same(each.test, arm.test) for each in find(Arm, around))
    calls = find(Call, routine.body if is_repeated else around)
    return not any(each is not call and each.name == call.name for each in calls)


def _is_a_state(said: Words) -> bool:
    """`invalid size` is one. `date format` is only what a failure is about, and would name its test falsely."""
    return bool(STATES & set(said)) or said[-1].endswith("ed") or said[0] in ("over", "too")


def plainly(test: Expression) -> Iterator[Words]:
    """They say only what the test is about."""
    things = [
        values.of_thing(each) for each in find(Expression, test) if isinstance(each, Name | Member | Index | Call)
    ]
    named = [each for each in things if words.says_something(each)]
    leaves = [
        each
        for each in named
        if not any(isinstance(n, Index | Member) and values.of_thing(n.owner) == each for n in test.nodes)
    ]
    for thing in sorted(dict.fromkeys(leaves), key=lambda each: -leaves.count(each)):
        yield (*thing, "matches")
    yield from ((*ordinal, "condition", "holds") for ordinal in ((), ("second",), ("third",), ("fourth",)))


def of_situation(test: Expression) -> Iterator[Words]:
    """By the parts that say most: those that relate two things, or pin one down."""
    for part in operands(test, "and"):
        left, right = map(values.of_thing, part.children) if isinstance(part, Compare) else ((), ())
        if not isinstance(part, Compare) or not words.says_something(left):
            continue
        if part.operator == "==" and is_literal(part.right, 0):
            yield (*left, "is", "zero")
        elif part.operator == "==" and (shared := words.shared([left, right])):
            yield (*words.plural(shared), "are", "equal")
        elif part.operator in ("<", ">") and words.says_something(right):
            yield (*left, "is", "higher" if part.operator == ">" else "lower")
