"""The sources of a Python project, and the environment that runs them."""
