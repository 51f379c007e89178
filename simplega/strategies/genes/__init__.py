"""Crossover and mutation of whole genes. The chromosome stays a bit string; these read and write its numbers."""
