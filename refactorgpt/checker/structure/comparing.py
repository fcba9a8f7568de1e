"""What the normal forms of two versions say of their sites."""

from collections.abc import Collection, Hashable, Iterable, Mapping
from contextlib import suppress

from refactorgpt.checker.program import CheckedProgram
from refactorgpt.checker.structure.anchors import Runs
from refactorgpt.checker.structure.graph import Graph, Instruction, NormalForm, Unsupported
from refactorgpt.checker.structure.parts import Parts
from refactorgpt.checker.structure.walking import are_the_same

Sites = tuple[set[int], set[int]]


class Structure:
    def __init__(self, forms: tuple[NormalForm, NormalForm] | None) -> None:
        self._forms = forms if forms and forms[0].outline == forms[1].outline else (NormalForm(), NormalForm())
        before, after = (form.graphs for form in self._forms)
        self._pairs = {
            key: (before[key], after[key]) for key in before if key in after and before[key].header == after[key].header
        }
        self._same = {key for key, graphs in self._pairs.items() if _are_the_same(graphs)}
        self.proven = self._sites_but(self._doubted(dict.fromkeys(self._same, ())))
        """Those of the functions that are the same from end to end."""
        self.is_the_same = bool(before) and self._same == before.keys() == after.keys()

    @classmethod
    def of(cls, original: CheckedProgram, candidate: CheckedProgram) -> "Structure":
        try:
            return cls(original.forms(candidate))
        except (Unsupported, RecursionError):
            return cls(None)

    def settled(self, wanted: Sites, runs: tuple[Runs, Runs]) -> Sites:
        """Those of these unreached sites that lie in a part which is the same."""
        doubts: dict[Hashable, Collection[Instruction]] = dict.fromkeys(self._same, ())
        for key in self._pairs.keys() - self._same:
            with suppress(Unsupported, RecursionError):
                doubts[key] = Parts(self._pairs[key], runs).in_doubt()
        doubted = self._doubted(doubts)
        graphs = [(key, graph) for form in self._forms for key, graph in form.graphs.items()]
        statements = [statement for _, graph in graphs for statement in graph.statements]
        # What a private name holds or gives may have changed, along with all that uses it where inputs ran.
        changed = {graph.private for key, graph in graphs if key not in self._same}
        changed |= {node.private for statement in statements if not doubted.isdisjoint(statement) for node in statement}
        changed.discard(None)
        doubted.update(node for each in statements if any(n.private in changed for n in each) for node in each)
        before, after = self._sites_but(doubted)
        return before & wanted[0], after & wanted[1]

    def _doubted(self, doubts: Mapping[Hashable, Collection[Instruction]]) -> set[Instruction]:
        graphs = (entry for form in self._forms for entry in form.graphs.items())
        return {node for key, graph in graphs for node in doubts.get(key, graph.nodes)}

    def _sites_but(self, doubted: set[Instruction]) -> Sites:
        """A helper's site stands in the graph of each of its callers, and all must answer for it."""
        nodes = ([node for graph in form.graphs.values() for node in graph.nodes] for form in self._forms)
        before, after = (_sites(side) - _sites(doubted.intersection(side)) for side in nodes)
        return before, after


def _sites(nodes: Iterable[Instruction]) -> set[int]:
    return {site for node in nodes for site in node.sites}


def _are_the_same(graphs: tuple[Graph, Graph]) -> bool:
    try:
        return are_the_same(*graphs)
    except (Unsupported, RecursionError):
        return False
