"""One version of one file."""

from collections.abc import Iterator, Sequence

from refactorgpt.code.dialect import Constant, Dialect, Helper
from refactorgpt.code.editing import Changes, substitute, unshared
from refactorgpt.code.expressions import Call, Callee, Name
from refactorgpt.code.nodes import Names, Node, per_node
from refactorgpt.code.routine import Routine
from refactorgpt.code.statements import Class, Definition, Function, Module
from refactorgpt.domain.caching import cached


class Program:
    def __init__(self, module: Module, dialect: Dialect) -> None:
        self.module = module
        self.dialect = dialect

    @cached
    def text(self) -> str:
        """Raises Unwritable."""
        return self.dialect.printer.module(self.module)

    @cached
    def as_cut(self) -> "Program":
        """Of one that is as it was read."""
        return Program(*self.dialect.read_as_cut())

    @cached
    def routines(self) -> list[Routine]:
        """Its functions in the order in which they stand, and then its script."""
        return [*self._routines(self.module, ()), self._routine(self.module, ())]

    @cached
    def classes(self) -> list[Class]:
        return [each for each in _definitions(self.module) if isinstance(each, Class)]

    @cached
    def _by_callee(self) -> dict[Callee, Routine]:
        return {routine.function.callee: routine for routine in self.routines}

    def routine(self, callee: Callee | None) -> Routine | None:
        """A function keeps its callee through all edits."""
        return self._by_callee.get(callee) if callee else None

    def calls_of(self, function: Function) -> list[tuple[Routine, Call]]:
        calls = ((routine, call) for routine in self.routines for call in routine.all(Call))
        return [(routine, call) for routine, call in calls if call.callee is function.callee]

    @cached
    def names(self) -> Names:
        """Every name that the code uses, or that a new one must not hide."""
        made = (name for routine in self.routines for name in _new_names(routine.function))
        return self.dialect.reserved.union(self.dialect.identifiers, made)

    def changed(
        self, changes: Changes, helpers: Sequence[Helper] = (), constants: Sequence[Constant] = ()
    ) -> "Program":
        """Raises Unwritable."""
        dialect, module = self.dialect, substitute(self.module, changes)
        for helper in helpers:
            module = dialect.with_helper(module, helper)
        for constant in constants:
            module = dialect.with_constant(module, constant)
        module = unshared(module)
        known = {routine.function for routine in self.routines}
        new = [each for each in _definitions(module) if isinstance(each, Function) and each not in known]
        settled: Changes = {old: done for old in new if (done := dialect.settle(old)) is not old}
        return Program(dialect.with_imports(substitute(module, settled)), dialect)

    def _routines(self, node: Node, around: tuple[Definition, ...]) -> Iterator[Routine]:
        for definition in _definitions_in(node):
            if isinstance(definition, Function):
                yield self._routine(definition, around)
            yield from self._routines(definition, (*around, definition))

    def _routine(self, function: Function, around: tuple[Definition, ...]) -> Routine:
        known = function.__dict__
        if "routine" not in known:
            known["routine"] = Routine(function, self.dialect, around)
        routine: Routine = known["routine"]
        return routine


@per_node
def _definitions_in(node: Node) -> tuple[Definition, ...]:
    """The outermost ones."""
    found: list[Definition] = []
    for child in node.children:
        found += [child] if isinstance(child, Definition) else _definitions_in(child)
    return tuple(found)


def _definitions(node: Node) -> Iterator[Definition]:
    for definition in _definitions_in(node):
        yield definition
        yield from _definitions(definition)


@per_node
def _new_names(node: Node) -> Names:
    if node.origin and node.origin.node is node:
        return frozenset()
    own = frozenset([node.name] if isinstance(node, Name | Definition) else [])
    return own.union(*map(_new_names, node.children))
