"""From the user's call to a result: stopping, history, and the wrappers of `evaluate` that options ask for."""
