import re
from collections.abc import Iterator
from dataclasses import replace

from refactorgpt.code.comments import bare, gap, is_blank, prose, said
from refactorgpt.code.nodes import Node
from refactorgpt.code.routine import Routine
from refactorgpt.code.statements import Lines
from refactorgpt.smells import measures
from refactorgpt.techniques.base import Lesson, Move, Offer, Phase, Technique

EXAMPLE = """\
def mean(values):
    total = sum(values)
    # print(total)
    return total / len(values)
"""
IN_JAVA = """\
class Marks {
    static double mean(int first, int second) {
        int total = first + second;
        // System.out.println(total);
        return total / 2.0;
    }
}
"""


class RemoveCommentedCode(Technique):
    name = "remove_commented_code"
    title = "Remove Commented-Out Code"
    smell = "statements linger in comments"
    lesson = Lesson(
        (
            "Check that the comment is nothing but statements.",
            "Delete it. Version control keeps what is no longer run.",
        ),
        "When words beside it say why it is kept.",
        EXAMPLE,
        IN_JAVA,
    )
    case_of = "remove_dead_code"
    phase = Phase.REFINE
    order = 10

    def look_at(self, routine: Routine) -> Iterator[Offer]:
        lines = {line for run in measures.commented_code(routine) for line in run}
        changes: dict[Node, Node] = {}
        for statement in measures.with_comments(routine):
            if not lines.isdisjoint((*statement.above, *statement.below)):
                above, below = _without(statement.above, lines), _without(statement.below, lines)
                is_first = statement in routine.statements and not routine.preceding(statement)
                above = above if not is_first or gap(statement.above) else above[len(gap(above)) :]
                changes[statement] = replace(statement, above=above, below=below[: len(below) - len(gap(below[::-1]))])
        idle = {name for name in routine.variables - routine.parameters if not routine.readings(name)}
        explains = not idle.isdisjoint(re.findall(r"\w+", " ".join(lines)))
        if changes and (self.is_forced or not (explains or any(map(self._leaves_some, self.routines)))):
            why = f"In {routine.label}, {len(lines)} of the comment lines are only statements that no longer run."
            yield Move(routine, list(changes), why, changes, drops=[bare(line) for line in lines])

    def _leaves_some(self, routine: Routine) -> bool:
        """Code amid prose must stay, and half a clearing up is worse than none."""
        going = {line for run in measures.commented_code(routine) for line in run}
        around = (line for each in routine.statements for line in said((*each.above, *each.below)))
        return any(self.dialect.is_code(text) for line in around if line not in going and (text := prose([line])))


def _without(lines: Lines, unwanted: set[str]) -> Lines:
    """And without the second of two gaps that would meet."""
    kept: list[str] = []
    is_closing = False
    for line in lines:
        if line in unwanted:
            is_closing = bool(kept) and is_blank(kept[-1])
        elif not (is_closing and is_blank(line)):
            kept.append(line)
            is_closing = False
    return tuple(kept)
