"""Arithmetic as people write it."""
