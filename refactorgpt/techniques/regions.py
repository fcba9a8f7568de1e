"""What it takes to move some statements into a function of their own: what goes in, what comes out, what forbids it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property

from refactorgpt.analysis.effects import effect_of
from refactorgpt.analysis.flow import Flow, flow_of, variables_written
from refactorgpt.analysis.skeleton import (
    LOOPS,
    Effect,
    Form,
    Function,
    Node,
    Variable,
    always_leaves,
    is_last_in,
    jump_target,
    statements_in,
    walk,
)
from refactorgpt.analysis.source import Edit
from refactorgpt.languages.dialect import Code, Dialect, Helper, Slot

MOST_PARAMETERS = 5


class Exit(Enum):
    FALLS = auto()
    """Control goes on to what follows. A `return` or `continue` in it only skips its own rest."""
    RETURNS = auto()
    """Its host returns whatever it does."""
    GUARDS = auto()
    """It either falls through, or makes its host return one fixed value."""


@dataclass
class Region:
    dialect: Dialect
    host: Function
    statements: Sequence[Node]

    @cached_property
    def nodes(self) -> list[Node]:
        return list(walk(self.statements))

    @cached_property
    def variables(self) -> list[Variable]:
        return list(dict.fromkeys(node.variable for node in self.nodes if node.variable and node.variable.is_local))

    @cached_property
    def outputs(self) -> list[Variable]:
        flow, last = flow_of(self.host), self.statements[-1]
        written = [v for v in variables_written(list(self.statements)) if v.is_local and not self._holds_all_of(v)]
        written += [
            v for v in variables_written(list(self.statements)) if v.is_local and v not in written and self._recurs(v)
        ]
        target = last.block.parent if self.jumps and last.block.parent else last
        return (
            []
            if self.exit is Exit.RETURNS
            else [
                v
                for v in written
                if flow.is_read_after(last, v) or (self.jumps and target is not last and flow.is_read_after(target, v))
            ]
        )

    @cached_property
    def inputs(self) -> list[Variable]:
        own = Flow(list(self.statements))
        needed = [
            v
            for v in self.variables
            if v is not self.host.receiver and not self.declares(v) and own.is_needed_on_entry(v, v in self.outputs)
        ]
        return sorted(needed, key=self.host.variables.index)

    @cached_property
    def exit(self) -> Exit | None:
        returns = [jump for jump in self.jumps if jump.form is Form.RETURN]
        last = self.statements[-1]
        if not self.jumps:
            return Exit.FALLS
        if len(returns) < len(self.jumps):
            loop = last.block.parent
            skips = all(jump.form is Form.CONTINUE and jump_target(jump) is loop for jump in self.jumps)
            return Exit.FALLS if skips and not last.following else None
        if is_last_in(last, self.host.body) and not any(jump.children for jump in returns):
            return Exit.FALLS
        if always_leaves(list(self.statements)) or is_last_in(last, self.host.body):
            return Exit.RETURNS
        values = {repr(jump["value"].value) if jump.children else "" for jump in returns}
        is_fixed = len(values) == 1 and all(value.form is Form.LITERAL for jump in returns for value in jump.children)
        return Exit.GUARDS if is_fixed else None

    def declares(self, variable: Variable) -> bool:
        return any(node.declares and self._holds(node) for node in variable.mentions)

    def obstacle(self) -> str | None:
        first, last, source = self.statements[0], self.statements[-1], self.dialect.source
        if anchor := next((node.anchor for node in self.nodes if node.anchor), None):
            return anchor
        if not first.block.is_open or not source.owns_lines(first, last):
            return "it shares its lines with other code"
        if self.host.is_script and any(
            s.end <= f.start < t.start
            for s, t in zip(self.statements, self.statements[1:], strict=False)
            for f in self.dialect.functions
        ):
            return "a definition stands in the middle of it"
        if self.exit is None or (self.jumps and self.outputs):
            return "it leaves early in a way that a call cannot pass on"
        if len(self.outputs) > self.dialect.most_results:
            return f"the code after it needs {len(self.outputs)} of its variables"
        for variable in self.variables:
            is_set_here = any(map(self._holds, variable.writes))
            if (
                variable.captured
                and not self._holds_all_of(variable)
                and (is_set_here or (len(variable.writes) > 1 and not self.host.is_script))
            ):
                return f"other code that runs later sees `{variable.name}`"
            if self.host.is_script and variable.pinned and is_set_here:
                return f"`{variable.name}` is used by functions too"
        if unset := [v for v in self.inputs if not flow_of(self.host).is_set_before(first, v)]:
            return f"`{unset[0].name}` may not be set yet"
        is_guarded = any(around.form is Form.TRY or around.name == "With" for around in first.ancestors())
        if (
            is_guarded
            and effect_of(*self.statements) & Effect.FAILS
            and any(v.is_local and not self._holds_all_of(v) for v in variables_written(list(self.statements)))
        ):
            return "a handler could see a variable that was only half updated"
        return None

    def helper(self, extra: Sequence[Slot] = (), without: Iterable[Variable] = (), comment: str = "") -> Helper:
        """It has no name yet."""
        results = tuple(variable.type for variable in self.outputs)
        if self.exit is not Exit.FALLS:
            results = (self.host.returns,) if self.exit is Exit.RETURNS else (self.dialect.boolean,)
        parameters = (*(self.dialect.slot(v) for v in self.inputs if v not in set(without)), *extra)
        return Helper((), self.host, parameters, results, tuple(self.statements), comment)

    def body(self, edits: Iterable[Edit] = ()) -> str:
        dialect, edits, last = self.dialect, list(edits), self.statements[-1]
        ending = dialect.give(", ".join(variable.name for variable in self.outputs)) if self.outputs else ""
        for jump in self.jumps if self.exit is not Exit.RETURNS else ():
            edits.append(Edit(jump.start, jump.end, dialect.give(dialect.false if self.exit is Exit.GUARDS else "")))
        if self.exit is Exit.GUARDS:
            ending = dialect.give(dialect.true)
        elif [last.assigned] == self.outputs:
            edits.append(Edit(last.start, last["value"].outer[0], "return "))
            ending = ""
        mentioned = {
            node.variable for node in self.nodes if ending or node is not last.get("target") or not self.outputs
        }
        outside = [v for v in self.variables if v not in self.inputs and not self.declares(v) and v in mentioned]
        opening = [dialect.declare(dialect.slot(variable), None) for variable in outside if dialect.declares]
        for variable in outside if dialect.declares else ():
            first = next(node for node in self.nodes if node.variable is variable).statement
            if first in self.statements and first.assigned is variable and first is not last:
                opening.remove(declaration := dialect.declare(dialect.slot(variable), None))
                edits.append(Edit(first.start, first["target"].end, declaration.rstrip(";")))
        return "\n".join(filter(None, [*opening, dialect.passage(self.statements, edits), ending]))

    def call(self, code: Code) -> str:
        """What stands in its place."""
        dialect = self.dialect
        if self.exit is Exit.GUARDS:
            return dialect.branch([(dialect.invert(code).text, dialect.source.text(self.jumps[0]))])
        if self.exit is Exit.RETURNS:
            return (
                dialect.give(code.text)
                if self.host.returns != "void"
                else f"{dialect.statement(code.text)}\n{dialect.give()}"
            )
        later = [v for v in self.variables if self.declares(v) and v not in self.outputs and not self._holds_all_of(v)]
        lines = [dialect.declare(dialect.slot(variable), None) for variable in later]
        if self.outputs and self.declares(self.outputs[0]):
            lines.append(dialect.declare(dialect.slot(self.outputs[0]), code.text))
        elif self.outputs:
            lines.append(dialect.assign(", ".join(variable.name for variable in self.outputs), code.text))
        return "\n".join(lines if self.outputs else [*lines, dialect.statement(code.text)])

    @cached_property
    def jumps(self) -> list[Node]:
        """Those that leave it."""
        jumps = (
            s
            for s in statements_in(self.statements)
            if s.form in (Form.RETURN, Form.BREAK, Form.CONTINUE) or s.name == "YIELD"
        )
        return [
            j
            for j in jumps
            if j.form not in (Form.BREAK, Form.CONTINUE) or not ((target := jump_target(j)) and self._holds(target))
        ]

    def _holds(self, node: Node) -> bool:
        return self.statements[0].start <= node.start and node.end <= self.statements[-1].end

    def _holds_all_of(self, variable: Variable) -> bool:
        return (
            variable not in self.host.parameters
            and not (self.host.is_script and variable.captured)
            and all(map(self._holds, variable.mentions))
        )

    def _recurs(self, variable: Variable) -> bool:
        """In a loop, a variable that only these statements use may still carry a value from one turn to the next."""
        return (
            not self.declares(variable)
            and not variable.captured
            and any(a.form in LOOPS for a in self.statements[0].ancestors())
        )
