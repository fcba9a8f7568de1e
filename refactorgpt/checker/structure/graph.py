"""The normal form of one function: its operations in the order in which they run, and the jumps between them."""

from collections.abc import Callable, Hashable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from enum import Enum, auto

from refactorgpt.checker.structure.terms import ANY, Constant, Op, Term, Terms, Types
from refactorgpt.domain.caching import cached

MOST_NODES = 20_000
MOST_TURNS = 12
"""Of a loop over written items that is unrolled."""
RETURNS, RAISES = Op("returns"), Op("raises")


class Unsupported(Exception):
    """The code is too large, or of a kind that has no normal form."""


@dataclass(eq=False, slots=True)
class Variable:
    name: str
    """Empty for one that the program does not name."""
    bit: int


Operand = Variable | Constant
Rules = Callable[[Terms, Op, list[Term], Term], Term]
"""Gives the term of an operation on these operands, and on this heap."""


class Does(Enum):
    NOTHING = auto()
    VISIT = auto()
    MOVE = auto()
    APPLY = auto()
    TEST = auto()
    EXIT = auto()


@dataclass(eq=False, slots=True)
class Instruction:
    does: Does = Does.NOTHING
    op: Op = RETURNS
    operands: tuple[Operand, ...] = ()
    target: Variable | None = None
    sites: tuple[int, ...] = ()
    """The one that a VISIT enters, if inputs can tell; or those inside an operation that is not taken apart."""
    next: "Instruction | None" = None
    other: "Instruction | None" = None
    """Where a test that does not hold leads, or an operation that fails."""
    index: int = 0
    private: Hashable = None
    """A private name that is used here."""

    @property
    def successors(self) -> "list[Instruction]":
        return [node for node in (self.next, self.other) if node]


@dataclass(frozen=True)
class Target:
    """Where a jump leads, and how many cleanups are still to run there."""

    label: Instruction
    depth: int


@dataclass
class NormalForm:
    """One version."""

    graphs: "dict[Hashable, Graph]" = field(default_factory=dict)
    outline: Hashable = None
    """What no graph shows, such as which class extends which. Nothing can be said unless it is the same in both."""


class Graph:
    """It is written from its first operation to its last."""

    def __init__(self, header: Hashable, rules: Rules) -> None:
        """`header` has all that a caller depends on, and is the same in both versions or nothing is."""
        self.header = header
        self.rules = rules
        self.parameters: list[tuple[Variable, Types]] = []
        self.private: Hashable = None
        """Its name, if it is private and gives a value. No input shows such a value whole."""
        self.nodes = [Instruction()]
        self._last: Instruction | None = self.nodes[0]
        self.variables: set[Variable] = set()
        self._cleanups: list[tuple[Callable[[], None], Instruction]] = []
        self.thrown = self.variable()
        self.handler = self.escape = Instruction(Does.EXIT, RAISES, (self.thrown,))

    def variable(self, name: str = "") -> Variable:
        self.variables.add(made := Variable(name, 1 << len(self.variables)))
        return made

    def take(self, parameter: Variable, types: Types = ANY) -> None:
        self.parameters.append((parameter, types))

    def visit(self, site: int | None) -> None:
        if site is not None:
            self.place(Instruction(Does.VISIT, sites=(site,)))

    def note(self, private: Hashable) -> None:
        self.place(Instruction(private=private))

    def move(self, target: Variable, source: Operand) -> Variable:
        self.place(Instruction(Does.MOVE, operands=(source,), target=target))
        return target

    def copy(self, source: Operand) -> Variable:
        return self.move(self.variable(), source)

    def apply(self, op: Op, *operands: Operand, sites: Iterable[int] = ()) -> Variable:
        result = self.variable()
        self.place(Instruction(Does.APPLY, op, operands, result, tuple(sites), other=self.handler))
        return result

    def fail(self, op: Op, *operands: Operand) -> None:
        """An operation that always raises."""
        self.apply(op, *operands)
        self._last = None

    def test(self, value: Operand, yes: Instruction, no: Instruction) -> None:
        self.place(Instruction(Does.TEST, operands=(value,), next=yes, other=no))
        self._last = None

    def only_if(self, value: Operand, otherwise: Instruction) -> None:
        holds = Instruction()
        self.test(value, holds, otherwise)
        self.place(holds)

    def jump(self, label: Instruction) -> None:
        if self._last:
            self._last.next = label
        self._last = None

    def place(self, node: Instruction) -> Instruction:
        if len(self.nodes) > MOST_NODES:
            raise Unsupported
        self.jump(node)
        node.index = len(self.nodes)
        self.nodes.append(node)
        self._last = node
        return node

    def finish(self, *results: Operand) -> None:
        self.place(Instruction(Does.EXIT, RETURNS, results))
        self._last = None
        self.place(self.escape)

    def target(self) -> Target:
        return Target(Instruction(), len(self._cleanups))

    def leave(self, target: Target, result: tuple[Variable, Operand] | None = None) -> None:
        """Jumps there, through each cleanup on the way. A result is set only after those, which may abandon it."""
        cleanups, handler = self._cleanups, self.handler
        for depth in range(len(cleanups) - 1, target.depth - 1, -1):
            self._cleanups = cleanups[:depth]
            cleanup, self.handler = cleanups[depth]
            cleanup()
        self._cleanups, self.handler = cleanups, handler
        if result:
            self.move(*result)
        self.jump(target.label)

    @contextmanager
    def catching(self, handler: Instruction) -> Iterator[None]:
        outer, self.handler = self.handler, handler
        yield
        self.handler = outer

    def rethrow(self, error: Operand) -> None:
        # No site tells whether an input went this way.
        self.place(Instruction(Does.VISIT))
        self.move(self.thrown, error)
        self.jump(self.handler)

    @contextmanager
    def cleaning_up(
        self, cleanup: Callable[[], None], after_error: Callable[[Variable, Instruction], None] | None = None
    ) -> Iterator[None]:
        """`after_error` takes the place of `cleanup` where the code fails. It may swallow the error by a jump."""
        failed, end = Instruction(), Instruction()
        self._cleanups.append((cleanup, self.handler))
        with self.catching(failed):
            yield
        self._cleanups.pop()
        cleanup()
        self.jump(end)
        self.place(failed)
        self.place(Instruction(Does.VISIT))
        error = self.copy(self.thrown)
        after_error(error, end) if after_error else cleanup()
        self.rethrow(error)
        self.place(end)

    @cached
    def statements(self) -> list[list[Instruction]]:
        """Its nodes, from each visit to the next."""
        found: list[list[Instruction]] = [[]]
        for node in self.nodes:
            if node.does is Does.VISIT:
                found.append([])
            found[-1].append(node)
        return found

    @cached
    def live(self) -> list[int]:
        """For each node, the bits of the variables that may be read from there on before they are set."""
        reads = [sum({each.bit for each in node.operands if isinstance(each, Variable)}) for node in self.nodes]
        live, is_settled = list(reads), False
        while not is_settled:
            is_settled = True
            for node in reversed(self.nodes):
                bits = reads[node.index]
                if node.next:
                    bits |= live[node.next.index] & ~(node.target.bit if node.target else 0)
                if node.other:
                    bits |= live[node.other.index] & ~(self.thrown.bit if node.does is Does.APPLY else 0)
                if bits != live[node.index]:
                    live[node.index], is_settled = bits, False
        return live

    @cached
    def spelled(self) -> list[Hashable]:
        """Equal for two graphs that differ only in names, which need no walk."""
        return [
            (
                node.does,
                node.op,
                *[each.bit if isinstance(each, Variable) else each for each in (node.target, *node.operands)],
                *[each and each.index for each in (node.next, node.other)],
            )
            for node in self.nodes
        ]
