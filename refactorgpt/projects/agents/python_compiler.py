import ast
import re
from collections.abc import Iterator, Sequence

from refactorgpt.domain.project import Changes, class_name
from refactorgpt.languages.python import syntax
from refactorgpt.projects.agents.compiler import CompilerAgent
from refactorgpt.projects.python.workspace import PythonWorkspace
from refactorgpt.projects.workspace import Built

FIRST_WITH_F_STRINGS = (3, 6)
PRIVATE = re.compile(r"(^|\.)_(?!_\w+__$)")


class PythonCompilerAgent(CompilerAgent[PythonWorkspace]):
    """Python has no compiler to say what a change breaks elsewhere, so a name that another file mentions must stay."""

    def _compile(self, changes: Changes) -> Built:
        ((path, text),) = changes.items()
        if problem := self.workspace.toolchain(path).problem(text):
            return Built(changes, [f"{class_name(path)}, {problem}"])
        if (
            (oldest := self.workspace.oldest)
            and not _runs_on(oldest, text)
            and _runs_on(oldest, self.workspace.read(path))
        ):
            return Built(
                changes, [f"It uses syntax that {self.workspace.level_of(path)} lacks, which the project supports."]
            )
        if bare := _left_untyped(syntax.parse(self.workspace.read(path)), syntax.parse(text)):
            return Built(changes, [f"The module annotates its functions, and the new `{min(bare)}` lacks types."])
        if self.workspace.adds_a_long_line(path, text):
            return Built(changes, ["A new line is wider than the project's formatter allows, and cannot be broken."])
        had, has = (dict(_declared(syntax.parse(code).body)) for code in (self.workspace.read(path), text))
        faults, lost = [], {name for name in had if name not in has or (had[name] and has[name] != had[name])}
        for name in sorted(lost):
            is_offered = had[name] is not None or path.endswith("__init__.py")
            if is_offered and not PRIVATE.search(name) and not self.may_change_api:
                faults.append(f"The public API must keep: {name}{had[name] or ''}")
            elif user := self._user_of(name, path):
                faults.append(f"{user} uses `{name}`, so that must stay as it is.")
        return Built(changes, faults, {name for name in lost if had[name] is not None})

    def _user_of(self, name: str, path: str) -> str | None:
        workspace, (owner, _, word) = self.workspace, name.rpartition(".")
        word, module = re.escape(word), re.escape(workspace.name_of(path).rpartition(".")[2])
        ways = [
            rf"\b{module}\.{word}\b",
            rf"\b{module},\s*['\"]{word}['\"]",
            rf"from [\w.]*\b{module} import (\([^)]*|.*)(\b{word}\b|\*)",
        ]
        if owner or word.startswith("_"):
            ways.append(rf"[.'\"]{word}\b|def {word}\b")
        mention = re.compile("|".join(ways))
        others = (other for other in workspace.paths.values() if other != path)
        return next((other for other in others if mention.search(workspace.read(other))), None)


def _left_untyped(before: ast.Module, after: ast.Module) -> set[str]:
    """The new functions that lack a type, in a module where most have them all."""

    def is_typed(function: syntax.Definition) -> bool:
        parameters = (each for each in syntax.parameters(function) if each.arg not in ("self", "cls"))
        return function.returns is not None and all(each.annotation for each in parameters)

    old, new = (
        {node.name: is_typed(node) for node in ast.walk(tree) if isinstance(node, syntax.Definition)}
        for tree in (before, after)
    )
    is_the_custom = 2 * list(old.values()).count(True) > len(old)
    return {name for name in new.keys() - old.keys() if is_the_custom and not new[name]}


def _runs_on(version: tuple[int, int], code: str) -> bool:
    try:
        tree = ast.parse(code, feature_version=max(version, FIRST_WITH_F_STRINGS))
    except SyntaxError:
        return False
    return version >= FIRST_WITH_F_STRINGS or not any(isinstance(node, ast.JoinedStr) for node in ast.walk(tree))


def _declared(statements: Sequence[ast.stmt], owner: str = "") -> Iterator[tuple[str, str | None]]:
    """Each name with its parameters, which are empty unless it is a function. An import has None."""
    for node in statements:
        match node:
            case ast.FunctionDef() | ast.AsyncFunctionDef():
                taken = [each.arg for each in ast.walk(node.args) if isinstance(each, ast.arg)]
                yield owner + node.name, f"({', '.join(taken)})"
            case ast.ClassDef():
                yield owner + node.name, ""
                yield from _declared(node.body, f"{owner}{node.name}.")
            case ast.Assign() | ast.AnnAssign():
                targets = node.targets if isinstance(node, ast.Assign) else [node.target]
                named = (each for target in targets for each in ast.walk(target) if isinstance(each, ast.Name))
                # A script's working variables may move into a function.
                yield from ((owner + each.id, "" if owner or each.id.isupper() else None) for each in named)
            case ast.Import() | ast.ImportFrom():
                yield from ((owner + (each.asname or each.name.partition(".")[0]), None) for each in node.names)
            case ast.If() | ast.Try():
                yield from _declared([each for each in ast.iter_child_nodes(node) if isinstance(each, ast.stmt)], owner)
