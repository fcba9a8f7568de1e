"""Writes a copy of a Java program that records what it reaches and compares. Every line keeps its number."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from functools import cached_property

from refactorgpt.checker.java.planting import IS_ON, NUMERIC, Planted
from refactorgpt.checker.program import Site
from refactorgpt.code.source import Edit, splice
from refactorgpt.languages.java import lexer
from refactorgpt.languages.java.stand_ins import files
from refactorgpt.languages.java.stand_ins.writing import RUNTIME
from refactorgpt.languages.java.tree import CLASSES, COMPARISONS, LOOPS, JavacNode, Symbol

TRACE, DETERMINISM = "refactorgpt.guest.Trace", "refactorgpt.guest.Determinism"
BODIES = ("thenStatement", "elseStatement", "statement")
REPLACED = {
    "java.lang.Math.random": "random",
    "java.lang.StrictMath.random": "random",
    "java.lang.System.currentTimeMillis": "currentTimeMillis",
    "java.lang.System.nanoTime": "nanoTime",
    "java.lang.System.exit": "exit",
    "java.util.UUID.randomUUID": "randomUUID",
    "java.util.concurrent.ThreadLocalRandom.current": "generator",
    "java.util.Calendar.getInstance": "calendar",
    "java.time.Clock.systemUTC": "clock",
    "java.time.Clock.systemDefaultZone": "clock",
}
SEEDED = {"java.util.Random": "seed()", "java.util.SplittableRandom": "seed()", "java.util.Date": "currentTimeMillis()"}


class Instrumented:
    def __init__(
        self,
        code: str,
        unit: JavacNode,
        thorough: bool,
        faults: Sequence[Planted],
        stands_in: bool,
        unused: Collection[str] = (),
    ) -> None:
        """Without `thorough`, only statements are recorded, which no rule of Java's typing can object to."""
        self.sites: list[Site] = []
        self.numbers: dict[JavacNode, int] = {}
        """Of the sites."""
        self.faults = faults
        self.comparisons = 0
        self._code = code
        self._unit = unit
        self._thorough = thorough
        self._stands_in = stands_in
        self._unused = unused
        self._insertions: list[tuple[int, int, int, str]] = []
        self._removals: list[tuple[int, int]] = []
        self._mentions = Counter(
            node.symbol for node in unit.walk() if node.kind in ("IDENTIFIER", "MEMBER_SELECT", "MEMBER_REFERENCE")
        )
        self._visit(unit, "", "", dead=False)

    def text(self, extra: tuple[int, str] = (0, "")) -> str:
        """`extra` is one more insertion, and its place."""
        pieces, at = [], 0
        skips = dict(self._removals)
        for place, _, _, text in sorted([*self._insertions, (extra[0], 1, 0, extra[1])]):
            pieces += [self._code[at:place], text]
            at = max(at, place)
            if place in skips and text.startswith(DETERMINISM):
                at = skips[place]
                pieces.append("\n" * self._code.count("\n", place, at))
        return "".join([*pieces, self._code[at:]])

    def _visit(self, node: JavacNode, function: str, guards: str, dead: bool) -> None:
        if node.kind in ("MODIFIERS", "IMPORT", "ANNOTATION"):
            return
        if node.kind in CLASSES and node.symbol:
            function, guards = f"{function}/{node.symbol.name}", " ".join(node.symbol.lineage[1:])
            if _lacks_a_hash(node) and node.end > 0:
                self._open(node.end - 1, f" public int hashCode() {{ return {DETERMINISM}.identity(this); }} ")
        elif node.kind == "METHOD" and node.symbol:
            method = node.symbol
            function = f"{function}.{method.name}({len(method.members)})"
            guards += f"{method.type}{[parameter.type for parameter in method.members]}"
            is_unused = method.name in self._unused and not node.value and not {"public", "protected"} & {*method.flags}
            is_hidden = is_unused or "private" in method.flags
            dead = dead or (is_hidden and method.kind == "METHOD" and not self._mentions[method])
        place = (function, guards, dead)
        self._plant(node)
        if _is_statement(node) and node.start >= 0:
            self._statement(node, place)
        elif node.kind == "CATCH":
            self._open(
                node["block"].start + 1,
                f"{TRACE}.caught({node['parameter'].name});" if node["parameter"].name not in "_" else "",
            )
        elif self._thorough and not node.is_constant and node.start >= 0 and node.end >= 0:
            self._expression(node, place)
        self._hold(node)
        if node.kind in ("IF", "SWITCH", "CASE", "CATCH", "SWITCH_EXPRESSION", *LOOPS):
            guards += self._words(node, anonymous=True)
        for child in node.children:
            never = node.kind == "IF" and child.role == "thenStatement" and _is_false_constant(node["condition"].bare)
            place_in = child.role if child.role in BODIES else ""
            if child.role == "finallyBlock":
                # What it sees depends on what has been closed by then.
                place_in += str(len(node.all("resources")))
            self._visit(child, function, guards + place_in, dead or never)

    def _plant(self, node: JavacNode) -> None:
        """What follows a statement goes around all else that is written for it."""
        for number, fault in enumerate(self.faults):
            if node is fault.following:
                self._close(node.end, fault.after_following.replace("{on}", IS_ON.format(number), 1))
        for number, fault in enumerate(self.faults):
            if node is fault.node and fault.is_a_boundary:
                self._wrap(node, f"{TRACE}.moved({number}, {self.comparisons}, ", ")")
            elif node is fault.node:
                self._wrap(node, fault.before.replace("{on}", IS_ON.format(number), 1), fault.after)

    def _statement(self, node: JavacNode, place: tuple[str, str, bool]) -> None:
        if node.kind in LOOPS:
            self._wrap(node["statement"], f"{{{TRACE}.step();", "}")
        if node.kind == "BLOCK" or (node.parent and node.parent.kind == "LABELED_STATEMENT"):
            return
        hit = f"{TRACE}.hit({self._site(node, place)});"
        if calls_a_constructor(node):
            self._close(node.end, hit)
        elif node.role == "statements":
            self._open(node.start, hit)
        else:
            self._wrap(node, "{" + hit, "}")

    def _expression(self, node: JavacNode, place: tuple[str, str, bool]) -> None:
        kind = node.kind
        if kind in ("CONDITIONAL_AND", "CONDITIONAL_OR"):
            # These forms keep what the compiler knows of assigned variables and of pattern bindings.
            hit = f"{TRACE}.hit({self._site(node['rightOperand'], place)})"
            self._wrap(node["rightOperand"], f"({hit} && " if kind == "CONDITIONAL_AND" else f"(!{hit} || ", ")")
        elif kind == "CONDITIONAL_EXPRESSION" and not any(
            "PATTERN" in n.kind or "ASSIGN" in n.kind for n in node["condition"].walk()
        ):
            first = self._site(node["trueExpression"], place)
            self._site(node["falseExpression"], place)
            self._wrap(node["condition"], f"{TRACE}.branch({first}, ", ")")
        elif kind in COMPARISONS and all(side.type in NUMERIC for side in node.children):
            self._compare(node.children, "")
        elif (
            kind == "METHOD_INVOCATION"
            and node.symbol
            and re.fullmatch(r"java.lang.String.(equals\w*|\w+With)", node.symbol.path)
        ):
            sides = [*node["methodSelect"].all("expression"), *node.all("arguments")]
            if len(sides) == 2 and all(side.type == "java.lang.String" for side in sides):
                self._compare(sides, "Text")
        elif kind == "LAMBDA_EXPRESSION" and node["body"].kind != "BLOCK":
            self._give(node["body"], place, "" if node.value else "return ", ";}")
        elif kind == "CASE" and (body := node.get("body")) and body.type:
            self._give(body, place, "yield ", "")
            self._close(self._code.index(";", body.end) + 1, "}")

    def _give(self, body: JavacNode, place: tuple[str, str, bool], word: str, end: str) -> None:
        self._wrap(body, f"{{{TRACE}.hit({self._site(body, place)}); {word}", end)

    def _compare(self, sides: list[JavacNode], suffix: str) -> None:
        for side, hook in zip(sides, ("left", "right"), strict=True):
            self._wrap(side, f"{TRACE}.{hook}{suffix}({self.comparisons}, ", ")")
        self.comparisons += 1

    def _hold(self, node: JavacNode) -> None:
        """Redirects the clock and random numbers, and marks the exceptions that the program makes."""
        symbol, given = node.symbol, node.all("arguments")
        if not symbol or not symbol.owner or node.start < 0 or node.end < 0:
            return
        owner = symbol.owner.qualified
        for name, is_read in files.named_by(node) if self._stands_in else ():
            self._wrap(name, f"{RUNTIME}.file(", f", {str(is_read).lower()})")
        if self._stands_in and symbol.path == "java.lang.Class.forName" and len(given) == 1:
            self._wrap(given[0], f"{RUNTIME}.className(", ")")
        if node.kind == "NEW_CLASS" and "java.lang.Throwable" in symbol.owner.lineage:
            self._wrap(node, f"{TRACE}.own(", ")")
        elif node.kind == "NEW_CLASS" and not given and owner in SEEDED:
            self._open(node.end - 1, f"{DETERMINISM}.{SEEDED[owner]}")
        elif node.kind == "NEW_CLASS" and not given and owner == "java.security.SecureRandom":
            self._replace(node, "secureRandom()")
        elif node.kind == "MEMBER_REFERENCE" and symbol.path in REPLACED:
            self._replace(node, REPLACED[symbol.path], "::")
        elif node.kind == "METHOD_INVOCATION":
            is_plain = len(given) == (symbol.name in ("exit", "sleep"))
            if is_plain and (symbol.path in REPLACED or symbol.path == "java.lang.Thread.sleep"):
                if self._thorough or symbol.name != "current":
                    self._replace(node["methodSelect"], REPLACED.get(symbol.path, "sleep"))
            elif owner.startswith("java.time.") and symbol.name == "now":
                self._wrap(given[0], f"{DETERMINISM}.clock(", ")") if given else self._open(
                    node.end - 1, f"{DETERMINISM}.clock()"
                )
            elif symbol.path == "java.util.Collections.shuffle" and len(given) == 1:
                self._open(node.end - 1, f", {DETERMINISM}.generator()")

    def _site(self, node: JavacNode, place: tuple[str, str, bool]) -> int:
        function, guards, dead = place
        end = min((child.start for child in node.children if _is_nested(child)), default=node.end)
        first, last = (self._code.count("\n", 0, at) + 1 for at in (node.start, max(node.start, end - 1)))
        self.sites.append(Site(first, last, function, guards + self._words(node), dead, self._guard_of(node)))
        self.numbers[node] = len(self.sites) - 1
        return self.numbers[node]

    def _guard_of(self, node: JavacNode) -> int | None:
        is_first = node.parent is not None and node.parent.kind == "BLOCK" and node.parent.children[0] is node
        body = node.parent if node.parent and is_first else node
        test = body.parent if body.role == "thenStatement" else None
        return self.numbers.get(test) if test and not test.get("elseStatement") else None

    def _words(self, node: JavacNode, anonymous: bool = False) -> str:
        """Its own tokens, and what its names stand for. With `anonymous`, all local variables look alike."""
        end = min((child.start for child in node.children if _is_nested(child)), default=node.end)
        start = node["statement"].end if node.kind == "DO_WHILE_LOOP" else node.start
        end = node.end if node.kind == "DO_WHILE_LOOP" else end
        parts = [part for child in node.children if not _is_nested(child) for part in child.walk()]
        gone = {each for kind in filter(_is_erased, parts) for one in kind.all("typeArguments") for each in one.walk()}
        own = [part for part in parts if part.symbol and part not in gone]
        hidden = {part.name for part in own if part.is_local and anonymous}
        tokens = lexer.tokens(self._erased(parts, start, end))
        words = [word for word in tokens if word not in hidden and word != "final"]
        meanings = [self._fields.get(part.symbol) or _meaning(part.symbol) for part in own if part.symbol]
        return " ".join([*words, *meanings])

    def _erased(self, parts: Iterable[JavacNode], start: int, end: int) -> str:
        """The text without those of its type arguments of which nothing is left when it runs."""
        spans = (
            (each["type"].end, each.end) for each in filter(_is_erased, parts) if start <= each.start < each.end <= end
        )
        return splice(self._code[start:end], [Edit(first - start, last - start, "") for first, last in spans])

    @cached_property
    def _fields(self) -> dict[Symbol, str]:
        declared = (
            node for node in self._unit.walk() if node.role == "members" and node.kind == "VARIABLE" and node.symbol
        )
        return {
            node.symbol: repr(
                [
                    node.symbol.static,
                    node.symbol.type,
                    *(self._erased(value.walk(), value.start, value.end) for value in node.all("initializer")),
                ]
            )
            for node in declared
            if node.symbol
        }

    def _wrap(self, node: JavacNode, before: str, after: str) -> None:
        self._open(node.start, before)
        self._close(node.end, after)

    def _open(self, at: int, text: str) -> None:
        """At one place, what closes comes first, innermost first; then what opens, outermost first."""
        self._insertions.append((at, 1, len(self._insertions) + 1, text))

    def _close(self, at: int, text: str) -> None:
        self._insertions.append((at, 0, -len(self._insertions), text))

    def _replace(self, node: JavacNode, member: str, separator: str = ".") -> None:
        self._insertions.append((node.start, 2, 0, DETERMINISM + separator + member))
        self._removals.append((node.start, node.end))


def _is_erased(part: JavacNode) -> bool:
    """It is a type with arguments after `new`. Those of an anonymous class can be read by reflection."""
    made = part.parent if part.kind == "PARAMETERIZED_TYPE" and part.role == "identifier" else None
    return made is not None and not made.get("classBody")


def _meaning(symbol: Symbol) -> str:
    """The same words may call another overload."""
    return symbol.type + (symbol.erasure if symbol.kind in ("METHOD", "CONSTRUCTOR") else "")


def _lacks_a_hash(owner: JavacNode) -> bool:
    """All identity hashes are held equal, which would hide that two equal objects of it have different ones."""
    names = {
        member.symbol.name
        for member in owner.all("members")
        if member.kind == "METHOD" and member.value and member.symbol
    }
    return owner.kind == "CLASS" and not owner.get("extendsClause") and "equals" in names and "hashCode" not in names


def _is_statement(node: JavacNode) -> bool:
    around = node.parent
    if around is None or node.kind in CLASSES or node.kind == "EMPTY_STATEMENT":
        return False
    if node.role == "statements":
        # The variables of `int a, b;` all start where the statement does.
        earlier = around.children[around.children.index(node) - 1]
        return not (earlier is not node and earlier.start == node.start and earlier.end < node.end)
    return node.role in BODIES or (around.kind == "CASE" and node.role == "body" and not node.type)


def _is_nested(node: JavacNode) -> bool:
    return node.role in (*BODIES, "statements", "block", "cases", "catches") or (
        node.role == "body" and node.kind == "BLOCK"
    )


def _is_false_constant(node: JavacNode) -> bool:
    return node.value is False or (node.symbol is not None and node.symbol.constant is False)


def calls_a_constructor(statement: JavacNode) -> bool:
    call = statement.get("expression") if statement.kind == "EXPRESSION_STATEMENT" else None
    return call is not None and call.kind == "METHOD_INVOCATION" and call["methodSelect"].name in ("this", "super")
