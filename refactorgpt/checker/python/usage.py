"""Learns the Shapes of untyped parameters from how the code uses them."""

import ast
import builtins
from collections.abc import Callable, Sequence

from refactorgpt.checker.python import library
from refactorgpt.checker.python.classes import Class
from refactorgpt.checker.python.library import items_of
from refactorgpt.checker.python.shapes import NARROWED, SCALARS, Shape, holding, tuple_of
from refactorgpt.languages.python import syntax
from refactorgpt.languages.python.syntax import Definition

Scope = dict[str, Shape]
BITWISE = (ast.LShift, ast.RShift, ast.BitAnd, ast.BitOr, ast.BitXor)


class Usage:
    """One pass in the order of the text.

    An assignment gives a name a new Shape, so `text = text.split()` is no conflict.
    """

    def __init__(self, tree: ast.Module, classes: dict[str, Class]) -> None:
        self.parameters: dict[ast.AST, Shape] = {}
        self.instances = {name: Shape(name) for name in classes}
        self._classes = classes
        self._results: dict[ast.AST, Shape] = {}
        self._functions = {node.name: node for node in syntax.walk(tree) if isinstance(node, Definition)}
        self._imported = {
            a.asname or a.name for node in syntax.walk(tree) if isinstance(node, ast.Import) for a in node.names
        }
        self._scope: Scope = {}
        self._result = Shape()
        self._later: list[tuple[Definition, Scope, Class | None]] = []
        for name, known in classes.items():
            for field in known.fields:
                self.parameter(field).join(self.instances[name].part(("attribute", ast.unparse(field.target))))
        self._block(tree.body)
        for definition, scope, owner in self._later:
            self._function(definition, scope, owner)

    def parameter(self, node: ast.arg | ast.AnnAssign) -> Shape:
        if node not in self.parameters:
            self.parameters[node] = Shape()
            self.parameters[node].names.append(node.arg if isinstance(node, ast.arg) else ast.unparse(node.target))
        return self.parameters[node].root

    def _function(self, definition: Definition, scope: Scope, owner: Class | None) -> None:
        parameters = syntax.parameters(definition)
        self._scope = {**scope, **{parameter.arg: self.parameter(parameter) for parameter in parameters}}
        if owner and parameters and not {"staticmethod", "classmethod"} & syntax.decorators(definition):
            self._scope[parameters[0].arg] = self.instances[owner.name]
            for base in owner.lineage[1:]:
                for name in base.attributes:
                    self.instances[owner.name].part(("attribute", name)).join(
                        self.instances[base.name].part(("attribute", name))
                    )
        self._result = self._results.setdefault(definition, Shape())
        self._block(definition.body)

    def _block(self, statements: list[ast.stmt]) -> None:
        for statement in statements:
            self._statement(statement)

    def _statement(self, node: ast.AST) -> None:  # noqa: C901
        match node:
            case ast.FunctionDef() | ast.AsyncFunctionDef():
                self._later.append((node, self._scope, None))
            case ast.ClassDef(body=body):
                self._later += [
                    (m, self._scope, self._classes.get(node.name)) for m in body if isinstance(m, Definition)
                ]
            case ast.Assign(targets=targets, value=value):
                shape = self._read(value)
                for target in targets:
                    self._bind(target, shape)
            case ast.AnnAssign(target=target, value=ast.expr() as value):
                self._bind(target, self._read(value))
            case ast.AugAssign(target=target, op=operator, value=value):
                self._arithmetic(target, operator, value)
            case ast.For(target=target, iter=source) | ast.AsyncFor(target=target, iter=source):
                self._bind(target, items_of(self._read(source)))
                self._block(node.body + node.orelse)
            case ast.If(test=test) | ast.While(test=test):
                self._read(test).vote("tested")
                self._block(node.body + node.orelse)
            case ast.Return(value=ast.expr() as value):
                self._result.join(self._read(value))
            case ast.Match(subject=subject, cases=cases):
                shape = self._read(subject)
                for case in cases:
                    for pattern in getattr(case.pattern, "patterns", [case.pattern]):
                        if isinstance(pattern, ast.MatchValue):
                            shape.join(self._read(pattern.value))
                    self._block(case.body)
            case ast.withitem(context_expr=value, optional_vars=ast.expr() as target):
                self._bind(target, self._read(value))
            case _:
                for child in ast.iter_child_nodes(node):
                    self._read(child) if isinstance(child, ast.expr) else self._statement(child)

    def _bind(self, target: ast.expr, shape: Shape) -> None:
        if isinstance(target, ast.Name):
            old = self._scope.get(target.id)
            # After `if items is None: items = []`, the name still stands for the parameter.
            self._scope[target.id] = old.join(shape) if old and {"none?", "none!"} & old.root.marks else shape
            shape.root.names.append(target.id)
        elif isinstance(target, ast.Tuple | ast.List):
            is_open = any(isinstance(part, ast.Starred) for part in target.elts)
            if not is_open:
                shape.vote("tuple", 5).root.lengths.add(len(target.elts))
            for index, part in enumerate(target.elts):
                if isinstance(part, ast.Starred):
                    self._bind(part.value, shape)
                else:
                    self._bind(part, items_of(shape) if is_open else shape.part(("position", index)))
        else:
            if isinstance(target, ast.Subscript):
                self._read(target.value).mark("is changed")
            self._read(target).join(shape)

    def _read(self, node: ast.expr) -> Shape:  # noqa: C901
        match node:
            case ast.Name(id=name):
                return self._scope.setdefault(name, Shape())
            case ast.Constant(value=value):
                if type(value) not in SCALARS:
                    return Shape().mark("none!")
                return (Shape("number") if type(value) is int else Shape(SCALARS[type(value)], 4)).expect(value)
            case ast.Attribute(value=owner, attr=name):
                if isinstance(owner, ast.Name) and owner.id in self._classes and self._classes[owner.id].members:
                    return Shape(owner.id)
                return self._read(owner).part(("attribute", name))
            case ast.Subscript(value=owner, slice=key):
                return self._subscript(self._read(owner), key)
            case ast.Call():
                return self._call(node)
            case ast.BinOp(left=left, op=operator, right=right):
                return self._arithmetic(left, operator, right)
            case ast.UnaryOp(op=operator, operand=operand):
                shape = self._read(operand).vote("tested" if isinstance(operator, ast.Not) else "number")
                return Shape("bool", 1) if isinstance(operator, ast.Not) else shape
            case ast.Compare(left=left, ops=operators, comparators=rest):
                for first, relation, second in zip([left, *rest], operators, rest, strict=False):
                    self._compare(first, relation, second)
                return Shape("bool", 1)
            case ast.BoolOp(op=operator, values=values):
                shapes = [self._read(value).vote("tested") for value in values]
                gives_a_default = isinstance(operator, ast.Or) and isinstance(
                    values[-1], ast.Constant | ast.List | ast.Dict
                )
                return shapes[0].join(shapes[-1]) if gives_a_default else Shape()
            case ast.IfExp(test=test, body=then, orelse=otherwise):
                self._read(test).vote("tested")
                return self._read(then).join(self._read(otherwise))
            case ast.Tuple(elts=items):
                return tuple_of(*map(self._read, items))
            case ast.List(elts=items) | ast.Set(elts=items):
                return holding(type(node).__name__.lower(), *map(self._read, items))
            case ast.Starred(value=value):
                return items_of(self._read(value))
            case ast.Dict(keys=keys, values=values):
                return self._table(keys, values)
            case ast.ListComp() | ast.SetComp() | ast.GeneratorExp() | ast.DictComp():
                return self._comprehension(node)
            case ast.FormattedValue(value=value, format_spec=ast.JoinedStr(values=[ast.Constant(value=str(spec))])):
                return self._read(value).vote({"d": "int", "f": "float", "%": "float"}.get(spec[-1:], ""), 3)
            case ast.NamedExpr(target=target, value=value):
                self._bind(target, shape := self._read(value))
                return shape
        self._statement(node)
        return Shape("str", 4) if isinstance(node, ast.JoinedStr) else Shape()

    def _table(self, keys: list[ast.expr | None], values: list[ast.expr]) -> Shape:
        shape = Shape("dict")
        for key, value in zip(keys, values, strict=True):
            held = self._read(value)
            if key:
                items_of(shape).join(shape.part("key")).join(self._read(key))
                is_field = isinstance(key, ast.Constant) and isinstance(key.value, str)
                shape.part(("field", getattr(key, "value", "")) if is_field else "value").join(held)
        return shape

    def _comprehension(self, node: syntax.Comprehension) -> Shape:
        outer, self._scope = self._scope, dict(self._scope)
        for clause in node.generators:
            self._bind(clause.target, items_of(self._read(clause.iter)))
            for test in clause.ifs:
                self._read(test).vote("tested")
        shape = (
            self._table([node.key], [node.value])
            if isinstance(node, ast.DictComp)
            else holding("list", self._read(node.elt))
        )
        self._scope = outer
        return shape

    def _subscript(self, owner: Shape, key: ast.expr) -> Shape:
        if isinstance(key, ast.Slice):
            for bound in filter(None, (key.lower, key.upper, key.step)):
                self._read(bound).vote("int")
            return owner.vote("iterated").mark("is sliced")
        if isinstance(key, ast.Constant) and isinstance(key.value, str | int):
            return owner.part(("field" if isinstance(key.value, str) else "position", key.value))
        index = self._read(key)
        if {"list", "str"} & set(+owner.root.votes):
            index.vote("int")
        owner.vote("indexed").part("key").join(index)
        return owner.part("value")

    def _arithmetic(self, first: ast.expr, operator: ast.operator, second: ast.expr) -> Shape:
        left, right = self._read(first), self._read(second)
        repeats = [side for side in (left, right) if {"list", "str"} & set(+side.root.votes)]
        if (
            isinstance(operator, ast.Add)
            and not isinstance(first, ast.Constant)
            and not isinstance(second, ast.Constant)
        ):
            return left.join(right).mark(NARROWED).mark("is sliced")
        if repeats:
            other = right if repeats[0] is left else left
            other.vote({ast.Mult: "int", ast.Add: "str"}.get(type(operator), ""))
            return repeats[0] if isinstance(operator, ast.Mult) else Shape("str", 4)
        if isinstance(operator, (ast.Sub, *BITWISE)) and "set" in left.root.votes + right.root.votes:
            return left.join(right)
        is_whole = isinstance(operator, (ast.FloorDiv, ast.Mod, *BITWISE))
        has_fraction = any(isinstance(getattr(side, "value", 0), float) for side in (first, second))
        for side in (left, right):
            side.vote("number").vote("int", 5 if is_whole else 0).vote("float", 2 if has_fraction else 0)
        steps = isinstance(operator, ast.Add | ast.Sub) and isinstance(second, ast.Constant)
        return left if steps else Shape("number").vote("float", isinstance(operator, ast.Div))

    def _compare(self, first: ast.expr, operator: ast.cmpop, second: ast.expr) -> None:
        left, right = self._read(first), self._read(second)
        constant = second.value if isinstance(second, ast.Constant) else ...
        if constant is None:
            left.mark("none?")
        elif isinstance(first, ast.Call) and getattr(first.func, "id", "") == "type" and first.args:
            self._read(first.args[0]).mark(f"is {ast.unparse(second)}")
        elif not isinstance(operator, ast.In | ast.NotIn):
            left.join(right).mark("is compared")
        elif isinstance(constant, str):
            left.vote("str").mark("is a letter")
            for letter in constant:
                left.expect(letter)
        elif isinstance(second, ast.Tuple):
            for item in right.group("position").values():
                left.join(item)
        else:
            for item in (items_of(right.vote("searched")), *right.group("position").values()):
                item.join(left).mark("is compared")
            if isinstance(first, ast.Constant) and isinstance(first.value, str):
                right.mark(f"has {first.value}").vote("str", 3 if not first.value.isidentifier() else 0)

    def _call(self, node: ast.Call) -> Shape:
        callee = node.func
        name = getattr(callee, "id", None) or getattr(callee, "attr", "")
        if name in ("map", "filter") and len(node.args) == 2:
            item = items_of(self._read(node.args[1]))
            result = self._applier(node.args[0])(item)
            return holding("list", result if name == "map" else item)
        given = list(map(self._read, node.args))
        named = {word.arg: self._read(word.value) for word in node.keywords}
        key = next((self._applier(word.value) for word in node.keywords if word.arg == "key"), None)
        if name == "isinstance" and len(given) == 2:
            for tested in syntax.walk(node.args[1]):
                given[0].mark(f"is {getattr(tested, 'id', '')}")
            return Shape("bool", 1)
        if isinstance(callee, ast.Attribute) and getattr(callee.value, "id", "") not in self._imported:
            return self._method(callee, node, given, named, key)
        if getattr(getattr(callee, "value", None), "id", "") == "re" and len(given) > 1:
            given[-1].vote("str")
        if known := self._classes.get(name):
            self._pass(known.constructor_parameters, given, named)
            return self.instances[name]
        if isinstance(callee, ast.Name) and name in self._functions:
            return self._own(self._functions[name], given, named, skip=0)
        if isinstance(callee, ast.Name) and name in self._scope and name not in vars(builtins):
            return self._calling(self._scope[name], len(given))
        if not isinstance(callee, ast.Name | ast.Attribute):
            return self._calling(self._read(callee), len(given))
        return library.function(name, given, key) or Shape()

    def _method(
        self,
        callee: ast.Attribute,
        node: ast.Call,
        given: list[Shape],
        named: dict[str | None, Shape],
        key: library.Apply | None,
    ) -> Shape:
        owner, name = self._read(callee.value), callee.attr
        own = [known for known in self._classes.values() if name in known.methods]
        exact = [known for known in own if known.name in owner.root.votes]
        first = node.args[0] if node.args else None
        if not exact and name == "get" and isinstance(first, ast.Constant) and isinstance(first.value, str):
            field = owner.vote("dict").mark(f"has {first.value}").part(("field", first.value))
            return field.join(given[1]) if len(given) > 1 else field.mark("none!")
        if not exact and (result := library.method(name, owner, given, key)):
            return result
        if not own:
            return self._calling(owner.part(("attribute", name)), len(given))
        owner.part(("attribute", name))
        method = (exact or own)[0].methods[name]
        return self._own(method, given, named, skip=0 if "staticmethod" in syntax.decorators(method) else 1)

    def _own(self, definition: Definition, given: list[Shape], named: dict[str | None, Shape], skip: int) -> Shape:
        self._pass([*definition.args.posonlyargs, *definition.args.args][skip:], given, named)
        return self._results.setdefault(definition, Shape())

    def _pass(
        self, parameters: Sequence[ast.arg | ast.AnnAssign], given: list[Shape], named: dict[str | None, Shape]
    ) -> None:
        for index, parameter in enumerate(parameters):
            name = parameter.arg if isinstance(parameter, ast.arg) else ast.unparse(parameter.target)
            if argument := given[index] if index < len(given) else named.get(name):
                self.parameter(parameter).join(argument)

    def _calling(self, function: Shape, count: int) -> Shape:
        function.vote("callable").root.lengths.add(count)
        return function.part("result")

    def _applier(self, function: ast.expr) -> Callable[[Shape], Shape]:
        def apply(argument: Shape) -> Shape:
            is_lambda = isinstance(function, ast.Lambda) and function.args.args
            name = function.args.args[0].arg if isinstance(function, ast.Lambda) and is_lambda else "<item>"
            outer, self._scope = self._scope, {**self._scope, name: argument}
            result = self._read(getattr(function, "body", None) or ast.Call(function, [ast.Name(name)], []))
            self._scope = outer
            return result

        return apply
