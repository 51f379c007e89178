"""Several variables in one bit string, and variables that are not numbers."""
