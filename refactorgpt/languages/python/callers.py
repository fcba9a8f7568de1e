"""Which of a Python file's functions a call may run, and for which of them the file shows every call."""

import ast
from collections import defaultdict

from refactorgpt.languages.python import syntax
from refactorgpt.languages.python.syntax import Definition

REACH_UNSEEN = frozenset({"getattr", "cls", "type", "__class__"})
"""With these, code may call a method or make an object without naming it."""


class Callers:
    def __init__(self, tree: ast.Module, is_whole_program: bool) -> None:
        self._is_whole_program = is_whole_program
        everything = list(syntax.walk(tree))
        self._functions = {node.name: node for node in tree.body if isinstance(node, Definition)}
        self._classes = {node.name: node for node in tree.body if isinstance(node, ast.ClassDef)}
        self._owners = {
            each: node for node in self._classes.values() for each in node.body if isinstance(each, Definition)
        }
        self._methods: dict[str, list[Definition]] = defaultdict(list)
        for method in self._owners:
            self._methods[method.name].append(method)
        called = {node.func for node in everything if isinstance(node, ast.Call)}
        named = [node for node in everything if isinstance(node, ast.Name | ast.Attribute)]
        self._passed_on = {_name(node) for node in named if node not in called and isinstance(node.ctx, ast.Load)}
        self._hides_calls = any(_name(node) in REACH_UNSEEN for node in named)

    def has_method(self, name: str) -> bool:
        return bool(self._methods[name])

    def are_all_seen(self, function: Definition) -> bool:
        name, owner = function.name, self._owners.get(function)
        if function.decorator_list or name in self._passed_on:
            return False
        if not owner:
            return self._functions.get(name) is function and (self._is_whole_program or name.startswith("_"))
        is_plain = not (owner.bases or owner.decorator_list or owner.name in self._passed_on or self._hides_calls)
        return is_plain and self._is_whole_program and (name == "__init__" or not name.endswith("__"))

    def reached_by(self, call: ast.Call) -> list[tuple[Definition, list[ast.arg]]]:
        """Each with the parameters that the arguments go to."""
        if isinstance(call.func, ast.Attribute):
            methods = self._methods[call.func.attr]
        elif not isinstance(call.func, ast.Name):
            return []
        elif function := self._functions.get(call.func.id):
            return [(function, syntax.parameters(function))]
        else:
            methods = [each for each in self._methods["__init__"] if self._owners[each].name == call.func.id]
        return [(each, _without_receiver(each)) for each in methods]


def _name(node: ast.Name | ast.Attribute) -> str:
    return node.id if isinstance(node, ast.Name) else node.attr


def _without_receiver(method: syntax.Definition) -> list[ast.arg]:
    parameters = syntax.parameters(method)
    return parameters if "staticmethod" in syntax.decorators(method) else parameters[1:]
