"""Static metrics of Java. Cyclomatic complexity counts what radon counts in Python."""

from refactorgpt.code import complexity
from refactorgpt.code.program import Program
from refactorgpt.domain.metrics import Metrics
from refactorgpt.languages.figures import Complexity, summarise
from refactorgpt.languages.java import lexer
from refactorgpt.languages.java.tree import CLASSES, LOOPS, JavacNode

DECISIONS = {"IF", "CONDITIONAL_EXPRESSION", "CATCH", "ASSERT", "CONDITIONAL_AND", "CONDITIONAL_OR", *LOOPS}


def structure(program: Program, unit: JavacNode) -> Metrics:
    code = program.dialect.source.code
    # The cognitive complexity of a local or anonymous class's method is part of the method around it.
    outermost = (routine.function for routine in program.routines[:-1] if not routine.is_inner)
    cognitive = {each.origin.start: complexity.cognitive(each) for each in outermost if each.origin}
    functions = [
        Complexity(1 + _decisions(node, code), cognitive.get(node.start, 0))
        for node in unit.walk()
        if node.kind == "METHOD" and node.get("body")
    ]
    return summarise(code, len(lexer.tokens(code)), functions)


def _decisions(node: JavacNode, code: str) -> int:
    own = 1 if node.kind in DECISIONS or (node.kind == "CASE" and code.startswith("case", node.start)) else 0
    return own + sum(_decisions(child, code) for child in node.children if child.kind not in CLASSES)
