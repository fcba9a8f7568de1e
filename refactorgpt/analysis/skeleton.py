"""One tree for every language. Each node knows its span in the source, so an edit touches nothing else."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from enum import Enum, Flag, auto
from functools import cached_property
from typing import Any


class Form(Enum):
    """What a node is. The comment gives the roles of its children, which stand in the order of evaluation."""

    NAME = auto()
    LITERAL = auto()
    MEMBER = auto()  # owner
    INDEX = auto()  # owner, key
    CALL = auto()  # owner?, argument*
    BINARY = auto()  # left, right
    COMPARE = auto()  # left, right
    AND = auto()  # operand*
    OR = auto()  # operand*
    NOT = auto()  # operand
    CHOICE = auto()  # test, then, otherwise
    COLLECTION = auto()  # item*
    TEMPLATE = auto()  # an f-string
    COMPREHENSION = auto()
    CLOSURE = auto()  # code that runs later: a lambda, a local function or class
    OTHER = auto()

    BLOCK = auto()  # statement*
    ASSIGN = auto()  # value?, target; `operator` is set for `+=` and `++`
    EVALUATE = auto()  # value
    IF = auto()  # test, then, otherwise?
    FOR_EACH = auto()  # source, target, body, otherwise?
    LOOP = auto()  # start*, test?, body, update*, otherwise?
    RETURN = auto()  # value?
    THROW = auto()  # value?
    BREAK = auto()
    CONTINUE = auto()
    TRY = auto()  # resource*, body, case*, otherwise?, final?
    SWITCH = auto()  # test, case*
    CASE = auto()  # label*, body
    STATEMENT = auto()  # any other, with an optional body


LOOPS = (Form.FOR_EACH, Form.LOOP)
JUMPS = (Form.RETURN, Form.THROW, Form.BREAK, Form.CONTINUE)
ATOM = 20
"""The precedence of what never needs parentheses."""


class Effect(Flag):
    NONE = 0
    READS = auto()
    """Depends on state other than local variables."""
    FAILS = auto()
    CREATES = auto()
    """Gives a new object each time, whose identity or position matters."""
    WRITES = auto()
    PRINTS = auto()
    UNKNOWN = READS | FAILS | CREATES | WRITES


class Scope(Enum):
    LOCAL = auto()
    PARAMETER = auto()
    INNER = auto()
    """Of a closure or a comprehension."""
    OUTER = auto()
    """A field, a global, or a name that the snippet does not define."""


@dataclass(eq=False, repr=False)
class Variable:
    name: str
    scope: Scope
    type: str = ""
    captured: bool = False
    """Code that runs at another time can see it."""
    pinned: bool = False
    """Its name is part of behaviour, or stands where no edit can reach."""
    constant: bool = False
    mentions: "list[Node]" = field(default_factory=list)

    @property
    def is_local(self) -> bool:
        return self.scope in (Scope.LOCAL, Scope.PARAMETER)

    @property
    def writes(self) -> "list[Node]":
        return [node for node in self.mentions if node.writes]

    @property
    def reads(self) -> "list[Node]":
        return [node for node in self.mentions if node.reads]


@dataclass(eq=False, repr=False, slots=True)
class Node:
    form: Form
    start: int
    end: int
    children: "list[Node]" = field(default_factory=list)
    role: str = ""
    parent: "Node | None" = None
    name: str = ""
    """Of a variable, member, callee or label; for the other forms, what tells two of them apart."""
    operator: str = ""
    value: Any = None
    type: str = ""
    variable: Variable | None = None
    callee: "Function | None" = None
    reads: bool = False
    writes: bool = False
    declares: bool = False
    effect: Effect = Effect.NONE
    """Its own, without its children's."""
    precedence: int = ATOM
    wrapped: tuple[int, int] | None = None
    """The span with the parentheses around it, if it has any."""
    keyword: str = ""
    """The name by which an argument is passed."""
    is_open: bool = False
    """For a block: statements can be added to it as it is written."""
    anchor: str = ""
    """Why it cannot move to another function."""
    origin: Any = None
    """The language's own node."""

    def all(self, role: str) -> "list[Node]":
        return [child for child in self.children if child.role == role]

    def get(self, role: str) -> "Node | None":
        return next((child for child in self.children if child.role == role), None)

    def __getitem__(self, role: str) -> "Node":
        return self.all(role)[0]

    def adopt(self, role: str, *children: "Node | None") -> "Node":
        for child in filter(None, children):
            child.role, child.parent = role, self
            self.children.append(child)
        return self

    def walk(self) -> "Iterator[Node]":
        return walk([self])

    def ancestors(self) -> "Iterator[Node]":
        node = self
        while node.parent:
            node = node.parent
            yield node

    def contains(self, other: "Node") -> bool:
        return self.start <= other.start and other.end <= self.end

    @property
    def outer(self) -> tuple[int, int]:
        return self.wrapped or (self.start, self.end)

    @property
    def statement(self) -> "Node":
        """The innermost statement that holds it."""
        return next(node for node in (self, *self.ancestors()) if node.role == "statement")

    @property
    def block(self) -> "Node":
        return next(node for node in self.ancestors() if node.form is Form.BLOCK)

    @property
    def following(self) -> "list[Node]":
        """The statements after this one in its block."""
        siblings = self.block.children
        return siblings[siblings.index(self) + 1 :]

    @property
    def preceding(self) -> "list[Node]":
        siblings = self.block.children
        return siblings[: siblings.index(self)]

    @property
    def is_chained(self) -> bool:
        """An `elif` or `else if`."""
        block = self.parent
        return self.form is Form.IF and block is not None and block.name == "chain"

    @property
    def assigned(self) -> Variable | None:
        """The variable that a plain `name = value` sets."""
        plain = self.form is Form.ASSIGN and not self.operator and self.get("value") and len(self.all("target")) == 1
        return self["target"].variable if plain else None


@dataclass(eq=False, repr=False)
class Owner:
    """A class."""

    name: str
    start: int
    end: int
    origin: Any = None


@dataclass(eq=False, repr=False)
class Function:
    name: str
    start: int
    end: int
    body: Node
    parameters: list[Variable] = field(default_factory=list)
    """Without the receiver."""
    variables: list[Variable] = field(default_factory=list)
    owner: Owner | None = None
    receiver: Variable | None = None
    """`self` or `this`."""
    returns: str = ""
    private: bool = False
    is_script: bool = False
    is_constructor: bool = False
    replaceable: bool = False
    """A call may run other code than its body: it is overridden, overloaded or decorated."""
    off_limits: str = ""
    """Why no technique may change it."""
    origin: Any = None

    @property
    def label(self) -> str:
        return "the script" if self.is_script else f"`{self.name}`"

    @cached_property
    def nodes(self) -> list[Node]:
        return list(self.body.walk())

    @cached_property
    def blocks(self) -> list[Node]:
        """Its own blocks, not those of closures."""
        return list(blocks_under(self.body))

    @cached_property
    def statements(self) -> list[Node]:
        return sorted((statement for block in self.blocks for statement in block.children), key=lambda s: s.start)


def walk(roots: Iterable[Node]) -> Iterator[Node]:
    pending = list(roots)[::-1]
    while pending:
        node = pending.pop()
        yield node
        pending.extend(reversed(node.children))


def blocks_under(node: Node) -> Iterator[Node]:
    if node.form is Form.BLOCK:
        yield node
    for child in node.children:
        if child.role == "statement" or child.form in (Form.BLOCK, Form.CASE):
            yield from blocks_under(child)


def statements_in(statements: Iterable[Node]) -> Iterator[Node]:
    """These statements and all that they hold, except in closures."""
    for statement in statements:
        yield statement
        for block in blocks_under(statement):
            yield from block.children


def always_leaves(statements: list[Node]) -> bool:
    """Whether control never falls out of the end of these statements."""
    last = statements[-1] if statements else None
    if last and last.form is Form.IF:
        otherwise = last.get("otherwise")
        return otherwise is not None and always_leaves(last["then"].children) and always_leaves(otherwise.children)
    return last is not None and last.form in JUMPS


def is_last_in(statement: Node, block: Node) -> bool:
    """Whether the end of `block` comes right after this statement."""
    around = statement.block.parent
    if statement.following or statement.block is block:
        return not statement.following
    return around is not None and around.form is Form.IF and is_last_in(around, block)


def arms(first: Node) -> list[tuple[Node | None, Node]]:
    """The test and block of each arm of an `if` chain. The test of a final `else` is None."""
    found: list[tuple[Node | None, Node]] = [(first["test"], first["then"])]
    if otherwise := first.get("otherwise"):
        found += arms(otherwise.children[0]) if otherwise.name == "chain" else [(None, otherwise)]
    return found


def jump_target(jump: Node) -> Node | None:
    """The loop or switch that a `break` or `continue` belongs to. None for one with a label."""
    catches = (*LOOPS, Form.SWITCH) if jump.form is Form.BREAK else LOOPS
    inner = jump
    for around in jump.ancestors() if not jump.name else ():
        if around.form in catches and around.name != "match" and inner.role != "otherwise":
            return around
        inner = around
    return None
