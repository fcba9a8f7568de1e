from collections.abc import Iterator

from refactorgpt.code.dialect import Words
from refactorgpt.code.editing import renaming
from refactorgpt.code.expressions import Local
from refactorgpt.code.nodes import Node
from refactorgpt.code.routine import Routine
from refactorgpt.code.statements import Assign, Declare, assigned
from refactorgpt.code.variables import uses
from refactorgpt.naming import values, words
from refactorgpt.naming.words import ORDINALS
from refactorgpt.smells import measures
from refactorgpt.techniques.base import Lesson, Move, Offer, Phase, Technique

EXAMPLE = """\
def describe_plot(length, width):
    temp = 2 * (length + width)
    print("Fence:", temp)
    temp = length * width
    print("Lawn:", temp)
"""
IN_JAVA = """\
class Garden {
    static void describe(int length, int width) {
        int temp = 2 * (length + width);
        System.out.println("Perimeter: " + temp);
        temp = length * width;
        System.out.println("Area: " + temp);
    }
}
"""


class SplitTemporaryVariable(Technique):
    name = "split_temporary_variable"
    title = "Split Temporary Variable"
    smell = "one variable is reused for unrelated values"
    lesson = Lesson(
        (
            "Group each assignment with the reads that can see it.",
            "Give each group a variable of its own, named for what it holds.",
        ),
        "When the values meet, as in a running total or in branches that join.",
        EXAMPLE,
        IN_JAVA,
    )
    phase = Phase.DIVIDE
    order = 5

    def look_at(self, routine: Routine) -> Iterator[Offer]:
        settings = routine.each(Assign) if self.is_forced else measures.reuses(routine)
        for name in dict.fromkeys(filter(None, map(assigned, settings))):
            lives = _lives(name, routine) if name not in routine.parameters else []
            if len(lives) > 1 and not routine.is_own(name):
                yield self.refuse(routine, lives[0], f"code that runs later sees `{name}`")
            elif len(lives) > 1:
                yield from self._split(name, lives, routine)

    def _split(self, name: str, lives: list[list[Local]], routine: Routine) -> Iterator[Offer]:
        names: list[str] = []
        changes: dict[Node, Node | tuple] = {}  # type: ignore[type-arg]
        for at, life in enumerate(lives):
            new = self.new_local(self._names(life, name, at, routine), routine, names) or name
            names.append(new)
            changes |= renaming(life, new) if new != name else {}
        named = [each for each in names if each != name]
        if len(named) >= len(lives) - 1:
            listed = ", ".join(f"`{each}`" for each in names)
            why = f"In {routine.label}, `{name}` holds {len(lives)} different things in turn. They are now {listed}."
            yield Move(routine, [routine.statement_of(life[0]) for life in lives], why, changes, names=named)

    def _names(self, life: list[Local], name: str, at: int, routine: Routine) -> Iterator[Words]:
        yield from filter(words.says_something, values.of_variable(life, routine))
        settings = [each for use in life if isinstance(each := routine.parents[use], Assign) and use is each.target]
        for setting in settings[:1] if len(settings) == 1 or self.is_forced else ():
            found = values.of_operation(setting.value)
            yield from (each for each in found if self.is_forced or (len(each) > 1 and each[-1] == "index"))
        if self.is_forced and at < len(ORDINALS):
            yield (ORDINALS[at], *(words.stem(name) if not words.is_vague(name) else ("part",)))


def _lives(name: str, routine: Routine) -> list[list[Local]]:
    """Its mentions, in groups that never see each other's values."""
    groups: list[set[Node | None]] = []
    for use in routine.uses(name):
        around = routine.parents.get(use)
        if around is None or isinstance(around, Declare):
            continue
        is_read = use not in around.targets or bool(getattr(around, "operator", ""))
        linked: set[Node | None] = {use}
        for source in routine.sources(use) if is_read else ():
            linked |= {each for each in uses(name, source) if _is_set(each, routine)} if source else set()
        groups = [
            *(each for each in groups if not each & linked),
            linked.union(*(each for each in groups if each & linked)),
        ]
    order = {use: at for at, use in enumerate(routine.uses(name))}
    lives = [sorted((each for each in group if isinstance(each, Local)), key=order.__getitem__) for group in groups]
    return sorted(lives, key=lambda life: order[life[0]])


def _is_set(use: Local, routine: Routine) -> bool:
    return use not in routine.readings(use.name)
