"""Niching: keeping a population on several peaks at once."""
