"""What the normal forms of two versions say of their sites."""

from collections.abc import Collection, Hashable, Iterable
from contextlib import suppress

from refactorgpt.checker.program import Program
from refactorgpt.checker.structure.anchors import Runs
from refactorgpt.checker.structure.graph import Form, Graph, Node, Unsupported
from refactorgpt.checker.structure.parts import Parts
from refactorgpt.checker.structure.walking import are_the_same

Sites = tuple[set[int], set[int]]


class Structure:
    def __init__(self, forms: tuple[Form, Form] | None) -> None:
        self._forms = forms if forms and forms[0].outline == forms[1].outline else (Form(), Form())
        before, after = (form.graphs for form in self._forms)
        self._pairs = {
            key: (before[key], after[key]) for key in before if key in after and before[key].header == after[key].header
        }
        self._same = {key for key, graphs in self._pairs.items() if _are_the_same(graphs)}
        self.proven = self._sites_but({})
        """Those of the functions that are the same from end to end."""
        self.is_the_same = bool(before) and self._same == before.keys() == after.keys()

    @classmethod
    def of(cls, original: Program, candidate: Program) -> "Structure":
        try:
            return cls(original.forms(candidate))
        except (Unsupported, RecursionError):
            return cls(None)

    def settled(self, wanted: Sites, runs: tuple[Runs, Runs]) -> Sites:
        """Those of these unreached sites that lie in a part which is the same."""
        doubts: dict[Hashable, Collection[Node]] = {}
        for key, graphs in self._pairs.items():
            if key not in self._same and any(sites & _sites(g.nodes) for g, sites in zip(graphs, wanted, strict=True)):
                with suppress(Unsupported, RecursionError):
                    doubts[key] = Parts(graphs, runs).in_doubt()
        before, after = self._sites_but(doubts)
        return before & wanted[0], after & wanted[1]

    def _sites_but(self, doubts: dict[Hashable, Collection[Node]]) -> Sites:
        """A helper's site stands in the graph of each of its callers, and all must answer for it."""
        before, after = (
            _sites(node for graph in form.graphs.values() for node in graph.nodes)
            - _sites(
                node
                for key, graph in form.graphs.items()
                if key not in self._same
                for node in graph.nodes
                if key not in doubts or node in doubts[key]
            )
            for form in self._forms
        )
        return before, after


def _sites(nodes: Iterable[Node]) -> set[int]:
    return {site for node in nodes for site in node.sites}


def _are_the_same(graphs: tuple[Graph, Graph]) -> bool:
    try:
        return are_the_same(*graphs)
    except (Unsupported, RecursionError):
        return False
