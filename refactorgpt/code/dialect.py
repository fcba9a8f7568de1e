"""What shared code asks of a language, for one file and in its author's style."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import ClassVar

from refactorgpt.code.comments import trimmed
from refactorgpt.code.editing import Changes
from refactorgpt.code.expressions import Call, Callee, Compare, Expression, Global, Local
from refactorgpt.code.features import Features
from refactorgpt.code.nodes import Names, Node, find
from refactorgpt.code.printer import Printer
from refactorgpt.code.statements import Assign, Block, Class, Evaluate, Function, Lines, Loop, Module, Statement
from refactorgpt.domain.snippet import Language

Words = tuple[str, ...]


@dataclass(frozen=True)
class Draft:
    """A private function that is to be added."""

    name: str
    host: Function
    """The function that it is taken from."""
    owner: Class | None
    parameters: tuple[Local, ...]
    results: tuple[str, ...]
    """The types of what it returns."""
    statements: tuple[Statement, ...]
    comment: Lines = ()
    summary: str = ""
    """The one line that documents it."""


@dataclass(frozen=True)
class Helper:
    function: Function
    host: Function
    call: Call
    """With its parameters for arguments."""


def is_a_user(member: Statement, helper: Helper) -> bool:
    is_its_host = isinstance(member, Function) and member.callee is helper.host.callee
    return is_its_host or any(each.callee is helper.function.callee for each in find(Call, member))


@dataclass(frozen=True)
class Blueprint:
    """A function that is to become a class, with a method for each of its steps."""

    name: str
    host: Function
    owner: Class | None
    fields: tuple[Local, ...]
    body: tuple[Statement, ...]
    steps: Mapping[str, tuple[Statement, ...]]
    """Some runs of the body, by name."""

    def step_bodies(self) -> dict[str, tuple[Statement, ...]]:
        return {name: trimmed(statements) for name, statements in self.steps.items()}

    def calling(self, calls: Mapping[str, Call]) -> tuple[Statement, ...]:
        """The body, with a call in the place of each step."""
        starts = {statements[0]: Evaluate(calls[name]) for name, statements in self.steps.items()}
        inside = {each for statements in self.steps.values() for each in statements[1:]}
        return trimmed([starts.get(each, each) for each in self.body if each not in inside])


@dataclass(frozen=True)
class Constant:
    use: Global
    value: Expression
    users: tuple[Function, ...]


@dataclass(frozen=True)
class Count:
    """What a loop counts through: from `start` up to, but not to, `stop`."""

    index: Local
    start: Expression
    stop: Expression


class Dialect(ABC):
    language: ClassVar[Language]
    reserved: ClassVar[Names]
    """Names that a new one must not hide."""
    most_results: ClassVar[int]
    """That one function can well return."""
    features: ClassVar[Features]

    def __init__(self, printer: Printer, identifiers: Names, is_whole_program: bool, is_cut: bool) -> None:
        self.printer = printer
        self.identifiers = identifiers
        """Of the text that was read."""
        self.source = printer.source
        self.is_whole_program = is_whole_program
        """It does something when it is run, so nothing else needs to call it."""
        self.is_cut = is_cut
        """It holds members of a class that is not here, and that may use any of them."""

    @abstractmethod
    def read_as_cut(self) -> "tuple[Module, Dialect]":
        """The text that was read, as members that were cut from a class."""

    @property
    @abstractmethod
    def outdated_spellings(self) -> int:
        """How many the text that was read has. The tree does not show them."""

    @property
    def has_arrays(self) -> bool:
        """Whether a value of unknown type may be an array on which operators work item by item, as NumPy's are."""
        return False

    @abstractmethod
    def spell(self, words: Words) -> str:
        """As the name of a variable."""

    def helper_name(self, words: Words, host: Function) -> str:
        return self.spell(words)

    def constant_name(self, words: Words) -> str:
        return "_".join(words).upper()

    def class_name(self, words: Words) -> str:
        return "".join(map(str.capitalize, words))

    @abstractmethod
    def is_free_for_a_function(self, name: str) -> bool:
        """As far as the text that was read goes."""

    @abstractmethod
    def settle(self, function: Function) -> Function:
        """With whatever declarations an edit has left missing. Raises Unwritable if it cannot be made valid."""

    @abstractmethod
    def opposite(self, comparison: Compare) -> str | None:
        """The operator that holds exactly when this one does not, if there is one."""

    @abstractmethod
    def as_boolean(self, test: Expression) -> Expression:
        """True or false, for a test that may have any value."""

    @abstractmethod
    def can_choose(self, first: Expression, second: Expression, wanted: str) -> bool:
        """Whether a choice between them gives each as it would arrive alone in a place of the type `wanted`."""

    @abstractmethod
    def converted(self, value: Expression, wanted: str) -> Expression | None:
        """As it is once it has passed through a variable of that type. None if that cannot be written."""

    @abstractmethod
    def can_name(self, type: str) -> bool:
        """Whether a variable or a parameter can be given this type."""

    def may_be_own(self, value: Expression, *methods: str) -> bool:
        """Whether it has no known type, and a class of the file gives one of these methods a meaning of its own."""
        return False

    def may_change_unseen(self, sequence: Expression) -> bool:
        """Whether another thread may add to it, which a loop over its items does not bear."""
        return False

    def possible_callee(self, call: Call) -> Callee | None:
        """What it runs, or the method of the file that it may run."""
        return call.callee

    @abstractmethod
    def is_callback(self, call: Call) -> bool:
        """Whether it runs code that a caller has handed over."""

    @abstractmethod
    def are_apart(self, first: str, second: str) -> bool:
        """Whether no container is of both types."""

    @abstractmethod
    def measured(self, expression: Node) -> Expression | None:
        """What this is the length of."""

    @abstractmethod
    def entry(self, expression: Node) -> tuple[Expression, Expression] | None:
        """The sequence and the position, if this takes an item from one."""

    @abstractmethod
    def item_type(self, sequence: Expression) -> str: ...

    @abstractmethod
    def equality(self, test: Node) -> tuple[Expression, Expression] | None:
        """The two sides of a test that they have the same value."""

    @abstractmethod
    def printed(self, statement: Node) -> tuple[Expression, ...] | None:
        """What this statement writes to standard output, if that is all that it does."""

    @abstractmethod
    def count_of(self, loop: Node) -> Count | None: ...

    @abstractmethod
    def counting(self, count: Count, body: Block) -> Loop: ...

    @abstractmethod
    def for_each(self, item: Expression, source: Expression, body: Block) -> Loop: ...

    @abstractmethod
    def sequence(self, items: Sequence[Expression]) -> Expression | None:
        """To loop over. None if they cannot share one."""

    @abstractmethod
    def math_call(self, name: str, *operands: Expression) -> Expression | None:
        """Of `min`, `max` or `abs`. None where that may not be exact; of two that tie, it gives the first."""

    @abstractmethod
    def sorting(self, whole: Expression, item: Local, key: Expression, is_descending: bool) -> Statement | None:
        """Sorts in place by a key of each item, and keeps equal items in their order."""

    @abstractmethod
    def can_update(self, assignment: Assign) -> bool:
        """Whether `a = a + b` does the same as `a += b`."""

    @abstractmethod
    def helper(self, draft: Draft) -> Helper | str:
        """Or why the language does not let it be written."""

    def fault_of_call(self, call: Call, helper: Function, user: Function) -> str | None:
        """Why this call of a new function may not compile among the code that is not here."""
        return None

    @abstractmethod
    def as_object(self, module: Module, blueprint: Blueprint) -> Changes | str:
        """Or why the language does not let it be written."""

    @abstractmethod
    def with_helper(self, module: Module, helper: Helper) -> Module: ...

    @abstractmethod
    def with_constant(self, module: Module, constant: Constant) -> Module:
        """Raises Unwritable where its users have no place for it in common."""

    @abstractmethod
    def with_imports(self, module: Module) -> Module:
        """With those that new code needs. Raises Unwritable if the file hides a name that needs none."""

    @abstractmethod
    def is_idle_import(self, module: str, name: str) -> bool:
        """Whether importing it does nothing but give the name."""

    @abstractmethod
    def names_used(self, text: str) -> Names:
        """By a text without its imports."""

    @abstractmethod
    def is_code(self, text: str) -> bool:
        """Whether the text of a comment is statements, and not prose."""
