"""Simulated annealing as an improver, for bits, genes and orders."""
