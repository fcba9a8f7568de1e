"""Judges the versions of one run: on the checker's own inputs, and on any that a model has added."""

from collections.abc import Collection
from dataclasses import replace

from refactorgpt.backends.base import Inputs
from refactorgpt.checker import Checker
from refactorgpt.domain.budget import Budget
from refactorgpt.domain.errors import Refused
from refactorgpt.domain.snippet import Request
from refactorgpt.domain.verdict import Verdict
from refactorgpt.languages.toolchain import Toolchain

MOST_ASKS = 2


class Judge:
    def __init__(self, request: Request, toolchain: Toolchain, seed: int, budget: Budget) -> None:
        self.checker = Checker.of(request, toolchain, seed, budget)
        self._budget = budget
        self._request = request
        self._toolchain = toolchain
        self._seed = seed
        self._aided: list[Checker] = []
        self._asks = 0

    def check(self, code: str, may_remove: Collection[str]) -> Verdict:
        """More inputs can show a difference or reach a line. They cannot take away a doubt."""
        verdict = self.checker.check(code, may_remove)
        for checker in self._aided:
            if verdict.different:
                break
            other = checker.check(code, may_remove)
            tests_more = other.same and (not verdict.same or len(other.unnoticed) < len(verdict.unnoticed))
            if other.different or other.doubtful or (tests_more and not verdict.doubtful):
                verdict = other
        return verdict

    def wants_inputs(self, verdict: Verdict) -> bool:
        has_gaps = bool(verdict.unreached.before or verdict.unreached.after or verdict.unnoticed)
        is_hopeless = verdict.different or verdict.doubtful or bool(verdict.hindrance)
        return has_gaps and not is_hopeless and self._asks < MOST_ASKS

    def add(self, inputs: Inputs | None, code: str, may_remove: Collection[str]) -> None:
        """Calls that do not compile are left out. `code` is the version that they were made for."""
        self._asks += 1
        if not inputs:
            return
        for calls in dict.fromkeys((inputs.calls, "") if inputs.stdin else (inputs.calls,)):
            request = replace(self._request, examples=calls, stdin=inputs.stdin, passed=None)
            checker = Checker.of(request, self._toolchain, self._seed, self._budget)
            self._aided.append(checker)
            try:
                example = checker.check(code, may_remove).counterexample
                # In Java, a call may name a private member, which a version is free to change.
                if not example or example.before != "compiles":
                    return
            except Refused:
                pass
            self._aided.pop().close()

    def close(self) -> None:
        for checker in (self.checker, *self._aided):
            checker.close()
