"""The techniques that change a class's members together with their callers, in any file of the project."""

from refactorgpt.techniques.classes.base import ClassMove, ClassTechnique
from refactorgpt.techniques.classes.extract_class import ExtractClass
from refactorgpt.techniques.classes.move_method import MoveMethod
from refactorgpt.techniques.classes.parameter_object import ParameterObject
from refactorgpt.techniques.classes.rename import Rename

__all__ = ["ACROSS_FILES", "ClassMove"]

ACROSS_FILES: tuple[type[ClassTechnique], ...] = (Rename, MoveMethod, ParameterObject, ExtractClass)
