"""What it takes to move some statements into a function of their own: what goes in, what comes out, what forbids it."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property

from refactorgpt.analysis import naming, words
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
    arms,
    is_last_in,
    jump_target,
    statements_in,
    walk,
)
from refactorgpt.analysis.source import Edit
from refactorgpt.analysis.words import Words
from refactorgpt.languages.dialect import Code, Dialect, Helper, Slot

READERS = {"input", "nextInt", "nextLine", "nextDouble", "readLine"}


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
    varying: Sequence[Node] = ()
    """The values that differ from copy to copy, which its name must not mention."""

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
        target = last.block.parent if self._jumps and last.block.parent else last
        return (
            []
            if self.exit is Exit.RETURNS
            else [
                v
                for v in written
                if flow.is_read_after(last, v) or (self._jumps and target is not last and flow.is_read_after(target, v))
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
        returns = [jump for jump in self._jumps if jump.form is Form.RETURN]
        last = self.statements[-1]
        if not self._jumps:
            return Exit.FALLS
        if len(returns) < len(self._jumps):
            loop = last.block.parent
            skips = all(jump.form is Form.CONTINUE and jump_target(jump) is loop for jump in self._jumps)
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
        if self.exit is None or (self._jumps and self.outputs):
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
        for jump in self._jumps if self.exit is not Exit.RETURNS else ():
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
            return dialect.branch([(dialect.invert(code).text, dialect.source.text(self._jumps[0]))])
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

    def names(self, comments: Sequence[str] = ()) -> Iterator[Words]:
        """From the comment above it, the variable that it fills, the test that leads to it, or the words that
        it prints.
        """
        said = words.shared([words.gist(comment, 4) for comment in comments]) if comments else ()
        said = ("calculate", *said[1:]) if said[:1] == ("work",) else said
        filled = [
            tuple(w for w in words.split(v.name) if w != "this") for v in self.outputs if not words.is_vague(v.name)
        ]
        is_title = all(len(comment.split()) <= 5 for comment in comments)
        if self.exit is Exit.GUARDS:
            topic = (
                said[1:]
                if said[:1] in (("check",), ("validate",), ("verify",))
                else naming.topic(self.statements[0].children[0])
            )
            yield from [("has", "valid", *topic)] * bool(topic)
            return
        if len(said) > 1 and words.is_an_order(comments[0]):
            yield said
        elif said and is_title:
            yield (
                (self._verb, *said)
                if said[0] not in words.VERBS or self._verb == "print"
                else (*said, *next(iter(filled), ()))
            )
        yield from self._names_from_the_test()
        own = words.split(self.host.name)
        if self.varying and own and own[0] in words.VERBS and words.singular(own[1:]):
            yield (own[0], *words.singular(own[1:]))
        # A part of `getScore` that is called `buildScore` would leave a reader none the wiser.
        if filled and len(filled) == len(self.outputs) < 3 and (filled[0] != own[-len(filled[0]) :] or self.varying):
            yield (self._verb, *filled[0], *(("and", *filled[1]) if filled[1:] else ()))
        yield from self._names_from_the_effects()

    def _names_from_the_test(self) -> Iterator[Words]:
        block = self.statements[0].block
        around = block.parent
        if around is None or len(block.children) > len(self.statements):
            return
        own = words.split(self.host.name)
        verb = "print" if self._verb == "print" else own[0] if own and own[0] in words.VERBS else self._verb
        result = words.split(self.outputs[0].name) if self.outputs and not words.is_vague(self.outputs[0].name) else ()
        if around.form in LOOPS and not self.outputs:
            indexed = (
                naming.of_thing(node)
                for node in self.nodes
                if node.form is Form.INDEX and node["key"].variable in self.inputs
            )
            item = next(filter(None, [*map(naming.of_thing, around.all("target")), *indexed]), ())
            yield from [(verb if verb not in ("get", "apply", "find") else "process", *item)] * bool(item)
        elif around.form is Form.IF:
            while around.is_chained and around.block.parent:
                around = around.block.parent
            for test, body in arms(around):
                label = _case_label(test) if test else ()
                if body is block and label:
                    yield (verb, *label, *result)
                elif body is block and not test and _case_label(around["test"]):
                    owners = (naming.of_thing(n["owner"]) for n in around["test"].walk() if n.form is Form.MEMBER)
                    yield (verb, "other", *next(filter(None, owners), result or ("case",)))
                elif body is block and test and (situation := naming.situation(test)) and (result or own[1:]):
                    yield (*(result or own), "when", *situation)

    def _names_from_the_effects(self) -> Iterator[Words]:
        stores = [
            s
            for s in statements_in(self.statements)
            if s.form is Form.ASSIGN and not (s["target"].variable and s["target"].variable.is_local)
        ]
        stored = list(dict.fromkeys(naming.of_thing(s["target"]) or naming.subject(s["target"]) for s in stores))
        if len(stored) == 1 and stored[0] and not self.outputs:
            ways = {s.operator or s["value"].operator for s in stores}
            yield (
                {"+": "increase", "-": "decrease"}.get(ways.pop(), "update") if len(ways) == 1 else "update",
                *stored[0],
            )
        elif self._verb in ("print", "validate"):
            texts = (
                words.gist(node.value, 2)
                for node in self.nodes
                if isinstance(node.value, str) and self._verb == "print" and not any(map(node.contains, self.varying))
            )
            varied = {node.variable for node in self.varying}
            things = (words.split(v.name) for v in self.inputs if not words.is_vague(v.name) and v not in varied)
            last = [("report" if self._verb == "print" else "input",)] * bool(self.varying)
            yield from ((self._verb, *thing) for thing in [*filter(None, texts), *things, *last][:2])
        elif self.varying and (
            filled := [n["owner"] for n in self.nodes if n.name in ("append", "add") and n.get("owner")]
        ):
            one = words.singular(naming.of_thing(filled[-1])) or naming.of_thing(filled[-1])
            yield from [("add", *one)] * bool(one)
        elif len(self.statements) == 1 and (only := self.statements[0]).form is Form.FOR_EACH and not self.outputs:
            yield from [("process", *naming.subject(only["source"]))] * bool(naming.subject(only["source"]))
        elif len(self.statements) == 1 and only.form is Form.IF and not self.outputs and naming.of_thing(only["test"]):
            yield ("apply", *naming.of_thing(only["test"]))

    @cached_property
    def _verb(self) -> str:
        effect = effect_of(*self.statements)
        inner = list(statements_in(self.statements))
        if any(node.name in READERS for node in self.nodes):
            return "read"
        if effect & Effect.PRINTS:
            return "print"
        if not self.outputs and self.exit is Exit.FALLS:
            if not effect & Effect.WRITES:
                return "validate"
            return "check" if all(s.form is Form.IF for s in self.statements) and len(inner) > 3 else "apply"
        steps = [s["value"] for s in inner if s.form is Form.ASSIGN and s["target"].variable in self.outputs]
        has_loop = any(s.form in LOOPS for s in inner)
        if (
            has_loop
            and steps[1:]
            and all(step.value == 1 or (step.operator == "+" and step["right"].value == 1) for step in steps[1:])
        ):
            return "count"
        made = [*steps, *(value for jump in self._jumps for value in jump.children)]
        if any(
            value.form in (Form.COLLECTION, Form.TEMPLATE)
            or value.operator == "new"
            or value.type.endswith(("str", "String"))
            for value in made
        ):
            return "build"
        return (
            "find"
            if has_loop
            and any(
                step.form in (Form.NAME, Form.INDEX) and step.parent and not step.parent.operator for step in steps[1:]
            )
            else "calculate"
        )

    @cached_property
    def _jumps(self) -> list[Node]:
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


def _case_label(test: Node) -> Words:
    """`aged brie`, from a test that something equals "Aged Brie" or AGED_BRIE."""
    if not (test.operator in ("==", "is") or (test.form is Form.CALL and test.name.startswith("equals"))):
        return ()
    for side in test.children:
        if isinstance(side.value, str) or (side.name.isupper() and len(side.name) > 1):
            return words.gist(side.value if isinstance(side.value, str) else side.name, 2)
    return ()
