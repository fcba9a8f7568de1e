"""The statements of both languages. Each carries the comments and blank lines around it."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from refactorgpt.code.expressions import Call, Callee, Expression, Local, count_tokens, is_literal
from refactorgpt.code.nodes import NO_NAMES, Names, Node, node, per_node

Lines = tuple[str, ...]
"""Comments, and blank lines as blank strings."""
MODIFIERS = re.compile(r"\b(private|static|final)\b")


@node
class Statement(Node):
    above: Lines = field(default=(), kw_only=True)
    after: str = field(default="", kw_only=True)
    """The rest of its last line."""
    below: Lines = field(default=(), kw_only=True)
    """What stands between the last statement of a block and the block's end."""


@dataclass(frozen=True)
class Layout:
    """How a block was written. Where a field is None, the author's habit decides."""

    preface: Lines = ()
    """The comments above an `else` or the like."""
    lead: str | None = None
    """What parts such a keyword from the block before it."""
    opening: str | None = None
    """What parts the header from the brace."""
    is_braced: bool = True
    is_inline: bool = False
    note: str = ""
    """The rest of the header's line."""
    is_note_early: bool = False
    """It stands before a brace that has a line of its own."""
    tail: Lines = ()
    """The comments of an empty block."""
    closing: str = ""
    """The rest of the line of a brace that another clause follows."""


@node
class Block(Node):
    parts, weight = ("statements",), 0
    statements: tuple[Statement, ...]
    layout: Layout = field(default_factory=Layout)


@node
class Assign(Statement):
    parts, labels = ("value", "target"), ("operator", "declared")
    target: Expression
    value: Expression
    operator: str = ""
    """The `+` of `+=` and `++`."""
    declared: str = ""
    """The type that is written with it, with any modifiers."""
    group: tuple[int, int] | None = None
    """Of `int a = 1, b;`: where it starts, and how many it declares."""

    @property
    def targets(self) -> tuple[Node, ...]:
        return (self.target,)

    @property
    def own_size(self) -> int:
        return 2 + count_tokens(MODIFIERS.sub("", self.declared))


@node
class Declare(Statement):
    parts, labels = ("target",), ("declared",)
    target: Expression
    declared: str
    group: tuple[int, int] | None = None

    @property
    def own_size(self) -> int:
        return 1 + count_tokens(self.declared)


@node
class Evaluate(Statement):
    parts = ("value",)
    value: Expression


@node
class Jump(Statement):
    weight = 2


@node
class Return(Jump):
    parts = ("value",)
    value: Expression | None = None


@node
class Throw(Jump):
    parts = ("value", "cause")
    value: Expression | None = None
    cause: Expression | None = None
    throws: tuple[tuple[str, ...], ...] = ()


@node
class Break(Jump):
    labels = ("name",)
    name: str = ""


@node
class Continue(Jump):
    labels = ("name",)
    name: str = ""


@node
class Arm(Node):
    parts, weight = ("test", "body"), 3
    test: Expression
    body: Block


@node
class If(Statement):
    parts = ("arms", "otherwise")
    arms: tuple[Arm, ...]
    otherwise: Block | None = None

    @property
    def own_size(self) -> int:
        return 3 if self.otherwise else 1


@node
class Loop(Statement):
    weight = 3
    body: Block = field(kw_only=True)
    otherwise: Block | None = field(default=None, kw_only=True)


@node
class While(Loop):
    parts, labels = ("test", "body", "otherwise"), ("tests_last",)
    test: Expression
    tests_last: bool = False


@node
class For(Loop):
    parts = ("starts", "test", "body", "updates")
    starts: tuple[Statement, ...]
    test: Expression | None
    updates: tuple[Statement, ...]


@node
class ForEach(Loop):
    parts, labels = ("source", "target", "body", "otherwise"), ("declared",)
    target: Expression
    source: Expression
    declared: str = ""

    @property
    def targets(self) -> tuple[Node, ...]:
        return (self.target,)


@node
class Handler(Node):
    parts, labels, weight = ("test", "variable", "body"), ("caught",), 5
    caught: tuple[str, ...]
    """The types, as they are written."""
    variable: Local | None
    body: Block
    lineages: tuple[tuple[str, ...], ...] = ()
    """For each type, its full name and those of its supertypes."""
    test: Expression | None = None
    """Where the types are an expression."""
    is_final: bool = False

    @property
    def targets(self) -> tuple[Node, ...]:
        return (self.variable,) if self.variable else ()


@node
class Try(Statement):
    parts = ("resources", "body", "handlers", "otherwise", "final")
    body: Block
    handlers: tuple[Handler, ...] = ()
    otherwise: Block | None = None
    final: Block | None = None
    resources: tuple[Statement, ...] = ()

    @property
    def own_size(self) -> int:
        return 6 if self.final else 3


@node
class With(Statement):
    """A block under a header that is not a branch or a loop: `with`, `synchronized`, a label, or none."""

    parts, labels, weight = ("items", "body"), ("kind",), 2
    kind: str
    items: tuple[Statement, ...]
    body: Block


@node
class Case(Node):
    parts, labels, weight = ("values", "body"), ("is_default", "falls_through"), 2
    values: tuple[Expression, ...]
    body: Block
    is_default: bool = False
    falls_through: bool = True


@node
class Switch(Statement):
    parts, weight = ("subject", "cases"), 4
    subject: Expression
    cases: tuple[Case, ...]
    takes_break: bool = True
    is_flush: bool = False
    """Its cases are indented no further than it is."""
    layout: Layout = field(default_factory=Layout)


@node
class Import(Statement):
    labels = ("module", "names")
    module: str
    """What follows Python's `from`, or Java's `static`."""
    names: tuple[str, ...]
    """As they are written, with any `as`."""

    @property
    def own_size(self) -> int:
        return 1 + count_tokens(" ".join([self.module, *self.names]))


@node
class Other(Statement):
    """Any other statement. It can be moved and its operands replaced, and no more."""

    parts, labels, weight = ("operands", "stored"), ("kind", "shape"), 2
    kind: str
    shape: str
    operands: tuple[Node, ...] = ()
    stored: tuple[Expression, ...] = ()

    @property
    def targets(self) -> tuple[Node, ...]:
        return self.stored

    @property
    def own_size(self) -> int:
        return 0 if is_docstring(self) else self.weight


@dataclass(frozen=True)
class Parameter:
    name: str
    type: str = ""
    written: str = ""
    """The type as it is written, with any modifiers."""
    default: Expression | None = None
    is_plain: bool = True
    """It takes one argument, by its position."""


@node
class Definition(Statement):
    parts = ("body",)
    name: str
    body: Block


@node
class Function(Definition):
    labels = ("name", "parameters", "returns")
    callee: Callee
    parameters: tuple[Parameter, ...] = ()
    """Without the receiver."""
    receiver: str = ""
    """`self`, `cls` or `this`, if it has one."""
    returns: str = ""
    """Its type, as it is written."""
    result: str = ""
    """The type that what it returns is converted to."""
    modifiers: tuple[str, ...] = ()
    """With its decorators or annotations."""
    generics: str = ""
    throws: tuple[str, ...] = ()
    is_private: bool = False
    is_constructor: bool = False
    pinned: Names = NO_NAMES
    """Variables whose names are part of behaviour, or stand where no edit reaches."""
    off_limits: str = ""
    """Why no technique may change it."""

    @property
    def own_size(self) -> int:
        return 5 + sum(2 + count_tokens(parameter.written) for parameter in self.parameters)


@node
class Module(Function):
    """A whole file, and the script that its own statements make."""


@node
class Class(Definition):
    labels, weight = ("name",), 4
    kind: str = "class"
    generics: Names = NO_NAMES
    has_bases: bool = False
    modifiers: tuple[str, ...] = ()
    """Of one that was not read."""


def block(*statements: Statement) -> Block:
    return Block(statements)


def when(test: Expression, then: Iterable[Statement], otherwise: Iterable[Statement] = ()) -> If:
    rest = tuple(otherwise)
    return If((Arm(test, Block(tuple(then))),), Block(rest) if rest else None)


def branches(statement: If) -> list[Block]:
    return [*(arm.body for arm in statement.arms), *filter(None, [statement.otherwise])]


@per_node
def blocks_of(statement: Node) -> tuple[Block, ...]:
    """Those that run as part of it, and not their inner ones."""
    if isinstance(statement, Definition):
        return ()
    holders = (child.body if isinstance(child, Arm | Handler | Case) else child for child in statement.children)
    return tuple(holder for holder in holders if isinstance(holder, Block))


def statements_in(statements: Iterable[Statement]) -> Iterator[Statement]:
    """These, and all that run as part of them."""
    for statement in statements:
        yield statement
        for inner in blocks_of(statement):
            yield from statements_in(inner.statements)


@per_node
def length(statement: Node) -> int:
    """Itself and the statements in its blocks."""
    return 1 + sum(length(each) for body in blocks_of(statement) for each in body.statements)


def length_of(statements: Iterable[Statement]) -> int:
    return sum(map(length, statements))


def sole(body: Block | None) -> Statement | None:
    return body.statements[0] if body and len(body.statements) == 1 else None


def lone_arm(statement: Node | None) -> Arm | None:
    """Of an `if` that has no other arm."""
    is_lone = isinstance(statement, If) and len(statement.arms) == 1 and not statement.otherwise
    return statement.arms[0] if isinstance(statement, If) and is_lone else None


def assigned(statement: Node | None) -> str:
    """The local variable that a plain `name = value` sets."""
    if isinstance(statement, Assign) and not statement.operator and isinstance(statement.target, Local):
        return statement.target.name
    return ""


def called(statement: Node | None) -> Call | None:
    """The call that is all of this statement."""
    return statement.value if isinstance(statement, Evaluate) and isinstance(statement.value, Call) else None


def is_docstring(statement: Node) -> bool:
    return isinstance(statement, Other) and statement.kind == "docstring"


def is_endless(loop: Node) -> bool:
    return isinstance(loop, While | For) and (loop.test is None or is_literal(loop.test, True))


@per_node
def escapes(statement: Node) -> tuple[Jump, ...]:
    """The `return`, `break` and `continue` statements that may lead out of it."""
    if isinstance(statement, Jump):
        return () if isinstance(statement, Throw) else (statement,)
    found: list[Jump] = []
    for inner in blocks_of(statement):
        jumps = (jump for each in inner.statements for jump in escapes(each))
        found += [jump for jump in jumps if not catches(statement, inner, jump)]
    return tuple(found)


def catches(statement: Node, inner: Block, jump: Jump) -> bool:
    """Whether a jump out of one of its blocks goes no further than this statement."""
    if not isinstance(jump, Break | Continue):
        return False
    if jump.name:
        return isinstance(statement, With) and statement.kind == f"{jump.name}:"
    if isinstance(statement, Switch):
        return statement.takes_break and isinstance(jump, Break)
    return isinstance(statement, Loop) and inner is statement.body


def escapes_of(statements: Iterable[Statement]) -> list[Jump]:
    return [jump for statement in statements for jump in escapes(statement)]


def own_jumps(statement: Statement) -> list[Jump]:
    """The `break` and `continue` statements that belong to this loop or switch."""
    inner = blocks_of(statement)
    return [jump for each in inner for jump in escapes_of(each.statements) if catches(statement, each, jump)]


def leaves(statements: Sequence[Statement]) -> bool:
    """Whether control never falls out of their end."""
    return any(map(_leaves, statements))


@per_node
def _leaves(statement: Statement) -> bool:
    if not blocks_of(statement):
        return isinstance(statement, Jump)
    if any(isinstance(jump, Break) for jump in own_jumps(statement)):
        return False
    match statement:
        case If(otherwise=Block()):
            return all(leaves(each.statements) for each in branches(statement))
        case Try(body=body, handlers=handlers, otherwise=otherwise, final=final):
            ends = leaves([*body.statements, *(otherwise.statements if otherwise else ())])
            is_final = final is not None and leaves(final.statements)
            return is_final or (ends and all(leaves(handler.body.statements) for handler in handlers))
        case Switch(cases=cases) if any(case.is_default for case in cases):
            ending = cases[-1:] if cases[-1].falls_through else cases
            return all(leaves(case.body.statements) for case in ending)
        case With(body=body):
            return leaves(body.statements) and not swallows(statement)
    return is_endless(statement)


def swallows(statement: With) -> bool:
    """Whether an error in its block may end there."""
    names = (each.name for item in statement.items for each in item.nodes if isinstance(each, Call))
    return any(name == "suppress" or "raises" in name.lower() for name in names)
