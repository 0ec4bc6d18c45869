"""A package for each feature in the catalogue. None knows which client called it."""
