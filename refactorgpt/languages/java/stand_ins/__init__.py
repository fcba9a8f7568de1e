"""Writes what Java code lacks, so that it compiles and runs. docs/checker.md says how."""

from refactorgpt.languages.java.stand_ins.stubs import Stubs, lacks, stubs_for

__all__ = ["Stubs", "lacks", "stubs_for"]
