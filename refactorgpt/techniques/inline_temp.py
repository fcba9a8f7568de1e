"""Inline Temp: a variable whose name adds nothing gives way to its value."""

from collections.abc import Iterator

from refactorgpt.analysis import sameness, words
from refactorgpt.analysis.effects import can_move_to, disturbs, is_harmless, makes_an_object
from refactorgpt.analysis.flow import flow_of
from refactorgpt.analysis.skeleton import Form, Function, Node, Scope, Variable
from refactorgpt.techniques.base import Offer, Technique


class InlineTemp(Technique):
    name = "inline_temp"
    absent = "no variable is set once and then only read"

    def look_at(self, function: Function) -> Iterator[Offer]:
        flow = flow_of(function)
        for statement in function.statements:
            variable = statement.assigned
            if not variable or variable.scope is not Scope.LOCAL or variable.captured or variable.pinned:
                continue
            reads = [read for read in variable.reads if statement["target"] in flow.sources(read)]
            is_whole = all(len(flow.sources(read)) == 1 and not read.writes for read in reads)
            keeps_its_declaration = statement.declares and len(reads) + 1 < len(variable.mentions)
            if reads and is_whole and not keeps_its_declaration and statement.following:
                gain = self._gain(function, statement, variable, reads)
                if gain >= 1 or self.forced:
                    yield self._inline(function, statement, reads, gain)

    def _gain(self, function: Function, statement: Node, variable: Variable, reads: list[Node]) -> float:
        value, around = statement["value"], reads[0].parent
        if len(reads) > 1 or reads[0].statement is not statement.following[0] or self.dialect.is_driver(function):
            return 0.3 / len(reads)
        if any(node.variable is variable for node in value.walk()):
            return 0.2
        name = set(words.split(variable.name))
        if around and around.form is Form.RETURN:
            return 1.6 if words.is_vague(variable.name) or name & set(words.split(function.name)) else 1.05
        repeats_its_value = (
            value.form in (Form.CALL, Form.MEMBER)
            and not value.all("argument")
            and name <= set(words.split(value.name))
        )
        is_simple = sameness.size(value) <= 6 and len(variable.writes) == 1 and value.form is not Form.LITERAL
        says_nothing = words.is_vague(variable.name) and len(variable.name) > 1
        return 1.3 if is_simple and (says_nothing or (repeats_its_value and sameness.size(value) <= 3)) else 0.5

    def _inline(self, function: Function, statement: Node, reads: list[Node], gain: float) -> Offer:
        value, name, source = statement["value"], statement["target"].name, self.source
        if obstacle := self._obstacle(statement, reads):
            return self.refuse([statement], obstacle)
        code = self.dialect.code(value)
        edits = [self.dialect.put(code, read) for read in reads]
        is_returned = reads[0].parent is not None and reads[0].parent.form is Form.RETURN
        if not is_returned and ("\n" in code.text or max(map(source.width, edits)) > self.dialect.width):
            return self.refuse([statement], f"without `{name}` the line would be too long to read")
        if any(around.form is Form.TEMPLATE for read in reads for around in read.ancestors()) and set(code.text) & set(
            "'\"\\{#!:"
        ):
            return self.refuse([statement], "its value cannot stand inside an f-string in every version of Python")
        use = "only returned" if is_returned else "used once" if len(reads) == 1 else "only another name"
        why = f"`{name}` is {use}, and says no more than its value does."
        return self.move(function, [statement, reads[-1].statement], why, gain, [source.remove([statement]), *edits])

    def _obstacle(self, statement: Node, reads: list[Node]) -> str | None:
        value, name = statement["value"], statement["target"].name
        if not statement.block.is_open or not self.source.owns_lines(statement):
            return f"`{name}` shares its line with other code"
        if any(self.dialect.converts(value, statement.type, read) for read in reads):
            return f"the type of `{name}` changes the value or chooses an overload"
        if any(around.form is Form.CLOSURE for read in reads for around in read.ancestors()):
            return f"`{name}` is read later, by a lambda"
        between = [s for s in statement.following if s.start <= reads[-1].start]
        if not between or not between[-1].contains(reads[-1]) or any(read.start < statement.end for read in reads):
            return f"`{name}` is read outside the block that sets it"
        if len(reads) == 1 and between == [reads[0].statement] and can_move_to(value, reads[0]):
            return None
        if not is_harmless(value) or makes_an_object(value):
            return f"the value of `{name}` would be worked out at another time, or more than once"
        if disturbs(between, value):
            return f"what `{name}` is made of changes before it is read"
        is_repeated = any(
            a.form in (Form.LOOP, Form.FOR_EACH, Form.COMPREHENSION) and not a.contains(statement)
            for r in reads
            for a in r.ancestors()
        )
        return "it would be worked out on every turn of a loop" if is_repeated and sameness.size(value) > 2 else None
