"""What the names of a Python module stand for, and which of its functions the other version lacks."""

import ast
import re
from collections import Counter
from collections.abc import Callable, Hashable, Iterator

from refactorgpt.checker.python.classes import assigned_by
from refactorgpt.checker.structure.python.scopes import used_at_once
from refactorgpt.domain.caching import cached
from refactorgpt.guest import instrument
from refactorgpt.languages.python import syntax
from refactorgpt.languages.python.syntax import Definition

HARMLESS_BASES = {"object", "ABC", "Exception", "ValueError", "RuntimeError"}
SPELLS_NAMES = re.compile(
    r"\b([gs]etattr|hasattr|delattr|attrgetter|methodcaller|dataclass|pickle|__(dict|slots|qualname)__)\b|\.__name__"
)
HARMLESS_STARS = {"math", "random", "time", "turtle", "string", "sys", "tkinter"}
"""What `import *` takes from these hides none of the built-ins that the rules know."""
SEES_ERRORS = re.compile(r"exc_info|print_exc|format_exc|\.exception\(")


class Outline:
    def __init__(self, code: str, other_code: str) -> None:
        self.tree, other = syntax.parse(code), syntax.parse(other_code)
        self.sites: dict[ast.AST, int] = {node: number for number, node in enumerate(instrument.sites(self.tree))}
        self.functions = dict(_functions(self.tree))
        """Each with the name of its class, if it has one."""
        self._shared_keys = {key_of(*entry) for entry in _functions(other)}
        self._other_names = _identifiers(other)
        self._bindings = Counter(_module_bindings(self.tree))
        self._defined = Counter(node.name for node in syntax.walk(self.tree) if isinstance(node, Definition))
        self._classes = {node.name: node for node in self.tree.body if isinstance(node, ast.ClassDef)}
        self._spells_names = bool(SPELLS_NAMES.search(code + other_code))
        self._may_rename = not self._spells_names and all(map(self._has_known_bases, self._classes))
        self._numbers: dict[str, str] = {}
        self._known_starts: dict[str, int] = {}
        self.at_once = used_at_once(self.tree, {*self._bindings, *self._defined, *_parameters(self.tree)})
        stars = {
            node.module for node in self.tree.body if isinstance(node, ast.ImportFrom) and node.names[0].name == "*"
        }
        self.has_its_builtins = stars <= HARMLESS_STARS
        self.sees_errors = bool(SEES_ERRORS.search(code + other_code)) or any(
            map(_reraises_for_a_caller, (self.tree, other))
        )
        """A call may ask which exception is being handled."""
        self.on_private: Callable[[str], None] = lambda name: None
        """Is told each private name as it is written into a graph."""
        self.cells: set[str] = set()
        """The module's variables that code other than the script's own has been found to use."""
        self.named: set[str] = set()
        """The names that are used otherwise than by a call which was put in line."""

    @cached
    def steady(self) -> dict[str, ast.stmt]:
        """The names that are bound once, before anything can use them."""
        found: dict[str, ast.stmt] = {}
        definitions = {node.name: node for node in self.tree.body if isinstance(node, Definition | ast.ClassDef)}
        used: set[str] = set()
        for statement in self.tree.body:
            pending = _used_on_loading(statement) - used
            while pending:
                used |= pending
                pending = {n for name in pending & definitions.keys() for n in _identifiers(definitions[name])} - used
            if "*" in (names := _defines(statement, found)):
                found = {name: each for name, each in found.items() if isinstance(each, ast.Import)}
            found |= {name: statement for name in names if name not in used and name != "*"}
        return {name: statement for name, statement in found.items() if self._bindings[name] == 1}

    def is_bound(self, name: str) -> bool:
        return name in self._bindings

    def is_shared(self, function: Definition) -> bool:
        return key_of(function, self.functions[function]) in self._shared_keys

    def is_a_mere_helper(self, function: Definition) -> bool:
        """The other version lacks it, and nothing can run it but by its name."""
        owner, name = self.functions[function], function.name
        if self.is_shared(function) or syntax.decorators(function) - (
            {"staticmethod", "classmethod"} if owner else set()
        ):
            return False
        is_unique = self._defined[name] == 1 and name not in self.stored_attributes and not name.endswith("__")
        if not owner:
            return is_unique and self.steady.get(name) is function
        is_called = name.startswith("_") or any(
            getattr(node, "attr", "") == name for node in syntax.walk(self._classes[owner])
        )
        return is_unique and is_called and self._has_known_bases(owner) and not self._spells_names

    def helper(self, name: str, owner: str) -> Definition | None:
        """The one that a call of this name runs, if it is to be put in line."""
        found = (each for each, its in self.functions.items() if each.name == name and its == owner)
        return next((each for each in found if self.is_a_mere_helper(each)), None)

    def spelling(self, name: str) -> str:
        """Takes note that it is used. A private name that the other version lacks is known by a number."""
        self.named.add(name)
        is_own = name in self.stored_attributes or name in self._defined or name in self._bindings
        if not (syntax.is_private(name) and is_own):
            return name
        if self._may_rename and name not in self._other_names and name not in self._used_from_outside:
            name = self._numbers.setdefault(name, f"#{len(self._numbers)}")
        self.on_private(name)
        return name

    @cached
    def _used_from_outside(self) -> set[str]:
        """The names in its strings, and those that it reads on what may be an object of another class."""
        nodes = list(syntax.walk(self.tree))
        texts = (node.value for node in nodes if isinstance(node, ast.Constant) and isinstance(node.value, str))
        owners = ("self", "cls", "other", *self._classes)
        foreign = (n.attr for n in nodes if isinstance(n, ast.Attribute) and getattr(n.value, "id", "") not in owners)
        return {*foreign, *(word for text in texts if "{" in text for word in re.findall(r"\w+", text))}

    def start(self, name: str) -> int:
        """A table or a class's variable that starts with another value is another one."""
        if name not in self._known_starts:
            words = (word for value in self._starts.get(name, ()) for word in self._words(value, {name}))
            self._known_starts[name] = hash(tuple(words))
        return self._known_starts[name]

    def _words(self, node: ast.AST, seen: set[str]) -> Iterator[object]:
        """With what each constant in it starts with, in the place of its name."""
        name = node.id if isinstance(node, ast.Name) else ""
        if name in self._starts and name not in seen:
            yield from (word for value in self._starts[name] for word in self._words(value, {*seen, name}))
        else:
            parts = (part for _, part in ast.iter_fields(node) if not isinstance(part, ast.AST))
            yield type(node).__name__, *[len(part) if isinstance(part, list) else repr(part) for part in parts]
            yield from (word for part in ast.iter_child_nodes(node) for word in self._words(part, seen))

    @cached
    def keywords(self) -> set[str | None]:
        """Those that any call gives. None stands for `**`."""
        return {node.arg for node in syntax.walk(self.tree) if isinstance(node, ast.keyword)}

    @cached
    def _starts(self) -> dict[str, list[ast.expr]]:
        found: dict[str, list[ast.expr]] = {}
        for holder in (self.tree, *self._classes.values()):
            for statement in getattr(holder, "body", ()):
                for name in assigned_by(statement):
                    if holder is not self.tree or name.isupper():
                        found.setdefault(name, []).append(statement.value)
        return found

    @cached
    def stored_attributes(self) -> set[str]:
        attributes = (node for node in syntax.walk(self.tree) if isinstance(node, ast.Attribute))
        in_bodies = (s for known in self._classes.values() for s in known.body if not isinstance(s, Definition))
        return {node.attr for node in attributes if not isinstance(node.ctx, ast.Load)} | {
            name for statement in in_bodies for name in _identifiers(statement)
        }

    def _has_known_bases(self, name: str) -> bool:
        """Any other base might call a method of any name, or have a private name of its own."""
        known = self._classes[name]
        bases = {ast.unparse(base) for base in known.bases} - HARMLESS_BASES
        earlier = {other for other, node in self._classes.items() if node.lineno < known.lineno}
        return not known.keywords and bases <= earlier and all(map(self._has_known_bases, bases))


def key_of(function: Definition, owner: str) -> Hashable:
    """A private function with other parameters is another function."""
    taken = len(syntax.parameters(function)) if syntax.is_private(function.name) else None
    return owner, function.name, tuple(map(ast.dump, function.decorator_list)), taken


def is_fixed(node: ast.AST | None, constants: dict[str, ast.stmt]) -> bool:
    """Whether it is the same value, which cannot change, wherever it is written."""
    match node:
        case ast.Tuple(elts=parts):
            return all(is_fixed(part, constants) for part in parts)
        case ast.UnaryOp(op=ast.USub(), operand=operand):
            return is_fixed(operand, constants)
        case ast.BinOp(left=left, op=ast.Add() | ast.Sub() | ast.Mult() | ast.Div(), right=right):
            return is_fixed(left, constants) and is_fixed(right, constants)
        case ast.Name(id=name):
            return isinstance(constants.get(name), ast.Assign | ast.AnnAssign)
    return isinstance(node, ast.Constant)


def _functions(tree: ast.Module) -> Iterator[tuple[Definition, str]]:
    """Those that a name leads to. One that is defined twice is not taken apart."""
    names = Counter(node.name for node in tree.body if isinstance(node, Definition | ast.ClassDef))
    for node in tree.body:
        if isinstance(node, Definition) and names[node.name] == 1:
            yield node, ""
        elif isinstance(node, ast.ClassDef) and names[node.name] == 1:
            methods = [each for each in node.body if isinstance(each, Definition)]
            keys = Counter((each.name, *syntax.decorators(each)) for each in methods)
            yield from ((each, node.name) for each in methods if keys[each.name, *syntax.decorators(each)] == 1)


def _identifiers(root: ast.AST) -> set[str]:
    fields = ("id", "attr", "name")
    return {name for node in syntax.walk(root) for field in fields if isinstance(name := getattr(node, field, 0), str)}


def _reraises_for_a_caller(tree: ast.Module) -> bool:
    handled = {part for node in syntax.walk(tree) if isinstance(node, ast.ExceptHandler) for part in syntax.walk(node)}
    return any(isinstance(node, ast.Raise) and not node.exc and node not in handled for node in syntax.walk(tree))


def _parameters(tree: ast.Module) -> list[str]:
    return [node.arg for node in syntax.walk(tree) if isinstance(node, ast.arg)]


def _module_bindings(tree: ast.Module) -> Iterator[str]:
    for node in syntax.own_nodes(tree):
        is_stored = isinstance(node, ast.Name) and not isinstance(node.ctx, ast.Load)
        yield from [node.id] if isinstance(node, ast.Name) and is_stored else syntax.names_bound_by(node)
    for node in syntax.walk(tree):
        yield from node.names * 2 if isinstance(node, ast.Global) else ()


def _defines(statement: ast.stmt, earlier: dict[str, ast.stmt]) -> list[str]:
    match statement:
        case ast.Import(names=aliases) | ast.ImportFrom(names=aliases):
            return [name for alias in aliases for name in syntax.names_bound_by(alias)]
        case ast.Assign(targets=[ast.Name(id=name)], value=value) | ast.AnnAssign(target=ast.Name(name), value=value):
            return [name] if name.isupper() and is_fixed(value, earlier) else []
    return syntax.names_bound_by(statement)


def _used_on_loading(statement: ast.stmt) -> set[str]:
    """The names that it reads when it runs. A decorator may run what it is given."""
    if isinstance(statement, ast.Import | ast.ImportFrom):
        return set()
    if not isinstance(statement, Definition | ast.ClassDef):
        read = (
            node for node in syntax.walk(statement) if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load)
        )
        return {node.id for node in read}
    parts: list[ast.AST] = [*statement.decorator_list]
    if isinstance(statement, ast.ClassDef):
        own = (name for inner in statement.body for name in _used_on_loading(inner))
        return {name for part in (*parts, *statement.bases) for name in _identifiers(part)}.union(own)
    parts += filter(None, [*statement.args.defaults, *statement.args.kw_defaults])
    is_passive = syntax.decorators(statement) <= {"staticmethod", "classmethod", "property", "setter", "lru_cache"}
    return {name for part in (*parts, *([] if is_passive else statement.body)) for name in _identifiers(part)}
