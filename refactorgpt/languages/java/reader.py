"""A Java file as the shared tree, from javac's own."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from typing import Any

from refactorgpt.code import effects
from refactorgpt.code.comments import is_blank, said
from refactorgpt.code.expressions import Callee, Expression, Form, Local, Store, literal
from refactorgpt.code.nodes import Effect, Node, Origin, find
from refactorgpt.code.printer import ATOM
from refactorgpt.code.source import Source
from refactorgpt.code.statements import (
    Arm,
    Assign,
    Block,
    Break,
    Case,
    Class,
    Continue,
    Declare,
    Evaluate,
    For,
    ForEach,
    Function,
    Handler,
    If,
    Import,
    Layout,
    Module,
    Other,
    Parameter,
    Return,
    Statement,
    Switch,
    Throw,
    Try,
    While,
    With,
)
from refactorgpt.code.trivia import Trivia, Unreadable, closed
from refactorgpt.languages.java import exceptions, hazards, lexer, tree, types
from refactorgpt.languages.java.expression_reader import ExpressionReader
from refactorgpt.languages.java.symbols import signature
from refactorgpt.languages.java.tree import CLASSES, PRIMITIVES

REST_OF_LINE = re.compile(r"(?:[ \t;]|/\*(?:[^*]|\*(?!/))*\*/)*(?://[^\n]*)?(?=\n|\Z)")
COMPOUNDS = ("IF", "TRY", "SWITCH", "BLOCK", "SYNCHRONIZED", "LABELED_STATEMENT", "METHOD", *tree.LOOPS, *CLASSES)


def read_source(code: str) -> Source:
    blocks = [match.span() for match in lexer.lex(code) if match[0].startswith('"""')]
    return Source(code, [match.span() for match in lexer.comments(code)], blocks)


class Reader(ExpressionReader):
    def __init__(self, code: str, unit: tree.JavacNode, is_cut: bool = False) -> None:
        super().__init__(read_source(code), unit)
        self.is_cut = is_cut
        self._unit = unit
        self._trivia = Trivia(self.source, REST_OF_LINE)
        everything = list(unit.walk())
        self._classes = {n.symbol.qualified: n.symbol for n in everything if n.symbol and n.symbol.qualified}
        self._classes |= {n.symbol.owner.qualified: n.symbol.owner for n in everything if n.symbol and n.symbol.owner}
        methods = [node for node in everything if node.kind == "METHOD" and node.symbol]
        versions = Counter(signature(method.symbol) for method in methods if method.symbol)
        for method in methods:
            if (
                method.symbol
                and method.symbol.kind == "METHOD"
                and method.get("body")
                and (callee := self.callee(method.symbol))
            ):
                is_virtual = not method.symbol.static and "private" not in method.symbol.flags
                callee.is_own, callee.is_replaceable = True, is_virtual and versions[signature(method.symbol)] > 1

    def module(self) -> Module:
        origin = Origin(0, 0, stop=len(self.source.code))
        try:
            body = closed(self._sequence(self._unit.children), self._trivia.lines_to(origin.stop, ""), Layout())
        except Unreadable:
            body = Block(())
        effects.summarise(find(Function, body))
        return Module("", body, Callee(""), off_limits="it has no statements of its own", origin=origin)

    def inner(self, node: tree.JavacNode) -> Node:
        outer, self._trivia.at = self._trivia.at, node.start
        try:
            if node.kind == "BLOCK":
                return replace(self._block(node, node.start), origin=Origin(node.start, node.end))
            if node.kind != "CLASS":
                return self._statement(node, {})
            brace = self.source.find(
                "{", max(each.end for each in node.parent.children if each is not node) if node.parent else 0
            )
            self._trivia.at = brace
            return Class("", self._members(node, brace), origin=Origin(brace, node.end))
        finally:
            self._trivia.at = outer

    def _sequence(self, nodes: Sequence[tree.JavacNode]) -> list[Statement]:
        found: list[Statement] = []
        written = (node for node in nodes if node.kind != "EMPTY_STATEMENT")
        for start, together in groupby(written, key=lambda node: node.start):
            group = list(together)
            if start < 0:
                raise Unreadable("its class is not written")
            given = {"above": self._trivia.lines_to(start, self.source.margin(start))}
            statements = (
                self._declarations(group, given) if group[0].kind == "VARIABLE" else [self._guarded(group[0], given)]
            )
            found += [*statements[:-1], _followed(statements[-1], self._trivia.rest(group[-1].end))]
        return found

    def _guarded(self, node: tree.JavacNode, given: dict[str, Any]) -> Statement:
        """A member that cannot be read is left alone."""
        try:
            return self._statement(node, given)
        except Unreadable:
            if node.role != "members" or any(around.kind == "METHOD" for around in node.ancestors()):
                raise
            return self._opaque(node.start, node.end, given)

    def _opaque(self, start: int, end: int, given: dict[str, Any]) -> Statement:
        return Other("verbatim", str(start), origin=Origin(start, end), effect=Effect.UNKNOWN, **given)

    def _span(self, node: tree.JavacNode) -> Origin:
        """Without the semicolon."""
        return Origin(node.start, node.end - 1 if self.source.code[node.end - 1] in ";," else node.end)

    def _declarations(self, nodes: Sequence[tree.JavacNode], given: dict[str, Any]) -> list[Statement]:
        found: list[Statement] = []
        for node in nodes:
            # A resource is final without saying so, and javac then places its modifiers on its type.
            written = (each for each in node.all("modifiers") if not node.get("type") or each.end <= node["type"].start)
            modifiers = " ".join(lexer.without_comments(" ".join(map(self.text, written))).split())
            declared = f"{modifiers} {self.declared_type(node)}".strip()
            value, target = self.optional(node.get("initializer")), self.variable(node)
            own: dict[str, Any] = {
                "origin": self._span(nodes[-1]),
                "group": (node.start, len(nodes)) if nodes[1:] else None,
            }
            own |= {} if found else given
            found.append(Assign(target, value, "", declared, **own) if value else Declare(target, declared, **own))
        return found

    def _statement(self, node: tree.JavacNode, given: dict[str, Any]) -> Statement:
        if node.kind in COMPOUNDS and (node.kind != "METHOD" or node.get("body")):
            if node.kind == "BLOCK" and node.role == "members":
                return self._opaque(node.start, node.end, given)
            return self._compound(node, given | {"origin": Origin(node.start, node.start, stop=node.end)})
        given = given | {"origin": self._span(node)}
        value = node.get("expression")
        match node.kind:
            case "VARIABLE":
                return self._declarations([node], {})[0]
            case "EXPRESSION_STATEMENT":
                return _action(self.read(node["expression"]), given)
            case "RETURN":
                return Return(self.optional(value), **given)
            case "THROW":
                error = self._classes.get(node["expression"].type)
                thrown = (tuple(error.lineage),) if error and hazards.is_checked(error) else ()
                thrown = thrown if types.is_known(node["expression"].type) else (exceptions.UNKNOWN,)
                return Throw(self.optional(value), None, thrown, effect=Effect.FAILS, **given)
            case "BREAK" | "CONTINUE":
                return (Break if node.kind == "BREAK" else Continue)(node.name, **given)
            case "IMPORT":
                is_static = bool(re.match(r"import\s+static\b", self.text(node)))
                return Import("static" if is_static else "", ("".join(self.text(node.children[0]).split()),), **given)
            case "ASSERT" | "YIELD":
                return Other(node.kind.lower(), "", self.all(node.children), effect=Effect.FAILS, **given)
        return self._opaque(node.start, node.end, {"above": given.get("above", ())})

    def _compound(self, node: tree.JavacNode, given: dict[str, Any]) -> Statement:
        origin = given["origin"]
        if node.kind in tree.LOOPS:
            return self._loop(node, given)
        if node.kind in CLASSES:
            return self._class(node, given)
        match node.kind:
            case "IF":
                return self._branching(node, given)
            case "TRY":
                return self._attempt(node, given)
            case "SWITCH":
                return self._switch(node, given)
            case "METHOD":
                return self._method(node, given)
            case "BLOCK":
                return With("block", (), self._block(node, node.start), **given)
            case "SYNCHRONIZED":
                lock, origin.end = self._condition(node["expression"]), node["expression"].end
                items = (Evaluate(lock, origin=Origin(node["expression"].start + 1, origin.end - 1)),)
                return With(
                    "synchronized", items, self._block(node["block"], origin.end), effect=Effect.UNKNOWN, **given
                )
        origin.end = self.source.find(":", node.start) + 1
        label = "".join(self.source.code[node.start : origin.end].split())
        return With(label, (), self._block(node["statement"], origin.end), **given)

    def _condition(self, node: tree.JavacNode) -> Expression:
        """The parentheses after `if`, `while` or `switch` are the statement's."""
        return self.read(node.children[0])

    def _branching(self, node: tree.JavacNode, given: dict[str, Any]) -> Statement:
        arms: list[Arm] = []
        layout = Layout()
        while True:
            origin, otherwise = Origin(node.start, node["condition"].end), node.get("elseStatement")
            test = self._condition(node["condition"])
            body = self._block(node["thenStatement"], origin.end, layout, is_followed=otherwise is not None)
            arms.append(Arm(test, body, origin=origin))
            if not otherwise:
                return If(tuple(arms), **given)
            end, layout = self._keyword("else")
            if otherwise.kind != "IF":
                return If(tuple(arms), self._block(otherwise, end, layout), **given)
            self._trivia.at = end
            layout = replace(layout, preface=(*layout.preface, *said(self._trivia.lines_to(otherwise.start, ""))))
            node = otherwise

    def _keyword(self, word: str) -> tuple[int, Layout]:
        """Where the keyword of the next clause ends, and how it stands."""
        before, start = self._trivia.at, self.source.find(word, self._trivia.at)
        gap = self.source.code[before:start]
        lead = "\n" if "\n" in gap else " " if gap else ""
        return start + len(word), Layout(self._trivia.lines_to(start, self.source.margin(start)), lead)

    def _block(
        self, node: tree.JavacNode, start: int, layout: Layout | None = None, is_followed: bool = False
    ) -> Block:
        """`start` is where its header ends."""
        layout, trivia = layout or Layout(), self._trivia
        if node.kind == "BLOCK":
            body = self._braced(node.children, start, (node.start, node.end), layout)
            closing = trivia.rest(node.end) if is_followed else ""
            return replace(body, layout=replace(body.layout, closing=closing)) if closing else body
        note, is_inline = trivia.rest(start), not self.source.starts_line(node.start)
        if node.kind == "EMPTY_STATEMENT":
            trivia.at = node.end
            return Block((), replace(layout, is_braced=False, is_inline=True))
        statements = self._sequence([node])
        if not is_followed:
            # The rest of the line belongs to the statement that this block ends.
            trivia.at, statements = node.end, [replace(statements[0], after="")]
        return Block(tuple(statements), replace(layout, is_braced=False, is_inline=is_inline, note=note))

    def _braced(self, nodes: Sequence[tree.JavacNode], start: int, braces: tuple[int, int], layout: Layout) -> Block:
        trivia, gap = self._trivia, self.source.code[start : braces[0]]
        trivia.at = start
        early = said(trivia.lines_to(braces[0], ""))
        note = trivia.rest(braces[0] + 1)
        if len(early) == 1 and is_blank(note) and "\n" not in early[0]:
            note, early = f" {early[0].strip(chr(0)).strip()}", ()
            layout = replace(layout, is_note_early="\n" in gap)
        statements = self._sequence(nodes)
        margin = self.source.margin(nodes[-1].start) if statements else self.source.margin(braces[1] - 1) + "\t"
        tail = trivia.lines_to(braces[1] - 1, margin, self.source.margin(braces[1] - 1))
        if early and statements:
            statements[0] = replace(statements[0], above=(*map(str.lstrip, early), *statements[0].above))
        trivia.at = braces[1]
        opening = "\n" if "\n" in gap else " " if gap else ""
        is_inline = "\n" not in self.source.code[braces[0] : braces[1]]
        layout = replace(layout, opening=opening, note=note, is_inline=is_inline)
        return closed(statements, tail if statements else (*early, *tail), layout)

    def _loop(self, node: tree.JavacNode, given: dict[str, Any]) -> Statement:
        origin, inner = given["origin"], node["statement"]
        if node.kind == "DO_WHILE_LOOP":
            body = self._block(inner, node.start + len("do"), is_followed=True)
            end, layout = self._keyword("while")
            given["origin"] = Origin(end - len("while"), node["condition"].end, stop=node.end)
            body = replace(body, layout=replace(body.layout, lead=layout.lead, preface=layout.preface))
            return While(self._condition(node["condition"]), True, body=body, **given)
        last = max((child.end for child in node.children if child is not inner), default=node.start)
        origin.end = last if node.kind == "WHILE_LOOP" else self.source.find(")", last) + 1
        if node.kind == "WHILE_LOOP":
            return While(self._condition(node["condition"]), body=self._block(inner, origin.end), **given)
        if node.kind == "ENHANCED_FOR_LOOP":
            item, source = self._declarations([node["variable"]], {})[0], self.read(node["expression"])
            assert isinstance(item, Declare)
            body = self._block(inner, origin.end)
            return ForEach(item.target, source, item.declared, body=body, effect=hazards.LOOKS, **given)
        starts, test = tuple(self._in_header(node.all("initializer"))), self.optional(node.get("condition"))
        return For(
            starts, test, tuple(self._in_header(node.all("update"))), body=self._block(inner, origin.end), **given
        )

    def _in_header(self, nodes: Sequence[tree.JavacNode]) -> Iterator[Statement]:
        for _, together in groupby(nodes, key=lambda node: node.start):
            group = list(together)
            if group[0].kind == "VARIABLE":
                yield from self._declarations(group, {})
            elif group[0].kind == "EXPRESSION_STATEMENT":
                yield self._statement(group[0], {})
            else:
                yield Evaluate(self.read(group[0]), origin=Origin(group[0].start, group[0].end))

    def _attempt(self, node: tree.JavacNode, given: dict[str, Any]) -> Statement:
        origin, written, final = given["origin"], node.all("resources"), node.get("finallyBlock")
        origin.end = self.source.find(")", written[-1].end) + 1 if written else node.start + len("try")
        resources, clauses = tuple(self._in_header(written)), node.all("catches")
        body = self._block(node["block"], origin.end, is_followed=bool(clauses or final))
        handlers = tuple(self._handler(each, each is not clauses[-1] or final is not None) for each in clauses)
        last = self._block(final, *self._keyword("finally")) if final else None
        return Try(body, handlers, None, last, resources, effect=Effect.UNKNOWN if resources else Effect.NONE, **given)

    def _handler(self, node: tree.JavacNode, is_followed: bool) -> Handler:
        layout, parameter = self._keyword("catch")[1], node["parameter"]
        origin = Origin(node.start, self.source.find(")", parameter.end) + 1)
        named = parameter["type"].children if parameter["type"].kind == "UNION_TYPE" else [parameter["type"]]
        lineages = tuple(
            tuple(each.symbol.lineage) if each.symbol and types.is_known(each.type) else () for each in named
        )
        variable = self.variable(parameter)
        assert isinstance(variable, Local)
        body = self._block(node["block"], origin.end, layout, is_followed)
        is_final = self.text(node["parameter"]).startswith("final ")
        return Handler(tuple(map(self.text, named)), variable, body, lineages, is_final=is_final, origin=origin)

    def _switch(self, node: tree.JavacNode, given: dict[str, Any]) -> Statement:
        trivia, subject, written = self._trivia, self._condition(node["expression"]), node.all("cases")
        trivia.at = given["origin"].end = node["expression"].end
        brace = self.source.find("{", trivia.at)
        gap = self.source.code[trivia.at : brace]
        if gap.strip():
            raise Unreadable("a comment stands before the brace of a switch")
        note = trivia.rest(brace + 1)
        cases = tuple(map(self._case, written))
        margin = self.source.margin(written[0].start) if written else ""
        layout = Layout(opening="\n" if "\n" in gap else gap[:1], note=note, tail=trivia.lines_to(node.end - 1, margin))
        effect = Effect.NONE if node["expression"].type in PRIMITIVES else Effect.FAILS
        return Switch(subject, cases, True, margin == self.source.margin(node.start), layout, effect=effect, **given)

    def _case(self, node: tree.JavacNode) -> Case:
        trivia, result, statements = self._trivia, node.get("body"), node.all("statements")
        labels = [child for child in node.children if child is not result and child not in statements]
        lead = "\n" if self.source.starts_line(node.start) else " "
        layout = Layout(trivia.lines_to(node.start, self.source.margin(node.start)), lead)
        mark = "->" if result else ":"
        origin = Origin(node.start, self.source.find(mark, labels[-1].end if labels else node.start) + len(mark))
        values = tuple(self._label(label) for label in labels if "DEFAULT" not in label.kind)
        is_default = not labels or len(values) < len(labels)
        if result or [each.kind for each in statements] == ["BLOCK"]:
            body = self._block(result or statements[0], origin.end, layout, is_followed=True)
            return Case(values, body, is_default, not result, origin=origin)
        note, is_inline = trivia.rest(origin.end), bool(statements) and not self.source.starts_line(statements[0].start)
        layout = replace(layout, is_braced=False, is_inline=is_inline, note=note)
        return Case(values, Block(tuple(self._sequence(statements)), layout), is_default, origin=origin)

    def _label(self, node: tree.JavacNode) -> Expression:
        node = node.children[0] if node.kind == "CONSTANT_CASE_LABEL" else node
        if "PATTERN" not in node.kind:
            return self.read(node)
        bound = (self.variable(each) for each in node.walk() if each.kind == "VARIABLE")
        binds = tuple(each for each in bound if isinstance(each, Local))
        self.pinned.update(each.name for each in binds)
        return Form("pattern", (), binds, ATOM, binds, origin=Origin(node.start, node.end))

    def _class(self, node: tree.JavacNode, given: dict[str, Any]) -> Statement:
        if not node.symbol:
            raise Unreadable("javac does not know the class")
        heading = [child for child in node.children if child.role != "members"]
        brace = self.source.find("{", max((child.end for child in heading), default=node.start))
        self._trivia.at = given["origin"].end = self._end_of_header(node.start, brace)
        generics = frozenset(self.text(each).split()[0] for each in node.all("typeParameters"))
        has_bases = bool(node.all("extendsClause", "implementsClause"))
        body = self._members(node, brace)
        return Class(
            node.symbol.name, body, node.kind.lower(), generics, has_bases, anchor="it declares a class", **given
        )

    def _end_of_header(self, start: int, brace: int) -> int:
        return max(
            token.end() for token in lexer.TOKEN.finditer(self.source.code, start, brace) if not token["comment"]
        )

    def _members(self, node: tree.JavacNode, brace: int) -> Block:
        members = [each for each in node.all("members") if each.start > brace]
        constants = [each for each in members if each.symbol and each.symbol.kind == "ENUM_CONSTANT"]
        if constants:
            # They are a list and not statements, and are left alone as one.
            ending = re.compile(r"\s*,?(\s*;)?").match(self.source.code, constants[-1].end)
            end = len(self.source.code[: ending.end()].rstrip()) if ending else constants[-1].end
            members = [
                tree.JavacNode("CONSTANTS", "members", constants[0].start, end, node),
                *members[len(constants) :],
            ]
        outer = self.is_static, self.is_constructor
        body = self._braced(members, self._trivia.at, (brace, node.end), Layout())
        self.is_static, self.is_constructor = outer
        return body

    def _method(self, node: tree.JavacNode, given: dict[str, Any]) -> Statement:
        symbol, body, callee = node.symbol, node["body"], self.callee(node.symbol)
        if not symbol or not callee:
            raise Unreadable("javac does not know the method")
        end = given["origin"].end = self._end_of_header(node.start, body.start)
        parameters = tuple(map(self._parameter, node.all("parameters")))
        outer, self.pinned, self.is_static = self.pinned, set(), symbol.static
        is_constructor = self.is_constructor = symbol.kind == "CONSTRUCTOR"
        inner = self._block(body, end)
        given["pinned"], self.pinned = frozenset(self.pinned), outer
        annotations = (
            (f"@{each.children[0].name}" for each in node["modifiers"].children) if node.get("modifiers") else ()
        )
        given |= {
            "modifiers": (*annotations, *symbol.flags),
            "is_private": "private" in symbol.flags and not self.is_cut,
        }
        given |= {"generics": ", ".join(map(self.text, node.all("typeParameters"))), "is_constructor": is_constructor}
        given |= {"throws": tuple(map(self.text, node.all("throws"))), "receiver": "" if symbol.static else "this"}
        if is_constructor and node.parent and node.parent.kind == "RECORD":
            given["off_limits"] = "it is a record's constructor"
        name = symbol.owner.name if is_constructor and symbol.owner else symbol.name
        written = "".join(map(self.text, node.all("returnType"))) or "void"
        return Function(name, inner, callee, parameters, returns=written, result=self.type_of(symbol), **given)

    def _parameter(self, node: tree.JavacNode) -> Parameter:
        is_final = node.symbol is not None and "final" in node.symbol.flags
        written = ("final " if is_final else "") + self.declared_type(node)
        return Parameter(node.name, self.variable(node).type, written, is_plain="..." not in self.text(node))


def _action(value: Expression, given: dict[str, Any]) -> Statement:
    if not isinstance(value, Store):
        return Evaluate(value, **given)
    operator = value.operator.strip("_")[:1] if value.value is None else value.operator
    return Assign(value.target, value.value or literal(1), operator, effect=value.effect, anchor=value.anchor, **given)


def _followed(statement: Statement, after: str) -> Statement:
    if not after:
        return statement
    followed = replace(statement, after=after)
    if followed.origin:
        followed.origin.node = followed
    return followed
