import json
import time
from dataclasses import replace
from types import SimpleNamespace

import pytest
from hypothesis import given, settings, strategies

from refactorgpt.backends.model import replies
from refactorgpt.backends.model.client import Client
from refactorgpt.backends.model.prompting import fenced, numbered
from refactorgpt.config import ModelSettings, Settings
from refactorgpt.domain.documents import to_document
from refactorgpt.domain.errors import Refused
from refactorgpt.domain.run import Run
from refactorgpt.wiring import Order, Product
from tests.scripted_model import KEY, Reply, approves, fails, finds, says, writes
from tests.support import BROKEN, SMELLY, TIDY

FOUND = finds("inline_temp")
AT_ONCE = {"retry-after-ms": "1"}
pytestmark = pytest.mark.usefixtures("unmeasured", "short_search")


def test_a_rewrite_is_checked_and_recorded(ask, model):
    run = ask(FOUND, writes(TIDY), writes(TIDY))
    assert (run.outcome, run.final.code) == ("refactored", TIDY)
    assert [(step.technique, step.backend) for step in run.steps] == [("inline_temp", "model")]
    assert [(e.purpose, e.prompt_tokens, e.reply_tokens) for e in run.exchanges] == [
        ("find", 900, 7),
        ("rewrite", 900, 7),
        ("polish", 900, 7),
    ]
    assert numbered(SMELLY) in run.exchanges[1].prompt
    assert TIDY in run.exchanges[1].reply
    assert not any("temperature" in request for request in model.requests)


def test_the_fixer_gets_the_counterexample_and_repairs_a_broken_rewrite(ask):
    run = ask(FOUND, writes(BROKEN), writes(TIDY), writes(TIDY))
    assert [(stage.name, stage.verdict.verdict) for stage in run.stages[1:]] == [
        ("refactored", "different"),
        ("fixed", "same"),
    ]
    assert run.stages[1].verdict.counterexample.call in run.exchanges[2].prompt
    assert (run.outcome, run.final.stage, run.final.code) == ("refactored", 2, TIDY)


def test_the_fixer_gets_the_compilers_message(ask):
    before = "class A {\n    static int twice(int n) {\n        int result = 2 * n;\n        return result;\n    }\n}\n"
    after = before.replace("int result = 2 * n;\n        return result;", "return 2 * n;")
    run = ask(FOUND, writes(after.replace("n;", "n")), writes(after), writes(after), code=before)
    assert "';' expected" in run.exchanges[2].prompt
    assert run.final.code == after


def test_a_rewrite_that_is_never_repaired_is_not_handed_over(ask, model):
    run = ask(FOUND, *(writes(BROKEN.replace("height\n", f"height + {n}\n")) for n in range(9)))
    assert (run.outcome, run.final.stage, run.final.code) == ("rejected", 0, SMELLY)
    assert [stage.name for stage in run.stages] == ["original", "refactored", "fixed", "fixed", "fixed"]
    assert len(model.requests) == 5


def test_a_broken_polish_leaves_the_last_version_that_passed(ask):
    run = ask(FOUND, writes(TIDY), writes(BROKEN), writes(BROKEN))
    assert (run.outcome, run.final.stage, run.stages[2].verdict.verdict) == ("refactored", 1, "different")


@pytest.mark.parametrize(
    "reply", [SMELLY, SMELLY.replace(" * ", "*") + "# done\n", SMELLY.replace(":\n", ':\n    """Area."""\n')]
)
def test_a_reply_that_changes_nothing_is_not_a_refactoring(ask, reply):
    run = ask(FOUND, writes(reply))
    assert (run.outcome, len(run.stages)) == ("unchanged", 1)
    assert "not a refactoring" in run.notes[0]


def test_a_rewrite_whose_cost_grows_faster_is_dropped(ask):
    before = "def has_repeats(ids: list[int]):\n    return len(set(ids)) < len(ids)\n"
    after = before.replace("len(set(ids)) < len(ids)", "any(ids.count(each) > 1 for each in ids)")
    run = ask(finds("substitute_algorithm"), writes(after), code=before)
    assert (run.outcome, run.final.code) == ("unchanged", before)
    assert "grows faster" in run.notes[0]


def test_nothing_worth_changing_is_a_good_answer(ask, model):
    assert (ask(finds(), code=TIDY).outcome, len(model.requests)) == ("unchanged", 1)


def test_a_step_is_labelled_by_what_it_did_and_not_by_what_was_claimed(ask):
    run = ask(finds("extract_method"), writes(TIDY), writes(TIDY))
    assert [step.technique for step in run.steps] == ["inline_temp"]


def test_refine_may_add_a_comment_but_not_bulk(ask):
    commented = "# Both sides are in metres.\n" + TIDY
    assert ask(FOUND, writes(TIDY), writes(commented)).final.code == commented
    run = ask(
        FOUND,
        writes(TIDY),
        writes("def _times(a, b):\n    return a * b\n" + TIDY.replace("width * height", "_times(width, height)")),
    )
    assert run.final.code == TIDY
    assert "dropped" in run.notes[0]


def test_refine_goes_round_again_only_while_that_pays(ask):
    worse = SMELLY.replace("    return", "    unused = 1\n    spare = 2\n    return")
    less = worse.replace("    spare = 2\n", "")
    run = ask(FOUND, writes(less), writes(SMELLY), writes("# In metres.\n" + SMELLY), code=worse)
    assert [stage.name for stage in run.stages] == ["original", "refactored", "refined", "refined"]
    assert (len(run.exchanges), run.notes) == (4, ())


@pytest.mark.parametrize(
    ("script", "code"),
    [
        ([says("```\ndef area(", "length")], "reply_cut_off"),
        ([says("")], "empty_reply"),
        ([says(None)], "empty_reply"),
        ([says("<think>Let me see")], "empty_reply"),
        ([says(None, refusal="I will not.")], "model_refused"),
        ([says("", "content_filter")], "model_refused"),
        ([fails(429, headers=AT_ONCE, type="requests")] * 3, "rate_limited"),
        ([fails(429, headers={"retry-after": "600"})], "rate_limited"),
        ([fails(429, type="insufficient_quota", code="credit_balance_exhausted")], "quota_spent"),
        ([Reply("", hangs=True)], "model_timeout"),
        ([fails(401, f"Incorrect API key: {KEY}")], "bad_key"),
        ([fails(429, "Request too large for a model: limit 30000", type="tokens")], "request_too_large"),
        ([fails(403, "This project does not have access to that model")], "model_forbidden"),
        ([fails(404, "no such model")], "model_unknown"),
        ([fails(400, type="exceed_context_size_error")], "context_too_small"),
        ([fails(500, "Context size has been exceeded")], "context_too_small"),
        ([fails(400, "maximum context length is 4096")], "context_too_small"),
        ([fails(503, f"down for {KEY}", AT_ONCE)] * 3, "model_error"),
        ([Reply({"error": "Unexpected endpoint"})], "bad_reply"),
        ([Reply("<html>Log in</html>")], "bad_reply"),
    ],
)
def test_a_fault_fails_the_run_with_its_cause_after_no_more_tries_than_help(ask, model, script, code):
    run = ask(FOUND, *script)
    assert (run.status, run.error.code, run.final) == ("failed", code, None)
    assert len(model.requests) == 1 + len(script)
    assert run.exchanges[-1].error == run.error.message
    assert KEY not in json.dumps(to_document(run))


@pytest.mark.parametrize("fault", [fails(429, headers=AT_ONCE), fails(502, headers=AT_ONCE)])
def test_a_passing_fault_is_tried_again(ask, fault):
    assert ask(FOUND, fault, writes(TIDY), writes(TIDY)).outcome == "refactored"


def test_a_fault_in_refine_keeps_the_checked_result_and_says_so(ask):
    run = ask(FOUND, writes(TIDY), fails(429, type="insufficient_quota"))
    assert run.final.code == TIDY
    assert "quota" in run.notes[0]


def test_a_server_without_structured_output_is_asked_in_words(ask, model):
    wordy = says('Sure!\n```json\n{"findings": [{"technique": "Inline Temp", "first_line": 99}]}\n```')
    run = ask(fails(400, "response_format is not supported", AT_ONCE), wordy, writes(TIDY), writes(TIDY))
    assert ["response_format" in request for request in model.requests[:2]] == [True, False]
    assert (run.findings[0].technique, run.findings[0].lines, run.outcome) == ("inline_temp", (3, 3), "refactored")


def test_a_prompt_that_the_server_cut_in_silence_is_noticed(ask):
    long = SMELLY + "".join(f"# remark number {n} on the area\n" for n in range(900))
    assert ask(says('{"findings": []}', prompt_tokens=2048), code=long).error.code == "context_too_small"


def test_a_server_that_is_gone_is_named(refactor, with_model, model):
    model.__exit__()
    assert refactor(SMELLY, using=with_model, backend="model").error.code == "model_unreachable"


def test_without_a_name_the_servers_own_model_is_used(refactor, with_model, model):
    model.replies.append(finds())
    with Product(replace(with_model.settings, model=replace(with_model.settings.model, name=None))) as product:
        refactor(TIDY, using=product, backend="model")
    assert model.requests[0]["model"] == "listed-model"


def test_the_model_backend_is_refused_without_a_model(refactor):
    with pytest.raises(Refused, match="OPENAI_API_KEY"):
        refactor(SMELLY, backend="model")


def test_a_waiting_run_fails_where_its_worker_has_no_model(with_model, product):
    request = with_model.request(Order(SMELLY, backend="model"))
    with pytest.raises(Refused, match="needs a model"):
        product.execute(Run.queued(request), request)


@pytest.mark.parametrize("status", [403, 429])
def test_a_refusal_is_given_in_the_servers_words(ask, status):
    assert "Request too large, we say" in ask(fails(status, "Request too large, we say")).error.message


def test_the_wait_that_a_server_asks_for_is_kept_to(ask, monkeypatch):
    waits = []
    monkeypatch.setattr("openai._base_client.time", SimpleNamespace(**vars(time) | {"sleep": waits.append}))
    slowly = fails(429, headers={"retry-after": "60"})
    assert ask(slowly, slowly, finds(), code=TIDY).outcome == "unchanged"
    assert waits == pytest.approx([60, 60], abs=5)


def test_a_server_that_wants_the_newer_limit_gets_it(model):
    model.replies += [fails(400, "'max_tokens' is not supported. Use 'max_completion_tokens'."), says("a"), says("b")]
    client = Client(ModelSettings(model.url, "scripted", max_tokens=99), [])
    assert [client.ask("", "", "") for _ in range(2)] == ["a", "b"]
    assert [request.get("max_completion_tokens") for request in model.requests] == [None, 99, 99]


def test_a_passing_500_does_not_turn_structured_output_off(model):
    model.replies += [*[fails(500, headers=AT_ONCE)] * 3, says("a"), says("b")]
    client = Client(ModelSettings(model.url, "scripted"), [])
    assert [client.ask("", "", "", {"type": "object"}) for _ in range(2)] == ["a", "b"]
    assert ["response_format" in request for request in model.requests] == [True, True, True, False, True]


@pytest.mark.parametrize("url", ["https://api.openai.com/v1/", "https://eu.api.openai.com/v1"])
def test_openai_is_known_however_its_address_is_written(url):
    usual, model = (
        Settings.from_environment({"OPENAI_API_KEY": KEY, **more}).model for more in ({}, {"OPENAI_BASE_URL": url})
    )
    assert (model.name, model.context_tokens) == (usual.name, usual.context_tokens)
    assert not ModelSettings("https://api.openai.com.example/v1", None).is_openai


@pytest.mark.parametrize("start", ["<think>", ""])
def test_a_draft_in_the_reasoning_is_not_the_answer(ask, start):
    reply = says(f"{start}A draft:\n```\n{BROKEN}# and longer\n```\nNo.\n</think>\n\n```\n{TIDY}```")
    assert [stage.code for stage in ask(FOUND, reply, approves()).stages] == [SMELLY, TIDY]


def test_a_tag_in_the_code_is_not_the_end_of_reasoning():
    reply = "```\n# Cuts at </think>\nprint(1)\n```"
    assert replies.without_reasoning(reply) == reply


@pytest.mark.parametrize(
    "reply",
    [TIDY, f"```python\n{TIDY}", f"Before:\n```\n{SMELLY}```\nAfter:\n~~~py\n{TIDY}~~~\n```text\n{'6' * 99}\n```"],
)
def test_code_is_found_however_it_is_wrapped(reply):
    assert replies.code_in(reply, SMELLY) == TIDY


@settings(max_examples=200, derandomize=True, database=None)
@given(strategies.text("`~\n ax$", max_size=30))
def test_no_code_can_close_its_fence(text):
    code = f"x\n{text}x\n"
    assert replies.code_in(fenced(code, "python"), "").split() == code.split()


@settings(max_examples=300, derandomize=True, database=None)
@given(strategies.text('{}[]",: 1steps', max_size=30))
def test_any_reply_gives_records_or_nothing(text):
    assert all(isinstance(record, dict) for record in replies.records_in(text, "steps") or ())
