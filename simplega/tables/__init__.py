"""Tables: reading those that people saved, and printing our own."""
