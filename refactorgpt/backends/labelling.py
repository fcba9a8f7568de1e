"""Tells which techniques turned one version into another, by comparing the two. A proposer's claim is no evidence."""

from collections import Counter
from collections.abc import Collection, Iterator
from functools import cached_property

from refactorgpt.analysis import complexity, sameness
from refactorgpt.analysis.conditions import tested_value
from refactorgpt.analysis.flow import webs
from refactorgpt.analysis.skeleton import JUMPS, LOOPS, Form, Function, Node, Scope
from refactorgpt.languages.dialect import Dialect

UNKNOWN = "rewrite"
Name = tuple[str, str]


def name_of(function: Function) -> Name:
    return function.owner.name if function.owner else "", function.name


def recognise(
    before: Dialect, after: Dialect, scope: Collection[Name] | None = None, added: Collection[str] | None = None
) -> list[str]:
    """The clearest first. Where several steps were made at once, `scope` and `added` name the functions of one."""
    known, kept = {name_of(f) for f in before.functions}, {name_of(f) for f in after.functions}
    old = _Profile([f for f in before.functions if scope is None or name_of(f) in scope])
    new = _Profile([f for f in after.functions if name_of(f) in known and (scope is None or name_of(f) in scope)])
    fresh = [f for f in after.functions if name_of(f) not in known and (added is None or set(name_of(f)) & set(added))]
    gone = [f for f in old.functions if name_of(f) not in kept]
    found = [*_of_functions(before, old, fresh, gone), *_of_variables(old, new)]
    whole = _Profile([*new.functions, *fresh])
    constants = {name for name in after.names - before.names if name.isupper() and (added is None or name in added)}
    if not fresh or whole.count(*LOOPS) < old.count(*LOOPS) - sum(
        node.form in LOOPS for f in fresh for node in f.nodes
    ):
        found += _of_control(old, whole)
    defaults = [sum(node.form is Form.CASE and node.name == "default" for node in p.nodes) for p in (old, whole)]
    found += ["add_default_case"] * (defaults[0] < defaults[1] and old.count(Form.SWITCH) == whole.count(Form.SWITCH))
    found += ["name_constant"] * bool(constants)
    if len(whole.statements) < len(old.statements) or len(after.unused_imports()) < len(before.unused_imports()):
        found.append("remove_dead_code")
    return list(dict.fromkeys(found))


def label(claim: str, evidence: list[str]) -> str:
    return claim if claim in evidence else next(iter(evidence), UNKNOWN)


class _Profile:
    def __init__(self, functions: list[Function]) -> None:
        self.functions = functions
        self.nodes = [node for function in functions for node in function.nodes]
        self.statements = [statement for function in functions for statement in function.statements]
        self.locals = {(name_of(f), v.name): (f, v) for f in functions for v in f.variables if v.scope is Scope.LOCAL}

    def count(self, *forms: Form) -> int:
        return sum(node.form in forms for node in self.nodes)

    @cached_property
    def held(self) -> Counter[object]:
        """The values that are given a name."""
        return Counter(sameness.outline(s["value"]) for s in self.statements if s.assigned and s.assigned.is_local)

    @cached_property
    def unnamed(self) -> Counter[object]:
        parts = (node for node in self.nodes if node.role != "statement" and node.form is not Form.BLOCK)
        return Counter(sameness.outline(node) for node in parts if not (node.parent and node.parent.assigned))

    @cached_property
    def reuses(self) -> int:
        return sum(len(webs(f, v)) - 1 for f, v in self.locals.values() if len(v.writes) > 1)

    @cached_property
    def overwrites(self) -> int:
        return sum(len(parameter.writes) for function in self.functions for parameter in function.parameters)

    @cached_property
    def branches(self) -> list[Node]:
        return [statement for statement in self.statements if statement.form is Form.IF]

    @cached_property
    def cases(self) -> int:
        return sum(node.form is not Form.NOT and tested_value(node) is not None for node in self.nodes)

    @cached_property
    def tools(self) -> set[str]:
        return {
            node.name or node.operator
            for node in self.nodes
            if node.form in (Form.CALL, Form.COLLECTION, Form.COMPREHENSION, Form.SWITCH)
        }


def _of_functions(before: Dialect, old: _Profile, fresh: list[Function], gone: list[Function]) -> Iterator[str]:
    classes = Counter(f.owner.name for f in fresh if f.owner and f.owner.name not in before.names)
    if any(count > 1 for count in classes.values()):
        yield "replace_method_with_method_object"
        return
    for function in gone:
        is_called = any(node.callee is function for user in before.functions for node in user.nodes)
        is_renamed = any(sameness.outline(function.body) == sameness.outline(other.body) for other in fresh)
        yield "rename_method" if is_renamed else "inline_method" if is_called else "remove_dead_code"
    for function in fresh if len(fresh) > len(gone) or not gone else ():
        body = [statement for statement in function.statements if statement.name != "docstring"]
        value = body[0].get("value") if len(body) == 1 and body[0].form is Form.RETURN else None
        if value and sameness.outline(value) in old.held:
            yield "replace_temp_with_query"
        elif value and value.form in (Form.AND, Form.OR, Form.NOT):
            yield "decompose_conditional"
        yield "extract_method"


def _of_variables(old: _Profile, new: _Profile) -> Iterator[str]:
    gained, lost = new.locals.keys() - old.locals.keys(), old.locals.keys() - new.locals.keys()
    if gained and new.overwrites < old.overwrites:
        yield "remove_assignments_to_parameters"
    if gained and new.reuses < old.reuses and len(gained) > len(lost):
        yield "split_temporary_variable"
    if gained and any(value is not None and value in old.unnamed for value in new.held - old.held):
        yield "extract_variable"
    if len(new.statements) < len(old.statements) and any(
        value in new.unnamed or value in new.held or lost for value in old.held - new.held
    ):
        is_plain = len(old.statements) - len(new.statements) <= (old.held - new.held).total()
        yield from ["inline_temp"] * is_plain
    if gained and len(old.nodes) == len(new.nodes) and old.held == new.held:
        yield "rename_variable"


def _of_control(old: _Profile, new: _Profile) -> Iterator[str]:
    has_new_tools = bool(new.tools - old.tools) or new.count(Form.COLLECTION, Form.SWITCH, Form.CALL) > old.count(
        Form.COLLECTION, Form.SWITCH, Form.CALL
    )
    counts_less = old.tools - new.tools >= {"range"} or new.count(Form.INDEX, Form.CALL) < old.count(
        Form.INDEX, Form.CALL
    )
    is_direct = (
        counts_less
        and new.count(*LOOPS) == old.count(*LOOPS) > 0
        and len(new.statements) == len(old.statements)
        and new.locals.keys() != old.locals.keys()
        and new.held.total() == old.held.total()
    )
    if (
        new.count(*LOOPS) < old.count(*LOOPS)
        or is_direct
        or (
            has_new_tools
            and (new.count(Form.COMPARE) < old.count(Form.COMPARE) or new.cases < old.cases or old.tools - new.tools)
        )
    ):
        yield "substitute_algorithm"
    depths = [sum(map(complexity.depth_of, side.statements)) for side in (old, new)]
    chained = [sum(branch.is_chained for branch in side.branches) for side in (old, new)]
    if new.cases < old.cases and chained[1] >= chained[0] and len(old.branches) > 3 and not has_new_tools:
        yield "split_by_value"
    if new.count(*JUMPS) > old.count(*JUMPS) or (
        depths[1] < depths[0]
        and len(new.branches) == len(old.branches)
        and len(new.statements) >= len(old.statements)
        and chained[0] == chained[1]
    ):
        yield "guard_clauses"
    if len(new.branches) < len(old.branches) or chained[1] > chained[0]:
        yield "merge_conditionals"
    written = [
        Counter(map(sameness.fingerprint, (s for s in side.statements if s.form is not Form.IF))) for side in (old, new)
    ]
    if old.branches and any(statement in written[1] for statement in written[0] - written[1]):
        yield "hoist_shared_code"


def inlined(before: Dialect, after: Dialect) -> tuple[str, ...]:
    """The functions that the snippet itself called, and that are gone."""
    kept = set(map(name_of, after.functions))
    called = {node.callee for function in before.functions for node in function.nodes if node.callee is not function}
    return tuple(".".join(filter(None, name_of(f))) for f in before.functions if f in called and name_of(f) not in kept)
