"""What the class-level techniques share: finding every use of a member, and knowing when that is not possible."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from refactorgpt.code.routine import Routine
from refactorgpt.code.source import KEEP, Edit, splice
from refactorgpt.domain.project import Changes
from refactorgpt.domain.snippet import Language
from refactorgpt.languages.java import lexer
from refactorgpt.languages.java.dialect import JavaDialect
from refactorgpt.languages.java.tree import JavacNode, Symbol
from refactorgpt.techniques.base import Phase, Technique, Wishes
from refactorgpt.techniques.support.codebase import Codebase

NAMING = ("IDENTIFIER", "MEMBER_SELECT", "MEMBER_REFERENCE")
# Serialization and the launcher find these by name.
FOUND_BY_NAME = re.compile(r"main|serial\w+|(read|write)(Object\w*|Resolve|Replace)")


@dataclass(frozen=True)
class ClassMove:
    technique: str
    lines: tuple[int, int]
    why: str
    changes: Changes
    key: str
    names: tuple[str, ...] = ()


@dataclass(frozen=True)
class Mention:
    path: str
    node: JavacNode

    @property
    def call(self) -> JavacNode | None:
        return self.node.parent if self.node.role == "methodSelect" else None


class ClassTechnique(Technique):
    """It changes a class's members together with their users, in any file, and so edits text by javac's own trees."""

    language = Language.JAVA
    needs_a_project = True
    phase = Phase.DIVIDE
    dialect: JavaDialect

    def __init__(self, codebase: Codebase, path: str, may_change_api: bool, wishes: Wishes) -> None:
        super().__init__(codebase.program(path), wishes)
        self.codebase = codebase
        self.wishes = wishes
        self.path = path
        self.source = self.dialect.source
        self.may_change_api = may_change_api
        self.edits: dict[str, list[Edit]] = defaultdict(list)
        """Those of the move that is being made."""

    def moves(self) -> Iterator[ClassMove]:
        for node in self.dialect.tree.children:
            if node.kind in ("CLASS", "ENUM") and node.symbol:
                yield from self.look_at_class(node, node.symbol)

    def look_at_class(self, declaration: JavacNode, owner: Symbol) -> Iterable[ClassMove]:
        return ()

    def dialect_of(self, path: str) -> JavaDialect:
        dialect = self.codebase.program(path).dialect
        assert isinstance(dialect, JavaDialect)
        return dialect

    def methods(self, declaration: JavacNode) -> list[tuple[JavacNode, Symbol, Routine]]:
        """Those that have a body."""
        read = {each.function.origin.start: each for each in self.routines if each.function.origin and each.owner}
        found = members(declaration, "METHOD")
        return [(node, symbol, read[node.start]) for node, symbol in found if node.start in read]

    def mentions(self, member: JavacNode) -> list[Mention] | None:
        """Every use of a field or method. None if it must stay as it is, or may have uses that cannot be seen."""
        symbol, workspace = member.symbol, self.codebase.workspace
        assert symbol and symbol.owner
        is_open = bool({"public", "protected"} & set(symbol.flags))
        is_virtual = symbol.kind == "METHOD" and not symbol.static and "private" not in symbol.flags
        has_strangers = not workspace.graph.used_by[workspace.name_of(self.path)] <= workspace.paths.keys()
        if (
            (is_open and not self.may_change_api)
            or (is_virtual and (len(symbol.owner.lineage) > 2 or _is_of_object(symbol)))
            # A serial version is worked out from the members that are not private.
            or (symbol.visible and (has_strangers or "java.io.Serializable" in symbol.owner.lineage))
            or any(modifiers.children for modifiers in member.all("modifiers"))
            or {"native", "abstract"} & set(symbol.flags)
            or FOUND_BY_NAME.fullmatch(symbol.name)
        ):
            return None
        found: list[Mention] = []
        for path in self.files_with(symbol.name):
            if any(token == f'"{symbol.name}"' for token in lexer.tokens(self.codebase.text(path))):
                return None
            if path == self.path or symbol.visible:
                uses = self._uses_in(path, symbol, is_virtual)
                if uses is None or (uses and workspace.is_test(path) and not self.may_change_api):
                    return None
                found += uses
        return found

    def files_with(self, word: str) -> list[str]:
        pattern = re.compile(rf"(?<![\w$]){re.escape(word)}(?![\w$])")
        paths = dict.fromkeys((*self.codebase.workspace.paths.values(), *self.codebase.changes))
        return [path for path in paths if pattern.search(self.codebase.text(path))]

    def is_linked(self, symbol: Symbol) -> bool:
        """Whether Javadoc points at it."""
        return any(
            re.search(rf"#{re.escape(symbol.name)}\b", self.codebase.text(p)) for p in self.files_with(symbol.name)
        )

    def text(self, node: JavacNode) -> str:
        return self.source.code[node.start : node.end]

    def move(self, member: JavacNode, why: str, names: Sequence[str] = (), added: Changes | None = None) -> ClassMove:
        """Of the edits gathered so far."""
        assert member.symbol
        edits, self.edits = self.edits, defaultdict(list)
        changes = {path: self._edited(path, edits[path]) for path in dict.fromkeys((self.path, *edits))}
        lines = self.source.line(member.start), self.source.line(member.end - 1)
        return ClassMove(
            self.name, lines, why, changes | dict(added or {}), f"{self.name} {member.symbol.key}", tuple(names)
        )

    def _edited(self, path: str, edits: Iterable[Edit]) -> str:
        """Without the imports that only the code which has left needed."""
        before = self.codebase.text(path)
        text = splice(before, edits).replace(KEEP, "")
        for line, name in re.findall(r"(?m)^(import [\w. ]+\.([\w$]+);\n)", text):
            uses = [len(re.findall(rf"(?<![\w$]){re.escape(name)}(?![\w$])", each)) for each in (before, text)]
            if uses[0] > uses[1] == 1:
                head, _, tail = text.partition(line)
                text = head + (tail.removeprefix("\n") if head.endswith("\n\n") else tail)
        return text

    def _uses_in(self, path: str, symbol: Symbol, is_virtual: bool) -> list[Mention] | None:
        toolchain = self.codebase.toolchain(path)
        compiled = toolchain.compile(self.codebase.text(path))
        if compiled.errors or not compiled.tree or path in self.codebase.workspace.unreadable:
            return None
        named = [node for node in compiled.tree.walk() if node.symbol and node.symbol.name == symbol.name]
        if is_virtual and any(node.kind == "METHOD" and _overrides(node.symbol, symbol) for node in named):
            return None
        return [Mention(path, n) for n in named if n.kind in NAMING and n.symbol and n.symbol.key == symbol.key]


def members(declaration: JavacNode, *kinds: str) -> list[tuple[JavacNode, Symbol]]:
    """By the kinds of their symbols."""
    return [(node, node.symbol) for node in declaration.all("members") if node.symbol and node.symbol.kind in kinds]


def name_span(member: JavacNode, code: str) -> tuple[int, int]:
    """Of the name in a declaration, which javac gives no position of its own."""
    assert member.symbol
    written_type = member.get("returnType") or member["type"]
    found = re.compile(rf"(?<![\w$]){re.escape(member.symbol.name)}(?![\w$])").search(code, written_type.end)
    return found.span() if found else (member.start, member.start)


def _overrides(other: Symbol | None, method: Symbol) -> bool:
    return bool(other and other.owner and method.owner and method.owner.qualified in other.owner.lineage[1:])


def _is_of_object(method: Symbol) -> bool:
    return method.name in ("toString", "equals", "hashCode", "clone", "finalize")
