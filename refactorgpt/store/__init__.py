"""Keeps runs and reports. docs/architecture.md describes the format."""

from refactorgpt.store.database import Database
from refactorgpt.store.reports import ReportStore
from refactorgpt.store.runs import RunStore, Stored

__all__ = ["Database", "ReportStore", "RunStore", "Stored"]
