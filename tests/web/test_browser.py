"""The real server in a real browser."""

import json
import re

import pytest
from playwright.sync_api import expect

from tests.browsing import AXE, LEAP, copied, download, drop, finished, press, result, submit, type_in
from tests.checker.test_checker import LOCKED
from tests.engine.test_engine import TWO
from tests.scripted_model import KEY, ScriptedModel, approves, fails, finds, says, writes
from tests.support import BROKEN, SMELLY, TIDY, serving

HOSTILE = "</textarea></pre><script>document.title='owned'</script><img src=x onerror=alert(1)>"


def test_a_paste_comes_back_with_its_stages_evidence_and_metrics(page):
    submit(page, SMELLY)
    assert finished(page) == "Refactored in 1 step"
    assert result(page) == TIDY
    expect(page.locator(".stage h3")).to_have_text(["Original", "Refactored"])
    expect(page.locator(".diff mark").first).to_be_visible()
    expect(page.locator(".diff").get_by_label("reached", exact=True)).to_have_count(5)
    expect(page.get_by_role("row", name="Non-empty lines")).to_contain_text("▼ -1")
    page.get_by_role("link", name="lines 2–3").click()
    expect(page.locator(".pointed")).to_have_count(2)
    page.locator("#compare-right").select_option("0")
    expect(page.locator(".diff .added")).to_have_count(0)


def test_the_editor_names_the_language_keeps_a_draft_and_opens_the_input_box(page):
    page.goto("/")
    type_in(page, "name = input()\nprint(name.upper())\n")
    expect(page.locator(".detected")).to_have_text("Python")
    page.get_by_label("Standard input").fill("ada\n")
    page.reload()
    expect(page.locator(".cm-content")).to_contain_text("name.upper()")
    press(page, "Refactor")
    assert finished(page) == "Nothing worth changing"
    expect(page.locator(".stage pre")).to_have_text("ADA")


def test_a_dropped_file_is_read_in_its_encoding(page):
    page.goto("/")
    drop(page, "class Café { int size() { return 1; } }".encode("utf-16"), "a")
    expect(page.locator(".cm-content")).to_contain_text("class Café")
    expect(page.locator(".detected")).to_have_text("Java")


def test_a_refused_paste_stays_in_the_form(page):
    submit(page, "\n\ndef f(:\n    pass\n")
    expect(page.get_by_role("alert")).to_contain_text("line 3")
    assert page.locator("#code").input_value() == "\n\ndef f(:\n    pass\n"


def test_the_page_works_without_javascript(browser, address):
    with browser.new_context(java_script_enabled=False) as context:
        page = context.new_page()
        page.goto(address)
        page.get_by_label("Your code").fill(SMELLY)
        press(page, "Refactor")
        expect(page.locator("h1")).to_have_text("Refactored in 1 step")


@pytest.mark.parametrize("has_events", [True, False], ids=["events", "polling"])
def test_a_run_is_watched_across_a_reload(page, has_events):
    if not has_events:
        page.add_init_script("delete window.EventSource")
    submit(page, f"import time\ntime.sleep(1.5)  # {has_events}\n" + SMELLY)
    expect(page.locator(".agents .working")).to_have_count(1)
    page.reload()
    assert finished(page) == "Refactored in 1 step"
    expect(page.locator(".agents .done")).to_have_count(2)


def test_a_run_can_be_cancelled(page):
    submit(page, "import time\ntime.sleep(4)\n" + SMELLY)
    press(page, "Cancel")
    assert finished(page) == "Cancelled"


def test_the_gutter_marks_a_line_that_only_its_normal_form_clears(page):
    submit(page, LOCKED.replace('return "open"', 'result = "open"\n        return result'))
    assert finished(page) == "Refactored in 1 step"
    expect(page.get_by_label("of the same normal form").first).to_be_visible()


def test_what_was_not_checked_does_not_look_like_a_result(page):
    loop = "total = 0\n        for letter in code:\n            total += ord(letter)\n        return total"
    submit(page, LOCKED.replace('return "open"', loop).replace('return "shut"', "code = None"))
    assert finished(page) == "Not checked"
    expect(page.locator(".answer .good, .answer.good, .primary")).to_have_count(0)
    expect(page.get_by_label("not reached").first).to_be_visible()


def test_selected_lines_point_the_analyzer(page):
    page.goto("/")
    type_in(page, TWO)
    for key in ("Control+Home", *["Shift+ArrowDown"] * 3):
        page.keyboard.press(key)
    expect(page.locator("#in-force")).to_have_text("· only lines 1-3")
    page.locator(".cm-line").last.click()
    press(page, "Refactor")
    finished(page)
    assert result(page) == TWO.replace(SMELLY, TIDY)
    expect(page.locator(".asked")).to_have_text("You asked about lines 1–3 alone.")
    page.get_by_role("link", name="Refactor further").click()
    expect(page.get_by_label("Only these lines")).to_have_value("1-2")
    page.get_by_label("Only these lines").fill("900-950")
    press(page, "Refactor")
    expect(page.get_by_role("alert")).to_have_text("You asked about lines 900 to 950, and the paste has lines 1 to 7.")


def test_stages_scroll_in_step(page):
    submit(page, SMELLY + "".join(f"# remark {n}\n" for n in range(99)))
    finished(page)
    page.locator(".stage .listing").first.evaluate("pane => pane.scrollTop = 900")
    expect(page.locator(".stage .listing").last).not_to_have_js_property("scrollTop", 0)


def test_markup_stays_text_in_the_page_and_in_every_download(page, tmp_path):
    submit(page, f'{SMELLY}\n\n# {HOSTILE}\nprint("{HOSTILE}")\n')
    finished(page)
    expect(page.locator(".stage > pre").first).to_have_text(HOSTILE)
    assert download(page, "Source") == result(page)
    assert download(page, "Patch").startswith("--- a/program.py")
    assert "def test_area_1" in download(page, "Tests for pytest")
    assert HOSTILE in json.loads(download(page, "JSON"))["final"]["code"]
    (tmp_path / "report.html").write_text(download(page, "HTML report"), encoding="utf-8")
    for url in (
        page.url + "/present",
        "/history",
        page.url.replace("runs/", "?from="),
        (tmp_path / "report.html").as_uri(),
    ):
        page.goto(url)
        assert "owned" not in page.title()
        expect(page.locator("img, main script")).to_have_count(0)
    expect(page.locator(".stage > pre").first).to_have_text(HOSTILE)


def test_a_models_text_stays_text(page, model, tmp_path):
    finding = {"technique": "inline_temp", "first_line": 2, "last_line": 3, "why": f"`{HOSTILE}` {HOSTILE}"}
    model.replies += [
        says(json.dumps({"findings": [finding]})),
        writes(f"# {HOSTILE}\n{TIDY}"),
        says(HOSTILE),
        says(HOSTILE),
    ]
    with serving(tmp_path, OPENAI_BASE_URL=model.url) as (url, _):
        page.goto(url)
        expect(page.locator("#destination")).to_contain_text(model.url.split("/")[2])
        page.get_by_label("Backend").select_option("model")
        type_in(page, SMELLY)
        press(page, "Refactor")
        finished(page)
        expect(page.locator(".comment p").first).to_have_text(f"{HOSTILE} {HOSTILE}")
        expect(page.locator("img, main script")).to_have_count(0)


def reply_with(page, text):
    page.get_by_label("The chat's reply").fill(text)
    press(page, "Check the reply")
    return finished(page)


def test_the_users_own_chat_gets_a_prompt_and_its_reply_is_checked(page):
    submit(page, SMELLY)
    finished(page)
    page.get_by_text("Ask your own chat").click()
    task = copied(page, "Copy the prompt")
    assert "result = width * height" in task and "Inline Temp, lines 2 to" in task
    reply_with(page, "Sorry, no.")
    expect(page.get_by_role("alert")).to_contain_text("The reply holds no Python code")
    expect(page.get_by_label("The chat's reply")).to_have_value("Sorry, no.")
    assert reply_with(page, f"Sure! Here it is:\n\n```python\n{BROKEN}```\nAnything else?").startswith("Rejected")
    assert page.locator(".counterexample .call pre").first.inner_text() in copied(page, "Copy the counterexample")
    assert reply_with(page, f"You are right. Here is the fixed code:\n\n{TIDY}\nIt multiplies now.").startswith(
        "Refactored"
    )
    assert result(page) == TIDY


def choose_model(page, url, address, key):
    page.goto(f"{url}/model")
    page.get_by_label("Address").first.fill(address)
    page.get_by_label("Key").fill(key)
    press(page, "Try it and save")


def test_a_model_that_is_chosen_in_the_page_repairs_and_its_key_goes_nowhere_else(page, model, tmp_path, capfd):
    with serving(tmp_path) as (url, _), ScriptedModel() as other:
        page.goto(f"{url}/model")
        page.get_by_label("Provider").select_option("Ollama")
        expect(page.get_by_label("Address").first).to_have_value("http://127.0.0.1:11434/v1")
        model.replies += [fails(403, "Not for this project"), says("OK")]
        choose_model(page, url, model.url, KEY)
        expect(page.get_by_role("alert")).to_contain_text("Not for this project")
        choose_model(page, url, model.url, KEY)
        expect(page.get_by_role("status")).to_contain_text("listed-model answers")
        assert KEY not in page.content()

        model.replies += [finds("inline_temp"), writes(BROKEN), writes(TIDY), approves()]
        page.goto(url)
        page.get_by_label("Backend").select_option("model")
        type_in(page, SMELLY)
        press(page, "Refactor")
        finished(page)
        assert (result(page), model.replies) == (TIDY, [])

        model.replies.append(writes(TIDY))
        page.goto(f"{url}/check")
        type_in(page, SMELLY)
        type_in(page, BROKEN, 1)
        with page.expect_navigation():
            page.keyboard.press("Control+Enter")
        assert finished(page) == "The two versions differ"
        press(page, "Ask the model")
        assert "the Fixer repaired it" in finished(page)
        assert result(page) == TIDY

        other.replies.append(says("OK"))
        choose_model(page, url, other.url, "")
        assert (set(model.keys), set(other.keys)) == ({KEY}, {"none"})
        press(page, "Forget the model")
        page.goto(url)
        expect(page.locator("#destination")).to_have_text("Your code stays on this machine.")
    assert not any(KEY.encode() in path.read_bytes() for path in tmp_path.rglob("*") if path.is_file())
    assert KEY not in capfd.readouterr().err


def test_the_theme_is_kept_and_print_shows_all_of_the_code(page):
    submit(page, SMELLY + "".join(f"# remark {n}\n" for n in range(99)))
    finished(page)
    page.get_by_role("button", name="Dark theme").click()
    page.reload()
    expect(page.locator("html")).to_have_css("color-scheme", "dark")
    page.emulate_media(media="print")
    expect(page.locator("html")).to_have_css("color-scheme", "light")
    assert page.locator(".listing").evaluate_all(
        "panes => panes.every(pane => pane.scrollHeight <= pane.clientHeight + 1)"
    )


@pytest.mark.parametrize(("scheme", "width"), [("light", 1280), ("dark", 390)])
def test_every_page_is_accessible_and_fits(page, scheme, width):
    page.emulate_media(color_scheme=scheme)
    page.set_viewport_size({"width": width, "height": 720})
    submit(page, f"{SMELLY}\n\n{LEAP}")
    finished(page)
    urls = [page.url, page.url + "/present#2"]
    page.goto("/")
    press(page, "above its guard")
    finished(page)
    for url in (
        *urls,
        page.url,
        "/reports",
        "/",
        "/check",
        "/model",
        "/history",
        "/techniques",
        "/techniques/inline_temp",
    ):
        policy = page.goto(url).headers["content-security-policy"]
        assert not re.search(r"unsafe|\*", policy)
        if url in ("/", "/check"):
            page.locator(".cm-content").first.wait_for()
        page.evaluate(AXE.read_text(encoding="utf-8"))
        found = page.evaluate("axe.run({preload: false})")["violations"]
        assert [(url, v["id"], v["nodes"][0]["html"]) for v in found if v["impact"] in ("serious", "critical")] == []
        assert page.evaluate("document.documentElement.scrollWidth") <= width, url


def test_a_class_gives_its_passcode_sees_its_place_and_can_copy_without_tls(page, tmp_path):
    with serving(tmp_path, REFACTORGPT_PASSCODE="blue heron", REFACTORGPT_WORKERS="0") as (url, _):
        page.add_init_script("delete Navigator.prototype.clipboard")
        page.goto(url)
        page.get_by_label("Passcode").fill("blue heron")
        press(page, "Enter")
        submit(page, SMELLY, url)
        page.wait_for_url("**/runs/*")
        first = page.url
        submit(page, TIDY, url)
        expect(page.locator("h1")).to_contain_text("number 2 in the queue")
        other = page.context.new_page()
        other.goto(first)
        press(other, "Cancel")
        expect(page.locator("h1")).to_contain_text("yours is next")
        press(page, "Cancel")
        page.get_by_role("button", name="Copy link").click()
        expect(page.get_by_role("button", name="Copied")).to_be_visible()
