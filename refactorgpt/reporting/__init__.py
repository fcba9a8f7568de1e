"""Writes a report as CSV, Markdown and HTML."""
