from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from refactorgpt.code.conditions import join
from refactorgpt.code.effects import effect_of, is_pure
from refactorgpt.code.expressions import (
    NUMBERS,
    PLAIN,
    Call,
    Compare,
    Expression,
    Form,
    Global,
    Literal,
    Local,
    Logical,
    Member,
    New,
    Not,
    Text,
    call,
    is_literal,
    literal,
    method,
    words_of,
)
from refactorgpt.code.nodes import Effect, find, same
from refactorgpt.code.routine import Routine
from refactorgpt.code.statements import With
from refactorgpt.domain.snippet import Language
from refactorgpt.languages.java import types
from refactorgpt.smells import measures
from refactorgpt.techniques.base import Lesson, Move, Offer, Technique

MEANS_NONE = {("==", 0): True, ("<", 1): True, ("<=", 0): True, ("!=", 0): False, (">", 0): False, (">=", 1): False}
LEAST_LETTERS = 5
LEAST_RANGE = 4
BUILDERS = ("java.lang.StringBuilder", "java.lang.StringBuffer")
MEANS_ABSENT = {("==", -1): True, ("<", 0): True, ("!=", -1): False, (">", -1): False, (">=", 0): False}
EXAMPLE = """\
class Words {
    static boolean isAddress(String text) {
        return text.length() > 0 && text.indexOf("@") != -1;
    }
}
"""


class UseLibraryCall(Technique):
    name = "use_library_call"
    title = "Say It with the Library"
    smell = "the JDK has a call for what is spelled out"
    lesson = Lesson(
        (
            "Use `isEmpty` for a size of zero, and `contains` for an index that is only tested.",
            "Leave out arguments and pieces that change nothing.",
        ),
        "When the value may be null, and the longer form allows for that.",
        EXAMPLE,
    )
    language = Language.JAVA
    order = 78

    def look_at(self, routine: Routine) -> Iterator[Offer]:
        found: dict[Expression, Expression | None] = {old: self._test(old) for old in routine.all(Compare)}
        found |= {old: self._call(old) for old in routine.all(Call)}
        found |= {old: _text(old) for old in routine.all(Text) if len(set(routine.lines(old))) == 1}
        found |= {old: new for old in routine.all(New) if (new := _made(old)) and not self._minds_identity(old.type)}
        found |= {old: _without_null_test(old) or _as_range(old) or _among_letters(old) for old in routine.all(Logical)}
        found |= {old: _parsed(old) for old in measures.boxed_and_unboxed(routine)}
        for old, new in found.items():
            if new:
                why = f"{self.quote(old)} says no more than {self.quote(new)}."
                yield Move(routine, [old], why, {old: new}, is_a_matter_of_taste=_needs_the_index_too(old, routine))

    def _minds_identity(self, type: str) -> bool:
        """Whether the file may tell a new object of this type from an equal one that is shared."""
        module, kinds = self.program.module, {type, "java.lang.Object"}
        compared = (each for each in find(Compare, module) if each.operator in ("==", "!="))
        locks = (item for each in find(With, module) for item in each.items)
        is_locked = any(each.type in kinds for each in find(Expression, *locks))
        is_compared = any({each.left.type, each.right.type} <= kinds for each in compared)
        return is_locked or is_compared or "IdentityHashMap" in self.dialect.identifiers

    def _test(self, test: Compare) -> Expression | None:
        asked = (
            test.operator,
            test.right.value if isinstance(test.right, Literal) and test.right.type == "int" else None,
        )
        left, whole = test.left, self.dialect.measured(test.left)
        if whole and isinstance(left, Call) and asked in MEANS_NONE:
            empty = replace(
                left, function=Member(whole, "isEmpty", effect=left.function.effect), type="bool", origin=None
            )
            return empty if MEANS_NONE[asked] else Not(empty)
        if (
            isinstance(left, Call)
            and left.name == "indexOf"
            and left.owner
            and len(left.arguments) == 1
            and asked in MEANS_ABSENT
        ) and (left.owner.type == left.arguments[0].type == "str" or types.is_a(left.owner.type, "List")):
            found = method(left.owner, "contains", *left.arguments, type="bool", effect=effect_of(left) & ~Effect.ACTS)
            return Not(found) if MEANS_ABSENT[asked] else found
        return None

    def _call(self, call: Call) -> Expression | None:
        match call.name, call.owner, call.arguments:
            case "equals", Expression(type="str") as owner, [other] if is_literal(other, ""):
                return method(owner, "isEmpty", type="bool", effect=call.function.effect)
            case "substring", Expression(type="str") as owner, [start, end] if same(
                self.dialect.measured(end), owner
            ) and is_pure(owner):
                return replace(call, arguments=(start,), origin=None)
            case "println", Member(name="out" | "err"), [only] if is_literal(only, ""):
                return replace(call, arguments=(), origin=None)
            case "intValue", Call(
                name="valueOf", owner=Global(name="Integer"), arguments=[Expression(type="str") as text]
            ), []:
                return method(Global("Integer"), "parseInt", text, type="int", effect=Effect.FAILS)
            case "length" | "substring", Call(name="toString", owner=Local(type=type) as builder), given if (
                type in BUILDERS and is_pure(*given)
            ):
                return method(builder, call.name, *given, type=call.type)
            case "toString", Expression(type="str") as owner, [] if isinstance(owner, Text | Literal):
                return owner
        return None


def _needs_the_index_too(test: Expression, routine: Routine) -> bool:
    asked = [each for each in test.children if isinstance(each, Call) and each.name == "indexOf"]
    return any(each is not other and same(each, other) for each in asked for other in routine.all(Call))


def _without_null_test(test: Logical) -> Expression | None:
    """`instanceof` is false for null."""
    for at, pair in enumerate(pairwise(test.operands) if test.operator == "and" else ()):
        match pair:
            case Compare(left=left, operator="!=", right=right), Form(operands=[subject, *_], pieces=[_, asking, *_]):
                if is_literal(right, None) and same(left, subject) and "instanceof" in asking and is_pure(left):
                    return join("and", [*test.operands[:at], *test.operands[at + 1 :]])
    return None


def _among_letters(test: Logical) -> Expression | None:
    """For a long row of comparisons of one character."""
    tests = [each for each in test.operands if isinstance(each, Compare) and each.operator == "=="]
    letters = [each.right.value for each in tests if isinstance(each.right, Literal) and each.right.type == "char"]
    if test.operator != "or" or len(letters) < max(LEAST_LETTERS, len(test.operands)):
        return None
    subject, known = tests[0].left, "".join(map(str, letters))
    is_plain = subject.type == "char" and is_pure(subject) and known.isprintable()
    if not is_plain or not all(same(each.left, subject) for each in tests):
        return None
    return Compare(method(literal(known), "indexOf", subject, type="int", effect=Effect.NONE), ">=", literal(0))


def _as_range(test: Logical) -> Expression | None:
    """For comparisons of one variable with numbers that follow each other."""
    tests = [each for each in test.operands if isinstance(each, Compare) and each.operator == "=="]
    numbers = [each.right.value for each in tests if isinstance(each.right, Literal) and type(each.right.value) is int]
    if test.operator != "or" or len(numbers) < max(LEAST_RANGE, len(test.operands)):
        return None
    subject = tests[0].left
    is_plain = isinstance(subject, Local) and subject.type == "int" and all(same(each.left, subject) for each in tests)
    if not is_plain or numbers != list(range(numbers[0], numbers[0] + len(numbers))):
        return None
    return join("and", [Compare(subject, ">=", tests[0].right), Compare(subject, "<=", tests[-1].right)])


def _parsed(boxing: Call) -> Expression:
    type = types.UNBOXED[boxing.type]
    assert boxing.owner
    return method(boxing.owner, f"parse{type.capitalize()}", *boxing.arguments, type=type, effect=Effect.FAILS)


def _made(old: New) -> Expression | None:
    if old.type in types.UNBOXED and len(old.arguments) == 1 and old.arguments[0].type != "double":
        return method(Global(old.written), "valueOf", *old.arguments, type=old.type, effect=Effect.FAILS)
    is_empty = old.type == "str" and [words_of(each) for each in old.arguments] in ([], [""])
    return Literal("", type="str") if is_empty and not old.members else None


def _text(old: Text) -> Expression | None:
    if len(old.pieces) == 2 and words_of(old.pieces[0]) == "" and old.pieces[1].type in NUMBERS:
        return call("String.valueOf", old.pieces[1], type="str", effect=Effect.NONE)
    kept = tuple(_unconverted(piece) for piece in old.pieces if words_of(piece) != "")
    is_still_text = len(kept) > 1 and any(piece.type == "str" for piece in kept[:2])
    return replace(old, pieces=kept, origin=None) if kept != old.pieces and is_still_text else None


def _unconverted(piece: Expression) -> Expression:
    """`+` turns a number into text by itself."""
    match piece:
        case Call(name="valueOf", owner=Global(name="String"), arguments=[value]) if value.type in PLAIN:
            return value
        case Call(name="toString", owner=Global(name=box), arguments=[value]) if types.BOXES.get(value.type) == box:
            return value
    return piece
