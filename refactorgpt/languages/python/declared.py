"""Finds what each name in a Python file means."""

import ast
import collections
import io
import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from refactorgpt.code.declared import Declared, Guess, Sort
from refactorgpt.languages.python import syntax
from refactorgpt.languages.python.scopes import PLAIN_DECORATORS, receiver_of
from refactorgpt.languages.python.syntax import Comprehension, Definition

REFLECTION = re.compile(
    r"\b(getattr|hasattr|setattr|delattr|vars|dir|locals|globals|eval|exec|attrgetter|methodcaller)\(|"
    r"\b(__dict__|__slots__|__all__|__getattr__|__match_args__|inspect|pickle)\b|\.__(qual)?name__|"
    r"\{[\w.]+ *= *[}!:]|\{\w*\.\w+[^\n]*\.format\("
)
SILENT_BASES = re.compile(r"object|(abc\.)?ABC|\w*(Error|Exception)|(typing\.)?(Generic|Protocol)\b.*")
"""They call nothing of a subclass by a name of its author's choosing."""
SILENT_DECORATORS = {*PLAIN_DECORATORS, "setter", "deleter", "abstractmethod", "cache", "lru_cache", "cached_property"}
USUAL_MEMBERS = {
    name for kind in (str, bytes, int, float, list, dict, set, collections.deque, io.StringIO) for name in dir(kind)
}
Opener = Definition | ast.ClassDef | ast.Lambda | Comprehension


@dataclass
class _Scope:
    node: ast.AST
    declared: Declared | None
    parent: "_Scope | None"
    names: dict[str, Declared] = field(default_factory=dict)


def declared_in(code: str) -> list[Declared]:
    return _Reader(code).read()


class _Reader:
    def __init__(self, code: str) -> None:
        self._code = code
        self._offsets = syntax.Offsets(code)
        self._tree = syntax.parse(code)
        self._reflects = bool(REFLECTION.search(code))
        self._class_names = {each.name for each in syntax.walk(self._tree) if isinstance(each, ast.ClassDef)}
        self._found: list[Declared] = []
        self._nodes: list[tuple[ast.AST, _Scope]] = []
        self._classes: dict[str, _Scope] = {}
        self._values: dict[str, list[ast.expr]] = collections.defaultdict(list)
        """What is assigned to each variable or attribute, by its text."""

    def read(self) -> list[Declared]:
        self._enter(_Scope(self._tree, None, None))
        for node, scope in self._nodes:
            self._declare_attribute(node, scope)
        for node, scope in self._nodes:
            self._mention(node, scope)
        for each in self._found:
            if each.owner and each.owner.name in self._classes and each.owner.sort is Sort.CLASS:
                each.family = f"{min(self._kin(each.owner.name))}.{each.name}"
        return self._found

    def _enter(self, scope: _Scope) -> None:
        node = scope.node
        own = list(_nodes_in(node))
        for parameter in syntax.parameters(node) if isinstance(node, Definition | ast.Lambda) else ():
            self._declare(Sort.PARAMETER, parameter.arg, parameter, scope)
            self._place(scope.names[parameter.arg], self._offsets.span(parameter)[0])
        shared = {name for each in own if isinstance(each, ast.Global | ast.Nonlocal) for name in each.names}
        for each in own:
            is_stored = isinstance(each, ast.Name) and not isinstance(each.ctx, ast.Load)
            for name in [each.id] if is_stored and isinstance(each, ast.Name) else syntax.names_bound_by(each):
                if name not in shared and name not in scope.names:
                    self._declare(_sort_of(each, node), name, each, scope)
        for each in own:
            self._nodes.append((each, scope))
            if isinstance(each, ast.Assign):
                self._values[ast.unparse(each.targets[0])].append(each.value)
            if isinstance(each, Opener):
                inner = _Scope(each, scope.names.get(getattr(each, "name", ""), scope.declared), scope)
                if isinstance(each, ast.ClassDef):
                    self._classes[each.name] = inner
                self._enter(inner)

    def _declare(self, sort: Sort, name: str, node: ast.AST, scope: _Scope) -> None:
        owner = scope.declared
        is_outer = isinstance(scope.node, ast.Module | ast.ClassDef)
        is_named_by_callers = is_outer or (sort is Sort.PARAMETER and isinstance(scope.node, Definition))
        is_working = sort is Sort.FIELD and not owner and not name.isupper()
        is_public = is_named_by_callers and not is_working and not syntax.is_private(name)
        declared = Declared(sort, name, owner, self._offsets.span(node))  # type: ignore[arg-type]
        scope.names[name] = declared
        declared.is_public = is_public and not _is_the_receiver(name, scope) and (not owner or owner.is_public)
        declared.is_fixed = name.endswith("__") or isinstance(node, ast.alias)
        declared.is_shown = self._reflects or any(map(self._is_inspected, (node, scope.node)))
        if isinstance(node, Definition):
            declared.shape = str(len(syntax.parameters(node)))
        self._found.append(declared)

    def _is_inspected(self, node: ast.AST) -> bool:
        """A decorator or a base from elsewhere may go by its names."""
        if not isinstance(node, Definition | ast.ClassDef):
            return False
        bases = [ast.unparse(base) for base in getattr(node, "bases", ())]
        is_derived = any(base not in self._class_names and not SILENT_BASES.fullmatch(base) for base in bases)
        return is_derived or bool(syntax.decorators(node) - SILENT_DECORATORS)

    def _declare_attribute(self, node: ast.AST, scope: _Scope) -> None:
        if not isinstance(node, ast.Attribute) or not isinstance(node.ctx, ast.Store):
            return
        owner = self._class_of(node.value, scope)
        if owner and not self._members(node.attr, self._kin(owner)):
            self._declare(Sort.FIELD, node.attr, node, self._classes[owner])

    def _mention(self, node: ast.AST, scope: _Scope) -> None:
        if isinstance(node, ast.Name):
            self._place(_meaning(node.id, scope), self._offsets.span(node)[0])
        elif isinstance(node, ast.Attribute):
            self._mention_member(node, scope)
        elif isinstance(node, ast.Call):
            self._mention_keywords(node, scope)
        elif isinstance(node, Definition | ast.ClassDef | ast.Global | ast.Nonlocal | ast.ExceptHandler | ast.MatchAs):
            start, end = self._offsets.span(node)
            for name in getattr(node, "names", None) or syntax.names_bound_by(node):
                if found := re.compile(rf"(?<![\w.]){name}\b").search(self._code, start, end):
                    self._place(_meaning(name, scope), found.start())

    def _mention_member(self, node: ast.Attribute, scope: _Scope) -> None:
        place, receiver = self._offsets.span(node)[1] - len(node.attr), ast.unparse(node.value)
        members = self._members(node.attr, set(self._classes))
        if owner := self._class_of(node.value, scope):
            for member in self._members(node.attr, self._kin(owner)):
                self._place(member, place)
        elif receiver in ("self", "cls"):
            # Methods that were cut from their class stand at the top.
            method = list(_outwards(scope))[-1].names.get(node.attr)
            self._place(method if method and method.sort is Sort.FUNCTION else None, place)
        elif members and not self._is_foreign(node.value, scope):
            kin = self._kin(members[0].owner.name) if members[0].owner else set()
            is_plain = node.attr not in USUAL_MEMBERS and members == self._members(node.attr, kin)
            for member in members:
                if is_plain:
                    self._place(member, place)
                else:
                    member.guesses.append(Guess(place, receiver))

    def _mention_keywords(self, call: ast.Call, scope: _Scope) -> None:
        if not call.keywords:
            return
        called = [_meaning(call.func.id, scope)] if isinstance(call.func, ast.Name) else []
        if isinstance(call.func, ast.Attribute):
            called += self._members(call.func.attr, set(self._classes))
        for callee in filter(None, list(called)):
            if callee.sort is Sort.CLASS and callee.name in self._classes:
                called += self._members("__init__", self._kin(callee.name))
        takes = [each for each in self._found if each.owner and each.owner in called and each.sort is not Sort.LOCAL]
        for keyword in call.keywords:
            for each in takes:
                each.is_shown |= keyword.arg is None
                is_taken = each.sort is Sort.PARAMETER or each.is_shown
                if each.name == keyword.arg and is_taken:
                    self._place(each, self._offsets.span(keyword)[0])

    def _class_of(self, receiver: ast.expr, scope: _Scope) -> str | None:
        """The file's own class that this is, or is plainly an object of."""
        text = ast.unparse(receiver)
        if text in ("self", "cls", "super()") or _is_the_receiver(text, scope):
            around = (each.node for each in _outwards(scope))
            return next((each.name for each in around if isinstance(each, ast.ClassDef)), None)
        values = [receiver] if isinstance(receiver, ast.Call) else self._values.get(text, [])
        made = {ast.unparse(each.func) if isinstance(each, ast.Call) else "" for each in values} or {text}
        return made.pop() if len(made) == 1 and made <= self._classes.keys() else None

    def _is_foreign(self, receiver: ast.expr, scope: _Scope) -> bool:
        """It is imported, or one of Python's own values."""
        if isinstance(receiver, ast.Name) and (meaning := _meaning(receiver.id, scope)) and meaning.is_fixed:
            return True
        values = self._values.get(ast.unparse(receiver), [receiver])
        usual = ast.List | ast.Dict | ast.Set | ast.JoinedStr | Comprehension
        return all(
            isinstance(each, usual) or re.match(r"""['"]|(list|dict|set|str|deque|open|input)\(""", ast.unparse(each))
            for each in values
        )

    def _members(self, name: str, classes: set[str]) -> list[Declared]:
        return [scope.names[name] for owner, scope in self._classes.items() if owner in classes and name in scope.names]

    def _kin(self, name: str) -> set[str]:
        """The classes that inheritance joins to this one."""
        links = [{owner, *map(ast.unparse, getattr(scope.node, "bases"))} for owner, scope in self._classes.items()]  # noqa: B009
        kin = {name}
        for _ in links:
            kin = kin.union(*(link & self._classes.keys() for link in links if link & kin))
        return kin

    def _place(self, declared: Declared | None, place: int) -> None:
        if declared and self._code.startswith(declared.name, place):
            declared.places.append(place)
        elif declared:
            # Python 3.11 misplaces what stands in some f-strings.
            declared.is_fixed = True


def _nodes_in(scope: ast.AST) -> Iterator[ast.AST]:
    """Those whose names are looked up there. Defaults, decorators and bases belong to the scope around."""
    body = getattr(scope, "body", None)
    pending = list(ast.iter_child_nodes(scope)) if body is None else body if isinstance(body, list) else [body]
    pending = pending[::-1]
    while pending:
        node = pending.pop()
        yield node
        children = list(ast.iter_child_nodes(node))
        if isinstance(node, Comprehension):
            children = []
        elif isinstance(node, Definition | ast.ClassDef | ast.Lambda):
            inside = node.body if isinstance(node.body, list) else [node.body]
            children = [child for child in children if child not in inside]
        pending += children[::-1]


def _sort_of(node: ast.AST, scope: ast.AST) -> Sort:
    if isinstance(node, Definition | ast.ClassDef):
        return Sort.CLASS if isinstance(node, ast.ClassDef) else Sort.FUNCTION
    return Sort.FIELD if isinstance(scope, ast.Module | ast.ClassDef) else Sort.LOCAL


def _outwards(scope: _Scope | None) -> Iterator[_Scope]:
    while scope:
        yield scope
        scope = scope.parent


def _is_the_receiver(name: str, scope: _Scope) -> bool:
    method = next((each for each in _outwards(scope) if name in each.names), None)
    if not method or not method.parent or not isinstance(method.node, Definition):
        return False
    return name == receiver_of(method.node, isinstance(method.parent.node, ast.ClassDef))


def _meaning(name: str, scope: _Scope) -> Declared | None:
    """A function does not see the names of the class around it."""
    visible = (each for each in _outwards(scope) if each is scope or not isinstance(each.node, ast.ClassDef))
    return next((each.names[name] for each in visible if name in each.names), None)
