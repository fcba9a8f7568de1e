"""Guard Clauses: the short case leaves at once, so that the long one needs no nesting."""

from collections.abc import Iterator

from refactorgpt.analysis import complexity
from refactorgpt.analysis.effects import is_harmless
from refactorgpt.analysis.skeleton import LOOPS, Form, Function, Node, Scope, Variable, always_leaves, arms
from refactorgpt.analysis.source import Edit
from refactorgpt.techniques.base import Offer, Technique


class GuardClauses(Technique):
    name = "guard_clauses"
    absent = "no condition holds the rest of its function or loop"

    def look_at(self, function: Function) -> Iterator[Offer]:
        yield from self._direct_returns(function)
        for statement in function.statements:
            is_own = statement.form is Form.IF and not statement.is_chained and statement.block.is_open
            if is_own and self.source.owns_lines(statement) and not self.dialect.is_driver(function):
                yield from self._flatten(function, statement)

    def _flatten(self, function: Function, statement: Node) -> Iterator[Offer]:
        dialect, test, then, otherwise = self.dialect, statement["test"], statement["then"], statement.get("otherwise")
        leave, place = self._way_out(function, statement), [statement]
        if otherwise and always_leaves(then.children) and _is_short(then.children) and otherwise.name != "chain":
            guard, rest = dialect.branch([(dialect.code(test).text, dialect.body(then))]), otherwise
        elif otherwise and otherwise.name != "chain" and _is_short(otherwise.children):
            ending = "" if always_leaves(otherwise.children) else leave
            if ending is None:
                return
            guard, rest = (
                dialect.branch([(dialect.negate(test).text, f"{dialect.body(otherwise)}\n{ending}".strip())]),
                then,
            )
        elif (
            not otherwise
            and always_leaves(then.children)
            and len(after := statement.following) == 1
            and always_leaves(after)
            and _is_short(after)
        ):
            guard, rest = (
                dialect.branch([(dialect.negate(test).text, dialect.passage(after, with_comments=True))]),
                then,
            )
            place += after
        elif not otherwise and leave and complexity.cost(then.children) >= 3 and len(then.children) > 1:
            guard, rest = dialect.branch([(dialect.negate(test).text, leave)]), then
        else:
            return
        eased = complexity.cost(rest.children, 1) - complexity.cost(rest.children)
        text = f"{guard}\n{dialect.body(rest)}"
        if not rest.children or not (eased or otherwise) or not self.keeps_comments(place, text):
            return
        is_lone = len(rest.children) == 1 and rest.children[0].form is Form.IF and not otherwise and len(place) == 1
        gain = 0.3 if not eased or is_lone else 0.4 + 0.45 * (eased + bool(otherwise))
        why = (
            f"In {function.label}, the main work stands inside {self.quote(test)}. "
            "With the other case handled first, it needs no nesting."
        )
        yield self.move(function, place, why, min(gain, 3.5), [self.source.replace(place, text)])

    def _way_out(self, function: Function, statement: Node) -> str | None:
        """The jump that does what reaching the end of this statement does."""
        around = statement.block.parent
        if statement.following:
            return None
        if around and around.form in LOOPS and statement.block.role == "body":
            return self.dialect.statement("continue")
        gives_nothing = not any(s.form is Form.RETURN and s.children for s in function.statements)
        return (
            self.dialect.give()
            if not around and gives_nothing and not function.is_script and not function.is_constructor
            else None
        )

    def _direct_returns(self, function: Function) -> Iterator[Offer]:
        """`result = a` in every arm, then `return result`."""
        *before, branching, last = [function.body] * 2 + function.body.children
        variable = last["value"].variable if last.form is Form.RETURN and last.children else None
        if not variable or variable.scope is not Scope.LOCAL or variable.captured or branching.form is not Form.IF:
            return
        if self.dialect.declares and variable.type != function.returns:
            return
        endings: list[Node] = []
        is_total = _collect(branching, variable, endings)
        if len(endings) < 2 or not self.source.owns_lines(last):
            return
        edits = [Edit(ending.start, ending["value"].outer[0], "return ") for ending in endings]
        others = [
            node
            for node in variable.mentions
            if not any(node is e["target"] for e in endings) and node is not last["value"]
        ]
        setting = others[0].statement if len(others) == 1 and others[0].statement in before else None
        value = setting.get("value") if setting else None
        if others and (
            not setting
            or not self.source.owns_lines(setting)
            or (value and value.form is not Form.LITERAL)
            or not is_harmless(setting["target"])
        ):
            return
        if setting and (is_total or value):
            edits.append(self.source.remove([setting]))
        if is_total:
            edits.append(Edit(self.source.line_end(branching.end), self.source.line_end(last.end), ""))
        elif value:
            edits.append(self.dialect.put(self.dialect.code(value), last["value"]))
        if (is_total or value) and not (
            is_total and self.source.comments(branching.end, self.source.line_end(last.end))
        ):
            why = (
                f"`{variable.name}` only carries the answer to the end of {function.label}. "
                "Each case can return its own."
            )
            yield self.move(function, [branching, last], why, 0.3 + 0.25 * len(endings), edits)


def _is_short(statements: list[Node]) -> bool:
    return 0 < len(statements) <= 2 and not complexity.cost(statements)


def _collect(branching: Node, variable: Variable, endings: list[Node]) -> bool:
    """Finds the assignments that end its arms, and says whether every way through it leaves or ends in one."""
    found = arms(branching)
    is_total = found[-1][0] is None
    for _, block in found:
        last = block.children[-1] if block.children else block
        if last.assigned is variable and not last.type:
            endings.append(last)
        elif last.form is Form.IF:
            is_total &= _collect(last, variable, endings)
        else:
            is_total &= always_leaves(block.children)
    return is_total
