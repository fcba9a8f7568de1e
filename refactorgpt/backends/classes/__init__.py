"""The three backends, as they serve one class of a project."""
