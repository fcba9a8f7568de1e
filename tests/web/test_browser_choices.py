"""The page does what it was asked, and says what it did."""

import json
import subprocess

import pytest
from playwright.sync_api import expect

from tests.backends.test_choices import CHAINED, UNNAMED
from tests.browsing import LEAP, check, download, drop, finished, press, result, submit, tab_to, type_in
from tests.engine.test_engine import TWO
from tests.scripted_model import approves, says, writes
from tests.support import BROKEN, SMELLY, TIDY, serving

JAVA = "class A {\n    static int next(int n) {\n        int result = n + 1;\n        return result;\n    }\n}\n"
SLOW_SCRIPT = "export function keepDraft() {}\nwindow.isWaiting = true;\nawait new Promise(() => {});"
"""Under it, the first reload comes before the form's script has run."""


def ticks(page):
    return page.locator("[name=keep]").evaluate_all("boxes => boxes.map(box => box.checked)")


def apply(page):
    press(page, "Apply my choices")
    return finished(page)


@pytest.mark.parametrize("width", [1920, 390])
def test_a_step_goes_with_those_that_need_it_and_can_come_back_by_keyboard_alone(page, width):
    page.set_viewport_size({"width": width, "height": 720})
    submit(page, f"{CHAINED}\n\n{SMELLY}")
    assert finished(page) == "Refactored in 3 steps"
    whole = result(page)
    tab_to(page, page.get_by_role("checkbox", name="Step 1"))
    page.keyboard.press("Space")
    page.keyboard.press("Space")
    assert ticks(page) == [True] * 3
    page.keyboard.press("Space")
    page.reload()
    expect(page.locator("#chosen")).to_have_text("Steps 1 and 2 will go.")
    tab_to(page, page.get_by_role("button", name="Apply my choices"))
    with page.expect_navigation():
        page.keyboard.press("Enter")
    assert finished(page) == "Refactored in 1 step"
    expect(page.locator("#compare-title")).to_be_focused()
    assert (result(page), ticks(page)) == (f"{CHAINED}\n\n{TIDY}", [False, False, True])
    page.get_by_role("checkbox", name="Step 3").uncheck()
    assert (apply(page), ticks(page)) == ("Left as it is", [False] * 3)
    for step in ("Step 2", "Step 3"):
        page.get_by_role("checkbox", name=step).check()
    apply(page)
    assert result(page) == whole
    assert page.evaluate("document.documentElement.scrollWidth") <= width


def test_each_step_stands_below_its_lines_and_in_no_scrolling_box(page):
    submit(page, TWO + "".join(f"# remark {n}\n" for n in range(99)))
    finished(page)
    above = "comments => comments.map(each => each.closest('tr').previousElementSibling.innerText)"
    assert [row.split()[-1] for row in page.locator(".comment").evaluate_all(above)] == ["result", "answer"]
    assert page.locator("#compare .listing").evaluate("box => box.scrollHeight <= box.clientHeight + 1")
    expect(page.locator("#compare")).not_to_contain_text("remark 98")
    page.get_by_role("link", name="Show the unchanged lines").click()
    expect(page.locator("#compare")).to_contain_text("remark 98")


def test_a_name_is_used_or_refused_beside_its_field_and_outlasts_a_change_of_view(page):
    submit(page, f"{SMELLY}\n\n{LEAP}")
    finished(page)
    page.get_by_role("checkbox", name="Inline Temp").uncheck()
    page.get_by_label("Name for").fill("year")
    page.locator("#compare-right").select_option("0")
    expect(page.locator(".diff .added")).to_have_count(0)
    apply(page)
    expect(page.get_by_label("Name for")).to_have_accessible_description("The code already uses year.")
    expect(page.get_by_label("Name for")).to_be_focused()
    page.get_by_label("Name for").fill("is_leap")
    apply(page)
    code = result(page)
    assert code.startswith(SMELLY) and "    if is_leap:\n" in code
    page.route("**/draft.js", lambda route: route.fulfill(content_type="text/javascript", body=SLOW_SCRIPT), times=1)
    page.get_by_role("link", name="Refactor further").click()
    page.wait_for_function("() => window.isWaiting")
    page.reload()
    page.reload()
    press(page, "Refactor")
    assert finished(page) == "Left as it is"


def test_a_suggestion_is_made_once_it_has_a_name(page):
    submit(page, UNNAMED)
    finished(page)
    expect(page.locator(".comment.suggestion")).to_contain_text("Waits for a name")
    page.get_by_label("Name for").fill("settle")
    assert apply(page).startswith("Refactored")
    assert result(page).count("settle(") == 3
    expect(page.locator(".comment.suggestion")).to_contain_text("Made with your name")


def test_choices_on_a_hybrid_run_ask_the_model_nothing_and_the_backend_is_kept(page, model, tmp_path):
    better = TWO.replace(SMELLY, TIDY).replace("answer", "distance_around")
    changes = [("inline_temp", 2, 3, "`result` went."), ("rename_variable", 7, 8, "`answer` is `distance_around`.")]
    model.replies += [writes(better, changes), approves(), says(json.dumps({"names": []}))]
    with serving(tmp_path, OPENAI_BASE_URL=model.url) as (url, _):
        submit(page, TWO, url)
        finished(page)
        asked = len(model.requests)
        page.get_by_role("checkbox", name="Inline Temp").uncheck()
        apply(page)
        assert result(page) == TWO.replace("answer", "distance_around")
        page.get_by_role("link", name="Refactor further").click()
        page.locator(".cm-content").wait_for()
        expect(page.get_by_label("Backend")).to_have_value("hybrid")
        page.get_by_label("Backend").select_option("rules")
        page.reload()
        press(page, "Refactor")
        finished(page)
        page.get_by_role("link", name="Refactor further").click()
        expect(page.get_by_label("Backend")).to_have_value("rules")
    assert len(model.requests) == asked


def test_the_options_for_other_code_do_not_act_and_can_be_brought_back(page):
    page.goto("/")
    type_in(page, SMELLY)
    page.locator(".options summary").click()
    page.get_by_label("Example calls").fill("area(2, 3)")
    page.get_by_label("Technique").select_option("inline_temp")
    press(page, "Refactor")
    finished(page)
    expect(page.locator(".asked")).to_contain_text("You forced Inline Temp")
    page.goto("/")
    expect(page.locator("#in-force")).to_have_text("· Inline Temp is forced · with your examples")
    type_in(page, JAVA)
    expect(page.get_by_label("Example calls")).to_have_value("")
    page.get_by_role("button", name="Bring them back").click()
    press(page, "Refactor")
    assert finished(page) == "The run failed"
    page.get_by_role("link", name="Edit and try again").click()
    page.get_by_label("Example calls").fill("")
    press(page, "Refactor")
    assert finished(page) == "Refactored in 1 step"


def test_the_patch_applies_to_the_file_that_was_dropped(page, tmp_path):
    def saved(code):
        return ("\n" + code.rstrip()).replace("\n", "\r\n").encode("utf-8-sig")

    (tmp_path / "my area.py").write_bytes(saved(SMELLY))
    page.goto("/")
    drop(page, saved(SMELLY), "my area.py")
    expect(page.locator("#in-force")).to_have_text("· my area.py · CRLF and a BOM")
    press(page, "Refactor")
    finished(page)
    subprocess.run(["git", "apply"], input=download(page, "Patch").encode(), cwd=tmp_path, check=True)
    assert (tmp_path / "my area.py").read_bytes() == saved(TIDY)


def test_renaming_is_allowed_unless_it_is_turned_off_and_the_form_outlasts_a_reload(page):
    check(page, SMELLY, TIDY.replace("width", "across"))
    assert finished(page) == "The two versions behave the same"
    expect(page.locator(".renames li")).to_have_text(["area(width) → area(across)"])
    page.get_by_role("link", name="Edit and check again").click()
    page.get_by_label("Allow renaming").uncheck()
    page.locator(".options summary").click()
    page.get_by_label("Public names that may be gone").fill("other")
    page.reload()
    expect(page.get_by_label("Public names that may be gone")).to_have_value("other")
    press(page, "Check")
    assert finished(page) == "The two versions differ"


def test_a_fault_in_the_form_is_called_what_it_is(page):
    check(page, SMELLY, " ")
    expect(page.get_by_role("alert")).to_have_text("The After box is empty. Paste both versions.")
    page.reload()
    assert (page.url.endswith("/check"), page.locator("#code").input_value()) == (True, SMELLY)
    check(page, SMELLY, "def area(width, height:\n    pass\n")
    assert finished(page) == "Your version has a syntax error"
    expect(page.locator(".answer pre")).to_contain_text("line 1")
    check(page, SMELLY, BROKEN)
    finished(page)
    press(page, "Send it to the Fixer")
    expect(page.locator(".answer")).to_contain_text("+ is now *")


def test_output_that_differs_is_shown_from_its_first_differing_line(page):
    before = "for n in range(60):\n    print('row', n, 'odd' if n % 2 else 'even')\n"
    check(page, before, before.replace("n % 2", "n % 2 or n == 40"))
    finished(page)
    expect(page.locator(".answer .counterexample")).to_contain_text("From line 41 of the output")
    expect(page.locator(".answer .output-diff :is(.removed, .added)")).to_have_text(["− row 40 even", "+ row 40 odd"])


def test_an_oversized_paste_stays_in_the_form(page):
    page.goto("/")
    page.locator(".cm-content").wait_for()
    page.locator("#code").evaluate("field => field.value = 'x = 1\\n'.repeat(2e6)")
    page.get_by_role("button", name="Refactor").click()
    expect(page.get_by_role("alert")).to_have_text("The paste has 12,000,000 characters, and the limit is 400,000.")


def test_the_lines_that_were_asked_for_stay_with_their_code(page):
    page.goto("/")
    type_in(page, TWO)
    page.locator(".options summary").click()
    page.get_by_label("Only these lines").fill("6-8")
    page.locator(".cm-content").focus()
    for place in ("Control+Home", "Control+End"):
        page.keyboard.press(place)
        page.keyboard.insert_text("# one\n# two\n")
    expect(page.get_by_label("Only these lines")).to_have_value("8-10")
