"""Measure first drafts against final answers."""
