"""Python, through the standard `ast` and radon."""
