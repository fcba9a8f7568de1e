import re
import textwrap
from collections.abc import Iterator

from refactorgpt.code.effects import evaluated_before, is_conditional, is_pure
from refactorgpt.code.expressions import Member
from refactorgpt.code.routine import Routine
from refactorgpt.code.source import Edit, indent
from refactorgpt.code.variables import writes
from refactorgpt.languages.java import symbols
from refactorgpt.languages.java.tree import CLASSES, JavacNode, Symbol
from refactorgpt.smells.class_smells import MANY_METHODS
from refactorgpt.techniques.base import Lesson
from refactorgpt.techniques.support import member_text
from refactorgpt.techniques.support.members import ClassMove, ClassTechnique, Mention, members

ENVIOUS = 3
"""How many different members of the other class it must use."""


class MoveMethod(ClassTechnique):
    name = "move_method"
    title = "Move Method"
    smell = "a method uses another class's members, and none of its own"
    lesson = Lesson(
        (
            "Move the method into the class of the parameter that it works on.",
            "Let that parameter be `this`, and turn each call round.",
        ),
        "When the parameter may be null, or the other class is large already.",
    )
    order = 2

    def look_at_class(self, declaration: JavacNode, owner: Symbol) -> Iterator[ClassMove]:
        for method, symbol, routine in self.methods(declaration):
            counts = [len(_members_used(parameter.name, routine)) for parameter in routine.function.parameters]
            if max(counts, default=0) < ENVIOUS or counts.count(max(counts)) > 1 or not _stands_alone(method):
                continue
            at = counts.index(max(counts))
            envied = symbol.members[at]
            target = self._target(routine, envied)
            mentions = self.mentions(method) if target and member_text.owns_its_lines(method, self.source) else None
            if target and mentions and not self.is_linked(symbol) and all(_can_turn(m, at) for m in mentions):
                self.edits[self.path].append(member_text.removal(method, self.source))
                self._add(method, routine, at, target, owner)
                for mention in mentions:
                    self._turn(mention, at)
                home = envied.type.rpartition(".")[2]
                why = (
                    f"`{symbol.name}` uses {counts[at]} members of `{home}` and none of `{owner.name}`, so it belongs "
                    f"in `{home}`."
                )
                yield self.move(method, why)

    def _target(self, routine: Routine, parameter: Symbol) -> str | None:
        """The file of the parameter's class, if the method can live there."""
        workspace = self.codebase.workspace
        path = workspace.paths.get(parameter.type)
        if not path or parameter.name in writes(routine.body) or path in workspace.unreadable:
            return None
        first, opening = routine.uses(parameter.name)[0], routine.body.statements[0]
        # A null then fails as early as it did.
        fails_at_once = (
            isinstance(routine.parents[first], Member) and first in opening.nodes and not is_conditional(first, opening)
        )
        is_nullable = parameter in symbols.nullable_symbols(self.dialect.tree)
        is_beside = path != self.path and path.rpartition("/")[0] == self.path.rpartition("/")[0]
        if not is_beside or is_nullable or not fails_at_once or not is_pure(*evaluated_before(first, opening)):
            return None
        home = self._declaration_in(path, parameter.type)
        assert home.symbol
        family = {
            path,
            *(
                workspace.paths[name]
                for name in workspace.graph.dependents([parameter.type])
                if self._extends(name, parameter.type)
            ),
        }
        is_taken = bool(family & set(self.files_with(routine.name))) or len(home.symbol.lineage) > 2
        has_room = len(members(home, "METHOD", "CONSTRUCTOR")) + 1 < MANY_METHODS
        return path if home.kind in ("CLASS", "ENUM", "RECORD") and has_room and not is_taken else None

    def _extends(self, name: str, ancestor: str) -> bool:
        path = self.codebase.workspace.paths.get(name)
        simple = ancestor.rpartition(".")[2]
        return bool(
            path and re.search(rf"extends\s+[\w.]*\b{simple}\b|new\s+{simple}\(.*\)\s*\{{", self.codebase.text(path))
        )

    def _declaration_in(self, path: str, name: str) -> JavacNode:
        classes = (node for node in self.dialect_of(path).tree.children if node.kind in CLASSES)
        return next(node for node in classes if node.symbol and node.symbol.qualified == name)

    def _add(self, method: JavacNode, routine: Routine, at: int, path: str, owner: Symbol) -> None:
        assert method.symbol
        parameter, source, there = method.symbol.members[at], self.source, self.dialect_of(path)
        access = "public " if "public" in method.symbol.flags else ""
        edits = [_without(method.all("parameters"), at), Edit(method.start, method["returnType"].start, access)]
        for node in symbols.mentions(parameter, method):
            around = node.parent
            if around and around.kind == "MEMBER_SELECT" and around.name not in routine.variables:
                edits.append(Edit(node.start, around.end - len(around.name), ""))
            else:
                edits.append(Edit(node.start, node.end, "this"))
        start = source.line_start(method.start)
        comment = member_text.without_parameter_docs(source.code[source.top(method.start) : start], [parameter.name])
        text = textwrap.dedent(comment) + member_text.excerpt(method, start, edits, source)
        last = self._declaration_in(path, parameter.type).all("members")[-1]
        end = there.source.line_end(last.end)
        needed = member_text.imports_for([method], owner.qualified.rpartition(".")[0])
        self.edits[path] += member_text.importing(needed, there)
        self.edits[path].append(Edit(end, end, "\n" + indent(text, there.source.margin(last.start)) + "\n"))

    def _turn(self, mention: Mention, at: int) -> None:
        """`f(a, b)` becomes `a.f(b)`."""
        call, code = mention.call, self.codebase.text(mention.path)
        assert call
        given = call.all("arguments")
        receiver = code[given[at].start : given[at].end]
        is_whole = given[at].kind in ("IDENTIFIER", "MEMBER_SELECT", "METHOD_INVOCATION", "NEW_CLASS", "ARRAY_ACCESS")
        called = f"{receiver if is_whole else f'({receiver})'}.{mention.node.name}".removeprefix("this.")
        self.edits[mention.path] += [Edit(mention.node.start, mention.node.end, called), _without(given, at)]


def _stands_alone(method: JavacNode) -> bool:
    symbol = method.symbol
    assert symbol
    for node in method.walk():
        is_member = node.symbol and (node.symbol.kind in ("FIELD", "METHOD", "ENUM_CONSTANT"))
        is_own_class = node.symbol and node.symbol.own and node.symbol.kind in CLASSES
        if node.kind in CLASSES or (node.kind == "IDENTIFIER" and (is_member or is_own_class)):
            return False
    return not symbol.generic and not symbol.varargs and "synchronized" not in symbol.flags


def _members_used(parameter: str, routine: Routine) -> set[str]:
    around = (routine.parents.get(use) for use in routine.uses(parameter))
    return {each.name for each in around if isinstance(each, Member)}


def _can_turn(mention: Mention, at: int) -> bool:
    """The receiver is worked out first, so the arguments before it must not mind."""
    if not mention.call or any(child.kind != "IDENTIFIER" for child in mention.node.children):
        return False
    given = mention.call.all("arguments")
    is_nested = any(node.symbol is mention.node.symbol for argument in given for node in argument.walk())
    return not is_nested and (not at or all(node.kind == "IDENTIFIER" or node.is_constant for node in given[: at + 1]))


def _without(items: list[JavacNode], at: int) -> Edit:
    """Takes one item out of a list with commas."""
    if at + 1 < len(items):
        return Edit(items[at].start, items[at + 1].start, "")
    return Edit(items[at - 1].end if at else items[at].start, items[at].end, "")
