from collections.abc import Iterator, Sequence

from refactorgpt.analysis import words
from refactorgpt.analysis.skeleton import Form, Function, Node, Variable
from refactorgpt.analysis.source import Edit
from refactorgpt.languages.objects import Blueprint, Objects
from refactorgpt.languages.python.dialect import PythonDialect


class PythonObjects(Objects):
    def __init__(self, dialect: PythonDialect, function: Function) -> None:
        self._dialect = dialect
        self._function = function
        uses_owner = function.owner and function.receiver and function.receiver.mentions
        self._owner = dialect.spell(words.split(function.owner.name)) if function.owner and uses_owner else None

    def obstacle(self) -> str | None:
        function = self._function
        names = [variable.name for variable in function.variables if variable is not function.receiver]
        if function.replaceable or function.is_constructor or any(node.name == "super" for node in function.nodes):
            return "it is a constructor or a generator, is decorated, or calls `super`"
        return (
            "one of its variables has a name that the new class needs"
            if {"self", "run", self._owner} & set(names)
            else None
        )

    def adapt(self, node: Node, fields: Sequence[Variable]) -> Iterator[Edit]:
        owner = self._function.owner
        if node.variable and node.variable is self._function.receiver:
            yield Edit(node.start, node.end, f"self.{self._owner}")
        elif node.variable in fields:
            yield Edit(node.start, node.start, "self.")
        elif (
            owner
            and node.form in (Form.MEMBER, Form.CALL)
            and node.get("owner")
            and node.name.startswith("__")
            and not node.name.endswith("__")
        ):
            # Outside its class, a private attribute has the class's name in front.
            at = self._dialect.source.code.index(node.name, node["owner"].end)
            yield Edit(at, at, f"_{owner.name.lstrip('_')}")

    def call_step(self, name: str) -> str:
        return f"self._{name}()"

    def write(self, blueprint: Blueprint, body: list[Node]) -> list[Edit]:
        dialect, function = self._dialect, self._function
        taken = [*filter(None, [self._owner]), *(parameter.name for parameter in function.parameters)]
        given = [function.receiver.name if name == self._owner and function.receiver else name for name in taken]
        methods = (
            {f"__init__({', '.join(['self', *taken])})": "\n".join(f"self.{name} = {name}" for name in taken)}
            if taken
            else {}
        )
        methods["run(self)"] = blueprint.body
        methods |= {f"_{name}(self)": text for name, (text, _) in blueprint.steps.items()}
        members = "\n\n".join(f"def {header}:\n{dialect.nest(text)}" for header, text in methods.items())
        call = f"{blueprint.name}({', '.join(given)}).run()"
        gives = any(statement.form is Form.RETURN and statement.children for statement in function.statements)
        return [
            dialect.define_at_top_level(f"class {blueprint.name}:\n{dialect.nest(members)}", function),
            dialect.source.replace(body, dialect.give(call) if gives else call, with_comments=True),
        ]
