"""Runs a project's tests with pytest or unittest, and writes down what they do. Its argument is a JSON request.

It runs in the project's own environment, so it keeps to the standard library of Python 3.8. Each line of the log is a
JSON list that starts with a word. It exits with the test runner's own status.
"""

from __future__ import annotations

import importlib.util
import json
import os
import sys
import threading
import time
import unittest
from collections.abc import Iterator
from types import FrameType
from typing import Any

NO_TESTS = 5


class Log:
    def __init__(self, request: dict[str, Any]) -> None:
        self._file = open(request["log"], "w", encoding="utf-8", buffering=1)  # noqa: SIM115
        self._watched = set(request["watched"])
        self._top = os.getcwd()
        self._group = ""
        self._started = time.perf_counter()
        self._called: set[str] = set()
        self._lines: set[tuple[str, int]] = set()
        if request["is_traced"]:
            threading.settrace(self._on_call)
            sys.settrace(self._on_call)

    def write(self, *fields: object) -> None:
        self._file.write(json.dumps(fields) + "\n")

    def relative(self, path: str) -> str:
        return os.path.relpath(os.path.join(self._top, path), self._top).replace(os.sep, "/")

    def enter(self, group: str) -> None:
        if group == self._group:
            return
        called, self._called = self._called, set()
        if self._group:
            own = [self.relative(path) for path in list(called) if path.startswith(self._top)]
            self.write("ran", self._group, time.perf_counter() - self._started, own)
        self._group, self._started = group, time.perf_counter()
        self.write("group", group)

    def end(self) -> None:
        sys.settrace(None)
        self.enter("")
        self.write("reached", [(self.relative(path), line) for path, line in list(self._lines)])
        files = (vars(each).get("__file__") for each in list(sys.modules.values()) if type(each) is type(sys))
        self.write("done", [file for file in files if isinstance(file, str)])

    def _on_call(self, frame: FrameType, event: str, argument: object) -> Any:
        self._called.add(frame.f_code.co_filename)
        return self._on_line if frame.f_code.co_filename in self._watched else None

    def _on_line(self, frame: FrameType, event: str, argument: object) -> Any:
        if event == "line":
            self._lines.add((frame.f_code.co_filename, frame.f_lineno))
        return self._on_line


class PytestPlugin:
    def __init__(self, log: Log) -> None:
        self._log = log
        self._root = ""

    def pytest_configure(self, config: Any) -> None:
        self._root = str(config.rootpath)

    def pytest_collectreport(self, report: Any) -> None:
        if report.failed:
            self._log.write("unloadable", self._name(report.nodeid), report.longreprtext)

    def pytest_runtest_logstart(self, nodeid: str) -> None:
        self._log.enter(self._name(nodeid).partition("#")[0])

    def pytest_runtest_logreport(self, report: Any) -> None:
        if report.failed:
            said = getattr(getattr(report.longrepr, "reprcrash", None), "message", report.longreprtext)
            self._log.write("failed", self._name(report.nodeid), said)
        elif report.passed and report.when == "call":
            self._log.write("passed", self._name(report.nodeid))

    def _name(self, nodeid: str) -> str:
        path, _, test = nodeid.partition("::")
        return f"{self._log.relative(os.path.join(self._root, path))}#{test}"


def run_pytest(log: Log, request: dict[str, Any]) -> int:
    import pytest

    options = ["-q", *request["groups"]]
    if request["may_fail"]:
        options.append("--maxfail=0")
    if request["is_traced"]:
        # Other processes would not be traced, and another tracer would take this one's place.
        unwanted = {"xdist": "-n0", "pytest_cov": "--no-cov"}
        options += [option for plugin, option in unwanted.items() if importlib.util.find_spec(plugin)]
        # It blames whichever test is running when a leaked file is collected, and any change moves that moment.
        options += ["-p", "no:unraisableexception"]
    status = int(pytest.main(options, plugins=[PytestPlugin(log)]))
    # Only unittest finds a file that is named `test.py` or `tests.py`.
    return run_unittest(log, request) if status == NO_TESTS else status


def run_unittest(log: Log, request: dict[str, Any]) -> int:
    def name_of(test: unittest.TestCase) -> str:
        file = getattr(sys.modules.get(type(test).__module__), "__file__", None) or ""
        return f"{log.relative(file)}#{'.'.join(test.id().split('.')[-2:])}"

    class Result(unittest.TestResult):
        def startTest(self, test: unittest.TestCase) -> None:
            super().startTest(test)
            log.enter(name_of(test).partition("#")[0])

        def addSuccess(self, test: unittest.TestCase) -> None:
            log.write("passed", name_of(test))

    tests: list[unittest.TestCase] = []
    for start in request["starts"]:
        loader = unittest.TestLoader()
        tests += _cases(loader.discover(start))
        for error in loader.errors:
            log.write("unloadable", f"{start}#", str(error))
    wanted = (test for test in tests if not request["groups"] or name_of(test).partition("#")[0] in request["groups"])
    result = unittest.TestSuite(wanted).run(Result())
    for test, trace in (*result.errors, *result.failures):
        log.write("failed", name_of(getattr(test, "test_case", test)), trace[-400:])
    return 0 if result.wasSuccessful() else 1


def _cases(suite: unittest.TestSuite) -> Iterator[unittest.TestCase]:
    for each in suite:
        yield from _cases(each) if isinstance(each, unittest.TestSuite) else [each]


def main() -> int:
    with open(sys.argv.pop(), encoding="utf-8") as file:
        request = json.load(file)
    log = Log(request)
    status = (run_pytest if request["uses_pytest"] else run_unittest)(log, request)
    log.end()
    return status


if __name__ == "__main__":
    sys.exit(main())
