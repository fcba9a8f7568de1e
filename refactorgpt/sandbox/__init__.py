"""Isolation and limits. Nothing else in the product starts a user's code."""

from refactorgpt.sandbox.job import Job
from refactorgpt.sandbox.levels import Sandbox, best_sandbox
from refactorgpt.sandbox.process import Confined, Finished
from refactorgpt.sandbox.scratch import clear_scratch, scratch_folder
from refactorgpt.sandbox.standby import Standby

__all__ = ["Confined", "Finished", "Job", "Sandbox", "Standby", "best_sandbox", "clear_scratch", "scratch_folder"]
