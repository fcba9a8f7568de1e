"""What the patterns of the catalogue share: a statement to look at, and the form of an answer."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from refactorgpt.analysis import naming, words
from refactorgpt.analysis.loops import Walk, walk_of
from refactorgpt.analysis.skeleton import Form, Function, Node, Variable, walk
from refactorgpt.analysis.source import Edit
from refactorgpt.analysis.words import Words
from refactorgpt.languages.dialect import Code, Dialect, Slot
from refactorgpt.languages.idioms import Idioms, Query
from refactorgpt.languages.writers import idioms_for


@dataclass(frozen=True)
class Substitution:
    what: str
    """What the code does by hand, as in "This loop adds up its items"."""
    statements: Sequence[Node]
    text: str | None
    """What takes their place. None leaves them to `edits`."""
    edits: Sequence[Edit] = ()
    gain: float = 2.5
    is_faster: bool = False


@dataclass
class Place:
    dialect: Dialect
    function: Function
    statement: Node
    new_local: Callable[[Iterable[Words], Function], str | None]
    names: list[str] = field(default_factory=list)

    @cached_property
    def idioms(self) -> Idioms:
        return idioms_for(self.dialect, self.dialect.width - len(self.dialect.source.margin(self.statement.start)) - 12)

    @cached_property
    def walk(self) -> Walk | None:
        return walk_of(self.statement, self.function)

    @cached_property
    def item(self) -> str:
        """What to call the current item."""
        assert self.walk
        if self.walk.target:
            return self.dialect.source.text(self.walk.target)
        one = words.singular(naming.of_thing(self.walk.source))
        return self.new_local([one, ("item",), ("element",)], self.function) or "each"

    def filtered(self) -> tuple[Node | None, list[Node]]:
        """The test that the whole body stands under, if there is one, and the statements under it."""
        body = self.walk.body if self.walk else []
        is_filter = len(body) == 1 and body[0].form is Form.IF and not body[0].get("otherwise")
        return (body[0]["test"], body[0]["then"].children) if is_filter else (None, body)

    def code(self, node: Node) -> Code:
        """With the item's name wherever the loop looked the item up."""
        assert self.walk
        if node in self.walk.items:
            return Code(self.item)
        return self.dialect.code(
            node, [Edit(item.start, item.end, self.item) for item in self.walk.items if node.contains(item)]
        )

    def query(self, test: Node | None, value: Node | None, own: Variable | None = None) -> Query | None:
        """None if these parts need more than the item: its index, or the variable `own` that the loop builds."""
        found, parts = self.walk, [part for part in (test, value) if part]
        if (
            not found
            or found.uses_index(*parts)
            or any(own and node.variable is own for node in walk([*parts, found.source]))
        ):
            return None
        if not self.idioms.can_defer(parts, found.items):
            return None
        item_type = (found.target or found.items[0]).type
        taken = self.code(value) if value and value not in found.items else None
        return Query(
            found.source, self.item, item_type, self.code(test) if test else None, taken, value.type if value else ""
        )

    def setting(self, variable: Variable | None) -> Node | None:
        """The statement that gives a variable its first value, with nothing that uses it before the loop."""
        for earlier in (
            reversed(self.statement.preceding) if variable and variable.is_local and not variable.captured else ()
        ):
            if any(node.variable is variable for node in earlier.walk()):
                return earlier if earlier.assigned is variable and self.dialect.source.owns_lines(earlier) else None
        return None

    def assign(
        self, setting: Node, code: Code | None, what: str, gain: float = 2.5, is_faster: bool = False
    ) -> Substitution | None:
        """The loop and the statement that prepared it become one assignment."""
        if code is None or any(around.form is Form.TRY for around in setting.ancestors()):
            return None
        target = setting["target"]
        opening = self.dialect.source.code[setting.start : setting["value"].outer[0]]
        text = self.dialect.statement(opening + code.text)
        if "StringBuilder" in target.type:
            text = self.dialect.declare(Slot(target.name, "java.lang.String"), code.text)
        if setting is self.statement.preceding[-1]:
            return Substitution(what, [setting, self.statement], text, gain=gain, is_faster=is_faster)
        return Substitution(what, [self.statement], text, [self.dialect.source.remove([setting])], gain, is_faster)


def is_empty(made: Node) -> bool:
    """`[]`, `set()` or `new ArrayList<>()`."""
    is_made = made.form is Form.COLLECTION or (
        made.form is Form.CALL and (made.operator or made.name in ("list", "set", "dict"))
    )
    return bool(is_made) and not made.all("item") and not made.all("argument")
