from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise, takewhile

from refactorgpt.code.clones import shape
from refactorgpt.code.comments import gap, said
from refactorgpt.code.dialect import Words
from refactorgpt.code.effects import changed_container
from refactorgpt.code.expressions import Local
from refactorgpt.code.routine import Routine
from refactorgpt.code.statements import (
    Assign,
    Block,
    Declare,
    For,
    ForEach,
    Jump,
    Loop,
    Statement,
    blocks_of,
    called,
    is_docstring,
    length_of,
    sole,
)
from refactorgpt.code.variables import mentions, mentions_of
from refactorgpt.naming import functions, words
from refactorgpt.naming.job import Job
from refactorgpt.smells import jobs
from refactorgpt.techniques.base import Lesson, Move, Offer, Phase
from refactorgpt.techniques.support.extraction import Additions, Extraction
from refactorgpt.techniques.support.regions import Region

LEAST_PART = 4
LEAST_PLAINLY_NAMED = 10
"""A name such as `print_row` says little, so the part must be large enough to be worth it."""
FEW_PARAMETERS = 3
LEAST_LIKENESS = 0.6
"""The share of their parts that two blocks have in common, if a reader takes them for twins."""
EXAMPLE = """\
def print_pass(name, zones):
    # heading
    print("=" * 24)
    print("TRAVEL PASS")
    print(f"Holder: {name}")

    # work out the fare
    fare = 200
    if zones > 2:
        fare += (zones - 2) * 90

    # price line
    print("-" * 24)
    print(f"Zones 1 to {zones}")
    print(f"Fare: {fare} cents")
"""
IN_JAVA = """\
class TravelPass {
    static void print(String name, int zones) {
        // Print the heading.
        System.out.println("TRAVEL PASS");
        System.out.println("===========");
        System.out.println("Holder: " + name);

        // Calculate the fare.
        int fare = 200;
        if (zones > 2) {
            fare += (zones - 2) * 90;
        }

        // Print the price.
        System.out.println("Zones 1 to " + zones);
        System.out.println("Fare: " + fare + " cents");
        System.out.println("Valid for one day");
    }
}
"""


class ExtractMethod(Extraction):
    name = "extract_method"
    title = "Extract Method"
    smell = "a long function does several jobs, or a block is repeated"
    lesson = Lesson(
        (
            "Pick lines that do one job, and name the job.",
            "Every variable that they read before setting it becomes a parameter.",
            "Every variable that they set, and that later code reads, becomes a result.",
            "Move the lines into the new function, and call it in their place.",
        ),
        "When no name says more than the lines do, when it would need many parameters, or when the lines jump out of "
        "a loop.",
        EXAMPLE,
        IN_JAVA,
    )
    phase = Phase.DIVIDE
    order = 20

    def look_at(self, routine: Routine) -> Iterator[Offer]:
        if self.is_forced and self.focus and (selected := _selected(routine, self.focus)):
            yield self._part(routine, selected)
            return
        headed = [self._sections(routine, found) for block in routine.blocks if (found := jobs.sections_of(block))]
        yield from headed
        # The parts that an author has marked come before any that would only be cut to obey.
        is_pressed = self.is_forced and not any(isinstance(each, Move) for each in headed)
        for block in routine.blocks if jobs.is_large(routine) or is_pressed else ():
            for part in self._parts(block, routine):
                if self.is_forced or not (_has_siblings(part, block, routine) or _cuts_a_nest(part, block, routine)):
                    yield self._part(routine, part)

    def _sections(self, routine: Routine, sections: Sequence[jobs.Section]) -> Offer:
        sections = self._joined(routine, sections)
        additions, place = Additions(), [statement for section in sections for statement in section.statements]
        for section in sections:
            region, names = self._named(routine, section)
            if obstacle := self.extract(additions, region, names, takes_heading=True):
                return self.refuse(routine, section.statements, obstacle)
        return additions.move(
            routine,
            place,
            f"{routine.label} has {len(sections)} headed sections. {additions.listed} take them over.",
        )

    def _joined(self, routine: Routine, sections: Sequence[jobs.Section]) -> list[jobs.Section]:
        """One that works out more than a function can return takes in the lines below it that print all that."""
        found: list[jobs.Section] = []
        for section in sections:
            if found and section.statements[0] in found[-1].statements:
                continue
            region, rest = Region(routine, section.statements), routine.following(section.statements[-1])
            shown = tuple(takewhile(lambda each: self.dialect.printed(each) is not None, rest))
            verb, _, noun = section.heading.partition(" ")
            is_too_much = len(region.outputs) > self.dialect.most_results and verb.lower() in functions.ONLY_WORK_OUT
            is_joined = is_too_much and not Region(routine, (*section.statements, *shown)).outputs
            found.append(jobs.Section(f"print {noun}", (*section.statements, *shown)) if is_joined else section)
        return found

    def _named(self, routine: Routine, section: jobs.Section) -> tuple[Region, list[Words]]:
        """If the heading is not true of the lines that print its result, those stay behind."""
        whole, statements = Region(routine, section.statements), section.statements
        while True:
            region = Region(routine, statements)
            if names := [each for each in functions.of_heading(section.heading, region.job) if each]:
                return region, names
            if self.dialect.printed(statements[-1]) is None or length_of(statements[:-1]) < jobs.LEAST_STATEMENTS:
                # Its author has said what it prints, and "summary" would say something else.
                return whole, [each for each in self._of_work(whole) if each != ("print", "summary")]
            statements = statements[:-1]

    def _parts(self, block: Block, routine: Routine) -> Iterator[tuple[Statement, ...]]:
        """A loop or a branch with its starting values, a paragraph, or all that a loop does with one item."""
        statements = tuple(each for each in block.statements if not is_docstring(each) and each in routine.statements)
        found = [_with_its_start(statements[: at + 1]) for at, each in enumerate(statements) if blocks_of(each)]
        starts = [at for at, each in enumerate(statements) if not at or gap(each.above) or said(each.above)]
        found += [statements[start:end] for start, end in pairwise([*starts, len(statements)])]
        found += [statements] if isinstance(routine.holder(block), ForEach) else []
        trimmed = (part[:-1] if isinstance(part[-1], Jump) else part for part in found if part)
        least, most = (
            (2 if self.is_forced else LEAST_PART),
            len(routine.statements) - (1 if self.is_forced else LEAST_PART),
        )
        return (
            part for part in dict.fromkeys(trimmed) if least <= length_of(part) <= most and _is_unbroken(part, block)
        )

    def _part(self, routine: Routine, part: tuple[Statement, ...]) -> Offer:
        region, additions = Region(routine, part), Additions()
        if obstacle := region.obstacle():
            return self.refuse(routine, part, obstacle)
        job, heading = region.job, jobs.heading_of(part[0])
        heading = "" if {each.name for each in region.inputs} & region.needed_after else heading
        is_headed = (
            bool(heading) and not any(said(each.above) for each in part[1:]) and _ends_its_paragraph(part, routine)
        )
        names = [*(functions.of_heading(heading, job) if is_headed else ()), *self._of_item(region, job)]
        names += self._of_work(region)
        if obstacle := self.extract(additions, region, names, takes_heading=is_headed):
            return self.refuse(routine, part, obstacle)
        return additions.move(
            routine, part, f"A part of {routine.label} has a job of its own. {additions.listed} takes it over."
        )

    def _of_work(self, region: Region) -> Iterator[Words]:
        # A variable that is passed in only to be handed back shows that the part has no job of its own.
        if not {each.name for each in region.inputs} & region.needed_after and not self._only_begins(region):
            yield from functions.of_work(region.job, [words.stem(each.name) for each in region.inputs])

    def _only_begins(self, region: Region) -> bool:
        """The next statement goes on filling what it makes, so it cannot be named after that."""
        call = called(next(iter(region.routine.following(region.statements[-1])), None))
        filled = changed_container(call) if call and call.name in ("append", "add", "extend", "addAll") else None
        return isinstance(filled, Local) and filled.name in region.needed_after and not self.is_forced

    def _of_item(self, region: Region, job: Job) -> Iterator[Words]:
        """`pick_order`, for what `pick_orders` does with each."""
        routine = region.routine
        loop = routine.holder(routine.block_of(region.statements[0]))
        if isinstance(loop, ForEach) and region.statements == loop.body.statements and isinstance(loop.target, Local):
            own, item = words.stem(routine.name), words.stem(loop.target.name)
            if own[1:] and own[0] in words.VERBS and words.singular(own[1:]) and not region.outputs:
                yield (own[0], *words.singular(own[1:])) if words.singular(own[1:])[-1] in item else ()
            if length_of(region.statements) >= LEAST_PLAINLY_NAMED and len(region.inputs) <= FEW_PARAMETERS:
                yield from functions.of_turn(item, job)


def _selected(routine: Routine, lines: tuple[int, int]) -> tuple[Statement, ...]:
    """The outermost statements within these lines, unless they are all that the function has."""

    def is_within(statement: Statement) -> bool:
        first, last = routine.lines(statement)
        return (
            statement.origin is not None and statement in routine.statements and lines[0] <= first <= last <= lines[1]
        )

    parts = (tuple(filter(is_within, block.statements)) for block in routine.blocks)
    part = next(filter(None, parts), ())
    return part if length_of(part) < len(routine.statements) else ()


def _with_its_start(statements: tuple[Statement, ...]) -> tuple[Statement, ...]:
    start = len(statements) - 1
    while start and isinstance(earlier := statements[start - 1], Assign | Declare):
        if not mentions(earlier.target) & mentions_of(statements[start:]) or said(statements[start].above):
            break
        start -= 1
    return statements[start:]


def _is_unbroken(part: tuple[Statement, ...], block: Block) -> bool:
    at = block.statements.index(part[0])
    return block.statements[at : at + len(part)] == part


def _ends_its_paragraph(part: tuple[Statement, ...], routine: Routine) -> bool:
    rest = routine.following(part[-1])
    return not rest or bool(rest[0].above) or isinstance(rest[0], Jump)


def _has_siblings(part: tuple[Statement, ...], block: Block, routine: Routine) -> bool:
    """It is one of several headed sections, or of several like blocks. Those are treated together or not at all."""
    largest = max(part, key=lambda each: each.size)
    others = (each for each in routine.statements if each not in largest.nodes and largest not in each.nodes)
    has_a_twin = any(type(each) is type(largest) and _are_much_alike(each, largest) for each in others)
    return (has_a_twin and bool(blocks_of(largest))) or any(
        part[0] in section.statements for section in jobs.sections_of(block)
    )


def _are_much_alike(first: Statement, second: Statement) -> bool:
    ours, theirs = (Counter(shape(part) for part in each.nodes if part.children) for each in (first, second))
    return (ours & theirs).total() >= LEAST_LIKENESS * max(ours.total(), theirs.total())


def _cuts_a_nest(part: tuple[Statement, ...], block: Block, routine: Routine) -> bool:
    """It is an inner loop, and all that a counting loop holds."""
    return part == block.statements and isinstance(sole(block), Loop) and isinstance(routine.holder(block), For)
