"""What goes beyond the book: the settings of a GA, every default, and the operators that the defaults use."""
