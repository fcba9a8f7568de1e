import ast
import json
import re
from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any, Self

from refactorgpt.checker.inputs import Case, Kind, Routine, Way
from refactorgpt.checker.observation import Observation
from refactorgpt.checker.program import Locking, Program
from refactorgpt.checker.python import examples, testing
from refactorgpt.checker.python.classes import classes_of
from refactorgpt.checker.python.habits import constants_of, habits_of
from refactorgpt.checker.python.locking import locking_of
from refactorgpt.checker.python.sites import sites_of
from refactorgpt.checker.python.surface import Surface, public_names
from refactorgpt.checker.python.writing import Writer
from refactorgpt.checker.structure.graph import Form
from refactorgpt.checker.structure.python.forms import forms_of
from refactorgpt.domain.execution import Limits
from refactorgpt.domain.verdict import Fault
from refactorgpt.guest import planting as guest_planting
from refactorgpt.languages.python import syntax
from refactorgpt.languages.python.toolchain import PythonToolchain
from refactorgpt.sandbox import Job

_is_expression = lru_cache(maxsize=1024)(examples.is_expression)


class PythonProgram(Program):
    steps = 20_000
    command = "python program.py"

    def __init__(
        self, toolchain: PythonToolchain, code: str, examples_text: str, planting: Collection[int] = ()
    ) -> None:
        """`planting` has the lines in which to plant faults."""
        self._toolchain = toolchain
        self._tree = syntax.parse(code)
        self._from_user = examples.from_user(examples_text)
        self._classes = classes_of(self._tree)
        self._objects: dict[str, Kind] = {}
        self.code = code
        self.sites = sites_of(code)
        self.constants = constants_of(self._tree)
        self.remarks = [
            *toolchain.comments(code),
            *(ast.unparse(n)[1:-1].replace("\\n", "\n") for n in ast.walk(self._tree) if syntax.is_docstring(n)),
        ]
        self.habits = habits_of(self._tree)
        self._planting = sorted(planting)
        self.faults = [Fault(fault.line, fault.what) for fault in guest_planting.faults(self._tree, set(planting))]

    def forms(self, candidate: Self) -> tuple[Form, Form] | None:
        return forms_of(self.code, candidate.code)

    def locking(self, others: Collection[str]) -> dict[str, Locking]:
        return locking_of(self._tree, others)

    def install(self, folder: Path, original: Self, limits: Limits, variant: int, traced: bool) -> Job:
        fields = {name: known.shown for name, known in original._classes.items() if not name.startswith("_")}
        state = [name for name in original._public if name.isupper() and original.habits.has_state]
        setup = {
            "code": self.code,
            "fields": fields,
            "state": state,
            "traced": traced,
            "planting": self._planting,
            "stateless": not self.habits.has_state,
        }
        (folder / "setup.json").write_text(json.dumps(setup), encoding="utf-8")
        job = self._toolchain.job("probe.py", str(folder / "setup.json"), readable=[folder], limits=limits)
        return replace(job, environment={**job.environment, "PYTHONHASHSEED": str(variant)})

    def examples(self) -> list[Case]:
        return [*self._from_user, *(case for case in self._doctests if not examples.is_private(case))]

    def lessons(self) -> list[Case]:
        return [case for case in self._doctests if examples.is_private(case)]

    def lookups(self) -> dict[str, Case]:
        return {name: Case(examples=(name,)) for name in self._public}

    def loading(self) -> Case:
        return Case()

    def routines(self, watched: Sequence[Observation]) -> tuple[list[Routine], list[Case]]:
        # The first is the plain run.
        is_whole = bool(watched and (watched[0].calls or watched[0].prompts))
        surface = Surface(self._tree, self._classes, [call for each in watched for call in each.calls], is_whole)
        self._objects = {name: kind for name, kind in surface.objects.items() if not self._classes[name].members}
        return surface.routines, surface.seeds

    def learn(self, case: Case, observation: Observation) -> None:
        for index, call in enumerate(case.calls):
            if call.routine.way is not Way.SET and not call.routine.returns:
                call.routine.returns = self._objects.get(observation.types.get(index, ""))

    def encode(self, case: Case) -> dict[str, Any]:
        writer = Writer(case, self._names)
        calls = [writer.encode(call) for call in case.calls]
        for code in case.examples:
            # A bare name is only looked at. Calling what it names is left to inputs of the right kinds.
            calls.append({"code": code, "mode": "eval" if _is_expression(code) else "exec", "use": "(" in code})
        return {"calls": calls, "imports": "\n".join(writer.imports)}

    def write(self, case: Case) -> list[str]:
        writer = Writer(case, self._names)
        statements = [*(line for call in case.calls for line in writer.statements(call)), *case.examples]
        return [*writer.imports, *statements] or ["import program"]

    def remark(self, text: str) -> str:
        return f"# {text}"

    def write_tests(self, observed: Sequence[tuple[Case, Observation]], name: str) -> tuple[str, str]:
        stem = re.sub(r"\W", "_", Path(name).stem)
        return f"test_{stem}.py", testing.write_tests(observed, name, self._names, self.habits.files)

    @cached_property
    def _doctests(self) -> list[Case]:
        return list(examples.doctests(self._tree))

    @cached_property
    def _public(self) -> list[str]:
        return list(dict.fromkeys(public_names(self._tree, self._classes)))

    @cached_property
    def _names(self) -> set[str]:
        """Those that a variable of ours must not hide."""
        defined = {node.name for node in self._tree.body if isinstance(node, syntax.Definition | ast.ClassDef)}
        return defined | {
            "list",
            "set",
            "dict",
            "iter",
            "float",
            "date",
            "deque",
            "range",
            "bytes",
            "str",
            "print",
            "load",
        }
