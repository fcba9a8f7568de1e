"""Lessons, slides, and a server that a class shares."""

import shutil
import subprocess
from contextlib import contextmanager

from playwright.sync_api import expect

from benchmarks.services import free_port
from tests.backends.test_choices import CHAINED
from tests.browsing import check, finished, press, result, submit, type_in
from tests.support import BROKEN, CASES, SMELLY, TIDY, eventually, need, serving

CLASS = {"REFACTORGPT_PASSCODE": "blue heron"}
FITS = "document.documentElement.scrollHeight <= innerHeight && document.documentElement.scrollWidth <= innerWidth"


def enter(page, passcode):
    page.get_by_label("Passcode").fill(passcode)
    press(page, "Enter")


def test_a_lesson_runs_in_java_and_leads_to_an_example_that_is_wrong_on_purpose(page):
    page.goto("/techniques/inline_temp")
    press(page, "Apply Inline Temp in Java")
    assert finished(page).startswith("Refactored")
    page.go_back()
    press(page, "did a conversion")
    assert finished(page) == "The two versions differ"
    expect(page.locator(".pitfall")).to_contain_text("An inlined variable that did a conversion. votes was a double")
    expect(page.locator(".answer .counterexample pre")).to_have_text(["Turnout.percent(1, 2);", "50.0", "0.0"])
    expect(page.locator(".diff .added").nth(2)).to_contain_text("return voted / registered * 100;")


def test_a_sample_shows_its_lessons_technique(page):
    page.goto("/techniques/extract_method")
    press(page, "Python, easy")
    finished(page)
    expect(page.locator(".comment.step strong").first).to_have_text("Extract Method")


def test_every_slide_fits_the_screen_and_none_of_the_code_is_skipped(page):
    code = (CASES / "everyday/python/laundry-kiosk/code.py").read_text(encoding="utf-8")
    code += f"\nLONG = {' + '.join(['1234567'] * 30)}\n"
    submit(page, code)
    finished(page)
    for width in (1280, 390):
        page.set_viewport_size({"width": width, "height": 720})
        page.get_by_role("link", name="Present").click()
        expect(page.locator("#position")).to_contain_text("1 of")
        numbers = []
        while page.get_by_role("button", name="Next").is_enabled():
            assert page.evaluate(FITS), (width, page.locator("#position").inner_text())
            if page.locator(".slide:visible h1").inner_text() == "The original":
                numbers += page.locator(".slide:visible .number").all_inner_texts()
            page.keyboard.press("PageDown")
        assert numbers == [str(number) for number in range(1, code.count("\n") + 1)]
        expect(page.locator(".slide:visible h1")).to_have_text("Metrics")
        page.keyboard.press("Escape")
        assert finished(page).startswith("Refactored")


def test_a_students_change_gets_no_guessed_title(page):
    check(page, SMELLY, TIDY)
    finished(page)
    page.goto(f"{page.url}/present#2")
    expect(page.locator(".slide:visible h1")).to_have_text("Your change")


def test_a_double_click_makes_one_run_and_deletes_one_which_can_come_back(page):
    check(page, SMELLY, BROKEN)
    finished(page)
    for code in (f"# Привет\n{CHAINED}", f"# ПРИВЕТ\n{SMELLY}"):
        page.goto("/")
        type_in(page, code)
        page.get_by_role("button", name="Refactor").dblclick(delay=20)
        finished(page)
    page.goto("/history")
    expect(page.locator(".history .badge")).to_have_text(["✓ Refactored", "✓ Refactored", "✗ Different"])
    page.get_by_role("searchbox").fill("  привет ")
    press(page, "Search")
    box = page.get_by_role("button", name="Delete area").bounding_box()
    page.mouse.dblclick(box["x"] + 5, box["y"] + 5)
    expect(page.get_by_role("button", name="Undo")).to_be_visible()
    page.mouse.click(box["x"] + 5, box["y"] + 5)
    page.reload()
    expect(page.locator(".history a")).to_have_text(["weight"])
    page.get_by_role("button", name="Undo").click()
    expect(page.locator(".history a")).to_have_text(["area", "weight"])


@contextmanager
def behind_tls(folder, upstream_port):
    need(shutil.which("nginx") and shutil.which("openssl"), "nginx and openssl")
    port = free_port()
    key = (
        "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=127.0.0.1 -keyout key -out cert"
    )
    subprocess.run(key.split(), cwd=folder, check=True, capture_output=True)
    text = (CASES / "nginx.conf").read_text(encoding="utf-8")
    (folder / "nginx.conf").write_text(text.replace("UPSTREAM", str(upstream_port)).replace("PORT", str(port)))
    with subprocess.Popen(["nginx", "-p", folder, "-c", "nginx.conf", "-e", "errors"]) as proxy:
        try:
            eventually((folder / "pid").exists)
            yield f"https://127.0.0.1:{port}"
        finally:
            proxy.terminate()


def test_a_class_works_through_a_proxy_with_tls_while_the_server_restarts_with_a_new_passcode(page, browser, tmp_path):
    port, data = free_port(), tmp_path / "data"
    with behind_tls(tmp_path, port) as url, browser.new_context(ignore_https_errors=True) as other:
        classmate = other.new_page()
        with serving(data, port=port, REFACTORGPT_WORKERS="0", **CLASS):
            for each in (page, classmate):
                each.goto(url)
                enter(each, "blue heron")
            assert all(cookie["secure"] for cookie in other.cookies())
            submit(classmate, SMELLY, url)
            expect(classmate.locator("h1")).to_contain_text("Waiting")
            type_in(page, CHAINED)
        expect(classmate.get_by_role("alert")).to_contain_text("The server does not answer")
        with serving(data, port=port, REFACTORGPT_PASSCODE="red kite 2"):
            classmate.get_by_label("Passcode").wait_for()
            enter(classmate, "red kite 2")
            assert finished(classmate) == "Refactored in 1 step"
            press(page, "Refactor")
            enter(page, "blue heron")
            enter(page, "red kite 2")
            finished(page)
            assert result(page).startswith("def weight(")
            page.get_by_role("button", name="Copy link").click()
            assert page.evaluate("navigator.clipboard.readText()") == page.url
            page.goto(f"{url}/history")
            expect(page.locator(".history a")).to_have_text(["weight"])
