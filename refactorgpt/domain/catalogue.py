"""What a user can choose from, in the words that the command and the page both use."""

BACKENDS = ("rules", "model", "hybrid")
OUTCOMES = {
    "refactored": "Refactored. The result behaved as the original did on every input.",
    "unchanged": "Unchanged. No step was made.",
    "unverified": "Not checked. There is a proposal, but it could not be shown to behave as the original does.",
    "rejected": "Rejected. Every proposal changed behaviour, so the original stands.",
}
