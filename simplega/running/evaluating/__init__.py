"""The loop's `evaluate`: one evaluator, and what its stages need."""
