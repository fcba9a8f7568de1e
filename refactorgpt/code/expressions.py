"""The expressions of both languages.

A `type` is `bool`, `int`, `float`, `str` or `None` in either language, and otherwise the language's own name for it. It
is empty where it is not known.
"""

import re
from dataclasses import dataclass, field

from refactorgpt.code.nodes import Effect, Names, Node, node

WHOLE = frozenset({"int", "long", "short", "byte", "char"})
FLOATING = frozenset({"float", "double", "number"})
"""A `number` may be whole or not."""
NUMBERS = WHOLE | FLOATING
PLAIN = NUMBERS | {"bool", "str"}
"""Values of these types never change."""
LETTERS_PER_TOKEN = 8


@dataclass(eq=False)
class Callee:
    """What a call runs. A function of the snippet and all calls of it share one."""

    name: str
    owner: str = ""
    """Its class or module, in full."""
    parameters: tuple[str, ...] = ()
    throws: tuple[tuple[str, ...], ...] = ()
    """Each checked exception, with its supertypes."""
    is_own: bool = False
    is_replaceable: bool = False
    """A call may run other code than its body: it is overridden or decorated."""
    is_generator: bool = False
    is_adaptive: bool = False
    """What a call means depends on the types around it: it is generic or overloaded."""
    effect: Effect = Effect.NONE
    stores: Names | None = None
    """The fields and globals that it sets. None if it may change more than that."""


@node
class Expression(Node):
    type: str = field(default="", kw_only=True)
    is_foreign: bool = field(default=False, kw_only=True)
    """It is, or comes from, something that is not here. Its methods may do anything, whatever they are called."""


@node
class Literal(Expression):
    labels = ("value", "type")
    value: object

    @property
    def own_size(self) -> int:
        return 1 + len(self.value) // LETTERS_PER_TOKEN if isinstance(self.value, str) else 1


@node
class Name(Expression):
    labels = ("name",)
    name: str


@node
class Local(Name):
    """A parameter, a local variable, or a working variable of a script."""


@node
class Global(Name):
    """Any other name: a field, a global, a function, a class, a module or `this`."""

    is_constant: bool = True
    needs_instance: bool = False


@node
class Member(Expression):
    parts, labels, weight = ("owner",), ("name",), 2
    owner: Expression
    name: str


@node
class Index(Expression):
    parts, weight = ("owner", "position"), 2
    owner: Expression
    position: Expression


@node
class Call(Expression):
    parts = ("function", "arguments")
    function: Expression
    arguments: tuple[Expression, ...] = ()
    callee: Callee | None = None

    @property
    def name(self) -> str:
        return self.function.name if isinstance(self.function, Name | Member) else ""

    @property
    def owner(self) -> Expression | None:
        return self.function.owner if isinstance(self.function, Member) else None

    @property
    def own_size(self) -> int:
        return 1 + max(1, len(self.arguments))


@node
class Keyword(Expression):
    """An argument that is passed by name."""

    parts, labels, weight = ("value",), ("name",), 2
    name: str
    value: Expression


@node
class New(Expression):
    parts, labels = ("arguments", "members"), ("written",)
    written: str
    arguments: tuple[Expression, ...] = ()
    members: Node | None = None
    """Of an anonymous class."""
    callee: Callee | None = None
    needs_instance: bool = False
    is_functional: bool = False
    """A lambda could stand for its type."""

    @property
    def own_size(self) -> int:
        return 2 + max(1, len(self.arguments)) + count_tokens(self.written)


@node
class Binary(Expression):
    parts, labels = ("left", "right"), ("operator",)
    left: Expression
    operator: str
    right: Expression


@node
class Compare(Expression):
    parts, labels = ("left", "right"), ("operator",)
    left: Expression
    operator: str
    right: Expression
    type: str = field(default="bool", kw_only=True)


@node
class Logical(Expression):
    parts, labels = ("operands",), ("operator",)
    operator: str
    """`and` or `or`."""
    operands: tuple[Expression, ...]

    @property
    def own_size(self) -> int:
        return len(self.operands) - 1


@node
class Not(Expression):
    parts = ("operand",)
    operand: Expression
    type: str = field(default="bool", kw_only=True)


@node
class Choice(Expression):
    parts, weight = ("test", "then", "otherwise"), 2
    test: Expression
    then: Expression
    otherwise: Expression


@node
class Collection(Expression):
    parts, labels = ("items",), ("kind",)
    kind: str
    """`list`, `tuple`, `set`, `dict` or `array`."""
    items: tuple[Expression, ...]
    is_bare: bool = False
    """A tuple without its parentheses, or an array without its `new`, where that is allowed."""

    @property
    def own_size(self) -> int:
        return 1 + max(1, len(self.items))


@node
class Pair(Expression):
    parts = ("left", "right")
    left: Expression
    right: Expression


@node
class Text(Expression):
    """Fixed words and values, made into one string: an f-string, or Java's `+`."""

    parts = ("pieces",)
    pieces: tuple[Expression, ...]
    type: str = field(default="str", kw_only=True)

    @property
    def own_size(self) -> int:
        return (len(self.pieces) - 1) // 2 if len(self.pieces) > 1 else 1


@node
class Clause(Node):
    parts, weight = ("source", "target", "tests"), 2
    target: Expression
    source: Expression
    tests: tuple[Expression, ...] = ()

    @property
    def targets(self) -> tuple[Node, ...]:
        return (self.target,)


@node
class Comprehension(Expression):
    parts, labels, weight = ("clauses", "element"), ("kind",), 2
    kind: str
    """`list`, `set`, `dict` or `generator`."""
    clauses: tuple[Clause, ...]
    element: Expression


@node
class Lambda(Expression):
    parts, weight = ("parameters", "body"), 2
    parameters: tuple[Local, ...]
    body: Node


@node
class Store(Expression):
    """An assignment that is used as a value."""

    parts, labels = ("value", "target"), ("operator",)
    target: Expression
    operator: str
    """Empty for a plain one. `i++` has `_++`, and `++i` has `++_`."""
    value: Expression | None

    @property
    def targets(self) -> tuple[Node, ...]:
        return (self.target,)


@node
class Form(Expression):
    """Any other expression, as the text around its operands."""

    parts, labels = ("operands",), ("kind", "shape")
    kind: str
    """Such as `unary`, `cast`, `slice`, `starred` or `chain`. The expression readers in `languages/` have them all."""
    pieces: tuple[str, ...]
    """One more than there are operands. Empty if it can only be written as it was."""
    operands: tuple[Node, ...] = ()
    precedence: int = 0
    binds: tuple[Local, ...] = ()
    """The operands that it sets."""

    @property
    def shape(self) -> object:
        """Its pieces without spaces: `-x` has `["-", ""]`."""
        return ["".join(piece.split()) for piece in self.pieces] or (self.origin and self.origin.start)

    @property
    def own_size(self) -> int:
        return count_tokens(" ".join(self.pieces))

    @property
    def targets(self) -> tuple[Node, ...]:
        return self.binds


def count_tokens(text: str) -> int:
    return len(re.findall(r"\w+|\S", text))


def literal(value: object) -> Literal:
    return Literal(value, type="None" if value is None else type(value).__name__)


def is_literal(expression: Node | None, value: object) -> bool:
    """Tells `1` from `True` and from `1.0`."""
    return isinstance(expression, Literal) and type(expression.value) is type(value) and expression.value == value


def is_local(expression: Node | None, name: str) -> bool:
    return isinstance(expression, Local) and expression.name == name


def words_of(expression: Node | None) -> str | None:
    """The value of a string literal."""
    is_string = isinstance(expression, Literal) and expression.type == "str"
    return str(expression.value) if isinstance(expression, Literal) and is_string else None


def pieces_of(expression: Expression) -> tuple[Expression, ...]:
    return expression.pieces if isinstance(expression, Text) else (expression,)


def text(*pieces: Expression) -> Expression:
    """The pieces as one string, with neighbouring words joined."""
    joined: list[Expression] = []
    for piece in (inner for outer in pieces for inner in pieces_of(outer)):
        words = words_of(piece)
        if words is not None and joined and (earlier := words_of(joined[-1])) is not None:
            joined[-1] = literal(earlier + words)
        elif words != "":
            joined.append(piece)
    if not joined:
        return literal("")
    if len(joined) == 1 and joined[0].type == "str" and not (isinstance(joined[0], Form) and joined[0].kind == "field"):
        return joined[0]
    return Text(tuple(joined), effect=Effect.NONE if all(each.type in PLAIN for each in joined) else Effect.READS)


def call(name: str, *arguments: Expression, type: str = "", effect: Effect = Effect.READS | Effect.FAILS) -> Call:
    """Of a built-in function, or of a static method such as `Math.max`."""
    owner, _, last = name.rpartition(".")
    return Call(Member(Global(owner), last) if owner else Global(name), arguments, type=type, effect=effect)


def method(
    owner: Expression, name: str, *arguments: Expression, type: str = "", effect: Effect = Effect.READS | Effect.FAILS
) -> Call:
    return Call(Member(owner, name), arguments, type=type, effect=effect)


def is_call(expression: Node | None, *names: str) -> bool:
    """Of one of these functions, and not of a method."""
    return isinstance(expression, Call) and isinstance(expression.function, Global) and expression.name in names
