"""Keeps runs, the queue and reports. docs/architecture.md describes the format."""

from refactorgpt.store.admission import Admission
from refactorgpt.store.database import Database
from refactorgpt.store.queue import Claim, RunQueue
from refactorgpt.store.reports import ReportStore
from refactorgpt.store.runs import RunStore, Stored

__all__ = ["Admission", "Claim", "Database", "ReportStore", "RunQueue", "RunStore", "Stored"]
