"""Replace Method with Method Object: tangled locals become fields, so that a long function can be cut into steps."""

from collections.abc import Iterator
from itertools import chain

from refactorgpt.analysis import naming, words
from refactorgpt.analysis.flow import Flow, variables_written
from refactorgpt.analysis.skeleton import Form, Function, Node, Variable, statements_in, walk
from refactorgpt.analysis.source import Edit
from refactorgpt.analysis.words import Words
from refactorgpt.languages.objects import Blueprint, Objects
from refactorgpt.languages.writers import objects_for
from refactorgpt.techniques.base import Offer, Technique
from refactorgpt.techniques.region_names import RegionNames
from refactorgpt.techniques.regions import Exit, Region

LEAST_VARIABLES = 8
LEAST_LINES = 12


class ReplaceMethodWithMethodObject(Technique):
    name = "replace_method_with_method_object"
    absent = "no function has several steps that share local variables"

    def look_at(self, function: Function) -> Iterator[Offer]:
        body = [statement for statement in function.body.children if statement.name != "docstring"]
        own = [variable for variable in function.variables if variable is not function.receiver]
        if (
            function.is_script
            or len(body) < 3
            or len(own) < (3 if self.forced else LEAST_VARIABLES)
            or not function.body.is_open
        ):
            return
        if self.dialect.is_driver(function) or (not self.forced and self.source.length(body) < LEAST_LINES):
            return
        objects = objects_for(self.dialect, function)
        anchor = next((node.anchor for node in walk(body) if node.anchor), None)
        if (
            obstacle := anchor
            or objects.obstacle()
            or ("code that runs later sees its variables" * any(v.captured or v.pinned for v in own))
        ):
            yield self.refuse(body, obstacle)
            return
        steps = self._steps(function, body)
        units = [
            *steps.values(),
            [statement for statement in body if not any(statement in step for step in steps.values())],
        ]
        shared = [
            v
            for v in own
            if v in function.parameters or sum(any(node.variable is v for node in walk(unit)) for unit in units) > 1
        ]
        fields = [
            v
            for v in shared
            if v in function.parameters
            or self.dialect.declares
            or any(Flow(unit).is_needed_on_entry(v) for unit in units)
        ]
        name = self._class_name(function)
        if not name or not steps:
            yield self.refuse(body, "none of its steps can be named")
            return
        results = max(len(Region(self.dialect, function, step).outputs) for step in steps.values())
        rewritten = [v for v in fields if sum(v in variables_written(unit) for unit in units) > 1]
        is_tangled = (
            results > 1 and len(steps) > 1 and sum(not words.is_vague(variable.name) for variable in rewritten) >= 4
        )
        why = (
            f"The steps of {function.label} share {len(fields)} variables, too many to pass from function to function. "
            f"As fields of `{name}`, they let each step be a small method."
        )
        blueprint = self._blueprint(objects, name, body, steps, fields)
        yield self.move(
            function, body, why, 1.15 if is_tangled else 0.3 + len(fields) / 100, objects.write(blueprint, body), [name]
        )

    def _class_name(self, function: Function) -> str | None:
        own = words.split(function.name)
        subject = own[1:] if len(own) > 1 and own[0] in words.VERBS else own
        for candidate in ((*subject, "calculation"), (*subject, "run")):
            if subject[-1].endswith("ate"):
                candidate = (*subject[:-1], subject[-1][:-1] + "ion")
            name = self.preferred("_" * (not self.dialect.declares) + "".join(map(str.capitalize, candidate)))
            if name not in self.dialect.names:
                return name
        return None

    def _steps(self, function: Function, body: list[Node]) -> dict[str, list[Node]]:
        """A step is a paragraph under a comment, a loop or a branch, or a run of assignments between them."""
        groups: list[list[Node]] = []
        for statement in body:
            is_simple = statement.form is Form.ASSIGN
            is_titled = groups and self.source.comment_above(groups[-1][0]) and not self.source.follows_a_gap(statement)
            goes_on = (
                groups
                and (is_titled or (is_simple and groups[-1][-1].form is Form.ASSIGN))
                and statement.form is not Form.RETURN
            )
            if not goes_on or self.source.comment_above(statement):
                groups.append([])
            groups[-1].append(statement)
        steps: dict[str, list[Node]] = {}
        taken = {variable.name for variable in function.variables}
        for group in groups:
            region = Region(self.dialect, function, group)
            returns = any(statement.form is Form.RETURN for statement in statements_in(group))
            if (
                not returns
                and region.exit is Exit.FALLS
                and self.source.length(group) >= 3
                and self.source.owns_lines(group[0], group[-1])
            ):
                comment = self.source.comment_above(group[0])
                names = map(
                    self.dialect.spell,
                    filter(
                        None, chain(RegionNames(region).candidates([comment]) if comment else (), _step_names(group))
                    ),
                )
                if name := next((name for name in names if name not in (*steps, *taken, *self.dialect.names)), None):
                    steps[name] = group
        return steps

    def _blueprint(
        self, objects: Objects, name: str, body: list[Node], steps: dict[str, list[Node]], fields: list[Variable]
    ) -> Blueprint:
        def text(statements: list[Node]) -> str:
            edits: list[Edit] = [edit for node in walk(statements) for edit in objects.adapt(node, fields)]
            return self.dialect.passage(statements, edits, with_comments=True)

        lines = []
        for statement in body:
            step = next((step for step, group in steps.items() if statement in group), None)
            if step is None:
                lines.append(text([statement]))
            elif statement is steps[step][0]:
                lines.append(objects.call_step(step))
        return Blueprint(name, fields, "\n".join(lines), {step: (text(group), group) for step, group in steps.items()})


def _step_names(group: list[Node]) -> Iterator[Words]:
    first = group[0]
    written = [words.split(variable.name) for variable in variables_written(group) if not words.is_vague(variable.name)]
    if first.form is Form.FOR_EACH and (thing := naming.subject(first["source"])):
        yield ("process", *thing)
    if first.form is Form.IF and (topic := naming.topic(first["test"])):
        yield ("apply", *(word for word in topic if word not in words.FILLERS or len(topic) == 1))
    if first.form is Form.ASSIGN and all(earlier.name == "docstring" for earlier in first.preceding):
        yield ("prepare",)
    yield from (("update" if first.form is not Form.ASSIGN else "calculate", *name) for name in written[::-1])
