"""Static metrics of Python. Cyclomatic complexity is radon's."""

import ast

from radon.visitors import ComplexityVisitor

from refactorgpt.code import complexity
from refactorgpt.code.program import Program
from refactorgpt.code.statements import If
from refactorgpt.domain.metrics import Metrics
from refactorgpt.languages.figures import Complexity, summarise
from refactorgpt.languages.python import placing, syntax


def structure(program: Program) -> Metrics:
    source = program.dialect.source
    tree = syntax.parse(source.code)
    # An inner function's cognitive complexity is part of the function around it.
    outermost = (routine.function for routine in program.routines[:-1] if not routine.is_inner)
    cognitive = {source.line(each.origin.start): complexity.cognitive(each) for each in outermost if each.origin}
    functions = [
        Complexity(ComplexityVisitor.from_ast(node).functions[0].complexity, cognitive.get(_first_line(node), 0))
        for node in syntax.walk(tree)
        if isinstance(node, syntax.Definition)
    ]
    written = [each for each in tree.body if not isinstance(each, syntax.Definition | ast.ClassDef)]
    loose = [
        part
        for each in written
        for part in (each.body if isinstance(each, ast.If) and syntax.is_main_guard(each) else [each])
    ]
    read = [
        part
        for each in complexity.own_statements(program.module)
        for part in (each.arms[0].body.statements if isinstance(each, If) and placing.is_main_guard(each) else [each])
    ]
    script = Complexity(ComplexityVisitor.from_ast(ast.Module(loose, [])).complexity, complexity.cost(read))
    return summarise(source.code, len(syntax.tokens(source.code)), functions, script)


def _first_line(definition: syntax.Definition) -> int:
    return min(each.lineno for each in (definition, *definition.decorator_list))
