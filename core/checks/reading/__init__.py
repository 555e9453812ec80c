"""How the checks read a text: its assertions, figures, units, dates and words."""
