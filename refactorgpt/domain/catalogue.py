"""What a user can choose from, in the words that the command and the page both use."""

BACKENDS = ("rules", "model", "hybrid")
OUTCOMES = {
    "refactored": "Refactored. The result behaved as the original did on every input.",
    "unchanged": "Unchanged. Nothing was worth changing.",
    "unverified": "Not checked. There is a proposal, but it could not be shown to behave as the original does.",
    "rejected": "Rejected. Every proposal changed behaviour, so the original stands.",
}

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
"""The nine that every backend knows, each with the smell that calls for it."""
SMELLS = TECHNIQUES | {
    "guard_clauses": "the main work is nested inside tests for special cases",
    "merge_conditionals": "several tests make one decision",
    "decompose_conditional": "a condition has too many parts to take in",
    "hoist_shared_code": "every branch starts or ends with the same code",
    "split_by_value": "a tangle keeps testing one value against the same cases",
    "name_constant": "a literal stands for one idea in several places",
    "rename_variable": "a local variable's name says nothing",
    "remove_dead_code": "code can never run, or nothing reads what it makes",
}
CLASS_LEVEL = {
    "rename": "a member's name breaks Java's conventions, or is long because it repeats its class's",
    "move_method": "a method uses another class's members, and none of its own",
    "extract_class": "a large class holds a group of fields and methods that keep to themselves",
    "parameter_object": "several methods pass the same parameters around together",
}
"""Project mode's, which change their callers too."""


def title(technique: str) -> str:
    """`replace_temp_with_query` as a reader knows it: Replace Temp with Query."""
    return " ".join(word if word in ("with", "to", "by") else word.capitalize() for word in technique.split("_"))
