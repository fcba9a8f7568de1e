"""Writes Java in the style of one snippet."""

import re
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import ClassVar

from refactorgpt.analysis.skeleton import Form, Function, Node, Owner, Variable, walk
from refactorgpt.analysis.source import Edit, indent
from refactorgpt.domain.snippet import Language
from refactorgpt.languages.dialect import Arm, Code, Dialect, Helper, Import, Slot
from refactorgpt.languages.java import hazards, lexer, outline, tree
from refactorgpt.languages.java.conversion import UNARY
from refactorgpt.languages.java.tree import CLASSES, Symbol

KEYWORDS = (
    "abstract assert boolean break byte case catch char class const continue default do double else enum extends "
    "false final finally float for goto if implements import instanceof int interface long native new null package "
    "private protected public record return short static strictfp super switch synchronized this throw throws "
    "transient true try var void volatile while yield wait notify clone equals finalize toString hashCode"
)
OPPOSITES = {"==": "!=", "<": ">=", ">": "<="}
OPPOSITES |= {opposite: operator for operator, opposite in OPPOSITES.items()}
UNWRITABLE = re.compile(r"^$|capture#|<anonymous|<nulltype>|<any>|&")
WIDEST = 160
FLOATING = re.compile(r"(?i)double|float")


class JavaDialect(Dialect):
    language = Language.JAVA
    most_results = 1
    declares = True
    true, false, boolean = "true", "false", "boolean"
    reserved = frozenset(KEYWORDS.split())
    usual_width = 100
    _joiners: ClassVar[dict[Form, str]] = {Form.AND: "&&", Form.OR: "||"}
    _end = ";"

    def __init__(self, code: str, unit: tree.Node) -> None:
        source = outline.read_source(code)
        super().__init__(source, outline.read_functions(source, unit))
        self.tree = unit

    @cached_property
    def is_whole_program(self) -> bool:
        return any(function.name == "main" for function in self.functions)

    @cached_property
    def width(self) -> int:
        """Some projects write far longer lines than a snippet would."""
        lengths = sorted(map(len, self.source.code.split("\n")))
        return min(lengths[-1], WIDEST) if lengths[-3:][0] > 120 else super().width

    @cached_property
    def parameter_modifier(self) -> str:
        """`final`, where that is the author's habit."""
        return self._habit("PARAMETER")

    @cached_property
    def local_modifier(self) -> str:
        return self._habit("LOCAL_VARIABLE")

    def _habit(self, kind: str) -> str:
        unchanged = [v for f in self.functions for v in f.variables if len(v.writes) <= (kind != "PARAMETER")]
        declared = {use.origin.symbol for variable in unchanged for use in variable.mentions}
        marked = ["final" in symbol.flags for symbol in declared if symbol and symbol.kind == kind]
        return "final " * (sum(marked) > 0.75 * len(marked))

    def written(self, type_name: str) -> str:
        """A type as this file can name it."""
        return re.sub(
            r"[\w$]+(\.[\w$]+)+", lambda match: self._shorten(match[0]), type_name.replace("...", "[]")
        ).replace(",", ", ")

    def declare(self, slot: Slot, value: str | None) -> str:
        declared = "var" if UNWRITABLE.search(slot.type) else self.written(slot.type)
        declared = self.local_modifier * bool(slot.is_fixed and value) + declared
        return self.statement(f"{declared} {slot.name}" + (f" = {value}" if value else ""))

    def _opposite(self, comparison: Node) -> str | None:
        # `!(a < b)` is not `a >= b` for NaN.
        if comparison.operator in "==!=" or not FLOATING.search(comparison["left"].type + comparison["right"].type):
            return OPPOSITES[comparison.operator]
        return None

    def bind(self, call: Node) -> dict[Variable, Node | Code] | None:
        assert call.callee
        return (
            None if call.origin.symbol.varargs else dict(zip(call.callee.parameters, call.all("argument"), strict=True))
        )

    def convert(self, code: Code, given: str, wanted: str) -> Code | None:
        if given == wanted or ("<" in given and given.partition("<")[2] == wanted.partition("<")[2]):
            return code
        return Code(f"({wanted}) {code.within(UNARY + 1)}", UNARY) if {given, wanted} <= tree.PRIMITIVES else None

    def add_imports(self, wanted: Sequence[str]) -> list[Edit]:
        existing = [node for node in self.tree.children if node.kind == "IMPORT"]
        edits = []
        for name in sorted(name for name in set(wanted) if self._shorten(name) == name):
            line = f"import {name};\n"
            earlier = [node for node in existing if self.source.code[node.start : node.end] < line]
            if existing:
                at = self.source.line_end(earlier[-1].end) if earlier else self.source.line_start(existing[0].start)
            else:
                at = self.source.top(next(node.start for node in self.tree.children if node.kind in CLASSES))
            edits.append(Edit(at, at, line))
        return [*edits, Edit(edits[0].start, edits[0].start, "\n")] if edits and not existing else edits

    def invert(self, test: Code) -> Code:
        return Code(f"!{test.within(UNARY)}", UNARY)

    def is_driver(self, function: Function) -> bool:
        return function.name.startswith("test") or (function.name == "main" and self._only_shows(function))

    def _continued(self, lines: Sequence[str]) -> str:
        return f"\n{self.unit * 2}".join(lines)

    def branch(self, arms: Sequence[Arm]) -> str:
        headers = (f"{'else ' * bool(index)}if ({test})" if test else "else" for index, (test, _) in enumerate(arms))
        blocks = [self.braced(header, body) for header, (_, body) in zip(headers, arms, strict=True)]
        return ("\n" if self._else_on_its_own_line else " ").join(blocks)

    def braced(self, header: str, body: str) -> str:
        opening = "\n{" if self._brace_on_its_own_line else " {"
        return "\n".join([header + opening, *([self.nest(body)] if body else []), "}"])

    def helper_name(self, helper: Helper) -> str:
        return self.spell(helper.words)

    def call(self, helper: Helper, arguments: Sequence[str]) -> Code:
        return Code(f"{self.helper_name(helper)}({', '.join(arguments)})")

    def define(self, helper: Helper, body: str) -> Edit:
        changed = {node.name for node in walk(helper.moved) if node.writes}
        parameters = ", ".join(
            f"{self.parameter_modifier * (slot.name not in changed)}{self.written(slot.type)} {slot.name}"
            for slot in helper.parameters
        )
        returns = self.written(helper.results[0]) if helper.results else "void"
        signature = f"{returns} {self.helper_name(helper)}({parameters})"
        mentioned = set(lexer.tokens(signature + body))
        generic = [self.source.code[node.start : node.end] for node in helper.host.origin.all("typeParameters")]
        if any(parameter.split()[0] in mentioned for parameter in generic):
            signature = f"<{', '.join(generic)}> {signature}"
        modifiers = "private static" if self._is_static(helper, mentioned) else "private"
        if thrown := ", ".join(self.thrown(helper.moved)):
            fits = (
                len(f"{self.source.margin(helper.host.start)}{modifiers} {signature} throws {thrown} {{") <= self.width
            )
            signature = f"{signature} throws {thrown}" if fits else self._continued([signature, f"throws {thrown}"])
        method = self.braced(f"{modifiers} {signature}", body)
        return self.add_member(
            f"{helper.comment}\n{method}" if helper.comment else method,
            self.last_helper(helper.host, helper.moved[0].start),
        )

    def add_member(self, text: str, after: Function) -> Edit:
        at = self.source.line_end(after.end)
        return Edit(at, at, "\n" + indent(text, self.source.margin(after.start)) + "\n")

    def thrown(self, moved: Sequence[Node]) -> list[str]:
        """The checked exceptions that can leave this code."""
        found: dict[str, Symbol] = {}
        for node in walk(moved):
            for exception in filter(hazards.is_checked, self._raised_by(node)):
                if not _is_caught(node, exception, moved):
                    found[exception.qualified] = exception
        return [self.written(name) for name, symbol in found.items() if not set(symbol.lineage[1:]) & set(found)]

    def helper_obstacle(self, helper: Helper, callers: Sequence[Function]) -> str | None:
        host = helper.host
        types = [*(slot.type for slot in helper.parameters), *helper.results]
        local_classes = {node.origin.symbol.name for node in host.nodes if node.anchor == "it declares a class"}
        words = {word for text in (*types, *map(self.source.text, helper.moved)) for word in re.findall(r"\w+", text)}
        if any(map(UNWRITABLE.search, types)) or local_classes & words:
            return "it uses a type that has no name outside the method"
        if any(caller.owner is not host.owner or bool(caller.receiver) < bool(host.receiver) for caller in callers):
            return "its copies stand in different classes, or in static and instance code"
        return None if self.source.owns_lines(Node(Form.OTHER, host.start, host.end)) else "its method shares a line"

    def define_constant(self, name: str, value: str, value_type: str, users: Sequence[Function]) -> Edit | None:
        owner = self._common_class(users)
        members = owner.origin.all("members") if owner else []
        if not owner or owner.origin.kind not in ("CLASS", "RECORD") or not members:
            return None
        members = [member for member in members if member.kind != "VARIABLE" or owner.origin.kind == "CLASS"]
        if not members or not self.source.starts_line(members[0].start):
            return None
        text = indent(
            "private static final " + self.declare(Slot(name, value_type), value), self.source.margin(members[0].start)
        )
        fields = [member for member in members if member.kind == "VARIABLE"] or members
        if all("/**" in self.source.code[self.source.top(f.start) : f.start] for f in fields):
            text = (
                indent(f"/** The {name.lower().replace('_', ' ')}. */", self.source.margin(members[0].start))
                + "\n"
                + text
            )
        constants = []
        for member in members:
            if not member.symbol or member.symbol.constant is None or not member.symbol.static:
                break
            constants.append(member)
        at = self.source.line_end(constants[-1].end) if constants else self.source.top(members[0].start)
        return Edit(at, at, "\n" * bool(constants and "\n" in text) + text + ("\n" if constants else "\n\n"))

    def converts(self, value: Node, declared: str, use: Node) -> bool:
        is_returned = use.parent is not None and use.parent.form is Form.RETURN
        if is_returned and any(f.returns == declared and f.body.contains(use) for f in self.functions):
            return self.source.text(value).startswith("{")
        # A lambda, a diamond or a generic call takes its type from where it stands.
        symbol = value.origin.symbol if value.form is Form.CALL else None
        adapts = value.precedence == 1 or "<>" in self.source.text(value) or bool(symbol and symbol.generic)
        return value.type != declared or adapts or self.source.text(value).startswith("{")

    def unused_imports(self) -> list[Import]:
        imports = [node for node in self.tree.children if node.kind == "IMPORT"]
        # Comments count too: Javadoc's {@link} needs the import.
        used = set(re.findall(r"[\w$]+", self.source.apply(Edit(node.start, node.end, "") for node in imports)))
        found = []
        for node in imports:
            name, place = node.children[0].name, Node(Form.STATEMENT, node.start, node.end)
            if name not in (*used, "*") and self.source.owns_lines(place) and not self.source.comment_after(place):
                found.append(Import(name, self.source.line(node.start), self.source.replace([place], "")))
        return found

    def _identifiers(self) -> Iterable[str]:
        return (match[0] for match in lexer.lex(self.source.code) if match["word"])

    def _needed_at(self, place: Node) -> int:
        around = place.parent
        return 1 if around and around.form is Form.SWITCH else super()._needed_at(place)

    def _is_static(self, helper: Helper, mentioned: set[str]) -> bool:
        host = helper.host
        if not host.receiver or not host.owner:
            return True
        generic = {self.source.code[n.start : n.end].split()[0] for n in host.owner.origin.all("typeParameters")}
        if generic & mentioned or host.owner.origin.parent.kind != "COMPILATION_UNIT":
            return False
        for node in (inner for moved in helper.moved for inner in moved.origin.walk()):
            symbol = node.symbol
            is_member = node.kind == "IDENTIFIER" and symbol and symbol.kind in ("FIELD", "METHOD")
            is_inner = symbol and symbol.kind == "CLASS" and symbol.own and symbol.owner
            if node.name in ("this", "super") or (symbol and (is_member or is_inner) and not symbol.static):
                return False
        return True

    def _raised_by(self, node: Node) -> list[Symbol]:
        if node.form is Form.CALL and node.origin.symbol:
            return list(node.origin.symbol.thrown)
        if node.form is Form.THROW and node["value"].type in self._classes:
            return [self._classes[node["value"].type]]
        return []

    def _common_class(self, users: Sequence[Function]) -> Owner | None:
        owners = [user.owner for user in users if user.owner]
        return next((o for o in owners if all(o.start <= user.start and user.end <= o.end for user in users)), None)

    def _shorten(self, qualified: str) -> str:
        parts = qualified.split(".")
        first = next((index for index, part in enumerate(parts) if part[0].isupper()), len(parts) - 1)
        symbol = self._classes.get(qualified)
        if qualified in self._imported or (symbol and symbol.own and len(self._top_level) == 1):
            return parts[-1]
        package, outermost = ".".join(parts[:first]), ".".join(parts[: first + 1])
        is_known = (
            package == "java.lang"
            or {outermost, f"{package}.*"} & self._imported
            or outermost in self._top_level
            or (
                package
                and package in self._packages
                and not any(name.endswith(f".{parts[first]}") for name in self._imported)
            )
        )
        return ".".join(parts[first:]) if is_known else qualified

    @cached_property
    def _imported(self) -> set[str]:
        return set(re.findall(r"^\s*import\s+([\w.*]+)\s*;", self.source.code, re.MULTILINE))

    @cached_property
    def _packages(self) -> set[str]:
        return {name.rpartition(".")[0] for name in self._top_level}

    @cached_property
    def _top_level(self) -> set[str]:
        return {node.symbol.qualified for node in self.tree.children if node.kind in CLASSES and node.symbol}

    @cached_property
    def _classes(self) -> dict[str, Symbol]:
        return {
            node.symbol.qualified: node.symbol for node in self.tree.walk() if node.symbol and node.symbol.qualified
        }

    @cached_property
    def _brace_on_its_own_line(self) -> bool:
        return len(re.findall(r"^\s*\{\s*$", self.source.code, re.M)) > len(
            re.findall(r"\) ?\{\s*$", self.source.code, re.M)
        )

    @cached_property
    def _else_on_its_own_line(self) -> bool:
        apart = len(re.findall(r"\}\n\s*else", self.source.code))
        return self._brace_on_its_own_line or apart > len(re.findall(r"\} ?else", self.source.code))


def _is_caught(node: Node, exception: Symbol, moved: Sequence[Node]) -> bool:
    for inner in (node, *node.ancestors()):
        around = inner.parent
        if inner in moved or around is None:
            break
        if around.form is Form.CLOSURE:
            return True
        if around.form is Form.TRY and inner.role in ("body", "resource"):
            handlers = (case.origin["parameter"]["type"] for case in around.all("case"))
            if any(part.type in exception.lineage for handler in handlers for part in handler.walk()):
                return True
    return False
