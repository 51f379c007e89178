"""Linkage learning with optimal mixing, for bit strings whose building blocks lie scattered."""
