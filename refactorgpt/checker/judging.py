"""Decides whether a version behaves as the original does. docs/checker.md gives the rules."""

from collections.abc import Collection
from dataclasses import replace
from typing import Self

from refactorgpt.checker import crashes, export, growth
from refactorgpt.checker.changes import touched_lines
from refactorgpt.checker.hearing import Hearing, is_named
from refactorgpt.checker.java.program import ExamplesDoNotCompile, JavaProgram
from refactorgpt.checker.probe import Probe
from refactorgpt.checker.program import Program, Terms
from refactorgpt.checker.python.program import PythonProgram
from refactorgpt.checker.reference import Reference
from refactorgpt.checker.trial import Trial
from refactorgpt.domain.errors import Refused
from refactorgpt.domain.metrics import Curve
from refactorgpt.domain.run import Bug
from refactorgpt.domain.snippet import Request
from refactorgpt.domain.verdict import Counterexample, Judgement, Verdict
from refactorgpt.languages.java.toolchain import JavaToolchain
from refactorgpt.languages.python.toolchain import PythonToolchain
from refactorgpt.languages.toolchain import Toolchain


class Checker:
    """Checks any number of versions against one original. Use it from one thread, and close it."""

    def __init__(
        self, toolchain: Toolchain, original: str, stdin: str = "", terms: Terms | None = None, seed: int = 0
    ) -> None:
        self._seed = seed
        self._toolchain = toolchain
        self._original = original
        self._stdin = stdin
        self._terms = terms or Terms()
        self._reference: Reference | None = None
        self._verdicts: dict[tuple[str, frozenset[str], Toolchain], Verdict] = {}

    @classmethod
    def of(cls, request: Request, toolchain: Toolchain, seed: int) -> Self:
        pure = tuple(name.removesuffix("()").rpartition(".")[2] for name in request.pure)
        terms = Terms(request.examples, request.snippet.is_cut, pure)
        return cls(toolchain, request.snippet.code, request.stdin, terms, seed)

    def check(self, candidate: str, may_remove: Collection[str] = (), within: Toolchain | None = None) -> Verdict:
        """`within` is for a candidate that comes with changes to other files of its project."""
        key = (candidate, frozenset(may_remove), within or self._toolchain)
        if key not in self._verdicts:
            self._verdicts[key] = replace(self._check(*key), runtime=self._toolchain.runtime)
        return self._verdicts[key]

    def tests(self, file_name: str) -> tuple[str, str]:
        """The name and text of a test file that holds the inputs tried so far, and passes on the original."""
        if obstacle := self._toolchain.obstacle(self._original):
            raise Refused("cannot_run", f"No tests can be made, since the original cannot run here. {obstacle}")
        if not self._started().corpus:
            self.check(self._original)
        return export.write_tests(self._started(), file_name)

    def growth(self, candidate: str) -> list[Curve]:
        """Call it after `check`, whose inputs it starts from."""
        return growth.curves(self._started(), self._program(candidate))

    def crashes(self) -> list[Bug]:
        """Those of the original that are likely bugs. Call it last, so that it can draw on every input tried."""
        return [] if self._toolchain.obstacle(self._original) else crashes.likely_bugs(self._started())

    def close(self) -> None:
        if self._reference:
            self._reference.probe.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _check(self, code: str, may_remove: frozenset[str], toolchain: Toolchain) -> Verdict:
        obstacle = self._toolchain.obstacle(self._original)
        if problem := toolchain.problem(code) or (None if obstacle else toolchain.unresolved(code)):
            return _different(
                "The new version does not compile.", Counterexample("(compiling it)", "compiles", str(problem))
            )
        if obstacle:
            return Verdict(Judgement.INCONCLUSIVE, f"The original cannot run here. {obstacle}")
        if obstacle := toolchain.obstacle(code):
            return Verdict(Judgement.INCONCLUSIVE, f"The new version cannot run here. {obstacle}")
        reference = self._started()
        candidate = self._program(code, toolchain)
        losses = reference.program.losses(candidate)
        for name, loss in losses.items():
            if not is_named(name, may_remove):
                return _different(f"Code that uses `{name}` no longer compiles.", loss)
        try:
            probe = Probe(toolchain, candidate, reference.program)
        except ExamplesDoNotCompile as error:
            return _different(
                "Your examples no longer compile.", Counterexample(self._terms.examples, "compiles", error.message)
            )
        with probe:
            return Hearing(Trial(reference, candidate, probe), may_remove, list(losses)).verdict()

    def _started(self) -> Reference:
        self._reference = self._reference or Reference(
            self._toolchain, self._program(self._original), self._stdin, self._seed
        )
        return self._reference

    def _program(self, code: str, within: Toolchain | None = None) -> Program:
        toolchain, planting = within or self._toolchain, touched_lines(self._original, code)
        if isinstance(toolchain, JavaToolchain):
            return JavaProgram(toolchain, code, self._terms, planting)
        assert isinstance(toolchain, PythonToolchain)
        return PythonProgram(toolchain, code, self._terms, planting)


def _different(reason: str, counterexample: Counterexample) -> Verdict:
    return Verdict(Judgement.DIFFERENT, reason, counterexample=counterexample)
