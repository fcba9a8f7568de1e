from collections.abc import Iterator

from refactorgpt.code.comments import attached, is_blank
from refactorgpt.code.editing import remove
from refactorgpt.code.expressions import Local, Store
from refactorgpt.code.nodes import find
from refactorgpt.code.routine import Routine
from refactorgpt.code.statements import Case, Declare, If, blocks_of
from refactorgpt.code.variables import writes
from refactorgpt.domain.snippet import Language
from refactorgpt.techniques.base import Lesson, Move, Offer, Technique

EXAMPLE = """\
class Fence {
    static int length(int width, int height) {
        int half;
        System.out.println(width);
        half = width + height;
        return half + half;
    }
}
"""


class DeclareWhereSet(Technique):
    name = "declare_where_set"
    title = "Declare Where Set"
    smell = "a variable is declared far from where it gets its value"
    lesson = Lesson(
        (
            "Find the smallest block that holds all uses of each of its values.",
            "Declare it there, with its first assignment.",
        ),
        "When a comment on the declaration explains it.",
        EXAMPLE,
    )
    language = Language.JAVA
    order = 18
    clears_up = True

    def look_at(self, routine: Routine) -> Iterator[Offer]:
        for declaration in routine.each(Declare):
            variable, rest = declaration.target, routine.following(declaration)
            heads_a_list = bool(rest) and isinstance(rest[0], Declare) and not rest[0].above
            is_explained = not is_blank(declaration.after) or (
                attached(declaration) and not heads_a_list and not _is_set_next(declaration, routine)
            )
            if (
                isinstance(variable, Local)
                and routine.is_own(variable.name)
                and not is_explained
                and not _is_as_late_as_can_be(declaration, variable.name, routine)
                and not any(find(Store, each) for each in routine.settings(variable.name)[:1])
                and "@" not in declaration.declared
                and ("final" not in declaration.declared.split() or len(routine.settings(variable.name)) == 1)
            ):
                # Whatever is left undeclared is declared anew, as late as it can be.
                why = f"In {routine.label}, `{variable.name}` is declared away from where it gets its value."
                cases = (case.body.statements for case in routine.all(Case))
                goes_into_a_case = any(first in body for body in cases for first in routine.settings(variable.name)[:1])
                leaves_a_list = bool(declaration.group) and _has_a_late_sibling(declaration, routine)
                is_disputed = goes_into_a_case or leaves_a_list or _would_be_declared_twice(variable.name, routine)
                yield Move(routine, [declaration], why, remove(declaration), is_a_matter_of_taste=is_disputed)


def _has_a_late_sibling(declaration: Declare, routine: Routine) -> bool:
    """Another of its list of variables gets values in several places, and so may stay where it is."""
    siblings = (each.target for each in routine.each(Declare) if each.group == declaration.group)
    return any(len(routine.settings(each.name)) > 1 for each in siblings if isinstance(each, Local))


def _would_be_declared_twice(name: str, routine: Routine) -> bool:
    """Two branches of one `if` each set it for themselves."""
    return any(
        sum(name in writes(branch) for branch in blocks_of(each)) > 1 and not routine.is_read_after(each, name)
        for each in routine.each(If)
    )


def _is_as_late_as_can_be(declaration: Declare, name: str, routine: Routine) -> bool:
    """Only other declarations part it from a block that sets it for the code after."""
    first = next((each for each in routine.following(declaration) if not isinstance(each, Declare)), None)
    return bool(first and blocks_of(first) and name in writes(first) and routine.is_read_after(first, name))


def _is_set_next(declaration: Declare, routine: Routine) -> bool:
    return any(
        each.targets and each.targets[0].key == declaration.target.key for each in routine.following(declaration)[:1]
    )
