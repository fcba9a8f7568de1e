"""Whether two pieces of code are the same, or the same but for a few values."""

import re
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, field
from os.path import commonprefix

from refactorgpt.analysis.skeleton import Form, Node, Scope, Variable, walk


def fingerprint(node: Node) -> Hashable:
    """Equal for nodes that differ at most in layout, comments and parentheses."""
    return (*_own(node), *map(fingerprint, node.children))


def same(first: Node, second: Node) -> bool:
    return first.form is second.form and fingerprint(first) == fingerprint(second)


def outline(node: Node) -> Hashable:
    """Equal for nodes that differ at most in their plain values."""
    own = (node.form, node.operator) if node.form is Form.TEMPLATE else _own(node)
    return None if is_plain(node) else (*own, *((child.role, outline(child)) for child in node.children))


def is_plain(node: Node) -> bool:
    """A literal, a variable, or a field of one."""
    if node.form is Form.MEMBER:
        return node["owner"].form is Form.NAME
    return node.form is Form.LITERAL or (node.form is Form.NAME and node.role != "function")


def size(node: Node) -> int:
    return sum(1 for _ in node.walk())


def _own(node: Node) -> tuple[Hashable, ...]:
    is_typed = node.form is Form.LITERAL or node.declares
    operator = "" if node.form is Form.BLOCK else node.operator
    roles = tuple((child.role, child.keyword) for child in node.children)
    return node.form, node.name, operator, repr(node.value), node.type if is_typed else "", roles


@dataclass
class Match:
    """How copies of some statements correspond."""

    holes: dict[Hashable, list[tuple[Node, ...]]] = field(default_factory=dict)
    """For each value that differs, its places. A place has one node from each copy."""
    variables: dict[Variable, tuple[Variable, ...]] = field(default_factory=dict)
    """Each local variable of the first copy, and what it is called in all of them."""


def match(copies: Sequence[Sequence[Node]], code: str) -> Match | None:
    """The copies must have one outline."""
    found = Match()
    pending = list(zip(*copies, strict=True))
    written = {
        node.variable for copy in copies for node in walk(copy) if node.variable and (node.writes or node.declares)
    }
    while pending:
        place = pending.pop(0)
        first = place[0]
        variables = tuple(node.variable for node in place if node.variable and node.variable.scope is not Scope.OUTER)
        if not is_plain(first):
            pending += zip(*(node.children for node in place), strict=True)
            for differing in _differing_words(place, code) if first.form is Form.TEMPLATE else ():
                if not all(re.fullmatch(r"[^\\{}'\"\n]+", node.value) for node in differing):
                    return None
                found.holes.setdefault(tuple(map(fingerprint, differing)), []).append(differing)
        elif len(variables) == len(place) and (written & set(variables) or len({v.name for v in variables}) == 1):
            if found.variables.setdefault(variables[0], variables) != variables:
                return None
        elif all(same(first, node) for node in place):
            pending += zip(*(node.children for node in place), strict=True)
        elif any(node.role == "target" or node.writes or written & {n.variable for n in node.walk()} for node in place):
            return None
        else:
            found.holes.setdefault(tuple(map(fingerprint, place)), []).append(place)
    columns = zip(*found.variables.values(), strict=True)
    return found if all(len(set(column)) == len(column) for column in columns) else None


def _differing_words(templates: Sequence[Node], code: str) -> Iterator[tuple[Node, ...]]:
    """The stretches of fixed text in which some f-strings differ, as literals with the role `words`."""
    bounds = [[t.start, *(at for part in t.children for at in (part.start, part.end)), t.end] for t in templates]
    for gap in range(0, len(bounds[0]), 2):
        pieces = [re.findall(r"(?s)\w+|.", code[ends[gap] : ends[gap + 1]]) for ends in bounds]
        if any(piece != pieces[0] for piece in pieces):
            head = commonprefix(pieces)
            tail = commonprefix([piece[len(head) :][::-1] for piece in pieces])
            spans = [(ends[gap] + len("".join(head)), ends[gap + 1] - len("".join(tail))) for ends in bounds]
            yield tuple(
                Node(Form.LITERAL, *span, role="words", parent=template, value=code[slice(*span)], type="str")
                for span, template in zip(spans, templates, strict=True)
            )
