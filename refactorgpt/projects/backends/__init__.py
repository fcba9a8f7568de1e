"""The three backends, as they serve one file of a project."""
