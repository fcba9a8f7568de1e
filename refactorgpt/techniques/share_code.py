from collections.abc import Iterator, Sequence
from dataclasses import replace

from refactorgpt.code.clones import Copy, Hole, Likeness, groups, shape, unify
from refactorgpt.code.comments import comments_in, gap, prose, said
from refactorgpt.code.dialect import Words
from refactorgpt.code.editing import renaming, substitute, substitute_in
from refactorgpt.code.effects import is_fixed, is_harmless
from refactorgpt.code.expressions import Call, Global, Local, is_local, words_of
from refactorgpt.code.flow import needs
from refactorgpt.code.nodes import Effect, find, size_of
from refactorgpt.code.routine import Routine
from refactorgpt.code.statements import (
    Assign,
    Block,
    ForEach,
    Handler,
    Statement,
    assigned,
    blocks_of,
    escapes_of,
    is_docstring,
    length_of,
)
from refactorgpt.code.variables import in_order, mentions_of, uses, writes_of
from refactorgpt.naming import functions, values, words
from refactorgpt.naming.job import Job
from refactorgpt.smells import jobs, measures
from refactorgpt.techniques.base import Lesson, Offer, Phase
from refactorgpt.techniques.support import holes
from refactorgpt.techniques.support.extraction import Additions, Extraction
from refactorgpt.techniques.support.regions import MOST_PARAMETERS, Exit, Region

LEAST_SIZE = 12
LEAST_SAVED = 24
"""Tokens, by a function for one statement."""
LEAST_FORMATTED_LINE = 30
"""Tokens of a line of output whose layout is worth sharing, whatever is printed around it."""
MOST_GROUPS = 24
MOST_HOLES = 4
LARGEST_ARGUMENT = 24
EXAMPLE = """\
def report(maths, physics):
    # report for maths
    print("Maths")
    print("  passed:", len([m for m in maths if m >= 40]))
    print("  best:", max(maths))

    # report for physics
    print("Physics")
    print("  passed:", len([m for m in physics if m >= 40]))
    print("  best:", max(physics))
"""
IN_JAVA = """\
class School {
    static void report(int[] mathsMarks, int[] physicsMarks) {
        int mathsTotal = 0;
        for (int mark : mathsMarks) {
            mathsTotal += mark;
        }
        int physicsTotal = 0;
        for (int mark : physicsMarks) {
            physicsTotal += mark;
        }
        System.out.println("Maths: " + mathsTotal + ", physics: " + physicsTotal);
    }
}
"""


class ShareCode(Extraction):
    name = "share_code"
    title = "Extract Shared Code"
    smell = "the same statements stand in several places, but for a few values"
    lesson = Lesson(
        (
            "Find every copy, and the values in which they differ.",
            "Write the statements once, in a function that takes those values.",
            "Call it in the place of each copy.",
        ),
        "When the copies are alike by chance, and would not change together.",
        EXAMPLE,
        IN_JAVA,
    )
    case_of = "extract_method"
    phase = Phase.SHARE
    order = 30

    def offers(self) -> Iterator[Offer]:
        routines = [routine for routine in self.routines if not routine.is_inner]
        for copies in self._groups(routines)[: MOST_GROUPS + len(routines)]:
            if all(copy.routine.body in self.spent for copy in copies) or _starts_with_its_values(copies):
                continue
            is_a_poor_cut = all(map(self._cuts_through_output, copies)) or _leave_siblings(copies)
            is_a_poor_cut = is_a_poor_cut or any(map(self._parts_a_prompt_from_its_answer, copies))
            is_little = (
                length_of(copies[0].statements) == 1 and size_of(copies[0].statements) * (len(copies) - 1) < LEAST_SAVED
            )
            if not self.is_forced and (is_a_poor_cut or is_little or _are_one_formula(copies)):
                continue
            likeness = self._likeness(copies)
            if (
                likeness
                and len(likeness.holes) <= MOST_HOLES
                and not holes.only_prints_it(likeness.pattern, self.dialect)
                and not _differ_in_a_menu_line(likeness)
            ):
                found = self._shared(copies, likeness)
                yield self.refuse(copies[0].routine, copies[0].statements, found) if isinstance(found, str) else found

    def _groups(self, routines: Sequence[Routine]) -> list[list[Copy]]:
        return groups(routines, LEAST_SIZE)

    def _likeness(self, copies: Sequence[Copy]) -> Likeness | None:
        return unify([copy.statements for copy in copies])

    def _cuts_through_output(self, copy: Copy) -> bool:
        """It only prints, and so does its neighbour in the same paragraph."""
        first, last = copy.statements[0], copy.statements[-1]
        if first is last and first.size >= LEAST_FORMATTED_LINE:
            return False
        earlier = () if first.above else copy.routine.preceding(first)[-1:]
        later = [each for each in copy.routine.following(last)[:1] if not each.above]
        prints = [self.dialect.printed(each) is not None for each in (*earlier, *later)]
        return any(prints) and all(self.dialect.printed(each) is not None for each in copy.statements)

    def _parts_a_prompt_from_its_answer(self, copy: Copy) -> bool:
        *earlier, last = copy.statements
        later = copy.routine.following(last)[:1]
        return bool(earlier) and any(
            not blocks_of(each) and values.prompt_of(each, [last], self.dialect) in (self.dialect.printed(last) or ())
            for each in later
        )

    def _shared(self, copies: Sequence[Copy], likeness: Likeness) -> Offer | str:
        regions = [Region(copy.routine, copy.statements) for copy in copies]
        if obstacle := next(filter(None, (region.obstacle() for region in regions)), None) or _mismatch(regions):
            return obstacle
        if regions[0].exit is Exit.GUARDS and len({escapes_of(copy.statements)[0].key for copy in copies}) > 1:
            return "its copies end in different ways"
        if not self.is_forced and any(
            value.size > LARGEST_ARGUMENT for hole in likeness.holes for value in hole.values
        ):
            return "its calls would be hardly shorter than its copies"
        if not holes.can_go_first(likeness, copies):
            return "a value in which the copies differ cannot be worked out beforehand"
        variables = likeness.variables
        results = [
            name
            for name, names in variables.items()
            if any(own in r.needed_after for own, r in zip(names, regions, strict=True))
        ]
        given = needs(copies[0].statements, frozenset(results)) & mentions_of(likeness.pattern)
        outputs = list(in_order(results, likeness.pattern))
        inputs = regions[0].ordered(given)
        if obstacle := self._excess(regions, likeness, inputs, outputs):
            return obstacle
        return self._written(regions, likeness, inputs, regions[0].ordered(frozenset(results)))

    def _excess(
        self, regions: Sequence[Region], likeness: Likeness, inputs: Sequence[Local], outputs: Sequence[Local]
    ) -> str | None:
        own = [each for each in inputs if each.name != regions[0].routine.function.receiver]
        if len(outputs) > self.dialect.most_results or len(own) + len(likeness.holes) > MOST_PARAMETERS:
            return "it would need too many parameters or results"
        for at, region in enumerate(regions):
            for variable in in_order(mentions_of(likeness.pattern) - {""}, likeness.pattern):
                name = _in_copy(variable, likeness, at).name
                types = {each.type for each in uses(name, *region.statements)}
                if self.dialect.features.has_static_types and types - {variable.type}:
                    return "the copies work on values of different types"
                if variable.name in {each.name for each in inputs} and not region.routine.is_set_before(
                    region.statements[0], name
                ):
                    return f"`{name}` may have no value yet"
        return None

    def _written(
        self, regions: Sequence[Region], likeness: Likeness, inputs: Sequence[Local], outputs: Sequence[Local]
    ) -> Offer | str:
        host = next((region for region in regions if not region.routine.function.receiver), regions[0]).routine
        outer = {each.name for each in find(Global, *likeness.pattern)} | {host.function.receiver}
        renamed = self._own_names(likeness, outer)
        if sum(1 for name in renamed.values() if name.lower().endswith("value")) > 1 and not self.is_forced:
            return "its variables have no names that would suit every copy"
        kept = (mentions_of(likeness.pattern) - renamed.keys()) | set(renamed.values())
        alias = _alias(likeness, inputs)
        given = {hole: replace(each, name=renamed.get(each.name, each.name)) for hole, each in alias.items()}
        if any(
            each.name in {result.name for result in outputs} - writes_of(likeness.pattern[1:])
            for each in alias.values()
        ):
            return "it would hand back a value just as it got it"
        names = holes.named(likeness, self, outer | kept, may_be_plain=True, given=given)
        if names is None:
            return "a value in which the copies differ has no type or name that could be written"
        if not self.is_forced and _are_only_wording([each.name for each in names.values()]):
            return "the copies are alike only in their form"
        plain = {*renamed.values(), *(each.name for each in names.values())} & {"value", "text"}
        if plain and not self.is_forced and any(map(_runs_unseen_code, find(Call, *likeness.pattern))):
            return f"code that is not here knows what `{min(plain)}` stands for, and this code does not say"
        pattern = _without_differing_comments(likeness.filled([names[hole] for hole in likeness.holes]), regions)
        changes = {
            use: new
            for old, name in renamed.items()
            for use, new in renaming(uses(old, *likeness.pattern), name).items()
        }
        pattern = substitute_in(pattern[1:] if alias else pattern, changes)
        taken, results = (
            [replace(each, name=renamed.get(each.name, each.name)) for each in group] for group in (inputs, outputs)
        )
        parameters, additions = [*taken, *names.values()], Additions()
        types = [each.type for each in results] if regions[0].exit is Exit.FALLS else regions[0].results
        said_of_all = [
            _of_all(new.name, likeness.variables.get(old.name, ())) for old, new in zip(outputs, results, strict=True)
        ]
        candidates = self._names(regions, pattern, said_of_all, parameters)
        helper = self.add(additions, host, candidates, parameters, types, regions[0].as_body(pattern, results))
        if isinstance(helper, str):
            return helper
        for at, region in enumerate(regions):
            passed = [_in_copy(each, likeness, at) for each in inputs if each.name != host.function.receiver]
            call = replace(helper.call, arguments=(*passed, *(region.routine.moved(hole.values[at]) for hole in names)))
            first, *rest = region.statements
            follows = (
                at > 0
                and region.routine.preceding(first)[-1:] == regions[at - 1].statements[-1:]
                and not said(first.above)
            )
            new = region.calling(call, [_in_copy(each, likeness, at) for each in outputs])
            additions.changes |= {
                first: (replace(new, above=() if follows else _heading(first, pattern)),),
                **dict.fromkeys(rest, ()),
            }
        why = f"The same statements stand in {len(regions)} places. {additions.listed} serves them all."
        return additions.move(regions[0].routine, regions[0].statements, why)

    def _own_names(self, likeness: Likeness, taken: set[str]) -> dict[str, str]:
        """For the variables that each copy calls something else."""
        found: dict[str, str] = {}
        for name, names in likeness.variables.items():
            if len(set(names)) > 1:
                stem = words.shared([words.stem(each) for each in names])
                asked = [] if words.says_something(stem) else list(self._evidence(name, likeness.pattern, found))
                others = {*taken, *found.values(), *(mentions_of(likeness.pattern) - {name})}
                is_caught = any(is_local(each.variable, name) for each in find(Handler, *likeness.pattern))
                plain = [(name,)] if is_caught else [("value",), ("other", "value"), ("third", "value")]
                found[name] = self.first_free([*asked, stem, *plain], others) or name
        return found

    def _evidence(self, name: str, pattern: Sequence[Statement], known: dict[str, str]) -> Iterator[Words]:
        """`known` has the new names of the variables before it."""
        for at, statement in enumerate(pattern):
            if not isinstance(statement, Assign) or assigned(statement) != name:
                continue
            if prompt := values.prompt_of(statement, pattern[:at], self.dialect):
                yield values.as_one_answer(values.of_prompt(prompt))
            renamed = {use: replace(use, name=new) for old, new in known.items() for use in uses(old, statement.value)}
            value = substitute(statement, renamed).value
            yield from filter(words.says_something, (values.of_result(value, self.dialect), values.of_formula(value)))

    def _names(
        self, regions: Sequence[Region], pattern: Sequence[Statement], outputs: list[Words], parameters: Sequence[Local]
    ) -> Iterator[Words]:
        ending = regions[0].exit
        job = Job(pattern, [()] if ending is Exit.RETURNS else outputs, self.dialect, ending is Exit.GUARDS)
        headings = [words.all_words(jobs.heading_of(region.statements[0])) for region in regions]
        if all(headings) and not any(comments_in(Block(region.statements[1:])) for region in regions):
            yield from functions.of_heading(" ".join(words.shared(headings)), job)
        yield from functions.of_work(job, [words.stem(each.name) for each in parameters])
        if all(items := [_item_of(region) for region in regions]):
            yield from functions.of_turn(words.shared(items), job)
        hosts = [region.routine for region in regions]
        is_all_of_each = all(map(_is_all_of_its_function, regions))
        if is_all_of_each and len(set(hosts)) == len(hosts):
            yield from functions.of_namesakes([words.stem(host.name) for host in hosts], job, hosts[0].function.result)


def _runs_unseen_code(call: Call) -> bool:
    is_a_method = call.owner is not None and not call.owner.type and not call.callee
    return call.is_foreign or (is_a_method and call.effect is Effect.UNKNOWN)


def _of_all(name: str, namesakes: Sequence[str]) -> Words:
    """`bookTitle` and `bookAuthor` start alike, and neither is a book."""
    own = words.stem(name)
    rests = [each[len(own) :] for each in map(words.stem, namesakes) if each[: len(own)] == own]
    return () if len({rest for rest in rests if words.says_something(rest)}) > 1 else own


def _item_of(region: Region) -> Words:
    """What its loop walks over, if it is all that the loop does."""
    loop = region.routine.holder(region.routine.block_of(region.statements[0]))
    is_a_turn = isinstance(loop, ForEach) and region.statements == loop.body.statements and bool(region.statements[1:])
    return values.of_thing(loop.target) if isinstance(loop, ForEach) and is_a_turn else ()


def _is_all_of_its_function(region: Region) -> bool:
    """But for the values that it starts with."""
    others = [each for each in region.routine.body.statements if each not in region.statements]
    return all(is_docstring(each) or (isinstance(each, Assign) and is_fixed(each.value)) for each in others)


def _mismatch(regions: Sequence[Region]) -> str | None:
    routines = [region.routine for region in regions]
    if len({getattr(routine.owner, "name", "") for routine in routines}) > 1:
        return "its copies stand in different classes"
    receivers = {routine.function.receiver for routine in routines}
    if len(receivers) > 1 and receivers != {"", "this"}:
        return "its copies stand in different kinds of method"
    return (
        "its copies end in different ways"
        if len({(r.exit, r.results if r.exit is Exit.RETURNS else ()) for r in regions}) > 1
        else None
    )


def _starts_with_its_values(copies: Sequence[Copy]) -> bool:
    """Each copy first names a value of its own. That is the caller's part, and the rest is a group too."""
    firsts = [copy.statements[0] for copy in copies]
    values = [each.value for each in firsts if isinstance(each, Assign) and assigned(each)]
    is_plain = len(values) == len(firsts) and is_harmless(*values) and len({value.key for value in values}) > 1
    return is_plain and len(copies[0].statements) > 1 and len({assigned(each) for each in firsts}) > 1


def _alias(likeness: Likeness, inputs: Sequence[Local]) -> dict[Hole, Local]:
    """A variable that the pattern starts by setting to a hole. It can be the parameter itself."""
    first, *rest = likeness.pattern
    if not rest or not isinstance(first, Assign) or not isinstance(first.target, Local) or comments_in(first):
        return {}
    variable = Local(assigned(first), type=first.target.type)
    is_new = variable.name and all(each.name != variable.name for each in inputs)
    found = (hole for hole in likeness.holes if hole.places == [first.value] and hole.type == variable.type)
    return dict.fromkeys(found, variable) if is_new else {}


def _differ_in_a_menu_line(likeness: Likeness) -> bool:
    """Such menus are two menus, or one with a slip."""
    return any(jobs.MENU_LINE.match(words_of(value) or "") for hole in likeness.holes for value in hole.values)


def _in_copy(variable: Local, likeness: Likeness, at: int) -> Local:
    names = likeness.variables.get(variable.name)
    return Local(names[at] if names else variable.name, type=variable.type)


def _heading(first: Statement, pattern: Sequence[Statement]) -> tuple[str, ...]:
    """What stands above a copy stays above its call, unless it has gone into the function."""
    return gap(first.above) if prose(first.above) and prose(first.above) == prose(pattern[0].above) else first.above


def _without_differing_comments(pattern: Sequence[Statement], regions: Sequence[Region]) -> tuple[Statement, ...]:
    """A comment above the first statement speaks of its own copy, unless it is the same for all and more follow."""
    is_shared = len({prose(region.statements[0].above) for region in regions}) == 1 and bool(
        comments_in(Block(tuple(pattern[1:])))
    )
    first = pattern[0] if is_shared else replace(pattern[0], above=())
    return (first, *pattern[1:])


def _are_one_formula(copies: Sequence[Copy]) -> bool:
    """A query serves those better, since it can take the place of the variable too."""
    firsts = [copy.statements[0] for copy in copies]
    are_formulas = all(not c.statements[1:] and c.statements[0] in measures.formulas(c.routine) for c in copies)
    return are_formulas and len({each.children[0].key for each in firsts}) == 1 and len({c.routine for c in copies}) > 1


def _leave_siblings(copies: Sequence[Copy]) -> bool:
    """Right beside each copy stands one more of its statements, so the copies are cut out of a longer series."""
    taken = {each for copy in copies for each in copy.statements}
    shapes = {shape(each) for each in copies[0].statements if each.size >= LEAST_SIZE}

    def has_one(copy: Copy) -> bool:
        beside = (*copy.routine.preceding(copy.statements[0])[-1:], *copy.routine.following(copy.statements[-1])[:1])
        return any(each not in taken and shape(each) in shapes for each in beside)

    return all(map(has_one, copies))


def _are_only_wording(parameters: Sequence[str]) -> bool:
    """A function that is handed most of what it says has no meaning of its own."""
    plain = [each for each in map(words.split, parameters) if each[-1] in ("label", "message", "text", "value")]
    are_numbered = any(words.split(each)[0] == "third" for each in parameters)
    are_numbered = are_numbered or any(each.lower() in ("secondobject", "secondtext") for each in parameters)
    return are_numbered or len(plain) > 2 or (len(plain) == 2 and not any(each[-1] == "value" for each in plain))
