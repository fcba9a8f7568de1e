"""Runs a data set through the agents, and sums up the results. docs/evaluation.md describes it."""
