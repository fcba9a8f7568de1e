import re
from collections.abc import Iterator
from dataclasses import replace

from refactorgpt.code.comments import attached, comments_in, gap, is_blank, stripped
from refactorgpt.code.editing import remove, rewrite, substitute
from refactorgpt.code.effects import commutes, effect_of, is_conditional
from refactorgpt.code.expressions import (
    NUMBERS,
    Binary,
    Call,
    Collection,
    Expression,
    Literal,
    Local,
    New,
    Text,
    is_local,
)
from refactorgpt.code.nodes import Effect, Node
from refactorgpt.code.routine import Routine
from refactorgpt.code.statements import Arm, Assign, Block, Return, Statement, Throw, assigned, blocks_of
from refactorgpt.code.variables import reads, uses, writes, writes_of
from refactorgpt.naming import values, words
from refactorgpt.techniques.base import Lesson, Move, Offer, Technique

EMPTY = re.compile(
    r"(?i)_*(te?mp|str|val|value|var|res|result|ret|retval|rv|ans|answer|out|output|flag|ok|cond|check)_?\d*"
)
CONVERSIONS = ("int", "float", "min", "max", "strip", "lower", "upper", "trim")
EXAMPLE = """\
def area(width, height):
    result = width * height
    return result
"""
IN_JAVA = """\
class Rectangle {
    static int area(int width, int height) {
        int result = width * height;
        return result;
    }
}
"""


class InlineTemp(Technique):
    name = "inline_temp"
    title = "Inline Temp"
    smell = "a variable is used once and its name adds nothing"
    lesson = Lesson(
        (
            "Check that the variable is read once, and that nothing in between changes what it was made of.",
            "Put its value where it is read, and delete it.",
        ),
        "When its name explains the value, or its type converts it.",
        EXAMPLE,
        IN_JAVA,
    )
    order = 22
    clears_up = True

    def look_at(self, routine: Routine) -> Iterator[Offer]:
        for setting in routine.each(Assign):
            name, rest = assigned(setting), routine.following(setting)
            if not name or not rest or not routine.is_own(name):
                continue
            if isinstance(setting.value, Local) and setting.value.type == setting.target.type:
                yield from self._copy(setting, name, routine)
            user = rest[0]
            found = [use for use in uses(name, user) if use not in user.targets]
            is_last_use = isinstance(user, Return) or assigned(user) == name or not routine.is_read_after(user, name)
            if (
                len(found) == 1
                and is_last_use
                and name in reads(user)
                and name not in routine.liveness.on_error[user]
                and (self.is_forced or self._adds_nothing(setting, user, found[0], routine))
            ):
                yield self._inlined(setting, user, found[0], routine)
            elif self.is_forced and not found and len(routine.readings(name)) == 1:
                yield self.refuse(routine, [setting], f"`{name}` would be worked out at another time")

    def _adds_nothing(self, setting: Assign, user: Statement, use: Local, routine: Routine) -> bool:
        around, value = routine.parents[use], setting.value
        if setting.declared and not self.dialect.features.has_static_types:
            # A hint that nothing demands is there for a type checker.
            return False
        if isinstance(user, Return | Throw) and around is user:
            return not comments_in(user) and "noqa" not in setting.after and not _is_one_of_a_kind(setting, routine)
        if assigned(user) == use.name:
            if (attached(setting) and gap(user.above)) or not is_blank(setting.after):
                # The comment speaks of the first step alone.
                return False
            is_converted = isinstance(around, Call) and around.name in CONVERSIONS and routine.parents[around] is user
            return is_converted or (
                isinstance(routine.parents[around], Call) and getattr(around, "name", "") in CONVERSIONS
            )
        if isinstance(around, Assign) and words.stem(use.name) == ("new", *values.of_thing(around.target)):
            return not around.operator and len(routine.settings(use.name)) == 1
        is_whole = isinstance(around, Arm | Assign) or isinstance(value, Text | Literal) or value.size <= 8
        is_input = bool(effect_of(value) & (Effect.ASKS | Effect.WRITES)) and not isinstance(around, Assign)
        is_input = is_input and not _reports_success(setting, around)
        is_alone = len(routine.settings(use.name)) == 1
        return (
            bool(EMPTY.fullmatch(use.name))
            and is_whole
            and is_alone
            and not is_input
            and not isinstance(value, Literal)
            and not _has_a_twin(setting, around, routine)
        )

    def _inlined(self, setting: Assign, user: Statement, use: Local, routine: Routine) -> Offer:
        place, value = [setting, user], self._as_held(setting, user, use, routine)
        if value is None:
            return self.refuse(routine, place, f"the type of `{use.name}` changes the value")
        in_a_block = any(use in body.nodes for body in blocks_of(user)) or isinstance(routine.parents[use], Block)
        if (
            in_a_block
            or not commutes(value, use, user, routine.private)
            or (is_conditional(use, user) and not self.is_forced)
        ):
            return self.refuse(routine, place, f"`{use.name}` would be worked out at another time")
        new = substitute(stripped(user), {use: value})
        if isinstance(new, Assign) and assigned(new) == use.name:
            new = replace(new, declared=setting.declared, origin=None if setting.declared else new.origin)
        was_long = not routine.fits(stripped(setting), setting) and routine.parents[use] is user
        if not was_long and not routine.fits(new, user):
            return self.refuse(routine, place, f"the line would be too long with the value of `{use.name}` in it")
        why = f"In {routine.label}, `{use.name}` is read once, and its name adds nothing."
        others = (each for each in routine.each(Assign) if each is not setting and assigned(each) == use.name)
        finishes_a_move = not user.origin and assigned(user) == use.name
        is_whole = routine.parents[use] is user or finishes_a_move
        is_plain = is_whole and all(routine.is_read_after(each, use.name) for each in others)
        explains = isinstance(value, Binary) and not EMPTY.fullmatch(use.name) and bool(setting.origin and user.origin)
        return Move(routine, place, why, rewrite(place, new), is_a_matter_of_taste=explains or not is_plain)

    def _as_held(self, setting: Assign, user: Statement, use: Local, routine: Routine) -> Expression | None:
        value, type = setting.value, setting.target.type
        is_returned = routine.parents[use] is user and isinstance(user, Return)
        if (
            is_returned
            and isinstance(value, Collection)
            and value.kind == "array"
            and value.type == type
            and not value.origin
        ):
            return replace(value, is_bare=False)
        if is_returned and not getattr(value, "is_bare", False):
            is_numeric = bool({type, value.type} & NUMBERS)
            if routine.function.result == type or (
                not is_numeric and value.type and "<>" not in getattr(value, "written", "")
            ):
                return value
        if _reports_success(setting, routine.parents[use]):
            return value
        converted = self.dialect.converted(value, type)
        return value if converted is value else None

    def _copy(self, setting: Assign, name: str, routine: Routine) -> Iterator[Offer]:
        """A second name for a variable, where neither changes while both are in use."""
        other, rest = setting.value, routine.following(setting)
        assert isinstance(other, Local)
        is_steady = not {name, other.name} & writes_of(rest) and not routine.is_read_beyond(rest, name)
        is_empty = (
            EMPTY.fullmatch(name)
            or re.fullmatch(rf"(?i)(te?mp)?_?{other.name}_?(te?mp|\d)?", name)
            or not setting.origin
            or not routine.function.origin
            or _is_left_over(name, routine)
        )
        if (
            is_steady
            and is_empty
            and is_blank(setting.after)
            and not attached(setting)
            and other.name not in writes(setting) | routine.function.pinned
        ):
            changes = {use: replace(other, origin=None) for use in uses(name, *rest)}
            why = f"In {routine.label}, `{name}` only copies `{other.name}`."
            is_named = bool(setting.origin) and _is_left_over(name, routine)
            yield Move(routine, [setting], why, {**changes, **remove(setting)}, is_a_matter_of_taste=is_named)


def _is_left_over(name: str, routine: Routine) -> bool:
    """It was set in several places, and other moves have taken all but one away."""
    read = routine.function.origin.node if routine.function.origin else None
    return len(routine.settings(name)) == 1 < sum(assigned(each) == name for each in (read.nodes if read else ()))


def _reports_success(setting: Assign, around: Node) -> bool:
    """A `boolean` from code that is not here, which is all of a test. A getter may be generic, and need its type."""
    call = setting.value
    is_an_order = isinstance(call, Call) and call.is_foreign and not call.name.startswith("get")
    return is_an_order and setting.target.type == "bool" and isinstance(around, Arm)


def _has_a_twin(setting: Assign, around: Node, routine: Routine) -> bool:
    """The argument beside it is named on the line above."""
    earlier = [assigned(each) for each in routine.preceding(setting)[-1:]]
    return isinstance(around, Call | New) and any(is_local(each, name) for each in around.arguments for name in earlier)


def _is_one_of_a_kind(setting: Assign, routine: Routine) -> bool:
    """It is the last of several steps that each update the variable, and reads best like the others."""
    earlier = routine.preceding(setting)[-1:]
    return any(writes(each) == writes(setting) and isinstance(each, Assign) for each in earlier) and bool(
        reads(setting) & writes(setting)
    )
