"""The four agents for a snippet. Each is written once, and those that write or judge code are given a backend."""

from refactorgpt.agents.analyzer import AnalyzerAgent
from refactorgpt.agents.fixer import FixerAgent
from refactorgpt.agents.refactor import RefactorAgent
from refactorgpt.agents.refine import RefineAgent

__all__ = ["AnalyzerAgent", "FixerAgent", "RefactorAgent", "RefineAgent"]
