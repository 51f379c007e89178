"""A user's own functions, as parts of a `GA`."""
