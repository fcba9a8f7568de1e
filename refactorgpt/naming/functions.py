"""Names for functions. A name must cover all that its function does, so each starts from a list of that."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise, takewhile

from refactorgpt.code.conditions import tested_values
from refactorgpt.code.dialect import Words
from refactorgpt.code.effects import changed_container
from refactorgpt.code.expressions import (
    NUMBERS,
    Binary,
    Call,
    Global,
    Literal,
    Local,
    Member,
    New,
    Not,
    Pair,
    Text,
    is_call,
    is_literal,
    words_of,
)
from refactorgpt.code.nodes import Effect, Node, find, same
from refactorgpt.code.statements import (
    Arm,
    Assign,
    Block,
    Break,
    ForEach,
    If,
    Loop,
    Return,
    Statement,
    Throw,
    Try,
    assigned,
    blocks_of,
    called,
    lone_arm,
    sole,
)
from refactorgpt.code.variables import mentions, reads, reads_of
from refactorgpt.naming import dialogue, idioms, values, words
from refactorgpt.naming.job import PARSERS, TIDYING, Job, is_logging

ONLY_WORK_OUT = frozenset(
    "accumulate build calculate classify combine compare compute convert count decide determine estimate evaluate "
    "extract filter find format get locate look measure parse rank sum tally work".split()
)
TRANSFORM = frozenset("build combine convert extract filter parse".split())
"""Work of these kinds may report its progress."""
ONLY_SHOW = frozenset("display output print render report show".split())
ASK = frozenset("accept ask choose enter get pick prompt read select take".split())
LOOKING = frozenset("startsWith endsWith startswith endswith length len isEmpty".split())
FILING = frozenset("close flush makedirs mkdir remove rename replace".split())
NUMBERED = re.compile(r"(?i)(question|task|exercise|problem|part)\W{0,3}(\d+)\W*$")
CHECKS = ("rules", "checks", "validation")


def is_true_of(name: Words, job: Job) -> bool:
    """Whether a name that an author's words suggest leaves out nothing that a reader would not expect."""
    verb = name[0]
    if verb in ONLY_SHOW:
        return job.only_shows
    if verb in ASK and job.asks:
        return job.only_keeps_answers
    if verb in ONLY_WORK_OUT:
        may_report = verb in TRANSFORM and not (job.asks or job.actions) and 2 * len(job.shown) < len(job.all)
        return (job.only_works_out or may_report) and bool(job.outputs)
    if verb in words.CHECKING:
        return not job.asks and not (job.actions and job.outputs)
    return not job.asks or not verb.startswith(("init", "create", "make", "set"))


def of_heading(heading: str, job: Job) -> Iterator[Words]:
    """The heading's own verb, or one that says what is done with its noun."""
    first_clause = (
        re.split(r"(?i)\s(?:and|&|then)\s", heading)[0]
        if re.search(r"(?i)\s(and|&|then)\s.*\bthem\b", heading)
        else heading
    )
    phrase = re.sub(r"(?i)\s(section|part|block|code|here)\W*$", "", first_clause)
    phrase = re.sub(r"(?i)^input\b(?= \w)", "read", phrase) if job.asks else phrase
    said = words.gist(phrase, keep=("up", "out", "to"))
    if job.is_a_guard:
        is_a_check = words.orders_a_check(words.as_order(said)) and said[1:]
        yield ("is", "valid", *said[1:]) if is_a_check and not job.asks and not job.actions else ()
    elif (order := words.as_order(said)) and not (
        order[0] in ("read", "write") and job.is_a_step and job.only_works_out
    ):
        # Two nouns that lose the word between them say something else.
        linked = words.as_order(words.gist(phrase, 5, keep=("up", "out", "to", "of", "from")))
        order = linked if linked[2:] and linked[1] not in ("of", "from") else order
        order = ("calculate", *order[2:]) if order[:2] == ("work", "out") else order
        yield order if order[1:] and is_true_of(order, job) else ()
    elif (
        0 < len(said) <= 3
        and not _is_a_sentence(phrase)
        and not (len(said) == 1 and said[0].endswith("ing") and not job.only_shows)
    ):
        yield from of_noun(said, job)
    elif not said:
        yield from _of_long_heading(heading, job)
    if (numbered := NUMBERED.match(heading)) and not job.outputs and not job.is_a_guard:
        yield ("run", numbered[1].lower(), numbered[2])


def _is_a_sentence(heading: str) -> bool:
    """As "no rows supplied" and "deals with the rest" are. Without its small words it would say something else."""
    said = words.all_words(heading)
    has_a_verb = said[1:2] == ("with",) or not {"no", "not", "is", "are", "was", "has", "have"}.isdisjoint(said)
    return has_a_verb or bool(said[1:] and re.search(r"[^e]ed$", said[-1]))


def _of_long_heading(heading: str, job: Job) -> Iterator[Words]:
    """Its verb, with the result that it speaks of or with the words up to its first preposition."""
    said = words.as_order(words.all_words(heading))
    has_one_job = not any(first in words.BREAKS and words.as_order((second,)) for first, second in pairwise(said))
    if not said or not has_one_job:
        return
    result = job.outputs[0] if len(job.outputs) == 1 else ()
    phrase = words.gist(" ".join(takewhile(lambda word: word not in words.PREPOSITIONS, said)), 3)
    for name in ((said[0], *result) if words.says_something(result) and set(result) <= set(said) else (), phrase):
        yield name if name[1:] and is_true_of(name, job) else ()


def of_noun(noun: Words, job: Job) -> Iterator[Words]:
    if job.only_shows:
        yield ("print", *noun)
    elif job.verb and not job.outputs and not job.complains:
        yield (job.verb, *noun)
    elif job.asks and not job.actions and job.outputs:
        yield ("read", *noun) if noun[-1] not in (*CHECKS, "check", "loop") else ()
    elif job.only_works_out and job.is_a_step:
        yield ("apply", *noun)
    elif job.only_works_out and (len(job.outputs) == 1 or (job.outputs and words.singular(noun))):
        yield (_verb_for_result(job), *noun)
    elif not job.asks and not job.prints and (job.throws or job.complains or noun[-1] in CHECKS):
        yield ("check", *(word for word in noun if word not in ("checks", "validation")))


def of_menu_entry(label: str, job: Job, is_of_things: bool) -> Iterator[Words]:
    """The entry's own words. With `is_of_things`, most entries are nouns, and so is one like "Roll number"."""
    said = words.gist(label, keep=("up", "out", "in", "to", "all")) or words.gist(" ".join(words.all_words(label)[:2]))
    said = () if job.is_a_guard else said[1:] if said[:1] == ("to",) else said
    if (
        said
        and said[0] in words.VERBS
        and not (is_of_things and said[0] in words.ALSO_NOUNS)
        and said[0] not in ("return", "import", "exit", "quit")
    ):
        yield said
    yield ("show", *said) if said and job.only_shows and said[0] not in words.VERBS else ()
    yield ("handle", *said) if said else ()


def of_work(job: Job, parameters: Sequence[Words] = ()) -> Iterator[Words]:
    """From the statements alone."""
    result = job.outputs[0] if len(job.outputs) == 1 and words.says_something(job.outputs[0]) else ()
    result = () if result[-1:] == ("value",) else tuple(word for word in result if word not in ("temp", "tmp"))
    result = result if _is_a_noun(result) else ()
    if name := idioms.of_idiom(job):
        yield name
    elif ("level",) in parameters and not job.outputs and any(each.name.startswith("print") for each in job.calls):
        yield from (("log",), ("print", "log", "line"))
    elif job.is_a_guard:
        yield from _of_guard(job, parameters)
    elif _exits_with_an_error(job):
        yield ("exit", "with", "error")
    elif _makes_a_missing_directory(job):
        yield ("ensure", "directory")
    elif kind := _converts_safely(job):
        yield ("parse", kind)
    elif name := _of_choice(job) or _of_reply(job) or _of_like_calls(job):
        yield name
    elif job.asks:
        yield from dialogue.of_asking(job, result)
    elif job.only_shows and not (len(job.statements) == 1 and lone_arm(job.statements[0])):
        yield from (("print", *noun) for noun in dialogue.shown_nouns(job, parameters) if noun)
    elif job.only_works_out and result and not _also_checks_something_else(job):
        yield _of_result(job, result, is_given=result in parameters)
    elif job.only_works_out and job.outputs[1:]:
        yield from _of_results(job)
    elif not job.prints and not job.outputs:
        yield from _of_writing(job)
        yield from ((*name, "with", "fallback") if ("fallback",) in parameters else name for name in _of_action(job))


def _also_checks_something_else(job: Job) -> bool:
    """It calls checks, or starts by refusing values that have no part in its result. A name for that would hide it."""
    if any(words.orders_a_check(words.stem(call.name)) for each in job.statements if (call := called(each))):
        return True
    first, *rest = job.statements
    is_a_check = (arm := lone_arm(first)) is not None and isinstance(arm.body.statements[-1], Throw)
    return is_a_check and reads(first).isdisjoint(reads_of(rest))


def _is_a_noun(result: Words) -> bool:
    """One short word is most often a scrap of one, and `warned` says what has happened and not what is worked out."""
    if (
        result[:1] == ("new",)
        or (result[1:] and len(result[0]) == 1 and result[0] not in "xyz")
        or result in (("label",), ("builder",), ("buffer",), ("string", "builder"))
        or words.singular(result) in values.ROLE_WORDS
        or set(result) <= {"data", "json", "info"}
    ):
        return False
    return len(result) != 1 or (len(result[0]) > 3 and not re.search(r"[^e]ed$", result[0]) and result[0] != "delta")


def of_turn(item: Words, job: Job) -> Iterator[Words]:
    """For all that a loop does with one item."""
    only_collects = bool(job.actions) and all(
        (call := called(each)) and changed_container(call) for each in job.actions
    )
    is_named = words.says_something(item) and item not in (("item",), ("entry",), ("element",))
    verb = "print" if job.only_shows else job.verb
    if verb and is_named and not job.is_a_guard and not job.outputs and not only_collects:
        yield (verb, *item)


def of_namesakes(hosts: Sequence[Words], job: Job, result: str) -> Iterator[Words]:
    """For all that several functions do: by what their names have in common, or by the one of them that it calls."""
    shared = words.shared(hosts)
    if shared[1:] and shared[0] in words.VERBS and shared[-1] not in words.FILLERS:
        yield (*shared, "string") if result == "str" and shared[-1] in ("random", "formatted") else shared
    for name in {words.stem(each.name) for each in job.calls}.intersection(hosts):
        yield from (name, ("do", *name))


def _exits_with_an_error(job: Job) -> bool:
    *earlier, last = job.statements
    ending = called(last)
    if not ending or ending.name != "exit" or all(is_literal(each, 0) for each in ending.arguments):
        return False
    reports = [each for each in earlier if job.dialect.printed(each) or is_logging(each) or _writes_an_error(each)]
    statuses = [each for each in earlier if isinstance(each, Assign) and same(each.target, ending.arguments[0])]
    return bool(reports) and len(reports) + len(statuses) == len(earlier)


def _writes_an_error(statement: Statement) -> bool:
    call = called(statement)
    return call is not None and getattr(call.owner, "name", "") in ("stderr", "err")


def _of_reply(job: Job) -> Words:
    """For one object that is made and returned, by the constant or the key that says of which kind it is."""
    only = job.statements[0] if len(job.statements) == 1 else None
    if not isinstance(only, Return) or not (calls := find(Call, only) + find(New, only)):
        return ()
    made = words.stem(calls[0].written if isinstance(calls[0], New) else calls[0].name)[-1:]
    kind = ("response",) if made == ("jsonify",) else made
    marks = [words.stem(each.name) for each in find(Member, only) if each.name.isupper()]
    marks += [("error",) for each in find(Pair, only) if words_of(each.left) == "error"]
    said = tuple(word for word in marks[0] if word != "http") if len(marks) == 1 else ()
    return (*said, *kind) if said and kind in (("response",), ("result",), ("reply",)) else ()


def _of_like_calls(job: Job) -> Words:
    """`roll_dice`, for a call of `roll` on each of `die1` and `die2`. It may also note the outcome in a list."""
    calls = [call for each in job.actions if (call := called(each))]
    own = [each for each in calls if not changed_container(each)]
    owners = {values.of_thing(each.owner) if each.owner else () for each in own}
    verbs = {words.stem(each.name) for each in own}
    if len(own) < 2 or len(job.actions) - len(own) > 1 or len(calls) < len(job.actions) or len(owners | verbs) != 2:
        return ()
    verb, owner = verbs.pop(), owners.pop()
    is_plain = len(verb) == 1 and verb[0] in words.VERBS and words.says_something(owner)
    return (*verb, *words.plural(owner)) if is_plain and not job.prints and not job.asks else ()


def _converts_safely(job: Job) -> str:
    """The kind of number, if it is one `try` around one conversion."""
    match job.statements:
        case [Try(body=Block(statements=[Assign(value=Call(name=name)) | Return(value=Call(name=name))]))]:
            return PARSERS.get(name, "") if not job.asks and len(job.outputs) == 1 else ""
    return ""


def _makes_a_missing_directory(job: Job) -> bool:
    arm = lone_arm(job.statements[0]) if len(job.statements) == 1 else None
    making = called(sole(arm.body)) if arm and isinstance(arm.test, Not) else None
    return making is not None and making.name in ("mkdir", "mkdirs", "makedirs")


def _of_choice(job: Job) -> Words:
    """`redirect_by_role`, where every branch returns a call of one function, and one value picks the branch."""
    first = job.statements[0]
    results = [each.value for each in job.all if isinstance(each, Return)]
    callees = {words.stem(each.name) if isinstance(each, Call) else () for each in results}
    if not isinstance(first, If) or len(results) < 2 or len(callees) > 1 or len(job.all) > 2 * len(results):
        return ()
    subjects = {
        values.of_thing(found[0]) if (found := tested_values(arm.test, job.dialect)) else ()
        for arm in find(Arm, *job.statements)
    }
    verb, subject = callees.pop(), subjects.pop()
    return (*verb, "by", *subject) if verb and not subjects and words.says_something(subject) else ()


def _of_guard(job: Job, parameters: Sequence[Words]) -> Iterator[Words]:
    subjects = [each for each in parameters if words.says_something(each) and each not in values.ROLE_WORDS]
    if len(subjects) == 1 and job.prints and not job.asks and not job.actions and all(map(lone_arm, job.statements)):
        yield ("validate", *subjects[0])


def _of_result(job: Job, result: Words, is_given: bool) -> Words:
    """With `is_given`, it only changes a value that it was handed."""
    if is_given:
        calls = {each.name for each in job.calls}
        tidied = (each.value for each in job.all if isinstance(each, Assign) and words.stem(assigned(each)) == result)
        is_tidied = any(call.name in TIDYING for value in tidied for call in find(Call, value))
        return ("normalize", *result) if is_tidied and calls <= TIDYING | LOOKING else ()
    if any("random" in words.stem(each.name) or each.name == "randint" for each in job.calls):
        return ("generate", *result) if result not in values.ROLE_WORDS else ("random", *result)
    if result[-1] in ("count", "counter") and any(isinstance(each, Loop) for each in job.all):
        return ("count", *words.plural(result[:-1])) if result[:-1] else _of_counting(job)
    return result if result[0] in ("is", "has", "can") else (_verb_for_result(job), *result)


def _of_counting(job: Job) -> Words:
    """By what its outer loop walks over, if it counts where a test holds."""
    loop = next((each for each in job.statements if isinstance(each, ForEach) and find(If, each)), None)
    item = values.of_thing(loop.target) if loop else ()
    return ("count", "matching", *words.plural(item)) if words.says_something(item) else ()


def _of_results(job: Job) -> Iterator[Words]:
    """By what their names have in common: `staff_lists`, for `staff_name_list` and `staff_leave_list`."""
    shared = words.shared(job.outputs)
    if shared[1:] and all(each[-1] == shared[-1] for each in job.outputs):
        yield (_verb_for_result(job), *words.plural(shared))
    # Two results that are worked out one after the other need not belong together.
    is_one_job = any(map(blocks_of, job.statements)) and len(job.outputs) == 2
    if is_one_job and all(len(each) == 1 and words.says_something(each) for each in job.outputs):
        yield (_verb_for_result(job), *job.outputs[0], "and", *job.outputs[1])


def _stores_in_a_file(statement: Statement) -> bool:
    return (call := called(statement)) is not None and call.name in ("write", "writelines", "writerow", "dump")


def _of_writing(job: Job) -> Iterator[Words]:
    """It opens one file and fills it, and all else that it changes is about files too."""
    openings = [each for each in job.calls if is_call(each, "open")]
    others = [called(each) for each in job.actions if not _stores_in_a_file(each)]
    if (
        len(openings) == 1
        and any(map(_stores_in_a_file, job.all))
        and all(each and each.name in FILING for each in others)
    ):
        yield ("write", "json" if any(each.name == "json" for each in find(Global, *job.statements)) else "file")


def _of_action(job: Job) -> Iterator[Words]:
    """For one call, and what prepares it."""
    action = job.actions[0] if len(job.actions) == 1 else None
    if isinstance(action, Assign) and action.operator in ("+", "-") and action.value.type in NUMBERS:
        thing = values.of_thing(action.target)
        is_a_step = isinstance(action.value, Literal) and words.says_something(thing)
        yield ("increase" if action.operator == "+" else "decrease", *thing) if is_a_step else ()
    call = called(action)
    if not call or changed_container(call) or any(map(_stores_in_a_file, job.all)):
        return
    verb = words.stem(call.name)
    things = [
        each
        for each in map(values.of_thing, call.arguments)
        if words.says_something(each) and each not in values.ROLE_WORDS
    ]
    if verb[1:] and verb[0] in words.VERBS and call.owner:
        key = words_of(call.arguments[0]) if call.arguments else None
        yield (verb[0], *words.stem(key), *verb[1:]) if key and key.isidentifier() else verb
    elif len(verb) == 1 and verb[0] in words.VERBS and len(things) == 1:
        is_repeated = any(isinstance(each, Loop) for each in job.all)
        things = [words.plural(things[0])] if is_repeated else things
        yield (
            (*verb, "to", *things[0])
            if things[0][-1] in ("topic", "url", "file", "path", "queue")
            else (*verb, *things[0])
        )


def _verb_for_result(job: Job) -> str:
    results: list[Node] = [each for each in job.all if isinstance(each, Assign | Return)]
    calls = {each.name for each in job.calls}
    searches = any(isinstance(each, Loop) and [*find(Break, each), *find(Return, each)] for each in job.all)
    types = {getattr(each.children[-1], "type", "") for each in results[-1:] if each.children}
    given = [each.value for each in job.all if isinstance(each, Assign | Return) and each.value]
    if (
        given
        and all(
            (each.type in ("str", "char") and isinstance(each, Literal)) or isinstance(each, Local) for each in given
        )
        and not searches
    ):
        return "get"
    is_a_position = job.outputs[:1] and job.outputs[0][-1:] in (("index",), ("position",))
    if searches or is_a_position or _picks_items(job) or (calls & {"index", "indexOf"} and types == {"int"}):
        return "find"
    made = [each for each in job.statements if isinstance(each, Assign) and isinstance(each.value, New)]
    is_an_object = any(words.stem(assigned(each)) in job.outputs for each in made)
    if types <= NUMBERS and types and not is_an_object:
        return "calculate"
    if any(each.name[:1].isupper() for each in find(Call, *results[:1])):
        return "create"
    is_put_together = bool(find(Text, *job.statements) or find(Binary, *job.statements) or calls & {"join", "format"})
    is_put_together = is_put_together or any(each.operator for each in find(Assign, *job.statements))
    if find(New, *job.statements) or (types == {"str"} and is_put_together) or calls & {"append", "add"}:
        return "build"
    is_remote = any(each.effect & Effect.WRITES and isinstance(each.function, Member) for each in job.calls)
    counts = any(is_call(each, "sum", "len", "min", "max") for each in find(Call, *given))
    return "calculate" if counts and not is_remote else "get"


def _picks_items(job: Job) -> bool:
    """A loop keeps some of its items as they are."""
    for loop in (each for each in job.statements if isinstance(each, ForEach) and find(If, each)):
        kept = [each for call in find(Call, loop.body) if changed_container(call) for each in call.arguments]
        if kept and all(isinstance(each, Local) and each.name in mentions(loop.target) for each in kept):
            return True
    return False
