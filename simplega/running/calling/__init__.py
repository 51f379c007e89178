"""Calling the user's functions, in this process or in others, and reading what they return."""
