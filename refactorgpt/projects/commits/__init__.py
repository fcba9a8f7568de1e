"""`verify --git`: whether each file that changed since a revision still behaves as it did there."""
