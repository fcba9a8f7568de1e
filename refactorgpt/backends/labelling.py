"""Tells which techniques turned one version into another, by comparing the two. A proposer's claim is no evidence."""

from collections import Counter
from collections.abc import Iterator, Sequence

from refactorgpt.code.conditions import tested_value
from refactorgpt.code.expressions import (
    Call,
    Collection,
    Compare,
    Comprehension,
    Expression,
    Global,
    Index,
    Local,
    Logical,
    Not,
)
from refactorgpt.code.nodes import Node, per_node
from refactorgpt.code.program import Program
from refactorgpt.code.routine import Routine
from refactorgpt.code.statements import Assign, Case, If, Jump, Loop, Return, Switch, assigned, is_docstring
from refactorgpt.code.variables import writes
from refactorgpt.domain.caching import cached

UNKNOWN = "rewrite"


def recognise(before: Program, after: Program) -> list[str]:
    """The clearest first."""
    known, kept = (set(map(_name_of, side.routines)) for side in (before, after))
    fresh = [routine for routine in after.routines if _name_of(routine) not in known]
    gone = [routine for routine in before.routines if _name_of(routine) not in kept]
    old, whole = _Profile(before.routines), _Profile(after.routines)
    found = [*_of_functions(before, old, fresh, gone)]
    found += _of_variables(old, _Profile([routine for routine in after.routines if routine not in fresh]))
    if not fresh or whole.count(Loop) + _Profile(fresh).count(Loop) < old.count(Loop):
        found += _of_control(old, whole)
    if old.defaults < whole.defaults and old.count(Switch) == whole.count(Switch):
        found.append("add_default_case")
    if any(name.isupper() for name in after.names - before.names):
        found.append("name_constant")
    if len(whole.statements) < len(old.statements):
        found.append("remove_dead_code")
    return list(dict.fromkeys(found))


def inlined(before: Program, after: Program) -> tuple[str, ...]:
    """The functions that the snippet itself called, and that are gone."""
    kept = set(map(_name_of, after.routines))
    return tuple(_name_of(each) for each in before.routines if _name_of(each) not in kept and _is_called(each, before))


def _name_of(routine: Routine) -> str:
    return f"{routine.owner.name}.{routine.name}" if routine.owner else routine.name


def _is_called(routine: Routine, program: Program) -> bool:
    return any(user is not routine for user, _ in program.calls_of(routine.function))


@per_node
def _outline(node: Node) -> int:
    """Equal for nodes that differ at most in what their variables are called."""
    return 0 if isinstance(node, Local) else hash((node.label, *map(_outline, node.children)))


class _Profile:
    def __init__(self, routines: Sequence[Routine]) -> None:
        self.routines = routines
        self.nodes = [node for routine in routines for node in routine.parents]
        self.statements = [statement for routine in routines for statement in routine.statements]
        self.locals = {(_name_of(routine), name) for routine in routines for name in routine.variables}
        self.settings = [each for each in self.statements if isinstance(each, Assign) and assigned(each)]
        self.branches = [each for each in self.statements if isinstance(each, If)]
        self.arms = sum(len(each.arms) for each in self.branches)

    def count(self, *kinds: type[Node]) -> int:
        return sum(1 for node in self.nodes if isinstance(node, kinds))

    @cached
    def held(self) -> Counter[int]:
        """The values that are given a name."""
        return Counter(_outline(each.value) for each in self.settings)

    @cached
    def unnamed(self) -> set[int]:
        named = {each.value for each in self.settings}
        return {_outline(node) for node in self.nodes if isinstance(node, Expression) and node not in named}

    @cached
    def reuses(self) -> int:
        """How often a variable starts a new life."""
        starts = ((routine, each) for routine in self.routines for each in routine.each(Assign) if assigned(each))
        fresh = [
            (routine, assigned(each)) for routine, each in starts if assigned(each) not in routine.liveness.before[each]
        ]
        return len(fresh) - len(set(fresh))

    @cached
    def overwrites(self) -> int:
        return sum(len(routine.parameters & writes(routine.body)) for routine in self.routines)

    @cached
    def cases(self) -> int:
        tests = ((routine, node) for routine in self.routines for node in (*routine.all(Compare), *routine.all(Call)))
        return sum(1 for routine, test in tests if tested_value(test, routine.dialect))

    @cached
    def defaults(self) -> int:
        return sum(1 for node in self.nodes if isinstance(node, Case) and node.is_default)

    @cached
    def depth(self) -> int:
        return sum(routine.depth(each) for routine in self.routines for each in routine.statements)

    @cached
    def tools(self) -> set[object]:
        calls = {node.name for node in self.nodes if isinstance(node, Call)}
        return {
            *calls,
            *(node.attributes for node in self.nodes if isinstance(node, Collection | Comprehension | Switch)),
        }


def _of_functions(before: Program, old: _Profile, fresh: Sequence[Routine], gone: Sequence[Routine]) -> Iterator[str]:
    classes = Counter(each.owner.name for each in fresh if each.owner and each.owner.name not in before.names)
    if any(count > 1 for count in classes.values()):
        yield "replace_method_with_method_object"
        return
    for routine in gone:
        is_renamed = any(_outline(routine.body) == _outline(other.body) for other in fresh)
        yield "rename_method" if is_renamed else "inline_method" if _is_called(routine, before) else "remove_dead_code"
    for routine in fresh if len(fresh) > len(gone) else ():
        body = [each for each in routine.statements if not is_docstring(each)]
        value = body[0].value if len(body) == 1 and isinstance(body[0], Return) else None
        if value and _outline(value) in old.held:
            yield "replace_temp_with_query"
        elif isinstance(value, Logical | Not):
            yield "decompose_conditional"
        yield "extract_method"


def _of_variables(old: _Profile, new: _Profile) -> Iterator[str]:
    gained, lost = new.locals - old.locals, old.locals - new.locals
    if gained and new.overwrites < old.overwrites:
        yield "remove_assignments_to_parameters"
    if new.reuses < old.reuses and len(gained) > len(lost):
        yield "split_temporary_variable"
    if gained and not old.unnamed.isdisjoint(new.held - old.held):
        yield "extract_variable"
    released = old.held - new.held
    is_used_in_place = any(value in new.unnamed or value in new.held or lost for value in released)
    if is_used_in_place and 0 < len(old.statements) - len(new.statements) <= released.total():
        yield "inline_temp"
    if gained and len(old.nodes) == len(new.nodes) and old.held == new.held:
        yield "rename_variable"


def _of_control(old: _Profile, new: _Profile) -> Iterator[str]:
    has_new_tools = bool(new.tools - old.tools) or new.count(Collection, Switch, Call) > old.count(
        Collection, Switch, Call
    )
    tests_less = new.count(Compare) < old.count(Compare) or new.cases < old.cases or bool(old.tools - new.tools)
    if new.count(Loop) < old.count(Loop) or _loops_directly(old, new) or (has_new_tools and tests_less):
        yield "substitute_algorithm"
    chained = [side.arms - len(side.branches) for side in (old, new)]
    if new.cases < old.cases and chained[1] >= chained[0] and old.arms > 3 and not has_new_tools:
        yield "split_by_value"
    is_flatter = new.depth < old.depth and new.arms == old.arms and len(new.statements) >= len(old.statements)
    if new.count(Jump) > old.count(Jump) or (is_flatter and chained[0] == chained[1]):
        yield "guard_clauses"
    if new.arms < old.arms or chained[1] > chained[0]:
        yield "merge_conditionals"
    written = [Counter(each.key for each in side.statements if not isinstance(each, If)) for side in (old, new)]
    if old.branches and any(statement in written[1] for statement in written[0] - written[1]):
        yield "hoist_shared_code"


def _loops_directly(old: _Profile, new: _Profile) -> bool:
    """Over items, where it went over positions."""
    is_as_long = new.count(Loop) == old.count(Loop) > 0 and len(new.statements) == len(old.statements)
    looks_up_less = new.count(Index, Call, Global) < old.count(Index, Call, Global)
    return is_as_long and looks_up_less and new.locals != old.locals and new.held.total() == old.held.total()
