"""Writes what Java code lacks, so that it compiles and runs. docs/checker.md says how."""

from refactorgpt.languages.java.stand_ins.cast import Cast, cast_for, lacks

__all__ = ["Cast", "cast_for", "lacks"]
