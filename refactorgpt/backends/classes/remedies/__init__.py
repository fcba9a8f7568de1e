"""Special cases of the general techniques, each for one smell of a method."""
