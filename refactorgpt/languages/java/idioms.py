"""The JDK's collections and streams, in place of loops."""

import re
from collections.abc import Sequence

from refactorgpt.analysis import sameness
from refactorgpt.analysis.loops import entry
from refactorgpt.analysis.skeleton import ATOM, Form, Function, Node, Scope, walk
from refactorgpt.analysis.source import Edit
from refactorgpt.languages.dialect import Code
from refactorgpt.languages.idioms import Arm, Idioms, Query
from refactorgpt.languages.java.conversion import RELATION
from refactorgpt.languages.java.dialect import JavaDialect
from refactorgpt.languages.java.tree import PRIMITIVES

STRING = "java.lang.String"
WHOLE = {"int": "int", "java.lang.Integer": "int", "long": "long", "java.lang.Long": "long"}
COLLECTION = re.compile(r"java\.util\.(\w*(List|Set)|Collection)<(.+)>")
SWITCHABLE = ("int", "char", STRING)


class JavaIdioms(Idioms):
    def __init__(self, dialect: JavaDialect, room: int) -> None:
        self._dialect = dialect
        self._room = room
        self._needed: list[str] = []

    def imports(self) -> list[Edit]:
        return self._dialect.add_imports(self._needed)

    def can_defer(self, parts: Sequence[Node], own: Sequence[Node]) -> bool:
        outer = (
            n.variable
            for n in walk(parts)
            if n.variable and n.variable.is_local and not any(o.contains(n) for o in own)
        )
        is_final = all(len(variable.writes) <= (variable.scope is not Scope.PARAMETER) for variable in outer)
        return is_final and not self._dialect.thrown(parts) and not any(node.writes for node in walk(parts))

    def for_each(self, loop: Node, query: Query) -> Edit | None:
        header = f"{self._dialect.written(query.item_type)} {query.item} : {self._text(query.source)}"
        return Edit(loop["start"].start, loop["update"].end, header) if loop.form is Form.LOOP else None

    def total(self, query: Query, total_type: str) -> Code | None:
        # A stream adds doubles more exactly than the loop does, and so differs from it.
        numbers = self._numbers(query, total_type)
        return self._chain([*numbers, "sum()"]) if numbers else None

    def count(self, query: Query, total_type: str) -> Code | None:
        stream = self._stream(query) if query.test and total_type in ("int", "long") else None
        return Code("(int) " * (total_type == "int") + self._chain([*stream, "count()"]).text, 15) if stream else None

    def collect(self, query: Query, empty: Node, key: Code | None = None) -> Code | None:
        stream = self._stream(query)
        if (
            key
            or not stream
            or query.item_type in PRIMITIVES
            or empty.name not in ("ArrayList", "HashSet", "LinkedList", "TreeSet")
        ):
            return None
        if not query.test and not query.value:
            return (
                Code(f"new {empty.name}<>({self._text(query.source)})")
                if empty.name == "ArrayList" and COLLECTION.match(query.source.type)
                else None
            )
        declared = empty.parent.type if empty.parent else ""
        collectors = self._class("java.util.stream.Collectors")
        usual = {"ArrayList": "java.util.List<", "HashSet": "java.util.Set<"}.get(empty.name, "?")
        collector = f"to{usual[10:-1]}()" if declared.startswith(usual) else f"toCollection({empty.name}::new)"
        return self._chain([*stream, *self._step("map", query, query.value), f"collect({collectors}.{collector})"])

    def distinct(self, source: Node, empty: Node) -> Code | None:
        if empty.name != "ArrayList" or not COLLECTION.match(source.type):
            return None
        return Code(f"new ArrayList<>(new {self._class('java.util.LinkedHashSet')}<>({self._text(source)}))")

    def has_duplicates(self, source: Node) -> Code | None:
        text = self._text(source)
        if source.type in ("int[]", "long[]", f"{STRING}[]"):
            return Code(
                f"{self._class('java.util.Arrays')}.stream({text}).distinct().count() < {text}.length", RELATION
            )
        is_list = source.type.endswith(f"<{STRING}>")
        return (
            Code(f"new {self._class('java.util.HashSet')}<>({text}).size() < {text}.size()", RELATION)
            if is_list
            else None
        )

    def join(self, query: Query, separator: str) -> Code | None:
        if not query.test and not query.value and query.item_type == STRING:
            return Code(f"String.join({separator}, {self._text(query.source)})")
        stream = self._stream(query)
        if not stream:
            return None
        word = "mapToObj" if query.item_type in PRIMITIVES else "map"
        is_text = (query.value_type if query.value else query.item_type) == STRING
        steps = self._step(word, query, query.value) + [f"{'map' if query.value else word}(String::valueOf)"] * (
            not is_text
        )
        given = "" if separator == '""' else separator
        return self._chain([*stream, *steps, f"collect({self._class('java.util.stream.Collectors')}.joining({given}))"])

    def reverse(self, source: Node, empty: Node) -> Code | None:
        # StringBuilder.reverse keeps the halves of a surrogate pair in order, and a loop does not.
        return None

    def matches(self, query: Query, every: bool) -> Code | None:
        stream = self._stream(Query(query.source, query.item, query.item_type))
        return (
            self._chain([*stream, *self._step("allMatch" if every else "anyMatch", query, query.test)])
            if stream
            else None
        )

    def contains(self, source: Node, needle: Node) -> Code | None:
        whole = self._as_list(source, needle)
        return Code(f"{whole}.contains({self._text(needle)})") if whole else None

    def position(self, source: Node, needle: Node) -> Code | None:
        whole = self._as_list(source, needle)
        return Code(f"{whole}.indexOf({self._text(needle)})") if whole else None

    def first(self, query: Query, default: Node) -> Code | None:
        stream = self._stream(query) if not query.value else None
        return self._chain([*stream, "findFirst()", f"orElse({self._text(default)})"]) if stream else None

    def extreme(self, query: Query, word: str, start: Node | None, key: Code | None) -> Code | None:
        kind = WHOLE.get(query.value_type if query.value else query.item_type, "")
        numbers = self._numbers(query, kind) if not key else None
        if numbers and start and not entry(start):
            return self._chain([*numbers, f"reduce({self._text(start)}, Math::{word})"])
        ending = f"orElse({self._text(start)})" if start else "orElseThrow()"
        return self._chain([*numbers, f"{word}()", ending]) if numbers else None

    def sort(self, query: Query, key: Code | None, descending: bool) -> str | None:
        # Arrays.sort puts -0.0 and NaN where a comparison with `>` does not.
        if key or descending or query.source.type not in ("int[]", "long[]", "char[]", "short[]"):
            return None
        return f"{self._class('java.util.Arrays')}.sort({self._text(query.source)});"

    def one_of(self, subject: Node, options: Sequence[Node], negated: bool) -> Code | None:
        if any(option.type != subject.type for option in options):
            return None
        if subject.type == "char" and all(str(option.value).isalnum() for option in options):
            letters = "".join(option.value for option in options)
            return Code(f'"{letters}".indexOf({self._text(subject)}) {"<" if negated else ">="} 0', RELATION)
        if subject.type not in (STRING, "int") or (subject.type == STRING and subject.role != "owner"):
            return None
        listed = ", ".join(map(self._text, options))
        return Code(f"{'!' * negated}{self._class('java.util.Set')}.of({listed}).contains({self._text(subject)})", 15)

    def tally(self, counts: Node, key: Node, step: Node) -> str | None:
        is_whole = counts.type.endswith(",java.lang.Integer>") and step.type == "int"
        return f"{self._text(counts)}.merge({self._text(key)}, {self._text(step)}, Integer::sum);" if is_whole else None

    def as_set(self, made: Node) -> list[Edit] | None:
        found = COLLECTION.fullmatch(made.type)
        if not found or found[3] not in (STRING, *WHOLE, "java.lang.Character") or not made.declares:
            return None
        item = self._dialect.written(found[3])
        text = (
            f"{self._class('java.util.Set')}<{item}> {made['target'].name} = new "
            f"{self._class('java.util.HashSet')}<>();"
        )
        return [Edit(made.start, made.end, text)]

    def look_up(
        self, subject: Node, arms: Sequence[Arm], name: str, function: Function
    ) -> tuple[str, list[Edit]] | None:
        dialect, actions = self._dialect, [arm.action for arm in arms]
        # `"a".equals(text)` takes null, and a switch does not. `==` on strings asks for the same object.
        is_plain = subject.type in SWITCHABLE and (subject.type != STRING or subject.role == "owner")
        labels_fit = all(label.type == subject.type for arm in arms for label in arm.labels)
        if (
            not is_plain
            or not labels_fit
            or any(a.form not in (Form.RETURN, Form.ASSIGN, Form.EVALUATE, Form.THROW) or a.declares for a in actions)
        ):
            return None
        heads = [f"case {', '.join(map(self._text, arm.labels))}" if arm.labels else "default" for arm in arms]
        header = f"switch ({self._text(subject)})"
        giving = [action for action in actions if action.form is not Form.THROW]
        first = giving[0] if giving else actions[0]
        gives_alike = all(
            action.form is first.form
            and not action.operator
            and action.get("value")
            and action["value"].type == first["value"].type
            and all(map(sameness.same, action.all("target"), first.all("target")))
            for action in giving
        )
        if giving and not arms[-1].labels and first.form in (Form.RETURN, Form.ASSIGN) and gives_alike:
            texts = [dialect.source.text(a) if a.form is Form.THROW else f"{self._text(a['value'])};" for a in actions]
            opening = f"{self._text(first['target'])} = " if first.form is Form.ASSIGN else "return "
            return dialect.braced(
                opening + header, "\n".join(f"{h} -> {t}" for h, t in zip(heads, texts, strict=True))
            ) + ";", []
        if any(action.form is Form.RETURN for action in actions):
            return None
        return dialect.braced(
            header, "\n".join(f"{h} -> {dialect.source.text(a)}" for h, a in zip(heads, actions, strict=True))
        ), []

    def _as_list(self, source: Node, needle: Node) -> str | None:
        is_equals = needle.parent is not None and needle.parent.form is Form.CALL
        found = COLLECTION.fullmatch(source.type)
        if (
            found
            and "Tree" not in found[1]
            and (is_equals or (needle.type == "int" and found[3] == "java.lang.Integer"))
        ):
            return self._text(source)
        return (
            f"{self._class('java.util.Arrays')}.asList({self._text(source)})"
            if is_equals and source.type.endswith("[]")
            else None
        )

    def _numbers(self, query: Query, kind: str) -> list[str] | None:
        stream = self._stream(query)
        given = WHOLE.get(query.value_type if query.value else query.item_type)
        if not stream or kind not in ("int", "long") or given not in ("int", kind):
            return None
        word = "map" if query.source.type == f"{kind}[]" else f"mapTo{kind.capitalize()}"
        if query.value or word == "map":
            return stream + self._step(word, query, query.value)
        is_array = query.source.type == "int[]"
        return [
            *stream,
            "asLongStream()" if is_array else f"{word}({'Integer' if given == 'int' else 'Long'}::{kind}Value)",
        ]

    def _stream(self, query: Query) -> list[str] | None:
        source, text = query.source.type, self._dialect.code(query.source).within(ATOM)
        element = source.removesuffix("[]").removesuffix("...")
        if element != source and (element not in PRIMITIVES or element in ("int", "long", "double")):
            start = f"{self._class('java.util.Arrays')}.stream({text})"
        elif found := COLLECTION.fullmatch(source):
            start, element = f"{text}.stream()", found[3]
        else:
            return None
        # A lambda would see the boxed item, which `==` compares by identity.
        is_boxed = (
            element != query.item_type
            and "==" in f"{query.test}{query.value}".replace("!=", "==")
            and not re.search(r"[=!]= -?\d", f"{query.test}")
        )
        return (
            None
            if is_boxed or WHOLE.get(element, element) != WHOLE.get(query.item_type, query.item_type)
            else [start, *self._step("filter", query, query.test)]
        )

    def _step(self, method: str, query: Query, body: Code | None) -> list[str]:
        if body is None:
            return []
        getter = re.fullmatch(rf"{query.item}\.(\w+)\(\)", body.text)
        is_direct = getter and "<" not in query.item_type and getter[1] != "toString"
        return [
            f"{method}({self._dialect.written(query.item_type)}::{getter[1]})"
            if getter and is_direct
            else f"{method}({query.item} -> {body.text})"
        ]

    def _chain(self, steps: list[str]) -> Code:
        line = ".".join(steps)
        return Code(line if len(line) <= self._room else f"\n{self._dialect.unit * 2}.".join(steps))

    def _class(self, qualified: str) -> str:
        self._needed.append(qualified)
        return qualified.rpartition(".")[2]

    def _text(self, node: Node) -> str:
        return self._dialect.code(node).text
