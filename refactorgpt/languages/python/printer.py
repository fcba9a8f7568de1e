"""Writes Python."""

import ast
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from refactorgpt.code.comments import said
from refactorgpt.code.expressions import (
    Call,
    Choice,
    Clause,
    Collection,
    Compare,
    Comprehension,
    Form,
    Index,
    Keyword,
    Lambda,
    Literal,
    Logical,
    Not,
    Pair,
    Store,
    Text,
    words_of,
)
from refactorgpt.code.nodes import Node, same
from refactorgpt.code.printer import (
    ATOM,
    CHOICE,
    COMPARISON,
    ENCLOSED,
    LAMBDA,
    NOT,
    OR,
    STORE,
    UNARY,
    Printer,
    Style,
    Unwritable,
    widest,
)
from refactorgpt.code.source import KEEP
from refactorgpt.code.statements import (
    Arm,
    Assign,
    Block,
    Break,
    Class,
    Continue,
    Definition,
    Evaluate,
    ForEach,
    Function,
    Handler,
    If,
    Import,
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
    statements_in,
)

USUAL_STEP = "    "
BRACKETS = {"list": "[]", "tuple": "()", "set": "{}", "dict": "{}", "generator": ("", "")}


@dataclass(frozen=True)
class PythonStyle(Style):
    quote: str
    blank_lines: int
    """Around a function at the top of the file."""


class PythonPrinter(Printer):
    style: PythonStyle

    def precedence(self, node: Node) -> int:
        match node:
            case Not():
                return NOT
            case Compare():
                return COMPARISON
            case Store() | Collection(is_bare=True) | Comprehension(kind="generator"):
                return STORE
            case Literal(value=int() | float() as value) if not isinstance(value, bool):
                return UNARY if str(value).startswith("-") else ATOM - 1
        return super().precedence(node)

    def needed(self, around: Node, part: Node) -> int:
        is_generator = isinstance(part, Comprehension) and part.kind == "generator"
        match around:
            case Call(arguments=[only]) if only is part and is_generator:
                return ENCLOSED
            case Index(position=position) if position is part:
                return LAMBDA if is_generator else ENCLOSED
            case Form(kind="yield"):
                return STORE
            case Clause(target=target):
                return ENCLOSED if part is target else OR
            case Collection() | Pair() | Lambda():
                return LAMBDA
            case Return() | Throw() if isinstance(part, Form) and part.kind == "yield":
                return LAMBDA
            case Statement() | Arm() if is_generator or isinstance(part, Store):
                return STORE if isinstance(around, Arm | While) and not is_generator else LAMBDA
        return super().needed(around, part)

    def part(self, node: Node, needed: int) -> str:
        if isinstance(node, Statement):
            return self.patched(node) or " as ".join(self.expression(each) for each in node.children)
        written = self.expression(node, needed)
        if needed != STORE or "\n" not in written or _parses(written):
            return written
        # Line breaks are free only inside brackets.
        joined = re.sub(r"\s*\\?\n[ \t]*", " ", written)
        is_plain = "#" not in written and KEEP not in written and len(joined) + 12 <= self._room
        if is_plain or KEEP in written:
            return joined if is_plain else f"({written})"
        return self._enclosed("()", [written])

    def patched(self, node: Node) -> str | None:
        if isinstance(node, Text | Form) and node.origin and same(node.origin.node, node):
            return self.verbatim(node)
        if isinstance(node, Text):
            written = super().patched(node) if node.origin and "\n" in self.verbatim(node) else None
            return written if written and _parses(f"({written})") else None
        return super().patched(node)

    def _statement(self, statement: Statement, depth: int) -> str:
        if statement.origin and self.is_unchanged(statement) and not (depth and self._is_uneven(statement)):
            return self.verbatim(statement)
        match statement:
            case If(arms=arms, otherwise=otherwise):
                clauses = [(("el" if at else "") + self._header(arm), arm.body) for at, arm in enumerate(arms)]
                return self._clauses([*clauses, ("else", otherwise)], depth)
            case Loop(body=body, otherwise=otherwise):
                return self._clauses([(self._header(statement), body), ("else", otherwise)], depth)
            case Try(body=body, handlers=handlers, otherwise=otherwise, final=final):
                clauses = [("try", body), *((self._header(handler), handler.body) for handler in handlers)]
                return self._clauses([*clauses, ("else", otherwise), ("finally", final)], depth)
            case Function(body=body) if unit := self._own_step(statement):
                usual, self.style = self.style, replace(self.style, unit=unit)
                try:
                    return self._clauses([(self._header(statement), body)], depth)
                finally:
                    self.style = usual
            case With(body=body) | Definition(body=body):
                return self._clauses([(self._header(statement), body)], depth)
            case Switch(cases=cases, layout=layout):
                inner = self._clauses([(self._header(case), case.body) for case in cases], depth + 1)
                return f"{self._header(statement)}:{layout.note}\n{self.nest(inner)}"
        return self._header(statement)

    def _own_step(self, function: Function) -> str:
        """In a file that mixes steps, a function that keeps to the usual four spaces goes on doing so."""
        read = function.origin.node if function.origin else None
        if self.style.unit in ("\t", USUAL_STEP) or not isinstance(read, Function):
            return ""
        margin = self.source.margin
        holders = [(read, read.body), *((s, b) for s in statements_in(read.body.statements) for b in blocks_of(s))]
        steps = {
            margin(each.origin.start).removeprefix(margin(holder.origin.start))
            for holder, body in holders
            for each in body.statements
            if each.origin and holder.origin and not body.layout.is_inline
        }
        return USUAL_STEP if steps == {USUAL_STEP} else ""

    def _is_uneven(self, statement: Statement) -> bool:
        """Whether a block in it is indented by another step than the code around it will be."""
        margin = self.source.margin
        wanted = margin(statement.origin.start) + self.style.unit if statement.origin else ""
        inner = [each for body in blocks_of(statement) if not body.layout.is_inline for each in body.statements]
        is_odd = any(each.origin and margin(each.origin.start) != wanted for each in inner)
        return not isinstance(statement, Switch) and (is_odd or any(map(self._is_uneven, inner)))

    def _clauses(self, clauses: Sequence[tuple[str, Block | None]], depth: int) -> str:
        rows: list[str] = []
        for header, body in clauses:
            if body is None:
                continue
            layout, inner = body.layout, self.lines(body, depth + 1)
            if not body.statements:
                inner = f"{inner}\npass".lstrip("\n")
            rows += layout.preface if rows else said(layout.preface)
            if layout.is_inline and "\n" not in inner and not any(map(blocks_of, body.statements)):
                rows.append(f"{header}: {inner}")
            else:
                rows += [f"{header}:{layout.note}", self.nest(inner)]
        return "\n".join(rows)

    def _header(self, clause: Node) -> str:
        """Also all of a simple statement."""
        if isinstance(clause, If):
            return self._header(clause.arms[0])
        written = self.patched(clause)
        if written is not None and (widest(written) <= self._room or not self._has_grown(clause, written)):
            return written
        start, value = self._opening(clause)
        if value is None:
            return written or start
        written = written or start + self.part(value, self.needed(clause, value))
        broken = self._broken(value, len(start)) if widest(written) > self._room and "#" not in written else None
        return start + broken if broken else written

    def _has_grown(self, clause: Node, written: str) -> bool:
        assert clause.origin
        before = self.source.text(clause.origin.start, clause.origin.end, self.source.margin(clause.origin.start))
        return "\n" not in written and widest(written) > widest(before) + len(self.style.unit)

    def _opening(self, clause: Node) -> tuple[str, Node | None]:
        """Its text up to the last expression, and that expression."""
        match clause:
            case Arm(test=test) | While(test=test):
                return "if " if isinstance(clause, Arm) else "while ", test
            case ForEach(target=target, source=source) if not clause.anchor.endswith("awaits"):
                return f"for {self.expression(_bare(target), STORE)} in ", source
            case Assign(target=target, value=value, operator=operator, declared=hint):
                return f"{self.expression(target, STORE)}{hint and f': {hint}'} {operator}= ", value
            case Evaluate(value=value):
                return "", value
            case Return(value=value) | Throw(value=value, cause=None):
                word = "return" if isinstance(clause, Return) else "raise"
                return f"{word} " if value else word, value
        return self.patched(clause) or self._fixed(clause), None

    def _fixed(self, clause: Node) -> str:
        match clause:
            case Break() | Continue():
                return "break" if isinstance(clause, Break) else "continue"
            case With(kind=kind, items=items):
                return f"{kind} {', '.join(self.part(item, STORE) for item in items)}"
            case Handler(test=test, variable=variable):
                named = f" as {variable.name}" if variable else ""
                return f"except {self.expression(test)}{named}" if test else "except"
            case Import(module=module, names=names):
                line = f"{module and f'from {module} '}import {', '.join(names)}"
                return (
                    line
                    if len(line) <= self._room or not module
                    else self.listed(f"from {module} import (", names, ")", 0)
                )
            case Function():
                return self._signature(clause)
            case Class(name=name):
                return f"class {name}"
            case Other(shape=shape, operands=()) if shape:
                return shape
        raise Unwritable("it has no form of its own")

    def _signature(self, function: Function) -> str:
        parameters = [f"{each.name}: {each.written}" if each.written else each.name for each in function.parameters]
        returns = f" -> {function.returns}" if function.returns else ""
        header = self.listed(
            f"def {function.name}(", [*filter(None, [function.receiver]), *parameters], f"){returns}", 1
        )
        return "\n".join([*(f"@{name}" for name in function.modifiers), header])

    def _broken(self, value: Node, taken: int) -> str | None:
        """Over several lines."""
        match value:
            case Logical(operator=operator, operands=operands):
                parts = [self.expression(each, self.needed(value, each)) for each in operands]
                return self._enclosed("()", [parts[0], *(f"{operator} {part}" for part in parts[1:])])
            case Collection(kind=kind, items=items):
                rows = [self.expression(item) for item in items]
                return self._enclosed(BRACKETS[kind], _packed(rows, self._room - len(self.style.unit), kind != "dict"))
            case Comprehension(kind=kind):
                rows = self._comprehension(value)
                fits = len(" ".join(rows)) + len(self.style.unit) <= self._room
                return self._enclosed("".join(BRACKETS[kind]) or "()", [" ".join(rows)] if fits else rows)
            case Call(function=function, arguments=[Comprehension(kind="generator") as only]):
                return f"{self.expression(function, ATOM)}{self._broken(only, taken)}"
            case Call(function=function, arguments=arguments) if len(arguments) > 1:
                rows = [self.expression(argument) for argument in arguments]
                fits = len(", ".join(rows)) + len(self.style.unit) <= self._room
                rows = [", ".join(rows)] if fits else [f"{row}," for row in rows]
                return self.expression(function, ATOM) + self._enclosed("()", rows)
        return None

    def _enclosed(self, brackets: Sequence[str], rows: Sequence[str]) -> str:
        return "\n".join([brackets[0], *map(self.nest, rows), brackets[1]])

    def _expression(self, node: Node) -> str:
        if (shared := self._shared_expression(node)) is not None:
            return shared
        if isinstance(node, Literal):
            return self._quoted(node.value) if isinstance(node.value, str) else repr(node.value)
        if isinstance(node, Text):
            return self._template(node)
        if isinstance(node, Comprehension):
            rows, brackets = self._comprehension(node), BRACKETS[node.kind]
            is_tall = "\n" in rows[0] and any(brackets)
            return self._enclosed(brackets, rows) if is_tall else " ".join(rows).join(brackets)
        parts = [self.expression(part, self.needed(node, part)) for part in node.children]
        match node:
            case Logical(operator=operator):
                return f" {operator} ".join(parts)
            case Not():
                return f"not {parts[0]}"
            case Choice():
                return f"{parts[1]} if {parts[0]} else {parts[2]}"
            case Keyword(name=name):
                return f"{name}={parts[0]}"
            case Pair():
                return ": ".join(parts)
            case Collection(kind=kind, is_bare=is_bare):
                inner = ", ".join(parts) + ("," if kind == "tuple" and len(parts) == 1 else "")
                return inner if is_bare else inner.join(BRACKETS[kind])
            case Clause():
                return " if ".join([f"for {parts[1]} in {parts[0]}", *parts[2:]])
            case Lambda():
                return f"lambda {', '.join(parts[:-1])}: {parts[-1]}"
        raise Unwritable("it has no form of its own")

    def _comprehension(self, node: Comprehension) -> list[str]:
        rows = [self.expression(node.element, CHOICE)]
        for clause in node.clauses:
            rows.append(f"for {self.expression(_bare(clause.target), STORE)} in {self.expression(clause.source, OR)}")
            rows += [f"if {self.expression(test, OR)}" for test in clause.tests]
        return rows

    def _quoted(self, words: str) -> str:
        quote = self._quote_for(words)
        return quote + _escaped(words, quote) + quote

    def _quote_for(self, words: str) -> str:
        usual, other = self.style.quote, _other(self.style.quote)
        return other if usual in words and other not in words else usual

    def _template(self, node: Text) -> str:
        fixed = [words_of(piece) for piece in node.pieces]
        fields = [self._field(piece) if words is None else "" for piece, words in zip(node.pieces, fixed, strict=True)]
        read = [each for each in (node, *node.pieces) if each.origin and (each is node or words_of(each))]
        quote = self.verbatim(read[0])[-1] if read else self._quote_for("".join(filter(None, fixed)))
        if any(re.search(r"[\\\n#]", field) or (quote in field and _other(quote) in field) for field in fields):
            raise Unwritable("Python 3.11 does not allow it inside an f-string")
        written = [
            field.replace(quote, _other(quote))
            if words is None
            else re.sub(r"[{}]", r"\g<0>\g<0>", _escaped(words, quote))
            for words, field in zip(fixed, fields, strict=True)
        ]
        return f"f{quote}{''.join(written)}{quote}"

    def _field(self, piece: Node) -> str:
        if isinstance(piece, Form) and piece.kind == "field":
            written = self.expression(piece.operands[0], CHOICE) + piece.pieces[1]
        else:
            written = self.expression(piece, CHOICE)
        return f"{{ {written}}}" if written.startswith("{") else f"{{{written}}}"


def _bare(target: Node) -> Node:
    return replace(target, is_bare=True) if isinstance(target, Collection) and not target.origin else target


def _other(quote: str) -> str:
    return "'" if quote == '"' else '"'


def _escaped(words: str, quote: str) -> str:
    return "".join(f"\\{quote}" if letter == quote else repr(letter)[1:-1] for letter in words)


def _packed(items: list[str], room: int, may_share_lines: bool) -> list[str]:
    """Many short items share lines, and others have one each."""
    if not may_share_lines or len(items) < 8 or max(map(len, items)) > 14:
        return [f"{item}," for item in items]
    rows = [""]
    for item in items:
        if len(rows[-1]) + len(item) + 2 > room:
            rows.append("")
        rows[-1] = f"{rows[-1]} {item},".lstrip()
    return rows


def _parses(expression: str) -> bool:
    try:
        ast.parse(expression.replace(KEEP, ""), mode="eval")
    except SyntaxError:
        return False
    return True
