"""Local search on real genes, by the slopes of the objective and the constraints."""
