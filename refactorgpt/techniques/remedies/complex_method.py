"""Complex Method and Long Method: a part with a job that can be named becomes a method of its own."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace

from refactorgpt.analysis import complexity, naming, words
from refactorgpt.analysis.flow import variables_written
from refactorgpt.analysis.skeleton import LOOPS, Form, Function, Node, Variable, arms, statements_in, walk
from refactorgpt.analysis.source import Edit, Source
from refactorgpt.analysis.words import Words
from refactorgpt.design.method_smells import COMPLEX_METHOD, LONG_METHOD, LONG_PARAMETER_LIST, cyclomatic, length
from refactorgpt.languages.java.dialect import JavaDialect
from refactorgpt.techniques.base import Offer
from refactorgpt.techniques.extract_method import ExtractMethod
from refactorgpt.techniques.region_names import RegionNames
from refactorgpt.techniques.regions import Exit, Region
from refactorgpt.techniques.remedies import predicates

LEAST_LINES = 5
WORTH_A_STEP = 3
"""Decisions that a part must take away if the method stays complex all the same."""
BLAND = ("apply", "process", "check", "validate", "update", "regular", "calculate")
"""A name that starts so was made of little."""


def is_tangled(function: Function, source: Source) -> bool:
    is_complex = cyclomatic(function.origin, source.code) >= COMPLEX_METHOD
    return is_complex and complexity.cognitive(function) > complexity.TOO_COMPLEX


class SplitMethod(ExtractMethod):
    def offers(self) -> Iterator[Offer]:
        for function in self.dialect.functions:
            yield from () if function.off_limits else self.look_at(function)

    def look_at(self, function: Function) -> Iterator[Offer]:
        code = self.source.code
        load, lines = cyclomatic(function.origin, code), length(function.origin, code)
        # One flat list of cases is as easy to read as it will get.
        is_complex = load >= COMPLEX_METHOD and complexity.cognitive(function) >= COMPLEX_METHOD
        if not is_complex and lines < LONG_METHOD:
            return
        fault = f"has a cyclomatic complexity of {load}" if is_complex else f"has {lines} lines"
        for block in function.blocks:
            for part in self._parts(block):
                moved = sum(cyclomatic(statement.origin, code) - 1 for statement in part if statement.origin)
                size = self.source.length(part)
                eased = min(moved, load - 1 - moved) if is_complex else min(size, lines - size) // 10
                if eased >= (WORTH_A_STEP if load - moved >= COMPLEX_METHOD else 1) and size >= LEAST_LINES:
                    settles = (load - moved < COMPLEX_METHOD) + (moved + 1 < COMPLEX_METHOD)
                    yield from self._extract(function, part, 1.0 + settles * 0.4 + min(eased, 6) / 10, fault)

    def _parts(self, block: Node) -> list[list[Node]]:
        if block.name == "chain" or not block.children:
            return []
        compound = [[s] for s in block.children if s.form not in (Form.ASSIGN, Form.EVALUATE)]
        prepared = [[*s.preceding[-1:], s] for (s,) in compound if s.preceding and s.preceding[-1].assigned]
        whole = [block.children[_fetches(block) :]] * (
            block.parent is not None and len(block.children) > _fetches(block)
        )
        return list(map(list, dict.fromkeys(map(tuple, (*whole, *self._paragraphs(block), *compound, *prepared)))))

    def _extract(self, function: Function, part: list[Node], gain: float, fault: str) -> Iterator[Offer]:
        region = Region(self.dialect, function, part)
        if region.obstacle() or region.exit is Exit.GUARDS or len(region.inputs) >= LONG_PARAMETER_LIST:
            return
        unnamed = region.helper()
        # A variable that is passed in only to be handed back shows that the part has no job of its own.
        if set(region.inputs) & set(variables_written(part)) or self.dialect.helper_obstacle(unnamed, [function]):
            return
        burden = 0.2 * max(0, len(region.inputs) - 2)
        for name, worth in self._names(region):
            if helper := self.new_helper([name], unnamed):
                called = self.dialect.helper_name(helper)
                call = region.call(self.dialect.call(helper, [slot.name for slot in helper.parameters]))
                edits = [self.source.replace(part, call), self.dialect.define(helper, region.body())]
                edits = self._with_imports(edits, [*(slot.type for slot in helper.parameters), *helper.results])
                why = f"{function.label} {fault}. One part of it has a job of its own, and is now `{called}`."
                yield self.move(function, part, why, gain + worth - burden, edits, [called])
                return

    def _with_imports(self, edits: list[Edit], types: Sequence[str]) -> list[Edit]:
        """Where the code said `var`, a signature must name a class that the file may not import yet."""
        assert isinstance(self.dialect, JavaDialect)
        for name, simple in set(re.findall(r"\b((?:[a-z]\w*\.)+([A-Z]\w*))", self.dialect.written(" ".join(types)))):
            if simple not in self.dialect.names:
                edits = [replace(edit, text=re.sub(rf"\b{re.escape(name)}\b", simple, edit.text)) for edit in edits]
                edits += self.dialect.add_imports([name])
        return edits

    def _names(self, region: Region) -> Iterator[tuple[Words, float]]:
        """The best first, each with what it adds to the move's worth."""
        part, own = region.statements, words.split(region.host.name)
        verb = own[0] if own[0] not in ("get", "is", "has", "main") and not region.host.is_constructor else "handle"
        block, comment = part[0].block, self._title(part)
        around = block.parent if len(part) + _fetches(block) == len(block.children) else None
        is_arm = around is not None and around.form in (Form.IF, Form.CASE)
        is_plain = not region.outputs and region.exit is Exit.FALLS
        said = _heading(comment) if "\n" not in comment else ()
        # A comment above a part's first statement may speak of that statement alone.
        is_heading = not any(map(self.source.follows_a_gap, part[1:])) and (
            is_arm or not any(map(self.source.comment_above, part[1:]))
        )
        if said[1:] and is_heading and words.is_an_order(comment) and said[0] not in ("get", "check", "look"):
            yield said, 0.5
        elif said[1:] and is_arm and not words.is_an_order(comment):
            yield (verb, *said), 0.4
        if around and is_arm:
            yield from (((verb, *case), 0.4) for case in _case(block, around))
        if around and around.form in LOOPS and is_plain and words.singular(own[1:]):
            yield (verb, *words.singular(own[1:])), 0.5
        if (
            len(part) == 1
            and part[0].form is Form.IF
            and len(arms(part[0])) > 3
            and is_plain
            and len(region.inputs) == 1
        ):
            yield ("dispatch", *words.split(region.inputs[0].name)), 0.2
        yield from ((name, 0.2) for name in _filling(region))
        # A name such as `buildText` would hide that the part does more than that.
        for name in (
            ()
            if region.outputs and _acts(part, set(region.variables) - set(region.inputs))
            else RegionNames(region).candidates()
        ):
            yield name, -0.9 if name[0] in BLAND and not region.outputs else 0


def _acts(statements: Sequence[Node], own: Collection[Variable], seen: frozenset[Function] = frozenset()) -> bool:
    """Whether they, or the methods of this file that they call, plainly change something other than `own`."""
    for statement in statements_in(statements):
        changed = statement.get("target") or (statement["value"] if statement.form is Form.EVALUATE else None)
        while changed and changed.get("owner"):
            changed = changed["owner"]
        if changed and changed.variable not in own:
            return True
    called = {node.callee for node in walk(statements) if node.callee} - seen
    return any(_acts(f.body.children, set(f.variables) - set(f.parameters), seen | called) for f in called)


def _fetches(block: Node) -> bool:
    """Whether it is a loop's body that starts by taking the next item, which belongs with the loop."""
    first = block.children[0]
    takes = first.declares and any(node.form is Form.CALL and node.name.startswith("next") for node in first.walk())
    return takes and block.parent is not None and block.parent.form is Form.LOOP


def _heading(comment: str) -> Words:
    said = words.gist(re.sub(r"\s\(.*|\s-\S.*", "", comment), 5)
    is_label = len(said) < 5 and not re.search(r"(?i)\b(if|we|it|this|todo|fixme|must|should|is|are|can)\b", comment)
    return (said[:-1] if said[-1:] in (("found",), ("given",), ("case",)) else said) if is_label else ()


def _case(block: Node, around: Node) -> Iterator[Words]:
    """What sets this arm apart from the others."""
    if around.form is Form.CASE:
        label = re.fullmatch(r"case ([A-Za-z_]{3,})", around.name)
        yield from [words.split(label[1])] if label else ()
    elif block.role == "then":
        test = around["test"]
        if affix := predicates.of_affix(test):
            yield (*naming.of_thing(test["owner"]), "with", *affix)
        elif test.form is Form.CALL and test.name.startswith("is") and not test.all("argument"):
            yield (*words.split(test.name)[1:], *(naming.of_thing(test["owner"]) if test.get("owner") else ()))


def _filling(region: Region) -> Iterator[Words]:
    """For a part that only adds to one builder or collection."""
    calls: Sequence[Node] = [node for node in region.nodes if node.form is Form.CALL and node.name in ("append", "add")]
    filled = {owner.variable for call in calls if (owner := call.get("owner")) and owner.variable}
    first = region.statements[0]
    if len(filled) == 1 and filled <= set(region.inputs) and not region.outputs and [first] == list(region.statements):
        test = first.get("test") if first.form is Form.IF else None
        asked = next((words.split(n.name) for n in test.walk() if n.form is Form.CALL), ()) if test else ()
        yield from [(calls[0].name, *asked[1:])] * (len(asked) > 1 and asked[0] in ("has", "get"))
