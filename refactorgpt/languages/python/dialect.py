"""Python's answers to what shared code asks of a language."""

import ast
import builtins
import functools
import keyword
import re
import sys
import tokenize
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from refactorgpt.code.dialect import Blueprint, Constant, Count, Dialect, Draft, Helper, Words
from refactorgpt.code.editing import Changes
from refactorgpt.code.effects import effects_of
from refactorgpt.code.expressions import (
    FLOATING,
    NUMBERS,
    PLAIN,
    Binary,
    Call,
    Callee,
    Collection,
    Compare,
    Expression,
    Form,
    Global,
    Index,
    Keyword,
    Lambda,
    Local,
    Member,
    call,
    is_call,
    is_literal,
    literal,
    method,
)
from refactorgpt.code.features import Features
from refactorgpt.code.layout import limit_kept
from refactorgpt.code.nodes import Effect, Names, Node, find, per_node, same
from refactorgpt.code.printer import Unwritable
from refactorgpt.code.program import Program
from refactorgpt.code.source import Source
from refactorgpt.code.statements import (
    Assign,
    Block,
    Evaluate,
    ForEach,
    Function,
    Loop,
    Module,
    Other,
    Parameter,
    Statement,
    called,
)
from refactorgpt.code.variables import own_names
from refactorgpt.domain.caching import cached
from refactorgpt.domain.snippet import Language
from refactorgpt.languages.python import hazards, inference, objects, placing, syntax
from refactorgpt.languages.python.printer import PythonPrinter, PythonStyle
from refactorgpt.languages.python.reader import Reader

OPPOSITES = {"==": "!=", "is": "is not", "in": "not in", "<": ">=", ">": "<="}
OPPOSITES |= {opposite: operator for operator, opposite in OPPOSITES.items()}
ACT_WHEN_IMPORTED = {"__future__", "this", "antigravity", "readline", "rlcompleter", "site"}
ONLY_GIVE_NAMES = frozenset(
    "PIL bs4 cv2 django fastapi flask matplotlib numpy pandas pydantic pytest requests rest_framework scipy sklearn "
    "sqlalchemy torch tqdm werkzeug yaml".split()
)
"""Well-known packages that are not imported for an effect. Any other may register something, as a plugin does."""
PYTHON_2_NAMES = frozenset(
    "print_function unicode_literals absolute_import xrange raw_input basestring iteritems itervalues izip urllib2 "
    "urlparse six unichr has_key iterkeys cStringIO cPickle".split()
)
IN_PLACE = [f"__i{name}__" for name in "add sub mul matmul truediv floordiv mod pow lshift rshift and or xor".split()]
OF_THE_CLASS = ("__init_subclass__", "__class_getitem__")
"""Class methods without the decorator."""
USUAL_WIDTH, WIDEST = 100, 120
STRAYS = 4
"""So many long lines say nothing of the width that a file's author likes."""
NARROW_WIDTHS = (79, 88)
"""Those of PEP 8 and Black."""


def read_program(code: str) -> Program:
    reader = Reader(code)
    return Program(reader.module(), PythonDialect(reader))


class PythonDialect(Dialect):
    language = Language.PYTHON
    reserved = frozenset([*keyword.kwlist, *dir(builtins)])
    most_results = 3
    features = Features(
        tests_any_value=True,
        has_tables=True,
        has_generators=True,
        has_identity_test=True,
        has_open_function=True,
        has_throwaway_name=True,
        input_takes_a_prompt=True,
        closures_see_changes=True,
        chooses_value_first=True,
    )

    def __init__(self, reader: Reader) -> None:
        code = reader.source.code
        names = {token.string for token in syntax.lex(code) if token.type == tokenize.NAME}
        in_strings = (word for field in re.findall(r"\{[^{}\n]*\}", code) for word in re.findall(r"\w+", field))
        self.style = _style(reader.source)
        printer = PythonPrinter(reader.source, self.style)
        super().__init__(printer, frozenset(names.union(in_strings)), reader.scopes.is_whole_program, reader.is_cut)
        self._scopes = reader.scopes

    def read_as_cut(self) -> tuple[Module, Dialect]:
        reader = Reader(self.source.code, is_cut=True)
        return reader.module(), PythonDialect(reader)

    @cached
    def _uses_camel_case(self) -> bool:
        """Where the file's own names agree on it."""
        own = [name for node, callee in self._scopes.callees.items() for name in (node.name, *callee.parameters)]
        own += [*self._scopes.stores, *(name for node in self._scopes.callees for name in syntax.bound_names(node))]
        camel = sum(1 for name in own if re.fullmatch(r"_*[a-z0-9]+[A-Z]\w*", name))
        return camel > 2 * sum(1 for name in own if re.fullmatch(r"_*[a-z0-9]+_[a-z]\w*", name))

    @cached
    def has_fractions(self) -> bool:
        """Whether anything in the file suggests numbers that are not whole."""
        signs = ("/", "/=", "float", "math", "Decimal", "Fraction", *hazards.ARRAY_PACKAGES)
        examples = " ".join(re.findall(r">>>.*", self.source.code))
        tokens = syntax.tokens(self.source.code)
        return bool(re.search(r"\d\.\d", examples)) or any(t in signs or re.match(r"\d*\.\d|\d+\.", t) for t in tokens)

    @property
    def serves_python_2(self) -> bool:
        """Then new code must do without Python 3's syntax."""
        shows_it = re.search(r"(?m)^from __future__ import .*\bdivision|(?<![\w.])unicode\(", self.source.code)
        return bool(shows_it) or not self.identifiers.isdisjoint(PYTHON_2_NAMES)

    @property
    def has_arrays(self) -> bool:
        return not self.identifiers.isdisjoint(hazards.ARRAY_PACKAGES)

    def has_built_in(self, *names: str) -> bool:
        """Whether nothing in the file hides them."""
        return self._hidden.isdisjoint(names)

    @cached
    def _hidden(self) -> set[str]:
        return set(self._scopes.defined)

    @cached
    def outdated_spellings(self) -> int:
        return sum(1 for token in syntax.lex(self.source.code) if token.string.startswith(("u'", 'u"')))

    def spell(self, words: Words) -> str:
        return words[0] + "".join(map(str.capitalize, words[1:])) if self._uses_camel_case else "_".join(words)

    def helper_name(self, words: Words, host: Function) -> str:
        hides_helpers = any(name.startswith("_") and not name.endswith("__") for name in self._scopes.functions)
        is_script = self.is_whole_program or host.name == "main"
        has_camels = any(re.fullmatch(r"_*[a-z0-9]+[A-Z]\w*", node.name) for node in self._scopes.callees)
        name = self.spell(words) if has_camels else "_".join(words)
        return ("_" if host.receiver or hides_helpers or not is_script else "") + name

    def constant_name(self, words: Words) -> str:
        hides_constants = re.search(r"(?m)^(_[A-Z][A-Z_\d]*|__all__)\s*[:=]", self.source.code)
        return ("_" if hides_constants else "") + super().constant_name(words)

    def class_name(self, words: Words) -> str:
        return "_" + super().class_name(words)

    def is_free_for_a_function(self, name: str) -> bool:
        return name not in self.identifiers and name not in self.reserved

    def settle(self, function: Function) -> Function:
        hidden = own_names(function) & {each.name for each in find(Global, function.body) if not each.origin}
        moved = own_names(function) & {each.name for each in find(Global, function.body)} if not function.origin else ()
        if hidden or moved:
            raise Unwritable(f"a variable hides `{min(hidden or moved)}`")
        if function.callee.is_generator and all(each.kind != "yield" for each in find(Form, function)):
            raise Unwritable("it would no longer be a generator")
        return function

    def opposite(self, comparison: Compare) -> str | None:
        types = {comparison.left.type, comparison.right.type}
        if comparison.operator in ("==", "!=") and "__ne__" in self._scopes.methods and not types <= PLAIN:
            # A class of this file may answer the two in ways of its own, or one by the other.
            return None
        # `not a < b` is not `a >= b` for NaN or for sets.
        has_only_whole_numbers = self.is_whole_program and not self.has_fractions
        is_whole = "int" in types and types <= {"int", ""} and has_only_whole_numbers
        is_ordered = types <= {"int", "str"} or is_whole
        return OPPOSITES[comparison.operator] if comparison.operator[0] not in "<>" or is_ordered else None

    def as_boolean(self, test: Expression) -> Expression:
        return test if test.type == "bool" else call("bool", test, type="bool", effect=Effect.READS)

    def can_choose(self, first: Expression, second: Expression, wanted: str) -> bool:
        return True

    def converted(self, value: Expression, wanted: str) -> Expression | None:
        return value

    def can_name(self, type: str) -> bool:
        return True

    def may_be_own(self, value: Expression, *methods: str) -> bool:
        return not value.type and any(name in self._scopes.methods for name in methods)

    def possible_callee(self, call: Call) -> Callee | None:
        return call.callee or (self._scopes.methods.get(call.name) if call.owner and not call.owner.type else None)

    def is_callback(self, call: Call) -> bool:
        function = call.function
        return bool(function.effect) if isinstance(function, Global) else not isinstance(function, Member)

    def are_apart(self, first: str, second: str) -> bool:
        kinds = {type.partition("[")[0] for type in (first, second)}
        return len(kinds) == 2 and kinds.isdisjoint({"", "sequence", "generator"})

    def measured(self, expression: Node) -> Expression | None:
        is_length = isinstance(expression, Call) and is_call(expression, "len") and len(expression.arguments) == 1
        return expression.arguments[0] if isinstance(expression, Call) and is_length else None

    def entry(self, expression: Node) -> tuple[Expression, Expression] | None:
        if not isinstance(expression, Index) or expression.owner.type.startswith("dict"):
            return None
        return None if self.may_be_own(expression.owner, "__getitem__") else (expression.owner, expression.position)

    def item_type(self, sequence: Expression) -> str:
        return inference.item_of(sequence.type)

    def equality(self, test: Node) -> tuple[Expression, Expression] | None:
        return (test.left, test.right) if isinstance(test, Compare) and test.operator == "==" else None

    def printed(self, statement: Node) -> tuple[Expression, ...] | None:
        found = called(statement)
        if not found or not is_call(found, "print") or any(_is_keyword(each, "file") for each in found.arguments):
            return None
        return tuple(each for each in found.arguments if not isinstance(each, Keyword))

    def count_of(self, loop: Node) -> Count | None:
        match loop:
            case ForEach(target=Local() as index, source=Call() as source) if is_call(source, "range"):
                bounds = source.arguments
                if len(bounds) == 3 and is_literal(bounds[2], 1):
                    bounds = bounds[:2]
                if len(bounds) in (1, 2) and not any(
                    isinstance(each, Form) and each.kind == "starred" for each in bounds
                ):
                    return Count(index, bounds[0] if len(bounds) == 2 else literal(0), bounds[-1])
        return None

    def counting(self, count: Count, body: Block) -> Loop:
        bounds = [count.stop] if is_literal(count.start, 0) else [count.start, count.stop]
        return ForEach(count.index, call("range", *bounds, type="range[int]", effect=Effect.NONE), body=body)

    def for_each(self, item: Expression, source: Expression, body: Block) -> Loop:
        return ForEach(item, source, body=body, effect=hazards.LOOKS)

    def sequence(self, items: Sequence[Expression]) -> Expression | None:
        types = {item.type for item in items}
        return Collection("tuple", tuple(items), type=f"tuple[{types.pop() if len(types) == 1 else ''}]")

    def math_call(self, name: str, *operands: Expression) -> Expression | None:
        types = [each.type for each in operands]
        if not self.has_built_in(name) or (self.has_arrays and not all(types)):
            return None
        return call(name, *operands, type=functools.reduce(inference.join, types), effect=Effect.NONE)

    def sorting(self, whole: Expression, item: Local, key: Expression, is_descending: bool) -> Statement | None:
        by_key = [] if same(key, item) else [Keyword("key", Lambda((item,), key))]
        backwards = [Keyword("reverse", literal(True))] if is_descending else []
        return Evaluate(method(whole, "sort", *by_key, *backwards, effect=hazards.LOOKS | Effect.WRITES))

    def can_update(self, assignment: Assign) -> bool:
        value = assignment.value
        assert isinstance(value, Binary)
        if assignment.declared or value.left.type in (*NUMBERS, "str"):
            return not assignment.declared
        if value.left.type or self.has_arrays or self.may_be_own(value.left, *IN_PLACE):
            return False
        # A list could be on the left of these alone.
        is_for_lists = value.operator in ("+", "*", "-", "|", "&", "^")
        return (
            not is_for_lists
            or (value.right.type in (*NUMBERS, "str") and value.operator != "*")
            or value.right.type in FLOATING
        )

    def helper(self, draft: Draft) -> Helper | str:
        host = draft.host
        named = (each.name for each in find(Member, *draft.statements))
        if not host.receiver and draft.owner and any(re.fullmatch(r"__\w*[^_]_?", name) for name in named):
            return "it uses its class's private names, and has no `self` to call a method on"
        if self.is_cut and not host.receiver:
            return "it has no `self` to call a method on, and its class is not here"
        if host.name == "__new__":
            return "it runs before there is an object to call a method on"
        name, is_private = draft.name, draft.name.startswith("_")
        parameters = [each for each in draft.parameters if each.name != host.receiver]
        names = tuple(each.name for each in parameters)
        callee = Callee(name, parameters=names, is_own=True, effect=effects_of(draft.statements))
        modifiers = ("classmethod",) if "classmethod" in host.modifiers or host.name in OF_THE_CLASS else ()
        docstring = [Other("docstring", f'"""{draft.summary}"""')] if draft.summary else []
        function = Function(
            name,
            Block((*docstring, *draft.statements)),
            callee,
            tuple(Parameter(each.name, each.type) for each in parameters),
        )
        function = replace(
            function, receiver=host.receiver, modifiers=modifiers, is_private=is_private, above=draft.comment
        )
        target = Member(Local(host.receiver), name) if host.receiver else Global(name)
        result = draft.results[0] if len(draft.results) == 1 else ""
        return Helper(_hinted(function, draft), host, Call(target, tuple(parameters), callee, type=result))

    def as_object(self, module: Module, blueprint: Blueprint) -> Changes | str:
        if self.is_cut:
            return "a method that was pasted by itself has no place for a class"
        holder = re.sub(r"(?<=[a-z])(?=[A-Z])", "_", blueprint.owner.name).lower() if blueprint.owner else "owner"
        return objects.as_object(module, blueprint, holder, self.style.blank_lines)

    def with_helper(self, module: Module, helper: Helper) -> Module:
        return placing.with_helper(module, helper, self.style.blank_lines)

    def with_constant(self, module: Module, constant: Constant) -> Module:
        if self.is_cut:
            raise Unwritable("a method that was pasted by itself has no place for a constant")
        return placing.with_constant(module, constant, self.style.blank_lines)

    def with_imports(self, module: Module) -> Module:
        if hidden := self._hidden & _new_built_ins(module):
            raise Unwritable(f"the file has its own `{min(hidden)}`")
        return module

    def is_idle_import(self, module: str, name: str) -> bool:
        package = (module or name).split()[0].partition(".")[0]
        is_known = package in sys.stdlib_module_names or (package in ONLY_GIVE_NAMES and "experimental" not in module)
        return is_known and package not in ACT_WHEN_IMPORTED and name != "*"

    def names_used(self, text: str) -> Names:
        """A string counts where it looks like code: a doctest, a quoted hint, or a name in `__all__`."""
        found: set[str] = set()
        for node in syntax.walk(ast.parse(text)):
            if isinstance(node, ast.Name):
                found.add(node.id)
            elif isinstance(node, ast.Constant) and isinstance(node.value, str):
                is_code = ">>>" in node.value or re.fullmatch(r"[\w.]+(\[.*\])?( \| .*)?", node.value)
                found.update(re.findall(r"\w+", node.value) if is_code else ())
        return frozenset(found.union(*(re.findall(r"\w+", hint) for hint in re.findall(r"# type:(.*)", text))))

    def is_code(self, text: str) -> bool:
        lines = text.split("\n")
        margin = min(len(line) - len(line.lstrip()) for line in lines if line.strip())
        text = "\n".join(line[margin:] for line in lines)
        try:
            body = ast.parse(text + " pass" if text.endswith(":") else text).body
        except (SyntaxError, ValueError, RecursionError):
            return False
        return bool(body) and all(map(_is_plainly_code, body))


@per_node
def _new_built_ins(node: Node) -> Names:
    """Those that code which was not read calls."""
    if node.origin and node.origin.node is node:
        return frozenset()
    is_new = isinstance(node, Call) and is_call(node, node.name) and not node.function.origin
    own = [node.name] if isinstance(node, Call) and is_new and node.name in PythonDialect.reserved else []
    return frozenset(own).union(*map(_new_built_ins, node.children))


def _is_plainly_code(statement: ast.stmt) -> bool:
    """Prose often parses too, as a name, a comparison or an annotation."""
    if isinstance(statement, ast.Expr):
        value = statement.value.value if isinstance(statement.value, ast.Await) else statement.value
        return isinstance(value, ast.Call) and (
            isinstance(value.func, ast.Attribute) or ast.unparse(value.func) in ("print", "breakpoint")
        )
    if isinstance(statement, ast.Assign | ast.Return):
        return any(isinstance(part, ast.Call | ast.Subscript) for part in syntax.walk(statement))
    return isinstance(statement, ast.If | ast.For | ast.While | ast.With | ast.Try | ast.AugAssign)


def _is_keyword(argument: Expression, name: str) -> bool:
    return isinstance(argument, Keyword) and argument.name == name


def _hinted(function: Function, draft: Draft) -> Function:
    """With hints if its host has them, and all are known. Half a signature's hints would say less than none."""
    host = draft.host
    written = {parameter.name: parameter.written for parameter in host.parameters}
    hints = [written.get(each.name) or _hint(each.type) for each in function.parameters]
    results = [_hint(type) for type in draft.results]
    if not (host.returns or any(written.values())) or not all([*hints, *results]):
        return function
    parameters = tuple(replace(each, written=hint) for each, hint in zip(function.parameters, hints, strict=True))
    returns = f"tuple[{', '.join(results)}]" if len(results) > 1 else "".join(results) or "None"
    return replace(function, parameters=parameters, returns=returns)


def _hint(type: str) -> str:
    is_whole = re.fullmatch(r"(list\[|set\[)?(int|str|bool|float|number)\]?", type)
    return type.replace("number", "float") if is_whole else ""


def _style(source: Source) -> PythonStyle:
    code, tokens = source.code, syntax.lex(source.code)
    steps: Counter[str] = Counter()
    margins = [""]
    for token in tokens:
        if token.type == tokenize.INDENT:
            steps[token.string.removeprefix(margins[-1])] += 1
            margins.append(token.string)
        elif token.type == tokenize.DEDENT:
            margins.pop()
    strings = (token.string for token in tokens if tokenize.tok_name[token.type].endswith(("STRING", "STRING_START")))
    quotes = Counter(text[-1] for text in strings if not text.endswith(('"""', "'''")))
    gaps = re.findall(r"(?m)^(?!@|#).*\S[ \t]*\n((?:[ \t]*\n)*)(?:#.*\n)*(?:def |class |@)", code)
    blank_lines = 1 if gaps and all(gap.count("\n") < 2 for gap in gaps) else 2
    # Where the author wavers, the usual step counts double.
    steps["    "] *= 2
    unit = steps.most_common(1)[0][0]
    return PythonStyle(unit, _width(code), "'" if quotes["'"] > quotes['"'] else '"', blank_lines)


def _width(code: str) -> int:
    lengths = [len(line) for line in code.split("\n") if not re.search(r"://|# (noqa|type:|pragma|pylint)", line)]
    return limit_kept(lengths, NARROW_WIDTHS) or min(max([USUAL_WIDTH, *sorted(lengths)[:-STRAYS]]), WIDEST)
