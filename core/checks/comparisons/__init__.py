"""Comparisons, held against the figures beside them."""
