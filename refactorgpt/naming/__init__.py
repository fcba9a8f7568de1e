"""Names for what the engine makes. Each comes from evidence in the code, and must be true of all that it names."""
