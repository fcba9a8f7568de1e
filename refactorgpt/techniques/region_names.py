"""Finds a name for the function that some statements would become."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property

from refactorgpt.analysis import naming, words
from refactorgpt.analysis.effects import effect_of
from refactorgpt.analysis.loops import count_of
from refactorgpt.analysis.skeleton import (
    LOOPS,
    Effect,
    Form,
    Node,
    arms,
    statements_in,
)
from refactorgpt.analysis.words import Words
from refactorgpt.techniques.regions import Exit, Region

READERS = {"input", "nextInt", "nextLine", "nextDouble", "readLine"}


class RegionNames:
    def __init__(self, region: Region, varying: Sequence[Node] = ()) -> None:
        """`varying` has the values that differ from copy to copy, which the name must not mention."""
        self._region = region
        self._varying = varying

    def candidates(self, comments: Sequence[str] = ()) -> Iterator[Words]:
        """From the comment above it, the variable that it fills, the test that leads to it, or the words that
        it prints.
        """
        said = words.shared([words.gist(comment, 4) for comment in comments]) if comments else ()
        said = ("calculate", *said[1:]) if said[:1] == ("work",) else said
        filled = [
            tuple(w for w in words.split(v.name) if w != "this")
            for v in self._region.outputs
            if not words.is_vague(v.name)
        ]
        is_title = all(len(comment.split()) <= 5 for comment in comments)
        if self._region.exit is Exit.GUARDS:
            topic = (
                said[1:]
                if said[:1] in (("check",), ("validate",), ("verify",))
                else naming.topic(self._region.statements[0].children[0])
            )
            only_refuses = all(s.form is Form.IF for s in self._region.statements) and not any(
                value.value is True for jump in self._region.jumps for value in jump.children
            )
            yield from [("has", "valid", *topic)] * bool(topic and only_refuses)
            return
        if len(said) > 1 and words.is_an_order(comments[0]):
            yield said
        elif said and is_title and not said[0].endswith("ing"):
            yield (
                (self._verb, *said)
                if said[0] not in words.VERBS or self._verb == "print"
                else (*said, *next(iter(filled), ()))
            )
        yield from self._names_from_the_test()
        own = words.split(self._region.host.name)
        if self._varying and own and own[0] in words.VERBS and words.singular(own[1:]):
            yield (own[0], *words.singular(own[1:]))
        # A part of `getScore` that is called `buildScore` would leave a reader none the wiser.
        if (
            filled
            and len(filled) == len(self._region.outputs) < 3
            and (filled[0] != own[-len(filled[0]) :] or self._varying)
        ):
            is_passed_through = self._region.outputs[0] in self._region.inputs
            yield (
                "update" if is_passed_through else self._verb,
                *filled[0],
                *(("and", *filled[1]) if filled[1:] else ()),
            )
        yield from self._names_from_the_effects()

    def _names_from_the_test(self) -> Iterator[Words]:
        block = self._region.statements[0].block
        around = block.parent
        if around is None or len(block.children) > len(self._region.statements):
            return
        own = words.split(self._region.host.name)
        verb = "print" if self._verb == "print" else own[0] if own and own[0] in words.VERBS else self._verb
        result = (
            words.split(self._region.outputs[0].name)
            if self._region.outputs and not words.is_vague(self._region.outputs[0].name)
            else ()
        )
        if around.form in LOOPS and not self._region.outputs:
            indexed = (
                naming.of_thing(node)
                for node in self._region.nodes
                if node.form is Form.INDEX and node["key"].variable in self._region.inputs
            )
            item = next(
                filter(None, [*map(naming.of_thing, around.all("target") * (not count_of(around))), *indexed]), ()
            )
            yield from [(verb if verb not in ("get", "apply", "find") else "process", *item)] * bool(item)
        elif around.form is Form.IF:
            yield from self._names_of_an_arm(block, verb, result)

    def _names_of_an_arm(self, block: Node, verb: str, result: Words) -> Iterator[Words]:
        first = block.parent
        while first and first.is_chained:
            first = first.block.parent
        tests = {body: test for test, body in arms(first)} if first else {}
        if not first or block not in tests:
            return
        test, own = tests[block], words.split(self._region.host.name)
        product = result or (tuple(word for word in own if word not in words.VERBS) if self._region.outputs else ())
        texts = Counter(words.gist(node.value, 1) for node in self._region.nodes if isinstance(node.value, str))
        if test and (label := _case_label(test)):
            yield (verb, *label, *result)
        elif not test and _case_label(first["test"]):
            owners = (naming.of_thing(node["owner"]) for node in first["test"].walk() if node.form is Form.MEMBER)
            yield (verb, "other", *next(filter(None, owners), result or ("case",)))
        elif test and (situation := naming.situation(test)) and (product or own[1:]):
            yield (*(product or own), "when", *situation)
        elif test and product and (said := [text[0] for text, count in texts.most_common(2) if text and count > 1]):
            yield (*" or ".join(said).split(), *product)
        elif not test and product and len(tests) > 2:
            yield ("regular", *product)

    def _names_from_the_effects(self) -> Iterator[Words]:
        stores = [
            s
            for s in statements_in(self._region.statements)
            if s.form is Form.ASSIGN and not (s["target"].variable and s["target"].variable.is_local)
        ]
        stored = list(dict.fromkeys(naming.of_thing(s["target"]) or naming.subject(s["target"]) for s in stores))
        if len(stored) == 1 and stored[0] and not self._region.outputs:
            ways = {s.operator or s["value"].operator for s in stores}
            yield (
                {"+": "increase", "-": "decrease"}.get(ways.pop(), "update") if len(ways) == 1 else "update",
                *stored[0],
            )
        elif self._verb in ("print", "validate"):
            texts = (
                words.gist(node.value, 2)
                for node in self._region.nodes
                if isinstance(node.value, str) and self._verb == "print" and not any(map(node.contains, self._varying))
            )
            varied = {node.variable for node in self._varying}
            things = (
                words.split(v.name) for v in self._region.inputs if not words.is_vague(v.name) and v not in varied
            )
            last = [("report" if self._verb == "print" else "input",)] * bool(self._varying)
            yield from ((self._verb, *thing) for thing in [*filter(None, texts), *things, *last][:2])
        elif self._varying and (
            filled := [n["owner"] for n in self._region.nodes if n.name in ("append", "add") and n.get("owner")]
        ):
            one = words.singular(naming.of_thing(filled[-1])) or naming.of_thing(filled[-1])
            yield from [("add", *one)] * bool(one)
        elif (
            len(self._region.statements) == 1
            and (only := self._region.statements[0]).form is Form.FOR_EACH
            and not self._region.outputs
            and not count_of(only)
        ):
            yield from [("process", *naming.subject(only["source"]))] * bool(naming.subject(only["source"]))
        elif (
            len(self._region.statements) == 1
            and only.form is Form.IF
            and not self._region.outputs
            and naming.of_thing(only["test"])
        ):
            yield ("apply", *naming.of_thing(only["test"]))

    @cached_property
    def _verb(self) -> str:
        effect = effect_of(*self._region.statements)
        inner = list(statements_in(self._region.statements))
        if any(node.name in READERS for node in self._region.nodes):
            return "read"
        if effect & Effect.PRINTS:
            return "print"
        if not self._region.outputs and self._region.exit is Exit.FALLS:
            if not effect & Effect.WRITES:
                return "validate"
            return "check" if all(s.form is Form.IF for s in self._region.statements) and len(inner) > 3 else "apply"
        stores = (s for s in inner if s.form is Form.ASSIGN and s["target"].variable in self._region.outputs)
        steps = [value for store in stores for value in store.all("value")]
        has_loop = any(s.form in LOOPS for s in inner)
        if (
            has_loop
            and steps[1:]
            and all(step.value == 1 or (step.operator == "+" and step["right"].value == 1) for step in steps[1:])
        ):
            return "count"
        made = [*steps, *(value for jump in self._region.jumps for value in jump.children)]
        if any(
            value.form in (Form.COLLECTION, Form.TEMPLATE)
            or value.operator == "new"
            or value.type.endswith(("str", "String"))
            for value in made
        ):
            return "build"
        return (
            "find"
            if has_loop
            and any(
                step.form in (Form.NAME, Form.INDEX) and step.parent and not step.parent.operator for step in steps[1:]
            )
            else "calculate"
        )


def _case_label(test: Node) -> Words:
    """`aged brie`, from a test that something equals "Aged Brie" or AGED_BRIE."""
    if not (test.operator in ("==", "is") or (test.form is Form.CALL and test.name.startswith("equals"))):
        return ()
    for side in test.children:
        if isinstance(side.value, str) or (side.name.isupper() and len(side.name) > 1):
            return words.gist(side.value if isinstance(side.value, str) else side.name, 2)
    return ()
