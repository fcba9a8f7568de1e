"""Keeps runs. docs/architecture.md describes the format."""

from refactorgpt.store.runs import RunStore, Stored

__all__ = ["RunStore", "Stored"]
