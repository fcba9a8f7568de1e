"""The engine's techniques. To add one, write its file and list it here."""

from refactorgpt.techniques.base import Technique
from refactorgpt.techniques.decompose_conditional import DecomposeConditional
from refactorgpt.techniques.extract_method import ExtractMethod
from refactorgpt.techniques.extract_variable import ExtractVariable
from refactorgpt.techniques.guard_clauses import GuardClauses
from refactorgpt.techniques.hoist_shared_code import HoistSharedCode
from refactorgpt.techniques.inline_method import InlineMethod
from refactorgpt.techniques.inline_temp import InlineTemp
from refactorgpt.techniques.merge_conditionals import MergeConditionals
from refactorgpt.techniques.name_constant import NameConstant
from refactorgpt.techniques.remove_assignments_to_parameters import RemoveAssignmentsToParameters
from refactorgpt.techniques.remove_dead_code import RemoveDeadCode
from refactorgpt.techniques.rename_variable import RenameVariable
from refactorgpt.techniques.replace_method_with_method_object import ReplaceMethodWithMethodObject
from refactorgpt.techniques.replace_temp_with_query import ReplaceTempWithQuery
from refactorgpt.techniques.split_by_value import SplitByValue
from refactorgpt.techniques.split_temporary_variable import SplitTemporaryVariable
from refactorgpt.techniques.substitute_algorithm import SubstituteAlgorithm

RESTRUCTURING: tuple[type[Technique], ...] = (
    ExtractMethod,
    ExtractVariable,
    InlineMethod,
    InlineTemp,
    ReplaceTempWithQuery,
    SplitTemporaryVariable,
    RemoveAssignmentsToParameters,
    ReplaceMethodWithMethodObject,
    SubstituteAlgorithm,
    GuardClauses,
    MergeConditionals,
    DecomposeConditional,
    HoistSharedCode,
    SplitByValue,
)
POLISHING: tuple[type[Technique], ...] = (RemoveDeadCode, RenameVariable, NameConstant)
"""What Refine does."""
BY_NAME = {technique.name: technique for technique in (*RESTRUCTURING, *POLISHING)}
