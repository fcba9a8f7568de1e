"""Finds code that is alike, and what its copies have in common: the pattern, with a hole wherever they differ."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from os.path import commonprefix

from refactorgpt.code.editing import rebuilt, substitute_in
from refactorgpt.code.effects import effects_of
from refactorgpt.code.expressions import (
    Binary,
    Call,
    Collection,
    Expression,
    Form,
    Global,
    Keyword,
    Lambda,
    Literal,
    Local,
    Member,
    Name,
    Pair,
    Text,
    literal,
    pieces_of,
    text,
    words_of,
)
from refactorgpt.code.nodes import Effect, Names, Node, per_node, size_of
from refactorgpt.code.routine import Routine
from refactorgpt.code.statements import Assign, Case, Definition, Import, Statement, is_docstring
from refactorgpt.code.variables import mentions, own_names, writes, writes_of

Run = tuple[Statement, ...]
Column = tuple[Node, ...]
"""One node from each copy."""
Shape = Callable[[Node], int]
COUNT = r"0|[1-9][0-9]{0,8}"
PROMPT_WORDS = frozenset("enter please input type the a an your of is you for to in what".split())
SENTENCE_WORDS = frozenset("is are was were not no can can't has have but and or to the you your do does will".split())
"""Words that differ among these are part of a sentence, which must not be cut up."""


@per_node
def shape(node: Node) -> int:
    """Equal for nodes that differ at most in their plain values."""
    if _is_plain(node):
        return 0
    if isinstance(node, Call):
        owner = node.owner
        called = node.function.key if isinstance(node.function, Global) else (node.name, owner and shape(owner))
        return hash((called, *map(shape, node.arguments)))
    return hash((_label(node), *map(shape, node.children)))


@per_node
def outline(node: Node) -> int:
    """Like the shape, and also equal for nodes that differ in an operator, or in the function that they call."""
    if _is_plain(node):
        return 0
    if isinstance(node, Call) and _names_a_function(node.function):
        return hash((Call, *map(outline, node.arguments)))
    if isinstance(node, Call):
        return hash((node.name, node.owner and outline(node.owner), *map(outline, node.arguments)))
    return hash((Binary if isinstance(node, Binary) else _label(node), *map(outline, node.children)))


def _names_a_function(node: Node) -> bool:
    """Of a module, or of none."""
    name = node.owner if isinstance(node, Member) else node
    return isinstance(name, Global) and name.is_constant and not name.type


def _is_plain(node: Node) -> bool:
    if isinstance(node, Member):
        return _is_plain(node.owner) and not isinstance(node.owner, Literal | Text)
    return isinstance(node, Literal | Name | Text)


def _label(node: Node) -> object:
    """A variable may be declared in one copy, and only set in the next."""
    return (Assign, node.operator) if isinstance(node, Assign) else node.label


@dataclass(frozen=True)
class Copy:
    routine: Routine
    statements: Run


def groups(routines: Sequence[Routine], least_size: int, shape: Shape = shape) -> list[list[Copy]]:
    """Runs of statements that have one shape, each with all its copies. Those that would save most come first."""
    starts: dict[int, list[tuple[Routine, Run, int]]] = defaultdict(list)
    for routine in routines:
        for block in routine.blocks:
            for at, statement in enumerate(block.statements):
                if _can_repeat(statement):
                    starts[shape(statement)].append((routine, block.statements, at))
    found = [group for places in starts.values() if len(places) > 1 for group in _grown(places, shape)]
    large = [group for group in found if size_of(group[0].statements) >= least_size]
    return sorted(large, key=lambda group: -size_of(group[0].statements) * (len(group) - 1))


def _can_repeat(statement: Statement) -> bool:
    return not isinstance(statement, Definition | Import) and not is_docstring(statement)


def _grown(places: list[tuple[Routine, Run, int]], shape: Shape) -> Iterator[list[Copy]]:
    """For each length at which some of the copies part ways, and for the one before it."""
    pending = [(places, 1)]
    while pending:
        places, length = pending.pop()
        places = _apart(places, length)
        if len(places) < 2:
            continue
        longer: dict[int, list[tuple[Routine, Run, int]]] = defaultdict(list)
        for place in places:
            _, run, at = place
            if at + length < len(run) and _can_repeat(run[at + length]):
                longer[shape(run[at + length])].append(place)
        pending += [(each, length + 1) for each in longer.values() if len(each) > 1]
        if _agreeing(places, length, 1, shape) + _agreeing(places, -1, -1, shape) < 3:
            yield [Copy(routine, run[at : at + length]) for routine, run, at in places]


def _agreeing(places: list[tuple[Routine, Run, int]], offset: int, step: int, shape: Shape) -> int:
    """How many more statements, up to three, all the copies have alike on one side."""
    for count in range(3):
        spots = [(run, at + offset + count * step) for _, run, at in places]
        if not all(0 <= at < len(run) for run, at in spots) or len({shape(run[at]) for run, at in spots}) > 1:
            return count
        if any(run is other and at == start for run, at in spots for _, other, start in places[:8] if step > 0):
            return count
        if step < 0 and any(
            run is other and start <= at for (run, at), (_, other, start) in zip(spots[1:], places, strict=False)
        ):
            return count
    return 3


def _apart(places: list[tuple[Routine, Run, int]], length: int) -> list[tuple[Routine, Run, int]]:
    kept: list[tuple[Routine, Run, int]] = []
    for place in places:
        if not kept or place[1] is not kept[-1][1] or place[2] >= kept[-1][2] + length:
            kept.append(place)
    return kept


@dataclass(eq=False)
class Hole:
    values: tuple[Expression, ...]
    """What each copy has there."""
    places: list[Local] = field(default_factory=list)
    """The nodes of the pattern that stand for it."""
    is_words: bool = True
    """It only ever stands among the fixed words of a string."""
    is_work: bool = False
    """Its values are functions, which the pattern calls."""

    @property
    def type(self) -> str:
        """Empty unless all its values have the same, or are one kind of collection or of stream."""
        types = {value.type for value in self.values}
        if len(types) > 1:
            types = {re.sub(r"^(java\.util\.(List|Set|Collection))<.*>$", r"\1<?>", each) for each in types}
        if len(types) > 1:
            types = {re.sub(r"^java\.[\w.]+((In|Out)putStream|Reader|Writer)$", r"java.io.\1", each) for each in types}
        return types.pop() if len(types) == 1 else ""

    @property
    def is_fixed(self) -> bool:
        """Its values are literals, so that only its name can say what they mean."""
        return all(isinstance(value, Literal) for value in self.values)


@dataclass(frozen=True)
class Likeness:
    pattern: Run
    holes: tuple[Hole, ...]
    variables: dict[str, tuple[str, ...]]
    """Each variable that the first copy sets, and what each copy calls it."""

    def filled(self, values: Sequence[Expression]) -> Run:
        """With one value for each hole."""
        pairs = zip(self.holes, values, strict=True)
        return substitute_in(self.pattern, {place: value for hole, value in pairs for place in hole.places})


class _Unlike(Exception):
    pass


def unify(copies: Sequence[Run], may_differ_in_work: bool = False) -> Likeness | None:
    """None if they differ in more than some values and the names of their own variables, or in their work."""
    if len({len(copy) for copy in copies}) > 1:
        return None
    unifier = _Unifier([writes_of(copy) for copy in copies], may_differ_in_work)
    try:
        pattern = tuple(unifier.common(column) for column in zip(*copies, strict=True))
    except _Unlike:
        return None
    if any(len(set(names)) < len(names) for names in zip(*unifier.variables.values(), strict=True)):
        return None
    holes = tuple(hole for hole in unifier.holes.values() if hole.places)
    return Likeness(pattern, holes, unifier.variables)  # type: ignore[arg-type]


class _Unifier:
    def __init__(self, own: list[Names], may_differ_in_work: bool) -> None:
        self._may_differ_in_work = may_differ_in_work
        self.holes: dict[tuple[int, ...], Hole] = {}
        self.variables: dict[str, tuple[str, ...]] = {}
        self._own = own

    def common(self, column: Column, may_vary: bool = True) -> Node:
        first = column[0]
        is_own = any(not mentions(node).isdisjoint(own) for node, own in zip(column, self._own, strict=True))
        if not is_own and all(node.key == first.key for node in column):
            return first
        if is_own and all(isinstance(node, Local) for node in column):
            return self._variable(column)
        known = {key: list(hole.places) for key, hole in self.holes.items()}
        try:
            return self._inside(column)
        except _Unlike:
            if is_own or not may_vary or not all(map(_is_value, column)):
                raise
        for key, hole in self.holes.items():
            hole.places = known.get(key, [])
        return self._hole(column)

    def _inside(self, column: Column) -> Node:
        first = column[0]
        if all(isinstance(node, Text) or words_of(node) is not None for node in column):
            return self._text(column)
        if self._may_differ_in_work and (work := self._work(column)):
            return work
        if isinstance(first, Definition) or any(_label(node) != _label(first) for node in column):
            raise _Unlike
        outer = self._own
        if isinstance(first, Lambda) or hasattr(first, "clauses"):
            self._own = [own | own_names(node) for own, node in zip(outer, column, strict=True)]
        parts = {each[0]: self._part(first, each) for each in zip(*(node.children for node in column), strict=True)}
        self._own = outer
        return rebuilt(first, parts.__getitem__)

    def _work(self, column: Column) -> Call | None:
        """A call of a hole, where the copies differ in an operator or in the function that they call."""
        sums = [each for each in column if isinstance(each, Binary) and "str" not in (each.left.type, each.right.type)]
        calls = [each for each in column if isinstance(each, Call) and _names_a_function(each.function)]
        functions: list[Expression] = [each.function for each in calls]
        if len(sums) == len(column):
            sides = (Local("a"), Local("b"))
            functions = [Lambda(sides, Binary(sides[0], each.operator, sides[1])) for each in sums]
        operands = [each.arguments if isinstance(each, Call) else each.children for each in column]
        if (
            len(functions) < len(column)
            or len({each.key for each in functions}) == 1
            or len(set(map(len, operands))) > 1
        ):
            return None
        hole = self._hole(tuple(functions))
        self.holes[tuple(each.key for each in functions)].is_work = True
        arguments = (self.common(each) for each in zip(*operands, strict=True))
        given = tuple(each for each in arguments if isinstance(each, Expression))
        return Call(hole, given, effect=effects_of(column) | Effect.FAILS)

    def _part(self, around: Node, column: Column) -> Node:
        is_fixed = (
            column[0] in around.targets
            or isinstance(around, Case)
            or (isinstance(around, Call) and column[0] is around.function)
            # A template is of no use apart from its values.
            or (isinstance(around, Binary) and around.operator == "%" and words_of(column[0]) is not None)
        )
        is_class = (
            isinstance(around, Member)
            and isinstance(column[0], Global)
            and not column[0].type
            and column[0].is_constant
        )
        return self.common(column, may_vary=not is_fixed and not is_class)

    def _variable(self, column: Column) -> Node:
        variables = [node for node in column if isinstance(node, Local)]
        names = tuple(variable.name for variable in variables)
        is_everywhere = all(name in own for name, own in zip(names, self._own, strict=True))
        if not is_everywhere or self.variables.setdefault(names[0], names) != names:
            raise _Unlike
        return column[0]

    def _hole(self, column: Column, is_words: bool = False) -> Local:
        values = tuple(node for node in column if isinstance(node, Expression))
        hole = self.holes.setdefault(tuple(value.key for value in values), Hole(values))
        hole.is_words = hole.is_words and is_words
        hole.places.append(Local("", type=hole.type))
        return hole.places[-1]

    def _text(self, column: Column) -> Node:
        split = [_fields_and_words(node) for node in column if isinstance(node, Expression)]
        if len({len(fields) for fields, _ in split}) > 1:
            raise _Unlike
        fields = [self.common(each) for each in zip(*(fields for fields, _ in split), strict=True)]
        gaps = [self._words(each, is_whole=not fields) for each in zip(*(words for _, words in split), strict=True)]
        if all(len(gap) == 1 and isinstance(gap[0], Literal) for gap in gaps) and fields == split[0][0]:
            return column[0]
        pieces = [piece for gap, value in zip(gaps, [*fields, literal("")], strict=True) for piece in (*gap, value)]
        return text(*(piece for piece in pieces if isinstance(piece, Expression)))

    def _words(self, column: tuple[str, ...], is_whole: bool) -> list[Expression]:
        if len(set(column)) == 1:
            return [literal(column[0])]
        tokens = [
            re.findall(r"(?s)\d+(?:,\d{3})*(?:\.\d+)?(?![^\W\d]{3})|\w+(?:['-]\w+)*|.", words) for words in column
        ]
        if (known := self._known_words(tokens)) is not None:
            return known
        head = commonprefix(tokens)
        tail = commonprefix([each[len(head) :][::-1] for each in tokens])[::-1]
        middles = ["".join(each[len(head) : len(each) - len(tail)]) for each in tokens]
        is_count = all(re.fullmatch(COUNT, middle) for middle in middles)
        values = tuple(literal(int(middle) if is_count else middle) for middle in middles)
        shared = {word.lower() for word in (*head, *tail) if word[0].isalpha()} - PROMPT_WORDS
        is_known = tuple(value.key for value in values) in self.holes
        is_template = any("%" in words or "{" in words for words in column)
        if any(" " in middle and not SENTENCE_WORDS.isdisjoint(middle.lower().split()) for middle in middles):
            raise _Unlike
        if is_whole and not is_known and (not shared or is_template or not all(middles) or max(map(len, middles)) > 30):
            raise _Unlike
        return [literal("".join(head)), self._hole(values, is_words=True), literal("".join(tail))]

    def _known_words(self, tokens: list[list[str]]) -> list[Expression] | None:
        """For texts that differ in several words, each of which repeats a value in which the code differs."""
        if len(set(map(len, tokens))) > 1:
            return None
        columns = [tuple(map(_as_value, column)) for column in zip(*tokens, strict=True)]
        differing = [column for column in columns if len({each.key for each in column}) > 1]
        if len(differing) < 2 or any(tuple(each.key for each in column) not in self.holes for column in differing):
            return None
        return [
            self._hole(column, is_words=True) if column in differing else literal(word)
            for column, word in zip(columns, tokens[0], strict=True)
        ]


def _as_value(word: str) -> Literal:
    return literal(int(word) if re.fullmatch(COUNT, word) else word)


def _fields_and_words(node: Expression) -> tuple[list[Node], list[str]]:
    """There is one more stretch of words than there are fields."""
    fields: list[Node] = []
    words = [""]
    for piece in pieces_of(node):
        if (fixed := words_of(piece)) is None:
            fields.append(piece)
            words.append("")
        else:
            words[-1] += fixed
    return fields, words


def _is_value(node: Node) -> bool:
    """Whether it could be passed as an argument."""
    if not isinstance(node, Expression) or isinstance(node, Keyword | Pair | Lambda) or writes(node):
        return False
    is_syntax = isinstance(node, Form) and node.kind in ("field", "slice", "starred", "reference", "pattern")
    return (
        not is_syntax and not (isinstance(node, Collection) and node.is_bare) and not any(n.anchor for n in node.nodes)
    )
