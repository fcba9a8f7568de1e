"""Python's built-in functions and comprehensions, in place of loops."""

import re
from collections.abc import Sequence

from refactorgpt.analysis import sameness
from refactorgpt.analysis.flow import flow_of
from refactorgpt.analysis.loops import entry
from refactorgpt.analysis.skeleton import ATOM, Form, Function, Node, walk
from refactorgpt.analysis.source import Edit
from refactorgpt.languages.dialect import CHOICE, OR, Code
from refactorgpt.languages.idioms import Arm, Idioms, Query
from refactorgpt.languages.python.dialect import PythonDialect
from refactorgpt.languages.python.expressions import COMPARE, SUM


class PythonIdioms(Idioms):
    def __init__(self, dialect: PythonDialect, room: int) -> None:
        self._dialect = dialect
        self._room = room
        self._bound = {variable.name for f in dialect.functions for variable in f.variables} | {
            f.name for f in dialect.functions if not f.owner
        }

    def imports(self) -> list[Edit]:
        return []

    def can_defer(self, parts: Sequence[Node], own: Sequence[Node]) -> bool:
        return not any(node.anchor or node.name in ("NamedExpr", "super") for node in walk(parts))

    def for_each(self, loop: Node, query: Query) -> Edit | None:
        header = f"{query.item} in {self._text(query.source)}"
        return Edit(loop["target"].start, loop["source"].end, header) if loop.form is Form.FOR_EACH else None

    def total(self, query: Query, total_type: str) -> Code | None:
        # From Python 3.12, `sum` of floats is more exact than the loop, and so differs from it.
        is_whole = query.value_type == "int" or (not query.value and query.source.type.endswith("[int]"))
        return self._call("sum", query) if is_whole or not self._dialect.has_fractions else None

    def count(self, query: Query, total_type: str) -> Code | None:
        return self._call("sum", Query(query.source, query.item, "", query.test, Code("1")))

    def collect(self, query: Query, empty: Node, key: Code | None = None) -> Code | None:
        kind = empty.name.lower()
        if key and query.value:
            return Code(self._bracket("{", f"{key.text}: {query.value.text}", query, "}")) if kind == "dict" else None
        if not query.test and not query.value:
            return self._call(kind, query)
        opening, closing = {"list": ("[", "]"), "set": ("{", "}")}.get(kind, ("", ""))
        return Code(self._bracket(opening, self._value(query), query, closing)) if opening else None

    def distinct(self, source: Node, empty: Node) -> Code | None:
        return self._built_in(f"list(dict.fromkeys({self._text(source)}))", "list", "dict")

    def has_duplicates(self, source: Node) -> Code | None:
        text = self._text(source)
        return Code(f"len(set({text})) < len({text})", COMPARE) if "set" not in self._bound else None

    def join(self, query: Query, separator: str) -> Code | None:
        return self._call(f"{separator}.join", query)

    def reverse(self, source: Node, empty: Node) -> Code | None:
        text = self._dialect.code(source).within(ATOM)
        if empty.value == "":
            return (
                Code(f"{text}[::-1]")
                if source.type == "str"
                else self._built_in(f'"".join(reversed({text}))', "reversed")
            )
        return self._built_in(f"list({self._text(source)})[::-1]", "list")

    def matches(self, query: Query, every: bool) -> Code | None:
        return self._call("all" if every else "any", Query(query.source, query.item, "", None, query.test))

    def contains(self, source: Node, needle: Node) -> Code | None:
        # In a text, `in` finds any part, and a loop only letters.
        if source.type == "str" or re.search("text|word|string|sentence|^s$", source.name.removesuffix("words")):
            return None
        return Code(" in ".join(self._dialect.code(side).within(COMPARE + 1) for side in (needle, source)), COMPARE)

    def position(self, source: Node, needle: Node) -> Code | None:
        whole, part = self._dialect.code(source).within(ATOM), self._dialect.code(needle).within(COMPARE + 1)
        return (
            Code(f"{whole}.index({part}) if {part} in {whole} else -1", CHOICE)
            if self.contains(source, needle)
            else None
        )

    def first(self, query: Query, default: Node) -> Code | None:
        text = f"next({self._bracket('(', self._value(query), query, ')')}, {self._text(default)})"
        return self._built_in(text, "next") if "\n" not in text and len(text) <= self._room else None

    def extreme(self, query: Query, word: str, start: Node | None, key: Code | None) -> Code | None:
        is_plain = not query.test and not query.value
        given = [self._text(query.source) if is_plain else self._bracket("(", self._value(query), query, ")")]
        if start and start.form is Form.LITERAL and start.value is not None:
            if key:
                return None
            given = [f"[{self._text(start)}, *{given[0]}]"]
        elif start and (entry(start) or start.form is Form.LITERAL):
            # The first item as the default keeps the IndexError that an empty source gave.
            given.append(f"default={self._text(start)}")
        elif start:
            return None
        given[1:1] = [self._key(query, key)] if key else []
        return self._built_in(f"{word}({', '.join(given)})", word)

    def sort(self, query: Query, key: Code | None, descending: bool) -> str | None:
        options = ([self._key(query, key)] if key else []) + ["reverse=True"] * descending
        return f"{self._text(query.source)}.sort({', '.join(options)})"

    def one_of(self, subject: Node, options: Sequence[Node], negated: bool) -> Code | None:
        listed = ", ".join(map(self._text, options))
        return Code(
            f"{self._dialect.code(subject).within(COMPARE + 1)} {'not in' if negated else 'in'} ({listed})", COMPARE
        )

    def tally(self, counts: Node, key: Node, step: Node) -> str | None:
        whole, item = self._text(counts), self._text(key)
        return f"{whole}[{item}] = {whole}.get({item}, 0) + {self._dialect.code(step).within(SUM + 1)}"

    def as_set(self, made: Node) -> list[Edit] | None:
        return [self._dialect.put(Code("set()"), made["value"])] if "set" not in self._bound and not made.type else None

    def look_up(
        self, subject: Node, arms: Sequence[Arm], name: str, function: Function
    ) -> tuple[str, list[Edit]] | None:
        dialect, first = self._dialect, arms[0].action
        if first.form not in (Form.RETURN, Form.ASSIGN) or first.operator or len(first.all("target")) > 1:
            return None
        for action in (arm.action for arm in arms):
            is_alike = (
                action.form is first.form
                and not action.operator
                and all(map(sameness.same, action.all("target"), first.all("target")))
            )
            if not is_alike or not action.get("value") or action["value"].form is not Form.LITERAL:
                return None
        entries = [f"{self._text(label)}: {self._text(arm.action['value'])}" for arm in arms for label in arm.labels]
        target = first.get("target")
        if not arms[-1].labels:
            default = "" if arms[-1].action["value"].value is None else f", {self._text(arms[-1].action['value'])}"
        elif (
            target
            and target.variable
            and target.variable.is_local
            and flow_of(function).is_set_before(subject.statement, target.variable)
        ):
            default = f", {target.name}"
        else:
            return None
        opening = f"{self._text(target)} = " if target else "return "
        use = f".get({self._text(subject)}{default})"
        table = "{" + ", ".join(entries) + "}"
        if len(entries) <= 3 and len(opening + table + use) <= self._room:
            return opening + table + use, []
        known = re.search(rf"(?m)^([A-Z][A-Z\d_]*) = {re.escape(table)}$", dialect.source.code)
        if known and not re.search(rf"\b{known[1]}\b(?!\.get\()", dialect.source.code.replace(known[0], "")):
            return opening + known[1] + use, []
        if len(name) + len(table) + 3 > dialect.width:
            table = "\n".join(["{", *(dialect.nest(f"{line},") for line in entries), "}"])
        definition = dialect.define_constant(name, table, "", [function]) if name else None
        return (opening + name + use, [definition]) if definition else None

    def _key(self, query: Query, key: Code) -> str:
        direct = re.fullmatch(rf"(\w+)\({query.item}\)", key.text)
        return f"key={direct[1]}" if direct else f"key=lambda {query.item}: {key.text}"

    def _call(self, function: str, query: Query) -> Code | None:
        if not query.test and not query.value:
            return self._built_in(f"{function}({self._text(query.source)})", function)
        return self._built_in(self._bracket(f"{function}(", self._value(query), query, ")"), function)

    def _bracket(self, opening: str, value: str, query: Query, closing: str) -> str:
        item = re.sub(r"^\(([^()]*)\)$", r"\1", query.item)
        parts = [value, f"for {item} in {self._dialect.code(query.source).within(OR)}"]
        parts += [f"if {query.test.within(OR)}"] if query.test else []
        line = opening + " ".join(parts) + closing
        return line if len(line) <= self._room else "\n".join([opening, *map(self._dialect.nest, parts), closing])

    def _value(self, query: Query) -> str:
        return (
            query.value.within(CHOICE)
            if query.value
            else f"({query.item})"
            if "," in query.item and query.item[0] != "("
            else query.item
        )

    def _built_in(self, text: str, *names: str) -> Code | None:
        """None if the snippet has given one of these names another meaning."""
        return None if self._bound.intersection(names) else Code(text)

    def _text(self, node: Node) -> str:
        return self._dialect.code(node).within(CHOICE)
