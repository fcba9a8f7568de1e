"""A Python module as functions: those that it defines, and the script that its other statements make."""

import ast
import tokenize
from collections import Counter
from collections.abc import Iterator

from refactorgpt.analysis.skeleton import Effect, Form, Function, Node, Owner, Scope, Variable
from refactorgpt.analysis.source import Source
from refactorgpt.languages.python import hazards, syntax
from refactorgpt.languages.python.expressions import Expressions, bound_names, names_bound_by
from refactorgpt.languages.python.statements import Statements
from refactorgpt.languages.python.syntax import Definition

PLAIN_DECORATORS = {"staticmethod", "classmethod", "property"}


class Outline:
    def __init__(self, code: str) -> None:
        self.tree = syntax.parse(code)
        self.offsets = syntax.Offsets(code)
        self.source = self._source(code)
        self._globals: dict[str, Variable] = {}
        everything = list(ast.walk(self.tree))
        self._rebound = {name for node in everything if isinstance(node, ast.Global) for name in node.names}
        stores = (node for node in syntax.own_nodes(self.tree) if isinstance(node, ast.Name))
        self._stores = Counter(node.id for node in stores if not isinstance(node.ctx, ast.Load))
        self._defined = set(bound_names(self.tree))
        self.functions = [self._function(node, owner) for node, owner in self._definitions(self.tree, None)]
        self.functions.append(self._script())
        self._link_calls()

    def _source(self, code: str) -> Source:
        at, tokens = self.offsets.of_token, syntax.lex(code)
        comments = [(at(token.start), at(token.end)) for token in tokens if token.type == tokenize.COMMENT]
        texts = (token for token in tokens if token.start[0] != token.end[0] and token.type not in syntax.LAYOUT)
        return Source(code, comments, [(at(token.start), at(token.end)) for token in texts])

    def _definitions(self, scope: ast.AST, owner: Owner | None) -> Iterator[tuple[Definition, Owner | None]]:
        for node in syntax.own_nodes(scope):
            if isinstance(node, Definition):
                yield node, owner
            elif isinstance(node, ast.ClassDef):
                yield from self._definitions(node, Owner(node.name, *self.offsets.span(node), node))

    def _global(self, name: str) -> Variable:
        if name not in self._globals:
            constant = name not in self._rebound and self._stores[name] <= name.isupper()
            # Pinned marks a name of the snippet's own, which therefore is not the built-in.
            self._globals[name] = Variable(name, Scope.OUTER, constant=constant, pinned=name in self._defined)
        return self._globals[name]

    def _function(self, origin: Definition, owner: Owner | None) -> Function:
        own = {name: Variable(name, Scope.LOCAL) for name in bound_names(origin)}
        for node in syntax.own_nodes(origin):
            if isinstance(node, ast.AnnAssign) and isinstance(node.target, ast.Name) and node.target.id in own:
                own[node.target.id].type = self._text(node.annotation)
        parameters = []
        for parameter in syntax.parameters(origin):
            gathers = parameter in (origin.args.vararg, origin.args.kwarg)
            annotation = "" if gathers else self._text(parameter.annotation)
            own[parameter.arg] = Variable(parameter.arg, Scope.PARAMETER, annotation)
            parameters.append(own[parameter.arg])
        decorators = syntax.decorators(origin)
        has_receiver = owner and origin.args.args and "staticmethod" not in decorators
        function = self._build(origin, origin.body, own)
        function.name, function.owner, function.returns = origin.name, owner, self._text(origin.returns)
        function.start, function.end = self.offsets.span(origin)
        function.receiver = parameters.pop(0) if has_receiver else None
        function.parameters = parameters
        function.private = origin.name.startswith("_") and not origin.name.endswith("__")
        function.is_constructor = origin.name == "__init__"
        suspends = any(node.anchor == "it yields or awaits" for node in function.nodes)
        function.replaceable = (
            bool(decorators - PLAIN_DECORATORS) or suspends or isinstance(origin, ast.AsyncFunctionDef)
        )
        return function

    def _script(self) -> Function:
        seen_elsewhere = set(self._globals)
        for node in ast.walk(self.tree):
            if isinstance(node, ast.ClassDef | Definition):
                outside = [part for part in ast.iter_child_nodes(node) if not isinstance(part, Definition)]
                parts = outside if isinstance(node, ast.ClassDef) else [node.args, *node.decorator_list]
                seen_elsewhere.update(n.id for part in parts for n in ast.walk(part) if isinstance(n, ast.Name))
        named = {name for node in syntax.own_nodes(self.tree) for name in names_bound_by(node)}
        working = [name for name in self._stores if name in self._defined - named and not name.isupper()]
        own = {name: Variable(name, Scope.LOCAL) for name in working if not name.startswith("__")}
        statements = [s for s in self.tree.body if not isinstance(s, Definition | ast.ClassDef)]
        function = self._build(self.tree, statements, own)
        function.name, function.is_script, function.end = "<script>", True, len(self.source.code)
        function.body.is_open = True
        for name in (seen_elsewhere | self._exported()) & set(own):
            own[name].captured = own[name].pinned = True
        return function

    def _exported(self) -> set[str]:
        lists = (s.value for s in self.tree.body if isinstance(s, ast.Assign) and self._text(s.targets[0]) == "__all__")
        return {str(node.value) for names in lists for node in ast.walk(names) if isinstance(node, ast.Constant)}

    def _build(self, origin: ast.AST, statements: list[ast.stmt], own: dict[str, Variable]) -> Function:
        expressions = Expressions(self.source.code, self.offsets, own, self._global)
        expressions.optional = _optional_names(origin) | {name for name in own if "None" in own[name].type}
        body = Statements(self.source, expressions).block(statements) or Node(Form.BLOCK, 0, 0)
        function = Function("", 0, 0, body, variables=list(own.values()), origin=origin)
        for node in function.nodes:
            is_own_scope = not node.all("argument") or node.name in ("eval", "exec")
            if node.form is Form.CALL and node.name in hazards.INTROSPECTION and is_own_scope:
                function.off_limits = f"it calls `{node.name}`, which can see the names of its variables"
        for variable in own.values():
            _infer_type(variable)
        return function

    def _link_calls(self) -> None:
        counts = Counter((function.name, function.owner is None) for function in self.functions)
        by_name = {(function.name, function.owner is None): function for function in self.functions}
        for function in self.functions:
            function.replaceable |= counts[function.name, function.owner is None] > 1 or function.name in self._stores
            for node in function.nodes:
                if node.form is Form.CALL and (callee := node.get("function")):
                    is_global = callee.variable and callee.variable.scope is Scope.OUTER
                    node.callee = by_name.get((node.name, True)) if is_global else None
                elif node.form in (Form.CALL, Form.MEMBER) and (method := by_name.get((node.name, False))):
                    is_property = "property" in syntax.decorators(method.origin) or method.replaceable
                    owner = node["owner"]
                    is_own = owner.variable and owner.variable is function.receiver and method.owner is function.owner
                    if is_own and (node.form is Form.CALL or is_property):
                        node.callee = method
                    elif node.form is Form.CALL or is_property:
                        node.effect = Effect.UNKNOWN
                if node.callee and node.form is Form.CALL:
                    node.effect, node.type = Effect.NONE, "" if node.callee.replaceable else node.callee.returns

    def _text(self, node: ast.expr | None) -> str:
        return self.source.code[slice(*self.offsets.span(node))] if node else ""


def _optional_names(scope: ast.AST) -> set[str]:
    """Names that the code compares with None, sets to None, or tests for truth or type before it uses them."""
    names: set[ast.expr] = set()
    for node in ast.walk(scope):
        match node:
            case ast.Compare(left=left, comparators=[ast.Constant(value=None)]):
                names.add(left)
            case ast.Assign(targets=targets, value=ast.Constant(value=None)):
                names.update(targets)
            case ast.BoolOp(values=values):
                names.update(value.operand if isinstance(value, ast.UnaryOp) else value for value in values)
            case ast.Call(func=ast.Name(id="isinstance" | "hasattr" | "type"), args=[first, *_]):
                names.add(first)
            case ast.arguments():
                pairs = [*zip(node.args[::-1], node.defaults[::-1], strict=False)]
                names.update(ast.Name(parameter.arg) for parameter, value in pairs if ast.unparse(value) == "None")
    return {node.id if isinstance(node, ast.Name) else getattr(node, "attr", "") for node in names} - {""}


def _infer_type(variable: Variable) -> None:
    if variable.type or variable.scope is not Scope.LOCAL:
        return
    types = set()
    for write in variable.writes:
        statement = write.parent
        if statement and statement.form is Form.ASSIGN:
            types.add("float" if statement.operator == "/" else statement["value"].type)
        else:
            counts = statement and statement.form is Form.FOR_EACH and statement["source"].name == "range"
            types.add("int" if counts else "")
    if len(types) == 1 and types <= {"int", "float", "str", "bool"}:
        variable.type = types.pop()
