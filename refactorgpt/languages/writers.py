"""The writers of larger constructs that go with each dialect."""

from refactorgpt.analysis.skeleton import Function
from refactorgpt.languages.dialect import Dialect
from refactorgpt.languages.idioms import Idioms
from refactorgpt.languages.java.dialect import JavaDialect
from refactorgpt.languages.java.idioms import JavaIdioms
from refactorgpt.languages.java.objects import JavaObjects
from refactorgpt.languages.objects import Objects
from refactorgpt.languages.python.dialect import PythonDialect
from refactorgpt.languages.python.idioms import PythonIdioms
from refactorgpt.languages.python.objects import PythonObjects


def idioms_for(dialect: Dialect, room: int) -> Idioms:
    """`room` is how wide an expression may be before it is broken into lines."""
    if isinstance(dialect, JavaDialect):
        return JavaIdioms(dialect, room)
    assert isinstance(dialect, PythonDialect)
    return PythonIdioms(dialect, room)


def objects_for(dialect: Dialect, function: Function) -> Objects:
    if isinstance(dialect, JavaDialect):
        return JavaObjects(dialect, function)
    assert isinstance(dialect, PythonDialect)
    return PythonObjects(dialect, function)
