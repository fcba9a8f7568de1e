"""All that depends on the language: intake, syntax, metrics, running, and writing source."""
