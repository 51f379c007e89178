"""`explain`: which limits bind at an answer, and what one more unit of each is worth."""
