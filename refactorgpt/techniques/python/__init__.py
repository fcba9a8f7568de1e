"""The techniques that only Python has."""
