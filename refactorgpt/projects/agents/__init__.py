"""The four agents of project mode."""
