"""Figures, dates and exact words must come from a source or the question, or follow from them."""
