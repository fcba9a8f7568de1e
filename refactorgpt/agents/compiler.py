from dataclasses import dataclass, field

from refactorgpt.domain.project import class_name
from refactorgpt.languages.java.compiler import Compilation, CompilerError
from refactorgpt.projects.workspace import Changes, Codebase, Workspace
from refactorgpt.smells import facts

MOST_TOLD = 8


@dataclass(frozen=True)
class Built:
    faults: list[str]
    compilation: Compilation
    lost: set[str] = field(default_factory=set)
    """The names that other files could use before, and now cannot."""

    @property
    def summary(self) -> str:
        more = [f"... and {len(self.faults) - MOST_TOLD} more."] * (len(self.faults) > MOST_TOLD)
        return "\n".join([*self.faults[:MOST_TOLD], *more])


@dataclass
class CompilerAgent:
    """Compiles a change with the files that it can break, holds it to the public API, and sums up what is wrong."""

    workspace: Workspace
    may_change_api: bool

    def build(self, changes: Changes) -> Built:
        before, after = Codebase(self.workspace), Codebase(self.workspace, changes)
        first = next(iter(changes))
        compilation = after.toolchain(first).compile(changes[first])
        if compilation.errors:
            return Built(_described(compilation.errors, after, list(changes)), compilation)
        faults, lost, users = [], set(), []
        for path in changes:
            encoding = self.workspace.module_of(path).encoding
            if changes[path].encode(encoding, "replace").decode(encoding) != changes[path]:
                faults.append(f"{class_name(path)}.java has a character that its encoding, {encoding}, lacks.")
            new = after.toolchain(path).tree(changes[path])
            old = before.toolchain(path).tree(before.text(path)) if path in self.workspace.paths.values() else None
            had, has = facts.public_api(old) if old else set(), facts.public_api(new)
            if not self.may_change_api:
                faults += [f"The public API must keep: {line}" for line in sorted(had - has)]
                faults += [f"The public API must not gain: {line}" for line in sorted(has - had)]
            offered = facts.surface(new)
            if gone := {name for line, name in (facts.surface(old) if old else {}).items() if line not in offered}:
                lost |= gone
                users += self.workspace.neighbours(path, self.workspace.graph.used_by)
        if users and not faults:
            compilation = after.toolchain(first, also=users).compile(changes[first], with_tree=False)
            faults = _described(compilation.errors, after, list(dict.fromkeys([*changes, *users])))
        return Built(faults, compilation, lost)


def _described(errors: tuple[CompilerError, ...], codebase: Codebase, paths: list[str]) -> list[str]:
    described = []
    for error in errors:
        path, line = paths[error.file], error.problem.line or 0
        quoted = [f"    {text.strip()}" for text in codebase.text(path).split("\n")[line - 1 : line]]
        described.append("\n".join([f"{class_name(path)}.java, {error.problem}", *quoted]))
    return described
