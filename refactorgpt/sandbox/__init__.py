"""Isolation and limits. Nothing else in the product starts a user's code."""

from refactorgpt.sandbox.job import Job
from refactorgpt.sandbox.levels import Sandbox, best_sandbox, scratch_folder
from refactorgpt.sandbox.process import Confined, Finished

__all__ = ["Confined", "Finished", "Job", "Sandbox", "best_sandbox", "scratch_folder"]
