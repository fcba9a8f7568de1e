"""A Python snippet's classes, as a caller sees them."""

import ast
from collections.abc import Iterator
from functools import cached_property

from refactorgpt.languages.python import syntax
from refactorgpt.languages.python.scopes import receiver_of
from refactorgpt.languages.python.syntax import Definition


class Class:
    def __init__(self, node: ast.ClassDef, earlier: "dict[str, Class]") -> None:
        self.name = node.name
        self.node = node
        self.bases = [ast.unparse(base).partition("[")[0].rpartition(".")[2] for base in node.bases]
        inherited = (known for base in self.bases if base in earlier for known in earlier[base].lineage)
        self.lineage: list[Class] = [self, *dict.fromkeys(inherited)]

    @cached_property
    def methods(self) -> dict[str, Definition]:
        """With those that it inherits. A property stands here by its getter."""
        every = (node for known in reversed(self.lineage) for node in known.node.body if isinstance(node, Definition))
        return {node.name: node for node in every if not {"setter", "deleter", "overload"} & syntax.decorators(node)}

    @cached_property
    def setters(self) -> list[Definition]:
        every = (node for known in self.lineage for node in known.node.body if isinstance(node, Definition))
        return [node for node in every if "setter" in syntax.decorators(node)]

    @cached_property
    def fields(self) -> list[ast.AnnAssign]:
        """Of a dataclass or a named tuple."""
        found: dict[str, ast.AnnAssign] = {}
        for known in reversed(self.lineage):
            if "dataclass" in syntax.decorators(known.node) or "NamedTuple" in known.bases:
                declared = (node for node in known.node.body if isinstance(node, ast.AnnAssign))
                found |= {ast.unparse(n.target): n for n in declared if "ClassVar" not in ast.unparse(n.annotation)}
        return list(found.values())

    @property
    def constructor_parameters(self) -> list[ast.arg] | list[ast.AnnAssign]:
        if initializer := self.methods.get("__init__"):
            return [*initializer.args.posonlyargs, *initializer.args.args][1:]
        return [field for field in self.fields if "init=False" not in ast.unparse(field)]

    @cached_property
    def attributes(self) -> list[str]:
        names = [ast.unparse(field.target) for field in self.fields]
        for known in reversed(self.lineage):
            names += _attributes_set_in(known.node)
        return list(dict.fromkeys(names))

    @cached_property
    def variables(self) -> list[str]:
        """What its body assigns."""
        targets = (target for node in self.node.body for target in assigned_by(node))
        return [name for name in targets if name not in self.attributes and not name.startswith("_")]

    @property
    def members(self) -> list[str]:
        """Of an enumeration."""
        return self.variables if any(base.endswith(("Enum", "Flag")) for k in self.lineage for base in k.bases) else []

    @property
    def can_be_made(self) -> bool:
        is_abstract = any("abstractmethod" in syntax.decorators(method) for method in self.methods.values())
        return not (
            is_abstract or self.members or self.name.startswith("_") or {"Protocol", "TypedDict"} & set(self.bases)
        )

    @property
    def shown(self) -> list[str]:
        """What a caller can read without changing anything: attributes, and accessors with `()` after them."""
        names = list(self.attributes)
        for name, method in self.methods.items():
            body = [statement for statement in method.body if not syntax.is_docstring(statement)]
            only_returns = (
                len(body) == 1 and isinstance(body[0], ast.Return) and isinstance(body[0].value, ast.Attribute)
            )
            if only_returns and len(syntax.parameters(method)) == 1 and syntax.decorators(method) <= {"property"}:
                names.append(name if method.decorator_list else f"{name}()")
        return [name for name in dict.fromkeys(names) if not name.startswith("_")]


def _attributes_set_in(owner: ast.ClassDef) -> Iterator[str]:
    """A method may call its object anything."""
    for member in owner.body:
        receivers = {"self"}
        if isinstance(member, Definition) and "classmethod" not in syntax.decorators(member):
            receivers.add(receiver_of(member, is_in_class=True))
        stored = (n for n in syntax.walk(member) if isinstance(n, ast.Attribute) and isinstance(n.ctx, ast.Store))
        yield from (node.attr for node in stored if ast.unparse(node.value) in receivers)


def classes_of(tree: ast.Module) -> dict[str, Class]:
    found: dict[str, Class] = {}
    for node in tree.body:
        if isinstance(node, ast.ClassDef):
            found[node.name] = Class(node, found)
    return found


def assigned_by(statement: ast.AST) -> list[str]:
    if not isinstance(statement, ast.Assign | ast.AnnAssign) or not statement.value:
        return []
    targets = statement.targets if isinstance(statement, ast.Assign) else [statement.target]
    names = (node for target in targets for node in syntax.walk(target) if isinstance(node, ast.Name))
    return [node.id for node in names if isinstance(node.ctx, ast.Store)]
