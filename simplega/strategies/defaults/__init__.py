"""Everything that the library chooses when the user does not."""
