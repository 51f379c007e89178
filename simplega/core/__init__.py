"""What every representation shares: the loop, selection, scoring, replacement and stopping."""
