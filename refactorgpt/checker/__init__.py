"""The checker: it calls two versions as a caller would, and compares what a caller sees."""

from refactorgpt.checker.checker import Checker

__all__ = ["Checker"]
