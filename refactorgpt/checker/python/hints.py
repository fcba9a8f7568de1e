"""Reads type hints and default values as Shapes. Nothing is evaluated."""

import ast
from collections.abc import Mapping

from refactorgpt.checker.python.shapes import SCALARS, Shape

SYNONYMS = {
    **dict.fromkeys(("List", "Sequence", "MutableSequence", "Iterable", "Collection", "Reversible", "Sized"), "list"),
    **dict.fromkeys(("Dict", "Mapping", "MutableMapping"), "dict"),
    **dict.fromkeys(("Set", "AbstractSet", "MutableSet"), "set"),
    **dict.fromkeys(("Iterator", "Generator"), "iter"),
    **dict.fromkeys(("Number", "Real"), "float"),
    "Tuple": "tuple",
    "FrozenSet": "frozenset",
    "Deque": "deque",
    "Callable": "callable",
    "AnyStr": "str",
    "DefaultDict": "dict",
    "defaultdict": "dict",
    "OrderedDict": "dict",
}
SAYS_NOTHING = {"Any", "object", "Hashable", "TypeVar", ""}


class Hints:
    def __init__(self, aliases: Mapping[str, ast.expr | ast.ClassDef], own_class: str = "") -> None:
        """`aliases` has what the module's assignments and TypedDict classes define."""
        self._aliases = aliases
        self._own_class = own_class

    def read(self, hint: ast.expr | None, shape: Shape | None = None, depth: int = 0) -> Shape:
        shape = shape or Shape()
        match hint if depth < 8 else None:
            case ast.Constant(value=None):
                shape.mark("none?")
            case ast.Constant(value=str(text)):
                self.read(_parse(text), shape, depth + 1)
            case ast.BinOp(left=left, right=right):
                self.read(right, self.read(left, shape, depth), depth)
            case ast.Subscript(value=base, slice=inside):
                self._generic(base, inside.elts if isinstance(inside, ast.Tuple) else [inside], shape, depth + 1)
            case ast.Name(id=name) | ast.Attribute(attr=name):
                self._named(name, shape, depth + 1)
            case ast.Call(func=ast.Name(id="NewType"), args=[_, base]):
                self.read(base, shape, depth + 1)
        return shape

    def _named(self, name: str, shape: Shape, depth: int) -> None:
        alias = self._aliases.get(name)
        if isinstance(alias, ast.ClassDef):
            shape.vote("dict").mark("is a record")
            for field in alias.body:
                if isinstance(field, ast.AnnAssign):
                    self.read(field.annotation, shape.part(("field", ast.unparse(field.target))), depth)
        elif alias:
            self.read(alias, shape, depth)
        elif name not in SAYS_NOTHING and len(name) > 1:
            shape.mark(name).vote(self._own_class if name == "Self" else SYNONYMS.get(name, name))

    def _generic(self, base: ast.expr, inside: list[ast.expr], shape: Shape, depth: int) -> None:
        name = getattr(base, "id", None) or getattr(base, "attr", "")
        shape.mark(name)
        name = SYNONYMS.get(name, name)
        if name in ("Optional", "Union", "Annotated", "Final", "NotRequired", "InitVar"):
            for part in inside if name == "Union" else inside[:1]:
                self.read(part, shape, depth)
            if name == "Optional":
                shape.root.marks.add("none?")
            return
        if name == "Literal":
            shape.vote("Literal").root.likely += map(ast.unparse, inside)
            return
        self._named(name, shape, depth)
        is_open = len(inside) < 2 or ast.unparse(inside[-1]) == "..."
        if name == "dict" and len(inside) == 2:
            self.read(inside[0], shape.part("key"), depth)
            self.read(inside[1], shape.part("value"), depth)
        elif name == "callable" and inside:
            shape.root.lengths.add(len(getattr(inside[0], "elts", "1")))
            self.read(inside[-1], shape.part("result"), depth)
        elif name == "tuple" and not is_open:
            shape.root.lengths.add(len(inside))
            for index, part in enumerate(inside):
                self.read(part, shape.part(("position", index)), depth)
        elif inside:
            self.read(inside[0], shape.part("item"), depth)


def default(value: ast.expr | None) -> Shape:
    """A whole number says little, since `rate=0` may well take a fraction."""
    shape = Shape()
    try:
        literal = ast.literal_eval(value) if value else ...
    except (ValueError, TypeError):
        return shape
    if literal is None:
        return shape.mark("none?")
    if type(literal) in SCALARS:
        return shape.expect(literal) if type(literal) is int else shape.vote(SCALARS[type(literal)]).expect(literal)
    return shape.vote(type(literal).__name__) if isinstance(literal, list | dict | set) else shape


def _parse(text: str) -> ast.expr | None:
    try:
        return ast.parse(text, mode="eval").body
    except (SyntaxError, ValueError):
        return None
