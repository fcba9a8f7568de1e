"""The sites of a Python program, in the order in which the probe numbers them."""

import ast
import copy
import re
from collections import Counter, defaultdict

from refactorgpt.checker.program import Site
from refactorgpt.checker.python.classes import assigned_by
from refactorgpt.guest import instrument
from refactorgpt.languages.python import syntax
from refactorgpt.languages.python.syntax import Definition, bound_names, names_bound_by

BLOCKS = ("body", "orelse", "finalbody", "handlers", "cases")
LEAVES = (ast.Return, ast.Raise, ast.Break, ast.Continue)


def sites_of(code: str, is_cut: bool) -> list[Site]:
    tree = syntax.parse(code)
    reader = _Reader(code, tree, is_cut)
    reader.block(tree.body, "", "", frozenset(), dead=False)
    found, nodes = [], instrument.sites(tree)
    guards: dict[ast.AST, int] = {
        node.body[0]: number for number, node in enumerate(nodes) if isinstance(node, ast.If) and not node.orelse
    }
    for node in nodes:
        function, key, dead = reader.places[node]
        own = "" if isinstance(node, ast.stmt) else ast.unparse(node)
        found.append(Site(node.lineno, instrument.last_line(node), function, key + own, dead, guards.get(node)))
    return found


class _Reader:
    def __init__(self, code: str, tree: ast.Module, is_cut: bool) -> None:
        self._is_cut = is_cut
        self._lines = code.split("\n")
        self.places: dict[ast.AST, tuple[str, str, bool]] = {}
        self._mentions = Counter(re.findall(r"\w+", code))
        self._definitions: dict[str, str] = defaultdict(str)
        for node in syntax.walk(tree):
            for statement in node.body if isinstance(node, ast.Module | ast.ClassDef) else ():
                for name in filter(str.isupper, assigned_by(statement)) if node is tree else assigned_by(statement):
                    self._definitions[name] += ast.unparse(statement)
            for alias in node.names if isinstance(node, ast.Import | ast.ImportFrom) else ():
                self._definitions[names_bound_by(alias)[0]] = f"{getattr(node, 'module', '')}.{alias.name}"

    def block(
        self, statements: list[ast.AST] | list[ast.stmt], function: str, guards: str, own: frozenset[str], dead: bool
    ) -> None:
        for statement in statements:
            self._statement(statement, function, guards, own, dead)
            dead = dead or _leaves(statement)

    def _statement(self, node: ast.AST, function: str, guards: str, own: frozenset[str], dead: bool) -> None:
        header = copy.copy(node)
        for name in BLOCKS:
            if isinstance(getattr(node, name, None), list):
                setattr(header, name, [])
        text = ast.dump(header) if isinstance(node, ast.Try | ast.TryStar) else ast.unparse(header)
        inner, inner_guards = function, guards + re.sub(r"\w+", lambda word: "_" if word[0] in own else word[0], text)
        if isinstance(node, Definition | ast.ClassDef):
            inner, inner_guards = f"{function}.{node.name}", ""
        if isinstance(node, Definition):
            function, own = inner, own | {*bound_names(node), *(parameter.arg for parameter in syntax.parameters(node))}
            is_private = syntax.is_private(node.name) and not node.decorator_list and not self._is_cut
            dead = dead or (is_private and self._is_unmentioned(node))
            # A hint does not run, so adding one changes nothing.
            inner_guards = "".join(map(ast.unparse, [*node.decorator_list, *node.args.defaults]))
            text = f"{inner_guards} {[parameter.arg for parameter in syntax.parameters(node)]}"
        named = dict.fromkeys(
            word for word in re.findall(r"\w+", text) if word in self._definitions and word not in own
        )
        key = guards + text + "".join(self._definitions[name] for name in named)
        self.places.update(dict.fromkeys([node, *syntax.walk(header)], (function, key, dead)))
        test = getattr(node, "test", None)
        for name in BLOCKS:
            if isinstance(block := getattr(node, name, None), list):
                never = isinstance(test, ast.Constant) and bool(test.value) == (name == "orelse")
                for part in [[handler] for handler in block] if name in ("handlers", "cases") else [block]:
                    self.block(part, inner, inner_guards + name, own, dead or never)

    def _is_unmentioned(self, function: Definition) -> bool:
        """Its own body and docstring do not count."""
        own = "\n".join(self._lines[function.lineno - 1 : function.end_lineno])
        return self._mentions[function.name] == re.findall(r"\w+", own).count(function.name)


def _leaves(node: ast.AST) -> bool:
    if isinstance(node, ast.If):
        return any(map(_leaves, node.body)) and any(map(_leaves, node.orelse))
    return isinstance(node, LEAVES)
