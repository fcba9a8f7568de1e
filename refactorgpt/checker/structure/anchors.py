"""Pairs the statements of two graphs that are plainly the same one, so that a walk can go on from there."""

import difflib
from collections import Counter
from collections.abc import Hashable, Mapping

from refactorgpt.checker.structure.graph import Does, Graph, Instruction, Variable
from refactorgpt.checker.structure.terms import NOT, UNSET, kind_of

Runs = Mapping[int, int]
"""For each site that was reached, a bit for each input that reached it."""


def anchors(graphs: tuple[Graph, Graph], runs: tuple[Runs, Runs]) -> dict[Instruction, Instruction]:
    """They make the same operations, and the same inputs ran them."""
    before, after = (_statements(graph, ran) for graph, ran in zip(graphs, runs, strict=True))
    old, new = list(before), list(after)
    blocks = difflib.SequenceMatcher(None, list(before.values()), list(after.values()), False).get_matching_blocks()
    found = {old[a + step]: new[b + step] for a, b, size in blocks for step in range(size)}
    # A statement that has moved is known only if there is no other like it.
    counts = Counter(before.values()), Counter(after.values())
    single = {what: node for node, what in after.items() if counts[0][what] == counts[1][what] == 1}
    found |= {node: single[what] for node, what in before.items() if what in single}
    copies = [Counter(node.sites for node in side) for side in (before, after)]

    def ran_together(first: Instruction, second: Instruction) -> bool:
        """A helper that was put in line twice has also run for its other callers."""
        mine, theirs = runs[0][first.sites[0]], runs[1][second.sites[0]]
        return (not mine & ~theirs or copies[0][first.sites] > 1) and (
            not theirs & ~mine or copies[1][second.sites] > 1
        )

    return {first: second for first, second in found.items() if ran_together(first, second)}


def _statements(graph: Graph, runs: Runs) -> dict[Instruction, Hashable]:
    found: dict[Instruction, list[Hashable]] = {}
    parts: list[Hashable] = []
    for node in graph.nodes:
        if node.does is Does.VISIT:
            parts = []
            if node.sites and node.sites[0] in runs:
                found[node] = parts
        elif node.does is not Does.NOTHING and node.does is not Does.EXIT:
            parts += [each for each in node.operands if not isinstance(each, Variable) and each != UNSET]
            is_plumbing = node.op is NOT or kind_of(node.op) == "unset"
            parts += [node.op.name] if node.does is Does.APPLY and not is_plumbing else []
    return {node: tuple(parts) for node, parts in found.items() if parts}
