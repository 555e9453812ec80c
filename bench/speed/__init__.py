"""Redraft beside the textbook loop. See `__main__`."""
