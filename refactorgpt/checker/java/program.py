import json
import math
import re
from collections.abc import Collection, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, Self

from refactorgpt.checker.answers import GETTERS
from refactorgpt.checker.inputs import Call, EntryPoint, Input, Way
from refactorgpt.checker.java import chance, examples, stand_ins, testing
from refactorgpt.checker.java.instrumenting import Instrumented
from refactorgpt.checker.java.locking import locking_of
from refactorgpt.checker.java.patterns import patterns_of
from refactorgpt.checker.java.planting import Planted, faults
from refactorgpt.checker.java.surface import Surface, constants_in
from refactorgpt.checker.java.writing import Writer
from refactorgpt.checker.observation import Observation
from refactorgpt.checker.program import DATA_FILE, FILE_NAME, CheckedProgram, Locking, Terms, Traits
from refactorgpt.checker.structure.graph import NormalForm
from refactorgpt.checker.structure.java.forms import forms_of
from refactorgpt.domain.errors import Refused, ToolFailed
from refactorgpt.domain.execution import Limits
from refactorgpt.domain.verdict import Counterexample, Fault
from refactorgpt.languages.java.stand_ins import Stubs
from refactorgpt.languages.java.toolchain import JavaToolchain, is_main, main_class
from refactorgpt.languages.java.tree import CLASSES, PRIMITIVES, JavacNode
from refactorgpt.sandbox import Job

# Fast throws would drop the traces that tell which line failed, and the messages would name local variables.
OPTIONS = (
    "-XX:+UnlockExperimentalVMOptions",
    "-XX:-ShowCodeDetailsInExceptionMessages",
    "-XX:-OmitStackTraceInFastThrow",
    # As usual, but without the time, which the JDK reads from the real clock.
    "-Djava.util.logging.SimpleFormatter.format=%2$s%n%4$s: %5$s%6$s%n",
)
COPY_DEPTH = 10_000
"""The instrumented copy is deeper than a paste may be."""
UNUSUAL = ((math.nan, "isNaN"), (math.inf, "isInfinite|isFinite"))
"""Numbers that are passed only to code which asks for them."""
FILES = re.compile(r"java\.(io\.(File\w*|RandomAccessFile|PrintWriter)|nio\.file\.\w+)$")
OUTWARD = re.compile(r"java\.(net|sql|nio\.channels|lang\.(reflect|invoke|Process|Runtime$))|javax\.")


class ExamplesDoNotCompile(Refused):
    pass


class JavaProgram(CheckedProgram):
    steps = 200_000

    def __init__(
        self,
        toolchain: JavaToolchain,
        code: str,
        terms: Terms,
        planting: Collection[int] = (),
        stubs: Stubs | None = None,
    ) -> None:
        """`planting` has the lines in which to plant faults."""
        self.stood_in = toolchain.stand_ins(code) if stubs else ()
        self._written = code, toolchain.tree(code)
        self._imports = stubs.imports(code) if stubs else {}
        code, self._unit = stubs.version(code) if stubs else self._written
        self._toolchain = toolchain.beside(stubs.source) if stubs else toolchain
        self._stubs = stubs
        self._terms = terms
        self._examples = [text for text in (terms.examples.strip(), *terms.tests) if text]
        self.from_tests = [Input(examples=(text,)) for text in terms.tests]
        self._first = next((node for node in self._unit.children if node.kind in CLASSES), None)
        self._main = main_class(self._unit) or ""
        neighbours = [toolchain.tree(text) for text in toolchain.surroundings.neighbours]
        self._surface = Surface(self._unit, neighbours, stubs.types if stubs else None)
        self.code = code
        self.constants = constants_in([node for node in self._unit.walk() if node.kind != "VARIABLE"])
        self.constants = [value for value in self.constants if not isinstance(value, float) or math.isfinite(value)]
        self.constants += [number for number, asks in UNUSUAL if re.search(asks, code)]
        self.traits = _traits(self._unit, self.constants, bool(self._main))
        if stubs:
            self.traits = replace(self.traits, stands_in=True, remembers=stand_ins.remembers(self._unit, stubs.types))
        self._copy, self._classes = self._instrument(faults(code, self._unit, planting))
        self.sites = self._copy.sites
        self.faults = [Fault(fault.line, fault.what) for fault in self._copy.faults]
        self.remarks = toolchain.comments(code)

    def forms(self, candidate: Self) -> tuple[NormalForm, NormalForm] | None:
        return forms_of(*((each.code, each._unit, each._copy.numbers) for each in (self, candidate)))

    def locking(self, others: Collection[str]) -> dict[str, Locking]:
        return locking_of(self._unit, others)

    def patterns(self) -> set[str]:
        return patterns_of(self._unit)

    @property
    def command(self) -> str:
        return f"java {self._main}"

    def install(self, folder: Path, original: Self, limits: Limits, variant: int, traced: bool) -> Job:
        classes = self._with_examples() if self._examples else self._classes
        classes = classes if traced else self._toolchain.compile(self.code).classes or b""
        writer = Writer(Input(), original._surface.kinds.binary)
        state = [
            writer.encode(Call(routine))
            for routine in original._surface.routines
            if routine.way is Way.GET and routine.origin.symbol.kind == "FIELD" and original.traits.has_state
        ]
        setup = {"lines": [(site.first, site.last) for site in self.sites], "comparisons": self._copy.comparisons}
        setup |= {"fields": original._surface.shown, "state": state, "main": original._main or self._main}
        setup["stateless"] = not self.traits.has_state
        setup["missing"] = self._stand_ins(self._stubs, original) if self._stubs else None
        around = self._toolchain.surroundings
        setup |= {"folders": list(map(str, around.folders)), "jars": list(map(str, around.jars))}
        (folder / "classes").write_bytes(classes)
        (folder / "setup.json").write_text(json.dumps(setup, separators=(",", ":")), encoding="ascii")
        # With the hash code 2, every identity hash is the same; with 5, they are drawn as usual.
        options = (*OPTIONS, f"-XX:hashCode={5 if variant else 2}", f"-Drefactorgpt.variant={variant}")
        return self._toolchain.job(*options, "refactorgpt.guest.Probe", str(folder), readable=[folder], limits=limits)

    def examples(self) -> list[Input]:
        fields = [r for r in self._surface.routines if r.way is Way.GET and r.origin.symbol.kind == "FIELD"]
        return [*(Input(examples=(text,)) for text in self._examples), *(Input((Call(field),)) for field in fields)]

    def routines(self, watched: Sequence[Observation]) -> tuple[list[EntryPoint], list[Input]]:
        return self._surface.routines, []

    def losses(self, candidate: Self) -> dict[str, Counterexample]:
        lost = self._surface.losses(candidate._surface)
        if self._stubs:
            lost |= stand_ins.changed_marks(self._written, candidate._written)
            for name, home in self._imports.items():
                if (other := candidate._imports.get(name, home)) != home and name != "*":
                    lost[name] = Counterexample(name, f"is {home}", f"is {other}")
        return lost

    def encode(self, case: Input) -> dict[str, Any]:
        if case.examples and self._first and self._first.symbol:
            name = examples.method_name(self._examples.index(case.examples[0]))
            call = {"is": "call", "way": "method", "owner": self._first.symbol.binary, "name": name}
            return {"calls": [call]}
        writer = Writer(case, self._surface.kinds.binary)
        return {"calls": [writer.encode(call) for call in case.calls]}

    def write(self, case: Input) -> list[str]:
        writer = Writer(case, self._surface.kinds.binary)
        return [*(line for call in case.calls for line in writer.statements(call)), *case.examples]

    def remark(self, text: str) -> str:
        return f"// {text}"

    def testable(self, cases: list[Input]) -> list[Input]:
        """JUnit keeps static state from test to test, so a program that has some gets one long test."""
        cases = [case for case in cases if not (self.traits.files and case.stdin.data)]
        if not self.traits.has_state:
            return cases
        longest = max(cases, key=lambda case: len(case.calls), default=Input())
        unbound = [call for case in cases for call in case.with_calls([c for c in case.calls if not c.binds]).calls]
        return [replace(longest, calls=(*longest.calls, *unbound[:40])) if longest.calls else longest]

    def write_tests(self, observed: Sequence[tuple[Input, Observation]], name: str) -> tuple[str, str]:
        first = self._first.symbol if self._first else None
        package, _, simple = (first.qualified if first else "CheckedProgram").rpartition(".")
        main = self._main.replace("$", ".")
        return f"{simple}Test.java", testing.write_tests(
            observed, package, f"{simple}Test", main, self._surface.kinds.binary
        )

    def _stand_ins(self, stubs: Stubs, original: Self) -> dict[str, Any]:
        fields = (node for node in self._unit.walk() if node.kind == "VARIABLE" and node.role == "members")
        return stubs.facts | {
            "injected": [node.name for node in fields],
            "nullable": stand_ins.nullable_members(original._unit),
            "guards": stand_ins.guards(self.code, self._unit),
            "getters": GETTERS,
            "pure": self._terms.pure,
        }

    def _instrument(self, planted: list[Planted]) -> tuple[Instrumented, bytes]:
        for thorough, chosen in [(True, planted), *([(True, [])] if planted else []), (False, [])]:
            copy = Instrumented(self.code, self._unit, thorough, chosen, bool(self._stubs), self._terms.unused)
            compilation = self._toolchain.compile(copy.text(), False, COPY_DEPTH)
            if compilation.classes:
                return copy, compilation.classes
        raise ToolFailed(
            "cannot_instrument", f"The checker could not prepare this code: {compilation.errors[0].problem}."
        )

    def _with_examples(self) -> bytes:
        first = self._first
        end = first.end - 1 if first and first.end > 0 else len(self.code)
        compilation = self._toolchain.compile(
            self._copy.text((end, ";" + examples.as_methods(self._examples))), False, COPY_DEPTH
        )
        if not compilation.classes:
            raise ExamplesDoNotCompile(
                "bad_examples", f"Your examples do not compile: {compilation.errors[0].problem.message}"
            )
        return compilation.classes


def _traits(unit: JavacNode, constants: list[object], has_main: bool) -> Traits:
    nodes = list(unit.walk())
    symbols = {node.symbol for node in nodes if node.symbol}
    paths = {symbol.path for symbol in symbols if not symbol.own}
    uses_files = any(map(FILES.match, paths))
    arguments = {p for node in nodes if is_main(node) and node.symbol for p in node.symbol.members}
    fields = [s for s in symbols if s.own and s.kind == "FIELD" and s.owner and (s.static or s.owner.kind == "ENUM")]
    named = [text for text in constants if isinstance(text, str) and FILE_NAME.fullmatch(text)]
    return Traits(
        has_script=has_main,
        has_state=uses_files
        or any("final" not in s.flags or s.type not in (*PRIMITIVES, "java.lang.String") for s in fields)
        or any(node.kind == "BLOCK" and node.role == "members" for node in nodes),
        reads_input=bool({"java.lang.System.in", "java.lang.IO"} & paths),
        reads_arguments=any(node.kind == "IDENTIFIER" and node.symbol in arguments for node in nodes),
        varies=any(map(chance.varies, paths)),
        reaches_out=uses_files or any(map(OUTWARD.match, paths)),
        files=tuple(dict.fromkeys([DATA_FILE, *named[:4]])) if uses_files else (),
    )
