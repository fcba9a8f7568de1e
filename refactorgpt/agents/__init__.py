"""The four agents. Each is written once, and is given a backend."""

from refactorgpt.agents.analyzer import AnalyzerAgent
from refactorgpt.agents.fixer import FixerAgent
from refactorgpt.agents.refactor import RefactorAgent
from refactorgpt.agents.refine import RefineAgent

__all__ = ["AnalyzerAgent", "FixerAgent", "RefactorAgent", "RefineAgent"]
