"""Compiles a paste again and again, and fills in what javac misses, until it compiles."""

import copy
import re
from collections.abc import Callable, Collection, Sequence
from typing import Any

from refactorgpt.domain.snippet import Problem
from refactorgpt.languages.java.compiler import Compilation, CompilerError
from refactorgpt.languages.java.stand_ins import files, naming_types, writing
from refactorgpt.languages.java.stand_ins.inferring import Round
from refactorgpt.languages.java.stand_ins.mending import Mender, complete
from refactorgpt.languages.java.stand_ins.model import FIELD, Member, Model
from refactorgpt.languages.java.stand_ins.patching import OUTSIDE, Hides, Patched, Patcher, is_missing, outside_classes
from refactorgpt.languages.java.tree import JavacNode, Symbol

MOST_ROUNDS = 16
NAMESAKE = re.compile(r"location: (?:class|interface|variable \w+ of type) ((?:javax?|org)\.(?!lang\.[A-Z])[\w.]+)")
"""A class of the JDK that lacks a member which is used on it. The imports that were cut off named another."""
Compile = Callable[[str, tuple[str, ...]], Compilation]
"""Takes the code, and the other files."""


class Stubs:
    """The stand-ins for one or two versions of a paste."""

    def __init__(self, compile_: Compile, original: str, is_cut: bool, hides: Hides) -> None:
        bare = compile_(original, ()).tree
        assert bare
        package = next((original[n.start : n.end] for top in bare.all("package") for n in top.all("packageName")), "")
        methods = (each.symbol for top in bare.all("typeDecls") for each in top.all("members") if each.kind == "METHOD")
        self.problem: CompilerError | None = None
        """What kept a version from compiling."""
        self._compile = compile_
        self._hides = hides
        self._model = Model(package)
        self._original = original
        self._pasted = {each.name for each in methods if each and is_cut}
        self._patchers: dict[str, Patcher] = {}
        self._settle([original])

    def with_version(self, code: str) -> "Stubs":
        """Itself if it serves that version too."""
        if not self._compiled(code)[1].errors:
            return self
        other = copy.copy(self)
        other._model, other._patchers = copy.deepcopy(self._model), dict(self._patchers)
        other._settle([code, self._original])
        known = self._own_members()
        if guessed := [
            key for key, is_static in other._own_members().items() if is_static and not known.get(key, True)
        ]:
            other.problem = CompilerError("", Problem(f"nothing shows that `{guessed[0][1]}` is static"))
        return other

    @property
    def source(self) -> str:
        return writing.source(self._model)

    @property
    def types(self) -> list[str]:
        """The names by which javac knows those that were written."""
        start = f"{self._model.package}." if self._model.package else ""
        return [start + name for name, stub in self._model.stubs.items() if not stub.is_own]

    @property
    def facts(self) -> dict[str, Any]:
        """What the guest needs to answer well."""
        model = self._model
        constants: dict[str, list[str]] = {}
        for stub in model.stubs.values():
            for member in stub.members.values():
                if _is_a_static_field(member) and member.result and member.name.isupper():
                    constants.setdefault(model.plain(member.result.name), []).append(f"{stub.name}.{member.name}")
        subtypes = {name: stub.subtypes for name, stub in model.stubs.items() if stub.subtypes}
        return {
            "package": model.package,
            "constants": {name: found for name, found in constants.items() if model.foreign(name)},
            "subtypes": subtypes | {"java.lang.Object": model.tested},
            "holders": [
                name for name, stub in model.stubs.items() if any(map(_is_a_static_field, stub.members.values()))
            ],
            "compared": [name for name, stub in model.stubs.items() if stub.is_compared],
            "written": [name for name, stub in model.stubs.items() if not stub.is_own],
        }

    def imports(self, code: str) -> dict[str, str]:
        return self._patcher(code).imported

    def version(self, code: str) -> tuple[str, JavacNode]:
        """The text that compiles, and its tree without what was added."""
        patched, compilation = self._compiled(code)
        assert compilation.tree
        return patched.text, compilation.tree

    def _own_members(self) -> dict[tuple[str, str], bool]:
        """Whether each that the paste's classes lack is static."""
        stubs = (stub for stub in self._model.stubs.values() if stub.is_own)
        return {(stub.name, member.name): member.is_static for stub in stubs for member in stub.members.values()}

    def _patcher(self, code: str) -> Patcher:
        if code not in self._patchers:
            original = None if code == self._original else self._patcher(self._original)
            self._patchers[code] = Patcher(code, self._compile(code, ()), self._hides, self._pasted, original)
        return self._patchers[code]

    def _compiled(self, code: str) -> tuple[Patched, Compilation]:
        patched = self._patcher(code).patched(self._model)
        compilation = self._compile(patched.text, (self.source,))
        if compilation.tree:
            _prune(compilation.tree, patched.added)
        return patched, compilation

    def _settle(self, versions: Sequence[str]) -> None:
        for code in versions:
            patcher = self._patcher(code)
            naming_types.note_own_classes(patcher.unit, code, self._model)
            naming_types.note_missing_types(patcher.unit, code, patcher, self._model)
        for _ in range(MOST_ROUNDS):
            before = self._texts(versions)
            problems = list(filter(None, map(self._round, versions)))
            if self._texts(versions) == before:
                break
        else:
            problems = [each for code in versions for each in self._compiled(code)[1].errors]
        self.problem = problems[0] if problems else None

    def _texts(self, versions: Sequence[str]) -> list[str]:
        return [self.source, *(self._patcher(code).patched(self._model).text for code in versions)]

    def _round(self, code: str) -> CompilerError | None:
        patched, compilation = self._compiled(code)
        unit, errors = compilation.tree, compilation.errors
        for error in (each for each in errors if each.file):
            complete(self._model, error)
        if unit:
            by_span = {(node.start, node.end): node for node in unit.walk() if node.kind != "EXPRESSION_STATEMENT"}
            placed = [(each, by_span[each.span]) for each in errors if not each.file and each.span in by_span]
            failing = {node for error, node in placed if _lacks_a_member(error.code, error.wording, node)}
            naming_types.note_own_classes(unit, patched.text, self._model)
            count = len(self._model.stubs)
            naming_types.note_missing_types(unit, patched.text, self._patcher(code), self._model)
            if count == len(self._model.stubs):
                done = Round(self._model, unit, failing, _known_results(self._patcher(code)))
                done.run()
                for error, node in placed:
                    Mender(done).mend(error, node)
        return errors[0] if errors else None


def stubs_for(compile_: Compile, code: str, is_cut: bool) -> Stubs:
    """Where the JDK's own classes cannot be stood in for, they are left to the sandbox."""
    cast = Stubs(compile_, code, is_cut, outside_classes)
    bare = compile_(code, ()).tree
    if cast.problem and is_cut and (namesake := NAMESAKE.search(cast.problem.wording)):
        return Stubs(compile_, code, is_cut, lambda unit: outside_classes(unit) | _called(namesake[1], unit))
    return (
        Stubs(compile_, code, is_cut, lambda unit: set()) if cast.problem and bare and outside_classes(bare) else cast
    )


def _called(name: str, unit: JavacNode) -> set[Symbol]:
    return {node.symbol for node in unit.walk() if node.symbol and node.symbol.qualified == name}


def lacks(unit: JavacNode) -> tuple[str, ...]:
    """The names of what is missing or leads outside, types first."""
    outside = outside_classes(unit)
    nodes = (node for top in unit.all("typeDecls") for node in top.walk() if node.kind == "IDENTIFIER")
    names = dict.fromkeys(n.name for n in nodes if (is_missing(n) or n.symbol in outside) and not _is_a_mark(n))
    ordered = sorted(names, key=lambda name: name.isupper() or not name[0].isupper())
    return (*ordered, *(["files that are not here"] if files.reads_a_far_file(unit) else []))


def _is_a_static_field(member: Member) -> bool:
    return member.shape is FIELD and member.is_static


def _is_a_mark(node: JavacNode) -> bool:
    return node.name == "super" or any(each.kind == "ANNOTATION" for each in node.ancestors())


def _lacks_a_member(code: str, wording: str, node: JavacNode) -> bool:
    if "cant.apply" in code:
        return "converted" not in wording and ("differ in length" in wording or "no suitable" in wording)
    return "cant.resolve" in code or ("invalid.mref" in code and "cannot find" in wording)


def _known_results(patcher: Patcher) -> dict[tuple[str, int], str]:
    hidden = {each.qualified: each.name for each in patcher.hidden if not each.owner}
    calls = (node for node in patcher.unit.walk() if node.kind == "METHOD_INVOCATION" and node.symbol)
    return {
        (node["methodSelect"].name, len(node.all("arguments"))): hidden.get(node.type, node.type)
        for node in calls
        if node.symbol and node.symbol.owner and patcher.hidden and OUTSIDE.match(node.symbol.owner.qualified)
        if node.type in hidden or not (node.type in ("", "void") or OUTSIDE.search(node.type))
    }


def _prune(unit: JavacNode, added: Collection[tuple[int, int]]) -> None:
    """What was added to a class counts as foreign to it."""
    for node in unit.walk():
        gone = [each for each in node.children if any(start <= each.start < end for start, end in added)]
        node.children = [each for each in node.children if each not in gone] if gone else node.children
        for symbol in (each.symbol for each in gone if each.role == "members" and each.symbol):
            symbol.own = False
            if node.symbol:
                node.symbol.members = [each for each in node.symbol.members if each is not symbol]
