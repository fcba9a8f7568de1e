"""What every technique is: it looks at one version, and offers moves or says why it cannot."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from enum import IntEnum
from typing import ClassVar

from refactorgpt.code.dialect import Constant, Helper, Words
from refactorgpt.code.editing import Changes
from refactorgpt.code.expressions import Global
from refactorgpt.code.nodes import Node
from refactorgpt.code.printer import Unwritable
from refactorgpt.code.program import Program
from refactorgpt.code.routine import Routine
from refactorgpt.code.source import KEEP
from refactorgpt.code.variables import mentions
from refactorgpt.domain.snippet import Language

LONGEST_NAME = 36
LONGEST_QUOTE = 50


class Phase(IntEnum):
    SIMPLIFY = 1
    """Needs no new function, and makes the code smaller or flatter."""
    SHARE = 2
    DIVIDE = 3
    REFINE = 4


@dataclass(frozen=True)
class Lesson:
    mechanics: tuple[str, ...]
    when_not: str
    example: str = ""
    """Code that calls for it. One that needs a project has none."""
    in_java: str = ""
    """The same lesson in Java, for a technique of both languages."""


@dataclass(frozen=True)
class Wishes:
    renames: Mapping[str, str] = field(default_factory=dict)
    """The names that a person or a model prefers to those that would be made up, or gives where there are none."""
    is_forced: bool = False
    """The user asked for this technique, so it offers also what it would otherwise hold back."""
    spent: frozenset[Node] = frozenset()
    """The bodies of functions for which it has had nothing, and that need no second look."""
    focus: tuple[int, int] | None = None
    """The lines that the user selected."""


@dataclass(frozen=True)
class Move:
    routine: Routine
    place: Sequence[Node]
    why: str
    changes: Changes
    helpers: Sequence[Helper] = ()
    constants: Sequence[Constant] = ()
    names: Sequence[str] = ()
    """Those that it brings in."""
    unnamed: Sequence[str] = ()
    """Of those, the placeholders. While there are any, it is only a suggestion."""
    removes: Sequence[str] = ()
    """The public names that it takes away."""
    drops: Collection[str] = ()
    """The comments that it means to take away."""
    is_faster: bool = False
    is_a_matter_of_taste: bool = False
    """Good programmers write it both ways."""


@dataclass(frozen=True)
class Rewrite:
    """A move that another tool made of the text."""

    lines: tuple[int, int]
    why: str
    rule: str
    text: str


@dataclass(frozen=True)
class Refusal:
    lines: tuple[int, int]
    reason: str


Offer = Move | Rewrite | Refusal


class Technique:
    name: ClassVar[str]
    title: ClassVar[str]
    smell: ClassVar[str]
    """Follows the word "when"."""
    lesson: ClassVar[Lesson]
    phase: ClassVar[Phase] = Phase.SIMPLIFY
    order: ClassVar[int] = 50
    """Within its phase, the lower goes first. Keep this unless its moves must come before, or after, another's."""
    case_of: ClassVar[str] = ""
    """The general technique of which it is a special case."""
    language: ClassVar[Language | None] = None
    needs_a_project: ClassVar[bool] = False
    clears_up: ClassVar[bool] = False
    """It takes away what other moves leave behind, so it also follows a forced technique."""
    reshapes: ClassVar[bool] = False
    """Its moves depend on the code around them, and could make copies unlike. So they wait until those are shared."""
    is_blind_to_copies: ClassVar[bool] = False
    """It could make copies unlike, which cures nothing, so it is not credited for that."""
    completes: ClassVar[bool] = False
    """It treats the last of some like places as the others have been treated, so its moves need not pay."""
    sets_a_style: ClassVar[bool] = False
    """It changes how a whole file says something, so a tidy file gets all of its moves or none."""
    has_many_rules: ClassVar[bool] = False
    """Each makes another kind of change, which its step's key tells."""
    opens_up: ClassVar[bool] = False
    """Its moves may pay only through those that they make possible, so they are judged after the clearing up."""

    def __init__(self, program: Program, wishes: Wishes) -> None:
        self.program = program
        self.dialect = program.dialect
        self.is_forced = wishes.is_forced
        self.spent = wishes.spent
        self.focus = wishes.focus
        self._renames = wishes.renames

    @classmethod
    def examples(cls) -> dict[Language, str]:
        """The lesson's example in each language that it works in. One that needs a project has none."""
        if cls.needs_a_project:
            return {}
        if cls.language:
            return {cls.language: cls.lesson.example}
        return {Language.PYTHON: cls.lesson.example, Language.JAVA: cls.lesson.in_java}

    @property
    def routines(self) -> list[Routine]:
        return [routine for routine in self.program.routines if not routine.function.off_limits]

    @property
    def is_as_read(self) -> bool:
        """Only then may the text be rewritten, since a tree that is read anew forgets which of its parts are new."""
        module = self.program.module
        return module.origin is not None and module.origin.node is module and module.body not in self.spent

    def offers(self) -> Iterator[Offer]:
        """For the whole file. A technique that looks across functions overrides this."""
        for routine in self.routines:
            if routine.body not in self.spent:
                yield from self.look_at(routine)

    def look_at(self, routine: Routine) -> Iterable[Offer]:
        return ()

    def refuse(self, routine: Routine, place: Sequence[Node], reason: str) -> Refusal:
        return Refusal(routine.lines(*place), reason)

    def quote(self, expression: Node) -> str:
        try:
            text = " ".join(self.dialect.printer.expression(expression).replace(KEEP, "").split())
        except Unwritable:
            return "an expression"
        return f"`{text}`" if len(text) <= LONGEST_QUOTE else f"`{text[: LONGEST_QUOTE - 3]}...`"

    def preferred(self, name: str) -> str:
        return self._renames.get(name, name)

    def new_local(self, candidates: Iterable[Words], routine: Routine, taken: Collection[str] = ()) -> str | None:
        """The first that is free in this function, or what the user prefers to it."""
        used = {*mentions(routine.body), *routine.parameters, *(each.name for each in routine.all(Global))}
        return self.first_free(candidates, used.union(taken, self.program.names if routine.is_script else ()))

    def first_free(self, candidates: Iterable[Words], taken: Collection[str]) -> str | None:
        def is_free(name: str) -> bool:
            is_name = name.isidentifier() and len(name) <= LONGEST_NAME
            return is_name and name not in taken and name not in self.dialect.reserved

        name = next(filter(is_free, map(self.dialect.spell, filter(None, candidates))), None)
        return self.preferred(name) if name and is_free(self.preferred(name)) else name

    def new_constant(self, candidates: Iterable[Words]) -> str | None:
        names = (self.dialect.constant_name(words) for words in candidates if words)
        name = next((each for each in names if self._is_free_everywhere(each)), None)
        return self.preferred(name) if name and self._is_free_everywhere(self.preferred(name)) else name

    def _is_free_everywhere(self, name: str) -> bool:
        return name.isidentifier() and len(name) <= LONGEST_NAME and name not in self.program.names
