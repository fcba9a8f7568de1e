"""A Maven project in a git worktree: its build, its tests, its graph and its sources."""
