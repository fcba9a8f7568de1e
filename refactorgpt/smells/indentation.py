"""Finds the statements whose indentation hides which block they belong to."""

from statistics import mode

from refactorgpt.code.nodes import Node, per_node
from refactorgpt.code.routine import Routine
from refactorgpt.code.statements import Case, Switch

TAB_WIDTHS = (2, 4, 8)
LEAST_STRAYS = 2
"""One is a slip that misleads nobody."""


@per_node
def strays(routine: Routine) -> list[Node]:
    """At every usual width of a tab. A function that is written anew has none."""
    origin = routine.function.origin
    if routine.is_script or not origin or origin.node is not routine.function:
        return []
    found = min((_strays(routine, width) for width in TAB_WIDTHS), key=len)
    return found if len(found) >= LEAST_STRAYS else []


def _strays(routine: Routine, tab_width: int) -> list[Node]:
    source = routine.dialect.source

    def margin(statement: Node) -> int:
        assert statement.origin
        return len(source.margin(statement.origin.start).expandtabs(tab_width))

    found: list[Node] = []
    for block in routine.blocks:
        starts = [each for each in block.statements if each.origin and source.starts_line(each.origin.start)]
        if starts and not isinstance(routine.parents[block], Case):
            usual = min(margin(starts[0]), mode(map(margin, starts)))
            is_outside = usual <= margin(routine.holder(block) or routine.function)
            found += [each for each in starts if is_outside or margin(each) != usual]
    for switch in routine.all(Switch):
        labels = [each for each in switch.cases if each.origin and source.starts_line(each.origin.start)]
        found += [each for each in labels if margin(each) != margin(labels[0])]
    return found
