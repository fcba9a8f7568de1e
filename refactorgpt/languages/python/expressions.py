"""Python's expressions as skeleton nodes."""

import ast
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from refactorgpt.analysis.skeleton import Effect, Form, Node, Scope, Variable
from refactorgpt.languages.dialect import AND, CHOICE, OR
from refactorgpt.languages.python import hazards, syntax

NOT, COMPARE, SUM, UNARY = 5, 6, 13, 15
OPERATORS: dict[type[ast.AST], tuple[str, int]] = {
    ast.BitOr: ("|", 7),
    ast.BitXor: ("^", 8),
    ast.BitAnd: ("&", 9),
    ast.LShift: ("<<", 12),
    ast.RShift: (">>", 12),
    ast.Add: ("+", SUM),
    ast.Sub: ("-", SUM),
    ast.Mult: ("*", 14),
    ast.MatMult: ("@", 14),
    ast.Div: ("/", 14),
    ast.FloorDiv: ("//", 14),
    ast.Mod: ("%", 14),
    ast.Pow: ("**", 16),
}
COMPARISONS: dict[type[ast.AST], str] = {
    ast.Eq: "==",
    ast.NotEq: "!=",
    ast.Lt: "<",
    ast.LtE: "<=",
    ast.Gt: ">",
    ast.GtE: ">=",
    ast.Is: "is",
    ast.IsNot: "is not",
    ast.In: "in",
    ast.NotIn: "not in",
}
OPENING = re.compile(r"\(\s*\Z")
CLOSING = re.compile(r"\s*\)")


class Expressions:
    """Converts the expressions of one function, and records each mention of a variable."""

    def __init__(
        self, code: str, offsets: syntax.Offsets, own: dict[str, Variable], outer: Callable[[str], Variable]
    ) -> None:
        self.code = code
        self.offsets = offsets
        self.receiver: Variable | None = None
        self.optional: set[str] = set()
        """Names that may hold None, on which any operator fails."""
        self._scopes = [own]
        self._outer = outer
        self._deferred = 0

    def node(self, form: Form, origin: ast.stmt | ast.expr | ast.excepthandler, name: str = "") -> Node:
        return Node(form, *self.offsets.span(origin), name=name, origin=origin)

    def mention(self, node: Node, name: str, reads: bool, writes: bool) -> Node:
        variable = next((scope[name] for scope in reversed(self._scopes) if name in scope), None) or self._outer(name)
        node.name, node.variable, node.reads, node.writes, node.type = name, variable, reads, writes, variable.type
        variable.mentions.append(node)
        variable.captured |= self._deferred > 0 and variable.is_local
        variable.pinned |= self.code[node.start : node.end] != name
        if variable.scope is Scope.OUTER and not variable.constant:
            node.effect = Effect.WRITES if writes else Effect.READS
            node.anchor = f"it assigns the global `{name}`" if writes else ""
        return node

    @contextmanager
    def inner_scope(self, names: list[str], deferred: bool) -> Iterator[None]:
        self._scopes.append({name: Variable(name, Scope.INNER) for name in names})
        self._deferred += deferred
        yield
        self._deferred -= deferred
        self._scopes.pop()

    def convert(self, origin: ast.expr, bare: bool = False) -> Node:
        """`bare` says that one pair of parentheses around it belongs to a call."""
        node = self._convert(origin)
        spans = [(node.start, node.end)]
        while (after := CLOSING.match(self.code, spans[-1][1])) and (
            before := OPENING.search(self.code, max(0, spans[-1][0] - 200), spans[-1][0])
        ):
            spans.append((before.start(), after.end()))
        node.wrapped = spans[-1 - bare] if len(spans) > 1 + bare else None
        return node

    def _convert(self, origin: ast.expr) -> Node:
        match origin:
            case ast.Name(id=name, ctx=context):
                stored = isinstance(context, ast.Store)
                return self.mention(self.node(Form.NAME, origin), name, not stored, not isinstance(context, ast.Load))
            case ast.Constant() | ast.UnaryOp(op=ast.USub(), operand=ast.Constant(value=int() | float())):
                return self._literal(origin)
            case ast.Attribute() | ast.Subscript():
                return self._access(origin)
            case ast.Call():
                return self._call(origin)
            case ast.BinOp():
                return self._binary(origin)
            case ast.Compare():
                return self._comparison(origin)
            case ast.BoolOp(op=operator, values=values):
                form, precedence = (Form.AND, AND) if isinstance(operator, ast.And) else (Form.OR, OR)
                node = self.node(form, origin).adopt("operand", *map(self.convert, values))
                node.precedence, node.type = precedence, "bool" * all(part.type == "bool" for part in node.children)
            case ast.UnaryOp(op=ast.Not(), operand=operand):
                node = self.node(Form.NOT, origin).adopt("operand", self.convert(operand))
                node.precedence, node.type = NOT, "bool"
            case ast.IfExp(test=test, body=then, orelse=otherwise):
                node = self.node(Form.CHOICE, origin).adopt("test", self.convert(test))
                node.adopt("then", self.convert(then)).adopt("otherwise", self.convert(otherwise)).precedence = CHOICE
            case ast.ListComp() | ast.SetComp() | ast.DictComp() | ast.GeneratorExp():
                return self._comprehension(origin, deferred=isinstance(origin, ast.GeneratorExp))
            case ast.Lambda():
                return self.closure(origin, lambda: [self.convert(origin.body)])
            case ast.JoinedStr():
                return self._template(origin)
            case _:
                return self._other(origin)
        return node

    def closure(self, origin: ast.Lambda | syntax.Definition | ast.ClassDef, body: Callable[[], list[Node]]) -> Node:
        node = self.node(Form.CLOSURE, origin)
        node.precedence, node.effect = 1, Effect.CREATES
        early = [*getattr(origin, "decorator_list", ()), *getattr(origin, "bases", ())]
        names = [] if isinstance(origin, ast.Lambda) else bound_names(origin)
        if not isinstance(origin, ast.ClassDef):
            early += filter(None, [*origin.args.defaults, *origin.args.kw_defaults])
            names += [parameter.arg for parameter in syntax.parameters(origin)]
        node.adopt("default", *map(self.convert, early))
        with self.inner_scope(names, deferred=True):
            node.name = " ".join(names)
            for name in names:
                # Marks where the name is bound, for code that asks whether an expression may leave the closure.
                self._scopes[-1][name].mentions.append(Node(Form.NAME, node.start, node.start, writes=True))
            return node.adopt("body", *body())

    def _literal(self, origin: ast.expr) -> Node:
        node = self.node(Form.LITERAL, origin)
        node.value = ast.literal_eval(origin)
        node.type = "None" if node.value is None else type(node.value).__name__
        # `1.real` is not `(1).real`.
        node.precedence = UNARY if node.type in ("int", "float") and node.value < 0 else 19 + (node.type != "int")
        return node

    def _access(self, origin: ast.Attribute | ast.Subscript) -> Node:
        owner = self.convert(origin.value)
        if isinstance(origin, ast.Attribute):
            node = self.node(Form.MEMBER, origin, origin.attr).adopt("owner", owner)
            is_safe = owner.variable and owner.name not in self.optional
            node.effect = Effect.READS if is_safe else hazards.LOOKS
        else:
            node = self.node(Form.INDEX, origin).adopt("owner", owner).adopt("key", self.convert(origin.slice))
            node.effect = hazards.COPIES if isinstance(origin.slice, ast.Slice) else hazards.LOOKS
        if not isinstance(origin.ctx, ast.Load):
            node.effect |= Effect.WRITES
        return node

    def _call(self, origin: ast.Call) -> Node:
        callee = origin.func
        node = self.node(Form.CALL, origin)
        node.effect = Effect.UNKNOWN
        if isinstance(callee, ast.Attribute):
            owner = self.convert(callee.value)
            node.adopt("owner", owner).name = callee.attr
            is_math = owner.name in hazards.PURE_MODULES and owner.variable and not owner.variable.is_local
            node.effect = hazards.LOOKS if is_math else hazards.METHODS.get(node.name, Effect.UNKNOWN)
        else:
            function = self.convert(callee)
            node.adopt("function", function).name = function.name
            if function.variable and function.variable.scope is Scope.OUTER and not function.variable.pinned:
                makes_an_error = node.name.endswith(("Error", "Exception"))
                node.effect = Effect.CREATES if makes_an_error else hazards.FUNCTIONS.get(node.name, Effect.UNKNOWN)
        node.type = hazards.RESULT_TYPES.get(node.name, "")
        alone = len(origin.args) == 1 and not origin.keywords
        for argument in origin.args:
            if isinstance(argument, ast.GeneratorExp) and node.name in hazards.CONSUMERS:
                node.adopt("argument", self._comprehension(argument, deferred=False))
            else:
                node.adopt("argument", self.convert(argument, bare=alone))
        for keyword in origin.keywords:
            node.adopt("argument", self.convert(keyword.value)).children[-1].keyword = keyword.arg or "**"
        if any(child.name in self.optional for child in node.children):
            node.effect |= Effect.FAILS
        return node

    def _binary(self, origin: ast.BinOp) -> Node:
        left, right = self.convert(origin.left), self.convert(origin.right)
        node = self.node(Form.BINARY, origin).adopt("left", left).adopt("right", right)
        node.operator, node.precedence = OPERATORS[type(origin.op)]
        divides = node.operator in ("/", "//", "%", "**") and not (right.type in ("int", "float") and right.value)
        if divides or {left.name, right.name} & self.optional:
            node.effect = Effect.FAILS
        if left.type in ("str", "int", "float") and (
            left.type == right.type or {left.type, right.type} == {"int", "float"}
        ):
            node.type = "float" if node.operator == "/" or "float" in (left.type, right.type) else left.type
        return node

    def _comparison(self, origin: ast.Compare) -> Node:
        operators = [COMPARISONS[type(operator)] for operator in origin.ops]
        left, *rest = map(self.convert, [origin.left, *origin.comparators])
        # In `a < b < c`, `c` is evaluated only if it is needed.
        node = self.node(Form.COMPARE, origin, "lazy" * (len(rest) > 1)).adopt("left", left).adopt("right", *rest)
        node.operator, node.precedence, node.type = " ".join(operators), COMPARE, "bool"
        if "in" in node.operator and rest[0].form not in (Form.LITERAL, Form.COLLECTION):
            node.effect = Effect.READS
        if re.search("[<>]|in", node.operator) and any(child.name in self.optional for child in node.children):
            node.effect |= Effect.FAILS
        return node

    def _comprehension(self, origin: syntax.Comprehension, deferred: bool) -> Node:
        node = self.node(Form.COMPREHENSION, origin, type(origin).__name__)
        node.effect = hazards.COPIES
        node.adopt("source", self.convert(origin.generators[0].iter))
        targets = (part for clause in origin.generators for part in ast.walk(clause.target))
        with self.inner_scope([part.id for part in targets if isinstance(part, ast.Name)], deferred):
            for clause in origin.generators:
                if clause is not origin.generators[0]:
                    node.adopt("source", self.convert(clause.iter))
                node.adopt("target", self.convert(clause.target)).adopt("test", *map(self.convert, clause.ifs))
                node.anchor = node.anchor or "it awaits" * clause.is_async
            made = [origin.key, origin.value] if isinstance(origin, ast.DictComp) else [origin.elt]
            return node.adopt("item", *map(self.convert, made))

    def _template(self, origin: ast.JoinedStr) -> Node:
        node = self.node(Form.TEMPLATE, origin)
        node.type, node.effect = "str", Effect.READS
        shape = []
        for part in ast.walk(ast.Tuple(origin.values, ast.Load())):
            if isinstance(part, ast.FormattedValue) and not any(part in ast.walk(c.origin) for c in node.children):
                node.adopt("item", self._convert(part.value))
                shape.append((part.conversion, part.format_spec and ast.unparse(part.format_spec)))
        node.operator = repr(shape)
        node.value = " ".join(str(part.value) for part in origin.values if isinstance(part, ast.Constant))
        node.name = repr(
            [shape, [getattr(part, "value", 0) if isinstance(part, ast.Constant) else 0 for part in origin.values]]
        )
        # `f"{total=}"` prints the name, and Python 3.11 misplaces the parts of some f-strings.
        if re.search(r"=\s*[}!:]", self.code[node.start : node.end]) or not all(map(node.contains, node.children)):
            for inner in node.walk():
                if inner.variable:
                    inner.variable.pinned = True
        return node

    def _other(self, origin: ast.expr) -> Node:
        is_collection = isinstance(origin, ast.List | ast.Tuple | ast.Set | ast.Dict)
        node = self.node(Form.COLLECTION if is_collection else Form.OTHER, origin, type(origin).__name__)
        parts = [part for part in ast.iter_child_nodes(origin) if isinstance(part, ast.expr)]
        if isinstance(origin, ast.NamedExpr):
            parts.reverse()
        elif isinstance(origin, ast.Dict):
            parts.sort(key=lambda part: (part.lineno, part.col_offset))
            node.operator = "".join(":" if key else "*" for key in origin.keys)
        elif isinstance(origin, ast.Slice):
            node.operator = "".join("x" if part else "-" for part in (origin.lower, origin.upper, origin.step))
        elif isinstance(origin, ast.UnaryOp):
            node.operator, node.precedence = type(origin.op).__name__, UNARY
        node.adopt("item", *map(self.convert, parts))
        if isinstance(origin, ast.Yield | ast.YieldFrom | ast.Await):
            node.effect, node.anchor = Effect.UNKNOWN, "it yields or awaits"
        elif isinstance(origin, ast.List | ast.Set | ast.Dict):
            node.effect = Effect.CREATES
        is_bare_tuple = isinstance(origin, ast.Tuple) and not (parts and node.start < node.children[0].outer[0])
        if (is_bare_tuple and parts) or isinstance(origin, ast.Yield | ast.YieldFrom | ast.NamedExpr):
            node.precedence = 0
        elif isinstance(origin, ast.Await | ast.Starred):
            node.precedence = 17
        return node


def bound_names(scope: ast.AST) -> list[str]:
    """The names that a function, class or module binds for itself."""
    names: list[str] = []
    shared: set[str] = set()
    inner: set[ast.AST] = set()
    for node in syntax.own_nodes(scope):
        if isinstance(node, ast.comprehension):
            inner.update(ast.walk(node.target))
        elif isinstance(node, ast.Name) and not isinstance(node.ctx, ast.Load) and node not in inner:
            names.append(node.id)
        elif isinstance(node, ast.Global | ast.Nonlocal):
            shared.update(node.names)
        else:
            names += names_bound_by(node)
    return [name for name in dict.fromkeys(names) if name not in shared]


def names_bound_by(node: ast.AST) -> list[str]:
    """Names that are bound without an `ast.Name`."""
    if isinstance(node, ast.alias):
        return [node.asname or node.name.partition(".")[0]]
    if isinstance(node, syntax.Definition | ast.ClassDef | ast.ExceptHandler | ast.MatchAs | ast.MatchStar):
        return [node.name] if node.name else []
    return [node.rest] if isinstance(node, ast.MatchMapping) and node.rest else []
