"""Applies a user's choices to the steps of an earlier run."""
