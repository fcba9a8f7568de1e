"""Counts the things in a function that make it harder to read than its size alone would."""

import functools
import re
from collections.abc import Iterator, Sequence
from itertools import groupby, takewhile

from refactorgpt.code.comments import bare, is_blank
from refactorgpt.code.conditions import truth
from refactorgpt.code.dialect import Dialect
from refactorgpt.code.effects import is_pure, runs_later
from refactorgpt.code.expressions import (
    NUMBERS,
    Binary,
    Call,
    Choice,
    Clause,
    Collection,
    Compare,
    Comprehension,
    Expression,
    Form,
    Global,
    Index,
    Keyword,
    Lambda,
    Literal,
    Local,
    Logical,
    Member,
    Name,
    New,
    Pair,
    Text,
    is_call,
    is_literal,
    is_local,
    method,
    words_of,
)
from refactorgpt.code.nodes import NO_NAMES, Node, find, per_node, same
from refactorgpt.code.routine import Routine
from refactorgpt.code.source import KEEP
from refactorgpt.code.statements import (
    Arm,
    Assign,
    Block,
    Class,
    Definition,
    ForEach,
    If,
    Lines,
    Return,
    Statement,
    Try,
    While,
    With,
    assigned,
    blocks_of,
    branches,
    called,
    is_endless,
    leaves,
    length,
    length_of,
    lone_arm,
    own_jumps,
)
from refactorgpt.code.variables import reads, reads_of, uses, writes
from refactorgpt.naming import constants, words
from refactorgpt.smells import characters

ORDINARY_NUMBERS = (0, 1, -1, 2)
POSITIONS = frozenset({"pos", "position", "idx", "index"})
LEAST_GUARDED = 8
LEAST_USES = 3
LONGEST_CASE = 3
LEAST_LETTERS = 8
LEAST_ROWS, LEAST_SHORT_ROWS = 5, 3
BOXES = ("Integer", "Long", "Double", "Float", "Short", "Byte", "Character", "Boolean")
GENERATED = re.compile(r"TODO:? (Auto-generated \w+ (stub|block)|code application logic here|handle exception)")
"""What an IDE writes into a new method."""


def flags(routine: Routine) -> set[str]:
    """Variables that are set to true or false in several places, and so carry control from one to another."""
    settings = [assigned(each) for each in routine.each(Assign) if truth(each.value) is not None]
    return {name for name in settings if name and settings.count(name) > 1}


def overwritten_parameters(routine: Routine) -> list[str]:
    """Those that serve as a running figure. To tidy or default one once is idiom, and so is to move a position on."""
    found = []
    changed = routine.parameters & writes(routine.body) if routine.function.origin else NO_NAMES
    positions = reads_of(each.position for each in routine.all(Index)) if changed else NO_NAMES
    for name in sorted(changed - positions):
        updates = [each for each in routine.each(Assign) if is_local(each.target, name) and _is_arithmetic(each)]
        found += [name] if len(updates) > 1 or any(map(routine.loop_around, updates)) else []
    return found


def _is_arithmetic(update: Assign) -> bool:
    return (
        bool(update.operator or isinstance(update.value, Binary))
        and update.target.type in ("", *NUMBERS)
        and update.value.type != "str"
    )


def formulas(routine: Routine) -> list[Assign]:
    """Variables that are worked out once, from fields and parameters alone."""
    found = []
    for each in routine.each(Assign) if not routine.is_script else ():
        value = each.value
        is_computed = isinstance(value, Binary) or (
            isinstance(value, Call) and value.size > 6 and value.type in NUMBERS
        )
        is_given = reads(value) <= {routine.function.receiver} | routine.parameters - writes(routine.body)
        uses_fields = any(isinstance(part, Member) or getattr(part, "needs_instance", False) for part in value.nodes)
        if assigned(each) and is_computed and is_given and uses_fields and is_pure(value):
            found += [each] if len(routine.settings(assigned(each))) == 1 and not words.is_vague(assigned(each)) else []
    return found


@per_node
def commented_code(routine: Routine) -> list[Lines]:
    """Runs of comment lines that are statements, or that no person wrote."""
    around = (lines for each in with_comments(routine) for lines in (each.above, each.below) if lines)
    runs = (tuple(run) for lines in around for is_gap, run in groupby(lines, _parts_comments) if not is_gap)
    return [run for run in runs if _is_code(run, routine.dialect)]


def with_comments(routine: Routine) -> list[Statement]:
    """Its statements, and for the file's own the members of its classes."""
    classes = [each for each in routine.body.statements if isinstance(each, Class) and routine.is_script]
    return [*routine.statements, *(member for each in classes for member in each.body.statements)]


def _parts_comments(line: str) -> bool:
    return is_blank(line) or bare(line).startswith("/*")


@functools.lru_cache(maxsize=1024)
def _is_code(run: Lines, dialect: Dialect) -> bool:
    marked = [re.fullmatch(r"\s*(?:#|//)(.*)", line.replace(KEEP, "")) for line in run]
    text = "\n".join(found[1] for found in marked if found)
    is_explained = bool(re.search(r"\S\s+(#|//) *\w", text)) and not run[1:]
    return (
        all(marked)
        and not is_explained
        and bool(text.strip())
        and bool(GENERATED.fullmatch(text.strip()) or dialect.is_code(text))
    )


@per_node
def vague_variables(routine: Routine) -> list[str]:
    names = dict.fromkeys(assigned(each) for each in routine.each(Assign))
    return [name for name in names if name and words.is_vague(name) and name not in routine.parameters]


def reuses(routine: Routine) -> list[Assign]:
    """Where a variable with a vague name starts a new life, in the block in which it had one."""
    found = []
    for name in (*vague_variables(routine), *sorted(POSITIONS & routine.variables - routine.parameters)):
        settings = [each for each in routine.each(Assign) if assigned(each) == name and name not in reads(each)]
        for earlier, later in zip(settings, settings[1:], strict=False):  # noqa: RUF007
            block = routine.block_of(earlier)
            place = next((each for each in (later, *routine.holders(later)) if routine.block_of(each) is block), None)
            if place and any(name in reads(each) for each in routine.between(earlier, place)):
                found += [later] if name not in routine.liveness.before[place] else []
    return found


def rebuilt_texts(routine: Routine) -> list[Assign]:
    """Where a string is copied on every turn of a loop, to add to it."""
    adding = (each for each in routine.each(Assign) if isinstance(each.target, Local) and each.target.type == "str")
    return [each for each in adding if writes(each) & reads(each) and _outlives_a_turn(each, routine)]


def _outlives_a_turn(adding: Assign, routine: Routine) -> bool:
    loop = routine.loop_around(adding)
    is_addition = adding.operator == "+" or isinstance(adding.value, Text | Binary)
    return is_addition and loop is not None and writes(adding) <= routine.liveness.before[loop]


def heads(statement: Statement) -> Iterator[Expression]:
    """Its expressions, without those of its blocks."""
    for part in () if isinstance(statement, Definition) else statement.children:
        inner = part.children if not isinstance(part, Expression | Block) else [part]
        yield from (each for each in inner if isinstance(each, Expression))


@per_node
def operations(expression: Node) -> int:
    """How many a reader must keep in mind at once. The items of a list and named arguments are read one by one."""
    if isinstance(expression, Block | Definition):
        return 0
    inner = [operations(part) for part in expression.children]
    if isinstance(expression, Collection | Lambda) or any(isinstance(part, Keyword) for part in expression.children):
        return max(inner, default=0)
    if isinstance(expression, Logical):
        is_mixed = any(isinstance(part, Logical) for part in expression.operands)
        return sum(inner) + len(inner) - 1 + (3 if is_mixed else 0)
    own = 2 if isinstance(expression, Choice | Comprehension) else 1 if isinstance(expression, Binary | Compare) else 0
    return own + sum(inner)


def compares_with_none(test: Compare, routine: Routine) -> bool:
    """By value, in a language that has `is` for that."""
    is_asked = (
        routine.dialect.features.has_identity_test and test.operator in ("==", "!=") and is_literal(test.right, None)
    )
    return is_asked and not routine.dialect.may_be_own(test.left, "__eq__", "__ne__")


@per_node
def notable_literals(routine: Routine) -> list[Literal]:
    """Numbers and texts that someone chose, and that would have to be found again to be changed."""
    return [each for each in routine.all(Literal) if _is_notable(each, routine.parents[each])]


def is_limit(number: Literal, routine: Routine) -> bool:
    """Or a rate that needs a comment."""
    around = routine.parents[number]
    is_compared = isinstance(around, Compare) and around.operator[0] in "<>"
    is_bound = is_compared or getattr(around, "name", "") in ("min", "max")
    return number.type != "str" and (is_bound or bool(constants.explained(routine, number)))


def _is_notable(literal: Literal, around: Node) -> bool:
    is_data = isinstance(around, Collection) and not (around.is_bare and " " in str(literal.value))
    if is_data or (isinstance(around, Index) and literal is around.position):
        return False
    if isinstance(literal.value, str):
        return (
            len(literal.value) >= LEAST_LETTERS and bool(re.search(r"\w", literal.value)) and literal.origin is not None
        )
    return isinstance(literal.value, int | float) and literal.value not in ORDINARY_NUMBERS


def loose_statements(routine: Routine) -> int:
    """Of a script: those that run whenever it is imported."""
    if not routine.is_script:
        return 0
    running = (
        each
        for each in routine.body.statements
        if not isinstance(each, Definition) and (writes(each) or blocks_of(each) or (not each.origin and called(each)))
    )
    return length_of(each for each in running if not is_a_short_entry(each))


def is_a_short_entry(statement: Statement) -> bool:
    """A few statements under `if __name__ == "__main__"`, which read well there."""
    arm = lone_arm(statement)
    is_guard = arm is not None and any(each.name == "__name__" for each in find(Global, arm.test))
    return is_guard and length(statement) <= LEAST_GUARDED


def fixed_tables(routine: Routine) -> list[Assign]:
    """Variables of a function that hold a long text, or a list of literals which is only looked into."""
    has_a_place = not routine.is_script and not routine.is_inner and (routine.owner or not routine.function.receiver)
    settings = (each for each in routine.each(Assign) if has_a_place and assigned(each) and _is_a_table(each.value))
    found = [each for each in settings if _is_only_looked_into(each, routine)]
    # A short one goes with its longer siblings, and with those that have gone already.
    is_begun = any(not each.origin and each.name.isupper() for each in routine.all(Global))
    is_long = any(len(each.value.children) >= LEAST_ROWS or _is_a_document(each.value) for each in found)
    return found if is_begun or is_long else []


def _is_a_document(value: Expression) -> bool:
    return (words_of(value) or "").count("\n") >= LEAST_ROWS


def _is_a_table(value: Expression) -> bool:
    is_data = isinstance(value, Collection) and all(
        isinstance(each, Collection | Pair | Literal) for each in value.nodes
    )
    return (is_data and len(value.children) >= LEAST_SHORT_ROWS) or _is_a_document(value)


def _is_only_looked_into(setting: Assign, routine: Routine) -> bool:
    name = assigned(setting)
    if (
        not routine.is_own(name)
        or len(routine.settings(name)) > 1
        or name in routine.parameters
        or words.is_vague(name)
    ):
        return False
    if _is_a_document(setting.value):
        # `query` says enough beside its use, and too little for a whole file.
        return bool(words.stem(name)[1:] and routine.readings(name))
    is_flat = len(find(Collection, setting.value)) == 1
    return is_flat and bool(routine.readings(name)) and all(_only_looks(use, routine) for use in routine.readings(name))


def _only_looks(use: Local, routine: Routine) -> bool:
    around = routine.parents[use]
    match around:
        case Index():
            return not any(around in target.nodes for each in routine.ancestors(around) for target in each.targets)
        case Member(name=name):
            return name in ("length", "get", "index", "keys", "values", "items", "count")
        case Call(name=name):
            return name in ("len", "choice", "enumerate", "sorted", "join", "sample")
    return isinstance(around, Compare | ForEach | Clause)


def unmanaged_resources(routine: Routine) -> list[Node]:
    """The calls that close something by hand, and those that open a file outside a `with` or a `try`'s header."""
    calls = routine.all(Call)
    opening = [each for each in calls if is_call(each, "open") and routine.dialect.features.has_open_function]
    loose = [each for each in opening if not isinstance(routine.parents[routine.parents[each]], With)]
    files = (each for each in routine.all(New) if each.written in ("FileReader", "FileInputStream"))
    unmanaged = [each for each in files if not isinstance(routine.statement_of(each), Try)]
    return [*loose, *unmanaged, *(each for each in calls if each.name == "close")]


def dated_forms(routine: Routine) -> list[Node]:
    templates = [each for each in routine.all(Binary) if each.operator == "%" and words_of(each.left) is not None]
    made = [each for each in routine.all(New) if each.written in ("StringBuffer", *BOXES)]
    converted = [
        each
        for each in routine.all(Text)
        if len(each.pieces) == 2 and words_of(each.pieces[0]) == "" and each.pieces[1].type in NUMBERS
    ]
    return [
        *templates,
        *made,
        *converted,
        *boxed_and_unboxed(routine),
        *concrete_collections(routine),
        *bracketed(routine),
        *backward_tests(routine),
        *(each for loop in routine.each(ForEach) for each in shifted_positions(loop, routine)),
        *idle_counters(routine),
        *characters.codes(routine),
    ]


def backward_tests(routine: Routine) -> list[Compare]:
    """`None is found`, in a language that cannot assign there by mistake."""
    tests = [] if routine.dialect.features.assigns_in_tests else routine.all(Compare)
    backward = (each for each in tests if isinstance(each.left, Literal) and not isinstance(each.right, Literal))
    return [each for each in backward if "in" not in each.operator.split() and not _is_half_of_a_range(each, routine)]


def _is_half_of_a_range(test: Compare, routine: Routine) -> bool:
    bounds = (each for each in routine.parents[test].children if isinstance(each, Compare) and each.operator[0] in "<>")
    return any(same(each.left, test.right) for each in bounds)


@per_node
def lettered_items(routine: Routine) -> list[tuple[ForEach, Local, Expression]]:
    """Loops whose items have one letter for a name and are used often, each with that and with what it walks over."""
    found = []
    for loop in routine.each(ForEach):
        item, source = loop.target, loop.source
        if is_call(source, "enumerate") and isinstance(source, Call) and isinstance(item, Collection):
            item, source = item.items[-1], source.arguments[0]
        is_a_letter = isinstance(item, Local) and re.fullmatch("[a-z]", item.name) and not is_call(source, "range")
        if isinstance(item, Local) and is_a_letter and len(uses(item.name, loop.body)) >= LEAST_USES:
            found.append((loop, item, source))
    return found


def shifted_positions(loop: ForEach, routine: Routine) -> list[Binary]:
    """Each `i + 1`, where `enumerate` gives `i` and it is used in no other way."""
    match loop.target, loop.source:
        case Collection(items=[Local(name=name), _]), Call(arguments=[_]) if is_call(loop.source, "enumerate"):
            around = [routine.parents.get(use) for use in uses(name, loop.body)]
            sums = [each for each in around if isinstance(each, Binary) and each.operator == "+"]
            is_a_number = all(
                is_literal(each.right, 1) and not isinstance(routine.parents[each], Index | Form) for each in sums
            )
            return sums if is_a_number and len(sums) == len(around) else []
    return []


def idle_counters(routine: Routine) -> list[Local]:
    """The variables of loops over a `range` that nothing reads."""
    found = []
    loops: list[ForEach | Clause] = [*routine.all(ForEach), *routine.all(Clause)]
    for loop in loops if routine.dialect.features.has_throwaway_name else ():
        counter = loop.target
        if is_call(loop.source, "range") and isinstance(counter, Local) and len(counter.name) == 1:
            if isinstance(loop, ForEach):
                is_idle = routine.is_own(counter.name) and not routine.is_read_after(loop, counter.name)
                is_idle = is_idle and uses(counter.name, loop) == [counter]
            else:
                is_idle = [each for each in find(Local, routine.parents[loop]) if each.name == counter.name] == [
                    counter
                ]
            found += [counter] if is_idle and counter.name != "_" else []
    return found


def boxed_and_unboxed(routine: Routine) -> list[Call]:
    """`int count = Integer.valueOf(text)`."""
    settings = (each for each in routine.all(Assign) if each.target.type in NUMBERS and not each.operator)
    calls = (each.value for each in settings if isinstance(each.value, Call) and each.value.name == "valueOf")
    return [
        each
        for each in calls
        if getattr(each.owner, "name", "") in BOXES[:-2] and [argument.type for argument in each.arguments] == ["str"]
    ]


def concrete_collections(routine: Routine) -> list[Assign]:
    """Variables that are declared as an `ArrayList` or the like, where its interface would do."""
    made = (each for each in routine.each(Assign) if isinstance(each.value, New) and assigned(each))
    return [each for each in made if re.match(r"(final )?(ArrayList|HashMap|HashSet)<", each.declared)]


def single_turns(routine: Routine) -> list[While]:
    """Loops that always leave on their first turn."""
    loops = (each for each in routine.all(While) if not (each.otherwise or each.tests_last or is_endless(each)))
    return [each for each in loops if leaves(each.body.statements) and not own_jumps(each)]


def bracketed(routine: Routine) -> list[Expression]:
    """Whole tests and results that stand in parentheses of their own, on one line."""
    if routine.dialect.features.brackets_tests:
        return []
    tests = [each.test for each in routine.all(Arm)] + [each.test for each in routine.all(While)]
    values = [
        each.value
        for each in routine.all(Return)
        if each.value and not isinstance(each.value, Collection | Comprehension)
    ]
    code = routine.dialect.source.code
    return [
        each
        for each in (*tests, *values)
        if each.origin and each.origin.outer and "\n" not in code[slice(*each.origin.outer)]
    ]


def lookups_by_key(loop: ForEach) -> list[Call]:
    """In a loop over `map.keySet()`, each `map.get(key)`. There are none if one of them runs after its turn."""
    whole = loop.source.owner if isinstance(loop.source, Call) and loop.source.name == "keySet" else None
    wanted = method(whole, "get", loop.target) if isinstance(whole, Name) else None
    found = [each for each in find(Call, loop.body) if same(each, wanted)] if wanted else []
    return [] if any(runs_later(each, loop) for each in found) else found


def needless_elses(choice: If) -> int:
    """Those after a branch that leaves. Between the cases of one choice they count once, and after guards each does."""
    bodies = [each.statements for each in branches(choice)]
    count = len(list(takewhile(lambda body: leaves(body) or ends_the_program(body), bodies[:-1])))
    return count if length_of(bodies[-1]) > LONGEST_CASE else min(count, 1)


def ends_the_program(statements: Sequence[Statement]) -> bool:
    match called(statements[-1]) if statements else None:
        case Call(function=Member(owner=Global(name="sys" | "System"), name="exit")):
            return True
    return False
