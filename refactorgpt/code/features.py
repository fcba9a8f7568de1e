"""The ways in which languages differ, as shared code may ask about them. It never asks which language it has."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Features:
    tests_any_value: bool = False
    """A condition may be of any type."""
    has_tables: bool = False
    """Rows of mixed values can be written down, and taken apart, without a class."""
    has_generators: bool = False
    """What is looped over may be an iterator, although nothing says so."""
    has_identity_test: bool = False
    """It has an operator such as `is`, besides `==`."""
    has_open_function: bool = False
    """A call of `open` gives a file."""
    has_throwaway_name: bool = False
    """`_` names a variable that nothing reads."""
    input_takes_a_prompt: bool = False
    """One call shows the question and reads the answer."""
    closures_see_changes: bool = False
    """Code that runs later sees a variable that has been set again since."""
    chooses_value_first: bool = False
    """A conditional expression has its test in the middle."""
    has_static_types: bool = False
    """Each variable and parameter has one declared type."""
    has_fixed_arrays: bool = False
    """A type that ends with `[]` keeps its length. Elsewhere that is a collection of unknown items."""
    has_block_scope: bool = False
    """A variable that is declared in a block cannot be declared again inside it."""
    has_counting_loop: bool = False
    """It has `for (start; test; step)`."""
    brackets_tests: bool = False
    """The test of an `if` or a `while` needs parentheses."""
    assigns_in_tests: bool = False
    """`=` can be written for `==` by mistake."""
    compares_strings_by_identity: bool = False
    """With `==`."""
    truncates_division: bool = False
    """`/` on whole numbers drops the fraction."""
    adds_anything_to_a_string: bool = False
    """With `+`."""
