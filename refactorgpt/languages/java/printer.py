"""Writes Java."""

import json
import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby

from refactorgpt.code.comments import is_blank, said
from refactorgpt.code.expressions import (
    NUMBERS,
    Choice,
    Collection,
    Compare,
    Lambda,
    Literal,
    Logical,
    New,
    Not,
    Store,
    Text,
    is_literal,
    literal,
)
from refactorgpt.code.nodes import Node
from refactorgpt.code.printer import ARITHMETIC, ATOM, LAMBDA, STORE, UNARY, Printer, Unwritable, in_rows, widest
from refactorgpt.code.source import KEEP, Source, Span, indent
from refactorgpt.code.statements import (
    Arm,
    Assign,
    Block,
    Break,
    Case,
    Class,
    Continue,
    Declare,
    Definition,
    Evaluate,
    For,
    ForEach,
    Function,
    Handler,
    If,
    Import,
    Layout,
    Loop,
    Other,
    Return,
    Statement,
    Switch,
    Throw,
    Try,
    While,
    With,
    blocks_of,
    sole,
)
from refactorgpt.languages.java.style import JavaStyle
from refactorgpt.languages.java.types import TypeNames
from refactorgpt.languages.java.wrapping import rejoined

EQUALITY, RELATION = 10, 11
SUFFIXES = {"long": "L", "float": "f"}


class JavaPrinter(Printer):
    style: JavaStyle

    def __init__(self, source: Source, style: JavaStyle, names: TypeNames, classes: Sequence[Span]) -> None:
        """`classes` has where each class was read."""
        super().__init__(source, style)
        self._names = names
        self._classes = classes

    def precedence(self, node: Node) -> int:
        match node:
            case Not() | Store(value=None):
                return UNARY
            case Store():
                return STORE
            case Compare(operator=operator):
                return EQUALITY if operator in ("==", "!=") else RELATION
            case Text():
                return ARITHMETIC["+"]
            case Literal(value=int() | float() as value) if str(value).startswith("-"):
                return UNARY
        return super().precedence(node)

    def needed(self, around: Node, part: Node) -> int:
        if isinstance(around, Text):
            # Only a first piece may be a sum, and readers would stumble even over that.
            return ARITHMETIC["+"] + 1
        return LAMBDA if isinstance(around, New | Lambda | Collection) else super().needed(around, part)

    def part(self, node: Node, needed: int) -> str:
        if isinstance(node, Block | Class):
            body = node.body if isinstance(node, Class) else node
            return self._braced("", body, 3, keeps_margins=isinstance(node, Class)).lstrip()
        if isinstance(node, Statement):
            if blocks_of(node):
                raise Unwritable("it stands in a switch expression")
            return self._header(node)
        return self.expression(node, needed)

    def enclosed(self, inside: str) -> str:
        left, right = self.style.padding
        return f"({left}{inside}{right})" if inside else "()"

    def patched(self, node: Node) -> str | None:
        read = node.origin.node if node.origin else None
        if (
            isinstance(node, For)
            and isinstance(read, For)
            and any(map(_group, read.starts))
            and read.starts != node.starts
        ):
            return None
        if isinstance(node, Text) and not _starts_as_text(node.pieces):
            return None
        return None if _group(node) else super().patched(node)

    def lines(self, body: Block, depth: int) -> str:
        return super().lines(self._regrouped(body), depth)

    def _regrouped(self, body: Block) -> Block:
        """With variables that were declared together as one statement again."""
        if not any(map(_group, body.statements)):
            return body
        statements: list[Statement] = []
        for group, together in groupby(body.statements, key=_group):
            run = list(together)
            if (
                not group
                or any(each.above for each in run[1:])
                or any(each.after for each in run[:-1])
                or (joined := self._together(run)) is None
            ):
                statements += run
            else:
                statements.append(Other("joined", joined, above=run[0].above, after=run[-1].after, below=run[-1].below))
        return replace(body, statements=tuple(statements))

    def _together(self, run: Sequence[Statement]) -> str | None:
        group = _group(run[0])
        if group and len(run) == group[1] and all(map(self.is_unchanged, run)):
            return self.verbatim(run[0])
        kinds = {getattr(each, "declared", "") for each in run}
        if len(kinds) > 1:
            return None
        declared = kinds.pop()
        return f"{declared} {', '.join(self._anew(each).removeprefix(declared).lstrip() for each in run)}".lstrip()

    def _separator(self, gap: str) -> str:
        return gap.partition(";")[2]

    def _statement(self, statement: Statement, depth: int) -> str:
        if isinstance(statement, Definition | Other) and statement.origin and self.is_unchanged(statement):
            return self.verbatim(statement) + (
                ";" if isinstance(statement, Other) and statement.kind != "verbatim" else ""
            )
        match statement:
            case If(arms=arms, otherwise=otherwise):
                clauses = [(("else " if at else "") + self._header(arm), arm.body) for at, arm in enumerate(arms)]
                return self._clauses([*clauses, ("else", otherwise)], depth)
            case While(tests_last=True, body=body):
                opened = self._clauses([("do", replace(body, layout=replace(body.layout, preface=())))], depth, True)
                return opened + self._lead(body, body) + self._header(statement) + ";"
            case Try(body=body, handlers=handlers, final=final):
                clauses = [(self._header(statement), body), *((self._header(each), each.body) for each in handlers)]
                return self._clauses(
                    [(header, each and _with_braces(each)) for header, each in [*clauses, ("finally", final)]], depth
                )
            case Switch():
                return self._switch(statement, depth)
            case With(kind=kind, body=body) if kind.endswith(":") and (only := sole(body)) and not only.above:
                return (
                    kind
                    + (" " if body.layout.is_inline else f"{body.layout.note}\n")
                    + self.statement(only, depth)
                    + only.after
                )
            case Class(body=body) | Function(body=body) | With(body=body):
                return self._braced(self._header(statement), body, depth, isinstance(statement, Class)).lstrip()
            case Loop(body=body):
                return self._clauses([(self._header(statement), body)], depth)
        return self._header(statement) + ";"

    def _clauses(self, clauses: Sequence[tuple[str, Block | None]], depth: int, is_followed: bool = False) -> str:
        present = [(header, body) for header, body in clauses if body]
        text, earlier = "", None
        for at, (header, body) in enumerate(present):
            only, layout = sole(body), body.layout
            dangles = only is not None and (at + 1 < len(present) or header == "else") and _ends_open(only)
            if not body.statements and not layout.is_braced and layout.is_inline and body.layout.opening is None:
                written = f"{header};"
            elif (
                layout.is_braced
                or only is None
                or dangles
                or isinstance(only, Declare)
                or (isinstance(only, Assign) and only.declared)
            ):
                body = _with_braces(body)
                written = self._braced(header, body, depth)
            else:
                inner = self.lines(body, depth + 1)
                is_inline = layout.is_inline and "\n" not in inner
                written = f"{header} {inner}" if is_inline else f"{header}{layout.note}\n{self.nest(inner)}"
            text += (
                self._lead(earlier, body) if earlier else "".join(f"{line}\n" for line in said(layout.preface))
            ) + written
            earlier = body
        has_closing = earlier is not None and not is_followed and not is_blank(earlier.layout.closing)
        return f"{text}\n{earlier.layout.closing.strip()}" if earlier and has_closing else text

    def _lead(self, earlier: Block, later: Block) -> str:
        lead = self.style.lead if later.layout.lead is None else later.layout.lead
        only = sole(earlier)
        is_open = not earlier.layout.is_braced and (
            not earlier.layout.is_inline or (only and only.after) or lead == "\n"
        )
        if later.layout.preface or earlier.layout.closing or is_open:
            return "\n".join([earlier.layout.closing, *later.layout.preface, ""])
        return lead

    def _braced(self, header: str, body: Block, depth: int, keeps_margins: bool = False) -> str:
        layout = body.layout
        inner = self._members(body, depth) if keeps_margins else self.lines(body, depth + 1)
        opening = self.style.opening if layout.opening is None else layout.opening
        is_plain = "\n" not in inner and not any(blocks_of(each) or each.after for each in body.statements)
        if layout.is_inline and is_plain and not layout.tail and widest(f"{header} {{ {inner} }}") <= self._room:
            first = body.statements[0].origin if body.statements else None
            pad = "" if not inner or (first and self.source.code[first.start - 1] == "{") else " "
            return f"{header}{opening}{{{pad}{inner.strip()}{pad}}}"
        nested = [inner if keeps_margins else self.nest(inner)] if inner or layout.tail else []
        is_early, (left, right) = layout.is_note_early and opening == "\n", self._braces(opening)
        start = f"{header}{layout.note}{left}" if is_early else f"{header}{left}{layout.note}"
        return "\n".join([start, *nested, right])

    def _braces(self, opening: str) -> tuple[str, str]:
        margin = self.style.brace_margin if opening == "\n" else ""
        return f"{opening}{margin}{{", f"{margin}}}"

    def _members(self, body: Block, depth: int) -> str:
        """Each stays at its own margin, so that those which did not change keep their text."""
        source, statements = self.source, self._regrouped(body).statements
        starts = [
            each.origin.start for each in body.statements if each.origin and source.starts_line(each.origin.start)
        ]
        outer = self._margin_of_class(starts[0]) if starts else ""
        margin = source.margin(starts[0]) if starts else self.style.unit
        rows = []
        for statement in statements:
            if statement.origin and source.starts_line(statement.origin.start):
                # A first line that is out of step must not move a whole method.
                is_rewritten = isinstance(statement, Function) and not self.is_unchanged(statement)
                margin = self._margin_of_method(statement) if is_rewritten else source.margin(statement.origin.start)
            own = margin.removeprefix(outer) if margin.startswith(outer) else self.style.unit
            # In a file that mixes tabs and spaces, each member keeps to its own.
            usual = self.style
            self.style = replace(usual, unit=own) if own in ("\t", " " * 4) and own[0] != usual.unit[0] else usual
            try:
                rows.append(indent(super().lines(Block((statement,)), depth + 1), own))
            finally:
                self.style = usual
        return "\n".join([*rows, *map(self.nest, body.layout.tail)])

    def _margin_of_method(self, method: Statement) -> str:
        """That of its closing brace, where its first statement agrees with that."""
        read = method.origin.node if method.origin else None
        assert method.origin and isinstance(read, Function)
        closing, first = self.source.margin(method.origin.stop - 1), next(iter(read.body.statements), None)
        inner = self.source.margin(first.origin.start) if first and first.origin else ""
        header = self.source.margin(method.origin.start)
        if len(closing) > len(self._margin_of_class(method.origin.start)) and inner == closing + self.style.unit:
            return closing
        # A header with a tab above a body with spaces is the one that gives way.
        return header.expandtabs(4) if inner == header.expandtabs(4) + self.style.unit else header

    def _margin_of_class(self, member: int) -> str:
        """That of the line on which the innermost class around a member starts."""
        return self.source.margin(max(start for start, stop in self._classes if start < member < stop))

    def _switch(self, switch: Switch, depth: int) -> str:
        rows: list[str] = []
        for case in switch.cases:
            header, layout = self._header(case), case.body.layout
            inner, (first, *rest) = self.lines(case.body, depth + 2), case.body.statements or (None,)
            if layout.is_braced or (not case.falls_through and not _can_follow_an_arrow(sole(case.body))):
                written = self._braced(header, _with_braces(case.body), depth + 1) + layout.closing
            elif layout.is_inline and isinstance(first, With) and first.kind == "block":
                # Its braces belong to the label, though more follows them.
                after = self.lines(replace(case.body, statements=tuple(rest)), depth + 2)
                written = f"{header} {self.lines(Block((first,)), depth + 1)}\n{self.nest(after)}".rstrip()
            elif inner and (layout.is_inline or not case.falls_through) and "\n" not in inner and not layout.note:
                written = f"{header} {inner}"
            else:
                written = "\n".join([header + layout.note, *([self.nest(inner)] if inner else [])])
            if rows and layout.lead == " " and rows[-1].endswith(":") and not layout.preface:
                rows[-1] += f" {written}"
            else:
                rows += [*layout.preface, written]
        inner, layout = "\n".join([*rows, *switch.layout.tail]), switch.layout
        left, right = self._braces(self.style.opening if layout.opening is None else layout.opening)
        return f"{self._header(switch)}{left}{layout.note}\n{inner if switch.is_flush else self.nest(inner)}\n{right}"

    def _header(self, clause: Node) -> str:
        """Also all of a simple statement, without its semicolon."""
        if isinstance(clause, If):
            return self._header(clause.arms[0])
        if isinstance(clause, While) and clause.tests_last and clause.origin and self.is_unchanged(clause):
            return self.source.text(clause.origin.start, clause.origin.end, self.source.margin(clause.origin.start))
        written = self.patched(clause)
        if written is not None and self.is_unchanged(clause):
            return self._rejoined(clause, written)
        written = self._rejoined(clause, self._anew(clause) if written is None else written)
        has_grown = not clause.origin or len(written) > clause.origin.end - clause.origin.start + len(self.style.unit)
        is_too_wide = "\n" not in written and "//" not in written and widest(written) + 1 > self._room
        return self._broken(clause, written) if is_too_wide and has_grown else written

    def _rejoined(self, clause: Node, written: str) -> str:
        return rejoined(clause, written, self.source, self.style.width, self.style.width - self._room)

    def _broken(self, clause: Node, written: str) -> str:
        value = getattr(clause, "test" if isinstance(clause, Arm | While) else "value", None)
        whole = self.expression(value, STORE) if value else ""
        if isinstance(value, Logical):
            mark = "&&" if value.operator == "and" else "||"
            parts = [self.expression(each, self.needed(value, each)) for each in value.operands]
            return written.replace(whole, f"\n{self.style.unit * 2}{mark} ".join(parts))
        if isinstance(value, Collection):
            items = in_rows([self.expression(item) for item in value.items])
            return written.replace(whole, f"{whole.partition('{')[0]}{{\n{self.nest(items)}\n}}")
        return written

    def _anew(self, clause: Node) -> str:
        match clause:
            case Assign(target=target, value=value, operator="+" | "-" as operator) if is_literal(
                value, 1
            ) and target.type in NUMBERS | {""}:
                return self.expression(target, ATOM) + operator * 2
            case Assign(target=target, value=value, operator=operator, declared=declared):
                read = clause.origin.node if clause.origin else None
                may_stay = declared == "var" or (isinstance(read, Assign) and read.declared and read.value is value)
                if isinstance(value, Collection) and value.is_bare != bool(declared) and not (declared and may_stay):
                    value = replace(value, is_bare=bool(declared), origin=None)
                return f"{declared} {self.expression(target)} {operator}={self._after_equals(clause, value)}".lstrip()
            case Declare(target=target, declared=declared):
                return f"{declared} {self.expression(target)}"
            case Evaluate(value=value):
                return self.expression(value, STORE)
            case Return(value=value) | Throw(value=value):
                word = "return" if isinstance(clause, Return) else "throw"
                return f"{word} {self.expression(value, STORE)}" if value else word
            case Break(name=name) | Continue(name=name):
                return f"{'break' if isinstance(clause, Break) else 'continue'} {name}".rstrip()
            case Import(module=module, names=[name]):
                return f"import {module}{module and ' '}{name}"
            case Other(kind="joined", shape=shape):
                return shape
            case Case(values=values, is_default=is_default, falls_through=falls_through):
                named = "default" if is_default else f"case {', '.join(map(self.expression, values))}"
                return named + (":" if falls_through else " ->")
            case Function():
                return self._signature(clause)
            case Class(name=name, modifiers=modifiers):
                return " ".join([*modifiers, "class", name])
        return self._control(clause)

    def _after_equals(self, setting: Assign, value: Node) -> str:
        """A value that the author began on a line of its own stays there."""
        written, whole, own, source = self.expression(value, STORE), setting.origin, value.origin, self.source
        if whole and own and whole.start < own.start < whole.end and source.starts_line(own.start):
            return "\n" + indent(written, source.margin(own.start).removeprefix(source.margin(whole.start)))
        return f" {written}"

    def _control(self, clause: Node) -> str:
        match clause:
            case Arm(test=test) | While(test=test) | Switch(subject=test):
                word = {Arm: "if", While: "while", Switch: "switch"}[type(clause)]
                inside = self.expression(test, STORE)
            case For(starts=starts, test=test, updates=updates):
                start = (
                    self._together(starts)
                    if any(isinstance(each, Assign | Declare) and each.declared for each in starts)
                    else ", ".join(map(self._header, starts))
                )
                parts = [start or "", self.expression(test) if test else "", ", ".join(map(self._header, updates))]
                word, inside = "for", "; ".join(parts).rstrip()
            case ForEach(target=target, source=source, declared=declared):
                word, inside = "for", f"{declared} {self.expression(target)} : {self.expression(source)}"
            case Handler(caught=caught, variable=variable) if variable:
                word, inside = "catch", f"{'final ' * clause.is_final}{' | '.join(caught)} {variable.name}"
            case Try(resources=resources):
                parts = list(map(self._header, resources))
                is_short = sum(map(len, parts)) + len("try () {") + 2 * len(parts) <= self._room
                margin = " " * len(f"try{self.style.after_keyword}({self.style.padding[0]}")
                word, inside = "try", ("; " if is_short else f";\n{margin}").join(parts)
            case With(kind="block"):
                return ""
            case _:
                raise Unwritable("it has no form of its own")
        return f"{word}{self.style.after_keyword}{self.enclosed(inside)}" if inside else word

    def _signature(self, function: Function) -> str:
        generics = [f"<{function.generics}>"] if function.generics else []
        start = " ".join([*function.modifiers, *generics, *filter(None, [function.returns]), function.name])
        parameters = [f"{each.written} {each.name}" for each in function.parameters]
        throws = f" throws {', '.join(function.throws)}" if function.throws else ""
        line = start + self.enclosed(_listed(parameters))
        further = f"\n{self.style.unit * 2}"
        if len(line) + len(throws) + 2 <= self._room:
            return line + throws
        return (
            line + further + throws.lstrip()
            if throws and len(line) <= self._room
            else f"{start}({further}{', '.join(parameters)}){throws}"
        )

    def _expression(self, node: Node) -> str:
        if (shared := self._shared_expression(node)) is not None:
            return shared
        if isinstance(node, Literal):
            return _literal(node)
        if isinstance(node, Text) and not _starts_as_text(node.pieces):
            node = replace(node, pieces=(literal(""), *node.pieces))
        parts = [self.part(part, self.needed(node, part)) for part in node.children]
        match node:
            case Text():
                return " + ".join(parts)
            case Logical(operator=operator):
                return (" && " if operator == "and" else " || ").join(parts)
            case Not():
                return f"!{parts[0]}"
            case Choice():
                return f"{parts[0]} ? {parts[1]} : {parts[2]}"
            case New(written=written, members=members):
                arguments = parts[:-1] if members else parts
                return f"new {written}{self.enclosed(_listed(arguments))}" + (f" {parts[-1]}" if members else "")
            case Collection(is_bare=is_bare):
                return ("" if is_bare else f"new {self._names.written(node.type)} ") + f"{{{', '.join(parts)}}}"
            case Lambda():
                return f"{parts[0] if len(parts) == 2 else f'({_listed(parts[:-1])})'} -> {parts[-1]}"
            case Store(operator=operator, value=value):
                return f"{parts[1]} {operator}= {parts[0]}" if value else operator.replace("_", parts[0])
        raise Unwritable("it has no form of its own")


def _listed(parts: Sequence[str]) -> str:
    return ", ".join(parts)


def _literal(node: Literal) -> str:
    if isinstance(node.value, str):
        written = re.sub(
            "[\ud800-\udfff]", lambda found: f"\\u{ord(found[0]):04x}", json.dumps(node.value, ensure_ascii=False)
        )
        written = written.replace("\\u000a", "\\n").replace(KEEP, "\\0")
        return (
            written if node.type == "str" else "'{}'".format({'\\"': '"', "'": "\\'"}.get(written[1:-1], written[1:-1]))
        )
    return json.dumps(node.value) + SUFFIXES.get(node.type, "")


def _starts_as_text(pieces: Sequence[Node]) -> bool:
    return len(pieces) > 1 and any(getattr(piece, "type", "") == "str" for piece in pieces[:2])


def _group(node: Node) -> tuple[int, int] | None:
    return node.group if isinstance(node, Assign | Declare) else None


def _with_braces(body: Block) -> Block:
    if body.layout.is_braced:
        return body
    return replace(body, layout=Layout(body.layout.preface, None, note=body.layout.note))


def _ends_open(statement: Statement) -> bool:
    """Whether an `else` after it would be taken for its own."""
    if isinstance(statement, If):
        return True
    inner = blocks_of(statement)
    only = sole(inner[-1]) if inner and not inner[-1].layout.is_braced else None
    return only is not None and _ends_open(only)


def _can_follow_an_arrow(statement: Statement | None) -> bool:
    return isinstance(statement, Evaluate | Throw) or (isinstance(statement, Assign) and not statement.declared)
