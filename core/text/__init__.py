"""Sentences, citations, figures, edits and diffs, each read in one way."""
