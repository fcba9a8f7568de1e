"""The agents. Each is written once, and those that write or judge code for themselves are given a backend.

The four for snippets are exported here. Project mode's are in planner, generator, compiler and tester.
"""

from refactorgpt.agents.analyzer import AnalyzerAgent
from refactorgpt.agents.fixer import FixerAgent
from refactorgpt.agents.refactor import RefactorAgent
from refactorgpt.agents.refine import RefineAgent

__all__ = ["AnalyzerAgent", "FixerAgent", "RefactorAgent", "RefineAgent"]
