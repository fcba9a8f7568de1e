"""Long Statement: a part with a meaning of its own gets a name, or a choice gets lines of its own.

A plain chain of calls, or a long message, is left as it is.
"""

from abc import abstractmethod
from collections.abc import Iterator, Sequence

from refactorgpt.analysis import naming, sameness, words
from refactorgpt.analysis.effects import can_move_before, evaluated_before
from refactorgpt.analysis.flow import variables_read, variables_written
from refactorgpt.analysis.skeleton import Effect, Form, Function, Node, Scope, walk
from refactorgpt.analysis.source import Edit
from refactorgpt.analysis.words import Words
from refactorgpt.design.method_smells import LONG_STATEMENT, width
from refactorgpt.languages.dialect import Code, Helper, Slot
from refactorgpt.languages.java.dialect import UNWRITABLE
from refactorgpt.languages.java.tree import PRIMITIVES
from refactorgpt.techniques.base import Offer, Technique
from refactorgpt.techniques.remedies import predicates

PARTS = (Form.CALL, Form.CHOICE, Form.BINARY)
MAKERS = ("create", "build", "get", "find", "compute", "calculate")
LEAST_WIDTH = 30
LEAST_CHOICES = 6


class _Shortening(Technique):
    absent = "no statement is long"

    def look_at(self, function: Function) -> Iterator[Offer]:
        for statement in function.statements:
            is_simple = statement.form in (Form.ASSIGN, Form.EVALUATE, Form.RETURN, Form.THROW) and not statement.anchor
            whole = width(statement.origin, self.source.code) if is_simple and statement.origin else 0
            is_bare = whole > LONG_STATEMENT and not self.source.comments(statement.start, statement.end)
            if is_bare and statement.block.is_open and self.source.owns_lines(statement):
                yield from self.shorten(
                    function, statement, whole, f"A statement in {function.label} has {whole} characters."
                )

    @abstractmethod
    def shorten(self, function: Function, statement: Node, whole: int, fault: str) -> Iterator[Offer]: ...

    def _length(self, node: Node) -> int:
        return len(" ".join(self.source.text(node).split()))


class NamePart(_Shortening):
    name = "extract_variable"

    def shorten(self, function: Function, statement: Node, whole: int, fault: str) -> Iterator[Offer]:
        for part in statement.walk():
            is_a_term = part.role == "argument" or (part.role in ("left", "right") and part.form is not Form.BINARY)
            is_bound = any(node.variable and node.variable.scope is Scope.INNER for node in part.walk())
            if (
                part.form not in PARTS
                or not is_a_term
                or is_bound
                or _closure_around(part)
                or self._length(part) < LEAST_WIDTH
            ):
                continue
            if part.form is Form.CALL and part.name.startswith("get") and not part.all("argument"):
                # A getter is a name already.
                continue
            uses = [part] if can_move_before(part, statement) else _in_both_arms(part, statement)
            name = self.new_local(_names(part), function) if uses else None
            declared = "java.lang.Object" if UNWRITABLE.search(part.type) and _is_formatted(part) else part.type
            if not name or UNWRITABLE.search(declared):
                continue
            declaration = self.dialect.declare(Slot(name, declared, is_fixed=True), self.source.text(part))
            left = whole - len(uses) * (self._length(part) - len(name))
            if max(left, len(" ".join(declaration.split()))) <= LONG_STATEMENT:
                edits = [
                    self.source.insert_before(statement, declaration),
                    *(self.dialect.put(Code(name), use) for use in uses),
                ]
                gain = 1.0 + (part.form is Form.CHOICE) / 5 + len(uses) / 5 + self._length(part) / 1000
                why = f"{fault} `{name}` names {'a part that it has twice' if uses[1:] else 'one of its parts'}."
                yield self.move(function, [part], why, gain, edits, [name])


class NameLambdaBody(_Shortening):
    """Inside a lambda there is no line for a variable, so the part becomes a method."""

    name = "extract_method"

    def shorten(self, function: Function, statement: Node, whole: int, fault: str) -> Iterator[Offer]:
        for part in statement.walk():
            nodes = list(part.walk())
            is_plain = not any(node.writes or node.form in (Form.CLOSURE, Form.BLOCK) for node in nodes)
            if (
                part.form not in PARTS
                or not _closure_around(part)
                or not is_plain
                or self._length(part) < 1.5 * LEAST_WIDTH
            ):
                continue
            inputs = list(
                dict.fromkeys(n.variable for n in nodes if n.variable and n.variable.scope is not Scope.OUTER)
            )
            unnamed = Helper((), function, tuple(map(self.dialect.slot, inputs)), (part.type,), (part,))
            helper = self.new_helper(_lambda_names(part), unnamed) if len(inputs) <= 3 else None
            if helper and not self.dialect.helper_obstacle(helper, [function]):
                call, name = self.dialect.call(helper, [v.name for v in inputs]), self.dialect.helper_name(helper)
                if whole - self._length(part) + len(call.text) <= LONG_STATEMENT > self._length(part) + len("return ;"):
                    edits = [
                        self.dialect.put(call, part),
                        self.dialect.define(helper, self.dialect.give(self.source.text(part))),
                    ]
                    yield self.move(
                        function, [part], f"{fault} `{name}` says what its lambda works out.", 1.1, edits, [name]
                    )


class ReturnEarly(_Shortening):
    """`return test ? long : short` reads better with the short case out of the way."""

    name = "guard_clauses"

    def shorten(self, function: Function, statement: Node, whole: int, fault: str) -> Iterator[Offer]:
        choice = statement.get("value") if statement.form is Form.RETURN else None
        if not choice or choice.form is not Form.CHOICE:
            return
        short, long = sorted((choice["then"], choice["otherwise"]), key=self._length)
        # A choice between numbers of two types converts one of them, which two returns would not.
        keeps_types = short.type == long.type or (short.origin.kind == "NULL_LITERAL" and long.type not in PRIMITIVES)
        if (
            keeps_types
            and short.form in (Form.LITERAL, Form.NAME, Form.MEMBER)
            and self._length(long) < LONG_STATEMENT - 8
        ):
            test = self.dialect.code(choice["test"]) if short.role == "then" else self.dialect.negate(choice["test"])
            guard = self.dialect.branch([(test.text, self.dialect.give(self.source.text(short)))])
            rest = f"{self.dialect.give(self.source.text(long))} {self.source.comment_after(statement)}".rstrip()
            why = f"{fault} With the special case handled first, the main one stands alone."
            yield self.move(function, [statement], why, 1.05, [self.source.replace([statement], f"{guard}\n{rest}")])


class ListCharacters(_Shortening):
    """`c == 'a' || c == 'b' || ...` in a method that only asks that."""

    name = "name_constant"

    def shorten(self, function: Function, statement: Node, whole: int, fault: str) -> Iterator[Offer]:
        test, own = statement.get("value"), words.split(function.name)
        if not test or test.form is not Form.OR or len(function.statements) > 1 or own[0] != "is" or not own[1:]:
            return
        pairs = [predicates.sides(part) for part in test.children]
        is_list = all(
            pair and pair[0].form is Form.NAME and pair[0].type == "char" and pair[1].origin.kind == "CHAR_LITERAL"
            for pair in pairs
        )
        if not is_list or len(pairs) < LEAST_CHOICES or len({pair[0].variable for pair in pairs}) > 1:
            return
        name = self.preferred("_".join(words.plural(own[1:])).upper())
        letters = "".join({'"': '\\"', "\\'": "'"}.get(text := self.source.text(pair[1])[1:-1], text) for pair in pairs)
        is_exact = not any(
            isinstance(pair[1].value, str)
            and ((pair[1].value.isdigit() and "\\" in letters) or pair[1].value >= "\ud800")
            for pair in pairs
        )
        definition = self.dialect.define_constant(name, f'"{letters}"', "java.lang.String", [function])
        if definition and is_exact and name not in self.dialect.names:
            edits = [definition, Edit(test.start, test.end, f"{name}.indexOf({pairs[0][0].name}) >= 0")]
            why = f"{function.label} compares one character with {len(pairs)} others. `{name}` lists them."
            yield self.move(function, [statement], why, 1.3, edits, [name])


def _closure_around(part: Node) -> bool:
    return any(around.form is Form.CLOSURE for around in part.ancestors())


def _is_formatted(part: Node) -> bool:
    return part.parent is not None and part.parent.name in ("format", "printf", "formatted")


def _in_both_arms(part: Node, statement: Node) -> Sequence[Node]:
    """Its two places, where either arm of a choice works it out and nothing that it could disturb comes before."""
    choice = statement.get("value")
    if not choice or choice.form is not Form.CHOICE or any(around.form is Form.TRY for around in statement.ancestors()):
        return ()
    uses = [node for arm in choice.children[1:] for node in arm.all("argument") if sameness.same(node, part)]
    if len(uses) != 2 or uses[0] is not part or uses[0].parent is uses[1].parent:
        return ()
    earlier = [node for use in uses for node in evaluated_before(use, statement) if node is not choice["then"]]
    is_local = all(node.effect is Effect.NONE and not node.callee for node in walk(earlier))
    return uses if is_local and not set(variables_written(earlier)) & set(variables_read([part])) else ()


def _names(part: Node) -> Iterator[Words]:
    around = part.parent
    assert around
    if (
        part.form is Form.CHOICE
        and part["test"].form is Form.COMPARE
        and (thing := naming.of_thing(part["test"]["left"]))
    ):
        other = [arm for arm in part.children[1:] if not sameness.same(arm, part["test"]["left"])]
        if len(other) == 1 and part["test"]["right"].origin.kind == "NULL_LITERAL":
            yield (
                *thing,
                "or",
                "empty" if "empty" in words.split(other[0].name) or other[0].value == "" else "default",
            )
        elif len(other) == 1 and _is_formatted(part):
            yield (*thing, "label")
    if part.form is Form.CALL and "default" in words.split(part.name) and len(part.all("argument")) == 2:
        yield from ((*thing, "or", "default") for thing in filter(None, [naming.of_thing(part["argument"])]))
    callee = around.origin.symbol if part.role == "argument" else None
    if callee and not callee.varargs and not callee.path.startswith("java."):
        taken = callee.taken[around.all("argument").index(part)]
        yield words.split(taken) if len(taken) > 3 and not taken.startswith("arg") else ()
    if part.name == "format" and around.operator == "new" and around.type.endswith(("Exception", "Error")):
        yield ("message",)
    # A call with arguments is more than its name says.
    if part.form is Form.CALL and not part.operator and words.split(part.name)[0] in MAKERS and part.all("argument"):
        yield words.split(part.name)[1:]


def _lambda_names(part: Node) -> Iterator[Words]:
    around = part.parent
    assert around
    if part.role == "argument" and around.name == "add" and (owner := around.get("owner")):
        yield from (("create", *item) for item in filter(None, [words.singular(naming.of_thing(owner))]))
    elif around.form is Form.CLOSURE and part.form is Form.CHOICE:
        longest = max(part.children[1:], key=sameness.size)
        calls = [node for node in longest.walk() if node.form is Form.CALL and not node.all("argument")]
        yield tuple(word for call in reversed(calls) for word in naming.of_thing(call)) if 0 < len(calls) < 3 else ()
