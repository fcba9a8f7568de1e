"""Carries out stored runs in the background."""

from refactorgpt.jobs.queue import Queue, QueueFull

__all__ = ["Queue", "QueueFull"]
