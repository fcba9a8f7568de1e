"""What a model is shown of a project, fitted to its window, and the tools with which it can ask for more."""

from collections.abc import Iterable, Iterator

from refactorgpt.backends.model.prompting import fenced
from refactorgpt.domain.project import class_name
from refactorgpt.domain.run import estimate_tokens
from refactorgpt.languages.java import lexer
from refactorgpt.projects.workspace import Workspace
from refactorgpt.smells import qmood
from refactorgpt.smells.class_smells import smells

MOST_HITS = 30
TOOLS = {
    "search": "the lines of the project that hold a text",
    "source": "the code of a class",
    "graph": "what a class uses, and what uses it",
    "metrics": "the metrics and smells of a class",
}


class Context:
    def __init__(self, workspace: Workspace, path: str) -> None:
        self._workspace = workspace
        self._path = path

    def fitted(self, room: int, answers: Iterable[str] = ()) -> str:
        """The most telling parts first. A neighbour that does not fit whole is given as its outline."""
        workspace = self._workspace
        edges = (workspace.graph.uses, workspace.graph.used_by)
        near = dict.fromkeys(
            p for each in edges for p in workspace.neighbours(self._path, each) if not workspace.is_test(p)
        )
        parts: dict[str, str] = {}

        def offer(key: str, text: str) -> None:
            if estimate_tokens("\n\n".join({**parts, key: text}.values())) <= room:
                parts[key] = text

        for answer in answers:
            offer(answer, answer[: room * 3 // 2])
        offer("metrics", self._metrics(self._path))
        offer("graph", self._graph(self._path))
        for show in (_outline, _without_comments):
            for path in near:
                offer(path, f"The neighbour {class_name(path)}:\n{fenced(show(workspace.read(path)), 'java')}")
        return "\n\n".join(parts.values())

    def answer(self, tool: str, argument: str) -> str:
        """A tool reads only the project's tracked Java files, whatever it is asked."""
        paths = self._workspace.paths
        if tool == "search":
            hits = [hit for path in paths.values() for hit in self._hits(path, argument)]
            return f"The lines that hold {argument!r}:\n{fenced(chr(10).join(hits[:MOST_HITS]) or 'None.')}"
        path = next((path for name, path in paths.items() if f".{name}".endswith(f".{argument}")), None)
        if not path or tool not in TOOLS:
            return f"There is no {'class' if tool in TOOLS else 'tool'} {argument if tool in TOOLS else tool!r}."
        if tool == "source":
            return f"The class {class_name(path)}:\n{fenced(_without_comments(self._workspace.read(path)), 'java')}"
        return self._graph(path) if tool == "graph" else self._metrics(path)

    def _hits(self, path: str, text: str) -> Iterator[str]:
        lines = enumerate(self._workspace.read(path).split("\n"), 1)
        return (f"{class_name(path)}.java:{number}: {line.strip()[:200]}" for number, line in lines if text in line)

    def _graph(self, path: str) -> str:
        graph = self._workspace.graph
        uses, users = (
            ", ".join(map(class_name, self._workspace.neighbours(path, edges)[:MOST_HITS])) or "nothing"
            for edges in (graph.uses, graph.used_by)
        )
        return f"{class_name(path)} uses: {uses}.\nIt is used by: {users}."

    def _metrics(self, path: str) -> str:
        model = self._workspace.model
        lines = [f"The metrics of {class_name(path)}:"]
        for each in model.files[path].types if path in model.files else ():
            figures = ", ".join(f"{name} {value:.2g}" for name, value in qmood.of_class(each, model).items())
            worst = sorted(each.methods, key=lambda method: -method.cyclomatic)[:5]
            methods = ", ".join(f"{method.name} {method.cyclomatic}" for method in worst)
            lines.append(f"- {each.name}: {figures}. Cyclomatic complexity: {methods}.")
        return "\n".join(lines + [f"- {s.kind} in {s.place}, line {s.line}" for s in smells(model).get(path, ())])


def _without_comments(code: str) -> str:
    bare = lexer.without_comments(code)
    return "\n".join(line for line in bare.split("\n") if line.strip() and not line.startswith("import "))


def _outline(code: str) -> str:
    """The lines that declare something which other classes may use."""
    declarations = (line for line in _without_comments(code).split("\n") if line.split()[0] in ("public", "protected"))
    return "\n".join(line.rstrip(" {") for line in declarations)
