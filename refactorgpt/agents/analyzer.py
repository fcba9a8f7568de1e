"""The Analyzer detects the language, and says what the code calls for, where and why, and what may be a bug."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from refactorgpt.backends.base import Backend
from refactorgpt.domain.findings import Bug, Finding
from refactorgpt.domain.snippet import Language, Snippet
from refactorgpt.languages.intake import take_in
from refactorgpt.languages.toolchain import Toolchain
from refactorgpt.smells.bugs import find_bugs

MOST_BUGS = 8


@dataclass
class AnalyzerAgent:
    backend: Backend

    @staticmethod
    def read(
        text: str, toolchains: Mapping[Language, Toolchain], language: Language | None, hint: Language | None
    ) -> Snippet:
        """Needs no backend, so that a paste which is not code is refused before a run starts."""
        return take_in(text, toolchains, language, hint)

    def analyze(self, code: str) -> list[Finding]:
        return self.backend.find(code)

    def bugs(self, code: str, crashes: Sequence[Bug]) -> list[Bug]:
        """Where the code and a crash show one fault, the crash has the input."""
        toolchain = self.backend.task.toolchain
        read = [*find_bugs(toolchain.program(code)), *toolchain.lint(code)] if toolchain.available else []
        by_line = {bug.lines[0]: bug for bug in [*reversed(read), *crashes]}
        shown = [by_line[line] for line in sorted(by_line)[:MOST_BUGS]]
        opinions = {bug.lines[0]: bug for bug in self.backend.task.log.bugs if bug.lines[0] not in by_line}
        return [*shown, *(opinions[line] for line in sorted(opinions))]
