"""What a caller can call in a Python snippet, and with which kinds of value."""

import ast
import keyword
import math
import re
from collections.abc import Iterator, Sequence
from typing import Any

from refactorgpt.checker.inputs import Call, EntryPoint, Input, Kind, Parameter, Tag, Way
from refactorgpt.checker.python import hints, shapes
from refactorgpt.checker.python.classes import Class, assigned_by
from refactorgpt.checker.python.kinds import Kinds, stand_in, value_of
from refactorgpt.checker.python.shapes import Shape
from refactorgpt.checker.python.usage import Usage
from refactorgpt.languages.python import syntax
from refactorgpt.languages.python.syntax import Definition

# Python calls these itself, with arguments that no caller would make up. A hash is tried by putting objects in sets.
PROTOCOL = re.compile(
    r"__(init\w*|hash|post_init|new|del|a?exit|\w+attr\w*|class_getitem|set_name|get|set|\w*state|deepcopy)__"
)
PROPERTIES = {"property", "cached_property"}
Watched = Sequence[tuple[str, dict[str, Any]]]


def is_public(name: str) -> bool:
    return not name.startswith("_") or (name.endswith("__") and not PROTOCOL.fullmatch(name))


def public_names(tree: ast.Module, classes: dict[str, Class], is_cut: bool) -> Iterator[str]:
    for statement in tree.body:
        yield from (
            name for name in assigned_by(statement) if name == "__all__" or (name.isupper() and is_public(name))
        )
        if isinstance(statement, Definition | ast.ClassDef) and (is_cut or not statement.name.startswith("_")):
            yield statement.name
            if known := classes.get(statement.name):
                plain = [
                    n
                    for n, method in known.methods.items()
                    if n[0] != "_" and not PROPERTIES & syntax.decorators(method)
                ]
                yield from (
                    f"{known.name}.{n}" for n in (*plain, *known.members, *filter(str.isupper, known.variables))
                )


class Surface:
    def __init__(
        self,
        tree: ast.Module,
        classes: dict[str, Class],
        watched: Watched,
        is_whole: bool,
        is_cut: bool,
        stands_in: bool,
    ) -> None:
        self.objects = {name: Kind(Tag.OBJECT, name) for name in classes}
        self._classes = classes
        self._stands_in = stands_in
        self._kinds = Kinds(classes, self.objects, is_whole, stands_in)
        self._usage = Usage(tree, classes)
        self._aliases: dict[str, ast.expr | ast.ClassDef] = {
            k.name: k.node for k in classes.values() if "TypedDict" in k.bases
        }
        for statement in tree.body:
            self._aliases |= dict.fromkeys(assigned_by(statement), getattr(statement, "value", ast.Constant(0)))
        self._seen: dict[ast.AST, Shape] = {}
        definitions = {node.name: node for node in tree.body if isinstance(node, Definition)}
        named = definitions | {
            f"{k.name}.{name}": method for k in classes.values() for name, method in k.methods.items()
        }
        for node, shape in self._usage.parameters.items():
            _lend(hints.Hints(self._aliases).read(getattr(node, "annotation", None)), shape)
        self._mark_narrowed()
        self._absorb(named, watched)
        if is_whole:
            self._mark_narrowed()
        self._recognise_objects()
        for shape in self._usage.parameters.values():
            self._kinds.spread_letters(shape)
        self.routines = [
            self._routine(Way.CALL, node) for name, node in definitions.items() if is_cut or not name.startswith("_")
        ]
        for known in classes.values():
            self.routines += self._members(known)
        by_name = {f"{r.owner}.{r.name}".strip("."): r for r in self.routines if r.way is Way.CALL and not r.receiver}
        self.seeds = [case for name, given in watched if name in by_name and (case := _as_case(by_name[name], given))]

    def _absorb(self, definitions: dict[str, Definition], watched: Watched) -> None:
        """What is declared or seen of one parameter also tells of the values that flow into it and out of it."""
        for name, given in watched:
            for parameter in syntax.parameters(definitions[name]) if name in definitions else ():
                if parameter.arg in given and parameter.arg not in ("self", "cls"):
                    shapes.observe(self._seen.setdefault(parameter, Shape()), given[parameter.arg])
                    if given[parameter.arg] is not None:
                        shapes.observe(self._usage.parameter(parameter), given[parameter.arg])
        for node, shape in self._usage.parameters.items():
            if isinstance(hint := getattr(node, "annotation", None), ast.Name) and hint.id in self._classes:
                shape.vote(hint.id)

    def _mark_narrowed(self) -> None:
        for shape in shapes.reachable(self._usage.parameters.values()):
            asked = {mark for mark in shape.marks if mark.startswith(("is ", "has "))} - {"is compared"}
            if set(+shape.votes) - {"tested"} or shape.parts or shape.likely or asked:
                shape.mark(shapes.NARROWED)

    def _recognise_objects(self) -> None:
        """Code that tests `item.name` says which names are worth giving to Item's constructor."""
        for shape in shapes.reachable(self._usage.parameters.values()):
            own = [name for name in shape.votes if name in self._classes] or [self._kinds.class_with(shape) or ""]
            if len(own) == 1 and own[0] and not self._classes[own[0]].members:
                shape.join(self._usage.instances[own[0]])

    def _members(self, known: Class) -> Iterator[EntryPoint]:
        kind = self.objects[known.name]
        if known.can_be_made:
            constructor = self._constructor(known)
            for base in known.lineage:
                self.objects[base.name].makers.append(constructor)
            yield constructor
        for name, method in known.methods.items():
            decorators = syntax.decorators(method)
            is_shared = bool({"staticmethod", "classmethod"} & decorators)
            if is_public(name) and not (is_shared and known.name.startswith("_")):
                routine = self._routine(Way.GET if PROPERTIES & decorators else Way.CALL, method, known)
                routine.receiver = None if is_shared else kind
                yield routine
        for setter in known.setters:
            routine = self._routine(Way.SET, setter, known)
            routine.receiver, routine.returns = kind, None
            if is_public(setter.name):
                yield routine
        is_holder = not any(name[0] != "_" for name in known.methods) and "__init__" in known.methods
        is_frozen = "NamedTuple" in known.bases or "frozen" in "".join(map(ast.unparse, known.node.decorator_list))
        for name in filter(is_public, known.attributes if not is_frozen else ()):
            field = next((each for each in known.fields if ast.unparse(each.target) == name), None)
            declared = hints.Hints(self._aliases, known.name).read(field.annotation if field else None)
            value = self._kinds.of([declared], [self._usage.instances[known.name].part(("attribute", name))])
            if is_holder or kind in (value, *value.parts, *(inner for part in value.parts for inner in part.parts)):
                parameters = [Parameter(name, value)]
                yield EntryPoint(Way.SET, name, known.name, parameters, kind, sure=False, only_links=not is_holder)

    def _constructor(self, known: Class) -> EntryPoint:
        if initializer := known.methods.get("__init__"):
            routine = self._routine(Way.NEW, initializer, known)
        else:
            routine = EntryPoint(Way.NEW, "", known.name)
            for field in known.constructor_parameters:
                assert isinstance(field, ast.AnnAssign)
                parameter = self._parameter(field, ast.unparse(field.target), field.value, known, routine)
                parameter.by_position = "kw_only" not in "".join(map(ast.unparse, known.node.decorator_list))
                routine.parameters.append(parameter)
        routine.name, routine.returns = "", self.objects[known.name]
        return routine

    def _routine(self, way: Way, definition: Definition, known: Class | None = None) -> EntryPoint:
        routine = EntryPoint(way, definition.name, known.name if known else "")
        signature = definition.args
        positional = [*signature.posonlyargs, *signature.args]
        defaults = dict(zip(positional[::-1], signature.defaults[::-1], strict=False))
        defaults |= {
            node: value for node, value in zip(signature.kwonlyargs, signature.kw_defaults, strict=True) if value
        }
        is_operator = definition.name.startswith("__") and way is not Way.NEW
        has_a_receiver = known and "staticmethod" not in syntax.decorators(definition)
        for node in [*(positional[1:] if has_a_receiver else positional), *signature.kwonlyargs]:
            if known and is_operator and node.arg == "other" and not node.annotation and node not in self._seen:
                self._usage.parameter(node).vote("" if self._usage.parameter(node).votes["number"] else known.name)
            parameter = self._parameter(node, node.arg, defaults.get(node), known, routine)
            parameter.by_position = node not in signature.kwonlyargs
            parameter.by_keyword = node not in signature.posonlyargs and not is_operator and way is not Way.SET
            routine.parameters.append(parameter)
        if rest := signature.vararg:
            declared = hints.Hints(self._aliases).read(rest.annotation)
            kind = self._kinds.of([declared], [self._usage.parameter(rest).part("item")])
            at = sum(parameter.by_position for parameter in routine.parameters)
            routine.parameters[at:at] = [Parameter("", kind, optional=True) for _ in range(3)]
            routine.sure = False
        if signature.kwarg:
            routine.parameters += self._options(signature.kwarg, definition, routine)
        result = hints.Hints(self._aliases, routine.owner).read(definition.returns)
        routine.returns = next((self.objects[name] for name in result.votes if self._has_methods(name)), None)
        return routine

    def _options(self, rest: ast.arg, definition: Definition, routine: EntryPoint) -> list[Parameter]:
        """For `**options`: those that the code asks for, and one more where it may be passed on to missing code."""
        asked, used = _keys_of(rest.arg, definition), self._usage.parameter(rest)
        asked |= {"extra": False} if self._stands_in else {}
        taken = {*(each.name for each in routine.parameters), "self", "cls"}
        routine.sure &= not asked
        return [
            Parameter(key, self._kinds.of([Shape()], [used.part(("field", key))]), not is_needed, False, True)
            for key, is_needed in asked.items()
            if key.isidentifier() and not keyword.iskeyword(key) and key not in taken
        ]

    def _parameter(
        self, node: ast.arg | ast.AnnAssign, name: str, value: ast.expr | None, known: Class | None, routine: EntryPoint
    ) -> Parameter:
        if name in ("self", "cls") and not known:
            return Parameter(name, stand_in(name))
        declared = hints.Hints(self._aliases, known.name if known else "").read(node.annotation)
        layers, usage = [declared, self._seen.get(node, Shape()), hints.default(value)], self._usage.parameter(node)
        kind = self._kinds.of(layers, [usage])
        routine.sure &= _is_exact(declared, 0)
        guesses = self._kinds.guesses(layers, usage, kind)
        return Parameter(name, kind, value is not None, by_keyword=True, guesses=guesses, default_size=_size(value))

    def _has_methods(self, name: str) -> bool:
        return name in self._classes and not self._classes[name].members


def _keys_of(name: str, definition: Definition) -> dict[str, bool]:
    """The texts by which it looks into this dictionary, each with whether it takes that key for granted."""
    keys: dict[str, bool] = {}
    for node in syntax.walk(definition):
        match node:
            case ast.Subscript(value=ast.Name(id=owner), slice=ast.Constant(value=str(key))) if owner == name:
                keys.setdefault(key, isinstance(node.ctx, ast.Load))
            case ast.Compare(left=ast.Constant(value=str(key)), comparators=[ast.Name(id=owner)]) if owner == name:
                keys[key] = False
            case ast.Call(func=ast.Attribute(value=ast.Name(id=owner)), args=[ast.Constant(value=str(key)), *_]):
                keys |= {key: False} if owner == name else {}
    return keys


def _lend(declared: Shape, used: Shape) -> None:
    """What is compared with the keys of a `dict[str, int]` is a string, though it has no hint of its own."""
    for vote in {"str", "int", "float"}.intersection(declared.root.votes) if len(declared.root.votes) == 1 else ():
        used.vote(vote, 4)
    for name, part in declared.root.parts.items():
        for own in [name, "item"] if name == "key" else [name]:
            if own in used.root.parts:
                _lend(part, used.part(own))


def _size(default: ast.expr | None) -> float:
    if isinstance(default, ast.Constant):
        return abs(default.value) if isinstance(default.value, int | float) else 0
    return 0 if isinstance(default, ast.List | ast.Tuple | ast.Dict | None) else math.inf


def _is_exact(declared: Shape, depth: int) -> bool:
    """Whether a hint leaves nothing to guess. An object's own parts may have been guessed."""
    parts = declared.root.parts.values()
    is_plain = set(declared.root.votes) <= {"int", "float", "str", "bool", "Literal"}
    is_filled = set(declared.root.votes) <= {"list", "set", "dict", "tuple"} and bool(parts) and depth < 5
    return bool(declared.root.votes) and (is_plain or (is_filled and all(_is_exact(part, depth + 1) for part in parts)))


def _as_case(routine: EntryPoint, given: dict[str, Any]) -> Input | None:
    arguments = tuple(value_of(given[p.name], p.kind) if p.name in given else None for p in routine.parameters)
    is_whole = all(value or parameter.optional for value, parameter in zip(arguments, routine.parameters, strict=True))
    return Input((Call(routine, arguments),)) if is_whole else None
