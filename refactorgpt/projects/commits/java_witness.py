"""Writes a copy of a Java file that tells the guest Witness what it reaches, and what its methods give."""

from collections.abc import Collection

from refactorgpt.checker.java.instrumenting import Instrumented, calls_a_constructor
from refactorgpt.languages.java import lexer
from refactorgpt.languages.java.tree import JavacNode
from refactorgpt.projects.commits.suite import Place

WITNESS = "refactorgpt.guest.Witness"
ZEROS = {"boolean": "false", **dict.fromkeys(("byte", "char", "short", "int", "long", "float", "double"), "0")}


class Witnessed(Instrumented):
    def __init__(self, code: str, unit: JavacNode, changed_lines: Collection[int], other_version: str) -> None:
        self._known = {*lexer.tokens(other_version), "<init>"}
        self._changed_lines = set(changed_lines)
        super().__init__(code, unit, thorough=True, faults=(), stands_in=False)

    def lines_reached(self, sites: Collection[int]) -> list[Place]:
        """Those of which every part has run, and which lie in a method."""
        ran = {
            number
            for node, number in self.numbers.items()
            if number in sites and any(map(_has_a_body, node.ancestors()))
        }
        lines = [(number in ran, range(site.first, site.last + 1)) for number, site in enumerate(self.sites)]
        reached, missed = (
            {line for has_run, span in lines if has_run is wanted for line in span} for wanted in (True, False)
        )
        return [(line, 0) for line in reached - missed]

    def _hold(self, node: JavacNode) -> None:
        if _has_a_body(node):
            self._watch(node)
        elif node.kind == "RETURN" and (value := node.get("expression")):
            owner = next(each for each in node.ancestors() if each.kind in ("METHOD", "LAMBDA_EXPRESSION"))
            if owner.kind == "METHOD":
                # Through a variable of the declared type, which converts the value as the `return` would.
                self._open(value.start, f" {_result_of(owner)} = ")
        super()._hold(node)

    def _watch(self, method: JavacNode) -> None:
        assert method.symbol
        body, result = method["body"], _result_of(method)
        first, last = (self._code.count("\n", 0, at) + 1 for at in (method.start, method.end))
        is_changed = not self._changed_lines.isdisjoint(range(first, last + 1))
        # Its callers have changed too, and answer for it. One that overrides has callers that have not.
        is_changed = is_changed and (method.symbol.name in self._known or bool(method.value))
        kind = method.get("returnType")
        written = " ".join(self._code[kind.start : kind.end].split()) if kind else "void"
        declared = f"{'Object' if written == 'void' else written} {result} = {ZEROS.get(written, 'null')};"
        given = ", ".join(
            [*(() if method.symbol.static else ("this",)), *(each.name for each in method.all("parameters"))]
        )
        start = next((each.end for each in body.all("statements")[:1] if calls_a_constructor(each)), body.start + 1)
        opening = f"{declared} Object[] given{result} = {{{given}}}; {WITNESS}.enter({str(is_changed).lower()}); try {{"
        self._open(start, opening)
        caught = f"catch (Throwable thrown$) {{ {WITNESS}.threw(thrown$); throw thrown$; }}"
        self._open(body.end - 1, f"}} {caught} finally {{ {WITNESS}.leave({result}, given{result}); }}")


def _has_a_body(node: JavacNode) -> bool:
    return node.kind == "METHOD" and node.symbol is not None and node.get("body") is not None


def _result_of(method: JavacNode) -> str:
    """A name of its own, since one method may stand inside another."""
    return f"result${method.start}"
