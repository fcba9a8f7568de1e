"""Static metrics of Python. Cyclomatic complexity is radon's."""

import ast

from radon.visitors import ComplexityVisitor

from refactorgpt.analysis import complexity
from refactorgpt.domain.metrics import Metrics
from refactorgpt.languages.figures import Complexity, summarise
from refactorgpt.languages.python import syntax
from refactorgpt.languages.python.dialect import PythonDialect


def structure(dialect: PythonDialect) -> Metrics:
    *defined, script = dialect.functions
    # An inner function's cognitive complexity is part of the function around it.
    cognitive = {function.origin: complexity.cognitive(function) for function in defined}
    functions = [
        Complexity(ComplexityVisitor.from_ast(node).functions[0].complexity, cognitive.get(node, 0))
        for node in ast.walk(dialect.tree)
        if isinstance(node, syntax.Definition)
    ]
    loose = [
        part
        for statement in script.body.children
        for part in (statement["then"].children if syntax.is_main_guard(statement.origin) else [statement])
    ]
    cyclomatic = ComplexityVisitor.from_ast(ast.Module([part.origin for part in loose], [])).complexity
    code = dialect.source.code
    return summarise(code, len(syntax.tokens(code)), functions, Complexity(cyclomatic, complexity.cost(loose)))
