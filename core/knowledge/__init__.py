"""Passages, search, and who may read what."""
