from refactorgpt.domain.project import Changes, class_name
from refactorgpt.languages.java.compiler import CompilerError
from refactorgpt.projects.agents.compiler import CompilerAgent
from refactorgpt.projects.java.workspace import Codebase, JavaWorkspace
from refactorgpt.projects.workspace import Built
from refactorgpt.smells import facts


class JavaCompilerAgent(CompilerAgent[JavaWorkspace]):
    def _compile(self, changes: Changes) -> Built:
        before, after = Codebase(self.workspace), Codebase(self.workspace, changes)
        first = next(iter(changes))
        compilation = after.toolchain(first).compile(changes[first])
        if compilation.errors:
            return Built(changes, _described(compilation.errors, after, list(changes)))
        faults, lost, users = [], set(), []
        for path in changes:
            new = after.toolchain(path).tree(changes[path])
            old = before.toolchain(path).tree(before.text(path)) if self.workspace.has(path) else None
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
        return Built(changes, faults, lost, compilation)


def _described(errors: tuple[CompilerError, ...], codebase: Codebase, paths: list[str]) -> list[str]:
    described = []
    for error in errors:
        path, line = paths[error.file], error.problem.line or 0
        quoted = [f"    {text.strip()}" for text in codebase.text(path).split("\n")[line - 1 : line]]
        described.append("\n".join([f"{class_name(path)}.java, {error.problem}", *quoted]))
    return described
