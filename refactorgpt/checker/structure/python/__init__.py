"""The normal form of Python."""
