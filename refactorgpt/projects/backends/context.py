"""What a model is shown of a project, fitted to its window, and the tools with which it can ask for more."""

import re
from collections.abc import Iterable, Iterator

from refactorgpt.backends.model.prompting import fenced
from refactorgpt.domain.project import class_name
from refactorgpt.domain.run import estimate_tokens
from refactorgpt.projects.workspace import Workspace
from refactorgpt.smells.method_smells import DESCRIBED

MOST_HITS = 30
TOOLS = {
    "search": "the lines of the project that hold a text",
    "source": "the code of a class or module",
    "graph": "what it uses, and what uses it",
    "metrics": "its smells",
}
OFFERS = re.compile(r"\s*(public|protected|class|(async )?def) ")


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
        offer("smells", self._smells(self._path))
        offer("graph", self._graph(self._path))
        for show in (self._outline, self._bare):
            for path in near:
                offer(path, f"The neighbour {class_name(path)}:\n{fenced(show(path), workspace.language)}")
        return "\n\n".join(filter(None, parts.values()))

    def answer(self, tool: str, argument: str) -> str:
        """A tool reads only the project's tracked sources, whatever it is asked."""
        paths = self._workspace.paths
        if tool not in TOOLS:
            return f"There is no tool {tool!r}."
        if tool == "search":
            hits = [hit for path in paths.values() for hit in self._hits(path, argument)]
            return f"The lines that hold {argument!r}:\n{fenced(chr(10).join(hits[:MOST_HITS]) or 'None.')}"
        named = (path for name, path in paths.items() if f".{name}".endswith(f".{argument.removesuffix('.py')}"))
        if not (path := next(named, None)):
            return f"There is no class or module {argument!r}."
        if tool == "source":
            return f"The code of {class_name(path)}:\n{fenced(self._bare(path), self._workspace.language)}"
        return self._graph(path) if tool == "graph" else self._smells(path) or f"{class_name(path)} has no smells."

    def _hits(self, path: str, text: str) -> Iterator[str]:
        name, lines = path.rpartition("/")[2], enumerate(self._workspace.read(path).split("\n"), 1)
        return (f"{name}:{number}: {line.strip()[:200]}" for number, line in lines if text in line)

    def _graph(self, path: str) -> str:
        graph = self._workspace.graph
        uses, users = (
            ", ".join(map(class_name, self._workspace.neighbours(path, edges)[:MOST_HITS])) or "nothing"
            for edges in (graph.uses, graph.used_by)
        )
        return f"{class_name(path)} uses: {uses}.\nIt is used by: {users}."

    def _smells(self, path: str) -> str:
        places: dict[str, dict[str, None]] = {}
        for smell in self._workspace.smells().get(path, ()):
            places.setdefault(smell.kind, {})[str(smell.line)] = None
        listed = [
            f"- {kind}{f' ({DESCRIBED[kind]})' if kind in DESCRIBED else ''}: {', '.join(lines)}"
            for kind, lines in places.items()
        ]
        return "\n".join([f"The smells of {class_name(path)}, by line:", *listed]) if listed else ""

    def _bare(self, path: str) -> str:
        code = self._workspace.read(path)
        for comment in self._workspace.toolchain(path).comments(code):
            code = code.replace(comment, "", 1)
        return "\n".join(line for line in code.split("\n") if line.strip() and not line.startswith("import "))

    def _outline(self, path: str) -> str:
        """The lines that declare something which other files may use."""
        return "\n".join(line.rstrip(" {") for line in self._bare(path).split("\n") if OFFERS.match(line))
