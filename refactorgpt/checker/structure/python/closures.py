"""Spells out Python that is not taken apart, such as a lambda, with what its names stand for in their place."""

import ast
from collections.abc import Callable, Hashable

from refactorgpt.checker.structure.graph import Unsupported
from refactorgpt.checker.structure.python.outline import Outline
from refactorgpt.checker.structure.python.scopes import Scope
from refactorgpt.languages.python import syntax
from refactorgpt.languages.python.syntax import Definition

PLAIN_DECORATORS = {"staticmethod", "classmethod", "property", "setter", "abstractmethod"}
Own = dict[str, Hashable]


class Spelling:
    def __init__(self, outline: Outline, scope: Scope, outer: Callable[[str], Hashable], is_nameless: bool) -> None:
        """`outer` says what a name stands for that the code does not bind. No caller names a nameless parameter."""
        self._outline = outline
        self._scope = scope
        self._outer = outer
        self._is_nameless = is_nameless
        self._count = 0

    def of(self, node: object, own: Own) -> Hashable:
        match node:
            case list():
                return tuple(self.of(each, own) for each in node if not syntax.is_docstring(each))
            case ast.Name(id=name):
                return own[name] if name in own else self._outer(name)
            case ast.Attribute(value=owner, attr=name):
                return (
                    "attribute",
                    self.of(owner, own),
                    self._scope.mangled(self._outline.spelling(name)),
                    self._outline.start(name),
                )
            case ast.Global(names=names) | ast.Nonlocal(names=names):
                return type(node).__name__, *[own.get(name) or self._outer(name) for name in names]
            case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.Lambda():
                return self._function(node, own)
            case ast.ClassDef():
                return self._class(node, own)
            case ast.ListComp() | ast.SetComp() | ast.DictComp() | ast.GeneratorExp():
                targets = (each for clause in node.generators for each in syntax.walk(clause.target))
                inner = own | self._numbered([each.id for each in targets if isinstance(each, ast.Name)])
                return self.of(node.generators[0].iter, own), self._fields(node, inner)
            case ast.AST():
                return self._fields(node, own), *map(own.get, syntax.names_bound_by(node))
        return repr(node)

    def header(self, function: Definition | ast.Lambda, own: Own) -> Hashable:
        given = function.args
        counts = len(given.posonlyargs), len(given.args), len(given.kwonlyargs), bool(given.vararg), bool(given.kwarg)
        names = [parameter.arg for parameter in syntax.parameters(function) if not self._is_nameless]
        parts = [given.defaults, given.kw_defaults, getattr(function, "decorator_list", [])]
        # A decorator may read the hints.
        is_read = isinstance(function, Definition) and syntax.decorators(function) - PLAIN_DECORATORS
        hints = [ast.dump(each.annotation) for each in syntax.parameters(function) if each.annotation and is_read]
        return type(function).__name__, counts, tuple(names), tuple(hints), self.of(parts, own)

    def _function(self, node: Definition | ast.Lambda, own: Own) -> Hashable:
        name = getattr(node, "name", "")
        if node in self._outline.functions:
            assert not isinstance(node, ast.Lambda)
            return self._outline.spelling(name), self.header(node, own)
        if any(isinstance(each, ast.Global) for each in syntax.own_nodes(node)) and self._scope.functions:
            raise Unsupported
        bound = [*(parameter.arg for parameter in syntax.parameters(node)), *syntax.bound_names(node)]
        return name, own.get(name), self.header(node, own), self.of(node.body, own | self._numbered(bound))

    def _class(self, node: ast.ClassDef, own: Own) -> Hashable:
        """A name that it binds means one thing in its body and another in its methods, so both are spelled."""
        outline = self._outline
        members = [
            member
            for member in node.body
            if not (isinstance(member, Definition) and member in outline.functions and outline.is_a_mere_helper(member))
        ]
        read = {each.id for member in members for each in syntax.walk(member) if isinstance(each, ast.Name)}
        both = [name for name in syntax.bound_names(node) if name in read]
        inner = own | {name: (name, own[name] if name in own else self._outer(name)) for name in both}
        around = self.of([node.bases, node.keywords, node.decorator_list], own)
        return node.name, own.get(node.name), around, self.of(members, inner)

    def _fields(self, node: ast.AST, own: Own) -> Hashable:
        return type(node).__name__, *[self.of(part, own) for _, part in ast.iter_fields(node)]

    def _numbered(self, names: list[str]) -> Own:
        first, self._count = self._count, self._count + len(names)
        return {name: ("own", first + at) for at, name in enumerate(names)}
