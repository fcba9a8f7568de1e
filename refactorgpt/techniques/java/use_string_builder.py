from collections.abc import Iterator
from dataclasses import replace

from refactorgpt.code.effects import is_harmless
from refactorgpt.code.expressions import (
    Call,
    Expression,
    Local,
    Member,
    New,
    Text,
    method,
    pieces_of,
    words_of,
)
from refactorgpt.code.nodes import Effect, Node
from refactorgpt.code.routine import Routine
from refactorgpt.code.statements import Assign, Evaluate, Statement, assigned
from refactorgpt.code.variables import mentions
from refactorgpt.domain.snippet import Language
from refactorgpt.smells import measures
from refactorgpt.techniques.base import Lesson, Move, Offer, Phase, Technique

BUILDER = "java.lang.StringBuilder"
APPENDING = Effect.READS | Effect.WRITES
EXAMPLE = """\
class Board {
    static String of(int[] marks) {
        String board = "";
        for (int mark : marks) {
            board += "[" + mark + "]";
        }
        return board;
    }
}
"""


class UseStringBuilder(Technique):
    name = "use_string_builder"
    title = "Use a StringBuilder"
    smell = "a loop adds to a string, and so copies it on every turn, or a local buffer takes locks"
    lesson = Lesson(
        ("Make the variable a `StringBuilder`, and append to it.", "Turn it into a string where it is read."),
        "When the loop also reads the text so far.",
        EXAMPLE,
    )
    language = Language.JAVA
    phase = Phase.REFINE
    order = 40

    def look_at(self, routine: Routine) -> Iterator[Offer]:
        names = _rebuilt(routine)
        is_for_all = names and all(_can_build(name, each) for each in self.routines for name in _rebuilt(each))
        for name in names if is_for_all or self.is_forced else ():
            start, *updates = routine.settings(name)
            if isinstance(start, Assign) and _can_build(name, routine):
                adds = [each for each in updates if isinstance(each, Assign)]
                changes = self._changes(start, adds, routine.readings(name), routine)
                why = f"In {routine.label}, `{name}` is copied on every turn of a loop, to add to it."
                yield Move(routine, [start, *adds], why, changes, is_faster=True)
        for setting in routine.each(Assign):
            made, name = setting.value, assigned(setting)
            is_a_buffer = (
                isinstance(made, New) and made.written == "StringBuffer" and setting.declared.endswith("StringBuffer")
            )
            new_name = name.replace("stringBuffer", "stringBuilder")
            is_free = new_name == name or new_name not in self.program.names
            if isinstance(made, New) and is_a_buffer and is_free and _stays_here(name, routine):
                builder = replace(made, written="StringBuilder", type=BUILDER)
                new = replace(
                    setting, value=builder, declared=setting.declared.replace("StringBuffer", "StringBuilder")
                )
                retyped = {use: replace(use, name=new_name, type=BUILDER) for use in routine.uses(name)}
                why = (
                    f"In {routine.label}, no other thread can see `{name}`, so the locks of a `StringBuffer` are for "
                    "nothing."
                )
                yield Move(routine, [setting], why, {**retyped, setting: new})

    def _changes(self, start: Assign, adds: list[Assign], readings: list[Local], routine: Routine) -> dict[Node, Node]:
        assert isinstance(start.target, Local)
        builder = Local(start.target.name, type=BUILDER)
        made = New(
            "StringBuilder", () if words_of(start.value) == "" else (start.value,), type=BUILDER, effect=Effect.CREATES
        )
        changes: dict[Node, Node] = {start: _like(start, Assign(builder, made, declared="StringBuilder"))}
        for adding in adds:
            chain: Expression = builder
            for piece in pieces_of(adding.value):
                chain = method(chain, "append", piece, type=BUILDER, effect=APPENDING)
            changes[adding] = _like(adding, Evaluate(chain))
        for use in readings:
            around = routine.parents[use]
            is_shown = self.dialect.printed(routine.statement_of(use)) == (use,) or (
                isinstance(around, Text) and around.pieces.index(use) > 0
            )
            is_measured = isinstance(around, Member) and around.name in ("length", "substring")
            changes[use] = (
                builder if is_shown or is_measured else method(builder, "toString", type="str", effect=Effect.READS)
            )
        return changes


def _rebuilt(routine: Routine) -> list[str]:
    targets = (each.target for each in measures.rebuilt_texts(routine))
    return list(dict.fromkeys(each.name for each in targets if isinstance(each, Local)))


def _can_build(name: str, routine: Routine) -> bool:
    """It starts as a text, is only added to, and is read once the adding is over."""
    start, *updates = routine.settings(name)
    if not isinstance(start, Assign) or not start.declared or start.group or not routine.is_own(name):
        return False
    adds = [
        each for each in updates if isinstance(each, Assign) and each.operator == "+" and each in routine.statements
    ]
    if len(adds) < len(updates) or not (isinstance(start.value, Text) or words_of(start.value) is not None):
        return False
    readings = routine.readings(name)
    loops = {routine.loop_around(each) for each in adds} - {routine.loop_around(routine.statement_of(start))}
    is_read_in_a_loop = any(loop in routine.ancestors(use) for use in readings for loop in loops if loop)
    # A chain of appends that fails half-way has added some of its pieces.
    is_handled = any(
        name in routine.liveness.on_error[each] and not is_harmless(*pieces_of(each.value)[1:]) for each in adds
    )
    is_seldom_read = len({routine.statement_of(use) for use in readings}) <= 2
    return is_seldom_read and not (is_read_in_a_loop or is_handled) and all(_can_append(each, name) for each in adds)


def _can_append(adding: Assign, name: str) -> bool:
    return name not in mentions(adding.value) and all(
        each.type not in ("char[]", "None", "") for each in pieces_of(adding.value)
    )


def _like(old: Statement, new: Statement) -> Statement:
    return replace(new, above=old.above, after=old.after, below=old.below)


def _stays_here(name: str, routine: Routine) -> bool:
    """It is only added to, and made into a string."""

    def is_used_up(use: Node) -> bool:
        member = routine.parents[use]
        call = routine.parents[member]
        if not isinstance(member, Member) or not isinstance(call, Call):
            return isinstance(member, Text)
        return "StringBuffer" not in call.type or isinstance(routine.parents[call], Evaluate) or is_used_up(call)

    return routine.is_own(name) and len(routine.settings(name)) == 1 and all(map(is_used_up, routine.readings(name)))
