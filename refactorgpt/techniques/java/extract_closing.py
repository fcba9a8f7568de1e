from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from refactorgpt.code.comments import comments_in, stripped
from refactorgpt.code.editing import rewrite, substitute
from refactorgpt.code.expressions import Expression, Local, Name, literal
from refactorgpt.code.nodes import find, same
from refactorgpt.code.routine import Routine
from refactorgpt.code.statements import Evaluate, Handler, If, Statement, Throw, Try, called, escapes, lone_arm, sole
from refactorgpt.code.variables import reads, writes
from refactorgpt.domain.snippet import Language
from refactorgpt.techniques.base import Lesson, Offer, Phase
from refactorgpt.techniques.java.use_try_with_resources import CLOSEABLE
from refactorgpt.techniques.support.extraction import Additions, Extraction

EXAMPLE = """\
import java.io.*;

public class Copier {
    static String copy(String text) throws IOException {
        Reader source = new StringReader(text);
        Writer target = new StringWriter();
        try {
            source.transferTo(target);
            return target.toString();
        } finally {
            try {
                source.close();
            } catch (IOException ignored) {
            }
            try {
                target.close();
            } catch (IOException ignored) {
            }
        }
    }
}
"""


class ExtractClosing(Extraction):
    name = "extract_closing"
    title = "Extract Closing"
    smell = "several resources are each closed in a `try` of their own, so that a failure goes no further"
    lesson = Lesson(
        ("Move one such `try` into a method that takes any resource.", "Call that for each."),
        "When a failure to close may be thrown, so that try-with-resources would serve.",
        EXAMPLE,
    )
    case_of = "extract_method"
    language = Language.JAVA
    phase = Phase.SHARE
    order = 28

    def offers(self) -> Iterator[Offer]:
        found: dict[object, list[tuple[Routine, Statement, Name]]] = defaultdict(list)
        for routine in (each for each in self.routines if each.owner and not each.is_inner):
            for statement in routine.statements:
                resource = _closed_by(statement)
                is_inside = _closed_by(routine.holder(routine.block_of(statement)))
                if resource and not is_inside and not comments_in(replace(statement, above=(), below=())):
                    found[id(routine.owner), _with(Local(""), statement, resource).key].append(
                        (routine, statement, resource)
                    )
        for places in found.values():
            if places[1:] and (type := _common_type(places[0][1], [resource for *_, resource in places])):
                yield from self._extracted(places, Local("resource", type=type))

    def _extracted(self, places: Sequence[tuple[Routine, Statement, Name]], parameter: Local) -> Iterator[Offer]:
        routine, first, resource = places[0]
        body, additions = stripped(_with(parameter, first, resource)), Additions()
        if reads(body) - writes(body) != {parameter.name} or escapes(body) or find(Throw, body):
            return
        helper = self.add(additions, routine, [("close", "quietly"), ("close", "resource")], [parameter], [], [body])
        if not isinstance(helper, str):
            for _, statement, each in places:
                additions.changes |= rewrite([statement], Evaluate(replace(helper.call, arguments=(replace(each),))))
            why = f"{len(places)} resources are closed by the same statements. {additions.listed} serves them all."
            yield additions.move(routine, [first], why)


def _closed_by(statement: Statement | None) -> Name | None:
    """What it closes, if it is one `try` around that, with or without a test for null."""
    attempts = find(Try, statement) if statement else []
    if len(attempts) != 1 or not isinstance(statement, If | Try) or attempts[0].final or attempts[0].resources:
        return None
    inner: Statement | None = statement
    tests: list[Expression] = []
    while isinstance(inner, If | Try):
        arm = lone_arm(inner)
        tests += [arm.test] if arm else []
        inner = sole(arm.body if arm else inner.body if isinstance(inner, Try) else None)
    closing = called(inner)
    if not closing or closing.name != "close" or closing.arguments or not isinstance(closing.owner, Name):
        return None
    sides = {closing.owner.key, literal(None).key}
    are_for_null = all(
        getattr(each, "operator", "") == "!=" and {side.key for side in each.children} == sides for each in tests
    )
    is_mentioned = any(same(each, closing.owner) for handler in attempts[0].handlers for each in handler.nodes)
    return closing.owner if are_for_null and not is_mentioned else None


def _with(new: Local, statement: Statement, resource: Name) -> Statement:
    return substitute(statement, {each: new for each in statement.nodes if same(each, resource)})


def _common_type(statement: Statement, resources: Sequence[Name]) -> str:
    """One whose `close` throws nothing that the handler would not catch."""
    types = {each.type for each in resources}
    caught = {lineage[0] for each in find(Handler, statement) for lineage in each.lineages if lineage}
    is_io = all((CLOSEABLE.fullmatch(each) and ".sql." not in each) or each.endswith("Channel") for each in types)
    if is_io and caught & {"java.io.IOException", "java.lang.Exception"}:
        return "java.io.Closeable"
    if "java.lang.Exception" in caught and all(map(CLOSEABLE.fullmatch, types)):
        return "java.lang.AutoCloseable"
    return types.pop() if len(types) == 1 else ""
