"""Names for the small pieces of work that programmers call the same in any subject."""

import re

from refactorgpt.code.conditions import bound_of, operands
from refactorgpt.code.dialect import Words
from refactorgpt.code.effects import effect_of
from refactorgpt.code.expressions import (
    Binary,
    Call,
    Compare,
    Expression,
    Global,
    Index,
    Keyword,
    Literal,
    Member,
    Not,
    is_call,
    is_literal,
    literal,
    words_of,
)
from refactorgpt.code.nodes import Effect, find, same, same_run
from refactorgpt.code.statements import (
    Assign,
    Break,
    Evaluate,
    If,
    Loop,
    Return,
    Throw,
    Try,
    assigned,
    blocks_of,
    called,
    escapes_of,
    is_endless,
    lone_arm,
    sole,
)
from refactorgpt.naming import constants, values, words
from refactorgpt.naming.job import Job


def of_idiom(job: Job) -> Words:
    finders = (
        *(
            _of_requirement,
            _of_aborting,
            _of_retrying,
            _of_doing_once,
            _of_adding,
            _of_clamping,
            _of_padding,
            _of_centering,
        ),
        *(_of_filling, _of_sorting, _of_swapping, _of_loading, _of_copying),
    )
    return next(filter(None, (find_name(job) for find_name in finders)), ())


def _of_requirement(job: Job) -> Words:
    """It only throws, if one value is missing or empty."""
    arms = [arm for each in job.statements if (arm := lone_arm(each)) and isinstance(sole(arm.body), Throw)]
    if len(arms) < len(job.statements):
        return ()
    faults = [_fault(part, job) for arm in arms for part in operands(arm.test, "or")]
    if len({subject.key if subject else None for subject, _ in faults}) > 1 or not faults[0][0]:
        return ()
    if isinstance(subject := faults[0][0], Call | Member):
        return ("require", *thing) if (thing := values.of_thing(subject)) else ()
    return ("require", "non", "empty" if any(kind == "empty" for _, kind in faults) else "null")


def _fault(test: Expression, job: Job) -> tuple[Expression | None, str]:
    match test:
        case Compare(left=subject, operator="==" | "is", right=right) if is_literal(right, None):
            return subject, "null"
        case Compare(left=size, operator="==", right=right) if is_literal(right, 0):
            return job.dialect.measured(size), "empty"
        case Call(name="isEmpty", owner=subject):
            return subject, "empty"
    return None, ""


def _of_aborting(job: Job) -> Words:
    """It ends a web request: always, with what it has put together, or unless what it has fetched will do."""
    *earlier, last = job.statements
    arm = lone_arm(last)
    if not is_call(called(sole(arm.body) if arm else last), "abort") or not earlier or not all(map(assigned, earlier)):
        return ()
    if not arm:
        return ("abort", "with", "error")
    is_fetched = len(earlier) == len(job.outputs) == 1 and words.says_something(job.outputs[0])
    return ("get", *job.outputs[0], "or", "abort") if is_fetched and len(job.actions) == 1 else ()


def _of_retrying(job: Job) -> Words:
    """It makes one call again and again, until that does not fail."""
    loop = job.statements[0]
    attempt = sole(loop.body) if isinstance(loop, Loop) and is_endless(loop) and not job.statements[1:] else None
    if not isinstance(attempt, Try) or job.asks or escapes_of(s for h in attempt.handlers for s in h.body.statements):
        return ()
    match attempt.body.statements:
        case [Evaluate(value=Call(name=name)), Break()] | [Return(value=Call(name=name))] if name:
            return (*words.stem(name), "with", "retry")
    return ()


def _of_doing_once(job: Job) -> Words:
    """It does its work unless a field shows that this is done, and then sets the field."""
    arm = lone_arm(job.statements[0]) if len(job.statements) == 1 and not job.outputs else None
    match arm.test if arm else None:
        case Not(operand=Global() | Member() as field):
            is_done: Literal | None = literal(True)
        case Compare(left=Global() | Member() as field, operator="==" | "is", right=Literal(value=None)):
            is_done = None
        case _:
            return ()
    settings = [each.value for each in job.all if isinstance(each, Assign) and same(each.target, field)]
    state = tuple(word for word in values.of_thing(field) if word not in ("is", "has"))
    is_set = len(settings) == 1 and (is_done is None or same(settings[0], is_done))
    return ("ensure", *state) if is_set and words.says_something(state) else ()


def _of_clamping(job: Job) -> Words:
    """It holds one value between two bounds."""
    arms = [arm for each in job.statements if isinstance(each, If) and not each.otherwise for arm in each.arms]
    found = set()
    for arm in arms:
        test, setting = arm.test, sole(arm.body)
        if isinstance(test, Compare) and isinstance(setting, Assign) and not setting.operator:
            is_held = same_run([test.left, test.right], [setting.target, setting.value])
            found |= {(test.left.key, test.operator[0])} if is_held else set()
    is_one_value = len({key for key, _ in found}) == 1 and {side for _, side in found} == {"<", ">"}
    others = [each for each in job.statements if not isinstance(each, If) or each.otherwise]
    does_more = any(not isinstance(each, Return) for each in others)
    return ("clamp",) if is_one_value and len(arms) == 2 and not does_more else ()


def _of_swapping(job: Job) -> Words:
    match job.statements:
        case [Assign(operator="") as keep, Assign(target=Index(), operator="") as move, Assign(operator="") as put]:
            is_a_swap = same_run([keep.value, move.value, put.value], [move.target, put.target, keep.target])
            return ("swap", "elements") if is_a_swap and not job.outputs else ()
    return ()


def _of_copying(job: Job) -> Words:
    """One loop, which writes to one stream what it reads from another."""
    names = [each.name for each in job.calls]
    is_a_loop = isinstance(job.statements[-1], Loop) and not job.outputs
    return ("copy", "stream") if is_a_loop and "read" in names and sorted(set(names)) == ["read", "write"] else ()


def _of_adding(job: Job) -> Words:
    """It adds one value to a collection, unless the value is missing."""
    arm = lone_arm(job.statements[0]) if len(job.statements) == 1 else None
    adding = called(sole(arm.body)) if arm else None
    if not arm or not adding or adding.name not in ("add", "append", "put") or not adding.arguments:
        return ()
    is_there = isinstance(arm.test, Compare) and arm.test.operator in ("!=", "is not")
    sides = [each.key for each in arm.test.children]
    return (adding.name, "if", "present") if is_there and sides == [adding.arguments[-1].key, literal(None).key] else ()


def _of_padding(job: Job) -> Words:
    """It appends a zero to a text if a number is below ten, and then the number."""
    arm, calls = lone_arm(job.statements[0]), [call for each in job.all if (call := called(each))]
    bound = bound_of(arm.test) if arm else None
    if not bound or (bound.operator, bound.limit) != ("<", 10) or len(calls) != 2 or len(job.all) != 3:
        return ()
    zero, number = (each.arguments[0] if each.name == "append" and each.arguments else None for each in calls)
    is_padded = isinstance(zero, Literal) and zero.value == "0" and same(number, bound.subject)
    return ("append", "two", "digits") if is_padded else ()


def _of_centering(job: Job) -> Words:
    """It prints one line, with half of the room that a text leaves."""
    for each in find(Binary, *job.statements) if job.only_shows and len(job.shown) == 1 else ():
        room = each.left
        is_halved = each.operator in ("/", "//") and is_literal(each.right, 2)
        if is_halved and isinstance(room, Binary) and room.operator == "-" and job.dialect.measured(room.right):
            return ("print", "centered")
    return ()


def _of_filling(job: Job) -> Words:
    """It only asks for each item of an array that it is given."""
    is_only_announced = len(job.shown) <= len(job.statements[:-1]) <= 1
    if (
        not job.asks
        or job.outputs
        or not is_only_announced
        or len(job.actions) != 1
        or not blocks_of(job.statements[-1])
    ):
        return ()
    stored = job.actions[0]
    if not isinstance(stored, Assign) or not isinstance(stored.target, Index) or not values.is_as_typed(stored.value):
        return ()
    is_asked = bool(effect_of(stored.value) & Effect.ASKS) and not stored.operator
    return ("read", *_noun_for(stored.target)) if is_asked else ()


def _of_sorting(job: Job) -> Words:
    """A loop in a loop, which only swaps two items of one array if they are out of order."""
    inner = sole(job.statements[0].body) if len(job.statements) == 1 and isinstance(job.statements[0], Loop) else None
    arm = lone_arm(sole(inner.body)) if isinstance(inner, Loop) else None
    if not arm or not isinstance(arm.test, Compare) or arm.test.operator not in ("<", ">") or job.outputs:
        return ()
    first, second = arm.test.left, arm.test.right
    if not isinstance(first, Index) or not isinstance(second, Index) or not same(first.owner, second.owner):
        return ()
    stores = [each for each in arm.body.statements if isinstance(each, Assign) and not each.operator]
    moved = {part.key for each in stores for part in find(Index, each.target)}
    is_a_swap = len(stores) == len(arm.body.statements) in (1, 3) and {first.key, second.key} == moved
    return ("sort", *_noun_for(first)) if is_a_swap else ()


def _of_loading(job: Job) -> Words:
    """It makes one value of what it reads from one file, whose name says what that is if the value's own does not."""
    openings = [each for each in job.calls if is_call(each, "open") and each.arguments]
    if len(openings) != 1 or len(job.outputs) != 1 or job.asks or job.prints or job.actions:
        return ()
    path, *others = openings[0].arguments
    modes = (
        each.value if isinstance(each, Keyword) else each for each in others if getattr(each, "name", "") != "encoding"
    )
    only_reads = all(words_of(each) in ("r", "rb") for each in modes)
    file = re.fullmatch(constants.FILE, words_of(path) or "")
    nouns = (job.outputs[0], words.stem(file[1]) if file else ())
    return next((("load", *noun) for noun in nouns if only_reads and words.says_something(noun)), ())


def _noun_for(item: Index) -> Words:
    is_nested = isinstance(item.owner, Index)
    thing = values.of_thing(item.owner.owner if isinstance(item.owner, Index) else item.owner)
    return thing if words.says_something(thing) else ("matrix",) if is_nested else ("elements",)
