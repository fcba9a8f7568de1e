"""The nine techniques that a user can ask for, each with the smell that calls for it."""

TECHNIQUES = {
    "extract_method": "a long function does several jobs, or a block is repeated",
    "extract_variable": "an expression is hard to read, or is computed more than once",
    "inline_method": "a helper's body says as much as its name",
    "inline_temp": "a variable is used once and its name adds nothing",
    "replace_temp_with_query": "a variable holds a computation that several methods need",
    "split_temporary_variable": "one variable is reused for unrelated values",
    "remove_assignments_to_parameters": "a parameter is overwritten",
    "replace_method_with_method_object": "a long function has so many entangled locals that it cannot be split",
    "substitute_algorithm": "a hand-written algorithm has a simpler or faster equivalent",
}


def title(technique: str) -> str:
    """`replace_temp_with_query` as a reader knows it: Replace Temp with Query."""
    return " ".join(word if word in ("with", "to") else word.capitalize() for word in technique.split("_"))
