"""Dates that can't be, or that contradict each other."""
