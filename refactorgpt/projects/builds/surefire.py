"""What Surefire says of the tests that it ran: in its XML reports, or else in Maven's log."""

import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from xml.etree import ElementTree

Results = Iterator[tuple[str, bool]]
"""Each test that ran, and whether it passed."""
TALLY = re.compile(r"Tests run: (\d+), Failures: (\d+), Errors: (\d+), Skipped: (\d+), Time elapsed:.* --? in (.+)")
FAILURE = re.compile(r"There (are|was a) (test failures|timeout)|The forked VM terminated|Tests run:.*<<< (FAIL|ERROR)")
USUAL_NAME = re.compile(r"Test\w*|\w*Test(s|Case)?")


def in_reports(folder: Path, test_classes: Path, since: float) -> Results:
    for report in sorted(folder.glob("TEST-*.xml")):
        with suppress(ElementTree.ParseError):
            suite = ElementTree.parse(report).getroot()
            for case in suite.iter("testcase") if report.stat().st_mtime >= since else ():
                # Any of these may be a display name.
                names = (case.get("classname", ""), suite.get("name", ""), report.stem.removeprefix("TEST-"))
                owner = next((name for name in names if is_compiled(name, test_classes)), names[-1])
                marks = {child.tag for child in case}
                if "skipped" not in marks:
                    yield f"{owner}#{case.get('name', '')}", not marks & {"failure", "error"}


def in_log(log: str) -> Results:
    """The log only counts the tests of each class, so they are numbered."""
    for *counts, owner in TALLY.findall(log):
        run, failures, errors, skipped = map(int, counts)
        yield from ((f"{owner.strip()}#test {n + 1}", True) for n in range(run - failures - errors - skipped))
        yield from ((f"{owner.strip()}#failure {n + 1}", False) for n in range(failures + errors))


def is_compiled(name: str, classes: Path) -> bool:
    return bool(re.fullmatch(r"[\w.$]{1,250}", name)) and (classes / f"{name.replace('.', '/')}.class").is_file()


def usual_classes(test_classes: Path) -> list[str]:
    """Those that Surefire runs unless it is told otherwise."""
    found = (path for path in sorted(test_classes.rglob("*.class")) if USUAL_NAME.fullmatch(path.stem))
    return [".".join(path.relative_to(test_classes).with_suffix("").parts) for path in found]
