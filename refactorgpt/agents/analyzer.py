from collections.abc import Mapping
from dataclasses import dataclass

from refactorgpt.backends.base import Backend
from refactorgpt.domain.run import Finding
from refactorgpt.domain.snippet import Language, Snippet
from refactorgpt.languages.intake import take_in
from refactorgpt.languages.toolchain import Toolchain


@dataclass
class AnalyzerAgent:
    """Detects the language, and says which techniques the code calls for, where, and why."""

    backend: Backend

    @staticmethod
    def read(
        text: str, toolchains: Mapping[Language, Toolchain], language: Language | None, hint: Language | None
    ) -> Snippet:
        """Needs no backend, so that a paste which is not code is refused before a run starts."""
        return take_in(text, toolchains, language, hint)

    def analyze(self, code: str) -> list[Finding]:
        return self.backend.find(code)
