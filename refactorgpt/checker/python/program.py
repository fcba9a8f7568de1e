import ast
import json
import re
from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any, Self

from refactorgpt.checker.answers import GETTERS
from refactorgpt.checker.inputs import EntryPoint, Input, Kind, Way
from refactorgpt.checker.observation import Observation
from refactorgpt.checker.program import CheckedProgram, Locking, Terms
from refactorgpt.checker.python import examples, loading, stand_ins, testing
from refactorgpt.checker.python.classes import classes_of
from refactorgpt.checker.python.locking import locking_of
from refactorgpt.checker.python.patterns import patterns_of
from refactorgpt.checker.python.sites import sites_of
from refactorgpt.checker.python.surface import Surface, public_names
from refactorgpt.checker.python.traits import constants_of, traits_of
from refactorgpt.checker.python.type_tests import tested_types
from refactorgpt.checker.python.writing import Writer
from refactorgpt.checker.structure.graph import NormalForm
from refactorgpt.checker.structure.python.forms import forms_of
from refactorgpt.domain.execution import Limits
from refactorgpt.domain.verdict import Fault
from refactorgpt.guest import planting as guest_planting
from refactorgpt.languages.python import syntax
from refactorgpt.languages.python.missing import BESIDE
from refactorgpt.languages.python.toolchain import PythonToolchain
from refactorgpt.sandbox import Job

_is_expression = lru_cache(maxsize=1024)(examples.is_expression)


class PythonProgram(CheckedProgram):
    steps = 20_000
    command = "python program.py"

    def __init__(
        self, toolchain: PythonToolchain, code: str, terms: Terms, planting: Collection[int] = (), stubs: None = None
    ) -> None:
        """`planting` has the lines in which to plant faults."""
        self._toolchain = toolchain
        self._tree = syntax.parse(code)
        self._from_user = examples.from_user(terms.examples)
        self.from_tests = [case for text in terms.tests for case in examples.from_user(text)]
        self._terms = terms
        self._missing = toolchain.missing(code)
        self._is_cut = terms.is_cut or stand_ins.holds_methods_alone(self._tree, self._missing)
        self._sorts: dict[str, dict[str, Any]] | None = {}
        self._classes = classes_of(self._tree)
        self._objects: dict[str, Kind] = {}
        self.code = code
        self.sites = sites_of(code, self._is_cut)
        self.constants = constants_of(self._tree)
        self.remarks = [
            *(comment for comment in toolchain.comments(code) if comment.startswith("#")),
            *(ast.literal_eval(ast.unparse(n)) for n in syntax.walk(self._tree) if syntax.is_docstring(n)),
        ]
        self.modules = self._missing.modules
        self.stood_in = stand_ins.stood_in(self._tree, self._missing, self._classes)
        self.traits = traits_of(self._tree)
        if self.stood_in or self._missing.imports:
            self.traits = replace(self.traits, stands_in=True, remembers=stand_ins.remembers(self._tree, self._missing))
        self._planting = sorted(planting)
        self.faults = [Fault(fault.line, fault.what) for fault in guest_planting.faults(self._tree, set(planting))]

    def forms(self, candidate: Self) -> tuple[NormalForm, NormalForm] | None:
        return forms_of(self.code, candidate.code)

    def locking(self, others: Collection[str]) -> dict[str, Locking]:
        return locking_of(self._tree, others)

    def patterns(self) -> set[str]:
        return patterns_of(self._tree)

    def tested_types(self) -> set[str]:
        return tested_types(self._tree)

    def install(self, folder: Path, original: Self, limits: Limits, variant: int, traced: bool) -> Job:
        fields = {name: known.shown for name, known in original._classes.items() if not name.startswith("_")}
        state = [name for name in original._public if name.isupper() and original.traits.has_state]
        shared = (name for node in syntax.walk(original._tree) if isinstance(node, ast.Global) for name in node.names)
        state += sorted(set(shared).intersection(original._missing.names))
        setup = {
            "code": self.code,
            "fields": fields,
            "state": state,
            "traced": traced,
            "planting": self._planting,
            "stateless": not self.traits.has_state and not original.traits.stands_in,
            "variables": None if original.traits.stands_in else loading.variables_of(self._tree),
            "needed": loading.needed_by_functions(self._tree, self._missing.modules),
            "missing": original._stand_ins(self) if original.traits.stands_in else None,
        }
        (folder / "setup.json").write_text(json.dumps(setup), encoding="utf-8")
        job = self._toolchain.job("probe.py", str(folder / "setup.json"), readable=[folder], limits=limits)
        return replace(job, environment={**job.environment, "PYTHONHASHSEED": str(variant)})

    def examples(self) -> list[Input]:
        return [*self._from_user, *(case for case in self._borrowed if not examples.is_private(case))]

    def lessons(self) -> list[Input]:
        return [case for case in self._borrowed if examples.is_private(case)]

    def lookups(self) -> dict[str, Input]:
        return {name: Input(examples=(name,)) for name in self._public}

    def loading(self) -> Input:
        return Input()

    def routines(self, watched: Sequence[Observation]) -> tuple[list[EntryPoint], list[Input]]:
        # The first is the plain run.
        is_whole = bool(watched and (watched[0].calls or watched[0].prompts))
        calls = [call for each in watched for call in each.calls]
        surface = Surface(self._tree, self._classes, calls, is_whole, self._is_cut, bool(self.stood_in))
        self._objects = {name: kind for name, kind in surface.objects.items() if not self._classes[name].members}
        return surface.routines, surface.seeds

    def rehearse(self, run: Callable[[], Sequence[Observation]]) -> None:
        if self.stood_in:
            self._sorts = None
            self._sorts = stand_ins.sorts_of(run())

    def learn(self, case: Input, observation: Observation) -> None:
        for index, call in enumerate(case.calls):
            if call.routine.way is not Way.SET and not call.routine.returns:
                call.routine.returns = self._objects.get(observation.types.get(index, ""))

    def encode(self, case: Input) -> dict[str, Any]:
        writer = Writer(case, self._names)
        calls = [writer.encode(call) for call in case.calls]
        for code in case.examples:
            # A bare name is only looked at. Calling what it names is left to inputs of the right kinds.
            calls.append({"code": code, "mode": "eval" if _is_expression(code) else "exec", "use": "(" in code})
        encoded = {"calls": calls, "imports": "\n".join(writer.imports)}
        return encoded | (
            {"sorts": self._sorts or {}, "rehearsal": self._sorts is None} if self.traits.stands_in else {}
        )

    def write(self, case: Input) -> list[str]:
        writer = Writer(case, self._names)
        statements = [*(line for call in case.calls for line in writer.statements(call)), *case.examples]
        return [*writer.imports, *statements] or ["import program"]

    def remark(self, text: str) -> str:
        return f"# {text}"

    def write_tests(self, observed: Sequence[tuple[Input, Observation]], name: str) -> tuple[str, str]:
        stem = re.sub(r"\W", "_", Path(name).stem)
        return f"test_{stem}.py", testing.write_tests(observed, name, self._names, self.traits.files)

    def _stand_ins(self, version: Self) -> dict[str, Any]:
        """For the probe of this version. A name that only a new version lacks is a mistake, and gets none."""
        missing = self._missing
        subscripts = (node.slice for node in syntax.walk(self._tree) if isinstance(node, ast.Subscript))
        return {
            "names": missing.names,
            "modules": [*missing.modules, *version._missing.modules, *(BESIDE if self.stood_in else ())],
            "imports": [*missing.imports, *(version._missing.imports if self._is_cut else ())],
            "public": self._public,
            "texts": [each for each in self.constants if isinstance(each, str) and len(each) < 40],
            "positions": [
                0,
                1,
                2,
                3,
                *(n.value for n in subscripts if isinstance(n, ast.Constant) and type(n.value) is int),
            ],
            "getters": GETTERS,
            "pure": self._terms.pure,
        }

    @cached_property
    def _borrowed(self) -> list[Input]:
        """The examples that were written for another purpose, and so may use private names."""
        return [*examples.doctests(self._tree), *self.from_tests]

    @cached_property
    def _public(self) -> list[str]:
        return list(dict.fromkeys(public_names(self._tree, self._classes, self._is_cut)))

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
