"""The checker's registry of languages. Nothing else in its shared code knows which one it has."""

from collections.abc import Callable

from refactorgpt.checker.java.program import JavaProgram
from refactorgpt.checker.program import CheckedProgram
from refactorgpt.checker.python.program import PythonProgram
from refactorgpt.domain.snippet import Language

PROGRAMS: dict[Language, Callable[..., CheckedProgram]] = {Language.PYTHON: PythonProgram, Language.JAVA: JavaProgram}
"""Each takes its toolchain, the code, the terms, the lines in which to plant faults, and any written stand-ins."""
