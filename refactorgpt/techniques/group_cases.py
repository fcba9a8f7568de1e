from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from refactorgpt.code.comments import comments_in, stripped
from refactorgpt.code.conditions import Entry, join
from refactorgpt.code.editing import rewrite
from refactorgpt.code.routine import Routine
from refactorgpt.code.statements import Arm, Block, Case, If, Layout, Statement, Switch, leaves
from refactorgpt.techniques.base import Lesson, Move, Offer, Phase, Technique
from refactorgpt.techniques.support.choices import choices

EXAMPLE = """\
def shelf_for(kind):
    if kind == "milk":
        print("Keep it cool")
    elif kind == "rice":
        print("Keep it dry")
    elif kind == "cream":
        print("Keep it cool")
    elif kind == "flour":
        print("Keep it dry")
"""
IN_JAVA = """\
class Pantry {
    static void advise(String food) {
        switch (food) {
            case "milk":
                System.out.println("Keep it cool");
                break;
            case "rice":
                System.out.println("Keep it dry");
                break;
            case "cream":
                System.out.println("Keep it cool");
                break;
            case "flour":
                System.out.println("Keep it dry");
                break;
        }
    }
}
"""


class GroupCases(Technique):
    name = "group_cases"
    title = "Group the Cases"
    smell = "several cases of one choice have the same code"
    lesson = Lesson(
        ("Check that no value belongs to two cases.", "List the values of like cases together, above one copy."),
        "When the cases are alike by chance, and will change apart.",
        EXAMPLE,
        IN_JAVA,
    )
    case_of = "merge_conditionals"
    phase = Phase.SHARE
    order = 24

    def look_at(self, routine: Routine) -> Iterator[Offer]:
        for old, found in choices(routine):
            groups: dict[object, list[Entry]] = defaultdict(list)
            for entry in found.entries:
                groups[tuple(each.key for each in entry.statements)].append(entry)
            copies = [entry for group in groups.values() if group[1:] for entry in group]
            if old[0] is not found.statement or not copies or any(comments_in(entry.body) for entry in copies):
                continue
            new = _grouped(old[0], [[entry.body for entry in group] for group in groups.values()])
            if new:
                why = f"In {routine.label}, {len(copies)} cases repeat each other's code."
                yield Move(routine, old[:1], why, rewrite(old[:1], new))


def _grouped(choice: Statement, groups: Sequence[Sequence[Block]]) -> Statement | None:
    if isinstance(choice, If):
        tests = {arm.body: arm.test for arm in choice.arms}
        arms = (Arm(join("or", map(tests.__getitem__, group)), group[0]) for group in groups)
        return replace(stripped(choice), arms=tuple(arms))
    if not isinstance(choice, Switch) or any(case.is_default for case in choice.cases[:-1]):
        return None
    labelled: dict[Block, list[Case]] = {}
    labels: list[Case] = []
    for case in choice.cases:
        labels.append(case)
        if any(case.body in group for group in groups):
            labelled[case.body], labels = labels, []
    cases = [case for group in groups for case in _as_one([labelled[body] for body in group])]
    # The last case may have had no `break`, and must then stay the last.
    falls_on = any(
        each.falls_through and each.body.statements and not leaves(each.body.statements) for each in cases[:-1]
    )
    return None if falls_on else replace(stripped(choice), cases=(*cases, *labels))


def _as_one(runs: Sequence[Sequence[Case]]) -> list[Case]:
    """Each run has the labels of one copy, and the last of them has its code."""
    cases, kept = [case for run in runs for case in run], runs[0][-1]
    if not runs[1:]:
        return cases
    if not kept.falls_through:
        return [replace(kept, values=tuple(value for case in cases for value in case.values), origin=None)]
    labels = [Case(case.values, Block((), Layout(is_braced=False))) for case in cases[:-1]]
    return [*labels, Case(cases[-1].values, replace(kept.body, layout=replace(kept.body.layout, preface=())))]
