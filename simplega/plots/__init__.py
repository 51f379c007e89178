"""Plots. Each draws on the matplotlib `axes` that it is given, or on new ones, and returns them."""

from .fits import predicted_against_actual, residuals, size_against_error
from .landscapes import landscape
from .programs import genes, tree
from .runs import bit_matrix, convergence, diversity, front, linkage, mean_size, objective_against_violation
from .tours import tour
