"""Orders of items, with the crossovers and mutations that keep each item exactly once."""
