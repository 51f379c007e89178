"""Improvers for orders whose cost is a sum over neighbouring items."""
