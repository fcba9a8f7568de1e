"""Remove Dead Code: what can never run, and values that nothing reads."""

import re
from collections.abc import Iterator

from refactorgpt.analysis.effects import is_harmless
from refactorgpt.analysis.flow import flow_of
from refactorgpt.analysis.skeleton import Form, Function, Node, Scope, walk
from refactorgpt.techniques.base import Move, Offer, Technique


class RemoveDeadCode(Technique):
    name = "remove_dead_code"
    absent = "all of the code can run, and every value is read"

    def offers(self) -> Iterator[Offer]:
        yield from super().offers()
        for unused in self.dialect.unused_imports():
            why = f"Nothing uses the import of `{unused.name}`."
            yield Move(
                self.name, (unused.line, unused.line), why, 1.0, (unused.removal,), frozenset(), f"import {unused.name}"
            )

    def look_at(self, function: Function) -> Iterator[Offer]:
        flow = flow_of(function)
        for statement in function.statements:
            if statement.preceding and flow.is_reachable(statement.preceding[-1]) and not flow.is_reachable(statement):
                dead = [statement, *statement.following]
                # A `yield` that never runs still makes a generator, and an assignment still makes a name local.
                if not any(node.anchor for node in walk(dead)):
                    yield from self._remove(
                        function, dead, "This can never run: the code before it always leaves.", 1.5
                    )
            elif (
                statement.form is Form.IF
                and statement["test"].value is False
                and len(statement.children) == 2
                and not statement.is_chained
            ):
                yield from self._remove(
                    function, [statement], "This can never run: its condition is always false.", 1.5
                )
            elif self._is_never_read(function, statement):
                yield from self._remove(
                    function, [statement], f"Nothing reads the value that `{statement['target'].name}` gets here.", 1.0
                )
        name = function.name
        if function.private and not function.is_constructor and not function.replaceable and self.dialect.declares:
            whole = Node(Form.STATEMENT, function.start, function.end)
            if (
                len(re.findall(rf"\b{re.escape(name)}\b", self.source.code)) == 1
                and (removal := self.dialect.remove(function))
                and not self.source.comments(removal.start, removal.end)
                and not name.endswith(("Object", "Resolve", "Replace"))
            ):
                yield self.move(function, [whole], f"Nothing calls the private `{name}`.", 1.2, [removal])

    def _is_never_read(self, function: Function, statement: Node) -> bool:
        variable = statement.assigned
        if (
            not variable
            or variable.scope is not Scope.LOCAL
            or variable.pinned
            or function.is_script
            or variable.name[0] == "_"
        ):
            return False
        if statement.declares and len(variable.mentions) > 1:
            return False
        is_unread = not variable.reads or (
            not self.dialect.declares and not flow_of(function).is_read_after(statement, variable)
        )
        return is_unread and is_harmless(statement["value"]) and (not statement.type or self.dialect.declares)

    def _remove(self, function: Function, dead: list[Node], why: str, gain: float) -> Iterator[Offer]:
        block = dead[0].block
        if not block.is_open or not self.source.owns_lines(dead[0], dead[-1]) or len(dead) == len(block.children):
            return
        if self.source.comments(self.source.top(dead[0].start), self.source.line_end(dead[-1].end)):
            yield self.refuse(dead, "a comment speaks of it, so the author may want it")
        else:
            yield self.move(function, dead, why, gain, [self.source.remove(dead)])
