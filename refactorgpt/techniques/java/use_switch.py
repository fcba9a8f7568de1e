from collections.abc import Iterator
from dataclasses import replace

from refactorgpt.code.comments import attached, bare, said, trimmed
from refactorgpt.code.conditions import Dispatch, Entry
from refactorgpt.code.editing import rewrite
from refactorgpt.code.expressions import Call, Literal
from refactorgpt.code.nodes import Effect, find, same
from refactorgpt.code.routine import Routine
from refactorgpt.code.statements import (
    Arm,
    Block,
    Break,
    Case,
    Layout,
    Statement,
    Switch,
    blocks_of,
    escapes_of,
    leaves,
    sole,
)
from refactorgpt.domain.snippet import Language
from refactorgpt.languages.java.declarations import declared_by
from refactorgpt.languages.java.dialect import JavaDialect
from refactorgpt.techniques.base import Lesson, Move, Offer, Phase, Technique
from refactorgpt.techniques.support.choices import choices

SWITCHABLE = ("int", "char", "short", "byte", "str")
EXAMPLE = """\
class Farm {
    static int legs(String animal) {
        if (animal.equals("hen")) {
            return 2;
        } else if (animal.equals("cow") || animal.equals("pig")) {
            return 4;
        } else if (animal.equals("ant")) {
            return 6;
        } else {
            return 0;
        }
    }
}
"""


class UseSwitch(Technique):
    name = "use_switch"
    title = "Use a Switch"
    smell = "a chain of tests compares one value with constants"
    lesson = Lesson(
        ("Make the value the subject of a `switch`, and each constant a case.", "Make the last `else` the default."),
        "When a branch breaks out of a loop, or the value may be null and the tests allow for that.",
        EXAMPLE,
    )
    case_of = "substitute_algorithm"
    language = Language.JAVA
    dialect: JavaDialect
    phase = Phase.DIVIDE
    order = 60

    def look_at(self, routine: Routine) -> Iterator[Offer]:
        for old, found in choices(routine):
            entries = [*found.entries, *filter(None, [found.default])]
            if isinstance(old[0], Switch) or not self._is_switchable(found, old):
                continue
            if any(
                isinstance(jump, Break) and not jump.name for entry in entries for jump in escapes_of(entry.statements)
            ):
                yield self.refuse(routine, old, "a `break` in it would leave only the switch")
                continue
            is_terse = not any(entry.body.layout.is_braced or leaves(entry.statements) for entry in entries)
            if any(isinstance(each, Switch) for each in routine.holders(old[0])) and not self.is_forced:
                # The two levels of cases and breaks could not be told apart.
                continue
            is_terse = is_terse or any(entry.values[1:] and said([entry.body.layout.note]) for entry in entries)
            if is_terse and not (self.dialect.is_modern or self.is_forced):
                # With a `break` for each branch, it would be half as long again.
                continue
            remarks = {each.children[0].children[-1]: said(each.above) for each in old[1:] if blocks_of(each)}
            cases = tuple(
                case
                for entry in entries
                for case in self._cases(entry, entry is entries[-1], remarks.get(entry.body, ()))
            )
            why = f"In {routine.label}, {len(found.entries)} tests compare {self.quote(found.subject)} with constants."
            new = Switch(found.subject, cases, effect=Effect.FAILS if found.subject.type == "str" else Effect.NONE)
            asks_again = any(same(each, found.subject) for arm in find(Arm, new) for each in arm.test.nodes)
            # A comment above the first test may speak of that case alone.
            is_disputed = asks_again or bool(attached(old[0]))
            yield Move(routine, old, why, rewrite(old, new), is_a_matter_of_taste=is_disputed)

    def _is_switchable(self, found: Dispatch, old: tuple[Statement, ...]) -> bool:
        is_typed = all(value.type == found.subject.type for entry in found.entries for value in entry.values)
        first = find(Arm, old[0])[0].test
        allows_null = any(isinstance(each.owner, Literal) for each in find(Call, first))
        return found.subject.type in SWITCHABLE and is_typed and not allows_null

    def _cases(self, entry: Entry, is_last: bool, remarks: tuple[str, ...]) -> list[Case]:
        layout = entry.body.layout
        statements, preface = trimmed(entry.statements), (*remarks, *map(bare, said(layout.preface)))
        if self.dialect.is_modern:
            only = sole(entry.body)
            is_bare = (
                only is not None
                and type(only).__name__ in ("Evaluate", "Assign", "Throw")
                and not only.above
                and not declared_by(only)
            )
            return [
                Case(
                    entry.values,
                    Block(statements, Layout(preface, is_braced=not is_bare, note=layout.note, tail=layout.tail)),
                    not entry.values,
                    False,
                )
            ]
        ending = () if leaves(statements) or (is_last and not entry.values) else (Break(),)
        body = Block(
            (*statements, *ending),
            Layout(is_braced=any(map(declared_by, statements)), note=layout.note, tail=layout.tail),
        )
        cases = [Case((value,), Block((), Layout(is_braced=False))) for value in entry.values[:-1]]
        cases.append(Case(entry.values[-1:], body, not entry.values))
        return [
            replace(cases[0], body=replace(cases[0].body, layout=replace(cases[0].body.layout, preface=preface))),
            *cases[1:],
        ]
