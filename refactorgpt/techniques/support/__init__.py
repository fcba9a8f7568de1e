"""What several techniques need. None of it is a technique."""
