from collections.abc import Iterator, Sequence

from refactorgpt.code.comments import attached, gap, said
from refactorgpt.code.dialect import Blueprint, Words
from refactorgpt.code.effects import root_of
from refactorgpt.code.expressions import Local
from refactorgpt.code.flow import needs
from refactorgpt.code.routine import Routine
from refactorgpt.code.statements import (
    Assign,
    Declare,
    ForEach,
    Statement,
    escapes_of,
    is_docstring,
    length_of,
    lone_arm,
)
from refactorgpt.code.variables import in_order, writes_of
from refactorgpt.naming import functions, values, words
from refactorgpt.naming.job import Job
from refactorgpt.naming.words import ORDINALS
from refactorgpt.smells import jobs
from refactorgpt.techniques.base import Lesson, Move, Offer, Phase, Technique

LEAST_STEP = 2
Paragraph = tuple[Statement, ...]
EXAMPLE = """\
def settle(orders, budget):
    spent = 0
    skipped = 0
    for price in orders:
        if spent + price <= budget:
            spent += price
        else:
            skipped += 1
    if skipped > 2:
        spent += 5
        skipped -= 1
    return spent, skipped
"""
IN_JAVA = """\
class Basket {
    static int total(int[] prices, int[] vouchers) {
        int subtotal = 0;
        int discount = 0;
        for (int price : prices) {
            subtotal += price;
            if (price > 100) {
                discount += price / 10;
            }
        }
        for (int voucher : vouchers) {
            if (discount + voucher <= subtotal / 2) {
                discount += voucher;
            }
        }
        return subtotal - discount;
    }
}
"""


class ReplaceMethodWithMethodObject(Technique):
    """Only when it is asked for: a new class is more than a reviewer expects of a tidying."""

    name = "replace_method_with_method_object"
    title = "Replace Method with Method Object"
    smell = "a long function has so many entangled locals that it cannot be split"
    lesson = Lesson(
        (
            "Make a class for the function, with a field for each parameter and each variable that its steps share.",
            "Move the body into a method of that class, and let the function call it.",
            "Cut the body into steps, which now need no parameters.",
        ),
        "When plain functions would do, with a few parameters and one result each.",
        EXAMPLE,
        IN_JAVA,
    )
    phase = Phase.DIVIDE
    order = 95

    def look_at(self, routine: Routine) -> Iterator[Offer]:
        body = tuple(each for each in routine.body.statements if not is_docstring(each))
        if not self.is_forced or routine.is_script or routine.is_inner or routine.name == "main" or len(body) < 3:
            return
        if obstacle := _obstacle(routine):
            yield self.refuse(routine, body, obstacle)
            return
        steps, name = self._steps(routine, body), self._class_name(routine)
        if not steps or not name:
            yield self.refuse(routine, body, "it has no step that could be a method")
            return
        shared = routine.parameters.union(*(_passing_through(step, routine) for step in steps.values()))
        given = [Local(each.name, type=each.type) for each in routine.function.parameters]
        fields = [*given, *in_order(shared - routine.parameters - {routine.function.receiver}, body)]
        changes = self.dialect.as_object(
            self.program.module, Blueprint(name, routine.function, routine.owner, tuple(fields), body, steps)
        )
        why = (
            f"The steps of {routine.label} share {len(fields)} variables, too many to pass from function to function. "
            f"As fields of `{name}`, they let each step be a small method."
        )
        yield (
            self.refuse(routine, body, changes)
            if isinstance(changes, str)
            else Move(routine, body, why, changes, names=[name])
        )

    def _class_name(self, routine: Routine) -> str | None:
        own = words.stem(routine.name)
        subject = own[1:] if own[1:] and own[0] in words.VERBS else own
        name = self.preferred(self.dialect.class_name((*subject, "run" if routine.gives_nothing else "calculation")))
        return name if name not in self.program.names else None

    def _steps(self, routine: Routine, body: Paragraph) -> dict[str, Paragraph]:
        steps: dict[str, Paragraph] = {}
        for paragraph in _paragraphs(body):
            if length_of(paragraph) >= LEAST_STEP and not escapes_of(paragraph) and not _only_starts(paragraph):
                outputs = [words.stem(each.name) for each in in_order(_results(paragraph, routine), paragraph)]
                plain = [("run", ordinal, "step") for ordinal in ORDINALS[len(steps) :][:1]]
                names = [*self._names(paragraph, Job(paragraph, outputs, self.dialect)), *plain]
                if name := self.first_free(names, {*steps, *self.program.names, "run"}):
                    steps[name] = paragraph
        return steps

    def _names(self, paragraph: Paragraph, job: Job) -> Iterator[Words]:
        if heading := jobs.heading_of(paragraph[0]):
            yield from functions.of_heading(heading, job)
        last = paragraph[-1]
        if isinstance(last, ForEach):
            walked = values.of_thing(last.source) or values.of_thing(root_of(last.source))
            yield ("process", *walked) if words.says_something(walked) else ()
        if (arm := lone_arm(last)) and isinstance(arm.test, Local) and not job.asks and not job.prints:
            case = tuple(word for word in words.stem(arm.test.name) if word not in ("is", "has", *words.FILLERS))
            yield ("adjust", "for", *case) if words.says_something(case) else ()
        named = [each for each in job.outputs if words.says_something(each)]
        if job.only_works_out and len(named) == len(job.outputs) and 0 < len(named) <= 2:
            whole = named[0] if len(named) == 1 else (*named[0], "and", *named[1])
            yield from ((verb, *whole) for verb in ("update", "adjust", "revise"))
        yield from functions.of_work(job)


def _obstacle(routine: Routine) -> str | None:
    function = routine.function
    if function.is_constructor or function.callee.is_replaceable or function.generics:
        return "it is a constructor or a generator, or is generic, decorated or overridden"
    if routine.shared & routine.variables - {function.receiver}:
        return "code that runs later sees its variables"
    return next((node.anchor for node in routine.parents if node.anchor), None)


def _paragraphs(body: Paragraph) -> Iterator[Paragraph]:
    """What stands under one comment, a loop or a branch, or a run of assignments between them."""
    found: list[Statement] = []
    for statement in body:
        is_headed = bool(found and attached(found[0])) and not gap(statement.above)
        is_a_run = bool(found) and all(isinstance(each, Assign | Declare) for each in (found[-1], statement))
        if found and (said(statement.above) or escapes_of([statement]) or not (is_headed or is_a_run)):
            yield tuple(found)
            found = []
        found.append(statement)
    yield tuple(found)


def _only_starts(paragraph: Sequence[Statement]) -> bool:
    return all(
        isinstance(each, Declare) or (isinstance(each, Assign) and not each.value.children) for each in paragraph
    )


def _results(step: Paragraph, routine: Routine) -> set[str]:
    return {name for name in writes_of(step) if routine.is_read_beyond(step, name)}


def _passing_through(step: Paragraph, routine: Routine) -> set[str]:
    return {*needs(step), *_results(step, routine)}
