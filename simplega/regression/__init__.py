"""Symbolic regression: from a table to a short formula, on the loop and the trees of the rest of the library."""
