"""Refactors Python and Java, and hands over only code that was run against the original.

The supported interfaces are the `refactorgpt` command and `/api/v1`. Every submodule is internal.
"""

__version__ = "0.1.0"
__all__ = ["__version__"]
