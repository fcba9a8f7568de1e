"""Carries out stored runs in worker processes. docs/architecture.md says why nothing is lost or done twice."""
