"""One function or script, with all that is known about where its parts stand and how its values flow."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import TypeVar

from refactorgpt.code import effects
from refactorgpt.code.complexity import own_statements
from refactorgpt.code.dialect import Dialect
from refactorgpt.code.expressions import (
    Call,
    Compare,
    Comprehension,
    Expression,
    Index,
    Lambda,
    Local,
    Member,
    Not,
    Text,
    words_of,
)
from refactorgpt.code.flow import Liveness, Reaching, Sources
from refactorgpt.code.nodes import Effect, Names, Node
from refactorgpt.code.printer import UNLIMITED, Unwritable, widest
from refactorgpt.code.statements import (
    Arm,
    Assign,
    Block,
    Break,
    Case,
    Class,
    Declare,
    Definition,
    ForEach,
    Function,
    Handler,
    If,
    Loop,
    Module,
    Return,
    Statement,
    Switch,
    Try,
    With,
    assigned,
    blocks_of,
    escapes_of,
    statements_in,
)
from refactorgpt.code.variables import mentions, own_names, reads, uses, writes
from refactorgpt.domain.caching import cached

N = TypeVar("N", bound=Node)


class Routine:
    def __init__(self, function: Function, dialect: Dialect, around: tuple[Definition, ...]) -> None:
        """`around` has the classes and functions that it stands in, the outermost first."""
        self.function = function
        self.dialect = dialect
        self.body = function.body
        self.name = function.name
        self.is_script = isinstance(function, Module)
        self.owner = around[-1] if around and isinstance(around[-1], Class) else None
        self.is_inner = any(isinstance(each, Function) or not each.name for each in around)
        """It stands in another function, or in a class that has no name."""
        self._level = 0 if self.is_script else len(around) + 1
        self._reaching: dict[str, Reaching] = {}

    @property
    def label(self) -> str:
        return "the script" if self.is_script else f"`{self.name}`"

    @cached
    def parents(self) -> dict[Node, Node]:
        """Of its own nodes, in the order in which they stand. Inner functions and classes are not looked into."""
        found: dict[Node, Node] = {}
        pending: list[tuple[Node, Node]] = [(self.body, self.function)]
        while pending:
            node, parent = pending.pop()
            found[node] = parent
            if not isinstance(node, Definition):
                pending += [(child, node) for child in node.children[::-1]]
        return found

    @cached
    def _by_kind(self) -> dict[type, list[Node]]:
        found: dict[type, list[Node]] = defaultdict(list)
        for node in self.parents:
            found[type(node)].append(node)
        return found

    def all(self, kind: type[N]) -> list[N]:
        """Its nodes of exactly this class, expressions too. For a base class such as `Loop`, use `each`."""
        return self._by_kind.get(kind, [])  # type: ignore[return-value]

    @cached
    def statements(self) -> list[Statement]:
        """Those of its blocks, and not of lambdas or headers."""
        return list(statements_in(own_statements(self.function)))

    def each(self, kind: type[N]) -> list[N]:
        """Its statements of this class or a subclass."""
        return [statement for statement in self.statements if isinstance(statement, kind)]

    @cached
    def blocks(self) -> list[Block]:
        return [self.body, *(inner for statement in self.statements for inner in blocks_of(statement))]

    @cached
    def _places(self) -> dict[Node, tuple[Block, int]]:
        return {statement: (block, at) for block in self.blocks for at, statement in enumerate(block.statements)}

    def block_of(self, statement: Node) -> Block:
        return self._places[statement][0]

    def following(self, statement: Node) -> tuple[Statement, ...]:
        block, at = self._places[statement]
        return block.statements[at + 1 :]

    def preceding(self, statement: Node) -> tuple[Statement, ...]:
        block, at = self._places[statement]
        return block.statements[:at]

    def between(self, first: Node, last: Node) -> tuple[Statement, ...]:
        """Two statements of one block, and not they themselves."""
        block, start = self._places[first]
        return block.statements[start + 1 : self._places[last][1]]

    def ancestors(self, node: Node) -> Iterator[Node]:
        while node in self.parents:
            node = self.parents[node]
            yield node

    def statement_of(self, node: Node) -> Statement:
        """The innermost of its statements that holds the node, or is it."""
        found = next(each for each in (node, *self.ancestors(node)) if each in self._places)
        assert isinstance(found, Statement)
        return found

    def holder(self, block: Block) -> Statement | None:
        """The statement that a block is part of."""
        return None if block is self.body else self.statement_of(block)

    def holders(self, statement: Statement) -> Iterator[Statement]:
        """From the inside out."""
        while holder := self.holder(self.block_of(statement)):
            yield (statement := holder)

    def loop_around(self, statement: Statement) -> Loop | None:
        return next((holder for holder in self.holders(statement) if isinstance(holder, Loop)), None)

    def is_guarded(self, statement: Statement) -> bool:
        """Whether this function goes on to run code if the statement fails."""
        return any(isinstance(holder, Try | With) for holder in self.holders(statement))

    def ends(self, statement: Statement) -> Block:
        """The outermost block whose end comes right after this statement, if it is the last of its own."""
        block = self.block_of(statement)
        while (holder := self.holder(block)) and self._runs_to_the_end_of(block, holder):
            rest = self.following(holder)
            if rest and not (isinstance(self.parents[self.block_of(holder)], Case) and isinstance(rest[0], Break)):
                break
            block = self.block_of(holder)
        return block

    def is_last_in(self, statement: Statement, block: Block) -> bool:
        rest = self.following(statement)
        is_case = isinstance(self.parents[self.block_of(statement)], Case)
        is_last = not rest or (is_case and isinstance(rest[0], Break) and not rest[0].name)
        return is_last and (block is self.block_of(statement) or block in self._ended_by(statement))

    def _ended_by(self, statement: Statement) -> list[Block]:
        outermost, found = self.ends(statement), [self.block_of(statement)]
        while found[-1] is not outermost and (holder := self.holder(found[-1])):
            found.append(self.block_of(holder))
        return found

    def _runs_to_the_end_of(self, block: Block, holder: Statement) -> bool:
        parent = self.parents[block]
        if isinstance(holder, Switch) and isinstance(parent, Case):
            breaks = bool(block.statements) and isinstance(last := block.statements[-1], Break) and not last.name
            return not parent.falls_through or breaks or parent is holder.cases[-1]
        if isinstance(holder, Try):
            return not holder.final and not (holder.otherwise and block is holder.body)
        return isinstance(holder, If) or (isinstance(holder, With) and holder.kind == "block")

    @property
    def gives_nothing(self) -> bool:
        is_declared = self.function.returns in ("", "void", "None")
        return is_declared and not self.is_script and not any(each.value for each in self.each(Return))

    @cached
    def parameters(self) -> Names:
        return frozenset(parameter.name for parameter in self.function.parameters)

    @cached
    def variables(self) -> Names:
        return frozenset(each.name for each in self.all(Local)) | self.parameters

    @cached
    def shared(self) -> Names:
        """Variables that code which runs at another time can see, or whose names must stay."""
        found = set(self.function.pinned | reads(self.function))
        for node in (*self.all(Lambda), *self.all(Function), *self.all(Class)):
            found |= reads(node)
        for node in self.all(Comprehension):
            taker = self.parents[node]
            if node.kind == "generator" and not (isinstance(taker, Call) and taker.name in effects.AT_ONCE):
                found |= reads(node)
        return frozenset(found)

    def is_own(self, name: str) -> bool:
        """Whether it is a variable that only this code sets and reads."""
        return name not in self.shared and name != self.function.receiver and name in own_names(self.function)

    @cached
    def private(self) -> Names:
        """Variables that hold an object which is made here, and to which nothing else refers."""
        made = {assigned(each) for each in self.each(Assign) if effects.is_new_object(each.value)}
        names = made - self.parameters - self.shared - {""}
        return frozenset(names - {use.name for use in self.all(Local) if use.name in names and self._lets_go(use)})

    def _lets_go(self, use: Local) -> bool:
        match self.parents[use]:
            case Assign(target=target, value=value, operator=operator):
                return use is not target or not (operator or effects.is_new_object(value))
            case Member() as member:
                call = self.parents[member]
                is_plain = isinstance(call, Call) and (call.name in effects.MUTATORS or not call.effect & Effect.WRITES)
                return not is_plain and not self.dialect.measured(member)
            case Call() as call:
                return bool(effects.effect_of(call) & (Effect.WRITES | Effect.CREATES)) and call.name != "sorted"
            case Index() | Compare() | Text() | Return() | Not() | Arm() | Declare():
                return False
            case ForEach(source=source):
                return use is not source
        return not isinstance(self.parents[self.parents[use]], Comprehension)

    def disturbs(self, code: Sequence[Node], expression: Node) -> bool:
        if self.function.pinned & reads(expression) and effects.effects_of(code) & Effect.WRITES:
            return True
        return effects.disturbs(code, expression, self.private)

    @cached
    def liveness(self) -> Liveness:
        found = Liveness()
        found.run(self.body.statements)
        return found

    def is_read_after(self, statement: Statement, name: str) -> bool:
        return self.is_read_beyond([statement], name)

    def is_read_beyond(self, statements: Sequence[Statement], name: str) -> bool:
        """Below these neighbours, or where a `break` or `continue` in them lands."""
        landings = (self.liveness.before[jump] for jump in escapes_of(statements) if not isinstance(jump, Return))
        return name in self.shared or any(name in live for live in (self.liveness.after[statements[-1]], *landings))

    def reaching(self, name: str) -> Reaching:
        if name not in self._reaching:
            self._reaching[name] = Reaching(name, self.body.statements)
        return self._reaching[name]

    def sources(self, read: Local) -> Sources:
        """The parts whose value this mention may see."""
        before = self.reaching(read.name).before
        part = next(each for each in (read, *self.ancestors(read)) if each in before)
        is_set_there = part is not read and read.name in writes(part) and not isinstance(part, Assign)
        return before[part] | {part} if is_set_there and not blocks_of(part) else before[part]

    def is_set_before(self, statement: Statement, name: str) -> bool:
        is_given = name in self.parameters or name not in own_names(self.function) or name == self.function.receiver
        return is_given or None not in self.reaching(name).before[statement]

    @cached
    def _mentioning(self) -> dict[str, list[Statement]]:
        """For each variable, the outermost statements that mention it."""
        found: dict[str, list[Statement]] = defaultdict(list)
        for statement in self.body.statements:
            for name in mentions(statement):
                found[name].append(statement)
        return found

    def uses(self, name: str) -> list[Local]:
        return uses(name, *self._mentioning.get(name, ()))

    def settings(self, name: str) -> list[Node]:
        """All that set it."""
        holders = (self._setter(use) for use in self.uses(name) if use in self.parents)
        return [holder for holder in holders if holder]

    def readings(self, name: str) -> list[Local]:
        """Its mentions, but for those that only set or declare it."""
        own = (use for use in self.uses(name) if use in self.parents)
        return [use for use in own if not self._setter(use) and not isinstance(self.parents[use], Declare)]

    def _setter(self, use: Node) -> Node | None:
        parent = self.parents[use]
        if use in parent.targets:
            return parent
        is_unpacked = not isinstance(parent, Statement | Handler | Index | Member | Call) and parent in self.parents
        return self._setter(parent) if is_unpacked else None

    def depth(self, statement: Statement) -> int:
        """How many levels it is indented by."""
        return self._level + sum(2 if isinstance(holder, Switch) else 1 for holder in self.holders(statement))

    def fits(self, new: Statement, at: Statement, most: int = UNLIMITED) -> bool:
        """Whether it can be written there on one line, or its header can."""
        printer, depth = self.dialect.printer, self.depth(at)
        try:
            written = printer.one_line(new, depth)
        except Unwritable:
            return False
        return "\n" not in written and widest(written) <= min(most, printer.room_at(depth))

    def moved(self, value: Expression) -> Expression:
        """A copy for another place. A text that was broken to fit this one is written whole."""
        is_broken = "\n" not in (words_of(value) or "\n") and value.origin and len(set(self.lines(value))) > 1
        return replace(value, origin=None) if is_broken else replace(value)

    def lines(self, *place: Node) -> tuple[int, int]:
        """In the text that was read. New code stands for the lines that its parts came from."""
        for roots in (place, *((each,) for each in self.ancestors(place[0]))):
            origins = [each.origin for root in roots for each in root.nodes if each.origin]
            if origins:
                start, end = min(o.start for o in origins), max(max(o.end, o.stop) for o in origins)
                return self.dialect.source.line(start), self.dialect.source.line(max(start, end - 1))
        return 1, 1
