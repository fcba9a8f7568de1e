"""Project mode: a whole git repository, refactored file by file on a branch. docs/projects.md describes it."""
