"""The typed tree that both languages become, and what can be asked of it and done to it."""
