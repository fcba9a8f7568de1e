import ast
import compileall
import functools
import platform
import tokenize
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from refactorgpt import resources
from refactorgpt.code.declared import Declared
from refactorgpt.code.program import Program
from refactorgpt.domain.errors import ToolFailed
from refactorgpt.domain.execution import Limits
from refactorgpt.domain.findings import Bug
from refactorgpt.domain.metrics import Metrics
from refactorgpt.domain.snippet import Language, Problem
from refactorgpt.languages.python import linting, metrics, syntax
from refactorgpt.languages.python.declared import declared_in
from refactorgpt.languages.python.dialect import read_program
from refactorgpt.languages.python.interpreter import Interpreter, named_interpreter, own_interpreter
from refactorgpt.languages.python.missing import Missing, missing_in
from refactorgpt.languages.toolchain import Toolchain
from refactorgpt.sandbox import Confined, Job, Sandbox, Standby

# A set of strings iterates in hash order, so without a fixed seed a program would differ from itself.
ENVIRONMENT = {"PYTHONHASHSEED": "0", "PYTHONUTF8": "1", "OPENBLAS_NUM_THREADS": "1", "MPLBACKEND": "Agg"}
MOST_DEPTH = 120
_program = functools.lru_cache(maxsize=8)(read_program)


class PythonToolchain(Toolchain):
    language = Language.PYTHON

    def __init__(self, sandbox: Sandbox, limits: Limits, interpreter: str | None = None) -> None:
        super().__init__(sandbox, limits)
        self._named = interpreter
        self._standby: Standby | None = None

    @functools.cached_property
    def interpreter(self) -> Interpreter:
        # The sandbox cannot write the guests' bytecode, and would compile them at every start.
        compileall.compile_dir(resources.GUEST, maxlevels=0, quiet=2)
        return named_interpreter(self._named) if self._named else own_interpreter()

    @property
    def runtime(self) -> str:
        return f"Python {self.interpreter.version}"

    def problem(self, code: str) -> Problem | None:
        return syntax.problem(code)

    def newer_syntax(self, code: str) -> Problem | None:
        if not (found := linting.newer_syntax(code)):
            return None
        version, line = found
        remedy = f"Start RefactorGPT with Python {version} or later."
        return Problem(f"Python {version}, and this is {platform.python_version()}. {remedy}", line)

    def too_deep(self, code: str) -> Problem | None:
        line = syntax.line_deeper_than(code, MOST_DEPTH)
        return Problem(f"more than {MOST_DEPTH} levels deep", line) if line else None

    def lint(self, code: str) -> list[Bug]:
        """A function that was cut from its file is expected to use names that are not there."""
        imports = [each for each in syntax.parse(code).body if isinstance(each, ast.Import | ast.ImportFrom)]
        is_whole = (bool(imports) or self.program(code).dialect.is_whole_program) and "import *" not in code
        found = (each for each in linting.lint(code) if each.rule in linting.BUGS and (is_whole or each.rule != "F821"))
        firsts = {each.message: each for each in reversed(list(found)) if not linting.is_about_an_import(each, code)}
        return [Bug(each.lines, f"{each.message.rstrip('.')} (Ruff's {each.rule}).") for each in firsts.values()]

    def missing(self, code: str) -> Missing:
        return missing_in(code, self.interpreter.modules)

    def stand_ins(self, code: str) -> tuple[str, ...]:
        """In a whole program, a name that is not there is a mistake, and it is run as it is."""
        missing = self.missing(code)
        is_a_mistake = missing.named == missing.names and self.program(code).dialect.is_whole_program
        return () if is_a_mistake else missing.named

    def structure(self, code: str) -> Metrics:
        return metrics.structure(self.program(code))

    def tokens(self, code: str) -> list[str]:
        return syntax.tokens(code)

    def without_prose(self, code: str) -> object:
        tree = ast.parse(code, syntax.FILENAME)
        for node in ast.walk(tree):
            if isinstance(node, ast.Module | ast.ClassDef | syntax.Definition):
                node.body = [statement for statement in node.body if not syntax.is_docstring(statement)]
        return ast.dump(tree)

    def comments(self, code: str) -> list[str]:
        docstrings = [node for node in ast.walk(syntax.parse(code)) if syntax.is_docstring(node)]
        remarks = [token.string for token in syntax.lex(code) if token.type == tokenize.COMMENT]
        return remarks + [ast.unparse(node) for node in docstrings]

    def declared(self, code: str) -> list[Declared]:
        return declared_in(code)

    def program(self, code: str) -> Program:
        return _program(code)

    def job(self, guest: str, *arguments: str, readable: Sequence[Path] = (), limits: Limits | None = None) -> Job:
        argv = (*self.interpreter.command, str(resources.GUEST / guest), *arguments)
        environment = ENVIRONMENT | self.interpreter.environment
        return Job(argv, limits or self.limits, (*self.interpreter.readable, resources.GUEST, *readable), environment)

    def warm_up(self) -> None:
        with suppress(ToolFailed):
            self._standby = self._standby or Standby(self.sandbox, self.job("measure.py"))

    def close(self) -> None:
        if self._standby:
            self._standby.close()

    @contextmanager
    def _measuring_guest(self, code: str) -> Iterator[Confined]:
        with self._standby.take() if self._standby else self.sandbox.start(self.job("measure.py")) as guest:
            yield guest
        if self._standby:
            self._standby.refill()

    def _packed(self, code: str) -> bytes:
        return code.encode()
