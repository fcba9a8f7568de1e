"""The techniques that only Java has."""
