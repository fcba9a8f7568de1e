"""The normal form of Java."""
