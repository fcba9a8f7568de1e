"""Smells that are left when the techniques have done what they can, each with what a person could do about it."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from refactorgpt.code import complexity
from refactorgpt.code.clones import groups, unify
from refactorgpt.code.comments import comments_in
from refactorgpt.code.expressions import Call, Global, Text, is_call, words_of
from refactorgpt.code.nodes import size_of
from refactorgpt.code.program import Program
from refactorgpt.code.routine import Routine
from refactorgpt.code.statements import Assign, Handler, Other, assigned, length_of
from refactorgpt.code.variables import mentions, writes
from refactorgpt.smells import measures

LONG_FUNCTION = 50
DEEP = 5
MANY_PARAMETERS = 7
MANY_UPDATED = 4
MANY_OVERWRITTEN = 3
DENSE = 10
LARGE_COPY = 40
SQL_CALLS = ("execute", "executeQuery", "executeUpdate", "executemany", "prepareStatement")


@dataclass(frozen=True)
class Advice:
    technique: str
    """The one that a person could apply, or `advice` where it takes a change of behaviour."""
    lines: tuple[int, int]
    why: str
    weight: float
    """Roughly in the score's points, to rank it among the steps."""


def advise(program: Program) -> list[Advice]:
    routines = [routine for routine in program.routines if routine.statements]
    found = [
        each for routine in routines for each in (*_of_shape(routine), *_of_variables(routine), *_of_habits(routine))
    ]
    return [*found, *_of_copies(routines)]


def _of_shape(routine: Routine) -> Iterator[Advice]:
    lines, name = routine.lines(*routine.statements), routine.label
    cognitive, depth = complexity.cognitive(routine.function), max(map(complexity.nesting, routine.statements))
    if cognitive > complexity.TOO_COMPLEX:
        worst = max(complexity.own_statements(routine.function), key=lambda each: complexity.cost([each]))
        first, last = routine.lines(worst)
        remedy = "Return early from the innermost tests, or give" if depth >= DEEP else "Give"
        why = (
            f"{_capital(name)} has a cognitive complexity of {cognitive}, where readers start to struggle at "
            f"{complexity.TOO_COMPLEX}. Most of it is on lines {first} to {last}. {remedy} each job there a function "
            "and a name."
        )
        yield Advice("extract_method", lines, why, 2.0 * cognitive)
    elif len(routine.statements) > LONG_FUNCTION:
        why = (
            f"{_capital(name)} has {len(routine.statements)} statements. Put a heading above each of its jobs, and "
            "they can become functions."
        )
        yield Advice("extract_method", lines, why, 20.0)
    if (count := len(routine.function.parameters)) >= MANY_PARAMETERS:
        why = (
            f"{name} takes {count} parameters, which a caller can mix up. Those that belong together could be one "
            "object."
        )
        yield Advice("parameter_object", (lines[0], lines[0]), why, 5.0)
    heads = (head for statement in routine.statements for head in measures.heads(statement))
    if dense := max(
        (head for head in heads if measures.operations(head) >= DENSE), key=measures.operations, default=None
    ):
        why = (
            f"An expression in {name} has too many operations to take in at once. Give each of its parts a variable "
            "that says what it means."
        )
        yield Advice("extract_variable", routine.lines(dense), why, 3.0 * measures.operations(dense))


def _of_variables(routine: Routine) -> Iterator[Advice]:
    updates = Counter(name for each in routine.body.statements for name in writes(each))
    updated = sorted(name for name, count in updates.items() if count > 1)
    if len(updated) >= MANY_UPDATED and not routine.is_script and routine.name != "main":
        listed = ", ".join(f"`{name}`" for name in updated[:5])
        why = (
            f"The steps of {routine.label} all update the same variables ({listed}), too many to pass from function to "
            "function. As fields of an object of their own, they would let each step be a small method."
        )
        yield Advice("replace_method_with_method_object", routine.lines(*routine.statements), why, 8.0 * len(updated))
    for reuse in measures.reuses(routine)[:1]:
        why = (
            f"In {routine.label}, `{assigned(reuse)}` holds unrelated values in turn. Give each a variable that says "
            "what it is."
        )
        yield Advice("split_temporary_variable", routine.lines(reuse), why, 10.0)
    changed = sorted(routine.parameters & writes(routine.body))
    for name in (changed if len(changed) >= MANY_OVERWRITTEN else measures.overwritten_parameters(routine))[:1]:
        why = (
            f"{routine.label} overwrites its parameter `{name}`, so what it was given is lost. A variable of its own "
            "could take the changes."
        )
        yield Advice("remove_assignments_to_parameters", routine.lines(*routine.settings(name)), why, 8.0)
    stored = [each for each in routine.each(Assign) if isinstance(each.target, Global)]
    if len({each.target.key for each in stored}) > 2 and any(each.kind == "global" for each in routine.each(Other)):
        why = (
            f"{routine.label} sets several globals, so no reader can tell from a call what it changes. They could be "
            "the fields of a class."
        )
        yield Advice("advice", routine.lines(*stored), why, 6.0)


def _of_habits(routine: Routine) -> Iterator[Advice]:
    for handler in routine.all(Handler):
        if (
            not handler.body.statements
            and not comments_in(handler.body)
            and set(handler.caught) <= {"Exception", "Throwable", "BaseException"}
        ):
            why = (
                f"{_capital(routine.label)} swallows every error here, its own bugs too. Catch only what is expected, "
                "and say why it can be ignored."
            )
            yield Advice("advice", routine.lines(handler), why, 6.0)
    for call in routine.all(Call):
        query = call.arguments[0] if call.name in SQL_CALLS and call.arguments else None
        if (
            isinstance(query, Text)
            and mentions(query)
            and any("'" in (words_of(piece) or "") for piece in query.pieces)
        ):
            why = (
                "A value is pasted into an SQL statement, where a quote in it changes the query. Pass it as a "
                "parameter."
            )
            yield Advice("advice", routine.lines(call), why, 15.0)
        elif is_call(call, "eval") and call.arguments and is_call(call.arguments[0], "input"):
            yield Advice(
                "advice",
                routine.lines(call),
                "`eval` runs whatever the user types. `int`, `float` or `ast.literal_eval` would only read it.",
                15.0,
            )


def _of_copies(routines: list[Routine]) -> Iterator[Advice]:
    for copies in groups(routines, LARGE_COPY)[:4]:
        likeness = unify([copy.statements for copy in copies])
        if likeness and length_of(copies[0].statements) > 2 and len(likeness.holes) < 4:
            others = ", ".join(str(copy.routine.lines(*copy.statements)[0]) for copy in copies[1:])
            why = (
                f"These statements stand again, nearly unchanged, from line {others}. One function could serve all, "
                "if its results became one object."
            )
            yield Advice(
                "extract_method", copies[0].routine.lines(*copies[0].statements), why, size_of(copies[0].statements) / 2
            )
            return


def _capital(text: str) -> str:
    return text[:1].upper() + text[1:]
