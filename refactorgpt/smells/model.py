"""The types of a project, with how they relate."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import cached_property

from refactorgpt.smells.facts import Facts, Method, Type


class Model:
    def __init__(self, files: Mapping[str, Facts]) -> None:
        self.files = files
        self.types = {each.name: each for facts in files.values() for each in facts.types}
        self.fan_in: dict[str, set[str]] = defaultdict(set)
        self.children: dict[str, list[Type]] = defaultdict(list)
        for each in self.types.values():
            for used in self.fan_out(each):
                self.fan_in[used.name].add(each.name)
            for parent in self.parents(each):
                self.children[parent.name].append(each)

    def known(self, names: Iterable[str]) -> list[Type]:
        """Those that are the project's own."""
        return [self.types[name] for name in names if name in self.types]

    def fan_out(self, each: Type) -> list[Type]:
        return self.known(each.uses)

    def parents(self, each: Type) -> list[Type]:
        return self.known(each.parents)

    def depth(self, each: Type) -> int:
        return max((1 + self.depth(parent) for parent in self.parents(each)), default=0)

    def inheritable(self, each: Type) -> list[Method]:
        """The methods that its ancestors in the project hand down."""
        methods = (method for ancestor in self.known(each.ancestors) for method in ancestor.methods)
        return [method for method in methods if method.name != "<init>" and "private" not in method.flags]

    def is_in_a_cycle(self, each: Type) -> bool:
        """Between files. A class and the classes nested in it are one module."""
        others = {used.path for used in self.fan_out(each)} - {each.path}
        return any(each.path in self._reached_from[path] for path in others)

    @cached_property
    def _reached_from(self) -> dict[str, set[str]]:
        edges: dict[str, set[str]] = {path: set() for path in self.files}
        for each in self.types.values():
            edges[each.path] |= {used.path for used in self.fan_out(each)}
        return {path: set(reachable(edges, [path])) for path in edges}


def reachable(edges: Mapping[str, Iterable[str]], starts: Iterable[str]) -> list[str]:
    """The nearest first, beginning with `starts`."""
    found = list(dict.fromkeys(starts))
    seen = set(found)
    for node in found:
        new = sorted(set(edges.get(node, ())) - seen)
        found += new
        seen.update(new)
    return found
