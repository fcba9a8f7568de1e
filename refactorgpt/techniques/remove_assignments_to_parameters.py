"""Remove Assignments to Parameters: a parameter keeps what the caller gave."""

from collections.abc import Iterator

from refactorgpt.analysis import naming, words
from refactorgpt.analysis.flow import flow_of
from refactorgpt.analysis.skeleton import ATOM, LOOPS, Form, Function, Node, Variable
from refactorgpt.analysis.source import Edit
from refactorgpt.analysis.words import Words
from refactorgpt.languages.dialect import Slot
from refactorgpt.techniques.base import Offer, Technique

MOST_RENAMES = 10


class RemoveAssignmentsToParameters(Technique):
    name = "remove_assignments_to_parameters"
    absent = "no parameter is assigned to"

    def look_at(self, function: Function) -> Iterator[Offer]:
        for parameter in function.parameters:
            if parameter.writes and function.body.is_open:
                yield self._remove(function, parameter)

    def _remove(self, function: Function, parameter: Variable) -> Offer:
        dialect, old = self.dialect, parameter.name
        first = next(
            statement for statement in function.body.children if any(map(statement.contains, parameter.writes))
        )
        if (
            parameter.captured
            or parameter.pinned
            or not self.source.starts_line(first.start)
            or first.anchor.startswith("it calls")
        ):
            return self.refuse([first], f"code that runs later, or an f-string, sees the name `{old}`")
        name = self.new_local(_names(parameter), function)
        if not name:
            return self.refuse([first], f"no free name says what `{old}` becomes")
        start, rest = self._start(first, parameter, name)
        renames = [Edit(node.start, node.end, name) for node in parameter.mentions if node.start >= rest]
        why = (
            f"{function.label} overwrites its parameter `{old}`, which then no longer means what the caller "
            f"gave. `{name}` takes the new value."
        )
        callers = [node for user in dialect.functions for node in user.nodes if node.callee is function]
        is_churn = len(renames) > MOST_RENAMES or not any(
            len(flow_of(function).sources(r)) > 1 or first.assigned or first.operator for r in parameter.reads
        )
        gain = 0.5 if is_churn or _is_idiom(parameter) or _is_passed_through(parameter, callers) else 1.25
        return self.move(function, [parameter.writes[0].statement], why, gain, [start, *renames], [name])

    def _start(self, first: Node, parameter: Variable, name: str) -> tuple[Edit, int]:
        """The edit that brings in the new variable, and the offset from which it takes the parameter's place."""
        dialect, slot = self.dialect, Slot(name, parameter.type)
        value = first.get("value") if first.form is Form.ASSIGN and first["target"].variable is parameter else None
        if value and len(first.all("target")) == 1 and not any(map(value.contains, parameter.writes)):
            if not first.operator:
                return Edit(first.start, first["target"].end, dialect.declare(slot, "-").partition(" = ")[0]), first.end
            # `+=` may change a list in place, and in Java it narrows without a word.
            is_plain = (
                value.type == parameter.type
                if dialect.declares
                else first.operator in ("/", "//", "%") or value.type in ("int", "float")
            )
            if (
                is_plain
                and value.start < value.end
                and not first.effect
                and first.operator != "*" * (not dialect.declares)
            ):
                step = f"{parameter.name} {first.operator} {dialect.code(value).within(ATOM - 1)}"
                return self.source.substitute((first.start, first.end), dialect.declare(slot, step)), first.end
        at = self.source.top(first.start)
        return Edit(at, at, self.source.insert_before(first, dialect.declare(slot, parameter.name)).text), first.start


def _names(parameter: Variable) -> Iterator[Words]:
    own = words.split(parameter.name) if len(parameter.name) > 1 else ()
    statements = [write.statement for write in parameter.writes]
    values = [statement["value"] for statement in statements if statement.form is Form.ASSIGN]
    if any(around.form in LOOPS for write in parameter.writes for around in write.ancestors()):
        shrinks = any(
            {s.operator, *(v.operator for v in s.all("value"))} & {"-", "/", "//", "%", ">>"} for s in statements
        )
        yield ("remaining" if shrinks else "current", *own)
    if len(values) == 1:
        yield from (name for name in naming.from_value(values[0]) if own and set(own) < set(name))
    calls = {node.name for value in values for node in value.walk() if node.form is Form.CALL}
    is_bounded = all(value.form is Form.LITERAL for value in values) and all(
        s.block.parent and s.block.parent.children[0].operator in ("<", ">", "<=", ">=") for s in statements
    )
    if "filter" in calls:
        yield ("filtered", *own)
    if calls & {"strip", "trim", "lower", "toLowerCase", "upper", "toUpperCase", "replace"}:
        yield ("normalized", *own)
    if calls & {"min", "max"} or is_bounded:
        yield ("clamped", *own)
    yield from ((adjective, *(own or (parameter.name,))) for adjective in ("adjusted", "effective"))


def _is_passed_through(parameter: Variable, callers: list[Node]) -> bool:
    """Every caller writes `x = f(x)`, so the parameter does stand for the caller's variable."""
    is_returned = any(read.statement.form is Form.RETURN for read in parameter.reads)
    return (
        is_returned
        and bool(callers)
        and all(
            any(node.name == parameter.name for target in call.statement.all("target") for node in target.walk())
            for call in callers
        )
    )


def _is_idiom(parameter: Variable) -> bool:
    """Filling in a default, walking a linked list, or the stepping of a short formula such as Euclid's."""

    def fills_in(write: Node) -> bool:
        guard = write.statement.block.parent
        tests = (
            [guard["test"]]
            if guard and guard.form is Form.IF
            else [v for v in write.statement.all("value") if v.form in (Form.OR, Form.CHOICE)]
        )
        return any(
            node.form is Form.NOT or node.form is Form.OR or (node.form is Form.LITERAL and node.value is None)
            for test in tests
            for node in test.walk()
            if any(n.variable is parameter for n in test.walk())
        )

    is_unpacked = any(write.role != "target" for write in parameter.writes if write.statement.form is Form.ASSIGN)
    values = [value for write in parameter.writes for value in write.statement.all("value")]
    is_walked = any(value.form is Form.MEMBER and value["owner"].variable is parameter for value in values)
    return is_walked or len(parameter.name) == 1 or is_unpacked or all(map(fills_in, parameter.writes))
