from collections.abc import Iterator, Sequence
from dataclasses import replace

from refactorgpt.code.comments import comments_in, comments_inside, stripped
from refactorgpt.code.dialect import Words
from refactorgpt.code.editing import remove, rewrite, substitute
from refactorgpt.code.effects import is_harmless, is_pure, runs_later
from refactorgpt.code.expressions import (
    Binary,
    Call,
    Choice,
    Clause,
    Collection,
    Compare,
    Comprehension,
    Expression,
    Index,
    Local,
    Member,
    Name,
    Pair,
    is_call,
    is_literal,
    literal,
    method,
)
from refactorgpt.code.loops import may_alter
from refactorgpt.code.nodes import Effect, find, same, same_run
from refactorgpt.code.routine import Routine
from refactorgpt.code.statements import Assign, Evaluate, ForEach, If, Other, Statement, assigned, called, sole
from refactorgpt.code.variables import mentions, mentions_of, stored_by, writes
from refactorgpt.domain.snippet import Language
from refactorgpt.languages.python.hazards import LOOKS
from refactorgpt.naming import values, words
from refactorgpt.techniques.base import Lesson, Move, Offer, Technique

EXAMPLE = """\
def tally(words):
    counts = {}
    for word in words:
        if word in counts:
            counts[word] += 1
        else:
            counts[word] = 1
    return counts
"""


class UseDictMethods(Technique):
    name = "use_dict_methods"
    title = "Use the Dictionary's Methods"
    smell = "a key is tested for, and then looked up"
    lesson = Lesson(
        (
            "Use `get` for a value with a default, and `setdefault` for an entry that may have to be made.",
            "Loop over `items` for keys with their values.",
        ),
        "When the default has an effect, since `get` works it out even if the key is there.",
        EXAMPLE,
    )
    case_of = "substitute_algorithm"
    language = Language.PYTHON
    order = 42

    def look_at(self, routine: Routine) -> Iterator[Offer]:
        why = f"In {routine.label}, a key is tested for and then looked up, which one call does."
        for statement in routine.each(If):
            if (
                len(statement.arms) == 1
                and not comments_inside(statement)
                and (entry := _entry(statement.arms[0].test, routine))
            ):
                then, otherwise = sole(statement.arms[0].body), sole(statement.otherwise)
                is_there = getattr(statement.arms[0].test, "operator", "") == "in"
                old: list[Statement] = (
                    [statement] if statement.otherwise or is_there else [statement, *routine.following(statement)[:1]]
                )
                if statement.otherwise:
                    new = _either(entry, *((then, otherwise) if is_there else (otherwise, then)))
                elif is_there:
                    new = _popped(entry, then)
                else:
                    new = _made_first(entry, then, old[-1]) if old[1:] else None
                if new and routine.fits(new, statement):
                    yield Move(routine, old, why, rewrite(old, new))
        for choice in routine.all(Choice):
            entry = _entry(choice.test, routine)
            if (
                entry
                and getattr(choice.test, "operator", "") == "in"
                and same(choice.then, entry)
                and is_harmless(choice.otherwise)
            ):
                yield Move(routine, [choice], why, {choice: _get(entry, choice.otherwise)})
        for loop in routine.each(ForEach):
            yield from self._items(loop, routine)
        for made in routine.all(Comprehension):
            yield from self._items_in(made, routine)

    def _items_in(self, made: Comprehension, routine: Routine) -> Iterator[Offer]:
        clause = made.clauses[0]
        key, whole = clause.target, clause.source
        entries = [each for each in find(Index, made) if same(each, Index(whole, key))]
        is_a_dict = isinstance(whole, Name | Member) and whole.type.startswith("dict") and isinstance(key, Local)
        if made.clauses[1:] or made.kind == "generator" or not entries or not is_a_dict or not isinstance(key, Local):
            return
        name = self.new_local(_names_of_values(whole, key, entries, routine), routine)
        is_steady = not any(runs_later(each, made) for each in entries)
        if name and is_steady and not may_alter([made.element, *clause.tests], whole, routine):
            new = substitute(made, {each: Local(name) for each in entries})
            is_keyed = key.name in mentions_of([new.element, *new.clauses[0].tests])
            target = Collection("tuple", (key, Local(name)), is_bare=True) if is_keyed else Local(name)
            source = method(whole, "items" if is_keyed else "values")
            new = replace(new, clauses=(Clause(target, source, new.clauses[0].tests),), origin=None)
            yield Move(routine, [made], f"In {routine.label}, a loop over keys looks each value up again.", {made: new})

    def _items(self, loop: ForEach, routine: Routine) -> Iterator[Offer]:
        source, key = loop.source, loop.target
        is_keys = isinstance(source, Call) and source.name == "keys" and not source.arguments
        whole = source.owner if isinstance(source, Call) and is_keys else source
        if (
            not isinstance(key, Local)
            or not isinstance(whole, Name | Member | Index)
            or loop.otherwise
            or key.name in writes(loop.body)
        ):
            return
        entries = [each for each in find(Index, loop.body) if same(each, Index(whole, key))]
        is_stored = any(target in entries for each in loop.body.nodes for target in stored_by(each))
        if not entries or any(runs_later(each, loop) for each in entries) or not _is_a_mapping(whole, routine):
            return
        first = loop.body.statements[0]
        is_named = isinstance(first, Assign) and bool(assigned(first)) and entries == [first.value]
        if (
            is_stored
            or not (is_keys or whole.type.startswith("dict") or (is_named and not whole.type and _is_a_key(key)))
            or may_alter([loop.body], whole, routine)
        ):
            return
        name = self.new_local(_names_of_values(whole, key, entries, routine), routine)
        body = substitute(loop.body, {each: Local(name or "") for each in entries})
        if is_named:
            name = assigned(first) if not comments_in(first) and routine.following(first) else None
            body = substitute(loop.body, remove(first))
        if name:
            is_keyed = key.name in mentions(body) or routine.is_read_after(loop, key.name)
            target = Collection("tuple", (key, Local(name)), is_bare=True) if is_keyed else Local(name)
            new = self.dialect.for_each(target, method(whole, "items" if is_keyed else "values"), body)
            yield Move(
                routine,
                [loop],
                f"In {routine.label}, a loop over keys looks each value up again.",
                rewrite([loop], new),
            )


def _entry(test: Expression, routine: Routine) -> Index | None:
    if not isinstance(test, Compare) or test.operator not in ("in", "not in") or not is_pure(test):
        return None
    is_held = isinstance(test.right, Name | Member)
    return Index(test.right, test.left) if is_held and _is_a_mapping(test.right, routine) else None


def _is_a_mapping(whole: Expression, routine: Routine) -> bool:
    """Of something that is indexed by what it holds."""
    is_other = whole.type or whole.is_foreign or routine.dialect.may_be_own(whole, "__getitem__")
    return whole.type.startswith("dict") or not is_other


def _get(entry: Index, default: Expression) -> Call:
    return method(entry.owner, "get", entry.position, *([] if is_literal(default, None) else [default]))


def _either(entry: Index, present: Statement | None, absent: Statement | None) -> Statement | None:
    if (
        not isinstance(absent, Assign)
        or absent.operator
        or not same(absent.target, entry)
        or not entry.owner.type.startswith("dict")
    ):
        return None
    if (
        isinstance(present, Assign)
        and same(present.target, entry)
        and present.operator == "+"
        and same(present.value, absent.value)
    ):
        return _added(entry, literal(0), present) if present.value.type == "int" else None
    added = called(present)
    is_started = isinstance(absent.value, Collection) and absent.value.kind == "list" and added is not None
    if (
        added
        and is_started
        and added.name == "append"
        and same(added.owner, entry)
        and same(Collection("list", added.arguments), absent.value)
    ):
        return _appended(entry, Collection("list", ()), added) if is_harmless(*added.arguments) else None
    return None


def _made_first(entry: Index, making: Statement | None, use: Statement) -> Statement | None:
    if (
        not isinstance(making, Assign)
        or making.operator
        or not same(making.target, entry)
        or not is_harmless(making.value)
    ):
        return None
    if isinstance(use, Assign) and use.operator == "+" and same(use.target, entry) and making.value.type == "int":
        return _added(entry, making.value, use) if is_harmless(use.value) else None
    added = called(use)
    return (
        _appended(entry, making.value, added)
        if added and added.name in ("append", "add") and same(added.owner, entry)
        else None
    )


def _added(entry: Index, start: Expression, update: Assign) -> Statement:
    return replace(stripped(update), operator="", value=Binary(_get(entry, start), "+", update.value), origin=None)


def _appended(entry: Index, empty: Expression, added: Call) -> Statement:
    made = method(entry.owner, "setdefault", entry.position, empty, effect=LOOKS | Effect.WRITES)
    return Evaluate(method(made, added.name, *added.arguments, effect=LOOKS | Effect.WRITES))


def _popped(entry: Index, removal: Statement | None) -> Statement | None:
    is_deleted = isinstance(removal, Other) and removal.kind == "delete" and same_run(removal.stored, [entry])
    if not is_deleted or not entry.owner.type.startswith("dict"):
        return None
    return Evaluate(method(entry.owner, "pop", entry.position, literal(None), effect=LOOKS | Effect.WRITES))


def _is_a_key(variable: Local) -> bool:
    """By its name. A list could also be indexed by its own items, but those are not called so."""
    return words.stem(variable.name)[-1:] in [("key",), ("name",), ("id",), ("k",)]


def _names_of_values(whole: Expression, key: Local, entries: Sequence[Index], routine: Routine) -> list[Words]:
    """A dictionary of `files` may hold a file under each key, or a list of them."""
    around = [routine.parents[each] for each in entries]
    if any(isinstance(each, ForEach | Clause) or is_call(each, "len", "sum") for each in around):
        return [("group",), ("values",)]
    singular, keyed = words.singular(values.of_thing(whole)), words.stem(key.name)
    is_an_object = all(isinstance(each, Member | Pair) for each in around) and _is_a_key(key)
    return [singular if singular != keyed else (), keyed[:-1] if is_an_object else (), ("value",)]
