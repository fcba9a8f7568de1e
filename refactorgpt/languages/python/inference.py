"""Works out the types of Python's expressions, as far as the code itself shows them.

A type is a name such as `int` or `list[str]`. UNSEEN is that of something which has had no value yet, such as the items
of `[]`, and an empty one is not known.
"""

import ast
import functools
import re
from collections import defaultdict

from refactorgpt.languages.python import syntax
from refactorgpt.languages.python.callers import Callers
from refactorgpt.languages.python.syntax import Definition

UNSEEN = "?"
NUMBERS = ("int", "float", "number")
Types = dict[str, str]


def _table(type: str, names: str) -> Types:
    return dict.fromkeys(names.split(), type)


FUNCTIONS = {
    **_table("int", "len int ord randint randrange"),
    **_table("float", "float"),
    **_table("str", "str input chr repr format bin hex"),
    **_table("bool", "bool isinstance any all callable hasattr"),
    **_table("generator[]", "iter map filter zip enumerate"),
    "range": "range[int]",
}
METHODS = {
    **_table("int", "randint randrange"),
    **_table("bool", "startswith endswith isdigit isalpha isalnum isspace islower isupper isnumeric isdecimal"),
    **_table("str", "lower upper title capitalize casefold zfill strftime"),
}
TEXT_METHODS = {
    **_table("str", "strip lstrip rstrip replace join format center ljust rjust swapcase removeprefix removesuffix"),
    **_table("int", "find rfind count index"),
    **_table("list[str]", "split rsplit splitlines"),
}
ONLY_OF_TEXT = frozenset("lower upper capitalize strip lstrip rstrip startswith endswith isdigit isalpha".split())
"""A variable that has answered one of these holds text."""
HINTED_KINDS = {"iterable": "generator", "iterator": "generator"}
MOST_ROUNDS = 6
MODULE_FUNCTIONS = {
    **_table("int", "math.ceil math.floor math.gcd math.factorial"),
    **_table("float", "math.sqrt math.pow math.sin math.cos math.log time.time random.random random.uniform"),
    **_table("bool", "os.path.exists os.path.isfile os.path.isdir"),
    **_table("str", "json.dumps os.getcwd"),
    "os.listdir": "list[str]",
}
DISPLAYS: dict[type, str] = {ast.List: "list", ast.ListComp: "list", ast.Set: "set", ast.SetComp: "set"}
DISPLAYS |= {ast.Tuple: "tuple", ast.GeneratorExp: "generator"}


def join(first: str, second: str) -> str:
    if first == second or second == UNSEEN:
        return first
    if first == UNSEEN:
        return second
    if first in NUMBERS and second in NUMBERS:
        return "number"
    kind = first.partition("[")[0]
    return _of(kind, join(item_of(first), item_of(second))) if "[" in first and second.startswith(f"{kind}[") else ""


def item_of(type: str) -> str:
    """What looping over it gives."""
    return type if type in ("str", UNSEEN) else type.partition("[")[2][:-1]


def from_hint(hint: ast.expr | None) -> str:
    written = ast.unparse(hint).replace("typing.", "") if hint else ""
    if written in ("int", "str", "bool"):
        return written
    if found := re.fullmatch(r"[tT]uple\[(\w+), \.\.\.\]", written):
        return _of("tuple", from_hint(ast.Name(found[1])))
    found = re.fullmatch(r"(?i)(list|set|dict|sequence|iterable|iterator)(?:\[(\w+)(?:, .*)?\]|\[.*\])?", written)
    if found:
        return _of(HINTED_KINDS.get(found[1].lower(), found[1].lower()), from_hint(ast.Name(found[2] or "")))
    return "number" if written == "float" else ""


def _of(kind: str, item: str) -> str:
    return f"{kind}[{item if item.count('[') < 2 else ''}]"


def _outline(function: Definition) -> tuple[list[str], set[str], set[str], bool]:
    """The names that it binds, its globals, those that an inner function sets, and whether it suspends."""
    parts = list(syntax.own_nodes(function))
    shared = {name for each in parts if isinstance(each, ast.Global) for name in each.names}
    loose = {name for each in syntax.walk(function) if isinstance(each, ast.Nonlocal) for name in each.names}
    yields = any(isinstance(each, ast.Yield | ast.YieldFrom) for each in parts)
    return syntax.bound_names(function), shared, loose, yields or isinstance(function, ast.AsyncFunctionDef)


class Inference:
    def __init__(self, tree: ast.Module, is_whole_program: bool, foreign: set[ast.AST]) -> None:
        self._foreign = foreign
        self._outline = functools.cache(_outline)
        self.types: dict[ast.AST, str] = {}
        self._callers = Callers(tree, is_whole_program)
        definitions = (node for node in syntax.own_nodes(tree) if isinstance(node, Definition | ast.ClassDef))
        self._seen_inside = {
            each.id for node in definitions for each in syntax.walk(node) if isinstance(each, ast.Name)
        }
        self._rebound = {name for node in syntax.walk(tree) if isinstance(node, ast.Global) for name in node.names}
        self._functions = {node.name: node for node in tree.body if isinstance(node, Definition)}
        self._known: Types = {}
        """From the round before: of globals, `.attribute`, `function()`, `function(parameter)` and its new items."""
        self._seen: Types = defaultdict(lambda: UNSEEN)
        self._own: Types = {}
        self._function = ""
        self._shared: set[str] = set()
        self._loose: set[str] = set()
        """The variables that an inner function sets."""
        self._aliases: dict[str, set[str]] = defaultdict(set)
        self._jumps: list[Types] = []
        """The variables at each `break` and `continue` of the loop that is being read."""
        self._is_sure = True
        """Whether the expression that is being read is always evaluated with its statement."""
        self._is_first = True
        for _ in range(MOST_ROUNDS):
            self._own, self._seen = {}, defaultdict(lambda: UNSEEN)
            self._run(tree.body)
            if not self._is_first and self._seen == self._known:
                break
            self._known, self._is_first = dict(self._seen), False
        else:
            # What has not settled may rest on a guess, so only what each function shows by itself is kept.
            self._own, self._known = {}, {}
            self._run(tree.body)

    def of(self, node: ast.AST) -> str:
        return self.types.get(node, "").replace(UNSEEN, "")

    def _recall(self, key: str) -> str:
        return self._known.get(key, UNSEEN if self._is_first else "")

    def _note(self, key: str, type: str) -> None:
        self._seen[key] = join(self._seen[key], type)

    def _run(self, statements: list[ast.stmt]) -> None:
        for statement in statements:
            self._statement(statement)

    def _statement(self, node: ast.stmt) -> None:
        match node:
            case ast.Assign(targets=targets, value=value):
                type = self._value(value)
                for target in targets:
                    self._bind(target, type, value)
            case ast.AnnAssign(target=target, value=ast.expr() as value):
                type = self._value(value)
                self._bind(target, from_hint(node.annotation) or type)
            case ast.AugAssign(target=target, op=operator, value=value):
                self._bind(target, _arithmetic(operator, self._value(target), self._value(value)))
            case ast.Break() | ast.Continue():
                self._jumps.append(dict(self._own))
            case ast.Return(value=value):
                self._note(f"{self._function}()", self._value(value) if value else "None")
            case ast.FunctionDef() | ast.AsyncFunctionDef():
                self._definition(node)
            case ast.ClassDef():
                self._class(node)
            case ast.For() | ast.AsyncFor() | ast.While():
                self._loop(node)
            case ast.If(test=test, body=body, orelse=otherwise):
                self._value(test)
                self._either([body, otherwise], keeps_the_rest=False)
            case _:
                self._other(node)

    def _other(self, node: ast.stmt) -> None:
        blocks = [getattr(node, name, []) for name in ("body", "orelse", "finalbody")]
        clauses = [*getattr(node, "handlers", ()), *getattr(node, "cases", ())]
        for part in (*ast.iter_child_nodes(node), *(inner for each in clauses for inner in ast.iter_child_nodes(each))):
            if isinstance(part, ast.withitem):
                self._value(part.context_expr)
                self._bind(part.optional_vars, "")
            elif isinstance(part, ast.expr):
                self._value(part)
            elif not isinstance(part, ast.stmt):
                names = (name for inner in syntax.walk(part) for name in syntax.names_bound_by(inner))
                for name in syntax.names_bound_by(part) if part in clauses else names:
                    self._bind(ast.Name(name), "")
        if isinstance(node, ast.With | ast.AsyncWith):
            self._run(node.body)
            return
        self._either([blocks[0]], keeps_the_rest=True)
        # It may fail between two values of a variable.
        stored = (each for part in blocks[0] for each in syntax.walk(part) if isinstance(each, ast.Name))
        for each in (each for each in stored if isinstance(each.ctx, ast.Store) and each.id in self._own):
            self._own[each.id] = join(self._own[each.id], self.types.get(each, UNSEEN))
        for body in filter(None, (*(each.body for each in clauses), *blocks[1:])):
            self._either([body], keeps_the_rest=True)

    def _either(self, bodies: list[list[ast.stmt]], keeps_the_rest: bool) -> None:
        start = self._own
        ends = [start] if keeps_the_rest else []
        for body in bodies:
            self._own = dict(start)
            self._run(body)
            ends.append(self._own)
        self._meet(ends)

    def _meet(self, ends: list[Types]) -> None:
        self._own = dict(ends[0])
        for end in ends[1:]:
            for name in sorted({name for name, _ in end.items() ^ self._own.items()} & end.keys()):
                self._own[name] = join(self._own.get(name, UNSEEN), end[name])

    def _loop(self, loop: ast.For | ast.AsyncFor | ast.While) -> None:
        outer = self._jumps
        while True:
            before, self._jumps = dict(self._own), []
            if isinstance(loop, ast.While):
                self._value(loop.test)
            else:
                self._loop_over(loop.target, loop.iter)
            self._run(loop.body)
            self._meet([before, self._own, *self._jumps])
            if all(self._own[name] == type for name, type in before.items()):
                break
        self._jumps = outer
        self._either([loop.orelse], keeps_the_rest=True)

    def _loop_over(self, target: ast.expr, source: ast.expr) -> None:
        type = self._value(source)
        match source, target:
            case ast.Call(func=ast.Name(id="enumerate"), args=[items, *_]), ast.Tuple(elts=[index, item]):
                self._bind(index, "int")
                self._bind(item, item_of(self.types[items]))
            case ast.Call(func=ast.Name(id="zip"), args=sources), ast.Tuple(elts=items) if len(sources) == len(items):
                for item, each in zip(items, sources, strict=True):
                    self._bind(item, item_of(self.types[each]))
            case _:
                self._bind(target, item_of(type))

    def _class(self, node: ast.ClassDef) -> None:
        outer = self._own, self._function
        self._own, self._function = {}, "class"
        self._run(node.body)
        for name, type in self._own.items():
            self._note(f".{name}", type)
        self._own, self._function = outer

    def _definition(self, node: Definition) -> None:
        outer = self._own, self._function, self._shared, self._loose, self._aliases
        is_top = self._functions.get(node.name) is node
        self._function = node.name if is_top else f".{node.name}"
        inner = [] if outer[1] in ("", "class") else list(outer[0])
        bound, self._shared, self._loose, suspends = self._outline(node)
        self._own = dict.fromkeys(inner, "") | dict.fromkeys(bound, UNSEEN)
        self._aliases = defaultdict(set)
        is_closed = self._callers.are_all_seen(node)
        for parameter in syntax.parameters(node):
            given = self._recall(_key(node, parameter)) if is_closed else ""
            gathers = parameter in (node.args.vararg, node.args.kwarg)
            self._own[parameter.arg] = "" if gathers else from_hint(parameter.annotation) or given
        defaults = zip(node.args.args[::-1], node.args.defaults[::-1], strict=False)
        for parameter, default in (*defaults, *zip(node.args.kwonlyargs, node.args.kw_defaults, strict=True)):
            if default:
                self._own[parameter.arg] = join(self._own[parameter.arg], self._value(default))
        for parameter in syntax.parameters(node):
            self._aliases[parameter.arg].add(f"{_key(node, parameter)}[]")
            self._note(f"{_key(node, parameter)}[]", UNSEEN)
        self._run(node.body)
        if suspends or node.decorator_list or not _always_returns(node.body):
            self._note(f"{self._function}()", "")
        self._own, self._function, self._shared, self._loose, self._aliases = outer

    def _bind(self, target: ast.expr | None, type: str, value: ast.expr | None = None) -> None:
        match target:
            case ast.Name(id=name):
                if isinstance(value, ast.Name):
                    self._aliases[name].add(value.id)
                    self._aliases[value.id].add(name)
                if name not in self._shared:
                    self._own[name] = type
                if name in self._shared or not self._function:
                    self._note(name, type)
            case ast.Attribute(value=owner, attr=name):
                self._value(owner)
                self._note(f".{name}", type)
            case ast.Subscript(value=owner, slice=position):
                key, kind = self._value(position), self._value(owner).partition("[")[0]
                self._add_item(owner, key if kind == "dict" else "" if isinstance(position, ast.Slice) else type)
            case ast.Tuple(elts=parts) | ast.List(elts=parts):
                values = value.elts if isinstance(value, ast.Tuple) and len(value.elts) == len(parts) else []
                for at, part in enumerate(parts):
                    self._bind(part, self.types[values[at]] if values else item_of(type))
            case ast.Starred(value=inner):
                self._bind(inner, "list[]")
        if target:
            self.types[target] = type

    def _add_item(self, container: ast.expr, item: str) -> None:
        type = self._recall(f".{container.attr}") if isinstance(container, ast.Attribute) else self.types[container]
        for other in self._aliases[container.id] if isinstance(container, ast.Name) else ():
            if other.endswith("[]"):
                self._note(other, item)
            elif "[" in self._own.get(other, ""):
                self._own[other] = _widened(self._own[other], item)
        if "[" in type and isinstance(container, ast.Name | ast.Attribute):
            wider = _widened(type, item)
            if isinstance(container, ast.Name) and container.id not in self._own:
                self._note(container.id, wider)
            elif isinstance(container, ast.Attribute) and not self.types[container]:
                self._note(f".{container.attr}", wider)
            else:
                self._bind(container, wider)
        elif "[" in type and isinstance(container, ast.Subscript):
            self._add_item(container.value, "")

    def _value(self, node: ast.expr) -> str:
        type = self.types[node] = self._evaluate(node)
        return type

    def _evaluate(self, node: ast.expr) -> str:
        match node:
            case ast.Constant(value=value):
                return "None" if value is None else value.__class__.__name__
            case ast.Name(id=name):
                return self._variable(name)
            case ast.BoolOp() | ast.IfExp():
                was_sure, self._is_sure = self._is_sure, False
                parts = [self._value(part) for part in ast.iter_child_nodes(node) if isinstance(part, ast.expr)]
                self._is_sure = was_sure
                return _common(parts[1:] if isinstance(node, ast.IfExp) else parts)
            case ast.Call():
                return self._call(node)
            case ast.ListComp() | ast.SetComp() | ast.GeneratorExp() | ast.DictComp() | ast.Lambda():
                return self._inner(node)
            case ast.NamedExpr(target=target, value=value):
                self._bind(target, self._value(value))
                return self.types[value]
        parts = [self._value(part) for part in ast.iter_child_nodes(node) if isinstance(part, ast.expr)]
        return self._combine(node, parts)

    def _variable(self, name: str) -> str:
        if name not in self._own:
            return self._recall(name)
        may_change = name in self._rebound or (name in self._seen_inside and "[" in self._own[name])
        is_shared = not self._function and name in self._known and may_change
        return self._recall(name) if is_shared else "" if name in self._loose else self._own[name]

    def _combine(self, node: ast.expr, parts: list[str]) -> str:
        match node:
            case ast.JoinedStr():
                return "str"
            case ast.Compare() | ast.UnaryOp(op=ast.Not()):
                return "bool"
            case ast.UnaryOp():
                return parts[0] if parts[0] in (*NUMBERS, UNSEEN) else ""
            case ast.BinOp(op=operator):
                return _arithmetic(operator, *parts)
            case ast.List() | ast.Set() | ast.Tuple():
                return _of(DISPLAYS[type(node)], _common(parts))
            case ast.Dict(keys=keys):
                return _of("dict", _common([self.types[key] if key else "" for key in keys]))
            case ast.Attribute(value=ast.Name(id="self"), attr=name):
                return self._recall(f".{name}")
            case ast.Subscript(slice=position) if not parts[0].startswith("dict"):
                return parts[0] if isinstance(position, ast.Slice) else item_of(parts[0])
        return ""

    def _inner(self, node: syntax.Comprehension | ast.Lambda) -> str:
        outer = self._own, self._function
        self._own, self._function = dict(self._own), self._function or "inner"
        if isinstance(node, ast.Lambda):
            self._own |= dict.fromkeys((parameter.arg for parameter in syntax.parameters(node)), "")
            self._value(node.body)
            found = ""
        else:
            for clause in node.generators:
                self._loop_over(clause.target, clause.iter)
                for test in clause.ifs:
                    self._value(test)
            made = [
                self._value(each) for each in ([node.key, node.value] if isinstance(node, ast.DictComp) else [node.elt])
            ]
            found = _of(DISPLAYS.get(type(node), "dict"), made[0])
        self._own, self._function = outer
        return found

    def _call(self, node: ast.Call) -> str:
        given = [self._value(argument) for argument in node.args]
        named = {keyword.arg: self._value(keyword.value) for keyword in node.keywords}
        if isinstance(node.func, ast.Attribute):
            self._pass(node, given, named)
            return self._method(node.func, given)
        name = node.func.id if isinstance(node.func, ast.Name) and node.func.id not in self._own else ""
        self._value(node.func)
        self._pass(node, given, named)
        if own := self._functions.get(name):
            return from_hint(own.returns) or self._recall(f"{name}()")
        return _built_in(name, given, bool(named))

    def _pass(self, node: ast.Call, given: list[str], named: dict[str | None, str]) -> None:
        """Notes what each parameter gets, and what the function may put into an argument."""
        is_spread = None in named or any(isinstance(argument, ast.Starred) for argument in node.args)
        for own, parameters in self._callers.reached_by(node):
            for at, parameter in enumerate(parameters):
                type = given[at] if at < len(given) else named.get(parameter.arg, UNSEEN)
                self._note(_key(own, parameter), "" if is_spread else type)
                added = self._known.get(f"{_key(own, parameter)}[]", UNSEEN)
                if at < len(given) and added != UNSEEN:
                    self._add_item(node.args[at], added)

    def _method(self, function: ast.Attribute, given: list[str]) -> str:
        owner, name = self._value(function.value), function.attr
        if name in ("append", "add", "insert", "extend", "update", "setdefault") and given:
            item = given[-1] if name == "insert" else given[0]
            self._add_item(function.value, item_of(item) if name in ("extend", "update") else item)
        is_local = isinstance(function.value, ast.Name) and self._function and function.value.id in self._own
        is_of_text = name in ONLY_OF_TEXT and not self._callers.has_method(name) and function not in self._foreign
        if not owner and is_local and self._is_sure and is_of_text:
            self._own[ast.unparse(function.value)] = "str"
        if isinstance(function.value, ast.Name) and function.value.id == "self":
            return self._known.get(f".{name}()", "")
        if owner in ("str", UNSEEN) and name in TEXT_METHODS:
            return TEXT_METHODS[name] if owner == "str" else UNSEEN
        if owner.startswith("list") and name in ("count", "index", "copy", "pop"):
            return {"copy": owner, "pop": item_of(owner)}.get(name, "int")
        if name == "choice" and given:
            return item_of(given[0])
        is_dotted = isinstance(function.value, ast.Name | ast.Attribute)
        return METHODS.get(name) or (MODULE_FUNCTIONS.get(ast.unparse(function), "") if is_dotted else "")


def _key(function: Definition, parameter: ast.arg) -> str:
    return f"{function.name}@{function.lineno}({parameter.arg})"


def _widened(container: str, item: str) -> str:
    return join(container, _of(container.partition("[")[0], item))


def _built_in(name: str, given: list[str], has_keywords: bool) -> str:
    if name in ("list", "set", "tuple", "sorted", "reversed"):
        kind = {"sorted": "list", "reversed": "generator"}.get(name, name)
        return _of(kind, item_of(given[0]) if given else UNSEEN)
    if name == "dict":
        return _of("dict", "" if given or has_keywords else UNSEEN)
    if name in ("min", "max", "sum", "abs") and given and not has_keywords:
        type = item_of(given[0]) if len(given) == 1 and name != "abs" else _common(given)
        return "int" if (name, type) == ("sum", "bool") else type
    if name == "round":
        return "int" if len(given) == 1 else "number"
    return FUNCTIONS.get(name, "")


def _common(types: list[str]) -> str:
    found = UNSEEN
    for type in types:
        found = join(found, type)
    return found


def _arithmetic(operator: ast.operator, left: str, right: str) -> str:
    if UNSEEN in (left, right):
        return UNSEEN
    if left in NUMBERS and right in NUMBERS:
        if isinstance(operator, ast.Div) or "float" in (left, right):
            return "float"
        return "number" if isinstance(operator, ast.Pow) else join(left, right)
    if isinstance(operator, ast.Add):
        return "str" if "str" in (left, right) else join(left, right) if "[" in left else ""
    if isinstance(operator, ast.Mult) and "int" in (left, right):
        repeated = right if left == "int" else left
        return repeated if repeated == "str" or repeated.startswith("list") else ""
    return "str" if left == "str" and isinstance(operator, ast.Mod | ast.Mult) else ""


def _always_returns(body: list[ast.stmt]) -> bool:
    match body[-1] if body else None:
        case ast.If(body=then, orelse=otherwise):
            return _always_returns(then) and _always_returns(otherwise)
        case ast.While(test=ast.Constant(value=True)) as loop:
            return not any(isinstance(each, ast.Break) for each in syntax.walk(loop))
        case ast.Try(body=inner, handlers=handlers):
            return _always_returns(inner) and all(_always_returns(handler.body) for handler in handlers)
        case last:
            return isinstance(last, ast.Return | ast.Raise)
