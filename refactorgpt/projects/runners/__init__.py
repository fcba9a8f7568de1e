"""Test runners. Each runs chosen tests on a changed version, and says which lines they reach."""
