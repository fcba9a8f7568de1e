"""Which local variables a piece of code reads and sets."""

from collections.abc import Iterable

from refactorgpt.code.expressions import (
    Choice,
    Collection,
    Comprehension,
    Form,
    Lambda,
    Local,
    Logical,
    Store,
)
from refactorgpt.code.nodes import NO_NAMES, Names, Node, per_node
from refactorgpt.code.statements import Assign, Declare, Function

SCOPES = (Comprehension, Lambda, Function)


def bound_by(target: Node) -> list[Local]:
    """The variables that storing into it sets."""
    return [each for each in unpacked(target) if isinstance(each, Local)]


def stored_by(node: Node) -> list[Node]:
    """The variables, fields and entries that it sets itself, also by unpacking."""
    return [each for target in node.targets for each in unpacked(target)]


def unpacked(target: Node) -> list[Node]:
    if isinstance(target, Collection) or (isinstance(target, Form) and target.kind == "starred"):
        return [each for part in target.children for each in unpacked(part)]
    return [target]


@per_node
def own_names(scope: Node) -> Names:
    """Those that a comprehension, a lambda or a function has for itself."""
    names = {name for child in scope.children for name in writes(child)}
    if isinstance(scope, Lambda | Function):
        names.update(parameter.name for parameter in scope.parameters)
    if isinstance(scope, Function):
        names.add(scope.receiver)
    return frozenset(names)


@per_node
def reads(node: Node) -> Names:
    if isinstance(node, Local):
        return frozenset([node.name])
    if isinstance(node, Declare):
        return NO_NAMES
    is_update = isinstance(node, Assign | Store) and node.operator
    targets = () if is_update else node.targets
    names = NO_NAMES.union(*[_read_to_store(child) if child in targets else reads(child) for child in node.children])
    if isinstance(node, Comprehension):
        return (names - own_names(node)) | reads(node.clauses[0].source)
    return names - own_names(node) if isinstance(node, SCOPES) else names


@per_node
def writes(node: Node) -> Names:
    if isinstance(node, SCOPES):
        return NO_NAMES
    own = frozenset([variable.name for target in node.targets for variable in bound_by(target)])
    return own.union(*map(writes, node.children))


@per_node
def mentions(node: Node) -> Names:
    """Also in a declaration, and also what its comprehensions and lambdas have for themselves."""
    if isinstance(node, Local):
        return frozenset([node.name])
    return NO_NAMES.union(*map(mentions, node.children))


@per_node
def surely_writes(node: Node) -> Names:
    """What evaluating an expression or a simple statement always sets."""
    if not writes(node):
        return NO_NAMES
    parts = node.children[:1] if isinstance(node, Logical | Choice) else node.children
    own = frozenset([variable.name for target in node.targets for variable in bound_by(target)])
    return own.union(*map(surely_writes, parts))


def reads_of(nodes: Iterable[Node]) -> Names:
    return NO_NAMES.union(*map(reads, nodes))


def writes_of(nodes: Iterable[Node]) -> Names:
    return NO_NAMES.union(*map(writes, nodes))


def mentions_of(nodes: Iterable[Node]) -> Names:
    return NO_NAMES.union(*map(mentions, nodes))


def uses(name: str, *roots: Node) -> list[Local]:
    """Every mention of a variable, but for its namesakes in inner scopes."""
    found: list[Local] = []
    for root in roots:
        if isinstance(root, Local) and root.name == name:
            found.append(root)
        elif isinstance(root, SCOPES) and name in own_names(root):
            found += uses(name, root.clauses[0].source) if isinstance(root, Comprehension) else []
        elif name in mentions(root):
            found += uses(name, *root.children)
    return found


def in_order(names: Iterable[str], nodes: Iterable[Node]) -> list[Local]:
    """The first mention of each of these variables."""
    wanted = set(names)
    found: dict[str, Local] = {}
    for each in (inner for root in nodes for inner in root.nodes):
        if isinstance(each, Local) and each.name in wanted:
            found.setdefault(each.name, each)
    return list(found.values())


def _read_to_store(target: Node) -> Names:
    if isinstance(target, Collection) or (isinstance(target, Form) and target.kind == "starred"):
        return NO_NAMES.union(*map(_read_to_store, target.children))
    return NO_NAMES if isinstance(target, Local) else reads(target)
