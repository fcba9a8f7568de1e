"""Puts the agents and the checker to work. Only this layer accepts a version."""
