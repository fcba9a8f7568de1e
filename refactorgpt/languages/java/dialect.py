"""Java's answers to what shared code asks of a language."""

import re
from collections.abc import Sequence
from dataclasses import replace

from refactorgpt.code.comments import attached, gap, spaced
from refactorgpt.code.dialect import Blueprint, Constant, Count, Dialect, Draft, Helper, Words, is_a_user
from refactorgpt.code.editing import Changes, substitute
from refactorgpt.code.effects import effects_of
from refactorgpt.code.expressions import (
    NUMBERS,
    WHOLE,
    Binary,
    Call,
    Callee,
    Collection,
    Compare,
    Expression,
    Form,
    Global,
    Index,
    Lambda,
    Literal,
    Local,
    Member,
    New,
    call,
    is_literal,
    is_local,
    literal,
)
from refactorgpt.code.features import Features
from refactorgpt.code.nodes import Effect, Names, Node, find, per_node, same
from refactorgpt.code.printer import UNARY, Unwritable
from refactorgpt.code.program import Program
from refactorgpt.code.source import Source
from refactorgpt.code.statements import (
    Assign,
    Block,
    Class,
    Declare,
    Evaluate,
    For,
    ForEach,
    Function,
    Import,
    Layout,
    Loop,
    Module,
    Parameter,
    Statement,
    called,
)
from refactorgpt.code.variables import writes, writes_of
from refactorgpt.domain.caching import cached
from refactorgpt.domain.snippet import Language
from refactorgpt.languages.java import declarations, exceptions, hazards, lexer, objects, spelling, tree, types
from refactorgpt.languages.java.printer import JavaPrinter
from refactorgpt.languages.java.reader import Reader
from refactorgpt.languages.java.style import style_of

OPPOSITES = {"==": "!=", "<": ">=", ">": "<="}
OPPOSITES |= {opposite: operator for operator, opposite in OPPOSITES.items()}
MOST_THROWN = 2
STATEMENT = re.compile(
    r"""(?:[\w$.<>\[\], ]+[ ])?[\w$.\[\]]+[ ]*(?:[-+*/]?=[^=].*|\(.*\)|\+\+|--);
      | (?:\}[ ]*)?(?:(?:if|for|while|else[ ]if|catch)[ ]*\(.*\)|else|try)[ ]*\{?
      | \} | (?:return|throw|break|continue)\b.*;""",
    re.VERBOSE,
)


def read_program(code: str, unit: tree.JavacNode) -> Program:
    reader = Reader(code, unit)
    module = reader.module()
    return Program(module, JavaDialect(reader.source, unit, module, is_cut=False))


class JavaDialect(Dialect):
    language = Language.JAVA
    reserved = frozenset(lexer.KEYWORDS.split())
    most_results = 1
    features = Features(
        has_static_types=True,
        has_fixed_arrays=True,
        has_block_scope=True,
        has_counting_loop=True,
        brackets_tests=True,
        assigns_in_tests=True,
        compares_strings_by_identity=True,
        truncates_division=True,
        adds_anything_to_a_string=True,
    )

    def __init__(self, source: Source, unit: tree.JavacNode, module: Module, is_cut: bool) -> None:
        identifiers = frozenset(match[0] for match in lexer.lex(source.code) if match["word"])
        self.tree = unit
        self.names = types.TypeNames(source.code, unit, identifiers)
        classes = (each.origin for each in find(Class, module) if each.origin)
        spans = [(each.start, each.stop or each.end) for each in classes]
        self.style = style_of(source, module)
        printer = JavaPrinter(source, self.style, self.names, spans)
        has_main = any(each.name == "main" for each in find(Function, module))
        super().__init__(printer, identifiers, has_main and not is_cut, is_cut)
        self._module = module

    def read_as_cut(self) -> tuple[Module, Dialect]:
        reader = Reader(self.source.code, self.tree, is_cut=True)
        module = reader.module()
        return module, JavaDialect(reader.source, self.tree, module, is_cut=True)

    @cached
    def missing(self) -> Names:
        """The names of types and members that are not here."""
        named = (node for node in self.tree.walk() if node.kind == "IDENTIFIER")
        return frozenset(
            node.name
            for node in named
            if not node.symbol or (node.symbol.kind in tree.CLASSES and not types.is_known(node.symbol.type))
        )

    @cached
    def is_modern(self) -> bool:
        """Whether the file already needs Java 14 or later."""
        kinds = {node.kind for node in self.tree.walk()}
        has_arrows = re.search(r"(?m)^\s*(case\b[^:\n]*|default\s*)->", self.source.code)
        return (
            bool(kinds & {"RECORD", "SWITCH_EXPRESSION", "BINDING_PATTERN"} or has_arrows) or '"""' in self.source.code
        )

    @property
    def may_use_java_11(self) -> bool:
        """Code from a project may have to compile for Java 8."""
        return self.is_modern or not (self.missing or self.is_cut)

    @cached
    def final(self) -> str:
        """`final `, where it is the author's habit to mark what does not change."""
        functions = find(Function, self._module)
        marks = [
            p.written.startswith("final ") for f in functions for p in f.parameters if p.name not in writes(f.body)
        ]
        return "final " if marks.count(True) > 3 * marks.count(False) else ""

    @cached
    def outdated_spellings(self) -> int:
        in_the_tree = (spelling.missing_overrides, spelling.implied_modifiers)
        return len(spelling.outdated(self.source.code)) + sum(len(each(self.source, self.tree)) for each in in_the_tree)

    def spell(self, words: Words) -> str:
        return words[0] + "".join(map(str.capitalize, words[1:]))

    def is_free_for_a_function(self, name: str) -> bool:
        """Java keeps the names of methods apart from those of variables."""
        return name not in self.reserved and not re.search(rf"(?<![\w$.]){re.escape(name)}\s*\(", self.source.code)

    def settle(self, function: Function) -> Function:
        def written(variable: Local) -> str:
            if not self.can_name(variable.type):
                raise Unwritable(f"the type of `{variable.name}` has no name")
            is_fixed = (
                sum(1 for each in function.body.nodes if any(is_local(t, variable.name) for t in each.targets)) == 1
            )
            type = declarations.written_before(function, variable) or self.names.written(variable.type)
            return (self.final if is_fixed else "") + type

        return declarations.settle(function, written)

    def opposite(self, comparison: Compare) -> str | None:
        # `!(a < b)` is not `a >= b` for NaN.
        sides = {types.UNBOXED.get(side.type, side.type) for side in (comparison.left, comparison.right)}
        is_ordered = sides <= WHOLE
        return OPPOSITES[comparison.operator] if comparison.operator in "==!=" or is_ordered else None

    def as_boolean(self, test: Expression) -> Expression:
        return test

    def can_choose(self, first: Expression, second: Expression, wanted: str) -> bool:
        """A choice between numbers of two types converts one of them, and one with a box unboxes it."""
        if any(isinstance(each, Lambda) or getattr(each, "is_bare", False) for each in (first, second)):
            return False
        sides = {first.type, second.type}
        if len(sides) == 1:
            return bool(first.type) or _is_no_box(wanted) or wanted in ("int", "long", "bool")
        if "" in sides and not (_is_no_box(wanted) or wanted in ("int", "bool") or sides & {"str"}):
            return False
        if wanted in NUMBERS:
            return sides <= {wanted, "int", ""} and wanted not in ("float", "short", "byte", "char")
        return not sides & {*NUMBERS, *types.UNBOXED, "bool"} or (wanted == "bool" and sides <= {"bool", ""})

    def converted(self, value: Expression, wanted: str) -> Expression | None:
        given = value.type
        is_adaptive = (
            isinstance(value, Lambda) or getattr(value, "is_bare", False) or getattr(value, "kind", "") == "reference"
        )
        if is_adaptive or (isinstance(value, New) and "<>" in value.written):
            return None
        if given == wanted and given:
            return value
        if (
            isinstance(value, Literal)
            and given == "int"
            and wanted in ("long", "double")
            and isinstance(value.value, int)
        ):
            return Literal(value.value if wanted == "long" else float(value.value), type=wanted)
        return Form("cast", (f"({wanted}) ", ""), (value,), UNARY, type=wanted) if {given, wanted} <= NUMBERS else None

    def can_name(self, type: str) -> bool:
        # The class around pasted members is not their own.
        around = {each.name for each in self._module.body.statements if isinstance(each, Class) and self.is_cut}
        return (
            not types.UNWRITABLE.search(type) and type != "var" and around.isdisjoint(re.findall(r"\w+(?!\.)\b", type))
        )

    def may_change_unseen(self, sequence: Expression) -> bool:
        is_shared = not isinstance(sequence, Local) and types.is_a(sequence.type, "List", "Vector")
        return is_shared and not self.identifiers.isdisjoint(hazards.LISTS_FOR_THREADS)

    def is_callback(self, call: Call) -> bool:
        if not call.callee or call.callee.is_own:
            return False
        is_abstract = any(each.name == call.callee.owner.rpartition(".")[2] for each in find(Class, self._module))
        return is_abstract or bool(hazards.CALLBACK.fullmatch(call.callee.owner))

    def are_apart(self, first: str, second: str) -> bool:
        return types.are_apart(first, second)

    def measured(self, expression: Node) -> Expression | None:
        if isinstance(expression, Member):
            return expression.owner if expression.name == "length" and expression.owner.type.endswith("]") else None
        if not isinstance(expression, Call) or not expression.owner or expression.arguments:
            return None
        type = expression.owner.type
        is_size = expression.name == "size" and types.is_a(
            type, "List", "Set", "Map", "Collection", "Vector", "Queue", "Deque"
        )
        return expression.owner if is_size or (expression.name, type) == ("length", "str") else None

    def entry(self, expression: Node) -> tuple[Expression, Expression] | None:
        match expression:
            case Index(owner=owner, position=position):
                return owner, position
            case Call(function=Member(owner=owner, name="get"), arguments=[position]) if types.is_a(
                owner.type, "List", "Vector"
            ):
                return owner, position
            case Call(function=Member(owner=owner, name="charAt"), arguments=[position]) if owner.type == "str":
                return owner, position
        return None

    def item_type(self, sequence: Expression) -> str:
        return "char" if sequence.type == "str" else types.item_of(sequence.type)

    def equality(self, test: Node) -> tuple[Expression, Expression] | None:
        match test:
            case Compare(left=left, operator="==", right=right) if {left.type, right.type} & {*NUMBERS, "bool"}:
                return left, right
            case Call(function=Member(owner=owner, name="equals"), arguments=[other]):
                return owner, other
        return None

    def printed(self, statement: Node) -> tuple[Expression, ...] | None:
        match called(statement):
            case Call(function=Member(owner=Member(owner=Global(name="System"), name="out"))) as found:
                return found.arguments
        return None

    def count_of(self, loop: Node) -> Count | None:
        match loop:
            case For(
                starts=[Assign(target=Local(type="int") as index, value=start, operator="")],
                test=Compare(left=left, operator="<" | "<=" as operator, right=stop),
                updates=[Assign(target=stepped, value=step, operator="+")],
            ) if is_local(left, index.name) and is_local(stepped, index.name) and is_literal(step, 1):
                return Count(index, start, stop if operator == "<" else Binary(stop, "+", literal(1), type="int"))
        return None

    def counting(self, count: Count, body: Block) -> Loop:
        index, stop = count.index, count.stop
        if is_literal(count.start, 1) and isinstance(stop, Literal) and isinstance(stop.value, int):
            test = Compare(index, "<=", literal(stop.value - 1))
        else:
            test = Compare(index, "<", stop)
        return For((Assign(index, count.start, declared="int"),), test, (Assign(index, literal(1), "+"),), body=body)

    def for_each(self, item: Expression, source: Expression, body: Block) -> Loop:
        if not self.can_name(item.type):
            raise Unwritable("the type of its items has no name")
        if source.type == "str":
            source = Call(Member(source, "toCharArray"), type="char[]", effect=Effect.CREATES)
        return ForEach(item, source, self.final + self.names.written(item.type), body=body, effect=hazards.LOOKS)

    def sequence(self, items: Sequence[Expression]) -> Expression | None:
        kinds = {item.type for item in items}
        type = kinds.pop()
        if kinds or not self.can_name(type) or "<" in type:
            return None
        return Collection(
            "array",
            tuple(items),
            type=f"{type if type not in ('str', 'bool') else self.names.written(type)}[]",
            effect=Effect.CREATES,
        )

    def math_call(self, name: str, *operands: Expression) -> Expression | None:
        # Math's differ from a comparison for NaN and for the two zeros.
        result = operands[0].type
        is_whole = result in ("int", "long") and all(each.type in ("int", result) for each in operands)
        return call(f"Math.{name}", *operands, type=result, effect=Effect.NONE) if is_whole else None

    def sorting(self, whole: Expression, item: Local, key: Expression, is_descending: bool) -> Statement | None:
        # The JDK puts NaN last and -0.0 before 0.0, which `<` does not.
        if not same(key, item) or is_descending or item.type not in WHOLE:
            return None
        return Evaluate(
            call(f"{self.names.written('java.util.Arrays')}.sort", whole, effect=hazards.LOOKS | Effect.WRITES)
        )

    def can_update(self, assignment: Assign) -> bool:
        return not assignment.declared and assignment.target.type not in ("byte", "short", "char")

    def helper(self, draft: Draft) -> Helper | str:
        host, owner = draft.host, draft.owner
        needed = [*(each.type for each in draft.parameters), *draft.results]
        inner = {each.name for each in find(Class, host.body) if each.name}
        if not all(map(self.can_name, needed)) or inner.intersection(re.findall(r"\w+", " ".join(needed))):
            return "it uses a type that has no name outside the method"
        if not owner or owner.kind == "annotation_type":
            return "it has no class to go into"
        thrown = exceptions.thrown_by(draft.statements)
        throws = [self.names.written(each[0]) for each in thrown if each != exceptions.UNKNOWN]
        if exceptions.UNKNOWN in thrown:
            throws += [each for each in host.throws if each not in throws]
        if "Exception" in host.throws and ("Exception" in throws or len(throws) > MOST_THROWN):
            throws = ["Exception"]
        changed = writes_of(draft.statements)
        parameters = tuple(
            Parameter(
                each.name, each.type, ("" if each.name in changed else self.final) + self.names.written(each.type)
            )
            for each in draft.parameters
        )
        result = draft.results[0] if draft.results else "void"
        local_types = [each.type for each in find(Local, *draft.statements)]
        mentioned = set(
            re.findall(
                r"\w+", " ".join([*needed, *local_types, *(each.written for each in find(New, *draft.statements))])
            )
        )
        is_generic = not mentioned.isdisjoint(re.findall(r"(?:^|, )(\w+)", host.generics))
        is_foreign = any(each.is_foreign for each in find(Expression, *draft.statements)) or mentioned & self.missing
        needs_instance = is_foreign or any(map(_needs_instance, draft.statements)) or mentioned & owner.generics
        is_static = not host.receiver or (self._may_be_static(owner) and not needs_instance)
        name = draft.name
        callee = Callee(
            name, "", tuple(each.name for each in parameters), tuple(thrown), True, effect=effects_of(draft.statements)
        )
        function = Function(
            name,
            Block(draft.statements, Layout(opening=host.body.layout.opening)),
            callee,
            parameters,
            "" if is_static else "this",
            self.names.written(result),
            result,
        )
        function = replace(
            function,
            modifiers=("private", "static") if is_static else ("private",),
            generics=host.generics if is_generic else "",
            throws=tuple(throws),
            is_private=True,
            above=(f"/** {draft.summary} */",) if draft.summary else draft.comment,
        )
        target = Global(name, needs_instance=not is_static)
        return Helper(function, host, Call(target, draft.parameters, callee, type="" if result == "void" else result))

    def _may_be_static(self, owner: Class) -> bool:
        """An inner class may have static methods only from Java 16, and pasted members may be from one."""
        outermost = (each for each in self._module.body.statements if isinstance(each, Class))
        return not self.is_cut and any(each.name == owner.name for each in outermost)

    def fault_of_call(self, call: Call, helper: Function, user: Function) -> str | None:
        if exceptions.UNKNOWN not in helper.callee.throws:
            return None
        caught = [written for written, _ in exceptions.caught_around(call, user)]
        if undeclared := [each for each in (*caught, *user.throws) if each not in helper.throws]:
            return f"code that is not here may throw `{undeclared[0]}`, and a `throws` for that would be a guess"
        known = [self.names.written(each[0]) for each in helper.callee.throws if each != exceptions.UNKNOWN]
        copied = [each for each in helper.throws if each not in (*known, *caught, *user.throws)]
        return f"`{user.name}` does not declare `{copied[0]}`" if copied else None

    def as_object(self, module: Module, blueprint: Blueprint) -> Changes | str:
        if any(each.is_foreign for each in find(Expression, blueprint.host)):
            return "it uses code that is not here, which a class of its own may not reach"
        if not all(self.can_name(each.type) for each in blueprint.fields):
            return "one of its variables has a type that has no name"
        return objects.as_object(blueprint, self.names)

    def with_helper(self, module: Module, helper: Helper) -> Module:
        """Below its last user, and below those that were added there before it."""
        members = _class_of(module, [helper.host]).body.statements
        at = max(at for at, each in enumerate(members) if is_a_user(each, helper))
        while at + 1 < len(members) and not members[at + 1].origin:
            at += 1
        last = members[at]
        changes: dict[Node, Node | tuple[Statement, ...]] = {
            each: spaced(each) for each in members[at + 1 : at + 2] if not gap(each.above)
        }
        changes[last] = (replace(last, below=()), replace(spaced(helper.function), below=last.below))
        return substitute(module, changes)

    def with_constant(self, module: Module, constant: Constant) -> Module:
        owner = _class_of(module, constant.users)
        members, use = list(owner.body.statements), constant.use
        if owner.kind not in ("class", "record") or not owner.name or not self.can_name(use.type):
            raise Unwritable("its users have no class in common that can hold it")
        value = (
            replace(constant.value, is_bare=True, origin=None)
            if isinstance(constant.value, Collection)
            else constant.value
        )
        new = Assign(use, value, declared=f"private static final {self.names.written(use.type)}")
        is_compiled_in = isinstance(value, Literal)
        if self.is_cut and not is_compiled_in and all(each.receiver for each in constant.users):
            raise Unwritable("its class is not here, and may be an inner one, which cannot hold it")
        at = next(
            at
            for at, each in enumerate(members)
            if not _is_constant(each) or (_runs_own_code(each) and not is_compiled_in)
        )
        if at:
            members[at:at] = [new]
        else:
            members[:1] = [replace(new, above=gap(members[0].above)), spaced(members[0])]
        return substitute(module, {owner.body: replace(owner.body, statements=tuple(members))})

    def with_imports(self, module: Module) -> Module:
        wanted = {simple: name for simple, name in self.names.wanted.items() if simple in _new_words(module)}
        for name in sorted(wanted.values()):
            if not any(name in each.names for each in module.body.statements if isinstance(each, Import)):
                module = _importing(module, name)
        return module

    def is_idle_import(self, module: str, name: str) -> bool:
        return not name.endswith("*")

    def names_used(self, text: str) -> Names:
        """Javadoc's `{@link}` and `@throws` need an import too."""
        tokens = (each[0] for each in lexer.lex(text) if each["word"] or each[0].startswith("/**"))
        return frozenset(word for token in tokens for word in re.findall(r"[\w$]+", token))

    def is_code(self, text: str) -> bool:
        lines = [lexer.without_comments(line).strip() for line in text.split("\n")]
        return any(line.endswith(";") for line in lines) and all(STATEMENT.fullmatch(line) for line in lines if line)


def _is_no_box(type: str) -> bool:
    """Neither a number nor a truth value can be given for it."""
    return type not in ("", "bool", *NUMBERS, *types.UNBOXED, *types.ABOVE_BOXES) and not re.fullmatch(r"[A-Z]", type)


@per_node
def _needs_instance(node: Node) -> bool:
    return (isinstance(node, Global | New) and node.needs_instance) or any(map(_needs_instance, node.children))


@per_node
def _new_words(node: Node) -> frozenset[str]:
    """The names of types in what was not read."""
    if node.origin and node.origin.node is node:
        return frozenset()
    texts = [getattr(node, name, "") for name in ("declared", "written", "returns")]
    texts += [node.name] if isinstance(node, Global) else []
    texts += [node.type] if isinstance(node, Collection) else []
    texts += [*node.throws, *(each.written for each in node.parameters)] if isinstance(node, Function) else []
    return frozenset(re.findall(r"\w+", " ".join(texts))).union(*map(_new_words, node.children))


def _is_constant(member: Statement) -> bool:
    return isinstance(member, Assign | Declare) and {"static", "final"} <= set(member.declared.split())


def _runs_own_code(constant: Statement) -> bool:
    """That code may need a constant, which has no value before its own line."""
    runs = (each.callee for each in constant.nodes if isinstance(each, Call | New))
    return any(callee and not callee.owner.startswith("java.") for callee in runs)


def _class_of(module: Module, functions: Sequence[Function]) -> Class:
    """The innermost that holds them all."""
    wanted = {function.callee for function in functions}
    holders = [each for each in find(Class, module) if wanted <= {f.callee for f in find(Function, each)}]
    if not holders:
        raise Unwritable("they have no class in common")
    return holders[-1]


def _importing(module: Module, name: str) -> Module:
    statements, new = list(module.body.statements), Import("", (name,))
    places = [at for at, each in enumerate(statements) if isinstance(each, Import) and not each.module]
    earlier = [at for at in places if statements[at].names[0].startswith("java.") and statements[at].names < new.names]  # type: ignore[attr-defined]
    if earlier:
        statements.insert(earlier[-1] + 1, new)
    elif places:
        first = statements[places[0]]
        statements[places[0] : places[0] + 1] = [replace(new, above=first.above), replace(first, above=())]
    else:
        at = next(at for at, each in enumerate(statements) if isinstance(each, Class | Import))
        own = attached(statements[at])
        header = statements[at].above[: len(statements[at].above) - len(own)]
        statements[at : at + 1] = [
            replace(new, above=header or (("",) if at else ())),
            replace(statements[at], above=("", *own)),
        ]
    return replace(module, body=replace(module.body, statements=tuple(statements)))
