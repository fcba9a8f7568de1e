from collections.abc import Iterator, Sequence

from refactorgpt.analysis.skeleton import Form, Function, Node, Variable
from refactorgpt.analysis.source import Edit
from refactorgpt.languages.java.dialect import UNWRITABLE, JavaDialect
from refactorgpt.languages.objects import Blueprint, Objects


class JavaObjects(Objects):
    def __init__(self, dialect: JavaDialect, function: Function) -> None:
        self._dialect = dialect
        self._function = function

    def obstacle(self) -> str | None:
        function = self._function
        names = [variable.name for variable in function.variables]
        outer = {node.name for node in function.nodes if node.variable and not node.variable.is_local}
        if (
            function.is_constructor
            or function.origin.all("typeParameters")
            or not function.owner
            or function.owner.origin.kind == "INTERFACE"
        ):
            return "it is a constructor, is generic, or belongs to an interface"
        if any(UNWRITABLE.search(variable.type) for variable in function.variables) or outer & {*names, "super"}:
            return "its variables have types or names that fields cannot have"
        return (
            "it calls a method named `run`"
            if any(n.name == "run" and not n.get("owner") for n in function.nodes)
            else None
        )

    def adapt(self, node: Node, fields: Sequence[Variable]) -> Iterator[Edit]:
        owner = self._function.owner
        if owner and node.name == "this" and node.form is Form.NAME:
            yield Edit(node.start, node.start, f"{owner.name}.")
        elif (
            node.name == "declarations"
            and node.role == "statement"
            and any(n.declares and n.variable in fields for n in node.walk())
        ):
            parts = [part for part in node.walk() if part.form is Form.ASSIGN and part.declares]
            yield Edit(
                node.start,
                node.end,
                "\n".join(filter(None, (self._rewritten(part, fields) for part in parts))).replace(
                    "\n", "\n" + self._dialect.source.margin(node.start)
                ),
            )
        elif node.form is Form.ASSIGN and node.declares and node.role != "item" and node["target"].variable in fields:
            is_plain = node.get("value") and not self._dialect.source.text(node["value"]).startswith("{")
            yield (
                Edit(node.start, node["target"].start, "")
                if is_plain
                else Edit(node.start, node.end, self._rewritten(node, fields))
            )

    def call_step(self, name: str) -> str:
        return f"{name}();"

    def write(self, blueprint: Blueprint, body: list[Node]) -> list[Edit]:
        dialect, function = self._dialect, self._function
        given = function.parameters
        fields = [
            f"private {'final ' * (v in given and not v.writes)}{dialect.declare(dialect.slot(v), None)}"
            for v in blueprint.fields
        ]
        signature = ", ".join(f"{dialect.written(parameter.type)} {parameter.name}" for parameter in given)
        members = ["\n".join(fields)]
        members += [
            dialect.braced(f"{blueprint.name}({signature})", "\n".join(f"this.{p.name} = {p.name};" for p in given))
        ] * bool(given)
        members.append(dialect.braced(f"{dialect.written(function.returns)} run(){self._throws(body)}", blueprint.body))
        members += [
            dialect.braced(f"private void {name}(){self._throws(made)}", text)
            for name, (text, made) in blueprint.steps.items()
        ]
        header = f"private {'static ' * (not function.receiver)}final class {blueprint.name}"
        call = f"new {blueprint.name}({', '.join(parameter.name for parameter in given)}).run()"
        return [
            dialect.add_member(dialect.braced(header, "\n\n".join(members)), function),
            dialect.source.replace(
                body, dialect.statement(call) if function.returns == "void" else dialect.give(call), with_comments=True
            ),
        ]

    def _rewritten(self, declaration: Node, fields: Sequence[Variable]) -> str:
        dialect, variable, value = self._dialect, declaration["target"].variable, declaration.get("value")
        assert variable
        text = dialect.source.text(value) if value else None
        if variable not in fields:
            return dialect.declare(dialect.slot(variable), text)
        return (
            dialect.assign(variable.name, f"new {dialect.written(variable.type)} {text}" if text[0] == "{" else text)
            if text
            else ""
        )

    def _throws(self, statements: list[Node]) -> str:
        thrown = self._dialect.thrown(statements)
        return f" throws {', '.join(thrown)}" if thrown else ""
