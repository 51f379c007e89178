"""Plumbing that several layers share. None of it is about genetic algorithms."""
