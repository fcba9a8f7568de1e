"""Whatever a paste, a model or a program under test sends, it gets a refusal or a reading, never a crash.

REFACTORGPT_FUZZ multiplies the number of examples, and draws new ones.
"""

import json
import os
from contextlib import suppress

import hypothesis
from hypothesis import HealthCheck, given
from hypothesis import strategies as st

from refactorgpt import gallery
from refactorgpt.backends.model import replies, tasks
from refactorgpt.backends.model.backend import findings_in
from refactorgpt.checker import observation, probe
from refactorgpt.domain.errors import Refused
from refactorgpt.domain.snippet import Language
from refactorgpt.evaluation import dataset
from refactorgpt.languages.intake import decoding

EFFORT = int(os.environ.get("REFACTORGPT_FUZZ", "1"))
PIECES = [
    *("\n", "\r", "\t", "    ", "\f", "\\\n", "\ufeff", "\u2028", "\xa0", "“", "’", "é", "𝒙", "\\u000a", "\\u"),
    *("```", "```python\n", "```java\n", "~~~\n", ">>> ", "... ", "In [1]: ", "1 ", "12: ", "> ", "+", "$ "),
    *('"""', "'", '"', "f'{", "#", "//", "/*", "*/", "(", ")", "[", "]", "{", "}", ";", ":", ",", "@", "<", "->"),
    *(
        "def f():",
        "class A",
        "lambda",
        "import ",
        "package a;",
        "return ",
        "public static void ",
        "print 1",
        "9" * 5000,
    ),
]
pieces = st.sampled_from(PIECES) | st.text(max_size=3)
scalars = st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=5) | st.just(10**400)
values = st.recursive(
    scalars,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=3), inner, max_size=2),
    max_leaves=6,
)


def seeded(examples):
    return hypothesis.settings(
        max_examples=examples * EFFORT,
        derandomize=EFFORT == 1,
        database=None,
        deadline=None,
        suppress_health_check=list(HealthCheck),
    )


@st.composite
def damaged(draw, texts):
    text = draw(texts)
    for _ in range(draw(st.integers(0, 4))):
        at = draw(st.integers(0, len(text)))
        text = (
            text[:at]
            + draw(pieces) * draw(st.sampled_from([1, 1, 1, 2, 150]))
            + text[at + draw(st.sampled_from([0, 1, 40, 9999])) :]
        )
    return text


pastes = damaged(st.sampled_from([sample.original for sample in gallery.samples()])) | st.lists(pieces).map("".join)


@seeded(150)
@given(pastes, st.sampled_from([None, "python", "java"]))
@hypothesis.example("```", "python")
def test_a_paste_is_refused_or_becomes_code_that_parses(product, text, language):
    with suppress(Refused):
        snippet = product.snippet(text, language)
        assert product.toolchains[snippet.language].structure(snippet.code).loc > 0


@seeded(200)
@given(
    st.binary(max_size=40), st.sampled_from([b"", b"\xff\xfe", b"# coding: ", b"# coding: hex\n", b"# coding: idna\n"])
)
def test_bytes_are_refused_or_become_text(raw, start):
    with suppress(Refused):
        assert "\0" not in decoding.decode(start + raw)[0]


@seeded(100)
@given(damaged(st.just('id;original;language\n1;"x = 1\ny = 2";python\n')))
def test_a_sheet_is_refused_or_read(text):
    with suppress(Refused):
        assert all(sample.original.strip() for sample in dataset.read(text).samples.values())


findings = st.fixed_dictionaries(
    {},
    optional={"technique": st.just("inline_temp") | values, "first_line": values, "last_line": values, "why": values},
)


@seeded(300)
@given(damaged(st.lists(findings, max_size=2).map(lambda found: f"```json\n{json.dumps({'findings': found})}\n```")))
def test_a_models_reply_gives_sound_findings_or_none(reply):
    assert replies.code_in(reply, "x = 1\n")[-1:] in ("", "\n")
    for finding in findings_in(
        replies.records_in(reply, "findings") or [], tasks.offered(Language.PYTHON), "a\nb\nc\n"
    ):
        assert 1 <= finding.lines[0] <= finding.lines[1] <= 3
        assert "\0" not in finding.why.encode().decode()


aspects = st.sampled_from([*observation.OUTCOME, *observation.WORDING, "own", "message"])
triples = st.lists(st.tuples(values, values, values), max_size=2)
answers = st.fixed_dictionaries(
    {
        "steps": st.lists(st.dictionaries(aspects, values, max_size=3), max_size=2) | values,
        "seen": st.lists(st.tuples(values, values), max_size=2) | st.just([]),
        "pairs": triples | st.just([]),
        "work": st.just(1) | values,
    },
    optional={"limit": values, "calls": values, "types": values, "nanoseconds": values},
)
lines = answers.map(lambda answer: json.dumps(answer).encode()) | st.binary(max_size=20)


@seeded(400)
@given(lines, lines, st.booleans())
def test_a_probes_answer_is_read_as_data_or_as_a_crash(first, second, is_script):
    before, after = probe.read_answer(first), probe.read_answer(second)
    assert isinstance(observation.summary(before), str)
    assert all(isinstance(number, int) for pair in before.seen.items() for number in pair)
    assert all(isinstance(side, str) or isinstance(float(side), float) for pair in before.pairs for side in pair[1:])
    assert observation.compare(before, before, is_script) is None
    assert (observation.compare(before, after, is_script) or observation.Difference(0, "", "")).step >= 0
