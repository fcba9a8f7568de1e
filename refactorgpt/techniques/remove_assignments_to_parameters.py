"""Remove Assignments to Parameters: a parameter keeps what the caller gave, and a new variable takes what it
becomes.
"""

from collections.abc import Iterator

from refactorgpt.analysis import naming, words
from refactorgpt.analysis.skeleton import LOOPS, Form, Function, Node, Variable
from refactorgpt.analysis.source import Edit
from refactorgpt.analysis.words import Words
from refactorgpt.languages.dialect import Slot
from refactorgpt.techniques.base import Offer, Technique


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
        later = [node for node in parameter.mentions if node.start >= first.start]
        if first.assigned is parameter and not any(map(first["value"].contains, parameter.writes)):
            later = [node for node in later if node.start >= first.end]
            edits = [
                Edit(
                    first.start,
                    first["target"].end,
                    dialect.declare(Slot(name, parameter.type), "-").partition(" = ")[0],
                )
            ]
        else:
            at = self.source.top(first.start)
            edits = [
                Edit(at, at, self.source.insert_before(first, dialect.declare(Slot(name, parameter.type), old)).text)
            ]
        edits += [Edit(node.start, node.end, name) for node in later]
        why = (
            f"{function.label} overwrites its parameter `{old}`, which then no longer means what the caller "
            f"gave. `{name}` takes the new value."
        )
        callers = [node for user in dialect.functions for node in user.nodes if node.callee is function]
        return self.move(
            function,
            [parameter.writes[0].statement],
            why,
            0.5 if _is_idiom(parameter) or _is_passed_through(parameter, callers) else 1.25,
            edits,
            [name],
        )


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
    """Filling in a default, or the stepping of a short formula such as Euclid's."""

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
    return len(parameter.name) == 1 or is_unpacked or all(map(fills_in, parameter.writes))
