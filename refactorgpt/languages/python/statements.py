"""Python's statements as skeleton nodes."""

import ast

from refactorgpt.analysis.skeleton import Effect, Form, Node
from refactorgpt.analysis.source import Source
from refactorgpt.languages.python import hazards, syntax
from refactorgpt.languages.python.expressions import OPERATORS, Expressions, names_bound_by

SIMPLE = {ast.Return: Form.RETURN, ast.Raise: Form.THROW, ast.Break: Form.BREAK, ast.Continue: Form.CONTINUE}


class Statements:
    def __init__(self, source: Source, expressions: Expressions) -> None:
        self._source = source
        self._expressions = expressions
        self._convert = expressions.convert
        self._node = expressions.node

    def block(self, statements: list[ast.stmt]) -> Node | None:
        if not statements:
            return None
        children = [self.statement(statement) for statement in statements]
        block = Node(Form.BLOCK, children[0].start, children[-1].end).adopt("statement", *children)
        if self._source.code.startswith("elif", block.start) and children[0].form is Form.IF:
            block.name = "chain"
        else:
            block.is_open = self._source.starts_line(block.start)
        return block

    def statement(self, origin: ast.stmt) -> Node:
        match origin:
            case ast.Assign() | ast.AugAssign() | ast.AnnAssign(value=ast.expr()):
                return self._assignment(origin)
            case ast.Expr(value=value) if not syntax.is_docstring(origin):
                return self._node(Form.EVALUATE, origin).adopt("value", self._convert(value))
            case ast.If() | ast.While() | ast.For() | ast.AsyncFor():
                return self._branching(origin)
            case ast.Return() | ast.Raise() | ast.Break() | ast.Continue():
                node = self._node(SIMPLE[type(origin)], origin).adopt("value", *self._parts(origin))
                node.effect = Effect.FAILS if node.form is Form.THROW else Effect.NONE
                return node
            case ast.Try() | ast.TryStar():
                node = self._node(Form.TRY, origin).adopt("body", self.block(origin.body))
                node.adopt("case", *map(self._handler, origin.handlers))
                return node.adopt("otherwise", self.block(origin.orelse)).adopt("final", self.block(origin.finalbody))
            case ast.Match():
                node = self._node(Form.SWITCH, origin, "match").adopt("test", self._convert(origin.subject))
                return node.adopt("case", *map(self._case, origin.cases))
            case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.ClassDef():
                return self._definition(origin)
        return self._other(origin)

    def _assignment(self, origin: ast.Assign | ast.AugAssign | ast.AnnAssign) -> Node:
        node = self._node(Form.ASSIGN, origin).adopt("value", self._optional(origin.value))
        node.adopt("target", *map(self._convert, origin.targets if isinstance(origin, ast.Assign) else [origin.target]))
        target = node["target"]
        if isinstance(origin, ast.AugAssign):
            node.operator, target.reads = OPERATORS[type(origin.op)][0], True
            plain = ("int", "float", "str")
            # `items += more` changes the list itself, for everyone who holds it.
            if target.variable and target.type not in plain and node["value"].type not in plain:
                node.effect = Effect.NONE if _starts_as_a_number(target) else Effect.WRITES
        elif isinstance(origin, ast.AnnAssign):
            node.type = self._source.code[slice(*self._expressions.offsets.span(origin.annotation))]
        elif target.form is Form.COLLECTION and len(node["value"].all("item")) != len(target.children):
            node.effect = hazards.LOOKS
        return node

    def _branching(self, origin: ast.If | ast.While | ast.For | ast.AsyncFor) -> Node:
        if isinstance(origin, ast.If | ast.While):
            node = self._node(Form.IF if isinstance(origin, ast.If) else Form.LOOP, origin)
            node.adopt("test", self._convert(origin.test))
        else:
            node = self._node(Form.FOR_EACH, origin).adopt("source", self._convert(origin.iter))
            node.adopt("target", self._convert(origin.target))
            node.effect, node.anchor = hazards.LOOKS, "it awaits" * isinstance(origin, ast.AsyncFor)
        node.adopt("then" if node.form is Form.IF else "body", self.block(origin.body))
        return node.adopt("otherwise", self.block(origin.orelse))

    def _handler(self, origin: ast.ExceptHandler) -> Node:
        node = self._node(Form.CASE, origin, "catch").adopt("label", self._optional(origin.type))
        return node.adopt("label", *self._bindings(origin, node)).adopt("body", self.block(origin.body))

    def _case(self, origin: ast.match_case) -> Node:
        pattern = origin.pattern
        start = self._expressions.offsets.at(pattern.lineno, pattern.col_offset)
        takes_all = isinstance(pattern, ast.MatchAs) and not pattern.pattern and not origin.guard
        node = Node(Form.CASE, start, start, name="default" if takes_all else ast.dump(pattern))
        for part in ast.walk(pattern):
            node.adopt("label", *self._bindings(part, node))
            if isinstance(part, ast.Name):
                node.adopt("label", self._convert(part))
        node.adopt("label", self._optional(origin.guard)).adopt("body", self.block(origin.body))
        node.end = node["body"].end
        return node

    def _definition(self, origin: syntax.Definition | ast.ClassDef) -> Node:
        node = self._node(Form.STATEMENT, origin, "definition")
        if origin.decorator_list:
            node.start = self._source.code.rindex("@", 0, self._expressions.offsets.span(origin.decorator_list[0])[0])
        node.anchor = "it defines a function or a class"
        closure = self._expressions.closure(origin, lambda: [block for block in [self.block(origin.body)] if block])
        return node.adopt("value", closure).adopt("target", *self._bindings(origin, node))

    def _other(self, origin: ast.stmt) -> Node:
        node = self._node(Form.STATEMENT, origin, "docstring" if syntax.is_docstring(origin) else type(origin).__name__)
        if isinstance(origin, ast.With | ast.AsyncWith):
            for item in origin.items:
                node.adopt("value", self._convert(item.context_expr))
                node.adopt("target", self._optional(item.optional_vars))
            node.adopt("body", self.block(origin.body)).effect = Effect.UNKNOWN
        elif isinstance(origin, ast.Assert):
            node.adopt("value", *self._parts(origin)).name = "lazy"
            node.effect = Effect.FAILS
        elif isinstance(origin, ast.Delete):
            node.adopt("target", *self._parts(origin))
        for alias in getattr(origin, "names", ()) if isinstance(origin, ast.Import | ast.ImportFrom) else ():
            node.adopt("target", *self._bindings(alias, node))
        unbinds = isinstance(origin, ast.Delete) and any(child.variable for child in node.children)
        if unbinds or not isinstance(origin, ast.With | ast.Assert | ast.Pass | ast.Delete):
            first_word = self._source.code[node.start : node.end].split()[0]
            node.anchor = "it holds a docstring" if node.name == "docstring" else f"it holds a `{first_word}` statement"
        if isinstance(origin, ast.Nonlocal | ast.AnnAssign):
            # These name variables in a way that no edit follows.
            for name in getattr(origin, "names", None) or [ast.unparse(getattr(origin, "target", origin))]:
                node.adopt(
                    "item", self._expressions.mention(Node(Form.NAME, node.start, node.start), name, False, False)
                )
        return node

    def _optional(self, origin: ast.expr | None) -> Node | None:
        return self._convert(origin) if origin else None

    def _parts(self, origin: ast.stmt) -> list[Node]:
        return [self._convert(part) for part in ast.iter_child_nodes(origin) if isinstance(part, ast.expr)]

    def _bindings(self, origin: ast.AST, at: Node) -> list[Node]:
        mention = self._expressions.mention
        return [mention(Node(Form.NAME, at.start, at.start), name, False, True) for name in names_bound_by(origin)]


def _starts_as_a_number(target: Node) -> bool:
    assert target.variable
    assignments = (write.parent for write in target.variable.writes if write.parent and write.parent.assigned)
    return any(assignment["value"].type in ("int", "float", "str") for assignment in assignments)
