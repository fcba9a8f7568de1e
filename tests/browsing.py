"""What the tests do in a browser."""

from pathlib import Path

from playwright.sync_api import expect

from tests.support import ROOT

AXE = ROOT / "editor/node_modules/axe-core/axe.min.js"
LEAP = (
    "def days(year):\n    if year % 4 == 0 and (year % 100 != 0 or year % 400 == 0):\n        return 366\n    "
    "return 365\n"
)
expect.set_options(timeout=60_000)


def type_in(page, code, which=0):
    page.locator(".cm-content").nth(which).click()
    page.keyboard.press("Control+a")
    page.keyboard.insert_text(code)


def submit(page, code, address="/"):
    page.goto(address)
    type_in(page, code)
    page.keyboard.press("Control+Enter")


def finished(page):
    page.wait_for_selector("[data-finished=true]")
    return page.locator("h1").inner_text()


def press(page, name):
    with page.expect_navigation():
        page.get_by_role("button", name=name).first.click()


def result(page):
    return copied(page, "Copy the result")


def download(page, label):
    page.locator(".menu").evaluate("menu => menu.open = true")
    with page.expect_download() as waiting:
        page.get_by_role("link", name=label).click()
    return Path(waiting.value.path()).read_bytes().decode()


def copied(page, name):
    page.get_by_role("button", name=name).click()
    expect(page.get_by_role("button", name="Copied")).to_be_visible()
    return page.evaluate("navigator.clipboard.readText()")


def drop(page, content, name):
    files = page.evaluate_handle(
        """([bytes, name]) => {
            const transfer = new DataTransfer();
            transfer.items.add(new File([new Uint8Array(bytes)], name));
            return transfer;
        }""",
        [list(content), name],
    )
    page.locator(".cm-content").wait_for()
    page.locator(".editor").dispatch_event("drop", {"dataTransfer": files})


def check(page, before, after):
    page.goto("/check")
    type_in(page, before)
    type_in(page, after, 1)
    press(page, "Check")


def tab_to(page, target):
    """As someone with no mouse does."""
    for _ in range(200):
        if target.evaluate("element => element === document.activeElement"):
            return
        page.keyboard.press("Tab")
    raise AssertionError("the Tab key never gets there")
