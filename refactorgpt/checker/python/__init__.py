"""What the checker needs to know of Python."""
