"""Bit strings: their encodings and their operators."""
