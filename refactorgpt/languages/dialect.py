"""One snippet as the techniques see it: its skeleton, and the means to write more code in its style.

Text that these methods take and give stands at the left edge; `Source` moves it to its place.
"""

import re
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar

from refactorgpt.analysis.complexity import cognitive
from refactorgpt.analysis.skeleton import ATOM, Form, Function, Node, Variable
from refactorgpt.analysis.source import BLANK_LINES, Edit, Source, indent
from refactorgpt.domain.snippet import Language

CHOICE, OR, AND = 2, 3, 4
"""Precedences that every language shares."""


@dataclass(frozen=True)
class Code:
    """An expression that is not in the source yet."""

    text: str
    precedence: int = ATOM

    def within(self, precedence: int) -> str:
        return self.text if self.precedence >= precedence else f"({self.text})"


@dataclass(frozen=True)
class Slot:
    name: str
    type: str = ""
    is_fixed: bool = False
    """It is set once, where it is declared."""


@dataclass(frozen=True)
class Helper:
    """A private function to add."""

    words: tuple[str, ...]
    host: Function
    """The function that it is taken from."""
    parameters: tuple[Slot, ...]
    results: tuple[str, ...]
    """The types of what it returns."""
    moved: tuple[Node, ...]
    """The code that its body is made of."""
    comment: str = ""


@dataclass(frozen=True)
class Import:
    name: str
    line: int
    removal: Edit


Arm = tuple[str | None, str]
"""The test and the body of one arm of an `if`. The test of an `else` is None."""


class Dialect(ABC):
    language: ClassVar[Language]
    most_results: ClassVar[int]
    declares: ClassVar[bool]
    """Whether a variable has a declaration, with a type and a block to live in."""
    true: ClassVar[str]
    false: ClassVar[str]
    boolean: ClassVar[str]
    reserved: ClassVar[frozenset[str]]
    usual_width: ClassVar[int]
    _joiners: ClassVar[dict[Form, str]]
    _end: ClassVar[str]

    def __init__(self, source: Source, functions: list[Function]) -> None:
        self.source = source
        self.functions = functions
        self._drivers: dict[Function, bool] = {}

    @cached_property
    def unit(self) -> str:
        """One level of the author's indentation."""
        steps: Counter[str] = Counter()
        for function in self.functions:
            for block in function.blocks:
                if block.children and self.source.starts_line(block.children[0].start):
                    outer = self.source.margin(block.parent.start if block.parent else function.start)
                    steps[self.source.margin(block.children[0].start).removeprefix(outer)] += 1
        return next((step for step, _ in steps.most_common() if step), "    ")

    @cached_property
    def width(self) -> int:
        """The longest line worth writing."""
        return min(max(self.usual_width, *map(len, self.source.code.split("\n"))), 120)

    @cached_property
    def names(self) -> frozenset[str]:
        """Every name that the code uses, or that a new one must not hide."""
        return self.reserved | frozenset(self._identifiers())

    @cached_property
    def uses_camel_case(self) -> bool:
        own = [name for f in self.functions for name in (f.name, *(variable.name for variable in f.variables))]
        camel = sum(bool(re.fullmatch(r"_*[a-z0-9]+[A-Z]\w*", name)) for name in own)
        snake = sum(bool(re.fullmatch(r"_*[a-z0-9]+_[a-z]\w*", name)) for name in own)
        return camel > snake or (camel == snake and self.language is Language.JAVA)

    def spell(self, words: Sequence[str]) -> str:
        return words[0] + "".join(map(str.capitalize, words[1:])) if self.uses_camel_case else "_".join(words)

    def is_free(self, name: str, function: Function) -> bool:
        """Whether a new local variable can have this name."""
        used = (node.name for node in function.nodes if node.form is Form.NAME)
        taken = {*used, *(variable.name for variable in function.variables), *self.reserved}
        return name.isidentifier() and name not in taken and not (function.is_script and name in self.names)

    def code(self, node: Node, edits: Iterable[Edit] = ()) -> Code:
        return Code(self.source.text(node, edits), node.precedence)

    def part(self, node: Node, edits: Sequence[Edit]) -> Code:
        """With those of the edits that lie in it."""
        return self.code(node, [edit for edit in edits if node.start <= edit.start and edit.end <= node.end])

    def put(self, code: Code, place: Node) -> Edit:
        """Replace an expression, with no more parentheses than its place needs."""
        return self.source.substitute(place.outer, code.within(self._needed_at(place)))

    def join(self, form: Form, operands: Sequence[Code]) -> Code:
        if len(operands) == 1:
            return operands[0]
        # `and` inside `or` needs no parentheses, but readers do.
        own = AND if form is Form.AND else OR
        texts = (code.text if code.precedence == own else code.within(AND + 1) for code in operands)
        return Code(f" {self._joiners[form]} ".join(texts), own)

    def negate(self, test: Node, edits: Sequence[Edit] = ()) -> Code:
        if test.form is Form.NOT:
            return self.part(test["operand"], edits)
        if test.form is Form.COMPARE and (opposite := self._opposite(test)):
            sides = [self.part(side, edits).within(test.precedence + 1) for side in (test["left"], test["right"])]
            return Code(f" {opposite} ".join(sides), test.precedence)
        if test.form in (Form.AND, Form.OR) and all(part.form in (Form.NOT, Form.COMPARE) for part in test.children):
            parts = [self.negate(part, edits) for part in test.children]
            if not any(part.text.startswith(("not ", "!")) for part in parts):
                return self.join(Form.OR if test.form is Form.AND else Form.AND, parts)
        return self.invert(self.part(test, edits))

    def fit(self, node: Node, room: int) -> str:
        """An expression's text. A long condition gets a line for each of its parts."""
        text = self.code(node).text
        if (
            (len(text) <= room and "\n" not in text)
            or node.form not in (Form.AND, Form.OR)
            or self.source.comments(node.start, node.end)
        ):
            return text
        first, *rest = (self.code(part).within(AND + 1) for part in node.children)
        return self._continued([first, *(f"{self._joiners[node.form]} {part}" for part in rest)])

    def statement(self, text: str) -> str:
        return text + self._end

    def give(self, value: str = "") -> str:
        return self.statement(f"return {value}".rstrip())

    def assign(self, target: str, value: str) -> str:
        return self.statement(f"{target} = {value}")

    def nest(self, text: str) -> str:
        return indent(text, self.unit)

    def body(self, block: Node, edits: Iterable[Edit] = ()) -> str:
        """The statements of a block, with their comments."""
        return self.passage(block.children, edits, with_comments=True) if block.children else ""

    def passage(self, statements: Sequence[Node], edits: Iterable[Edit] = (), with_comments: bool = False) -> str:
        first, last, source = statements[0], statements[-1], self.source
        if not source.starts_line(first.start):
            start = first.start
        else:
            start = source.top(first.start) if with_comments else source.line_start(first.start)
        end = source.line_end(last.end) if source.comment_after(last) else last.end
        edits = list(edits)
        end = max([end, *(edit.end for edit in edits)])
        return source.excerpt(start, end, edits, source.margin(first.start))

    def last_helper(self, host: Function, before: int) -> Function:
        """The last of the functions below it that it calls before this offset, so that helpers stand in the
        order of use.
        """
        callers, last = [host], host
        for function in self.functions[self.functions.index(host) + 1 :]:
            is_called = any(
                n.callee is function and (caller is not host or n.start < before)
                for caller in callers
                for n in caller.nodes
            )
            is_next = not self.source.code[last.end : self.source.top(function.start)].strip()
            if not is_called or not is_next or function.owner is not last.owner:
                break
            callers.append(last := function)
        return last

    def remove(self, function: Function) -> Edit | None:
        """With the comment above it, and the empty lines on one side."""
        source = self.source
        if not source.owns_lines(Node(Form.OTHER, function.start, function.end)):
            return None
        start, end = source.top(function.start), source.line_end(function.end)
        before = len(source.code[:start].rstrip()) and source.line_end(len(source.code[:start].rstrip()))
        after = gap.end() if (gap := BLANK_LINES.match(source.code, end)) else end
        return (
            Edit(before, end, "")
            if (start - before <= after - end and start > before) or after == end
            else Edit(start, after, "")
        )

    def convert(self, code: Code, given: str, wanted: str) -> Code | None:
        """The code with the conversion that passing or returning it would make. None if that cannot be written."""
        return code

    def slot(self, variable: Variable) -> Slot:
        return Slot(variable.name, variable.type, [write.declares for write in variable.writes] == [True])

    def _only_shows(self, start: Function) -> bool:
        """It calls and prints, and the work is done elsewhere."""
        if start not in self._drivers:
            kinds = (Form.IF, Form.LOOP, Form.SWITCH, Form.BINARY)
            decisions = sum(node.form in kinds and not node.type.endswith(("str", "String")) for node in start.nodes)
            others = [f for f in self.functions if f is not start and not f.is_script]
            self._drivers[start] = bool(others) and decisions <= len(start.statements) // 2 + 1 and cognitive(start) < 6
        return self._drivers[start]

    def _needed_at(self, place: Node) -> int:
        around = place.parent
        if around is None or place.role == "argument":
            return 1
        if place.role == "owner":
            return ATOM
        if around.precedence == ATOM:
            return 0 if around.role == "statement" else CHOICE
        keeps_order = place.role == "left" and around.form is Form.BINARY and around.operator != "**"
        return around.precedence + (0 if keeps_order or around.form in (Form.AND, Form.OR, Form.NOT) else 1)

    @property
    @abstractmethod
    def is_whole_program(self) -> bool:
        """It does something when it is run, so nothing else needs to call it."""

    @abstractmethod
    def is_driver(self, function: Function) -> bool:
        """Whether this only shows the rest of the snippet at work, as a test or a short `main` does."""

    @abstractmethod
    def _continued(self, lines: Sequence[str]) -> str:
        """One expression over several lines."""

    @abstractmethod
    def invert(self, test: Code) -> Code: ...

    @abstractmethod
    def _identifiers(self) -> Iterable[str]: ...

    @abstractmethod
    def declare(self, slot: Slot, value: str | None) -> str: ...

    @abstractmethod
    def _opposite(self, comparison: Node) -> str | None:
        """The operator that holds exactly when this one does not, if there is one."""

    @abstractmethod
    def bind(self, call: Node) -> dict[Variable, Node | Code] | None:
        """What each parameter of the callee gets, in the order of evaluation."""

    @abstractmethod
    def branch(self, arms: Sequence[Arm]) -> str: ...

    @abstractmethod
    def helper_name(self, helper: Helper) -> str: ...

    @abstractmethod
    def call(self, helper: Helper, arguments: Sequence[str]) -> Code: ...

    @abstractmethod
    def define(self, helper: Helper, body: str) -> Edit: ...

    @abstractmethod
    def helper_obstacle(self, helper: Helper, callers: Sequence[Function]) -> str | None:
        """Why the language does not let this helper be written, or be called from these functions."""

    @abstractmethod
    def define_constant(self, name: str, value: str, value_type: str, users: Sequence[Function]) -> Edit | None:
        """None where these functions have no place for it in common."""

    @abstractmethod
    def converts(self, value: Node, declared: str, use: Node) -> bool:
        """Whether `use` would see another value or type if `value` did not pass through a `declared` variable."""

    @abstractmethod
    def unused_imports(self) -> list[Import]: ...
