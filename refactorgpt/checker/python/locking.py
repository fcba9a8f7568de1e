"""How the functions of a Python program use locks and threads."""

import ast
import re
from collections.abc import Collection, Hashable, Iterator

from refactorgpt.checker.program import Locking, Touch, in_sections
from refactorgpt.languages.python import syntax
from refactorgpt.languages.python.syntax import Definition

MODULES = {"threading", "_thread", "multiprocessing", "concurrent"}
LOCK = re.compile(r"(?i)(?<![bc])lock|mutex|semaphore|condition")
MAKERS = re.compile(r"R?Lock|\w*Semaphore|Condition|Event|Barrier|Thread|Timer|Process|\w*Executor|\w*Queue|local")
METHODS = {"acquire", "release", "start", "join", "wait", "notify", "notify_all", "submit", "shutdown", "result"}
METHODS |= {"put", "put_nowait", "get_nowait", "task_done", "is_set", "set", "empty", "qsize"}


def locking_of(tree: ast.Module, others: Collection[str]) -> dict[str, Locking]:
    nodes = list(syntax.walk(tree))
    imported = {alias.name for node in nodes if isinstance(node, ast.Import) for alias in node.names}
    imported |= {node.module or "" for node in nodes if isinstance(node, ast.ImportFrom)}
    made = {
        ast.unparse(node.targets[0]).rpartition(".")[2]
        for node in nodes
        if isinstance(node, ast.Assign)
        and isinstance(node.value, ast.Call)
        and MAKERS.fullmatch(_name(node.value.func))
    }
    held = [_name(node.context_expr) for node in nodes if isinstance(node, ast.withitem)]
    if not {name.partition(".")[0] for name in imported} & MODULES and not any(map(LOCK.search, held)):
        return {}
    reader = _Reader(tree, made, others)
    found = {"the script": in_sections(reader.steps(tree, frozenset(), ()))}
    owners: list[ast.Module | ast.ClassDef] = [tree, *(node for node in tree.body if isinstance(node, ast.ClassDef))]
    for owner in owners:
        for function in (
            node for node in owner.body if isinstance(node, Definition) and not syntax.is_private(node.name)
        ):
            name = f"{getattr(owner, 'name', '')}.{function.name}".lstrip(".")
            found[name] = in_sections(reader.function(function, ()))
    return found


class _Reader:
    def __init__(self, tree: ast.Module, made: set[str], others: Collection[str]) -> None:
        self._made = made
        stored = (node for node in syntax.walk(tree) if isinstance(getattr(node, "ctx", None), ast.Store))
        self._renamed = {name for name in map(_name, stored) if name.startswith("_") and name not in others}
        self._numbers: dict[str, int] = {}
        self._functions = {node.name: node for node in syntax.walk(tree) if isinstance(node, Definition)}
        declared = {name for node in syntax.walk(tree) if isinstance(node, ast.Global) for name in node.names}
        containers = (s for s in tree.body if isinstance(s, ast.Assign) and not isinstance(s.value, ast.Constant))
        self._shared = declared | {ast.unparse(s.targets[0]) for s in containers if not isinstance(s.value, ast.Tuple)}
        self._shared |= {name for node in syntax.walk(tree) if isinstance(node, ast.Nonlocal) for name in node.names}

    def function(self, function: Definition, stack: tuple[Definition, ...]) -> Iterator[Touch]:
        own = frozenset([*syntax.bound_names(function), *(each.arg for each in syntax.parameters(function))])
        for statement in function.body if function not in stack and len(stack) < 4 else ():
            yield from self.steps(statement, own, (*stack, function))

    def steps(self, node: ast.AST, own: frozenset[str], stack: tuple[Definition, ...]) -> Iterator[Touch]:
        if isinstance(node, Definition | ast.ClassDef) and not stack:
            return
        locks = [item.context_expr for item in node.items] if isinstance(node, ast.With | ast.AsyncWith) else []
        names = [name for name in map(_name, locks) if name in self._made or LOCK.search(name)]
        yield from ((True, ("acquire", self._known_as(name))) for name in names)
        for child in ast.iter_child_nodes(node):
            yield from self.steps(child, own, stack)
        yield from ((True, ("release", self._known_as(name))) for name in reversed(names))
        if isinstance(node, ast.Call):
            yield from self._call(node, stack)
        elif isinstance(node, ast.Attribute) and _name(node.value) == "self" and node.attr not in self._functions:
            if node.attr not in self._made:
                yield (False, (self._known_as(node.attr), type(node.ctx).__name__))
        elif isinstance(node, ast.Name) and stack and node.id in self._shared - own - self._made:
            yield False, (self._known_as(node.id), type(node.ctx).__name__)

    def _known_as(self, name: str) -> Hashable:
        """A private name that the other version lacks is known by when it is first used."""
        return self._numbers.setdefault(name, len(self._numbers)) if name in self._renamed else name

    def _call(self, call: ast.Call, stack: tuple[Definition, ...]) -> Iterator[Touch]:
        name, owner = _name(call.func), getattr(call.func, "value", None)
        if name in self._functions and (owner is None or _name(owner) == "self"):
            yield from self.function(self._functions[name], stack)
        elif name in ("acquire", "release") and owner:
            yield True, (name, self._known_as(_name(owner)))
        elif MAKERS.fullmatch(name) or (name in METHODS and owner and not isinstance(owner, ast.Constant)):
            yield True, (name, *sorted(str(word.arg) for word in call.keywords))
        elif name in ("print", "sleep"):
            yield False, name


def _name(node: ast.AST) -> str:
    if isinstance(node, ast.Call | ast.Subscript):
        return _name(node.func if isinstance(node, ast.Call) else node.value)
    return str(getattr(node, "id", None) or getattr(node, "attr", ""))
