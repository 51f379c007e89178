"""The evaluator of whole populations of programs. It is built for speed, and nothing here is needed to follow GP."""
