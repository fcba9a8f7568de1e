"""Move Method: a method that works only on another class's object becomes a method of that class."""

import re
import textwrap
from collections.abc import Iterator

from refactorgpt.analysis.effects import evaluated_before, is_conditional, is_pure
from refactorgpt.analysis.skeleton import Function, Variable
from refactorgpt.analysis.source import Edit, indent
from refactorgpt.design.class_smells import MANY_METHODS
from refactorgpt.languages.java import outline
from refactorgpt.languages.java.tree import CLASSES, Node, Symbol
from refactorgpt.techniques.classes.base import (
    ClassMove,
    ClassTechnique,
    Mention,
    imports_for,
    members,
    without_parameter_docs,
)

ENVIOUS = 3
"""How many different members of the other class it must use."""


class MoveMethod(ClassTechnique):
    name = "move_method"

    def look_at(self, declaration: Node, owner: Symbol) -> Iterator[ClassMove]:
        for function in self.dialect.functions:
            method = function.origin
            if method.parent is not declaration or function.is_constructor or not _stands_alone(method):
                continue
            envied = sorted(function.parameters, key=lambda parameter: -len(_members_used(parameter)))
            target = self._target(function, envied[0], owner) if envied else None
            if not target or any(len(_members_used(other)) == len(_members_used(envied[0])) for other in envied[1:]):
                continue
            at = function.parameters.index(envied[0])
            mentions = self.mentions(method)
            removal = self.dialect.remove(function)
            if mentions and removal and not self.is_linked(method.symbol) and all(_can_turn(m, at) for m in mentions):
                self.edits[self.path].append(removal)
                self._add(function, envied[0], target, owner)
                for mention in mentions:
                    self._turn(mention, at)
                home = envied[0].type.rpartition(".")[2]
                why = (
                    f"`{function.name}` uses {len(_members_used(envied[0]))} members of `{home}` and none of "
                    f"`{owner.name}`, so it belongs in `{home}`."
                )
                yield self.move(method, why)

    def _target(self, function: Function, parameter: Variable, owner: Symbol) -> str | None:
        """The file of the parameter's class, if the method can live there."""
        workspace = self.codebase.workspace
        path = workspace.paths.get(parameter.type)
        if not path or len(_members_used(parameter)) < ENVIOUS or parameter.writes or path in workspace.unreadable:
            return None
        first, opening = min(parameter.mentions, key=lambda node: node.start), function.body.children[0]
        # A null then fails as early as it did.
        fails_at_once = first.role == "owner" and opening.contains(first) and not is_conditional(first, opening)
        is_nullable = first.origin.symbol in outline.nullable_symbols(self.dialect.tree)
        is_beside = path != self.path and path.rpartition("/")[0] == self.path.rpartition("/")[0]
        if not is_beside or is_nullable or not fails_at_once or not is_pure(*evaluated_before(first, opening)):
            return None
        home = self._declaration_in(path, parameter.type)
        assert home.symbol
        family = {
            path,
            *(
                workspace.paths[name]
                for name in workspace.graph.dependents([parameter.type])
                if self._extends(name, parameter.type)
            ),
        }
        is_taken = bool(family & set(self.files_with(function.name))) or len(home.symbol.lineage) > 2
        has_room = len(members(home, "METHOD", "CONSTRUCTOR")) + 1 < MANY_METHODS
        return path if home.kind in ("CLASS", "ENUM", "RECORD") and has_room and not is_taken else None

    def _extends(self, name: str, ancestor: str) -> bool:
        path = self.codebase.workspace.paths.get(name)
        simple = ancestor.rpartition(".")[2]
        return bool(
            path and re.search(rf"extends\s+[\w.]*\b{simple}\b|new\s+{simple}\(.*\)\s*\{{", self.codebase.text(path))
        )

    def _declaration_in(self, path: str, name: str) -> Node:
        classes = (node for node in self.codebase.dialect(path).tree.children if node.kind in CLASSES)
        return next(node for node in classes if node.symbol and node.symbol.qualified == name)

    def _add(self, function: Function, parameter: Variable, path: str, owner: Symbol) -> None:
        method, source, there = function.origin, self.source, self.codebase.dialect(path)
        declared, own_names = method.all("parameters"), {variable.name for variable in function.variables}
        edits = [_without(declared, function.parameters.index(parameter))]
        edits.append(Edit(method.start, method["returnType"].start, "public " * ("public" in method.symbol.flags)))
        for node in parameter.mentions:
            around = node.origin.parent
            is_plain = around.kind == "MEMBER_SELECT" and around.name not in own_names
            edits.append(
                Edit(node.start, around.end - len(around.name), "") if is_plain else Edit(node.start, node.end, "this")
            )
        top = source.top(method.start)
        comment = without_parameter_docs(source.code[top : source.line_start(method.start)], [parameter.name])
        text = textwrap.dedent(comment) + source.excerpt(
            source.line_start(method.start), source.line_end(method.end), edits
        )
        last = self._declaration_in(path, parameter.type).all("members")[-1]
        at = there.source.line_end(last.end)
        self.edits[path] += there.add_imports(imports_for([method], owner.qualified.rpartition(".")[0]))
        self.edits[path].append(Edit(at, at, "\n" + indent(text, there.source.margin(last.start)) + "\n"))

    def _turn(self, mention: Mention, at: int) -> None:
        """`f(a, b)` becomes `a.f(b)`."""
        call, code = mention.call, self.codebase.text(mention.path)
        assert call
        given = call.all("arguments")
        receiver = code[given[at].start : given[at].end]
        is_whole = given[at].kind in ("IDENTIFIER", "MEMBER_SELECT", "METHOD_INVOCATION", "NEW_CLASS", "ARRAY_ACCESS")
        called = f"{receiver if is_whole else f'({receiver})'}.{mention.node.name}".removeprefix("this.")
        self.edits[mention.path] += [Edit(mention.node.start, mention.node.end, called), _without(given, at)]


def _stands_alone(method: Node) -> bool:
    symbol = method.symbol
    assert symbol
    for node in method.walk():
        is_member = node.symbol and (node.symbol.kind in ("FIELD", "METHOD", "ENUM_CONSTANT"))
        is_own_class = node.symbol and node.symbol.own and node.symbol.kind in CLASSES
        if node.kind in CLASSES or (node.kind == "IDENTIFIER" and (is_member or is_own_class)):
            return False
    return not symbol.generic and not symbol.varargs and "synchronized" not in symbol.flags


def _members_used(parameter: Variable) -> set[str]:
    return {node.parent.name for node in parameter.mentions if node.role == "owner" and node.parent}


def _can_turn(mention: Mention, at: int) -> bool:
    """The receiver is worked out first, so the arguments before it must not mind."""
    if not mention.call or any(child.kind != "IDENTIFIER" for child in mention.node.children):
        return False
    given = mention.call.all("arguments")
    is_nested = any(node.symbol is mention.node.symbol for argument in given for node in argument.walk())
    return not is_nested and (not at or all(node.kind == "IDENTIFIER" or node.is_constant for node in given[: at + 1]))


def _without(items: list[Node], at: int) -> Edit:
    """Takes one item out of a list with commas."""
    if at + 1 < len(items):
        return Edit(items[at].start, items[at + 1].start, "")
    return Edit(items[at - 1].end if at else items[at].start, items[at].end, "")
