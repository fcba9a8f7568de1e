"""Names for functions that only ask or only show."""

import re
from collections.abc import Iterator, Sequence

from refactorgpt.code.dialect import Words
from refactorgpt.code.expressions import (
    NUMBERS,
    Comprehension,
    Expression,
    Index,
    Literal,
    Local,
    Text,
    pieces_of,
    words_of,
)
from refactorgpt.code.nodes import find
from refactorgpt.code.statements import (
    Assign,
    ForEach,
    If,
    Loop,
    blocks_of,
    sole,
)
from refactorgpt.code.variables import own_names, writes_of
from refactorgpt.naming import values, words
from refactorgpt.naming.job import PARSERS, Job


def of_asking(job: Job, result: Words) -> Iterator[Words]:
    if job.throws and not any(isinstance(each, Loop) for each in job.all):
        return
    if job.actions or len(job.outputs) != 1:
        yield _of_answers(job) if job.outputs[1:] else ()
        return
    nouns = [values.of_prompt(prompt) for prompt in job.prompts]
    if not job.gives_the_answer:
        # It asks for several facts about one thing.
        is_brief = len(nouns) > 1 and not any(map(blocks_of, job.all))
        yield ("read", *result) if is_brief and result and not job.shown else ()
        yield ("read", *words.shared(nouns)) if is_brief and words.shared(nouns) else ()
        return
    is_given_its_prompt = bool(job.prompts) and all(isinstance(each, Local) for each in job.prompts)
    if result and nouns and nouns[0] and set(nouns[0]) < set(result):
        yield ("read", *nouns[0])
    if result and (not (job.shown or is_given_its_prompt) or any(isinstance(each, Loop) for each in job.all)):
        yield ("read", *result)
    if len(nouns) == 1 and nouns[0]:
        yield ("read", *values.as_one_answer(nouns[0]))
    kinds = [PARSERS[each.name] for each in job.calls if each.name in PARSERS]
    is_checked = any(isinstance(each, Loop) for each in job.all)
    tidied = [values.PARTICIPLES[each.name] for each in job.calls if each.name in values.PARTICIPLES]
    if len(job.prompts) == 1 and kinds and (is_checked or not job.shown):
        yield ("read", "valid", kinds[0]) if is_checked else ("read", *tidied[:1], kinds[0])
    yield ("read", *result) if result and not job.shown else ()


def _of_answers(job: Job) -> Words:
    """For several values that are each asked for once, and handed back as they were typed."""
    settings = [each for each in job.statements if isinstance(each, Assign) and values.is_as_typed(each.value)]
    if job.actions or job.shown or len(settings) < len(job.statements) or not job.gives_the_answer:
        return ()
    nouns = [values.of_prompt(prompt) for prompt in job.prompts]
    shared = words.shared(nouns) if nouns else ()
    is_numeric = all(PARSERS.get(getattr(each.value, "name", "")) in NUMBERS for each in settings)
    # Where a prompt says what it asks for, "numbers" would hide that.
    return ("read", *words.plural(shared)) if shared else ("read", "numbers") if is_numeric and not any(nouns) else ()


def shown_nouns(job: Job, parameters: Sequence[Words]) -> Iterator[Words]:
    texts = [" ".join(words_of(piece) or "" for each in shown for piece in pieces_of(each)) for shown in job.shown]
    if sum(1 for text in texts for line in text.split("\n") if re.match(r"\s*\W?\w\W{1,3}\s*[A-Za-z]{3}", line)) > 2:
        yield ("menu",)
    loops = [each for each in job.statements if isinstance(each, Loop)]
    shows_items = len(loops) == 1 and any(job.dialect.printed(each) is not None for each in loops[0].nodes)
    parameters = [() if each in (("values",), ("items",)) else each for each in parameters]
    if shows_items and len(parameters) == 1 and words.says_something(parameters[0]):
        yield parameters[0]
    if len(loops) == 1 and len(job.statements) <= 3 and (walked := _walked(loops[0], job)) in parameters:
        yield walked if words.says_something(walked) else ()
    if len(job.shown) == 1 or all(words.all_words(text) == words.all_words(texts[0]) for text in texts):
        fields = (
            [(piece, each) for each in job.shown[0] if isinstance(each, Text) for piece in each.pieces]
            if job.shown
            else []
        )
        labels = [values.of_use(piece, whole) for piece, whole in fields if not isinstance(piece, Literal)]
        yield labels[0] if len(labels) == 1 else ()
    if any(each[-1] == "unit" for each in parameters if each):
        yield ("quantity",)
    yield from _of_shown_values(job, parameters)


def _walked(loop: Loop, job: Job) -> Words:
    """The one collection whose items a loop only prints."""
    shown = job.dialect.printed(sole(loop.body) or loop) or ()
    wholes = [each.owner for each in find(Index, *shown)] or ([loop.source] if isinstance(loop, ForEach) else [])
    return values.of_thing(wholes[0]) if shown and len(wholes) == 1 else ()


def _of_shown_values(job: Job, parameters: Sequence[Words]) -> Iterator[Words]:
    """By the one thing that it works out or is given to show, or by there being several."""
    printed = {each.name for shown in job.shown for each in find(Local, *shown)}
    worked_out = [words.stem(name) for name in sorted(printed & writes_of(job.statements))]
    printed -= {
        "self",
        *(name for shown in job.shown for each in find(Comprehension, *shown) for name in own_names(each)),
    }
    unsaid = [*values.ROLE_WORDS, ("self",)]
    given = [each for each in parameters if each and each not in unsaid and each[-1] != "number"]
    with_values = [shown for shown in job.shown if find(Local, *shown)]
    if any(isinstance(each, If) and not each.otherwise for each in job.statements):
        return
    if {("minutes",), ("seconds",)} <= set(worked_out):
        yield ("duration",)
    elif len(worked_out) == len(with_values) == 1 and not any(isinstance(each, Loop) for each in job.all):
        yield worked_out[0] if words.says_something(worked_out[0]) else ()
    elif len(worked_out) == len(with_values) == 1 and job.dialect.printed(job.statements[-1]) == with_values[0]:
        # What a loop has worked out is shown below it, and not what the loop was given.
        yield values.of_label(words_of(pieces_of(with_values[0][0])[0]) or "", "")
    elif ("message",) in parameters and given and not any(isinstance(each, Loop) for each in job.all):
        yield ("result",)
    elif len(given) == 1 and len(with_values) <= 2 and len(worked_out) <= 1:
        yield given[0] if words.says_something(given[0]) else ()
    elif sum(1 for shown in with_values if _has_a_label(shown)) > 1:
        # Amid work in a loop, such lines only trace it.
        is_a_trace = any(isinstance(each, Loop) for each in job.all) and 3 * len(job.shown) < len(job.all)
        yield () if is_a_trace else ("summary",)


def _has_a_label(shown: Sequence[Expression]) -> bool:
    return any(re.search("[A-Za-z]{3}", words_of(each) or "") for each in find(Literal, *shown))
