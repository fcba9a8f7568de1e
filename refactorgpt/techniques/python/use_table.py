from collections.abc import Iterator, Sequence
from dataclasses import replace

from refactorgpt.code import complexity
from refactorgpt.code.comments import opened, trimmed
from refactorgpt.code.dialect import Constant
from refactorgpt.code.editing import rewrite
from refactorgpt.code.expressions import (
    Call,
    Collection,
    Compare,
    Expression,
    Global,
    Index,
    Local,
    Pair,
    is_call,
    is_literal,
    method,
)
from refactorgpt.code.nodes import Effect, Node, same
from refactorgpt.code.routine import Routine
from refactorgpt.code.statements import Assign, Statement, leaves, when
from refactorgpt.code.variables import mentions
from refactorgpt.domain.snippet import Language
from refactorgpt.techniques.base import Lesson, Move, Offer, Phase, Technique
from refactorgpt.techniques.support import holes
from refactorgpt.techniques.support.tables import Table, can_look_up_in_place, names_for, tables

EXAMPLE = """\
def tin_price(finish):
    if finish == "matt":
        return 14
    elif finish == "silk":
        return 17
    elif finish == "gloss":
        return 21
    else:
        return 12
"""


class UseTable(Technique):
    name = "use_table"
    title = "Replace Branches with a Table"
    smell = "a chain of tests picks values by one key"
    lesson = Lesson(
        ("Put each key and its values in a dictionary.", "Look the key up, and write what the branches did once."),
        "When the branches do different things, or comments explain single cases.",
        EXAMPLE,
    )
    case_of = "substitute_algorithm"
    language = Language.PYTHON
    phase = Phase.SHARE
    order = 20

    def look_at(self, routine: Routine) -> Iterator[Offer]:
        yield from self._small(routine)
        for table in tables(routine):
            is_pasted = self.dialect.is_cut
            candidates = list(names_for(table, routine))
            name = self.new_local(candidates, routine) if is_pasted else self.new_constant(candidates)
            value = _written_out(table)
            known = self._made_already(value)
            name = known or name
            only_prints = holes.only_prints_it(table.likeness.pattern, self.dialect)
            if not name or _may_have_no_hash(table.dispatch.subject, routine) or (only_prints and len(table.rows) < 5):
                continue
            use = Global(name, type="dict[]")
            new = self._lookup(table, Local(name, type="dict[]") if is_pasted else use, routine)
            if new:
                why = (
                    f"In {routine.label}, {len(table.rows)} branches only pick values by "
                    f"{self.quote(table.dispatch.subject)}. `{name}` lists them."
                )
                changes = rewrite(table.old, *([Assign(Local(name), value)] if is_pasted else []), *new)
                yield Move(
                    routine,
                    table.old,
                    why,
                    changes,
                    constants=[] if is_pasted or known else [Constant(use, value, (routine.function,))],
                    names=[name],
                )

    def _small(self, routine: Routine) -> Iterator[Offer]:
        """In a tangled function even two branches are worth saving, if it has several such. No constant is made."""
        is_tangled = complexity.cognitive(routine.function) > complexity.TOO_COMPLEX
        small = [each for each in tables(routine, 2) if len(each.rows) == 2] if is_tangled else []
        changes: dict[Node, Node | tuple[Statement, ...]] = {}
        for table in small:
            if _may_have_no_hash(table.dispatch.subject, routine):
                return
            new = self._lookup(table, _written_out(table), routine) if _kept_otherwise(table, routine) else ()
            if not new or not routine.fits(new[0], table.old[0]):
                return
            changes |= rewrite(table.old, *new)
        if small[1:]:
            why = f"In {routine.label}, {len(small)} pairs of branches only pick a value."
            yield Move(routine, [each.old[0] for each in small], why, changes)

    def _made_already(self, value: Expression) -> str:
        made = (each for each in self.program.module.body.statements if isinstance(each, Assign) and not each.origin)
        return next(
            (each.target.name for each in made if isinstance(each.target, Global) and same(each.value, value)), ""
        )

    def _lookup(self, table: Table, name: Expression, routine: Routine) -> Sequence[Statement]:
        likeness, key = table.likeness, table.dispatch.subject
        type = likeness.holes[0].type if len(likeness.holes) == 1 else ""
        if kept := _kept_otherwise(table, routine):
            return trimmed(likeness.filled([method(name, "get", key, replace(kept), type=type, effect=Effect.NONE)]))
        if table.fallback:
            default = [] if is_literal(_row(table.fallback), None) else [_row(table.fallback)]
            found: Expression = method(name, "get", key, *default, type=type, effect=Effect.NONE)
        else:
            found = Index(name, key, type=type, effect=Effect.FAILS)
        if len(likeness.holes) == 1 and len(likeness.holes[0].places) == 1 and can_look_up_in_place(table, routine):
            work = trimmed(likeness.filled([found]))
        else:
            names = holes.named(likeness, self, {*mentions(routine.body), *routine.parameters, *self.program.names})
            if not names:
                return ()
            variables = [names[hole] for hole in likeness.holes]
            work = (
                Assign(replace(row, is_bare=True) if isinstance(row := _row(variables), Collection) else row, found),
                *trimmed(likeness.filled(variables)),
            )
        rest = opened(table.dispatch.default.body) if table.dispatch.default else ()
        if table.fallback:
            return work
        return (
            [when(Compare(key, "not in", name), rest), *work]
            if leaves(rest)
            else [when(Compare(key, "in", name), work, rest)]
        )


def _may_have_no_hash(key: Expression, routine: Routine) -> bool:
    """It is taken to be of the kind that it is compared with, unless the code suggests another."""
    asked = (each for each in routine.all(Call) if is_call(each, "isinstance", "type"))
    is_of_several_kinds = not key.type and any(same(each, key) for call in asked for each in call.arguments[:1])
    is_a_container = key.type.startswith(("list", "dict", "set", "sequence"))
    return is_a_container or is_of_several_kinds or routine.dialect.may_be_own(key, "__eq__")


def _written_out(table: Table) -> Collection:
    return Collection(
        "dict", tuple(Pair(key, _row(row)) for key, row in table.rows), type="dict[]", effect=Effect.CREATES
    )


def _row(values: Sequence[Expression]) -> Expression:
    return values[0] if len(values) == 1 else Collection("tuple", tuple(values))


def _kept_otherwise(table: Table, routine: Routine) -> Local | None:
    """The variable that all branches set, if any other key leaves it as it was."""
    match table.likeness.pattern:
        case [Assign(target=Local() as target, value=value, operator="")] if value in table.likeness.holes[0].places:
            is_set = routine.is_set_before(table.old[0], target.name)
            return target if is_set and not table.dispatch.default and not table.fallback else None
    return None
