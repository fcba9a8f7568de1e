"""Measures the design of Java code: smells, QMOOD and the public API. docs/projects.md gives the definitions."""
