"""Draws a value of any kind, and varies one."""

from collections.abc import Sequence
from dataclasses import replace
from random import Random

from refactorgpt.checker.inputs import LINE, Arguments, EntryPoint, Kind, Tag, Value, reference
from refactorgpt.checker.scalars import Scalars, fit
from refactorgpt.checker.sequences import numbered

MOST_DEPTH = 7
LENGTHS = (0, 1, 1, 2, 2, 2, 3, 3, 3, 4, 4, 5, 6, 9)
LONG = (12, 24, 40)


class Values:
    def __init__(self, random: Random, scalars: Scalars) -> None:
        self._random = random
        self.scalars = scalars
        self.objects: dict[int, Kind] = {}
        """What earlier calls of this input have bound."""
        self._used: dict[Tag, list[object]] = {}
        self._length = 0
        self._flavours: list[str] = []
        self.reuses_objects = False

    def begin(self, present: Sequence[Value] = (), flavours: Sequence[str] = ()) -> None:
        """Start on a new input. Its values recur within it, which is what makes ties, hits and duplicates."""
        random = self._random
        self.scalars.scale = random.random()
        self._length = random.choice(LENGTHS)
        self.objects, self._used, self.reuses_objects = {}, {}, False
        self._flavours = [value.kind.flavour for value in present if value.kind.flavour]
        if flavours and random.random() < min(0.45, 0.15 * len(flavours)):
            self._flavours = random.choices(flavours, k=random.choice((1, 1, 2)))
        for value in present:
            if value.kind.tag in (Tag.INT, Tag.FLOAT, Tag.TEXT, Tag.CHAR):
                self._used.setdefault(value.kind.tag, []).append(value.data)

    def long(self) -> int:
        """Enough to fill what the program counts to."""
        random, sizes = self._random, self.scalars.sizes
        if sizes and random.random() < 0.7:
            return random.choices(sizes, [1 / size for size in sizes])[0] + random.choice((0, 1, 1, 2))
        return random.choice(LONG)

    def arguments(self, routine: EntryPoint, depth: int = 0) -> Arguments:
        leave_out = 0.3 + 0.2 * depth
        return tuple(
            None if parameter.optional and self._random.random() < leave_out else self.draw(parameter.kind, depth)
            for parameter in routine.parameters
        )

    def draw(self, kind: Kind, depth: int = 0) -> Value:
        if kind.variants:
            kind = next((kind.variants[name] for name in self._flavours if name in kind.variants), kind)
        random, tag = self._random, kind.tag
        if tag is Tag.UNION:
            ends = [part for part in kind.parts if not part.parts and not part.makers]
            return self.draw(random.choice(ends if ends and random.random() < depth / 5 else kind.parts), depth)
        if tag in (Tag.SEQUENCE, Tag.MAPPING):
            return Value(kind, self._items(kind, depth + 1))
        if tag is Tag.OBJECT:
            return self._object(kind, depth + 1)
        if tag in (Tag.TUPLE, Tag.RECORD) and depth < 2 * MOST_DEPTH:
            absent = {at for at, key in enumerate(kind.keys) if key.endswith("?") and random.random() < 0.25}
            return Value(
                kind, tuple(None if at in absent else self.draw(part, depth + 1) for at, part in enumerate(kind.parts))
            )
        if tag is Tag.BOOL:
            return Value(kind, random.random() < 0.5)
        if tag is Tag.CHOICE:
            return Value(kind, random.choice(kind.likely))
        return (
            self._scalar(kind) if tag in (Tag.INT, Tag.FLOAT, Tag.TEXT, Tag.CHAR) else Value(Kind(Tag.NONE, kind.name))
        )

    def vary(self, value: Value) -> Value:
        random, kind = self._random, value.kind
        if kind.tag is Tag.TUPLE and not kind.parts:
            return value
        if random.random() < 0.35:
            return self.draw(kind.parts[0] if kind.tag is Tag.REFERENCE else kind, 1)
        if kind.tag is Tag.INT:
            number = value.data
            return Value(kind, fit(random.choice((number + 1, number - 1, -number, number * 2, number // 2, 0)), kind))
        if kind.tag is Tag.FLOAT:
            return Value(
                kind, random.choice((value.data + 1, value.data - 0.5, 0.0 - value.data, value.data / 10, 0.0))
            )
        if kind.tag is Tag.TEXT:
            text = self.scalars.vary(value.data)
            return Value(kind, text.replace("\n", " ") if kind is LINE else text)
        if kind.tag in (Tag.SEQUENCE, Tag.MAPPING) and value.items:
            items, at = list(value.items), random.randrange(len(value.items))
            new = self.draw(kind.parts[0], 1)
            edits: tuple[list[Value | None], ...] = (
                [],
                [new, items[at]],
                [items[at], new],
                [items[at]] * 2,
                items[-1:],
                [items[at]] * random.randint(2, 8) + [new],
            )
            items[at : at + 1] = random.choice(edits)
            return replace(value, data=tuple(items[::-1] if random.random() < 0.1 else items))
        return value if kind.tag is Tag.REFERENCE else self.draw(kind, 1)

    def _scalar(self, kind: Kind) -> Value:
        used = self._used.setdefault(kind.tag, [])
        if used and self._random.random() < (0.3 if kind.tag is Tag.TEXT else 0.15):
            data = self._random.choice(used)
            if kind.tag is Tag.TEXT and kind is not LINE and self._random.random() < self.scalars.scale / 2:
                data = self._random.choice((str(data).upper(), self.scalars.vary(str(data))))
            return Value(kind, fit(data, kind) if isinstance(data, int) else data)
        scalars = self.scalars
        draw = {Tag.INT: scalars.integer, Tag.FLOAT: scalars.fraction, Tag.TEXT: scalars.text}.get(
            kind.tag, scalars.letter
        )
        used.append(draw(kind))
        return Value(kind, used[-1])

    def _items(self, kind: Kind, depth: int) -> Arguments:
        random, part = self._random, kind.parts[0]
        # Equal lengths make square tables and parallel lists.
        length = self._length if random.random() < (0.5 if depth == 1 else 0.85) else random.choice(LENGTHS)
        if depth == 1 and not self.scalars.tame and random.random() < 0.04:
            return self._many(part, depth)
        length = length if depth < 3 else min(length, max(0, MOST_DEPTH - 1 - depth))
        items: list[Value] = []
        for _ in range(length):
            is_twin = items and items[0].items and random.random() < 0.15
            item = random.choice(items) if is_twin else self.draw(part, depth)
            is_turned = is_twin and item.kind.tag in (Tag.SEQUENCE, Tag.MAPPING) and random.random() < 0.4
            items.append(replace(item, data=item.items[::-1]) if is_turned else item)
        is_plain = all(item.kind is part for item in items) and part.tag in (Tag.INT, Tag.FLOAT, Tag.TEXT)
        if is_plain and part is not LINE and random.random() < 0.25:
            items.sort(key=lambda item: item.data)
        return tuple(items)

    def _many(self, part: Kind, depth: int) -> Arguments:
        """They all differ, or are all one, or are as they come. A few of any sort follow, which may be refused."""
        random, roll = self._random, self._random.random()
        length = min(self.long(), LONG[0] if any(kind.tag is Tag.SEQUENCE for kind in part.within()) else 999)
        first = self.draw(part, depth)
        if roll < 0.65:
            items = [numbered(first, turn) for turn in range(length)] if roll < 0.4 else [first] * length
        else:
            items = [self.draw(part, depth) for _ in range(length)]
        self.scalars.scale = random.random()
        return (*items, *(self.draw(part, depth) for _ in range(random.randint(0, 3))))

    def _object(self, kind: Kind, depth: int) -> Value:
        made = [maker.returns for maker in kind.makers]
        known = [number for number, bound in self.objects.items() if bound is kind or bound in made]
        if known and self._random.random() < (0.9 if self.reuses_objects else 0.5):
            return reference(kind, self._random.choice(known))
        if not kind.makers or depth > MOST_DEPTH:
            return Value(Kind(Tag.NONE, kind.name))
        maker = self._random.choice(kind.makers)
        if depth > 3:
            maker = min(
                kind.makers, key=lambda maker: sum(bool(p.kind.makers or p.kind.parts) for p in maker.parameters)
            )
        return Value(kind, self.arguments(maker, depth), maker)
