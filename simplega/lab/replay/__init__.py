"""A run as one HTML file to step through. Everything is worked out in Python; the page only shows it."""
